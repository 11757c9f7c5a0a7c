package profiles

import (
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/prose"
)

// A section that comes or goes with more statements than this is shown as its text, which costs less than their entries.
const mostListedInSection = 3

// specEntries returns the entries for the statements and sections among the nodes that one side alone has.
func (c *comparison) specEntries(in side, nodes []*graph.Node) (entries []entry) {
	isOwn, isShown := map[*graph.Node]bool{}, map[*graph.Node]bool{}
	for _, n := range nodes {
		isOwn[n] = true
	}
	for _, n := range nodes {
		if !prose.Is(n) || isShown[n] {
			continue
		}
		e := specEntry(in.prose, n)
		e.At = placeOf(n)
		if n.Kind == graph.Section {
			e.Body = c.texts[n]
			if within := in.prose.Within(n); n.Lines != nil && areManyAndOwn(within, isOwn) {
				e = wholeSection(in, within)
				for _, member := range within {
					isShown[member] = true
				}
			}
		}
		entries = append(entries, e)
	}
	return entries
}

func areManyAndOwn(nodes []*graph.Node, isOwn map[*graph.Node]bool) bool {
	statements := 0
	for _, n := range nodes {
		if !isOwn[n] {
			return false
		}
		if n.Statement != "" {
			statements++
		}
	}
	return statements > mostListedInSection
}

// wholeSection stands under the ID of the requirement that the section is, if it is one.
func wholeSection(in side, within []*graph.Node) entry {
	section := within[0]
	e := entry{ID: section.ID, Kind: section.Kind, Status: section.Status, At: placeOf(section)}
	if head := in.prose.Head(section); head != nil {
		e.ID, e.Kind, e.Strength = head.ID, head.Kind, head.Strength
	}
	var text strings.Builder
	for _, n := range within {
		for _, line := range n.Lines {
			text.WriteString(prose.Spell(line) + "\n")
		}
	}
	e.Body = text.String()
	return e
}

// claimable returns the nodes through which code can have claimed a rule or a section: itself,
// the sections around it and the requirements that they are, and what it refines.
func (s side) claimable(n *graph.Node) []*graph.Node {
	nodes := []*graph.Node{n}
	for _, id := range n.Edges[graph.Refines] {
		nodes = append(nodes, s.Node(id))
	}
	for _, section := range append(s.prose.Around(n), n) {
		nodes = append(nodes, section, s.prose.Head(section))
	}
	return nodes
}
