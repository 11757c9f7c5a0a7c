package profiles

import (
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
	"github.com/pith/pith/profiles/internal/match"
	"github.com/pith/pith/profiles/internal/prose"
)

// specContext gathers what the leads of a specification need, the most needed first. It stops
// there, however large the budget: unlike code, a rule is not helped by its distant neighbours.
type specContext struct {
	*task
	wanted   []pick
	isWanted map[int32]bool
}

// Beside the best, a goal brings so many statements, if they match at least this well.
const mostSpecMatches, leastSpecMatch = 4, 0.7

func newSpecContext(t *task, hits []match.Hit) *specContext {
	c := &specContext{task: t, isWanted: map[int32]bool{}}
	var leads []*graph.Node
	for _, lead := range t.leads {
		leads = append(leads, &t.Nodes[lead])
	}
	c.want(leads...)
	for _, lead := range leads {
		c.wantWhole(lead)
	}
	own := slices.Clone(c.wanted)
	for _, hit := range hits[:min(len(hits), 1+mostSpecMatches)] {
		if n := &t.Nodes[hit.Node]; n.Statement != "" && hit.Score >= leastSpecMatch*hits[0].Score {
			c.wantInPlace(n)
		}
	}
	for _, p := range own {
		c.wantLinked(p.node)
	}
	for _, p := range own {
		c.wantClaimants(p.node)
	}
	return c
}

func (c *specContext) want(nodes ...*graph.Node) {
	for _, n := range nodes {
		if n == nil {
			continue
		}
		if node, _ := c.Place(n.ID); !c.isWanted[node] {
			c.wanted, c.isWanted[node] = append(c.wanted, pick{node: node, level: brief}), true
		}
	}
}

// wantWhole takes a lead with its whole section, if it is one or bears its label.
func (c *specContext) wantWhole(lead *graph.Node) {
	c.wantInPlace(lead)
	whole := lead
	if parent := c.Node(lead.Parent); parent != nil && c.prose.Head(parent) == lead {
		whole = parent
	}
	for _, n := range c.prose.Within(whole) {
		if n.Kind != graph.Section || c.saysMore(n) {
			c.want(n)
		}
	}
}

// saysMore reports whether a heading says more than a template or the ID of its requirement does.
func (c *specContext) saysMore(section *graph.Node) bool {
	head := c.prose.Head(section)
	return !prose.IsFormHeading(section) && (head == nil || head.ID != section.Name)
}

// wantInPlace takes a statement with its headings, its lead-in, its paragraph, its list and its exceptions.
func (c *specContext) wantInPlace(n *graph.Node) {
	c.want(n)
	for _, section := range c.prose.Around(n) {
		// The place of an entry names its document, and a title says no more.
		isTitle := section.Parent == "" || len(section.Lines) > 0 && section.Lines[0].Mark == "#" && section.ID != n.Parent
		if !isTitle && c.saysMore(section) {
			c.want(section)
		}
	}
	c.want(c.prose.Beside(n)...)
}

// wantLinked takes what a statement refines, cites or conflicts with, the definitions of its terms, and a lead's refinements.
func (c *specContext) wantLinked(node int32) {
	for _, e := range c.Out(node) {
		if relation := c.Relation(e); relation == graph.Refines || relation == graph.References || relation == graph.Conflicts {
			c.want(&c.Nodes[e.Node])
		}
	}
	isLead := slices.Contains(c.leads, node)
	for _, e := range c.In(node) {
		if relation := c.Relation(e); relation == graph.Defines || isLead && (relation == graph.Refines || relation == graph.References) {
			c.want(&c.Nodes[e.Node])
		}
	}
}

// wantClaimants takes the code that claims a rule or its section: first its signature, and then its lines.
func (c *specContext) wantClaimants(node int32) {
	for _, e := range c.In(node) {
		if c.Relation(e) != graph.Fulfills || c.isWanted[e.Node] {
			continue
		}
		c.want(&c.Nodes[e.Node])
		if lines := c.code(e.Node); lines.Lines != nil {
			c.wanted = append(c.wanted, pick{e.Node, brief, []code.Span{lines.Span}})
		}
	}
}

// choose takes the leads and so many more picks, and puts them in the order of the documents, before any code.
func (c *specContext) choose(amount, listed int) (s selection) {
	places := map[int32]int{}
	for i, p := range c.wanted {
		at, isShown := places[p.node]
		switch {
		case i >= len(c.leads)+amount:
			if !isShown && len(s.nearest) < listed && !slices.Contains(s.nearest, p.node) {
				s.nearest = append(s.nearest, p.node)
			}
		case isShown:
			s.picks[at] = p
		default:
			places[p.node], s.picks = len(s.picks), append(s.picks, p)
		}
	}
	slices.SortStableFunc(s.picks, func(a, b pick) int { return specFirst(c.prose, &c.Nodes[a.node], &c.Nodes[b.node]) })
	return s
}

// specFirst puts specifications before code, in the order of their text, and leaves code as it is.
func specFirst(m *prose.Map, a, b *graph.Node) int {
	switch {
	case prose.Is(a) && prose.Is(b):
		return m.Compare(a, b)
	case prose.Is(a):
		return -1
	case prose.Is(b):
		return 1
	}
	return 0
}
