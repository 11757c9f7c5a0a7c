package spec

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
)

// A label is the ID of its rule while no other rule has it. Otherwise none of them gets it: each is named by its
// place and keeps the label as an alias, so that a claim on it is ambiguous and cannot pass to another rule.

func (b *builder) nameLabels() {
	namesNothing := func(l *label) bool { return len(l.own) == 0 && !l.isHeading }
	b.labels = slices.DeleteFunc(b.labels, namesNothing)
	byName, inDocument := map[string][]*label{}, map[string][]*label{}
	for _, l := range b.labels {
		for l.outer != nil && namesNothing(l.outer) {
			l.outer = l.outer.outer
		}
		byName[l.name] = append(byName[l.name], l)
		inDocument[l.qualified()] = append(inDocument[l.qualified()], l)
	}
	for _, namesakes := range byName {
		markProposals(namesakes)
	}
	type place struct {
		section *section
		outer   *label
		name    string
	}
	inPlace := map[place]int{}
	placeOf := func(l *label) place {
		if l.outer != nil {
			return place{outer: l.outer, name: l.name}
		}
		return place{section: l.section, name: l.name}
	}
	for _, l := range b.labels {
		inPlace[placeOf(l)]++
	}
	for _, l := range b.labels {
		twins := inDocument[l.qualified()]
		switch {
		case len(byName[l.name]) == 1 || l.isBase:
			l.id = l.name
		case len(twins) == 1:
			l.id = l.qualified()
		case l.outer != nil && len(l.outer.id) < longestCarried:
			l.id = l.outer.id + ":" + l.name
		default:
			l.id = l.section.id + ":" + l.name
		}
		if inPlace[placeOf(l)] > 1 && len(l.own) > 0 {
			l.id += "~" + digits(l.own[0].key, shortHash)
		}
		l.id = b.claim(l.id)
		l.noteTwin(twins)
		b.nameStatements(l)
	}
}

func (l *label) qualified() string { return l.section.document.key + ":" + l.name }

// markProposals lets a requirement keep its label while changes to it are proposed. OpenSpec repeats
// the label in each proposal, in a folder of the same name as that of the requirement.
func markProposals(namesakes []*label) {
	var base *label
	for _, l := range namesakes {
		if !isDelta(l.section.status) && l.section.status != archived {
			if base != nil {
				return
			}
			base = l
		}
	}
	folder := func(l *label) string { return path.Base(path.Dir(l.section.document.name)) }
	if base == nil || slices.ContainsFunc(namesakes, func(l *label) bool { return folder(l) != folder(base) }) {
		return
	}
	for _, l := range namesakes {
		l.isBase, l.isProposal = l == base, l != base
	}
}

// noteTwin gives a diagnostic to a label that its document has used before, at the same level.
func (l *label) noteTwin(twins []*label) {
	first := twins[0]
	if first == l && len(twins) > 1 {
		first = twins[1]
	}
	if first != l && first.outer == l.outer && first.section.status == l.section.status {
		message := fmt.Sprintf("%s also names what stands at line %d", l.name, first.line())
		l.diagnostics = []graph.Diagnostic{{Code: "duplicate-label", Message: message, File: l.section.source.File, Line: l.line()}}
	}
}

func (l *label) line() int {
	if l.isHeading || len(l.own) == 0 {
		return l.section.source.Line
	}
	return l.own[0].sources[0].Line
}

// aliases are the other ways to write a label: with its file, and as its author cites it.
func (l *label) aliases() []string {
	d := l.section.document
	all := []string{d.path + ":" + l.name}
	if l.isProposal {
		return all
	}
	all = append(all, l.name, d.stem+":"+l.name)
	if strings.Count(d.path, "/") > 1 {
		all = append(all, path.Base(path.Dir(d.path))+"/"+d.stem+":"+l.name)
	}
	if number, ok := strings.CutPrefix(l.name, "Requirement "); ok && l.isCriterion {
		all = append(all, number)
	}
	if number, ok := strings.CutPrefix(l.name, "User Story "); ok {
		all = append(all, "US"+number)
	}
	// A title of one word is only the node's name, so that it hides no function of that name.
	if strings.Contains(l.title, " ") || l.title != "" && len(l.own) == 0 {
		all = append(all, l.title)
	}
	return slices.DeleteFunc(all, func(alias string) bool { return alias == l.id })
}

// nameStatements gives a label to its first rule, or to a group of the items that complete that sentence.
func (b *builder) nameStatements(l *label) {
	if len(l.own) == 0 {
		l.group = l.section
		l.section.aliases = append(append(l.section.aliases, l.id), l.aliases()...)
		l.section.diagnostics = l.diagnostics
		return
	}
	weight := func(s *statement) int {
		switch o, ok := s.Obligation(); {
		case !ok || l.isStory():
			return 0
		case o.IsKeyword:
			return 2
		case !o.IsWeak && l.isHeading:
			return 1
		}
		return 0
	}
	first := slices.MaxFunc(l.own, func(a, b *statement) int { return cmp.Compare(weight(a), weight(b)) }).node
	items := slices.DeleteFunc(slices.Clone(l.own), func(s *statement) bool { return s.sentence != first.sentence })
	source := first.sources[len(first.sources)-1]
	first.section.lines[first.section.lineAt(source.Bytes[0])].Label = l.id
	if len(items) == 1 {
		l.head, first.id, first.isNamed, first.title = first, l.id, true, l.title
		first.aliases, first.diagnostics = l.aliases(), append(first.diagnostics, l.diagnostics...)
	} else {
		l.group = &section{
			id: l.id, title: l.name, parent: l.section, document: l.section.document, source: source,
			aliases: l.aliases(), diagnostics: l.diagnostics, status: first.status,
		}
		b.groups = append(b.groups, l.group)
		for _, s := range items {
			s.parent = l.group
		}
	}
	for _, s := range l.own {
		if !s.isNamed && s.node == s && (s.Strength != "" || s.parent == l.group) {
			s.id, s.isNamed = b.claim(l.id+"/"+digits(s.key+s.setting, shortHash)), true
		}
		if s.node != s && s.node.isNamed {
			s.id, s.isNamed = s.node.id, true
		}
		b.nameClauses(l, s)
	}
}

// nameClauses lets the clauses of a labelled sentence be cited, as REQ-12/a and REQ-12/b.
func (b *builder) nameClauses(l *label, s *statement) {
	if !s.isNamed || l.isByName || l.isCriterion {
		return
	}
	for i, clause := range s.formerly {
		name := string(rune('a' + i))
		if s != l.head {
			name = digits(string(b.lexicon.Read(clause).AppendKey(nil)), shortHash)
		}
		s.aliases = append(s.aliases, l.id+"/"+name)
	}
}

// claim takes an ID, with a number after it if it is taken already.
func (b *builder) claim(id string) string {
	free := id
	for b.taken[free] {
		b.repeats[id]++
		free = id + "~" + strconv.Itoa(b.repeats[id]+1)
	}
	b.taken[free] = true
	return free
}
