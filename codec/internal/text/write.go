package text

import (
	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	// A container that costs less than this stays on one line.
	shortContainer = 20 * costs.Token
	longestLine    = 400
	// Raw pieces start once they would have spared this many escapes, which pays for their clause.
	escapesForRaw = 10
)

// writer spells values as a plan says, and notes the clauses that it uses.
type writer struct {
	tree  *tree.Tree
	costs *costs.Estimate
	plan  *plan.Plan
	out   []byte
	used  notation.Clauses
	// escapes counts those that raw pieces would have spared so far.
	escapes int
	// origins is a stack of the values that the derived fields of open rows read.
	origins []tree.ID
	// handleOf numbers the opaque IDs. It is nil unless they are detached.
	handleOf map[string]uint32
}

func (w *writer) byte(c byte) { w.out = append(w.out, c) }

// value writes a value or its handle.
func (w *writer) value(id tree.ID) {
	switch entry := w.plan.Nodes[id].Entry; {
	case w.tree.Kind(id) == tree.String:
		w.string(id, false)
	case entry != 0:
		w.handle(entry)
	default:
		w.spell(id)
	}
}

// spell writes out a value that is no string.
func (w *writer) spell(id tree.ID) {
	kind := w.tree.Kind(id)
	if kind == tree.Folded {
		t := w.tree.Unfold(id)
		w.plain(t, t.Root)
		return
	}
	if kind < tree.Array {
		w.out = append(w.out, w.tree.JSON(id)...)
		return
	}
	if s := w.shapeOf(id); s != nil {
		w.out = append(append(w.out, s.Name...), '(')
		w.row(s, id)
		w.byte(')')
		return
	}

	children := w.tree.Children(id)
	var keys []tree.ID
	opening, closing, form := byte('['), byte(']'), notation.Tables
	if kind == tree.Object {
		keys, opening, closing, form = w.tree.Keys(w.tree.List(id)), '{', '}', notation.Maps
	}
	var table *plan.Shape
	if w.plan.Nodes[id].IsTable {
		table = w.shapeOf(children[0])
		w.out = append(w.out, table.Name...)
		w.used.Add(form)
	}
	w.byte(opening)
	isLong := w.costs.Spelled(id) > shortContainer || w.tree.Size(id) > longestLine ||
		id == w.tree.Root && w.tree.Values > 1
	for i, child := range children {
		switch {
		case i == 0:
		case table != nil, isLong && (endsRecord(w.out) || keys == nil && w.isSpelledObject(child)):
			w.byte('\n')
		default:
			w.byte(' ')
		}
		if keys != nil {
			w.string(keys[i], true)
			w.byte('=')
		}
		if table != nil {
			w.row(table, child)
		} else {
			w.value(child)
		}
	}
	w.byte(closing)
}

// plain writes a value of an unfolded tree, of which the plan knows nothing.
func (w *writer) plain(t *tree.Tree, id tree.ID) {
	switch text := t.JSON(id); t.Kind(id) {
	case tree.String:
		w.piece(t.Content(id), notation.IsMisreadable(t.Content(id)))
	case tree.Array, tree.Object:
		w.byte(text[0])
		for i, child := range t.Children(id) {
			if i > 0 {
				w.byte(' ')
			}
			if t.Kind(id) == tree.Object {
				w.piece(t.Content(t.Keys(t.List(id))[i]), false)
				w.byte('=')
			}
			w.plain(t, child)
		}
		w.byte(text[len(text)-1])
	default:
		w.out = append(w.out, text...)
	}
}

// endsRecord reports whether the text ends in a bracket, after which a line end costs no more than a space.
func endsRecord(out []byte) bool {
	last := out[len(out)-1]
	return last == ')' || last == ']' || last == '}'
}

func (w *writer) isSpelledObject(id tree.ID) bool {
	return w.tree.Kind(id) == tree.Object && w.plan.Nodes[id].Entry == 0
}

func (w *writer) shapeOf(id tree.ID) *plan.Shape {
	number := w.plan.Nodes[id].Shape
	if number == 0 {
		return nil
	}
	return &w.plan.Shapes[number-1]
}

func (w *writer) row(s *plan.Shape, object tree.ID) {
	origins := len(w.origins)
	for range s.Origins {
		w.origins = append(w.origins, tree.None)
	}
	w.items(s.Fields, object, len(w.out), origins-1)
	w.origins = w.origins[:origins]
}

// items writes the members of an object that its fields do not supply. The row
// starts at start in the text, and its slots count from origins.
func (w *writer) items(fields []plan.Field, object tree.ID, start, origins int) {
	keys, values := w.tree.Members(object)
	next := 0
	for i := range fields {
		f, value := &fields[i], tree.None
		if next < len(keys) && keys[next] == f.Key {
			value = values[next]
			next++
		}
		if f.Slot != 0 {
			w.origins[origins+f.Slot] = value
		}
		switch {
		case f.Kind == plan.Defaulted && value == f.Default:
		case f.Kind == plan.Derived && f.Rule.Gives(w.tree, w.origins[origins+f.Origin.Slot], value):
		case f.Kind == plan.Group && plan.Fits(w.tree, value, f.Keys):
			w.items(f.Fields, value, start, origins)
		default:
			if len(w.out) > start {
				w.byte(' ')
			}
			if f.Kind != plan.Positional || f.AlwaysLabelled {
				w.out = append(append(w.out, f.Label...), '=')
			}
			w.valueOrAbsence(value)
		}
	}
}

func (w *writer) valueOrAbsence(id tree.ID) {
	if id == tree.None {
		w.byte('-')
		w.used.Add(notation.Absences)
	} else {
		w.value(id)
	}
}

// handle writes the handle of an entry, which counts from 1.
func (w *writer) handle(entry uint32) { w.out = notation.AppendHandle(w.out, entry-1) }

func (w *writer) string(id tree.ID, isKey bool) {
	content := w.tree.Content(id)
	switch entry := w.plan.Nodes[id].Entry; {
	case entry == 0 && w.costs.IsBareString(id):
		w.out = append(w.out, content...)
	case entry == 0 && isKey && !w.costs.HoldsID(id):
		w.out = notation.AppendKeyPiece(w.out, content)
	default:
		w.stringFrom(entry, content)
	}
}

// stringFrom writes a string that starts with an entry, or with none if that is 0.
func (w *writer) stringFrom(entry uint32, text []byte) {
	if entry == 0 {
		w.piece(text, notation.IsMisreadable(text))
		return
	}
	w.handle(entry)
	if rest := text[len(w.plan.Entries[entry-1].Text):]; len(rest) > 0 {
		w.piece(rest, lex.IsLetter(rest[0]))
	}
}

func (w *writer) piece(text []byte, mustQuote bool) {
	if w.handleOf == nil || !w.detachedPieces(text, mustQuote) {
		w.plainPiece(text, mustQuote)
	}
}

func (w *writer) plainPiece(text []byte, mustQuote bool) {
	needs := notation.NeedsOf(text)
	if !mustQuote && notation.IsBareWith(text, needs) {
		w.out = append(w.out, text...)
		return
	}
	// An escape or two read better than a broken line.
	if escapes := notation.RawSavings(text, needs); escapes > 2 {
		if w.escapes += escapes; w.escapes >= escapesForRaw {
			w.out = notation.AppendRaw(w.out, text)
			w.used.Add(notation.RawStrings)
			return
		}
	}
	w.out = notation.AppendQuoted(w.out, text, needs)
}
