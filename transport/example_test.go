package transport_test

import (
	"fmt"
	"log"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport"
)

func ExampleNegotiate() {
	text := transport.Offer{Version: 1, Encoding: schemas.Text}
	binary := transport.Offer{Version: 1, Encoding: schemas.Binary}
	chosen, err := transport.Negotiate([]transport.Offer{text, binary}, []transport.Offer{text})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(chosen.Encoding, chosen.Version)
	// Output: text 1
}
