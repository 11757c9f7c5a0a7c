package replay_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"testing"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/replay/internal/text"
	"github.com/pith/pith/schemas"
)

var (
	digestAndSize = regexp.MustCompile(`^pith1 [0-9a-f]{32} [0-9]+`)
	keyDigest     = regexp.MustCompile(`^pithkey1 [0-9a-f]{64}`)
)

// FuzzDecode checks that no text causes a panic, and that whatever replays is
// JSON. A fuzzer cannot guess a digest, so each text is also tried with the
// size and digest that its own expansion has.
func FuzzDecode(f *testing.F) {
	for _, v := range textVectors(f) {
		f.Add(v.projection(), v.options().Key)
	}
	f.Fuzz(func(t *testing.T, projection, key []byte) {
		opts := replay.Options{Limits: schemas.Limits{ViewBytes: 1 << 16, Depth: 200}, Key: key}
		if view, _, err := replay.Decode(projection, opts); err != nil {
			checkRefusal(t, projection, view, err)
		}
		start := digestAndSize.Find(projection)
		if start == nil {
			return
		}
		withHeader := func(digest schemas.Digest, size int) []byte {
			opts.Key = keyDigest.ReplaceAll(key, []byte("pithkey1 "+digest.String()))
			return fmt.Appendf(nil, "pith1 %x %d%s", digest[:16], size, projection[len(start):])
		}
		unsealed := withHeader(schemas.Digest{}, opts.Limits.ViewBytes)
		expanded, err := text.Expand(unsealed, opts.Key, opts.Limits.Effective())
		if err != nil || expanded.Header.Detached > 0 && !keyDigest.Match(key) {
			return
		}
		sealed := withHeader(schemas.Sum(expanded.Header.Binding, expanded.View), len(expanded.View))
		view, _, err := replay.Decode(sealed, opts)
		if err != nil || !bytes.Equal(view, expanded.View) {
			t.Fatalf("%q gives %q, %v; want %q", sealed, view, err, expanded.View)
		}
		if err := checkJSON(view); err != nil {
			t.Fatalf("%q replays to %q: %v", sealed, view, err)
		}
		_, parts, err := replay.Inspect(sealed, opts)
		var joined []byte
		for _, part := range parts {
			joined = append(joined, part.Data...)
		}
		if !bytes.Equal(joined, sealed) {
			t.Fatalf("%q has the parts %q, %v", sealed, parts, err)
		}
	})
}

func checkJSON(view []byte) error {
	plain, err := text.ToUTF8(view)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(plain, []byte("\ufeff"))))
	for count := 0; ; count++ {
		if err := decoder.Decode(new(json.RawMessage)); errors.Is(err, io.EOF) && count > 0 {
			return nil
		} else if err != nil {
			return err
		}
	}
}
