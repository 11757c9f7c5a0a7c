package text

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/tree"
)

// entry is a phrase, or else a node that is no string.
type entry struct {
	phrase ref
	node   tree.ID
}

type dictionary struct {
	forest
	entries []entry
}

// emptied returns a dictionary with no content that reuses the memory of d.
func (d *dictionary) emptied() dictionary {
	return dictionary{forest{phrases: append(d.phrases[:0], phrase{}), sorter: d.sorter, opened: d.opened[:0]}, d.entries[:0]}
}

func (p *plan) buildDictionary() {
	t := p.tree
	p.view = t.Text
	if strings := p.countLongStrings(); cap(p.phrases) <= strings {
		p.phrases, p.opened = make([]phrase, 1, strings*3/2+1), make([]ref, 0, strings*3/2)
	}
	for id := tree.ID(1); id <= t.Root; id++ {
		n := &p.nodes[id]
		switch {
		case n.uses == 0 || !p.mayName(id), n.marks&holdsID != 0 && isID(t.Content(id)):
		case t.Kind(id) == tree.String:
			start, end := t.Span(id)
			n.spelling = p.add(start+1, end-1, n.uses, cost(n.spelled))
		case t.Kind(id) == tree.Number && entryGain(cost(n.spelled), int(n.uses)) > 0, n.marks&isEntry != 0:
			n.marks |= isEntry
			p.entries = append(p.entries, entry{node: id})
		}
	}
	p.forest.choose()
	p.numberEntries()
}

func (p *plan) countLongStrings() (count int) {
	for id := tree.ID(1); id <= p.tree.Root; id++ {
		if p.tree.Kind(id) == tree.String && p.mayName(id) {
			count++
		}
	}
	return count
}

// numberEntries sorts the entries and gives them their handles.
func (p *plan) numberEntries() {
	others := slices.Clone(p.entries)
	slices.SortFunc(others, p.compareEntries)
	// A quote sorts before everything else that can start a value.
	p.entries = p.entries[:0]
	for _, r := range p.opened {
		if p.phrases[r].named {
			p.entries = append(p.entries, entry{phrase: r})
		}
	}
	slices.SortStableFunc(p.entries, p.compareEntries)
	p.entries = append(p.entries, others...)

	for i, e := range p.entries {
		if e.phrase == 0 {
			p.nodes[e.node].spelling = uint32(i)
			continue
		}
		ph := &p.phrases[e.phrase]
		ph.handle = uint32(i)
		p.gains[handles] += entryGain(cost(ph.spelled), int(ph.uses+ph.dependents))
	}
}

// compareEntries orders two phrases or two nodes by their canonical forms.
func (p *plan) compareEntries(a, b entry) int {
	if a.phrase == 0 {
		return bytes.Compare(p.tree.JSON(a.node), p.tree.JSON(b.node))
	}
	x, y := p.text(a.phrase), p.text(b.phrase)
	common := lex.CommonPrefixLen(x, y)
	next := func(text []byte) byte {
		if common == len(text) {
			return '"'
		}
		return text[common]
	}
	if len(x) == len(y) && common == len(x) {
		return 0
	}
	return cmp.Compare(next(x), next(y))
}
