package prose

import (
	"slices"
	"strings"

	"github.com/pith/pith/graph"
)

// Beside returns what a statement cannot be read without: its lead-ins, its paragraph, its list and its exceptions.
func (m *Map) Beside(n *graph.Node) (nodes []*graph.Node) {
	at := m.Place(n)
	if at.Section == nil {
		return nil
	}
	lines := at.Section.Lines
	for _, above := range Above(lines, at.Line) {
		nodes = append(nodes, m.standingOn(lines, above)...)
	}
	end := End(lines, at.Line)
	for end < len(lines) && opensException(lines[end].Text) {
		end = End(lines, end)
	}
	for _, line := range lines[at.Line:end] {
		for _, id := range line.Nodes {
			if other := m.Node(id); other != nil {
				nodes = append(nodes, other)
			}
		}
	}
	return nodes
}

// Excepted returns the statements to which this one, or a lead-in above it, makes an exception.
func (m *Map) Excepted(n *graph.Node) (nodes []*graph.Node) {
	at := m.Place(n)
	if at.Section == nil {
		return nil
	}
	lines := at.Section.Lines
	for _, line := range append(Above(lines, at.Line), at.Line) {
		for depth := lines[line].Depth; line > 0 && (lines[line].Depth > depth || opensException(lines[line].Text)); {
			line--
			nodes = append(nodes, m.standingOn(lines, line)...)
		}
	}
	return nodes
}

// standingOn leaves out the items that only have words from a lead-in.
func (m *Map) standingOn(lines []graph.Line, at int) (nodes []*graph.Node) {
	for _, id := range lines[at].Nodes {
		if n := m.Node(id); n != nil && m.Place(n).Line == at {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

var exceptionOpenings = []string{
	"except", "unless", "however", "otherwise", "but ", "this does not apply", "this rule", "this requirement", "the only exception",
}

func opensException(text string) bool {
	text = strings.ToLower(text[:min(len(text), 32)])
	return slices.ContainsFunc(exceptionOpenings, func(opening string) bool { return strings.HasPrefix(text, opening) })
}
