package codec_test

import (
	"fmt"
	"log"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func ExampleEncode() {
	view := []byte(`[{"name":"bolt","count":12},{"name":"nut","count":30},{"name":"washer","count":7},{"name":"screw","count":4}]`)
	text, err := codec.Encode(view, codec.Options{NoLegend: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", text)
	// Output:
	// pith1 3673d3b5ea01b3c90476ca2c5ad4d7b5 109
	// item(name count)
	// --
	// --
	// item[bolt 12
	// nut 30
	// washer 7
	// screw 4]
}

func ExampleEncode_delta() {
	old, changed := []byte(`{"bolts": 12, "nuts": 30}`), []byte(`{"bolts": 9, "nuts": 30}`)
	delta, err := codec.Encode(changed, codec.Options{Encoding: schemas.Binary, Base: old})
	if err != nil {
		log.Fatal(err)
	}
	view, _, err := replay.Decode(delta, replay.Options{Base: old})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", view)
	// Output: {"bolts": 9, "nuts": 30}
}

func ExampleDetach() {
	text, key, err := codec.Detach([]byte(`{"span":"5f2b7c90e1d34a68"}`), codec.Options{NoLegend: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s%s", text, key)
	// Output:
	// pith1 477753652b8b5a3a27ec3e72f7a7e72a 27 detached=1
	// --
	// --
	// {span=$A}
	// pithkey1 477753652b8b5a3a27ec3e72f7a7e72a0dbffa40d4afb19c5f9a0aaa6e0105d1 1
	// $A 5f2b7c90e1d34a68
}

func ExampleMinify() {
	view, err := codec.Minify([]byte(`{ "price": 1.50, "name": "caf\u00e9" }`), schemas.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", view)
	// Output: {"price":1.50,"name":"café"}
}
