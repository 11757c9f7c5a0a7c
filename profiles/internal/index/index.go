// Package index lets profiles follow a graph's edges in both directions.
package index

import (
	"cmp"
	"slices"

	"github.com/pith/pith/graph"
)

// Holds is the relation from a parent to its members, which nodes record the other way round.
const Holds graph.Relation = "holds"

// Edge leads to the node with that place in the graph.
type Edge struct {
	Node     int32
	relation int32
}

// Index holds a graph's edges by the places of its nodes.
type Index struct {
	*graph.Graph
	places    map[string]int32
	relations []graph.Relation
	// The edges of node n are out[outStart[n]:outStart[n+1]], and likewise for in.
	out, in           []Edge
	outStart, inStart []int32
}

// New indexes a graph. Edges to IDs that it lacks are left out.
func New(g *graph.Graph) *Index {
	x := &Index{Graph: g, places: make(map[string]int32, len(g.Nodes))}
	for i := range g.Nodes {
		x.places[g.Nodes[i].ID] = int32(i)
	}
	type link struct{ from, to, relation int32 }
	var links []link
	numbers := map[graph.Relation]int32{}
	number := func(relation graph.Relation) int32 {
		if _, ok := numbers[relation]; !ok {
			numbers[relation], x.relations = int32(len(x.relations)), append(x.relations, relation)
		}
		return numbers[relation]
	}
	var relations []graph.Relation
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if parent, ok := x.places[n.Parent]; ok {
			links = append(links, link{parent, int32(i), number(Holds)})
		}
		relations = relations[:0]
		for relation := range n.Edges {
			relations = append(relations, relation)
		}
		slices.SortFunc(relations, cmp.Compare)
		for _, relation := range relations {
			r := number(relation)
			for _, id := range n.Edges[relation] {
				if to, ok := x.places[id]; ok && int(to) != i {
					links = append(links, link{int32(i), to, r})
				}
			}
		}
	}
	group := func(ends func(link) (int32, int32)) ([]Edge, []int32) {
		edges, starts := make([]Edge, len(links)), make([]int32, len(g.Nodes)+2)
		for _, l := range links {
			own, _ := ends(l)
			starts[own+2]++
		}
		for i := 2; i < len(starts); i++ {
			starts[i] += starts[i-1]
		}
		for _, l := range links {
			own, other := ends(l)
			edges[starts[own+1]] = Edge{other, l.relation}
			starts[own+1]++
		}
		return edges, starts
	}
	x.out, x.outStart = group(func(l link) (int32, int32) { return l.from, l.to })
	x.in, x.inStart = group(func(l link) (int32, int32) { return l.to, l.from })
	return x
}

// Place returns where the node with an ID stands in Nodes.
func (x *Index) Place(id string) (int32, bool) {
	place, ok := x.places[id]
	return place, ok
}

// Out returns the edges that leave a node.
func (x *Index) Out(node int32) []Edge { return x.out[x.outStart[node]:x.outStart[node+1]] }

// In returns the edges that reach a node, each leading back to where it starts.
func (x *Index) In(node int32) []Edge { return x.in[x.inStart[node]:x.inStart[node+1]] }

// Relation returns the type of an edge.
func (x *Index) Relation(e Edge) graph.Relation { return x.relations[e.relation] }
