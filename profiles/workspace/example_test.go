package workspace_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/profiles/workspace"
)

// Project a folder within a budget, verify the result and count its tokens.
func Example() {
	ctx := context.Background()
	sources := workspace.Open([]string{"testdata/shop"}, workspace.Options{})
	defer sources.Close()
	now, err := sources.Current(ctx)
	check(err)

	result, err := now.Project(workspace.Request{Query: profiles.Query{Goal: "refund an order", Budget: 600}})
	check(err)
	check(sources.Verify(ctx, result.View, result.Header.Binding, nil))

	counter, err := tokens.Load(tokens.Default)
	check(err)
	fmt.Println(result.Header.Profile, "fits:", counter.Count(result.Projection) <= 600)
	// Output: task-context fits: true
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
