package golang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
)

// Many tests may share a helper that mentions much, so their edges are bounded. A test
// still calls the helpers that it does not look through, and they call the rest.
const (
	// widestHelper bounds the edges of a helper that tests look through.
	widestHelper = 128
	// mostHelperEdges bounds the edges that one test follows in all its helpers.
	mostHelperEdges = 1024
)

// linkTests leads each test to the wanted code that it mentions, itself or through other test code.
func linkTests(wanted []*decl) {
	lastSeenBy := map[*decl]*decl{}
	for _, test := range wanted {
		if test.kind != graph.Test {
			continue
		}
		lastSeenBy[test] = test
		allowance := mostHelperEdges
		for todo := []*decl{test}; len(todo) > 0; todo = todo[1:] {
			for _, e := range todo[0].edges {
				if lastSeenBy[e.to] == test || e.relation != graph.Calls && e.relation != graph.Uses {
					continue
				}
				if lastSeenBy[e.to] = test; e.to.test() {
					if width := len(e.to.edges); width <= min(widestHelper, allowance) {
						todo, allowance = append(todo, e.to), allowance-width
					}
				} else if e.to.file != nil && e.to.file.unit.root && (!e.to.file.unit.std || e.to.file.unit.listed.Dir == test.file.unit.listed.Dir) {
					// With all of std loaded, every test would otherwise test testing and fmt.
					test.edges = append(test.edges, edge{graph.Tests, e.to})
				}
			}
		}
	}
}

// collect returns the wanted nodes and an external one for all else that they lead to.
func (p *program) collect(wanted []*decl) []graph.Node {
	external := map[*decl]bool{}
	need := func(d *decl) {
		for ; d != nil && d.node == nil && !external[d]; d = d.parent {
			external[d] = true
		}
	}
	nodes := make([]graph.Node, 0, len(wanted)+len(wanted)/8)
	anonymous := map[string][]*decl{}
	for _, d := range wanted {
		need(d.parent)
		for _, e := range d.edges {
			need(e.to)
			d.node.Link(e.relation, e.to.id)
		}
		if d.node.Effects = d.effects.names(); d.anonymous() {
			anonymous[d.id] = append(anonymous[d.id], d)
		} else {
			nodes = append(nodes, *d.node)
		}
	}
	for _, decls := range anonymous {
		nodes = append(nodes, join(decls))
	}
	for d := range external {
		n := p.outline(d)
		n.External, n.TestOnly, n.Effects = true, d.test(), d.passedOn().names()
		nodes = append(nodes, *n)
	}
	return nodes
}

// join makes one node of a package's init functions, or of blank declarations
// that are alike. Numbering them would tie their IDs to their files.
func join(decls []*decl) graph.Node {
	slices.SortStableFunc(decls, func(a, b *decl) int { return cmp.Compare(a.node.Fingerprint, b.node.Fingerprint) })
	n := *decls[0].node
	bodies, docs := []string{n.Body}, []string{n.Doc}
	for _, d := range decls[1:] {
		other := d.node
		n.Fingerprint = digest16([]byte(n.Fingerprint + other.Fingerprint))
		bodies, docs = append(bodies, other.Body), append(docs, other.Doc)
		n.Sources = append(n.Sources, other.Sources...)
		n.Effects = append(n.Effects, other.Effects...)
		n.Diagnostics = append(n.Diagnostics, other.Diagnostics...)
		if !slices.Equal(n.Contracts, other.Contracts) {
			n.Contracts = nil
		}
		for relation, targets := range other.Edges {
			for _, target := range targets {
				n.Link(relation, target)
			}
		}
	}
	n.Body, n.Doc = paragraphs(bodies), paragraphs(docs)
	return n
}

func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
