package profiles_test

import (
	"fmt"
	"log"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

func exampleGraph(signatureOfTake string) *graph.Graph {
	g, err := graph.New([]graph.Origin{{Producer: "example/1"}}, []graph.Node{
		{ID: "shop.Order", Name: "Order", Kind: graph.Function, Signature: "func Order()", Edges: map[graph.Relation][]string{graph.Calls: {"shop.Take"}}},
		{ID: "shop.Take", Name: "Take", Kind: graph.Function, Signature: signatureOfTake, Doc: "Take removes goods from a shelf."},
	})
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func Example() {
	g := exampleGraph("func Take()")
	// To send the view, give its JSON and its binding to codec.Encode.
	view, err := profiles.Project(g, profiles.Query{Roots: []string{"Order"}, Budget: 1000}, profiles.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(view.Binding.Profile, view.Binding.Root)

	fmt.Println(profiles.Verify(view, g, nil))
	fmt.Println(schemas.CodeOf(profiles.Verify(view, exampleGraph("func Take(count int)"), nil)))
	// Output:
	// task-context shop.Order
	// <nil>
	// stale-revision
}

func ExampleSearch() {
	matches, _, err := profiles.Search(exampleGraph("func Take()"), "remove from the shelf", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(matches[0].ID)
	// Output: shop.Take
}
