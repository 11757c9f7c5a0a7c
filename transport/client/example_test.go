package client_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/client"
	"github.com/pith/pith/transport/server"
)

func Example() {
	url, stop := startServer()
	defer stop()
	ctx := context.Background()
	remote := must(client.New(url, client.Options{Token: "secret"}))

	monday := client.View{JSON: []byte(`{"bolts": 12}`), Binding: schemas.Binding{Revision: "monday"}}
	tuesday := client.View{JSON: []byte(`{"bolts": 9}`), Binding: schemas.Binding{Revision: "tuesday"}}
	must(remote.Push(ctx, monday))
	digest := must(remote.Push(ctx, tuesday))

	// A reader who holds Monday's view gets a delta.
	view := must(remote.Pull(ctx, digest, &monday))
	fmt.Println(view.Binding.Revision, string(view.JSON))

	_, err := remote.Pull(ctx, schemas.Digest{}, nil)
	fmt.Println(schemas.CodeOf(err))
	// Output:
	// tuesday {"bolts": 9}
	// unknown-view
}

// startServer does what `pith serve` does.
func startServer() (url string, stop func()) {
	folder := must(os.MkdirTemp("", "pith"))
	views := must(cache.Open(folder, cache.Options{}))
	running := httptest.NewServer(must(server.New(server.Options{Cache: views, Token: "secret"})))
	return running.URL, func() {
		running.Close()
		_ = views.Close()
		_ = os.RemoveAll(folder)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
