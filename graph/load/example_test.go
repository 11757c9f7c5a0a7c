package load_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/pith/pith/graph/load"
)

func ExampleLoad() {
	// Files, folders and Go patterns may stand beside "-".
	tools := strings.NewReader(`{"tools": [{"name": "count", "inputSchema": {"type": "object"}}]}`)
	g, err := load.Load(context.Background(), []string{"-"}, load.Options{Stdin: tools})
	if err != nil {
		log.Fatal(err)
	}
	for _, node := range g.Nodes {
		fmt.Println(node.Kind, node.ID)
	}
	// Output:
	// agent mcp
	// tool mcp.count
}
