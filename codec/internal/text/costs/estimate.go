package costs

import (
	"math"
	"slices"

	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/tree"
)

// Estimate holds what each value of one view is thought to cost.
//
// Whether a value is worth an entry depends on how often it is spelled, which
// depends on whether the values around it are entries. The estimate breaks that
// circle with one pass up the tree, for costs, and one down, for counts. In
// [[a b] [a b]] the inner array is likely an entry, so a is expected once.
type Estimate struct {
	tree  *tree.Tree
	nodes []node
	// holders counts the distinct containers that hold each node, and listUses those with each key list.
	holders, listUses []uint32
	detaching         bool
	noEntries         bool
}

type node struct {
	// spelled is the best estimate so far of writing the value out.
	spelled uint16
	// expected is how often the text is thought to hold the value or its handle.
	expected uint16
	traits   traits
}

type traits uint8

const (
	refined traits = 1 << iota // spelled takes shapes into account
	likelyEntry
	holdsID
	isBareString
)

// Reset estimates a view. Detaching says that opaque IDs will be written as handles.
func (e *Estimate) Reset(t *tree.Tree, detaching bool) { e.reset(t, detaching, false) }

// ResetWithoutEntries estimates a view in which every value is spelled out.
func (e *Estimate) ResetWithoutEntries(t *tree.Tree) { e.reset(t, false, true) }

func (e *Estimate) reset(t *tree.Tree, detaching, noEntries bool) {
	*e = Estimate{
		tree: t, detaching: detaching, noEntries: noEntries, nodes: tree.Zeroed(e.nodes, t.Len()),
		holders: tree.Zeroed(e.holders, t.Len()), listUses: tree.Zeroed(e.listUses, t.Lists()),
	}
	e.nodes[tree.None].spelled = uint16(Token)
	e.countHolders()
	e.weighUpwards()
	e.expectDownwards()
}

func (e *Estimate) countHolders() {
	t := e.tree
	for id := t.Root; id > tree.None; id-- {
		if t.Kind(id) < tree.Array {
			continue
		}
		for _, child := range t.Children(id) {
			e.holders[child]++
		}
		if t.Kind(id) == tree.Object {
			e.listUses[t.List(id)]++
		}
	}
	for list, uses := range e.listUses {
		for _, key := range t.Keys(tree.List(list)) {
			e.holders[key] += uses
		}
	}
}

func (e *Estimate) weighUpwards() {
	t := e.tree
	for id := tree.ID(1); id <= t.Root; id++ {
		spelled := Token
		if t.Kind(id) < tree.Array {
			spelled = e.leaf(id)
		} else if children := t.Children(id); len(children) > 0 {
			spelled = Brackets
			for _, child := range children {
				spelled += e.Use(child)
			}
			if t.Kind(id) == tree.Object {
				spelled += Token
				if e.listUses[t.List(id)] < FewestShapeUses {
					spelled += e.Labels(t.Keys(t.List(id)))
				}
			}
		}
		n := &e.nodes[id]
		n.spelled = saturate(spelled)
		if EntryGain(spelled, int(e.holders[id])) > 0 && e.MayName(id) {
			n.traits |= likelyEntry
		}
	}
}

func (e *Estimate) expectDownwards() {
	t := e.tree
	e.nodes[t.Root].expected = 1
	for id := t.Root; id > tree.None; id-- {
		if t.Kind(id) < tree.Array {
			continue
		}
		n := &e.nodes[id]
		if EntryGain(Cost(n.spelled), int(n.expected)) > 0 && e.MayName(id) {
			n.traits |= likelyEntry
		}
		times := e.TimesSpelled(id)
		for _, child := range t.Children(id) {
			e.nodes[child].expected = saturate(int(e.nodes[child].expected) + times)
		}
	}
}

func (e *Estimate) leaf(id tree.ID) Cost {
	switch t, n := e.tree, &e.nodes[id]; t.Kind(id) {
	case tree.Literal:
		return Token
	case tree.String:
		content := t.Content(id)
		total, needs := weighText(content)
		switch {
		case e.detaching && notation.HasID(content):
			n.traits |= holdsID
			return Detached(content)
		case !notation.IsBareWith(content, needs):
			return total + Quotes
		case !notation.IsMisreadable(content):
			n.traits |= isBareString
		}
		return max(total, Token)
	default:
		return Text(t.JSON(id))
	}
}

func saturate(c Cost) uint16 { return uint16(min(c, math.MaxUint16)) }

// Spelled is the cost of writing a value out.
func (e *Estimate) Spelled(id tree.ID) Cost { return Cost(e.nodes[id].spelled) }

// Refine replaces the cost of a container with one that knows its shape.
func (e *Estimate) Refine(id tree.ID, spelled Cost) {
	e.nodes[id].spelled = saturate(spelled)
	e.nodes[id].traits |= refined
}

// IsRefined reports whether [Estimate.Refine] was called for a container.
func (e *Estimate) IsRefined(id tree.ID) bool { return e.nodes[id].traits&refined != 0 }

// IsLikelyEntry reports whether a value repeats enough to be worth a handle.
func (e *Estimate) IsLikelyEntry(id tree.ID) bool { return e.nodes[id].traits&likelyEntry != 0 }

// IsBareString reports whether a value is a string that needs no quotes.
func (e *Estimate) IsBareString(id tree.ID) bool { return e.nodes[id].traits&isBareString != 0 }

// HoldsID reports whether a value is a string with an opaque ID that will be detached.
func (e *Estimate) HoldsID(id tree.ID) bool { return e.nodes[id].traits&holdsID != 0 }

// Detaching reports whether opaque IDs will be written as handles.
func (e *Estimate) Detaching() bool { return e.detaching }

// ForbidEntries makes the estimate that of a text with no dictionary.
func (e *Estimate) ForbidEntries() {
	e.noEntries = true
	for i := range e.nodes {
		e.nodes[i].traits &^= likelyEntry
	}
}

// MayName reports whether a value is long enough to become an entry.
func (e *Estimate) MayName(id tree.ID) bool {
	return !e.noEntries && e.tree.Size(id) >= ShortestEntry+2 && e.tree.IsUnique(id)
}

// Expected returns how often a text is thought to hold a value or its handle.
func (e *Estimate) Expected(id tree.ID) int { return int(e.nodes[id].expected) }

// MostAlike returns the greatest number of distinct objects that have one list of keys.
func (e *Estimate) MostAlike() int { return int(slices.Max(e.listUses)) }

// TimesSpelled returns how often a container is expected to be written out.
func (e *Estimate) TimesSpelled(id tree.ID) int {
	if e.IsLikelyEntry(id) {
		return 1
	}
	return int(e.nodes[id].expected)
}

// Use is what one more use of a value costs.
func (e *Estimate) Use(id tree.ID) Cost {
	n := &e.nodes[id]
	if n.traits&likelyEntry != 0 {
		return Handle
	}
	return Cost(n.spelled)
}

// SharedUse is the cost of one use of a likely entry with its share of the entry.
func (e *Estimate) SharedUse(id tree.ID, spelled Cost) Cost {
	return Handle + (spelled+Entry)/int(max(e.nodes[id].expected, 1))
}

// Labels is the cost of writing each of keys and an equals sign.
func (e *Estimate) Labels(keys []tree.ID) (total Cost) {
	for _, key := range keys {
		total += e.Use(key) + Equals
	}
	return total
}
