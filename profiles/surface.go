package profiles

import (
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/prose"
)

// A document of more bytes than this comes as an outline, since an ID for each sentence would cost more than its Markdown.
const longestListed = 3500

func apiSurface(g *graph.Graph, q Query) (builder, int) {
	isShown := func(n *graph.Node) bool {
		return n != nil && n.Exported && !n.External && !n.TestOnly && (len(q.Roots) == 0 || isWithin(g, n, q.Roots))
	}
	var entries []entry
	add := func(n *graph.Node) {
		e := newEntry(n, summary)
		if e.At = ""; q.FullDocs {
			e.Doc = n.Doc
		}
		entries = append(entries, e)
	}
	for i := range g.Nodes {
		if n := &g.Nodes[i]; isShown(n) && !prose.Is(n) {
			add(n)
		}
	}
	m := prose.New(g)
	for _, document := range documentsOf(m) {
		nodes := m.Within(document)
		if sizeOf(nodes) > longestListed {
			// A budget needs smaller steps than whole documents.
			entries = append(entries, outline(m, nodes, isShown, q.Budget > 0)...)
			continue
		}
		slices.SortFunc(nodes, m.Compare)
		for _, n := range nodes {
			if isShown(n) {
				add(n)
			}
		}
	}
	return listOf(func(i int) entry { return entries[i] }, idsOfEntries(entries), 0, len(entries))
}

// documentsOf also returns the statements of a graph that has no sections for them.
func documentsOf(m *prose.Map) (documents []*graph.Node) {
	for i := range m.Nodes {
		if n := &m.Nodes[i]; prose.Is(n) && (m.Node(n.Parent) == nil || !prose.Is(m.Node(n.Parent))) {
			documents = append(documents, n)
		}
	}
	slices.SortFunc(documents, m.Compare)
	return documents
}

func sizeOf(sections []*graph.Node) (size int) {
	for _, section := range sections {
		for _, line := range section.Lines {
			size += len(line.Text)
		}
	}
	return size
}

// outline gives the lines of a document that hold a shown statement, with the lines and headings above them.
func outline(m *prose.Map, document []*graph.Node, isShown func(*graph.Node) bool, isBySection bool) (entries []entry) {
	var text strings.Builder
	isHeaded := map[*graph.Node]bool{}
	for _, section := range document {
		lines := shownLines(m, section.Lines, isShown)
		if lines == "" {
			continue
		}
		for _, above := range slices.Backward(append([]*graph.Node{section}, m.Around(section)...)) {
			if !isHeaded[above] && above.Parent != "" && len(above.Lines) > 0 && !prose.IsFormHeading(above) {
				text.WriteString(prose.Spell(above.Lines[0]) + "\n")
			}
			isHeaded[above] = true
		}
		if text.WriteString(lines); isBySection {
			entries = append(entries, entry{ID: section.ID, Kind: graph.Section, Status: section.Status, Body: text.String()})
			text.Reset()
		}
	}
	if text.Len() > 0 {
		entries = append(entries, entry{ID: document[0].ID, Kind: graph.Section, Status: document[0].Status, Body: text.String()})
	}
	return entries
}

func shownLines(m *prose.Map, lines []graph.Line, isShown func(*graph.Node) bool) string {
	isKept := make([]bool, len(lines))
	// Going backward, depth is that of the latest kept line, whose lead-in is the next with less.
	for at, depth := len(lines)-1, 0; at >= 0; at-- {
		if lines[at].Depth < depth || slices.ContainsFunc(lines[at].Nodes, func(id string) bool { return isShown(m.Node(id)) }) {
			isKept[at], depth = true, lines[at].Depth
		}
	}
	var text strings.Builder
	for at, line := range lines {
		if isKept[at] && line.Mark == graph.ItemLine && line.Depth == 0 {
			line.Mark = ""
		}
		if isKept[at] {
			text.WriteString(prose.Spell(line) + "\n")
		}
	}
	return text.String()
}

// isWithin reports whether a node is one of the roots, which are sorted, or is held by one.
func isWithin(g *graph.Graph, n *graph.Node, roots []string) bool {
	// The bound stops at parents that form a cycle, which only a made-up graph has.
	for range 64 {
		if _, found := slices.BinarySearch(roots, n.ID); found {
			return true
		}
		if n = g.Node(n.Parent); n == nil {
			break
		}
	}
	return false
}
