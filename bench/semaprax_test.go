package bench

import (
	"bytes"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/bench/internal/measure"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/schemas"
)

func TestSharedFilesReplayFromSemapraxWires(t *testing.T) {
	for _, file := range append(corpus.Valid(t), corpus.File{Name: "stock", Data: corpus.Read(t, "revisions/stock-v2.json")}) {
		for _, encoding := range []schemas.Encoding{schemas.SpxText, schemas.SpxBinary, schemas.SpxModelText} {
			isUTF16 := file.Data[0] >= 0xfe
			if _, err := pith.Encode(file.Data, codec.Options{Encoding: encoding, Minify: isUTF16}); err != nil {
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
	for _, name := range corpus.Sets() {
		for _, file := range measureSet(t, name, measure.Options{Forms: append(measure.Core(), measure.TextPeers()[1:]...)}).Files {
			// Only the header of this wire is of use, and its size hardly depends on the view.
			wire, _ := codec.Encode([]byte(`"`+file.SHA256+`"`), codec.Options{Encoding: schemas.SpxModelText})
			header, _, _ := bytes.Cut(wire, []byte("dict "))
			// The same binding adds the same tokens to both wires, and fewer than a whole header has.
			row := peers[name+"/"+file.Name]
			text, model := row["spx1"]-file.Forms["spx-text"].Tokens[o200k], row["spx2"]-file.Forms["spx-model-text"].Tokens[o200k]
			if text != model || model < 0 || model >= counter.Count(header) {
				t.Errorf("%s: peers.tsv has %d more tokens for spx-text and %d more for spx-model-text", file.Name, text, model)
			}
		}
	}
}
