package profiles

import (
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/index"
	"github.com/pith/pith/schemas"
)

// The profiles here list nodes in a fixed order, and a budget keeps the start of the list.

type builder = func(h head, amount, listed int) content

type wholeGraph struct {
	Schema string `json:"schema"`
	head
	Nodes []graph.Node `json:"nodes"`
}

func fullGraph(g *graph.Graph) builder {
	nodes := slices.Clone(g.Nodes)
	for i := range nodes {
		if n := &nodes[i]; slices.ContainsFunc(n.Sources, func(p graph.Position) bool { return p.Bytes != [2]int{} }) {
			n.Sources = slices.Clone(n.Sources)
			for j := range n.Sources {
				n.Sources[j].Bytes = [2]int{}
			}
		}
	}
	return func(h head, _, _ int) content {
		h.Origins = g.Origins
		return wholeGraph{graph.Schema, h, nodes}
	}
}

// listOf always shows the first few entries, and at most the first limit.
func listOf(entries func(i int) entry, ids []string, always, limit int) (builder, int) {
	return func(h head, amount, listed int) content {
		v := nodeList{head: h, Nodes: make([]entry, always+amount)}
		for i := range v.Nodes {
			v.Nodes[i] = entries(i)
		}
		v.Omitted = omit(ids[len(v.Nodes):], listed, func(id string) string { return id })
		return v
	}, max(limit, always) - always
}

func agentContext(g *graph.Graph, q Query) (builder, int) {
	x := index.New(g)
	distances := make(map[int32]int)
	var order []int32
	for _, id := range q.Roots {
		place, _ := x.Place(id)
		order, distances[place] = append(order, place), 0
	}
	within := len(order)
	for start, distance := 0, 1; start < len(order); distance++ {
		end := len(order)
		reach := func(edges []index.Edge, inward bool) {
			for _, e := range edges {
				// Going up to a package would bring all of it.
				if _, seen := distances[e.Node]; !seen && (!inward || x.Relation(e) != index.Holds) {
					order, distances[e.Node] = append(order, e.Node), distance
				}
			}
		}
		for _, node := range order[start:end] {
			if q.Direction != "in" {
				reach(x.Out(node), false)
			}
			if q.Direction != "out" {
				reach(x.In(node), true)
			}
		}
		if slices.Sort(order[end:]); distance <= q.Depth {
			within = len(order)
		}
		start = end
	}
	ids := make([]string, len(order))
	for i, node := range order {
		ids[i] = g.Nodes[node].ID
	}
	build, most := listOf(func(i int) entry {
		n := &g.Nodes[order[i]]
		e := newEntry(n, summary)
		e.Distance, e.Ownership, e.Diagnostics, e.Edges = new(distances[order[i]]), n.Ownership, n.Diagnostics, n.Edges
		return e
	}, ids, len(q.Roots), min(within, q.MaxNodes))
	return func(h head, amount, listed int) content {
		v, _ := build(h, amount, listed).(nodeList)
		v.Omitted.BeyondDepth = len(order) - within
		return v
	}, most
}

// agentRoot returns the agent that was named, or else the only one.
func agentRoot(g *graph.Graph, roots []string) ([]string, error) {
	var agents []string
	for i := range g.Nodes {
		if n := &g.Nodes[i]; n.Kind == graph.Agent && (len(roots) == 0 || n.ID == roots[0]) {
			agents = append(agents, n.ID)
		}
	}
	switch {
	case len(agents) > 1:
		return nil, ambiguous("the source has several agents; name one as the root", agents)
	case len(agents) == 1:
		return agents, nil
	case len(roots) > 0:
		return nil, schemas.Errorf(schemas.CodeBadQuery, "%q is a %s, not an agent", roots[0], g.Node(roots[0]).Kind)
	}
	return nil, schemas.Errorf(schemas.CodeBadQuery, "the source has no agent; give it an agent manifest or an MCP tool list")
}

func agentDefinition(g *graph.Graph, q Query) (builder, int) {
	ids := slices.Clone(q.Roots)
	used := g.Node(ids[0]).Edges[graph.Uses]
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if _, isUsed := slices.BinarySearch(used, n.ID); n.ID != ids[0] && (isUsed || n.Parent == ids[0]) {
			ids = append(ids, n.ID)
		}
	}
	return listOf(func(i int) entry {
		n := g.Node(ids[i])
		e := newEntry(n, full)
		if e.Name, e.Extra = n.Name, n.Extra; n.Kind == graph.Tool && len(n.Extra) > 0 {
			// The schemas say all that a signature would.
			e.Signature = ""
		}
		return e
	}, ids, 1, len(ids))
}
