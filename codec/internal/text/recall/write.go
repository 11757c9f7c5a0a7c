package recall

import (
	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/dictionary"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/sheet"
	"github.com/pith/pith/codec/internal/tree"
)

// LargestView is the size up to which a view can be written here. A tree of that size has no folded nodes.
const LargestView = 128 << 10

const (
	// A container that costs less than this stays on one line.
	shortContainer = 40 * costs.Token
	// In a row wider than this, a reader would have to count.
	widestBareRow = 6
)

// Writer writes one view after another, and reuses its memory.
type Writer struct {
	chooser    chooser
	dictionary dictionary.Chooser
	strings    []dictionary.Use
	body, head sheet.Sheet
	// next indexes the form of the next object.
	next int
}

// Text is a view as it was written. It is valid until the writer's next call.
type Text struct {
	// Entries are whole lines.
	Entries, Body []byte
	Used          notation.Clauses
}

// Write spells a view as text number of a conversation, and adds what it shows to the memory, which
// keeps slices of the tree's text. It uses a clause that is still owed only if that would pay over so many like texts.
func (w *Writer) Write(m *Memory, t *tree.Tree, estimate *costs.Estimate, number int, owed notation.Clauses, texts int) Text {
	m.init()
	c := &w.chooser
	c.Memory, c.tree, c.costs, c.number, c.allowed = m, t, estimate, number, notation.AllClauses
	pays := func(clause notation.Clause, gain costs.Cost) bool {
		return !owed.Has(clause) || gain*texts >= costs.Clause(clause)
	}
	for isSettled := false; !isSettled; {
		m.Rewind()
		c.choose()
		isSettled = true
		for clause := notation.FirstResult; clause >= notation.Rows && isSettled; clause-- {
			if gain := c.gains[clause]; gain > 0 && !pays(clause, gain) {
				c.allowed.Remove(clause)
				isSettled = false
			}
		}
	}
	c.observe()
	if proposed, gain := w.proposeEntries(); pays(notation.Handles, gain) {
		m.entries.propose(proposed)
	}
	w.body, w.head, w.next = sheet.Sheet{Out: w.body.Out[:0]}, sheet.Sheet{Out: w.head.Out[:0]}, 0
	w.value(t.Root)
	w.body.Fit()
	return Text{Entries: w.head.Out, Body: w.body.Out, Used: w.body.Used | w.head.Used}
}

// Show lets later texts recall a view that another writer wrote, if it is an object.
func (w *Writer) Show(m *Memory, t *tree.Tree, number int) {
	m.init()
	c := &w.chooser
	c.Memory, c.tree, c.number, c.lists = m, t, number, tree.Zeroed(c.lists, t.Lists())
	if t.Kind(t.Root) != tree.Object {
		return
	}
	if list := c.keyList(t.Root); !list.isPlain {
		m.remember(t, t.Root, c.shown(&form{}, nil, c.cluesOf(t.Root, list)))
	}
}

func (w *Writer) proposeEntries() (texts [][]byte, gain costs.Cost) {
	c := &w.chooser
	// A string that starts with an earlier entry costs only its handle and the rest.
	costOf := func(text []byte) costs.Cost {
		if e := c.entries.longest(text, false); e != nil {
			return costs.Handle + costs.Text(text[len(e.text):])
		}
		return costs.Text(text)
	}
	w.strings = w.strings[:0]
	var passages [][]byte
	for i, times := range c.uses {
		id := tree.ID(i)
		if times == 0 || len(c.tree.Content(id)) < costs.ShortestEntry {
			continue
		}
		text, cost := c.tree.Content(id), c.costs.Spelled(id)
		if e := c.entries.longest(text, false); e != nil {
			cost = costs.Handle + costs.Text(text[len(e.text):])
		}
		if !notation.HasLines(text) {
			w.strings = append(w.strings, dictionary.Use{String: id, Times: times, Cost: cost})
		} else if saved := costs.EntryGain(cost, int(times)); saved > 0 {
			passages, gain = append(passages, text), gain+saved
		}
	}
	texts, saved := w.dictionary.Propose(c.tree, w.strings, costOf)
	return append(texts, passages...), gain + saved
}

func (w *Writer) value(id tree.ID) {
	switch t := w.chooser.tree; t.Kind(id) {
	case tree.String:
		w.string(id)
	case tree.Array:
		w.body.Byte('[')
		for i, element := range t.Elements(id) {
			if i > 0 {
				w.separate(id, t.Kind(element) == tree.Object)
			}
			w.value(element)
		}
		w.body.Byte(']')
	case tree.Object:
		w.object(id)
	default:
		w.body.Out = append(w.body.Out, t.JSON(id)...)
	}
}

// separate starts a new line in a long container, after a bracket or before a record.
func (w *Writer) separate(container tree.ID, beforeRecord bool) {
	if w.chooser.costs.Spelled(container) > shortContainer && (beforeRecord || w.body.EndsInBracket()) {
		w.body.Line()
	} else {
		w.body.Space()
	}
}

func (w *Writer) object(id tree.ID) {
	f := &w.chooser.forms[w.next]
	w.next++
	if f.name != "" {
		w.body.Text(f.name)
		w.body.Byte(':')
	}
	keys, values := w.chooser.tree.Members(id)
	switch {
	case f.isSpread:
		w.spread(id, f)
	case f.base != nil:
		w.row(id, f.base)
	default:
		w.body.Byte('{')
		for i, key := range keys {
			if i > 0 {
				w.separate(id, false)
			}
			w.member(key, values[i])
		}
		w.body.Byte('}')
	}
}

// isNamedBy reports whether the next value is an object whose name can stand for its key.
func (w *Writer) isNamedBy(key, value tree.ID) bool {
	if w.chooser.tree.Kind(value) != tree.Object {
		return false
	}
	f := &w.chooser.forms[w.next]
	return f.name != "" && f.name == string(w.chooser.tree.Content(key))
}

// showsKey reports whether the next value starts with a name that is its key.
func (w *Writer) showsKey(key, value tree.ID) bool {
	if w.chooser.tree.Kind(value) != tree.Object {
		return false
	}
	f, name := &w.chooser.forms[w.next], w.chooser.tree.Content(key)
	return f.name == string(name) || f.base != nil && f.base.name == string(name)
}

func (w *Writer) member(key, value tree.ID) {
	if !w.isNamedBy(key, value) {
		w.body.Out = append(notation.AppendKeyPiece(w.body.Out, w.chooser.tree.Content(key)), '=')
	}
	w.value(value)
}

func (w *Writer) spread(id tree.ID, f *form) {
	keys, values := w.chooser.tree.Members(id)
	w.body.Text("{...")
	w.body.Text(f.base.name)
	w.body.Used.Add(notation.Spreads)
	if f.base.name == "#1" {
		w.body.Used.Add(notation.FirstResult)
	}
	for _, s := range f.steps {
		w.separate(id, false)
		if s.dropped == nil {
			w.member(keys[s.member], values[s.member])
			continue
		}
		w.body.Out = append(notation.AppendKeyPiece(w.body.Out, s.dropped), "=-"...)
		w.body.Used.Add(notation.Drops)
	}
	w.body.Byte('}')
}

// row labels the values of a wide row that do not say what they are: numbers, booleans and the like.
func (w *Writer) row(id tree.ID, model *object) {
	t := w.chooser.tree
	keys, values := t.Members(id)
	w.body.Text(model.name)
	w.body.Byte('(')
	w.body.Used.Add(notation.Rows)
	isMute := func(i int) bool {
		return i < len(values) && (t.Kind(values[i]) < tree.String || t.Size(values[i]) == len(`""`))
	}
	unlabelled := 0
	for i, value := range values {
		if i > 0 {
			w.body.Space()
		}
		unlabelled++
		isAmongMutes := isMute(i) && (isMute(i+1) || i > 0 && isMute(i-1))
		if w.showsKey(keys[i], value) {
			unlabelled = 0
		}
		if key := t.Content(keys[i]); len(keys) > widestBareRow && (isAmongMutes || unlabelled > widestBareRow) && notation.IsBare(key) {
			w.body.Out = append(append(w.body.Out, key...), '=')
			unlabelled = 0
		}
		w.value(value)
	}
	w.body.Byte(')')
}

func (w *Writer) string(id tree.ID) {
	c := &w.chooser
	text := c.tree.Content(id)
	var e *entry
	if len(text) >= costs.ShortestEntry {
		e = c.entries.longest(text, false)
	}
	if e == nil && c.costs.IsBareString(id) {
		w.body.Out = append(w.body.Out, text...)
		return
	}
	w.declare(e)
	stringFrom(&w.body, e, text)
}

// declare gives an entry its handle and its line, at its first use.
func (w *Writer) declare(e *entry) {
	if e == nil || e.handle != 0 {
		return
	}
	all := &w.chooser.entries
	base := all.longest(e.text, true)
	w.declare(base)
	all.count++
	e.handle = all.count
	w.head.Out = append(notation.AppendHandle(w.head.Out, uint32(e.handle-1)), ' ')
	stringFrom(&w.head, base, e.text)
	w.head.Line()
	w.head.Used.Add(notation.Handles)
}

// stringFrom writes a string that starts with an entry, which may be nil.
func stringFrom(s *sheet.Sheet, e *entry, text []byte) {
	if e == nil {
		s.Piece(text, notation.IsMisreadable(text), true)
		return
	}
	s.Out = notation.AppendHandle(s.Out, uint32(e.handle-1))
	if rest := text[len(e.text):]; len(rest) > 0 {
		s.Piece(rest, lex.IsLetter(rest[0]), false)
	}
}
