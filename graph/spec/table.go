package spec

import (
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
	"github.com/pith/pith/graph/spec/internal/markdown"
)

var priorities = map[string]string{
	"must": english.Must, "must have": english.Must, "should": english.Should, "should have": english.Should,
	"may": english.May, "could": english.May, "could have": english.May,
}

func (r *reader) table(rows []markdown.Block, sc scope) {
	if len(rows) == 0 || rows[0].Kind != markdown.Row {
		r.blocks(rows, sc)
		return
	}
	var header []string
	for _, cell := range rows[0].Children {
		header = append(header, cell.Plain[:min(len(cell.Plain), longestCarried)])
	}
	r.skip(r.line(rows[0].Start), strings.Join(header, ", "), "table header")
	if len(header) > 1 && (isOneOf(header[0], "term", "word", "concept", "abbreviation", "acronym") || isOneOf(header[1], "definition")) {
		sc.cue = english.Glossary
	}
	sc.label, sc.lead, sc.term = nil, nil, ""
	isReference := sc.cue != english.Informative && !sc.isExample && r.isReference(header, rows[1:])
	for _, row := range rows[1:] {
		r.row(row.Children, header, sc, isReference)
	}
}

// isReference reports whether a table's rows say what named things are: a column describes them, or
// most start with code. Lists of documents and revisions do not.
func (r *reader) isReference(header []string, rows []markdown.Block) bool {
	describes := false
	for _, name := range header {
		column := r.lexicon.Read(name)
		if column.NamesRecord() && !isOneOf(name, "example") {
			return false
		}
		describes = describes || column.NamesDescription()
	}
	named := 0
	for _, row := range rows {
		if slices.ContainsFunc(row.Children[:min(2, len(row.Children))], isCodeCell) {
			named++
		}
	}
	return describes || named*3 >= len(rows)*2
}

func isCodeCell(cell markdown.Block) bool {
	return strings.HasPrefix(cell.Plain, "`") && strings.HasSuffix(cell.Plain, "`")
}

// rowName returns the name that a row describes: its key, or the code that follows a key which only numbers it.
func (r *reader) rowName(cells []markdown.Block, header []string) string {
	name := cells[0]
	if len(cells) > 1 && len(header) > 1 && !isCodeCell(name) && isCodeCell(cells[1]) && isOneOf(header[1], "name", "code", "key", "field") {
		name = cells[1]
	}
	if isCodeCell(name) {
		return strings.ReplaceAll(name.Plain, "`", "")
	}
	return r.lexicon.Read(name.Plain).AsTerm()
}

func isOneOf(text string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(strings.TrimRight(text, "?:")))
}

// row reads each cell that holds a rule as prose about the first cell, and the other cells as one statement.
func (r *reader) row(cells []markdown.Block, header []string, sc scope, isReference bool) {
	first := slices.IndexFunc(cells, func(c markdown.Block) bool { return strings.Trim(c.Plain, "0123456789.") != "" })
	if first < 0 {
		first = slices.IndexFunc(cells, func(c markdown.Block) bool { return c.Plain != "" })
	}
	if first < 0 {
		return
	}
	// main is the cell that a label or a term stands for.
	main, key := -1, cells[first].Plain
	for i := first + 1; i < len(cells); i++ {
		if cells[i].Plain != "" && (main < 0 || len(cells[i].Plain) > len(cells[main].Plain)) {
			main = i
		}
		sc.strength += priorities[strings.ToLower(cells[i].Plain)]
	}
	if sc.strength != priorities[sc.strength] {
		sc.strength = ""
	}
	for i := first + 1; i < min(len(header), len(cells)); i++ {
		if isOneOf(header[i], "requirement", "statement", "definition", "rule") && cells[i].Plain != "" {
			main = i
		}
	}
	mainScope := sc
	name, rest := cutLabel(key, 0)
	switch o, ok := r.lexicon.Read(key).Obligation(); {
	case name != "" && rest == len(key) && main >= 0:
		mainScope.label = r.newLabel(name, sc.within)
		mainScope.within, sc.within, mainScope.subject = mainScope.label, mainScope.label, ""
	case ok && !o.IsWeak && o.At > 0, len(key) > longestCarried:
		main, key = first, ""
	case sc.cue == english.Glossary:
		mainScope.subject, mainScope.term, mainScope.isCell = key, strings.ReplaceAll(key, "`", ""), true
	default:
		main = -1
	}
	sc.subject, sc.isCell = key, true
	reading := english.Reading{Kind: graph.Context, Confidence: 0.6, Verb: -1}
	var facts, targets []string
	var source graph.Position
	for i := range cells {
		t, column := &cells[i].Text, ""
		if i < len(header) && header[i] != "" {
			column = header[i] + ": "
		}
		if t.Plain == "" || i == first && i != main || i < first {
			continue
		}
		p := r.lexicon.Read(t.Plain)
		o, isObliged := p.Obligation()
		switch {
		case i == main:
			r.paragraph(t, mainScope, nil)
			continue
		case isObliged && (!o.IsWeak || !r.isFormal && (o.At == 0 || isOneOf(strings.TrimSuffix(column, ": "), "rule", "rules", "constraint", "constraints", "requirement", "behavior", "behaviour"))) && priorities[strings.ToLower(t.Plain)] == "",
			!isObliged && p.Words() > 3 && p.Classify(r.setting(sc)).Kind == graph.Invariant:
			r.paragraph(t, sc, nil)
			continue
		case isObliged && o.IsKeyword && main < 0:
			reading.Kind, reading.Strength = graph.Requirement, o.Strength
		case isOneOf(t.Plain, "required", "mandatory"), isOneOf(t.Plain, "yes", "y", "true", "✓") && isOneOf(strings.TrimSuffix(column, ": "), "required", "mandatory"):
			reading.Kind, reading.Strength = graph.Requirement, english.Must
		case !isOneOf(strings.TrimSuffix(column, ": "), "description", "meaning") && r.lexicon.Read(column+t.Plain).IsLimit():
			reading.Kind, reading.Strength = graph.Constraint, english.Must
		}
		facts, source = append(facts, column+t.Plain), r.position(t, 0, len(t.Plain))
		for _, l := range t.Links {
			targets = append(targets, l.Target)
		}
	}
	whole := r.position(&cells[first].Text, 0, len(cells[first].Plain))
	switch text := strings.TrimPrefix(key+" — "+strings.Join(facts, "; "), " — "); {
	case len(facts) > 0 && mainScope.label != nil:
		r.skip(whole.Line, text, "attributes of a labelled row")
	case len(facts) > 0:
		whole.Bytes[1] = source.Bytes[1]
		if isReference && reading.Kind == graph.Context && main < 0 {
			if name := r.rowName(cells[first:], header[min(first, len(header)):]); name != "" {
				reading = entry(name)
			}
		}
		r.begin(whole, text)
		s := r.add(r.lexicon.Read(text), reading, whole, sc)
		// Rows share their columns' names, which is no reason to link them.
		s.targets, s.List = targets, -1
	case main < 0 && !slices.ContainsFunc(cells[first+1:], func(c markdown.Block) bool { return c.Plain != "" }):
		sc.isCell, sc.subject = false, ""
		r.paragraph(&cells[first].Text, sc, nil)
	}
}
