// Package dictionary is the third stage: it picks the values, and the starts of
// strings, that are spelled once and used by handle.
//
// Strings are sorted (sorter.go), so that neighbours show the prefixes at which
// they may be cut (cuts.go). The prefixes form a forest, in which dynamic
// programming picks the entries (prefix.go). From shop/stock.Take,
// shop/stock.Give and shop/stock.Count it picks $a for shop/stock.
package dictionary

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/tree"
)

type cost = costs.Cost

// Counts tells how a text uses its values, once its shapes are chosen.
type Counts interface {
	// Uses counts the places where the text holds a value or its handle.
	Uses(id tree.ID) uint32
	// IsEntry reports whether a container was counted as an entry.
	IsEntry(id tree.ID) bool
}

// Chooser chooses the entries of one view after another, and reuses its memory.
type Chooser struct {
	forest forest
	tree   *tree.Tree
	// strings holds the node of each phrase that is a whole string, from phrase 1 on.
	// Those of several lines come last, and take no part in the search for prefixes.
	strings, passages []tree.ID
	// named and values are the entries in order: the phrases, then the nodes that are no strings.
	named  []ref
	values []tree.ID
}

// Choose picks the entries, and returns what those for strings save.
func (c *Chooser) Choose(t *tree.Tree, estimate *costs.Estimate, counts Counts) (gain cost) {
	c.tree, c.strings, c.named, c.values = t, c.strings[:0], c.named[:0], c.values[:0]
	c.passages = c.passages[:0]
	for id := tree.ID(1); id <= t.Root; id++ {
		switch {
		case !estimate.MayName(id) || counts.Uses(id) == 0:
		case estimate.HoldsID(id) && notation.IsID(t.Content(id)):
		case t.Kind(id) == tree.String && !estimate.IsBareString(id) && notation.HasLines(t.Content(id)):
			c.passages = append(c.passages, id)
		case t.Kind(id) == tree.String:
			c.strings = append(c.strings, id)
		case t.Kind(id) == tree.Number && costs.EntryGain(estimate.Spelled(id), int(counts.Uses(id))) > 0, counts.IsEntry(id):
			c.values = append(c.values, id)
		}
	}
	f := &c.forest
	f.reset(t.Text, len(c.strings), costs.Text, estimate.Detaching())
	if estimate.Detaching() {
		f.prefixCost = costs.Detached
	}
	cuttable := len(c.strings)
	c.strings = append(c.strings, c.passages...)
	for _, id := range c.strings {
		start, end := t.Span(id)
		f.add(start+1, end-1, counts.Uses(id), estimate.Spelled(id))
	}
	f.choose(cuttable)
	for _, r := range f.opened {
		if ph := &f.phrases[r]; ph.named {
			c.named = append(c.named, r)
			gain += costs.EntryGain(cost(ph.spelled), int(ph.uses+ph.dependents))
		}
	}
	return gain
}

// Finish puts the entries into a plan, in the order of their canonical forms.
// A quote sorts before everything else that can start a value.
func (c *Chooser) Finish(p *plan.Plan) {
	f := &c.forest
	slices.SortStableFunc(c.named, func(a, b ref) int { return compareStrings(f.text(a), f.text(b)) })
	slices.SortFunc(c.values, func(a, b tree.ID) int { return bytes.Compare(c.tree.JSON(a), c.tree.JSON(b)) })
	for i, r := range c.named {
		f.phrases[r].entry = uint32(i + 1)
	}
	p.Entries = make([]plan.Entry, 0, len(c.named)+len(c.values))
	for _, r := range c.named {
		p.Entries = append(p.Entries, plan.Entry{Text: p.Keep(f.text(r)), Base: f.baseOf(r)})
	}
	for i, id := range c.strings {
		r := ref(i + 1)
		p.Nodes[id].Entry = cmp.Or(f.phrases[r].entry, f.baseOf(r))
	}
	for _, id := range c.values {
		p.Entries = append(p.Entries, plan.Entry{Node: id})
		p.Nodes[id].Entry = uint32(len(p.Entries))
	}
}

// compareStrings orders the contents of two strings as if each ended in its quote.
func compareStrings(x, y []byte) int {
	common := lex.CommonPrefixLen(x, y)
	next := func(text []byte) byte {
		if common == len(text) {
			return '"'
		}
		return text[common]
	}
	return cmp.Compare(next(x), next(y))
}

// Use is a string of a view, with how often a text spells it and what that costs each time.
type Use struct {
	String tree.ID
	Times  uint32
	Cost   cost
}

// Propose returns the strings and prefixes that are worth entries, and what they save, for a
// caller that keeps the entries itself. No string may have several lines. prefixCost weighs a prefix.
func (c *Chooser) Propose(t *tree.Tree, uses []Use, prefixCost func([]byte) cost) (texts [][]byte, gain cost) {
	f := &c.forest
	f.reset(t.Text, len(uses), prefixCost, false)
	for _, use := range uses {
		start, end := t.Span(use.String)
		f.add(start+1, end-1, use.Times, use.Cost)
	}
	f.choose(len(uses))
	for _, r := range f.opened {
		if ph := &f.phrases[r]; ph.named {
			texts = append(texts, f.text(r))
			gain += costs.EntryGain(cost(ph.spelled), int(ph.uses+ph.dependents))
		}
	}
	return texts, gain
}
