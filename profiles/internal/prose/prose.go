// Package prose finds the place of a specification's nodes: their order, their lines, and what they stand under.
package prose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/pith/pith/graph"
)

// Is reports whether a node is a statement or a section of a specification.
func Is(n *graph.Node) bool { return n.Kind == graph.Section || n.Statement != "" }

// Place is where a statement stands: on a line of a section, in some turn among that line's statements.
type Place struct {
	Section    *graph.Node
	Line, turn int
}

// Map holds the structure of a graph's specifications.
type Map struct {
	*graph.Graph
	// members are by the ID of their parent, in the order of the text.
	members map[string][]*graph.Node
	places  map[string]Place
	heads   map[*graph.Node]*graph.Node
}

// New maps a graph.
func New(g *graph.Graph) *Map {
	m := &Map{Graph: g, members: map[string][]*graph.Node{}, places: map[string]Place{}, heads: map[*graph.Node]*graph.Node{}}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if !Is(n) {
			continue
		}
		m.members[n.Parent] = append(m.members[n.Parent], n)
		if head := m.findHead(n); head != nil {
			m.heads[n] = head
		}
		for at, line := range n.Lines {
			for turn, id := range line.Nodes {
				// A statement also has words from its lead-in, and may be said again elsewhere.
				if s := g.Node(id); s != nil && line.Number <= source(s).Line && line.Mark != graph.CodeLine && m.standsIn(s, n) {
					m.places[id] = Place{n, at, turn}
				}
			}
		}
	}
	for _, members := range m.members {
		slices.SortFunc(members, m.Compare)
	}
	return m
}

// standsIn allows for the group, with no lines, that holds the items of a labelled sentence.
func (m *Map) standsIn(statement, section *graph.Node) bool {
	parent := m.Node(statement.Parent)
	return parent == section || parent != nil && parent.Lines == nil && parent.Parent == section.ID
}

func source(n *graph.Node) graph.Position {
	if len(n.Sources) == 0 {
		return graph.Position{}
	}
	return n.Sources[0]
}

// Compare orders nodes as their documents do.
func (m *Map) Compare(a, b *graph.Node) int {
	turn := func(n *graph.Node) int {
		switch {
		case n.Kind != graph.Section:
			return m.places[n.ID].turn
		case n.Parent == "":
			return -2
		}
		return -1
	}
	x, y := source(a), source(b)
	return cmp.Or(cmp.Compare(x.File, y.File), x.Line-y.Line, turn(a)-turn(b), cmp.Compare(a.ID, b.ID))
}

// Place returns where a statement stands. Its Section is nil in a graph that records no lines.
func (m *Map) Place(n *graph.Node) Place { return m.places[n.ID] }

// Members returns what a section holds directly, in order. Those of "" are the documents.
func (m *Map) Members(id string) []*graph.Node { return m.members[id] }

// deepest stops at parents that form a cycle, which only a made-up graph has.
const deepest = 64

// Within returns a node and all that it holds, each before its members.
func (m *Map) Within(n *graph.Node) []*graph.Node {
	var all []*graph.Node
	seen := map[*graph.Node]bool{}
	var visit func(*graph.Node)
	visit = func(n *graph.Node) {
		if !seen[n] {
			all, seen[n] = append(all, n), true
			for _, member := range m.members[n.ID] {
				visit(member)
			}
		}
	}
	visit(n)
	return all
}

// Around returns the sections that hold a node, the nearest first and the document last.
func (m *Map) Around(n *graph.Node) (sections []*graph.Node) {
	for n = m.Node(n.Parent); n != nil && len(sections) < deepest; n = m.Node(n.Parent) {
		sections = append(sections, n)
	}
	return sections
}

// Head returns the statement that bears the label of a section's heading, or nil.
func (m *Map) Head(section *graph.Node) *graph.Node { return m.heads[section] }

func (m *Map) findHead(section *graph.Node) *graph.Node {
	for _, line := range section.Lines {
		if n := m.Node(line.Label); n != nil {
			if slices.ContainsFunc(append([]string{n.ID}, n.Aliases...), namedIn(section.Name)) {
				return n
			}
		}
	}
	return nil
}

func namedIn(heading string) func(label string) bool {
	return func(label string) bool {
		_, rest, found := strings.Cut(heading, label)
		return found && (rest == "" || !unicode.IsDigit(rune(rest[0])))
	}
}

// Above returns the lines that a line stands under, the nearest first.
func Above(lines []graph.Line, at int) (above []int) {
	for depth := lines[at].Depth; depth > 0 && at > 0; {
		if at--; lines[at].Depth < depth {
			above, depth = append(above, at), lines[at].Depth
		}
	}
	return above
}

// End returns the index after a line and all that stand under it.
func End(lines []graph.Line, at int) int {
	end := at + 1
	for end < len(lines) && lines[end].Depth > lines[at].Depth {
		end++
	}
	return end
}

// IsStep reports whether a line is an item of an ordered list.
func IsStep(line graph.Line) bool { return strings.HasSuffix(line.Mark, ".") }

// Spell writes a line as plain Markdown, with a space for each level beyond the first.
func Spell(line graph.Line) string {
	switch line.Mark {
	case "", graph.CodeLine, graph.MarkupLine, graph.RowLine:
		return line.Text
	}
	return strings.Repeat(" ", max(min(line.Depth, deepest)-1, 0)) + line.Mark + " " + line.Text
}

var formWords = strings.Fields("acceptance criteria requirements functional document specification user scenarios testing mandatory")

// IsFormHeading reports whether a heading only names a part of a template, and so narrows nothing under it.
func IsFormHeading(section *graph.Node) bool {
	words := strings.FieldsFunc(strings.ToLower(section.Name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(formWords, word) })
}
