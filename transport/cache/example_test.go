package cache_test

import (
	"context"
	"fmt"
	"os"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
)

func Example() {
	folder, err := os.MkdirTemp("", "pith")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	views, err := cache.Open(folder, cache.Options{})
	if err != nil {
		panic(err)
	}
	defer views.Close()

	ctx, view, binding := context.Background(), []byte(`{"bolts": 12}`), schemas.Binding{Revision: "monday"}
	key := cache.Key{Digest: schemas.Sum(binding, view)}
	_, err = views.Get(ctx, key, cache.GetOptions{})
	fmt.Println(schemas.CodeOf(err))

	if err := views.Put(ctx, key, binding, view); err != nil {
		panic(err)
	}
	entry, err := views.Get(ctx, key, cache.GetOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s %s\n", entry.Binding.Revision, entry.Body)
	// Output:
	// unknown-view
	// monday {"bolts": 12}
}
