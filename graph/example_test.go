package graph_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/pith/pith/graph"
)

func Example() {
	order := graph.Node{ID: "shop.Order", Kind: graph.Function}
	order.Link(graph.Calls, "shop.Take")
	g, err := graph.New([]graph.Origin{{Producer: "example/1"}}, []graph.Node{{ID: "shop.Take", Kind: graph.Function}, order})
	if err != nil {
		log.Fatal(err)
	}
	saved, err := json.Marshal(g)
	if err != nil {
		log.Fatal(err)
	}
	read, err := graph.Read(saved)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(read.Revision == g.Revision, read.Node("shop.Order").Edges[graph.Calls])
	// Output: true [shop.Take]
}
