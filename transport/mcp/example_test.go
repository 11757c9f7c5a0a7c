package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/transport/mcp"
)

func ExampleServer_Handler() {
	shop := func(context.Context) (*graph.Graph, error) {
		return graph.New([]graph.Origin{{Producer: "example/1"}}, []graph.Node{{ID: "shop.Take", Name: "Take", Kind: graph.Function}})
	}
	tools := mcp.New(mcp.Options{Sources: map[string]*workspace.Workspace{"shop": workspace.New(shop)}})

	// An agent's call. For an agent on stdio, use tools.Serve(ctx, os.Stdin, os.Stdout).
	const call = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "Take"}}}`
	request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(call))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response := httptest.NewRecorder()
	tools.Handler().ServeHTTP(response, request)

	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	if err := json.Unmarshal(response.Body.Bytes(), &reply); err != nil {
		panic(err)
	}
	fmt.Println(reply.Result.Content[0].Text)
	// Output:
	// revision=cb437445503ae588ecb5262e42a1d9ce shown=1 matches=1
	// shop.Take	function		Take
}
