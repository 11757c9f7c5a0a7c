package text

import (
	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/text/sheet"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	// A container that costs less than this stays on one line.
	shortContainer = 20 * costs.Token
	longestLine    = 400
)

// writer spells values as a plan says, and notes the clauses that it uses.
type writer struct {
	tree  *tree.Tree
	costs *costs.Estimate
	plan  *plan.Plan
	sheet.Sheet
	entryText []byte
	// order is nil where handles follow the plan's order.
	order *useOrder
	// origins is a stack of the values that the derived fields of open rows read.
	origins []tree.ID
	// handleOf numbers the opaque IDs. It is nil unless they are detached.
	handleOf map[string]uint32
}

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
		w.Out = append(w.Out, w.tree.JSON(id)...)
		return
	}
	if s := w.shapeOf(id); s != nil {
		w.Out = append(append(w.Out, s.Name...), '(')
		w.row(s, id)
		w.Byte(')')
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
		w.Out = append(w.Out, table.Name...)
		w.Used.Add(form)
	}
	w.Byte(opening)
	isLong := w.costs.Spelled(id) > shortContainer || w.tree.Size(id) > longestLine ||
		id == w.tree.Root && w.tree.Values > 1
	for i, child := range children {
		switch {
		case i == 0:
		case table != nil, isLong && (w.EndsInBracket() || keys == nil && w.isSpelledObject(child)):
			w.Line()
		default:
			w.Space()
		}
		if keys != nil {
			w.string(keys[i], true)
			w.Byte('=')
		}
		if table != nil {
			w.row(table, child)
		} else {
			w.value(child)
		}
	}
	w.Byte(closing)
}

// plain writes a value of an unfolded tree, of which the plan knows nothing.
func (w *writer) plain(t *tree.Tree, id tree.ID) {
	switch text := t.JSON(id); t.Kind(id) {
	case tree.String:
		w.piece(t.Content(id), notation.IsMisreadable(t.Content(id)), true)
	case tree.Array, tree.Object:
		w.Byte(text[0])
		for i, child := range t.Children(id) {
			if i > 0 {
				w.Space()
			}
			if t.Kind(id) == tree.Object {
				w.piece(t.Content(t.Keys(t.List(id))[i]), false, true)
				w.Byte('=')
			}
			w.plain(t, child)
		}
		w.Byte(text[len(text)-1])
	default:
		w.Out = append(w.Out, text...)
	}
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
	w.items(s.Fields, object, &openRow{origins: origins - 1})
	w.origins = w.origins[:origins]
}

// openRow is a row that is being written.
type openRow struct {
	// origins is where its slots count from.
	origins int
	hasItem bool
	// followsLines says that its latest item took several lines, after which a reader has lost count.
	followsLines bool
}

// items writes the members of an object that its fields do not supply.
func (w *writer) items(fields []plan.Field, object tree.ID, r *openRow) {
	keys, values := w.tree.Members(object)
	next := 0
	for i := range fields {
		f, value := &fields[i], tree.None
		if next < len(keys) && keys[next] == f.Key {
			value = values[next]
			next++
		}
		if f.Slot != 0 {
			w.origins[r.origins+f.Slot] = value
		}
		switch {
		case f.Kind == plan.Defaulted && value == f.Default:
		case f.Kind == plan.Derived && f.Rule.Gives(w.tree, w.origins[r.origins+f.Origin.Slot], value):
		case f.Kind == plan.Group && plan.Fits(w.tree, value, f.Keys):
			w.items(f.Fields, value, r)
		default:
			w.item(f, value, r)
		}
	}
}

func (w *writer) item(f *plan.Field, value tree.ID, r *openRow) {
	if r.hasItem {
		w.RowSpace()
	}
	if f.Kind != plan.Positional || f.AlwaysLabelled || r.followsLines {
		w.Text(f.Label)
		w.Byte('=')
		if f.IsInner && !w.IsVersion1 {
			w.Used.Add(notation.InnerLabels)
		}
	}
	lines := w.Lines
	w.valueOrAbsence(value)
	r.hasItem, r.followsLines = true, w.Lines > lines+1
}

func (w *writer) valueOrAbsence(id tree.ID) {
	if id == tree.None {
		w.Byte('-')
		w.Used.Add(notation.Absences)
	} else {
		w.value(id)
	}
}

// handle writes the handle of an entry, which counts from 1.
func (w *writer) handle(entry uint32) {
	index := entry - 1
	if w.order != nil {
		index = w.order.use(w.plan, entry)
	}
	w.Out = notation.AppendHandle(w.Out, index)
}

func (w *writer) string(id tree.ID, isKey bool) {
	content := w.tree.Content(id)
	switch entry := w.plan.Nodes[id].Entry; {
	case entry == 0 && w.costs.IsBareString(id):
		w.Out = append(w.Out, content...)
	case entry == 0 && isKey && !w.costs.HoldsID(id):
		w.Out = notation.AppendKeyPiece(w.Out, content)
	default:
		w.stringFrom(entry, content)
	}
}

// stringFrom writes a string that starts with an entry, or with none if that is 0.
func (w *writer) stringFrom(entry uint32, text []byte) {
	if entry == 0 {
		w.piece(text, notation.IsMisreadable(text), true)
		return
	}
	w.handle(entry)
	if rest := text[len(w.plan.Entries[entry-1].Text):]; len(rest) > 0 {
		w.piece(rest, lex.IsLetter(rest[0]), false)
	}
}

func (w *writer) piece(text []byte, mustQuote, isWhole bool) {
	if w.handleOf == nil || !w.detachedPieces(text, mustQuote) {
		w.Piece(text, mustQuote, isWhole)
	}
}
