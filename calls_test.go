package pith_test

import (
	"os"
	"testing"

	"github.com/pith/pith"
)

// BenchmarkCall is what the calls of the packages in bindings/ are compared with.
func BenchmarkCall(b *testing.B) {
	view, err := os.ReadFile("examples/data/orders.json")
	if err != nil {
		b.Fatal(err)
	}
	var result pith.Result
	b.Run("encode", func(b *testing.B) {
		for b.Loop() {
			if result, err = pith.Encode(view, pith.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			if _, _, err := pith.Decode(result.Projection, pith.DecodeOptions{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}
