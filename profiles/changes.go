package profiles

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
	"github.com/pith/pith/profiles/internal/diff"
	"github.com/pith/pith/profiles/internal/index"
	"github.com/pith/pith/profiles/internal/match"
	"github.com/pith/pith/profiles/internal/prose"
)

// Code is compared declaration by declaration, so one that only moved gives no hunk. The lines
// that are in no declaration are compared file by file. Between them, the two see every line.

// side is one revision of a diff.
type side struct {
	*index.Index
	codes *code.Map
	prose *prose.Map
}

func newSide(g *graph.Graph) side { return side{index.New(g), code.New(g), prose.New(g)} }

func (s side) place(id string) int32 {
	node, _ := s.Place(id)
	return node
}

// isDeclaration reports whether a node is compared by its own lines in a file. A package's are those of the file.
func (s side) isDeclaration(node int32) bool {
	return s.Nodes[node].Kind != graph.Package && s.codes.Of(node).IsExact
}

func (s side) isUnit(node int32) bool { return s.isDeclaration(node) && s.codes.Unit(node) == node }

// ownLines returns a declaration's lines and the comments above it, less the units within it.
func (s side) ownLines(node int32) []diff.Line {
	c := s.codes.Of(node)
	return diff.LinesOf(c.Lines, code.Span{First: c.Top, Last: c.Span.Last}.Without(s.codes.Holes(node)))
}

// otherLines returns the lines of a file that are in no declaration.
func (s side) otherLines(file string) []diff.Line {
	text := s.codes.FileLines(file)
	if text == nil {
		return nil
	}
	var declared []code.Span
	for _, node := range s.codes.Declared(file) {
		if c := s.codes.Of(node); s.isUnit(node) {
			declared = append(declared, code.Span{First: c.Top, Last: c.Span.Last})
		}
	}
	slices.SortFunc(declared, func(a, b code.Span) int { return a.First - b.First })
	return diff.LinesOf(text, text.All().Without(declared))
}

// comparison is what changed between two revisions.
type comparison struct {
	old, now         side
	changed, renamed []change
	removed, added   []*graph.Node
	isAdded          map[string]bool
	// texts has what an added or removed section says beside its statements.
	texts map[*graph.Node]string
	// isDerived holds the changed nodes whose own text is as it was, and that only have other effects.
	isDerived map[string]bool
	// edited holds the files whose text differs, and loose their hunks that belong to no changed node.
	edited map[string]bool
	loose  map[string][]diff.Hunk
}

func compare(before, after *graph.Graph) *comparison {
	old, now := newSide(before), newSide(after)
	found := diff.Compare(old.prose, now.prose)
	c := &comparison{
		old: old, now: now, removed: found.Removed, added: found.Added, texts: found.Texts,
		isAdded: map[string]bool{}, isDerived: map[string]bool{}, edited: editedFiles(before, after), loose: map[string][]diff.Hunk{},
	}
	for _, n := range found.Added {
		c.isAdded[n.ID] = true
	}
	isListed := maps.Clone(c.isAdded)
	for _, renamed := range found.Renamed {
		c.renamed, isListed[renamed.ID] = append(c.renamed, c.withHunks(renamed)), true
	}
	for _, changed := range found.Changed {
		isListed[changed.ID] = true
		if shown := c.withHunks(changed); len(shown.Fields)+len(shown.Conditions) > 0 || shown.Class != "" {
			c.changed = append(c.changed, shown)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(c.edited)) {
		c.compareRest(file, isListed)
	}
	return c
}

// editedFiles is empty if one of the graphs has code but no files, as one that an earlier release saved has.
func editedFiles(before, after *graph.Graph) map[string]bool {
	edited := map[string]bool{}
	for _, sides := range [...][2]*graph.Graph{{before, after}, {after, before}} {
		files := sides[0].Files()
		if len(files) == 0 && slices.ContainsFunc(sides[0].Nodes, func(n graph.Node) bool { return code.IsFunction(&n) }) {
			return nil
		}
		for _, file := range files {
			if other := sides[1].File(file.Name); other == nil || other.Text != file.Text || other.Digest != file.Digest {
				edited[file.Name] = true
			}
		}
	}
	return edited
}

// Hunks show these fields, and those that follow from them.
var (
	fieldsInHunks   = []string{"body", "doc"}
	fieldsFromHunks = []string{string(graph.Calls), string(graph.Uses), string(graph.Imports), "ownership"}
)

// withHunks puts hunks in the place of a change's texts.
func (c *comparison) withHunks(found diff.Change) change {
	old, now := c.old.place(cmp.Or(found.Was, found.ID)), c.now.place(found.ID)
	n, shown := &c.now.Nodes[now], change{Change: found}
	if shown.At = placeOf(n); prose.Is(n) {
		shown.Hunks = placed(code.BodyOf(n).File, found.Text)
		return shown
	}
	hasBody := slices.ContainsFunc(found.Fields, func(f diff.Field) bool { return f.Field == "body" })
	switch {
	case c.old.isDeclaration(old) && c.now.isDeclaration(now):
		hunks := diff.Hunks(c.old.ownLines(old), c.now.ownLines(now))
		if len(hunks) == 0 {
			c.isDerived[n.ID] = found.Was == "" && len(found.Conditions) == 0 && hasOnly(found.Fields, "effects")
			shown.Fields = withoutTexts(found.Fields, fieldsInHunks, nil)
			return shown
		}
		shown.Fields = withoutTexts(found.Fields, fieldsInHunks, fieldsFromHunks)
		if len(shown.Fields) == 0 {
			shown.Fields = []diff.Field{{Field: "body"}}
		}
		// Those of a part are in the unit that holds it.
		if c.now.isUnit(now) {
			shown.Hunks = placed(c.now.codes.Of(now).File, hunks)
		}
	case n.Kind == graph.Package && len(c.edited) > 0:
		shown.Fields = withoutTexts(found.Fields, nil, slices.Concat(fieldsInHunks, fieldsFromHunks))
	case hasBody:
		shown.Fields = withoutTexts(found.Fields, []string{"body"}, nil)
		shown.Hunks = placed(code.BodyOf(n).File, diff.Hunks(bodyLines(&c.old.Nodes[old]), bodyLines(n)))
	}
	return shown
}

func bodyLines(n *graph.Node) []diff.Line {
	body := code.BodyOf(n)
	if body.Lines == nil {
		return nil
	}
	return diff.LinesOf(body.Lines, []code.Span{body.Span})
}

func hasOnly(fields []diff.Field, name string) bool {
	return len(fields) > 0 && !slices.ContainsFunc(fields, func(f diff.Field) bool { return f.Field != name })
}

// withoutTexts keeps only the names of some fields, and drops others.
func withoutTexts(fields []diff.Field, named, dropped []string) (kept []diff.Field) {
	for _, f := range fields {
		switch {
		case slices.Contains(named, f.Field):
			kept = append(kept, diff.Field{Field: f.Field})
		case !slices.Contains(dropped, f.Field):
			kept = append(kept, f)
		}
	}
	return kept
}

func placed(file string, hunks []diff.Hunk) (shown []hunk) {
	for _, h := range hunks {
		shown = append(shown, hunk{place(file, h.Line), h.Text})
	}
	return shown
}

// compareRest finds what changed in a file and in no listed node.
func (c *comparison) compareRest(file string, isListed map[string]bool) {
	if c.now.File(file) == nil {
		return
	}
	loose := diff.Hunks(c.old.otherLines(file), c.now.otherLines(file))
	for _, now := range c.now.codes.Declared(file) {
		n := &c.now.Nodes[now]
		old, isOld := c.old.Place(n.ID)
		if isListed[n.ID] || !isOld || !c.now.isUnit(now) || !c.old.isDeclaration(old) {
			continue
		}
		hunks := diff.Hunks(c.old.ownLines(old), c.now.ownLines(now))
		if len(hunks) > 0 && n.Fingerprint != c.old.Nodes[old].Fingerprint {
			// A directive above it changed what it means.
			found := diff.Change{ID: n.ID, Kind: n.Kind, Fields: []diff.Field{{Field: "body"}}}
			c.changed = append(c.changed, change{found, placeOf(n), placed(file, hunks)})
		} else {
			loose = append(loose, hunks...)
		}
	}
	slices.SortStableFunc(loose, func(a, b diff.Hunk) int { return a.Line - b.Line })
	c.loose[file] = loose
}

// items lists all changes. A file is among them if it has hunks of its own, or if nothing else names it.
func (c *comparison) items() (items []item) {
	isNamed := map[string]bool{}
	turnOf := func(n *graph.Node) turn {
		if c.isDerived[n.ID] {
			return ofDerived
		}
		if len(n.Sources) > 0 && n.Kind != graph.Package {
			isNamed[n.Sources[0].File] = true
		}
		if match.IsSecondary(n) {
			return ofSecondaryCode
		}
		return ofCode
	}
	for _, changed := range c.changed {
		items = append(items, changeItem(changed, false, turnOf(c.now.Node(changed.ID))))
	}
	for _, renamed := range c.renamed {
		items = append(items, changeItem(renamed, true, turnOf(c.now.Node(renamed.ID))))
	}
	for _, n := range c.removed {
		if !prose.Is(n) {
			e := shortEntry(n)
			items = append(items, entryItem(e, e, turnOf(n), removedList))
		}
	}
	for _, n := range c.added {
		if !prose.Is(n) {
			items = append(items, entryItem(c.addedEntry(n), shortEntry(n), turnOf(n), addedList))
		}
	}
	addSpecs := func(entries []entry, list entryList) {
		for _, whole := range entries {
			short := whole
			short.Body = ""
			items = append(items, entryItem(whole, short, ofCode, list))
		}
	}
	addSpecs(c.specEntries(c.old, c.removed), removedList)
	addSpecs(c.specEntries(c.now, c.added), addedList)
	for _, file := range slices.Sorted(maps.Keys(c.edited)) {
		f := fileChange{File: file, Hunks: placed(file, c.loose[file])}
		switch {
		case c.old.File(file) == nil:
			f.Status = "added"
		case c.now.File(file) == nil:
			f.Status = "removed"
		}
		if len(f.Hunks) > 0 || f.Status != "" || !isNamed[file] {
			items = append(items, fileItem(f))
		}
	}
	return items
}

func shortEntry(n *graph.Node) entry {
	e := newEntry(n, brief)
	e.At = placeOf(n)
	return e
}

// addedEntry shows a new node's lines, unless those of the declaration around it have them.
func (c *comparison) addedEntry(n *graph.Node) entry {
	node := c.now.place(n.ID)
	switch {
	case n.Kind == graph.Package && len(c.edited) > 0:
		return shortEntry(n)
	case !c.now.isDeclaration(node):
		return newEntry(n, full)
	}
	e := entry{ID: n.ID, Kind: n.Kind, At: placeOf(n), Diagnostics: n.Diagnostics}
	if c.now.isUnit(node) && !c.isInAdded(node) {
		lines := c.now.codes.Of(node)
		e.At = place(lines.File, lines.Top)
		e.Body = verbatim(lines.Text(code.Span{First: lines.Top, Last: lines.Span.Last}))
	}
	return e
}

func (c *comparison) isInAdded(node int32) bool {
	parent, hasParent := c.now.Place(c.now.Nodes[node].Parent)
	if !hasParent || !c.now.isUnit(parent) {
		return false
	}
	isAdded := c.isAdded[c.now.Nodes[parent].ID]
	inner, outer := c.now.codes.Of(node), c.now.codes.Of(parent)
	return isAdded && inner.File == outer.File && outer.Span.Holds(inner.Span)
}
