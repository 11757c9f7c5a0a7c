package modelpass_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/graph/spec/modelpass"
)

func Example() {
	// This stands in for a model that takes every sentence for an invariant.
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"{\"kind\":\"invariant\"}"}}]}`)
	}))
	defer model.Close()
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)

	pass, err := modelpass.New(modelpass.Options{
		URL: model.URL + "/v1", Model: "small-1", LockPath: filepath.Join(folder, "model.lock"),
	})
	if err != nil {
		log.Panic(err)
	}
	files := []spec.File{{Name: "orders.md", Data: []byte("REQ-1: Orders MUST have an ID.\n\nClosed orders are archived.")}}
	g, _, err := spec.Build(context.Background(), files, spec.Options{Revise: pass.Revise})
	if err != nil {
		log.Panic(err)
	}
	for _, n := range g.Nodes {
		if n.Statement != "" {
			fmt.Println(n.Kind, "-", n.Statement)
		}
	}
	// Output:
	// requirement - Orders MUST have an ID.
	// invariant - Closed orders are archived.
}
