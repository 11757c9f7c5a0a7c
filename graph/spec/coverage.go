package spec

import (
	"slices"
	"strings"

	"github.com/pith/pith/graph"
)

// Coverage says what became of each sentence, by section, in the order of the files' names and of their text.
type Coverage struct {
	Clauses []Clause
}

// Clause is the text between one heading and the next.
type Clause struct {
	// ID is that of the section's node.
	ID, Heading, File string
	Outcomes          []Outcome
}

// Outcome is a sentence with the IDs of the nodes that it gave, or else the reason that it gave none.
// Text is empty for what is not prose, such as code.
type Outcome struct {
	Line   int
	Text   string
	Nodes  []string
	Reason string
}

type outcome struct {
	line       int
	text, why  string
	statements []*statement
}

func (b *builder) coverage() (c Coverage) {
	for _, s := range b.sections {
		if len(s.outcomes) == 0 {
			continue
		}
		clause := Clause{s.id, s.title, s.document.name, make([]Outcome, len(s.outcomes))}
		for i, o := range s.outcomes {
			clause.Outcomes[i] = Outcome{Line: o.line, Text: o.text, Reason: o.why}
			for _, found := range o.statements {
				clause.Outcomes[i].Nodes = append(clause.Outcomes[i].Nodes, found.node.id)
			}
		}
		c.Clauses = append(c.Clauses, clause)
	}
	return c
}

// Unclaimed returns the requirements, constraints and invariants of a graph that no declaration claims: neither
// themselves, nor through their section or a rule that they refine. A requirement whose criteria are all claimed is too.
func Unclaimed(g *graph.Graph) (rules []*graph.Node) {
	claimed := map[string]bool{}
	for i := range g.Nodes {
		for _, id := range g.Nodes[i].Edges[graph.Fulfills] {
			claimed[id] = true
		}
	}
	// hasOpenCriterion has a key for each rule that has criteria.
	hasOpenCriterion := map[string]bool{}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if !isRule(n.Kind) {
			continue
		}
		isClaimed := claimed[n.ID] || claimed[n.Parent] || slices.ContainsFunc(n.Edges[graph.Refines], func(id string) bool { return claimed[id] })
		for _, id := range n.Edges[graph.Refines] {
			if strings.HasPrefix(n.ID, id+".") {
				hasOpenCriterion[id] = hasOpenCriterion[id] || !isClaimed
			}
		}
		if !isClaimed {
			rules = append(rules, n)
		}
	}
	return slices.DeleteFunc(rules, func(n *graph.Node) bool {
		isOpen, hasCriteria := hasOpenCriterion[n.ID]
		return hasCriteria && !isOpen
	})
}

// Claim is a declaration's word that it fulfills a requirement.
type Claim struct {
	Claimant *graph.Node
	// Requirement is the ID as it was written.
	Requirement string
}

// Dangling returns the claims that lead to no one node, or to a rule that no longer asks for anything.
func Dangling(g *graph.Graph) (claims []Claim) {
	for i := range g.Nodes {
		for _, id := range g.Nodes[i].Edges[graph.Fulfills] {
			if target := g.Node(id); target == nil || isVoid(target.Status) {
				claims = append(claims, Claim{&g.Nodes[i], id})
			}
		}
	}
	return claims
}
