package replay_test

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func vectorNamed(t testing.TB, name string) vector {
	for _, v := range textVectors(t) {
		if v.Name == name {
			return v
		}
	}
	t.Fatalf("there is no vector %q", name)
	return vector{}
}

// Changes to the text are in TestEveryChangeIsRefusedOrHarmless.
func TestEveryChangeOfAKeyIsRefused(t *testing.T) {
	v := vectorNamed(t, "detached/everywhere")
	key := []byte(*v.Key)
	check := func(pieces ...[]byte) {
		changed := append([]byte{}, bytes.Join(pieces, nil)...)
		view, _, err := replay.Decode(v.projection(), replay.Options{Key: changed})
		asEdited := strings.TrimRight(strings.ReplaceAll(string(changed), "\r\n", "\n"), "\n")
		if harmless := asEdited+"\n" == string(key); !harmless {
			checkRefusal(t, v.projection(), view, err)
		} else if !bytes.Equal(view, v.view()) {
			t.Fatalf("%q gives %q, %v", changed, view, err)
		}
	}
	for i := range len(key) + 1 {
		before, after := key[:i], key[min(i+1, len(key)):]
		check(before)
		check(before, after)
		for c := range 256 {
			check(before, []byte{byte(c)}, after)
			check(before, []byte{byte(c)}, key[i:])
		}
	}
}

func TestWhatIsDeclaredIsBoundedByTheSize(t *testing.T) {
	const count = 200_000
	keyStart := fmt.Sprintf("pithkey1 %064x %d\n", 0, count)
	for name, c := range map[string]struct {
		fields, rest, key string
		code              schemas.Code
	}{
		"shapes":    {"", each(count, func(i int) string { return fmt.Sprintf("f%d(a b c)\n", i) }) + "--\n--\n1", "", schemas.CodeExpansion},
		"entries":   {"", "--\n" + each(count, func(i int) string { return handle(i) + " 1\n" }) + "--\n1", "", schemas.CodeExpansion},
		"IDs":       {fmt.Sprint(" detached=", count), "--\n--\n1", keyStart + each(count, func(i int) string { return fmt.Sprintf("%s %06d\n", strings.ToUpper(handle(i)), i) }), schemas.CodeExpansion},
		"ID number": {fmt.Sprint(" detached=", count), "--\n--\n1", keyStart, schemas.CodeBadKey},
	} {
		text, key := claim(100, c.fields, c.rest), []byte(c.key)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := replay.Decode(text, replay.Options{Key: key})
		runtime.ReadMemStats(&after)
		// The decoder works on one copy of the text.
		if allocated := int(after.TotalAlloc - before.TotalAlloc); schemas.CodeOf(err) != c.code || allocated > len(text)+1<<20 {
			t.Errorf("%s: %d bytes allocated for a text of %d: %v", name, allocated, len(text), err)
		}
	}
}

// Here the fields take every byte that the bound allows for them.
func TestDenseDeclarationsFitTheirView(t *testing.T) {
	const count = 3000
	view := "[" + strings.Repeat(`{"":{"":0}},`, count) + "0]"
	text := seal(view, "", each(count, func(i int) string { return fmt.Sprintf("f%d(\"\"{\"\"})\n", i) })+
		"--\n--\n["+each(count, func(i int) string { return fmt.Sprintf("f%d(0) ", i) })+"0]")
	if _, _, err := replay.Decode(text, replay.Options{}); err != nil {
		t.Error(err)
	}
}

func resolveOptions(v vector) replay.Options {
	opts := v.options()
	opts.Digest, opts.Revision = v.Digest.String(), &v.Revision
	return opts
}

func TestResolve(t *testing.T) {
	v := vectorNamed(t, "detached/everywhere")
	for handle, want := range map[string]string{
		`$A`: `"0a1b"`, `$B`: `"sha256:ff"`, `$a`: `"x/0a1b"`, `$b`: `["sha256:ff",1]`,
		`$a.Take`: `"x/0a1b.Take"`, `$A"two\nwords"`: `"0a1btwo\nwords"`, `$a/$B`: `"x/0a1b/sha256:ff"`,
	} {
		if got, err := replay.Resolve(v.projection(), handle, resolveOptions(v)); err != nil || string(got) != want {
			t.Errorf("%s gives %s, %v; want %s", handle, got, err, want)
		}
	}
	for code, handles := range map[schemas.Code][]string{
		schemas.CodeUnknownHandle: {"$c", "$D", "$aA", "$Aa", "$HOME", "$a/$z", "$" + strings.Repeat("Z", 100)},
		schemas.CodeBadHandle:     {"", "$", "a", "$5", "x$a", " $a", "$a b", "$a\n", `$a"open`, `$a"""open`, "$a/$", "$a=1", "$a(1)", "$b/x", "$a\xff", "$a\x00"},
	} {
		for _, handle := range handles {
			got, err := replay.Resolve(v.projection(), handle, resolveOptions(v))
			if checkRefusal(t, nil, got, err); schemas.CodeOf(err) != code {
				t.Errorf("%q gives %v, want %s", handle, err, code)
			}
		}
	}
}

func TestResolveChecksTheTextFirst(t *testing.T) {
	v := vectorNamed(t, "detached/everywhere")
	for code, change := range map[schemas.Code]func(*replay.Options){
		schemas.CodeBadDigest:      func(o *replay.Options) { o.Digest = "" },
		schemas.CodeWrongDigest:    func(o *replay.Options) { o.Digest = strings.Repeat("0", 32) },
		schemas.CodeBadBinding:     func(o *replay.Options) { o.Revision = nil },
		schemas.CodeWrongRevision:  func(o *replay.Options) { o.Revision = new("other") },
		schemas.CodeMissingKey:     func(o *replay.Options) { o.Key = nil },
		schemas.CodeDigestMismatch: func(o *replay.Options) { o.Key = bytes.Replace(o.Key, []byte("$A 0a"), []byte("$A 0b"), 1) },
		schemas.CodeViewTooLarge:   func(o *replay.Options) { o.Limits.ViewBytes = len(v.View) },
	} {
		opts := resolveOptions(v)
		change(&opts)
		if got, err := replay.Resolve(v.projection(), strings.Repeat("$a", 100), opts); schemas.CodeOf(err) != code || got != nil {
			t.Errorf("got %s, %v; want %s", got, err, code)
		}
	}
	for _, encoding := range []schemas.Encoding{schemas.Binary, schemas.SpxText, schemas.SpxBinary, schemas.SpxModelText} {
		wire, err := codec.Encode(v.view(), codec.Options{Encoding: encoding})
		if err == nil {
			_, err = replay.Resolve(wire, "$a", resolveOptions(v))
		}
		if schemas.CodeOf(err) != schemas.CodeNoHandles {
			t.Errorf("%s: %v", encoding, err)
		}
	}
}

// FuzzKey checks that no key and no handle causes a panic, another view, or a value that is not JSON.
func FuzzKey(f *testing.F) {
	v := vectorNamed(f, "detached/everywhere")
	for _, other := range textVectors(f) {
		if other.Key != nil {
			f.Add([]byte(*other.Key), `$a"x\n"$B`)
		}
	}
	f.Fuzz(func(t *testing.T, key []byte, handle string) {
		if view, _, err := replay.Decode(v.projection(), replay.Options{Key: key}); err != nil {
			checkRefusal(t, v.projection(), view, err)
		} else if !bytes.Equal(view, v.view()) {
			t.Fatalf("the view is %q", view)
		}
		if value, err := replay.Resolve(v.projection(), handle, resolveOptions(v)); err != nil {
			checkRefusal(t, nil, value, err)
		} else if err := checkJSON(value); err != nil {
			t.Fatalf("the value is %q: %v", value, err)
		}
	})
}
