package text

import (
	"bytes"
	"cmp"
	"slices"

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
	return dictionary{forest{phrases: append(d.phrases[:0], phrase{}), sorter: d.sorter}, d.entries[:0]}
}

func (p *plan) buildDictionary() {
	t := p.tree
	p.view = t.Text
	for id := tree.ID(1); id <= t.Root; id++ {
		n := &p.nodes[id]
		switch {
		case n.uses == 0 || !p.mayName(id):
		case t.Kind(id) == tree.String:
			start, end := t.Span(id)
			n.spelling = p.add(start+1, end-1, n.uses, cost(n.spelled))
		case t.Kind(id) == tree.Number && entryGain(cost(n.spelled), int(n.uses)) > 0, n.marks&isEntry != 0:
			n.marks |= isEntry
			p.entries = append(p.entries, entry{node: id})
		}
	}
	p.forest.choose(1, true)
	p.chooseTails()
	p.numberEntries()
}

// chooseTails looks for shared text in what the phrases still spell, past a
// first part that varies: IDs and paths often differ only in the middle.
func (p *plan) chooseTails() {
	heads := ref(len(p.phrases))
	for r := range heads {
		if ph := &p.phrases[r]; ph.named {
			p.phrases[ph.base].isBase = true
		}
	}
	for r := ref(1); r < heads; r++ {
		ph := p.phrases[r]
		// A tail in an entry's base would be a third look-up.
		if ph.isBase || !ph.named && ph.uses == 0 {
			continue
		}
		text := p.text(r)
		at := nextCut(text, p.phrases[ph.base].size(), len(text)-shortestEntry)
		if at < 0 || text[at] == ' ' || splitsDate(text, at) {
			continue
		}
		if ph.named {
			ph.uses = 1
		}
		tail := p.add(ph.start+uint32(at), ph.end, ph.uses, textCost(text[at:]))
		p.phrases[r].tail = tail
	}
	p.forest.choose(heads, false)
}

// numberEntries sorts the entries that are needed and gives them their handles.
func (p *plan) numberEntries() {
	first := len(p.entries)
	for r := range p.phrases {
		if p.phrases[r].named {
			p.entries = append(p.entries, entry{phrase: ref(r)})
		}
	}
	// The same text may have been named both as a head and as a tail.
	slices.SortFunc(p.entries[first:], func(a, b entry) int {
		return cmp.Or(p.compareEntries(a, b), cmp.Compare(b.phrase, a.phrase))
	})
	for i := first + 1; i < len(p.entries); i++ {
		if kept := p.entries[i-1]; p.compareEntries(kept, p.entries[i]) == 0 {
			twin := &p.phrases[p.entries[i].phrase]
			twin.named, twin.base, twin.tail, p.entries[i] = false, kept.phrase, 0, kept
		}
	}
	for id := range p.nodes {
		if n := &p.nodes[id]; n.spelling != 0 {
			p.markNeeded(n.spelling)
		}
	}
	strings := slices.DeleteFunc(slices.Compact(p.entries[first:]), func(e entry) bool { return !p.phrases[e.phrase].needed })
	others := slices.Clone(p.entries[:first])
	slices.SortFunc(others, p.compareEntries)
	// A quote sorts before everything else that can start a value.
	p.entries = append(append(p.entries[:0], strings...), others...)

	for i, e := range p.entries {
		if e.phrase == 0 {
			p.nodes[e.node].spelling = uint32(i)
			continue
		}
		p.phrases[e.phrase].handle = uint32(i)
		p.gains[handles] -= entryCost + cost(p.phrases[e.phrase].spelled)
	}
	for r := range p.phrases {
		ph := &p.phrases[r]
		if ph.named {
			p.gains[handles] += int(ph.uses) * (cost(ph.spelled) - handleCost)
		}
		if spellings := int(ph.uses); ph.base != 0 {
			if ph.named {
				spellings = 1
			}
			p.gains[handles] += spellings * (cost(p.phrases[ph.base].spelled) - handleCost)
		}
	}
}

func (p *plan) markNeeded(r ref) {
	if ph := &p.phrases[r]; r != 0 && !ph.needed {
		ph.needed = true
		p.markNeeded(ph.base)
		p.markNeeded(ph.tail)
	}
}

// compareEntries orders two phrases or two nodes by their canonical forms.
func (p *plan) compareEntries(a, b entry) int {
	if a.phrase == 0 {
		return bytes.Compare(p.tree.JSON(a.node), p.tree.JSON(b.node))
	}
	x, y := p.text(a.phrase), p.text(b.phrase)
	common := commonPrefixLen(x, y)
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
