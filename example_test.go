package pith_test

import (
	"fmt"
	"log"

	"github.com/pith/pith"
	"github.com/pith/pith/schemas"
)

func Example() {
	result, err := pith.Encode([]byte(`{"sku":"MUG-350","price":14.00}`), pith.Options{NoLegend: true})
	if err != nil {
		log.Fatal(err)
	}
	view, _, err := pith.Decode(result.Projection, pith.DecodeOptions{Digest: result.Header.Digest.String()})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", view)
	// Output: {"sku":"MUG-350","price":14.00}
}

func ExampleConvert() {
	binding := schemas.Binding{Root: "orders"}
	frame, err := pith.Encode([]byte("[1, 2, 3]"), pith.Options{Encoding: schemas.Binary, Binding: binding})
	if err != nil {
		log.Fatal(err)
	}
	text, err := pith.Convert(frame.Projection, pith.ConvertOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text.From.Encoding, "to", text.Header.Encoding, text.Header.Root, text.Header.Digest == frame.Header.Digest)
	// Output: binary to text orders true
}
