package replay_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

var semapraxWires = []schemas.Encoding{schemas.SpxText, schemas.SpxBinary, schemas.SpxModelText}

func semapraxVectors(t testing.TB) (vectors []vector) {
	t.Helper()
	data, err := os.ReadFile("../schemas/vectors/semaprax.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &vectors); err != nil || len(vectors) == 0 {
		t.Fatalf("read %d vectors: %v", len(vectors), err)
	}
	return vectors
}

func sourceDigest(view string) string {
	head := binary.LittleEndian.AppendUint64([]byte("semaprax.compact-semantic-projection.source-digest.v1\x00"), uint64(len(view)))
	return fmt.Sprintf("sha256:%x", sha256.Sum256(append(head, view...)))
}

// textWire builds a wire that need not follow the rules.
func textWire(firstLine, view string, entries []string, body string) []byte {
	return fmt.Appendf(nil, "%s\nprofile 0 \nroot 0 \nsource_revision 0 \nsource_digest 71 %s\ndict %d\n%s",
		firstLine, sourceDigest(view), len(entries), strings.Join(append(entries, "body\n"+body), "\n"))
}

func TestSemapraxVectors(t *testing.T) {
	names := map[schemas.Code]string{
		"semaprax-limit": "Z901", "view-too-large": "Z901", "field-too-long": "Z901", "too-deep": "Z901",
		"truncated": "Z903", "trailing-bytes": "Z903", "syntax": "Z903", "unknown-version": "Z904",
		"entry-order": "Z905", "duplicate-entry": "Z905", "unknown-handle": "Z906", "digest-mismatch": "Z907",
		"wrong-profile": "Z908", "wrong-root": "Z908", "wrong-revision": "Z908",
	}
	for _, v := range semapraxVectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			view, header, err := replay.Decode(v.projection(), v.options())
			if schemas.CodeOf(err) != v.Code || !bytes.Equal(view, v.view()) || header.Digest != v.Digest || header.Binding != v.Binding {
				t.Fatalf("got %q, %+v, %v", view, header, err)
			}
			if err != nil {
				if !strings.Contains(err.Error(), "SPX-"+names[v.Code]) {
					t.Errorf("%v does not name SPX-%s", err, names[v.Code])
				}
				return
			}
			if wire, err := codec.Encode(view, codec.Options{Encoding: header.Encoding, Binding: v.Binding}); !bytes.Equal(wire, v.projection()) {
				t.Errorf("the writer gives %q, %v", wire, err)
			}
			_, parts, _ := replay.Inspect(v.projection(), replay.Options{})
			if joined := bytes.Join([][]byte{parts[0].Data, parts[1].Data, parts[2].Data}, nil); !bytes.Equal(joined, v.projection()) {
				t.Errorf("the parts give %q", joined)
			}
			if _, err := codec.Encode(v.projection(), codec.Options{}); schemas.CodeOf(err) != schemas.CodeIsProjection {
				t.Errorf("given as JSON: %v", err)
			}
		})
	}
}

func TestSemapraxKnownAnswer(t *testing.T) {
	for _, encoding := range semapraxWires {
		wire, err := codec.Encode([]byte("{}"), codec.Options{Encoding: encoding})
		if !bytes.Contains(wire, []byte("sha256:c5fe15aafcc9239c38a132854aff4135fd4962b2a0c5e56c6c200059fa1fbf4d")) {
			t.Errorf("%s: %q, %v", encoding, wire, err)
		}
	}
}

func TestSemapraxRefusesEveryChange(t *testing.T) {
	for _, v := range semapraxVectors(t) {
		if v.Code != "" {
			continue
		}
		wire, alphabet := v.projection(), []byte("\x00\x01\n \"~@0\xff")
		if strings.HasSuffix(v.Name, "markers and escapes") {
			for alphabet = nil; len(alphabet) < 256; {
				alphabet = append(alphabet, byte(len(alphabet)))
			}
		}
		check := func(pieces ...[]byte) {
			changed := bytes.Join(pieces, nil)
			view, _, err := replay.Decode(changed, replay.Options{Profile: &v.Profile, Root: &v.Root, Revision: &v.Revision})
			if (schemas.CodeOf(err) == "" || view != nil) && !bytes.Equal(changed, wire) {
				t.Fatalf("%.400q gives %.80q, %v", changed, view, err)
			}
		}
		check(wire, wire)
		for i := range min(len(wire), 300) + 1 {
			before, after := wire[:i], wire[min(i+1, len(wire)):]
			check(before)
			check(before, after)
			for j := range alphabet {
				check(before, alphabet[j:j+1], after)
				check(before, alphabet[j:j+1], wire[i:])
			}
		}
	}
}

func TestSemapraxModelTextRules(t *testing.T) {
	const long, short = `"fourteen bytes"`, `"thirteen byte"`
	for name, c := range map[string]struct {
		view, entry, body string
		size              int
		want              schemas.Code
	}{
		"small view":          {long + long, "", long + long, 16383, ""},
		"at the size":         {long + long, long, "@0@0", 16384, ""},
		"over the size":       {long + long, long, "@0@0", 16385, ""},
		"entry in small view": {long + long, long, "@0@0", 16383, schemas.CodeNotCanonical},
		"entry missing":       {long + long, "", long + long, 16384, schemas.CodeNotCanonical},
		"short entry":         {short + short, short, "@0@0", 16384, schemas.CodeNotCanonical},
		"one use":             {long, long, "@0", 16384, schemas.CodeNotCanonical},
		"one left in place":   {long + long + long, long, "@0@0" + long, 16384, schemas.CodeNotCanonical},
	} {
		padding := strings.Repeat(" ", c.size-len(c.view))
		var entries []string
		if c.entry != "" {
			entries = []string{c.entry}
		}
		wire := textWire("SEMAPRAX-MODEL-TEXT 2", c.view+padding, entries, c.body+padding)
		written, _ := codec.Encode([]byte(c.view+padding), codec.Options{Encoding: schemas.SpxModelText})
		if _, _, err := replay.Decode(wire, replay.Options{}); schemas.CodeOf(err) != c.want || bytes.Equal(written, wire) != (c.want == "") {
			t.Errorf("%s: %v; the writer gives %.250q", name, err, written)
		}
	}
}

func TestSemapraxViewsThatNeedMinifying(t *testing.T) {
	for _, view := range []string{"\xff\xfe1\x00", "\xfe\xff\x001", strings.Repeat(`"fourteen bytes"`, 1024) + "1"} {
		opts := codec.Options{Encoding: schemas.SpxModelText}
		if _, err := codec.Encode([]byte(view), opts); schemas.CodeOf(err) != schemas.CodeNotEncodable || !strings.Contains(err.Error(), "SPX-Z902") {
			t.Errorf("%.20q: %v", view, err)
		}
		opts.Minify = true
		if _, err := codec.Encode([]byte(view), opts); err != nil {
			t.Errorf("%.20q, minified: %v", view, err)
		}
	}
}

func TestSemapraxLimits(t *testing.T) {
	quoted := func(size int) string { return `"` + strings.Repeat("x", size-2) + `"` }
	// Each case gives a view with n of something, and the entries and body of its spx-text.
	type shape func(n int) (view string, entries []string, body string)
	for name, c := range map[string]struct {
		limit int
		shape shape
	}{
		"entry": {1 << 20, func(n int) (string, []string, string) { return quoted(n), []string{quoted(n)}, "~0~" }},
		"span": {1 << 20, func(n int) (string, []string, string) {
			return strings.Repeat("1", n), nil, strings.Repeat("1", n)
		}},
		"tokens": {1<<20 - 1, func(n int) (string, []string, string) {
			return strings.Repeat(`""`, n), []string{`""`}, strings.Repeat("~0~", n)
		}},
		"entries": {1 << 16, func(n int) (_ string, entries []string, _ string) {
			var body []byte
			for i := range n {
				entries, body = append(entries, fmt.Sprintf(`"%05d"`, i)), fmt.Appendf(body, "~%d~", i)
			}
			return strings.Join(entries, ""), entries, string(body)
		}},
		"view": {16 << 20, func(n int) (string, []string, string) {
			rest := strings.Repeat(" ", n%4096)
			return strings.Repeat(quoted(4096), n/4096) + rest, []string{quoted(4096)}, strings.Repeat("~0~", n/4096) + rest
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for n := c.limit - 1; n <= c.limit+1; n++ {
				view, entries, body := c.shape(n)
				_, _, err := replay.Decode(textWire("SPXCPJv1", view, entries, body), replay.Options{})
				checkSemapraxLimit(t, n > c.limit, err)
				for _, encoding := range semapraxWires {
					checkSemapraxLimit(t, n > c.limit, semapraxRoundTrip([]byte(view), codec.Options{Encoding: encoding}))
				}
			}
		})
	}
	t.Run("field", func(t *testing.T) {
		for n := 4095; n <= 4097; n++ {
			opts := codec.Options{Binding: schemas.Binding{Root: strings.Repeat("r", n)}, Limits: schemas.Limits{FieldBytes: 1 << 20}}
			for _, opts.Encoding = range semapraxWires {
				checkSemapraxLimit(t, n > 4096, semapraxRoundTrip([]byte("1"), opts))
			}
			wire := bytes.Replace(textWire("SPXCPJv1", "1", nil, "1"), []byte("root 0 "), fmt.Appendf(nil, "root %d %s", n, opts.Binding.Root), 1)
			_, _, err := replay.Decode(wire, replay.Options{Limits: opts.Limits})
			checkSemapraxLimit(t, n > 4096, err)
		}
	})
	t.Run("wire", func(t *testing.T) {
		const first = "SEMAPRAX-MODEL-TEXT 2"
		spans := strings.Repeat(`""`+strings.Repeat(" ", 1<<20-2), 16)
		for n := 16<<20 - 1; n <= 16<<20+1; n++ {
			view := spans[:n-len(textWire(first, "", nil, ""))]
			_, _, err := replay.Decode(textWire(first, view, nil, view), replay.Options{})
			checkSemapraxLimit(t, n > 16<<20, err)
			_, err = codec.Encode([]byte(view), codec.Options{Encoding: schemas.SpxModelText})
			checkSemapraxLimit(t, n > 16<<20, err)
		}
	})
}

func checkSemapraxLimit(t *testing.T, over bool, err error) {
	t.Helper()
	if (err != nil) != over || over && (schemas.CodeOf(err) != schemas.CodeSemapraxLimit || !strings.Contains(err.Error(), "SPX-Z901")) {
		t.Errorf("over the limit: %v, but got %v", over, err)
	}
}

// semapraxRoundTrip returns an error with a code only if the writer refuses.
func semapraxRoundTrip(view []byte, opts codec.Options) error {
	wire, err := codec.Encode(view, opts)
	if err != nil {
		return err
	}
	got, header, err := replay.Decode(wire, replay.Options{Limits: opts.Limits})
	if err != nil || !bytes.Equal(got, view) || header.Encoding != opts.Encoding || header.Digest != schemas.Sum(opts.Binding, view) {
		return errors.New(fmt.Sprint(opts.Encoding, " does not replay: ", err))
	}
	return nil
}

func TestSemapraxRoundTripsAnyView(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("~@01\"\\\n"))), rapid.Just("a string that repeats"))
	rapid.Check(t, func(t *rapid.T) {
		view, err := json.MarshalIndent(rapid.MapOf(text, rapid.SliceOf(text)).Draw(t, "value"), "", rapid.SampledFrom([]string{"", "\t"}).Draw(t, "indent"))
		if err != nil {
			t.Fatal(err)
		}
		view = append(view, strings.Repeat("\n", rapid.SampledFrom([]int{0, 1, 16384}).Draw(t, "padding"))...)
		opts := codec.Options{Binding: schemas.Binding{Profile: text.Draw(t, "profile"), Revision: text.Draw(t, "revision")}}
		for _, opts.Encoding = range semapraxWires {
			if err := semapraxRoundTrip(view, opts); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// Whatever the reader accepts, the writer must give again byte for byte.
func FuzzSemapraxWire(f *testing.F) {
	for _, v := range semapraxVectors(f) {
		f.Add(v.projection())
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		view, header, err := replay.Decode(wire, replay.Options{})
		if err != nil && (schemas.CodeOf(err) == "" || view != nil) {
			t.Fatalf("got %q, %v", view, err)
		}
		if strings.HasPrefix(string(header.Encoding), "spx-") {
			if again, err := codec.Encode(view, codec.Options{Encoding: header.Encoding, Binding: header.Binding}); !bytes.Equal(again, wire) {
				t.Fatalf("the writer gives %q, %v", again, err)
			}
		}
	})
}

// With the digest right, reader and writer must agree on what is JSON.
func FuzzSemapraxView(f *testing.F) {
	for _, view := range []string{`{"a":[1.5e-3,"\u00e9\n",null]}`, "1 2\n", `1"a"`, "truefalse", "01", "\ufeff{}[]", "[[[[[]]]]]", "1.e3", `{"a"}`} {
		f.Add(view)
	}
	f.Fuzz(func(t *testing.T, view string) {
		if len(view) >= 16384 {
			return
		}
		opts := codec.Options{Limits: schemas.Limits{Depth: 4}}
		_, _, refusal := replay.Decode(textWire("SEMAPRAX-MODEL-TEXT 2", view, nil, view), replay.Options{Limits: opts.Limits})
		for _, opts.Encoding = range semapraxWires {
			if err := semapraxRoundTrip([]byte(view), opts); (schemas.CodeOf(err) == "") != (refusal == nil) || (err == nil) != (refusal == nil) {
				t.Fatalf("the writer says %v, and the reader %v", err, refusal)
			}
		}
	})
}
