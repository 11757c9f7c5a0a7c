package text

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/recall"
	"github.com/pith/pith/codec/internal/text/sheet"
	"github.com/pith/pith/codec/internal/tree"
	"github.com/pith/pith/schemas"
)

// A view with this many objects of one sort may be cheaper with declarations than by recall.
const manyAlike = 12

// Conversation writes sealed texts, each of which may lean on those before it.
//
// Two writers compete for a view. Package recall suits the usual small result. The planner of
// whole texts suits one with many like records. The cheaper text is sealed only if it beats the JSON.
type Conversation struct {
	// Options are set before the first text.
	Options Options
	// IsAlone says that no second text will follow.
	IsAlone bool

	memory recall.Memory
	check  schemas.Check
	texts  int
	given  notation.Clauses
	// saved is what the texts so far have surely saved.
	saved costs.Cost
	// numberOf finds the text that showed a view.
	numberOf map[schemas.Digest]int
}

// sealable is a text without its seal.
type sealable struct {
	// head is whole lines. rest is the body and any appendix.
	head, rest       []byte
	values, bodySize int
	used             notation.Clauses
}

// Add returns the next text, or nil if the view is cheaper as it is. The view is the tree's
// canonical form, which the conversation keeps. Only an array or an object gets a text.
func (c *Conversation) Add(e *Encoder, t *tree.Tree, digest schemas.Digest) []byte {
	if t.Kind(t.Root) < tree.Array {
		return nil
	}
	check := c.check.Next(digest, false)
	// After the first text, more are likely to follow and to share the cost of a clause.
	// Earlier savings may pay for it, so that the conversation as a whole never costs more than JSON.
	const mostSharing = 3
	best := c.cheapest(e, t, digest, check, min(c.texts+1, mostSharing))
	saving, credit := c.saving(best.text, t.Text), costs.Cost(0)
	if best.used&c.owed() != 0 {
		if credit = c.saved; saving+credit <= 0 {
			c.memory.Rewind()
			best = c.cheapest(e, t, digest, check, 0)
			saving, credit = c.saving(best.text, t.Text), 0
		}
	}
	if saving+credit <= 0 {
		c.memory.Rewind()
		return nil
	}
	c.saved += saving
	c.memory.Commit()
	c.check, c.texts, c.given = check, c.texts+1, c.given|best.used
	if c.numberOf == nil {
		c.numberOf = map[schemas.Digest]int{}
	}
	if c.numberOf[digest] == 0 {
		c.numberOf[digest] = c.texts
	}
	return best.text
}

// saving is the least that a text saves against the JSON, and negative if it may cost more.
func (c *Conversation) saving(text, json []byte) costs.Cost {
	// A key and the marks after it take two tokens at least, which often settles it.
	const clearSaving = 50 * costs.Token
	cost := costs.Whole(text)
	if saving := 2*costs.Token*bytes.Count(json, []byte(`":`)) - cost; saving > clearSaving {
		return saving
	}
	plain := costs.WholeJSON(json)
	if c.IsAlone {
		// The caller, who counts real tokens, has the last word.
		return plain + plain/8 - cost
	}
	// The margin is for words that a vocabulary cuts differently in their new company.
	return plain - plain/128 - 3*costs.Token - cost
}

type sealed struct {
	text []byte
	used notation.Clauses
}

// cheapest leaves in the memory what the text that it returns would add.
func (c *Conversation) cheapest(e *Encoder, t *tree.Tree, digest schemas.Digest, check schemas.Check, sharing int) sealed {
	seal := func(s sealable) sealed { return sealed{c.seal(s, check), s.used} }
	if number := c.numberOf[digest]; number != 0 {
		return seal(sameAs(number))
	}
	if len(t.Text) > recall.LargestView {
		planned, keep := c.planned(e, t)
		keep()
		return seal(planned)
	}
	estimate := &e.planner.estimate
	estimate.ResetWithoutEntries(t)
	hasManyAlike := estimate.MostAlike() >= manyAlike || c.IsAlone && estimate.MostAlike() >= costs.FewestShapeUses
	recalled := e.recall.Write(&c.memory, t, estimate, c.texts+1, c.owed(), sharing)
	best := seal(sealable{head: recalled.Entries, rest: recalled.Body, values: valuesOf(t), used: recalled.Used})
	if !hasManyAlike {
		return best
	}
	// Later texts can recall the objects of a recalled text, so the other has to win clearly.
	toBeat := costs.Whole(best.text)
	if !c.IsAlone {
		toBeat -= toBeat / 12
	}
	planned, keep := c.planned(e, t)
	if other := seal(planned); costs.Whole(other.text) < toBeat {
		c.memory.Rewind()
		keep()
		return other
	}
	return best
}

func valuesOf(t *tree.Tree) int {
	if t.Values > 1 {
		return t.Values
	}
	return 0
}

func sameAs(number int) (s sealable) {
	s.rest = append(strconv.AppendInt([]byte("(same as #"), int64(number), 10), ')')
	if number == 1 {
		s.used.Add(notation.FirstResult)
	}
	return s
}

func (c *Conversation) owed() notation.Clauses { return c.Options.owed() &^ c.given }

// planned writes a view with declarations. keep adds its names and entries to the memory.
func (c *Conversation) planned(e *Encoder, t *tree.Tree) (s sealable, keep func()) {
	e.planner.choose(t, c.owed(), false, c.memory.WasTaken)
	w := e.newWriter(t, 0)
	all := w.inUseOrder(c.memory.Handles())
	head, appendix := all.split(w.Out)
	if len(head.declarations) > 0 {
		s.head = append(appendLines([]byte(separator), head.declarations), separator...)
	}
	s.head = appendLines(s.head, head.entries)
	s.rest, s.bodySize = w.appendAppendix(slices.Clip(head.body), head, appendix)
	s.values, s.used = valuesOf(t), w.Used
	return s, func() {
		for _, shape := range w.plan.Shapes {
			c.memory.Take(shape.Name)
		}
		for _, number := range w.order.used {
			entry := w.plan.Entries[number-1]
			c.memory.AddEntry(entry.Text, entry.Base != 0)
		}
		e.recall.Show(&c.memory, t, c.texts+1)
	}
}

// appendSeal appends the seal of the next text, with the binding if that is the first.
func (c *Conversation) appendSeal(out []byte, check schemas.Check) []byte {
	if c.texts == 0 {
		return appendBinding(append(append(out, "pith2 "...), check[:]...), c.Options.Binding)
	}
	out = strconv.AppendInt(append(out, '#'), int64(c.texts+1), 10)
	return append(append(out, ' '), check[:]...)
}

func (c *Conversation) seal(s sealable, check schemas.Check) []byte {
	const usualSeal = 64
	out := c.appendSeal(make([]byte, 0, usualSeal+len(s.head)+len(s.rest)), check)
	out = appendCount(appendCount(out, "values", s.values), "body", s.bodySize)
	firstLine, _, _ := bytes.Cut(s.rest, []byte("\n"))
	switch missing := s.used & c.owed(); {
	case missing != 0:
		out = notation.AppendClauses(append(out, " Legend:"...), missing)
	case len(s.head) > 0 || len(out)+1+len(firstLine) > sheet.LongestLine:
		out = append(out, '\n')
	default:
		out = append(out, ' ')
	}
	return append(append(out, s.head...), s.rest...)
}

// Quote returns the next text, which holds words as they are. It is for words that a reader could take for a seal.
func (c *Conversation) Quote(words []byte, digest schemas.Digest) []byte {
	check := c.check.Next(digest, true)
	out := appendCount(c.appendSeal(nil, check), "quote", len(words))
	c.check, c.texts = check, c.texts+1
	return append(append(out, '\n'), words...)
}
