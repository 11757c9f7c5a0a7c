package golang_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/golang"
)

func ExampleLoad() {
	g, err := golang.Load(context.Background(), []string{"container/ring"}, golang.Options{})
	if err != nil {
		log.Fatal(err)
	}
	link := g.Node("container/ring.Ring.Unlink")
	fmt.Println(link.Signature)
	fmt.Println(link.Edges[graph.Calls])
	// Output:
	// func (r *Ring) Unlink(n int) *Ring
	// [container/ring.Ring.Link container/ring.Ring.Move]
}
