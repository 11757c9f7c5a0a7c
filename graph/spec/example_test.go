package spec_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pith/pith/graph/spec"
)

func ExampleBuild() {
	shop := spec.File{Name: "shop.md", Data: []byte("# Returns\n\nREQ-1: The shop MUST refund returned goods.\n")}
	g, _, err := spec.Build(context.Background(), []spec.File{shop}, spec.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// The graph has no code, so nothing claims the rule.
	for _, rule := range spec.Unclaimed(g) {
		fmt.Println(rule.ID, rule.Kind, rule.Strength)
	}
	// Output: REQ-1 requirement must
}
