package graph

import (
	"maps"
	"slices"

	"github.com/pith/pith/graph/internal/document"
)

// Merge returns one graph of several, whatever their order. It leaves them as they are.
func Merge(graphs ...*Graph) (*Graph, error) {
	if len(graphs) == 1 {
		return graphs[0], nil
	}
	var origins []Origin
	var parts [][]Node
	for _, g := range graphs {
		origins = append(origins, g.Origins...)
		parts = append(parts, g.Nodes)
	}
	nodes := slices.Concat(parts...)
	poolTools(nodes)
	return New(origins, nodes)
}

// poolTools gives the tools of all lists, which are the pages or the servers of one client, to one agent.
func poolTools(nodes []Node) {
	var holders []*Node
	var tools []string
	var diagnostics []Diagnostic
	for i := range nodes {
		n := &nodes[i]
		if n.ID == document.ToolListID && n.Kind == Agent {
			holders = append(holders, n)
			tools = append(tools, n.Edges[Uses]...)
			diagnostics = append(diagnostics, n.Diagnostics...)
		}
	}
	for _, n := range holders {
		edges := map[Relation][]string{}
		maps.Copy(edges, n.Edges)
		edges[Uses] = slices.Clone(tools)
		n.Edges, n.Diagnostics = edges, diagnostics
	}
}
