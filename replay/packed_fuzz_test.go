package replay_test

import (
	"bytes"
	"crypto/sha256"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/replay/internal/packed"
	"github.com/pith/pith/schemas"
)

// FuzzPacked checks that any body under any dictionary spells only views, which are canonical but for a dictionary's own escapes,
// and that the encoder is exact with any dictionary that loads. It adds the check of the file, which a fuzzer cannot guess.
func FuzzPacked(f *testing.F) {
	for _, v := range readVectors(f, "binary2.json") {
		var file []byte
		if len(v.Dictionaries) > 0 {
			file = v.Dictionaries[0][:len(v.Dictionaries[0])-sha256.Size]
		}
		const shortestEnvelope = 28
		f.Add(v.projection()[min(shortestEnvelope, len(v.projection())):], file)
	}
	f.Fuzz(func(t *testing.T, body, file []byte) {
		sum := sha256.Sum256(file)
		dictionary, err := schemas.ParseDictionary(append(bytes.Clone(file), sum[:]...))
		if err != nil {
			checkRefusal(t, append(bytes.Clone(file), sum[:]...), nil, err)
			dictionary = schemas.BuiltinDictionary()
		}
		views := [][]byte{[]byte(`{"id":8,"state":"paid in full","tags":["ab",{"k1":1.5}]}`)}
		if view, refusal := packed.Expand(body, dictionary, packed.Bounds{Bytes: 1 << 12, Depth: 50}); refusal == nil {
			if canonical, err := codec.Minify(view, schemas.Limits{Depth: 50}); err != nil || !bytes.Equal(canonical, view) && !bytes.Contains(file, []byte(`\`)) {
				t.Fatalf("the view %q minifies to %q (%v)", view, canonical, err)
			}
			views = append(views, view)
		}
		for _, view := range views {
			frame := encodeFrame(t, string(view), codec.Options{Dictionary: dictionary})
			if got, _, err := replay.Decode(frame, replay.Options{Dictionaries: []*schemas.Dictionary{dictionary}}); !bytes.Equal(got, view) {
				t.Fatalf("%q replays as %q, %v", view, got, err)
			}
		}
	})
}
