// Package graph is the one model of every source: nodes with stable IDs and
// typed edges, in canonical order, under a revision that is a digest of them.
//
// Its subpackages produce graphs, and package load hands each file of a source to the right [Producer].
package graph

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pith/pith/schemas"
)

// Schema names this version of a graph's JSON.
const Schema = "pith.graph.v1"

// Graph is the canonical graph of one or more sources. Do not change one: make another with [New].
type Graph struct {
	Schema string `json:"schema"`
	// Revision is 32 hex digits. It is the same in any folder and with either line end.
	Revision string   `json:"revision"`
	Origins  []Origin `json:"origins"`
	// Nodes are in byte order of their IDs.
	Nodes []Node `json:"nodes"`
}

// New takes over its arguments, puts them in canonical order and computes the
// revision. Nodes that share an ID must be equal, unless all but one are external.
func New(origins []Origin, nodes []Node) (*Graph, error) {
	for i := range origins {
		origins[i].repairText()
		origins[i].Files = sortedBy(origins[i].Files, compareTexts)
		origins[i].Skipped = sortedBy(origins[i].Skipped, compareSkips)
		if err := compact(&origins[i].Extra); err != nil {
			return nil, schemas.Errorf(schemas.CodeBadGraph, "the extra of origin %q: %v", origins[i].Producer, err)
		}
	}
	slices.SortFunc(origins, compareOrigins)
	origins = slices.CompactFunc(origins, func(a, b Origin) bool { return reflect.DeepEqual(a, b) })

	// Nodes are large, so pointers are sorted.
	order := make([]*Node, len(nodes))
	for i := range nodes {
		if err := nodes[i].normalize(); err != nil {
			return nil, err
		}
		order[i] = &nodes[i]
	}
	slices.SortFunc(order, compareNodes)
	g := &Graph{Schema: Schema, Origins: append([]Origin{}, origins...), Nodes: make([]Node, 0, len(nodes))}
	for _, n := range order {
		if last := len(g.Nodes) - 1; last < 0 || g.Nodes[last].ID != n.ID {
			g.Nodes = append(g.Nodes, *n)
		} else if !n.External && !bytes.Equal(n.appendFramed(nil), g.Nodes[last].appendFramed(nil)) {
			return nil, schemas.Errorf(schemas.CodeDuplicateID, "two different nodes have the ID %q%s", n.ID, places(&g.Nodes[last], n))
		}
	}
	g.resolveClaims()
	g.Revision = g.digest()
	return g, nil
}

func compareOrigins(a, b Origin) int {
	return cmp.Or(
		bytes.Compare(a.appendFramed(nil), b.appendFramed(nil)),
		slices.CompareFunc(a.Files, b.Files, compareTexts),
		slices.CompareFunc(a.Skipped, b.Skipped, compareSkips),
	)
}

// compareNodes puts a node before the external ones that stand for it.
func compareNodes(a, b *Node) int {
	switch order := strings.Compare(a.ID, b.ID); {
	case order != 0:
		return order
	case a.External == b.External:
		return bytes.Compare(a.appendFramed(nil), b.appendFramed(nil))
	case a.External:
		return 1
	}
	return -1
}

func places(a, b *Node) string {
	if len(a.Sources) == 0 || len(b.Sources) == 0 {
		return ""
	}
	return fmt.Sprintf(", at %s:%d and %s:%d", a.Sources[0].File, a.Sources[0].Line, b.Sources[0].File, b.Sources[0].Line)
}

// Node returns the node with an ID, or nil.
func (g *Graph) Node(id string) *Node {
	low, high := 0, len(g.Nodes)
	for low < high {
		if middle := (low + high) / 2; g.Nodes[middle].ID < id {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(g.Nodes) || g.Nodes[low].ID != id {
		return nil
	}
	return &g.Nodes[low]
}

// normalize writes only to memory that is not yet canonical, so that the nodes
// of a finished graph can be merged while others read them.
func (n *Node) normalize() error {
	if n.ID == "" || n.Kind == "" {
		return schemas.Errorf(schemas.CodeBadGraph, "a node lacks its ID or its kind (%q, %q)", n.ID, n.Kind)
	}
	if err := compact(&n.Extra); err != nil {
		return schemas.Errorf(schemas.CodeBadGraph, "the extra of node %q: %v", n.ID, err)
	}
	if !(n.Confidence >= 0 && n.Confidence <= 1) {
		return schemas.Errorf(schemas.CodeBadGraph, "the confidence of node %q is not from 0 to 1", n.ID)
	}
	n.repairText()
	n.Aliases, n.Tags, n.Effects = sortedSet(n.Aliases), sortedSet(n.Tags), sortedSet(n.Effects)
	for relation, targets := range n.Edges {
		if len(targets) == 0 {
			delete(n.Edges, relation)
		} else if !isSortedSet(targets) {
			n.Edges[relation] = sortedSet(targets)
		}
	}
	n.sortDiagnostics()
	return nil
}

func (n *Node) sortDiagnostics() {
	if len(n.Diagnostics) > 1 {
		n.Diagnostics = slices.Compact(slices.SortedFunc(slices.Values(n.Diagnostics), func(a, b Diagnostic) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
		}))
	}
}

func isSortedSet(values []string) bool {
	for i := 1; i < len(values); i++ {
		if values[i-1] >= values[i] {
			return false
		}
	}
	return true
}

func sortedSet(values []string) []string {
	if isSortedSet(values) {
		return values
	}
	slices.Sort(values)
	return slices.Compact(values)
}
