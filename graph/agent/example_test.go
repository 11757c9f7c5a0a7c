package agent_test

import (
	"fmt"
	"log"

	"github.com/pith/pith/graph/agent"
)

func ExampleRead() {
	g, err := agent.Read([]byte(`{
		"name": "clerk",
		"permitted_effects": ["stock.read"],
		"tools": [{"name": "clear", "inputSchema": {"type": "object"}, "effects": ["stock.write"]}]
	}`))
	if err != nil {
		log.Fatal(err)
	}
	tool := g.Node("clerk.clear")
	fmt.Println(tool.Effects, tool.Diagnostics[0].Code)
	// Output: [stock.write] effect-not-permitted
}
