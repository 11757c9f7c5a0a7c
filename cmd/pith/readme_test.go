package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/pith/pith/replay"
)

func TestTheReadmesProjectionIsTheSample(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile("../../examples/data/orders.json")
	if err != nil {
		t.Fatal(err)
	}
	projection, _, _ := bytes.Cut(readme[max(0, bytes.Index(readme, []byte("pith1 "))):], []byte("```"))
	if view, _, err := replay.Decode(projection, replay.Options{}); err != nil || !bytes.Equal(view, want) {
		t.Errorf("got %s, %v", view, err)
	}
}
