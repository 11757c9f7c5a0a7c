package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func ExampleDecode() {
	text, err := codec.Encode([]byte(`{ "price": 1.50 }`), codec.Options{Binding: schemas.Binding{Revision: "v1"}})
	if err != nil {
		log.Fatal(err)
	}
	view, header, err := replay.Decode(text, replay.Options{Revision: new("v1")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s from %s\n", view, header.Encoding)

	_, _, err = replay.Decode(text, replay.Options{Revision: new("v2")})
	fmt.Println(schemas.CodeOf(err))
	// Output:
	// { "price": 1.50 } from text
	// wrong-revision
}

func ExampleReadFrame() {
	var wire bytes.Buffer
	for _, view := range []string{`{"bolts":12}`, `{"bolts":9}`} {
		if err := codec.WriteFrame(&wire, []byte(view), codec.Options{}); err != nil {
			log.Fatal(err)
		}
	}
	for {
		view, _, err := replay.ReadFrame(&wire, replay.Options{})
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\n", view)
	}
	// Output:
	// {"bolts":12}
	// {"bolts":9}
}

func ExampleResolve() {
	const digest = "1bcd209b589ca5da3094644af610e523"
	text := []byte("pith1 " + digest + ` 49
--
$a example.com/shop
--
[$a.Take $a.Item]
`)
	// A model that saw the text answered with a handle.
	id, err := replay.Resolve(text, "$a.Take", replay.Options{Digest: digest, Revision: new("")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", id)
	// Output: "example.com/shop.Take"
}
