package phoenix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
)

var statementKinds = []graph.Kind{graph.Requirement, graph.Constraint, graph.Invariant, graph.Definition, graph.Context}

// linkTypes are Phoenix's, the most telling first. A pair of nodes has one in each direction.
var linkTypes = []graph.Relation{graph.Defines, graph.Constrains, graph.InvariantOf, graph.Refines, graph.RelatesTo}

// draft is a node on its way to Phoenix's terms.
type draft struct {
	graph.Node
	clauses []string
	links   map[string]graph.Relation
}

type converter struct {
	*graph.Graph
	lost losses
	// groups are the sections that only hold the parts of one sentence, and so are no clauses.
	groups map[string]bool
	// headings are the sections of each file, by line.
	headings map[string][]heading
	// draftOf is keyed by the graph's IDs, and byCanonID by Phoenix's.
	draftOf, byCanonID map[string]*draft
}

type heading struct {
	line int
	id   string
}

// convert returns, in the order of their documents, Phoenix's nodes for the
// statements and sections that are not among those to skip.
func convert(g *graph.Graph, skip map[string]bool, lost losses) []*graph.Node {
	groups := groupsOf(g)
	c := converter{g, lost, groups, headingsOf(g, groups), map[string]*draft{}, map[string]*draft{}}
	var held []*graph.Node
	for i := range g.Nodes {
		switch n := &g.Nodes[i]; {
		case skip[n.ID]:
		case !n.External && (n.Kind == graph.Section || slices.Contains(statementKinds, n.Kind)):
			held = append(held, n)
		default:
			lost.add("nodes left out with their links, being neither statements nor sections", n.ID)
		}
	}
	slices.SortStableFunc(held, func(a, b *graph.Node) int {
		x, y := mainSource(a), mainSource(b)
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line))
	})
	var drafts []*draft
	for _, n := range held {
		if d, isNew := c.draft(n); isNew {
			drafts = append(drafts, d)
		}
	}
	for _, n := range held {
		c.link(n)
	}
	// Phoenix lists a link at both of its ends.
	for _, d := range drafts {
		for target := range d.links {
			back := c.byCanonID[target].links
			back[d.ID] = cmp.Or(back[d.ID], graph.RelatesTo)
		}
	}
	nodes := make([]*graph.Node, len(drafts))
	for i, d := range drafts {
		for target, relation := range d.links {
			d.Link(relation, target)
		}
		d.Extra = object(member(clausesKey, list(d.clauses)), member(methodKey, document.Text("rule"))).JSON()
		nodes[i] = &d.Node
	}
	return nodes
}

func mainSource(n *graph.Node) graph.Position {
	if len(n.Sources) == 0 {
		return graph.Position{}
	}
	return n.Sources[0]
}

func groupsOf(g *graph.Graph) map[string]bool {
	groups := map[string]bool{}
	for i := range g.Nodes {
		if n := &g.Nodes[i]; n.Kind != graph.Section {
			if parent := g.Node(n.Parent); parent != nil && parent.Parent != "" && slices.Contains(n.Sources, mainSource(parent)) {
				groups[parent.ID] = true
			}
		}
	}
	return groups
}

func headingsOf(g *graph.Graph, groups map[string]bool) map[string][]heading {
	headings := map[string][]heading{}
	for i := range g.Nodes {
		if n := &g.Nodes[i]; n.Kind == graph.Section && !groups[n.ID] {
			for _, at := range n.Sources {
				headings[at.File] = append(headings[at.File], heading{at.Line, n.ID})
			}
		}
	}
	// A section's ID starts with its parent's, so the innermost of one line stays last.
	for _, inFile := range headings {
		slices.SortStableFunc(inFile, func(a, b heading) int { return a.line - b.line })
	}
	return headings
}

// sectionAt returns the ID of the section that holds a place, or "".
func (c converter) sectionAt(at graph.Position) string {
	inFile := c.headings[at.File]
	if after := sort.Search(len(inFile), func(i int) bool { return inFile[i].line > at.Line }); after > 0 {
		return inFile[after-1].id
	}
	return ""
}

// clauses returns the clause of each source, the main one first.
func (c converter) clauses(n *graph.Node) []string {
	section := n.Parent
	if n.Kind == graph.Section {
		section = n.ID
	}
	if c.groups[section] {
		section = c.Node(section).Parent
	}
	clauses := []string{hash(mainSource(n).File, section)}
	for _, at := range n.Sources[min(1, len(n.Sources)):] {
		clauses = append(clauses, hash(at.File, c.sectionAt(at)))
	}
	return clauses
}

func (c converter) draft(n *graph.Node) (d *draft, isNew bool) {
	kind, statement, confidence := n.Kind, n.Statement, n.Confidence
	if kind == graph.Section {
		// Phoenix has a heading as the context that is the parent of what stands under it.
		kind, statement, confidence = graph.Context, cmp.Or(n.Name, n.ID), 1
	}
	clauses := c.clauses(n)
	id := canonID(kind, statement, clauses[0])
	if d = c.byCanonID[id]; d == nil {
		d, isNew = &draft{
			Node:  graph.Node{ID: id, Kind: kind, Statement: statement, Confidence: confidence, Anchor: hash(cmp.Or(n.Anchor, n.ID))},
			links: map[string]graph.Relation{},
		}, true
	} else {
		c.lost.add("nodes joined with another of the same type, statement and clause", n.ID)
	}
	c.byCanonID[id], c.draftOf[n.ID] = d, d
	d.Tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Tags, n.Tags))))
	seen := map[string]bool{}
	d.clauses = slices.DeleteFunc(append(d.clauses, clauses...), func(clause string) bool {
		repeated := seen[clause]
		seen[clause] = true
		return repeated
	})
	c.lost.add("nodes written without their stable ID, name, aliases, strength, lines, diagnostics and extra", n.ID)
	return d, isNew
}

func (c converter) link(n *graph.Node) {
	d := c.draftOf[n.ID]
	if parent := c.draftOf[n.Parent]; parent != nil && parent != d && d.Parent == "" {
		d.Parent = parent.ID
	}
	for _, relation := range slices.Sorted(maps.Keys(n.Edges)) {
		for _, id := range n.Edges[relation] {
			example, written := n.ID+" -> "+id, relation
			target := c.draftOf[id]
			if target == nil || target == d {
				c.lost.add("links left out because they lead to no other converted node", example)
				continue
			}
			if !slices.Contains(linkTypes, relation) {
				c.lost.add(fmt.Sprintf("links of the type %.80q weakened to relates_to", relation), example)
				written = graph.RelatesTo
			}
			if other, ok := d.links[target.ID]; ok && other != written {
				c.lost.add("links left out because their two nodes have a more telling one", example)
				written = linkTypes[min(slices.Index(linkTypes, other), slices.Index(linkTypes, written))]
			}
			d.links[target.ID] = written
		}
	}
}
