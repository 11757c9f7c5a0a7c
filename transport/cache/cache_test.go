package cache

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/redistest"
)

var binding = schemas.Binding{Profile: "p", Root: "é", Revision: "1"}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantCode(t *testing.T, err error, want schemas.Code) {
	t.Helper()
	if schemas.CodeOf(err) != want {
		t.Fatalf("got %v, want %s", err, want)
	}
}

func open(tb testing.TB, location string, maxBytes int64) *Cache {
	tb.Helper()
	c, err := Open(location, Options{MaxBytes: maxBytes})
	must(tb, err)
	tb.Cleanup(func() { _ = c.Close() })
	return c
}

func sample(n, size int) (Key, []byte) {
	view := fmt.Appendf(nil, `[%d,%q]`, n, strings.Repeat("x", size))
	return Key{Digest: schemas.Sum(binding, view)}, view
}

// eachStore gives test a cache, and a way to write its entries behind its back.
func eachStore(t *testing.T, test func(t *testing.T, c *Cache, plant func(name string, data []byte))) {
	t.Run("folder", func(t *testing.T) {
		c := open(t, t.TempDir(), 0)
		test(t, c, func(name string, data []byte) {
			must(t, os.WriteFile(c.store.(*folder).path(name), data, 0o600))
		})
	})
	t.Run("redis", func(t *testing.T) {
		server := redistest.New(t)
		test(t, open(t, server.URL, 0), func(name string, data []byte) {
			must(t, server.Client.Set(t.Context(), entryPrefix+name, data, 0).Err())
		})
	})
}

func TestViewsComeBack(t *testing.T) {
	eachStore(t, func(t *testing.T, c *Cache, _ func(string, []byte)) {
		_, empty := sample(0, 0)
		head := len(pack("view", binding, empty))
		for _, size := range []int{0, chunkBytes - head - 1, chunkBytes - head, chunkBytes - head + 1, 6 * chunkBytes} {
			key, view := sample(0, size)
			_, err := c.Get(t.Context(), key, GetOptions{})
			wantCode(t, err, schemas.CodeUnknownView)
			_, err = c.Complete(t.Context(), key.Digest.String()[:32])
			wantCode(t, err, schemas.CodeUnknownView)

			must(t, c.Put(t.Context(), key, binding, view))
			must(t, c.Put(t.Context(), key, binding, view))
			entry, err := c.Get(t.Context(), key, GetOptions{})
			if err != nil || !bytes.Equal(entry.Body, view) || entry.Binding != binding {
				t.Fatalf("size %d: got %d bytes under %v, %v", size, len(entry.Body), entry.Binding, err)
			}
			if digest, err := c.Complete(t.Context(), strings.ToUpper(key.Digest.String()[:32])); digest != key.Digest {
				t.Errorf("half a digest gives %s, %v", digest, err)
			}
		}
		wantCode(t, c.Put(t.Context(), Key{}, binding, empty), schemas.CodeWrongDigest)
		for _, digits := range []string{"", "../x", strings.Repeat("a", 40), strings.Repeat("g", 64)} {
			_, err := c.Complete(t.Context(), digits)
			wantCode(t, err, schemas.CodeBadDigest)
		}
	})
}

func TestAnyDamageIsAMissUntilTheNextPut(t *testing.T) {
	eachStore(t, func(t *testing.T, c *Cache, plant func(string, []byte)) {
		viewKey, view := sample(1, 3)
		otherKey, other := sample(2, 3)
		text, err := codec.Encode(view, codec.Options{Binding: binding, NoLegend: true})
		must(t, err)
		otherText, err := codec.Encode(other, codec.Options{Binding: binding})
		must(t, err)
		textKey := Key{viewKey.Digest, "text"}
		for key, body := range map[Key][]byte{viewKey: view, textKey: text} {
			sound := pack(key.name(), binding, body)
			damaged := [][]byte{
				append(bytes.Clone(sound), '\n'),
				pack(otherKey.name(), binding, other),
				pack(key.name(), binding, otherText), // forged with a good seal
				pack(key.name(), schemas.Binding{}, body),
				pack(Key{viewKey.Digest, "another form"}.name(), binding, text),
			}
			for i := range sound {
				flipped := bytes.Clone(sound)
				flipped[i] ^= 1
				damaged = append(damaged, flipped, sound[:i])
			}
			for _, data := range append(damaged[:5:5], nil) {
				must(t, c.Put(t.Context(), key, binding, body))
				if entry, err := c.Get(t.Context(), key, GetOptions{}); !bytes.Equal(entry.Body, body) {
					t.Fatalf("Put did not repair the entry: %v", err)
				}
				plant(key.name(), data)
			}
			// The sound entry has been proved, and that proof must not pass for these.
			for _, data := range damaged {
				plant(key.name(), data)
				if entry, err := c.Get(t.Context(), key, GetOptions{}); schemas.CodeOf(err) != schemas.CodeUnknownView {
					t.Fatalf("the entry %q gave %q, %v", data, entry.Body, err)
				}
			}
		}
	})
}

func TestEntriesOfThisReleaseStayReadable(t *testing.T) {
	entry, _, ok := unpack("view", []byte("pith-cache1\n\x00\x00\x00\x01p\x00\x00\x00\x02é\x00\x00\x00\x011[]"))
	if !ok || entry.Binding != binding || string(entry.Body) != "[]" {
		t.Errorf("got %+v, %v", entry, ok)
	}
}

func FuzzOnlyTheStoredEntryIsSound(f *testing.F) {
	key, view := sample(1, 3)
	sound, c := pack(key.name(), binding, view), newChecker()
	f.Add(sound)
	f.Add([]byte(magic + "\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, ok := c.check(key.Digest, key.name(), data, GetOptions{}); ok != bytes.Equal(data, sound) {
			t.Errorf("%q: %v", data, ok)
		}
	})
}

func TestDeleteTakesAllOfAView(t *testing.T) {
	eachStore(t, func(t *testing.T, c *Cache, _ func(string, []byte)) {
		key, view := sample(1, 3)
		other, otherView := sample(2, 3)
		text, err := codec.Encode(view, codec.Options{Binding: binding})
		must(t, err)
		textKey := Key{key.Digest, "text"}
		must(t, c.PutCopy(t.Context(), other.Digest, binding, otherView))
		must(t, c.PutCopy(t.Context(), key.Digest, binding, view))
		must(t, c.Put(t.Context(), key, binding, view))
		must(t, c.Put(t.Context(), textKey, binding, text))
		for _, key := range []Key{key, other} {
			if digest, err := c.Complete(t.Context(), key.Digest.String()[:32]); digest != key.Digest {
				t.Errorf("half a digest gives %s, %v", digest, err)
			}
		}
		must(t, c.Delete(t.Context(), key.Digest.String()))
		for _, gone := range []Key{key, textKey} {
			_, err := c.Get(t.Context(), gone, GetOptions{})
			wantCode(t, err, schemas.CodeUnknownView)
		}
		wantCode(t, c.Delete(t.Context(), key.Digest.String()), schemas.CodeUnknownView)
		_, err = c.Get(t.Context(), other, GetOptions{})
		must(t, err)
	})
}
