// Package diff compares two graphs node by node and field by field.
package diff

import (
	"cmp"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/prose"
)

// Result lists code in the order of its IDs, and then specifications in the order of their text.
type Result struct {
	Changed, Renamed []Change
	Removed, Added   []*graph.Node
	// Texts has what each added or removed section says beside its statements.
	Texts map[*graph.Node]string
}

// Change is a node that both graphs have, though perhaps under two IDs.
type Change struct {
	ID   string     `json:"id"`
	Kind graph.Kind `json:"kind"`
	// Was is the old ID, if it differs.
	Was string `json:"was,omitempty"`
	// Class is [Reworded] or [MeaningChanged], for a specification; Meaning then says what changed.
	Class   string   `json:"class,omitempty"`
	Meaning []string `json:"meaning,omitempty"`
	// Statement is given where the meaning changed and the words did not.
	Statement  string      `json:"statement,omitempty"`
	Fields     []Field     `json:"fields,omitempty"`
	Conditions []Condition `json:"conditions,omitempty"`
	// Text has the changes to a section that its statements do not show.
	Text []Hunk `json:"-"`
}

// Compare leaves external nodes and positions aside.
func Compare(before, after *prose.Map) Result {
	p := pairUp(before, after)
	p.findReordered()
	changes, listed := make([]Change, len(p.pairs)), accounts{}
	for i, pair := range p.pairs {
		if changes[i] = p.compare(pair[0], pair[1]); changes[i].Class != "" || changes[i].Was != "" {
			listed[pair[0]], listed[pair[1]] = changes[i].Class, changes[i].Class
		}
	}
	for _, n := range slices.Concat(p.removed, p.added) {
		listed[n] = MeaningChanged
	}
	r := Result{Removed: p.removed, Added: p.added, Texts: map[*graph.Node]string{}}
	for i, pair := range p.pairs {
		c, old, now := changes[i], pair[0], pair[1]
		if now.Kind == graph.Section && p.haveLines {
			c.Text = p.unexplained(old, now, listed)
			c.note(ofText, len(c.Text) > 0)
		}
		switch {
		case c.Class == "" && (c.Was != "" || old.Name != now.Name):
			r.Renamed = append(r.Renamed, c)
		case c.Class != "" || len(c.Fields)+len(c.Conditions) > 0:
			r.Changed = append(r.Changed, c)
		}
	}
	for _, list := range [...][]Change{r.Changed, r.Renamed} {
		slices.SortFunc(list, func(a, b Change) int { return inOrder(after, after.Node(a.ID), after.Node(b.ID)) })
	}
	for m, list := range map[*prose.Map][]*graph.Node{before: r.Removed, after: r.Added} {
		slices.SortFunc(list, func(a, b *graph.Node) int { return inOrder(m, a, b) })
		for _, n := range list {
			r.Texts[n] = listed.ownText(m, n)
		}
	}
	return r
}

func (p *pairing) compare(old, now *graph.Node) Change {
	c := Change{ID: now.ID, Kind: now.Kind, Fields: compareFields(old, now, p.newID), Conditions: compareConditions(old, now)}
	if old.ID != now.ID {
		c.Was = old.ID
	}
	if prose.Is(now) {
		p.judge(&c, old, now)
	}
	if c.Class != "" && old.Statement == now.Statement {
		c.Statement = now.Statement
	}
	return c
}

func inOrder(m *prose.Map, a, b *graph.Node) int {
	switch {
	case prose.Is(a) && prose.Is(b):
		return m.Compare(a, b)
	case prose.Is(a):
		return 1
	case prose.Is(b):
		return -1
	}
	return cmp.Compare(a.ID, b.ID)
}
