package replay_test

import (
	"encoding/json"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// FuzzHandlesOf holds the count of handles to the decoder's, in a text with a header and in a sealed one.
func FuzzHandlesOf(f *testing.F) {
	f.Add("a line of some length\n$b \"x\"\nand\nmore\nlines", "another [long string")
	f.Fuzz(func(t *testing.T, a, b string) {
		pair := []string{b, a}
		view, err := json.Marshal([][]string{{a, a, a}, pair, pair, pair, {b}})
		if err != nil {
			t.Fatal(err)
		}
		whole, err := codec.Encode(view, codec.Options{})
		if err != nil {
			t.Fatal(err)
		}
		checkHandles(t, whole)
		turn, err := codec.Seal(view, codec.ConversationOptions{NoLegend: true})
		if err != nil {
			t.Fatal(err)
		}
		if turn.Text != nil {
			checkHandles(t, turn.Text)
		}
	})
}

func checkHandles(t *testing.T, text []byte) {
	t.Helper()
	_, header, _ := replay.Decode(text, replay.Options{})
	handles, err := replay.HandlesOf(text, replay.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, handle := range []string{"$a", "$b", "$c", "$d", "$e"} {
		_, err := replay.Resolve(text, handle, replay.Options{Digest: header.Digest.String(), Revision: new("")})
		if handles.Refers(handle) == (schemas.CodeOf(err) == schemas.CodeUnknownHandle) {
			t.Fatalf("%s: %v in\n%s", handle, err, text)
		}
	}
}
