package spec

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/link"
)

// nodes returns the statements, in their order, and then the sections.
func (b *builder) nodes() []graph.Node {
	nodes := make([]graph.Node, 0, len(b.statements)+len(b.sections)+len(b.groups))
	for _, s := range b.statements {
		nodes = append(nodes, graph.Node{
			ID: s.id, Kind: s.Kind, Name: cmp.Or(s.Term, s.title), Parent: s.parent.id, Aliases: s.aliases,
			Exported: s.Kind != graph.Context, Status: s.status, Body: strings.Join(s.body, "\n"), Diagnostics: s.diagnostics,
			Statement: s.Text, Strength: s.Strength, Confidence: s.Confidence,
			Tags: s.tags(), Sources: s.sources, Anchor: s.anchor(),
		})
	}
	for _, s := range slices.Concat(b.sections, b.groups) {
		n := graph.Node{
			ID: s.id, Kind: graph.Section, Name: s.title, Aliases: s.aliases, Sources: []graph.Position{s.source},
			Status: s.status, Lines: s.graphLines(), Diagnostics: s.diagnostics,
		}
		if s.parent != nil {
			n.Parent = s.parent.id
		}
		nodes = append(nodes, n)
	}
	b.linkStructure(nodes)
	labels := newLabelIndex(b.labels)
	b.linkReferences(nodes, labels)
	b.linkCitations(nodes, labels)
	b.followRenames(nodes, labels)
	b.linkWords(nodes)
	return nodes
}

// target returns the ID of the node that a label names.
func (l *label) target() string {
	if l.head != nil {
		return l.head.node.id
	}
	return l.group.id
}

// linkStructure adds the links that the layout of the text states.
func (b *builder) linkStructure(nodes []graph.Node) {
	refine := func(s *statement, id string) {
		if n := &nodes[s.node.index]; n.ID != id && n.Parent != id && n.Kind != graph.Context {
			n.Link(graph.Refines, id)
		}
	}
	for _, s := range b.found {
		if s.refines != nil && s.refines.node.Kind != graph.Context {
			refine(s, s.refines.node.id)
		}
	}
	for _, l := range b.labels {
		for _, s := range slices.Concat(l.own, l.under) {
			if refine(s, l.target()); l.outer != nil && (s == l.head || s.parent == l.group) {
				refine(s, l.outer.target())
			}
		}
	}
}

// linkReferences follows Markdown links and mentions of labels.
func (b *builder) linkReferences(nodes []graph.Node, labels labelIndex) {
	byName, byBase := map[string]*document{}, map[string][]*document{}
	for _, d := range b.documents {
		byName[d.name], byBase[path.Base(d.name)] = d, append(byBase[path.Base(d.name)], d)
	}
	for _, s := range b.found {
		n, from := &nodes[s.node.index], s.section.document
		refer := func(id string) {
			if id != n.ID && id != n.Parent {
				n.Link(graph.References, id)
			}
		}
		for _, target := range s.targets {
			address, err := url.Parse(target)
			if err != nil || address.Scheme != "" || address.Host != "" {
				continue
			}
			to := from
			if address.Path != "" {
				name := path.Join(path.Dir(from.name), address.Path)
				// A link that leaves its source may lead into another that was given with it.
				if to = byName[name]; to == nil && len(byBase[path.Base(name)]) == 1 && (strings.HasPrefix(name, "../") || path.Base(name) == byBase[path.Base(name)][0].name) {
					to = byBase[path.Base(name)][0]
				}
			}
			if to == nil {
				continue
			}
			from.linksTo[to.number] = true
			switch section := to.anchors[strings.ToLower(address.Fragment)]; {
			case address.Fragment == "" && to != from:
				refer(to.root.id)
			case section != nil && section.label != nil && section.label.section == section:
				refer(section.label.target())
			case section != nil:
				refer(section.id)
			}
		}
		for i := 0; i < len(s.Tokens) && len(labels) > 0; i++ {
			text := s.Text[s.Tokens[i].Start:]
			name := text[:labelAt(text)]
			if name == "" {
				continue
			}
			if named := labels.find(from, name); named != nil {
				refer(named.target())
			}
		}
	}
}

// reaches reports whether the terms of one document hold in another. Those of a formal
// specification hold only in documents that link to it; a glossary's also in its folder.
func (b *builder) reaches(definer, user int) bool {
	d, u := b.documents[definer], b.documents[user]
	folder, _ := path.Split(d.name)
	return u.linksTo[definer] || !d.isFormal && !u.isFormal || d.isGlossary && strings.HasPrefix(u.name, folder)
}

// linkWords adds the links that the statements' words suggest.
func (b *builder) linkWords(nodes []graph.Node) {
	all := make([]link.Statement, len(b.statements))
	for i, s := range b.statements {
		if all[i] = s.Statement; s.Term != "" {
			all[i].Name = b.lexicon.Read(s.Term)
		}
	}
	for _, e := range link.Definitions(all, b.reaches) {
		nodes[e.From].Link(e.Relation, nodes[e.To].ID)
	}
	areApart := func(one, other int) bool { return b.areApart(b.statements[one], b.statements[other]) }
	for _, e := range link.Conflicts(all, areApart) {
		from, to := &nodes[e.From], &nodes[e.To]
		from.Link(graph.Conflicts, to.ID)
		to.Link(graph.Conflicts, from.ID)
		message := fmt.Sprintf("%s conflicts with %s", from.ID, to.ID)
		from.Diagnostics = append(from.Diagnostics, graph.Diagnostic{Code: "conflict", Message: message, File: from.Sources[0].File, Line: from.Sources[0].Line})
	}
	leadsTo := func(from, to *graph.Node) bool {
		return slices.Contains(from.Edges[graph.Conflicts], to.ID) || slices.Contains(from.Edges[graph.Refines], to.ID) || slices.Contains(from.Edges[graph.References], to.ID)
	}
	for _, e := range link.Similar(all) {
		if from, to := &nodes[e.From], &nodes[e.To]; !leadsTo(from, to) && !leadsTo(to, from) {
			from.Link(e.Relation, to.ID)
		}
	}
}
