package bench

import (
	"bytes"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/checked"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/internal/tokens"
	"github.com/pith/pith/schemas"
)

func TestSharedFilesReplayFromSemapraxWires(t *testing.T) {
	for _, file := range append(corpus.Valid(t), corpus.File{Name: "stock", Data: corpus.Read(t, "revisions/stock-v2.json")}) {
		for _, encoding := range []schemas.Encoding{schemas.SpxText, schemas.SpxBinary, schemas.SpxModelText} {
			isUTF16 := file.Data[0] >= 0xfe
			if _, err := checked.Encode(file.Data, codec.Options{Encoding: encoding, Minify: isUTF16}); err != nil {
				t.Errorf("%s as %s: %v", file.Name, encoding, err)
			}
		}
	}
}

// The figures of peers.tsv include a header whose binding it does not record.
func TestSemapraxTokensAgreeWithPeers(t *testing.T) {
	counter, err := tokens.Load(tokens.Default)
	if err != nil {
		t.Fatal(err)
	}
	peers := corpus.Peers(t)
	for _, file := range corpus.Measured(t) {
		view, err := minifiedJSON(file.Data, Options{})
		if err != nil {
			t.Fatal(err)
		}
		counts, err := countWires(view, counter, schemas.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		wire, _ := codec.Encode(view, codec.Options{Encoding: schemas.SpxModelText})
		header, _, _ := bytes.Cut(wire, []byte("dict "))
		// The same binding adds the same tokens to both wires, and fewer than a whole header has.
		text, model := peers[file.Name]["spx1"]-counts[0], peers[file.Name]["spx2"]-counts[1]
		if text != model || model < 0 || model >= counter.Count(header) {
			t.Errorf("%s: peers.tsv has %d more tokens for spx-text and %d more for spx-model-text", file.Name, text, model)
		}
	}
}
