package dictionary

import (
	"slices"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/costs"
)

// ref indexes phrases. Zero is none.
type ref = uint32

// phrase is text that has to be spelled, or a prefix that several such texts
// share. Phrases form a forest in which a parent is a prefix of its children.
type phrase struct {
	// The text is a span of the view.
	start, end uint32
	// uses is 0 for a mere prefix.
	uses    uint32
	spelled int32

	firstChild, sibling ref
	// Bit i says that the phrase is picked when the nearest picked phrase above it
	// is the i-th that could be; bit 0 is for none.
	pickedUnder uint32

	// base is the entry that its spelling starts with.
	base ref
	// dependents counts the spellings that start with it.
	dependents uint32
	// entry is one more than its index among the plan's entries.
	entry uint32
	// named says that it is an entry.
	named bool
}

func (ph *phrase) size() int { return int(ph.end - ph.start) }

// Phrases with more ancestors than this are not considered as prefixes.
const deepestPhrase = 24

// forest chooses which phrases become entries.
type forest struct {
	view    []byte
	phrases []phrase
	// savings holds what each possible base takes off a spelling; the first is for none.
	savings []cost
	sums    []cost
	sorter
	// opened lists the phrases nearly in order, which makes sorting the entries cheap.
	opened []ref
	// detaching says that opaque IDs are written as handles.
	detaching  bool
	prefixCost func([]byte) cost
}

// reset makes room for so many strings and their prefixes.
func (f *forest) reset(view []byte, strings int, prefixCost func([]byte) cost, detaching bool) {
	if cap(f.phrases) <= strings {
		f.phrases = make([]phrase, 0, strings*3/2+1)
		f.opened = make([]ref, 0, strings*3/2)
	}
	f.view, f.prefixCost, f.detaching = view, prefixCost, detaching
	f.phrases, f.opened = append(f.phrases[:0], phrase{}), f.opened[:0]
}

func (f *forest) text(r ref) []byte { return f.view[f.phrases[r].start:f.phrases[r].end] }

func (f *forest) add(start, end, uses uint32, spelled cost) ref {
	f.phrases = append(f.phrases, phrase{start: start, end: end, uses: uses, spelled: int32(min(spelled, 1<<24))})
	return ref(len(f.phrases) - 1)
}

// choose sets named and base for the phrases, which are distinct, and for the prefixes that it adds.
// Only so many of the first phrases may be cut, or start another.
func (f *forest) choose(cuttable int) {
	for r := cuttable + 1; r < len(f.phrases); r++ {
		ph := &f.phrases[r]
		ph.named = costs.EntryGain(cost(ph.spelled), int(ph.uses)) > 0
		f.opened = append(f.opened, ref(r))
	}
	for root := f.link(f.sorted(f.view, f.phrases[:cuttable+1])); root != 0; root = f.phrases[root].sibling {
		if ph := &f.phrases[root]; ph.firstChild == 0 {
			ph.named = costs.EntryGain(cost(ph.spelled), int(ph.uses)) > 0
			continue
		}
		f.savings, f.sums = append(f.savings[:0], 0), append(f.sums[:0], 0)
		f.weigh(root, false)
		f.setNames(root, 1, 0)
		f.weigh(root, true)
		f.setBases(root, 1, 0, 0, 0)
	}
}

// link builds the forest from the prefixes that sorted neighbours share.
//
// A string that may not be cut at a prefix can interrupt the run of those that
// share it. The prefix's phrase is then taken up again: a second one with the same
// text could become a second entry, which a reader refuses.
func (f *forest) link(order []sortKey) (roots ref) {
	type opening struct {
		phrase    ref
		hasParent bool
	}
	c := cutter{keepsUUIDs: f.detaching}
	var open []opening
	var resting []ref // closed phrases that the next string starts with
	for i, key := range order {
		current := key.phrase
		text, common, cut := f.text(current), 0, 0
		if i+1 < len(order) {
			next := f.text(order[i+1].phrase)
			common = lex.CommonPrefixLen(text, next)
			cut = c.sharedCut(text, next, common)
		}
		resting = slices.DeleteFunc(resting, func(r ref) bool { return f.phrases[r].size() > common })
		open, f.opened = append(open, opening{phrase: current}), append(f.opened, current)
		for len(open) > 0 && f.phrases[open[len(open)-1].phrase].size() > cut {
			child, parent := open[len(open)-1], opening{}
			if open = open[:len(open)-1]; len(open) > 0 {
				parent = open[len(open)-1]
			}
			if f.phrases[parent.phrase].size() < cut {
				if at := slices.IndexFunc(resting, func(r ref) bool { return f.phrases[r].size() == cut }); at >= 0 {
					parent = opening{resting[at], true}
					resting = slices.Delete(resting, at, at+1)
				} else {
					start := f.phrases[current].start
					parent = opening{phrase: f.add(start, start+uint32(cut), 0, f.prefixCost(text[:cut]))}
					f.opened = append(f.opened, parent.phrase)
				}
				open = append(open, parent)
			}
			if f.phrases[child.phrase].size() <= common {
				resting = append(resting, child.phrase)
			}
			first := &f.phrases[parent.phrase].firstChild
			if parent.phrase == 0 {
				first = &roots
			}
			if !child.hasParent {
				f.phrases[child.phrase].sibling, *first = *first, child.phrase
			}
		}
	}
	return roots
}

// weigh adds to the last sums the least cost of a subtree under each possible
// base. The first pass picks entries as if they could nest without end. The
// second picks the entries that are spelled in full: every other entry starts
// from one of those, so no string is more than two look-ups away.
//
// For a/b under a, it asks twice whether a/b is worth an entry: when a is one,
// and when it is not. Then a takes the cheaper of the two sums.
func (f *forest) weigh(r ref, second bool) {
	ph := &f.phrases[r]
	choices := len(f.savings)
	if second && !ph.named {
		for child := ph.firstChild; child != 0; child = f.phrases[child].sibling {
			f.weigh(child, second)
		}
		return
	}

	base := len(f.sums)
	f.sums = slices.Grow(f.sums, choices+1)[:base+choices]
	clear(f.sums[base:])
	canBeBase := choices < deepestPhrase
	if canBeBase {
		f.savings, f.sums = append(f.savings, cost(ph.spelled)-costs.Handle-costs.Cut), append(f.sums, 0)
	}
	for child := ph.firstChild; child != 0; child = f.phrases[child].sibling {
		f.weigh(child, second)
	}
	f.savings = f.savings[:choices]

	below, total := f.sums[base:], f.sums[base-choices:base]
	uses, underIt := int(ph.uses), below[len(below)-1]
	ph.pickedUnder = 0
	for i, saving := range f.savings {
		spelling := cost(ph.spelled) - saving
		if !canBeBase {
			underIt = below[i]
		}
		passed, picked := uses*spelling+below[i], costs.Entry+spelling+uses*costs.Handle+underIt
		if second {
			passed, picked = spelling+below[i], cost(ph.spelled)+underIt
		}
		if picked < passed || second && i == 0 {
			ph.pickedUnder |= 1 << i
			passed = picked
		}
		total[i] += passed
	}
	f.sums = f.sums[:base]
}

// setNames applies the first pass. Choices counts the possible bases of a
// phrase, and nearest is the one that was picked.
func (f *forest) setNames(r ref, choices, nearest int) {
	ph := &f.phrases[r]
	ph.named = ph.pickedUnder>>nearest&1 != 0
	if choices < deepestPhrase {
		if ph.named {
			nearest = choices
		}
		choices++
	}
	for child := ph.firstChild; child != 0; child = f.phrases[child].sibling {
		f.setNames(child, choices, nearest)
	}
}

// setBases applies the second pass. Full is the nearest entry that is spelled in
// full, and entry the nearest of any sort.
func (f *forest) setBases(r ref, choices, nearest int, full, entry ref) {
	ph := &f.phrases[r]
	ph.base = entry
	if ph.named {
		inFull := ph.pickedUnder>>nearest&1 != 0
		if ph.base, entry = full, r; inFull {
			ph.base = 0
		}
		if choices < deepestPhrase {
			if inFull {
				full, nearest = r, choices
			}
			choices++
		}
	}
	for child := ph.firstChild; child != 0; child = f.phrases[child].sibling {
		f.setBases(child, choices, nearest, full, entry)
	}
	// The second pass may have moved away the entries that this one was meant for.
	base := &f.phrases[ph.base]
	spelling := cost(ph.spelled)
	if ph.base != 0 {
		spelling -= cost(base.spelled) - costs.Handle
	}
	if ph.named = ph.named && costs.EntryGain(spelling, int(ph.uses+ph.dependents)) > 0; ph.named {
		base.dependents++
	} else {
		base.dependents += ph.uses + ph.dependents
	}
}

// baseOf returns the number of the entry that a phrase starts with, or 0.
func (f *forest) baseOf(r ref) uint32 {
	r = f.phrases[r].base
	for r != 0 && !f.phrases[r].named {
		r = f.phrases[r].base
	}
	return f.phrases[r].entry
}
