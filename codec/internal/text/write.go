package text

import (
	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	// A container that costs less than this stays on one line.
	shortContainer = 20 * token
	longestLine    = 400
	// Raw pieces start once they would have spared this many escapes, which pays for their clause.
	escapesForRaw = 10
)

// writer spells values as a plan says, and notes the clauses that it uses.
type writer struct {
	*plan
	out     []byte
	used    clauseSet
	escapes int
	// handleOf numbers the opaque IDs. It is nil unless they are detached.
	handleOf map[string]uint32
}

func (w *writer) byte(c byte) { w.out = append(w.out, c) }

// value writes a value or its handle.
func (w *writer) value(id tree.ID) {
	switch n := &w.nodes[id]; {
	case w.tree.Kind(id) == tree.String:
		w.string(id, false)
	case n.marks&isEntry != 0:
		w.out = appendHandle(w.out, n.spelling)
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
		w.out = append(append(w.out, s.name...), '(')
		w.row(s, id)
		w.byte(')')
		return
	}

	children := w.tree.Children(id)
	var keys []tree.ID
	opening, closing, form := byte('['), byte(']'), tables
	if kind == tree.Object {
		keys, opening, closing, form = w.tree.Keys(w.tree.List(id)), '{', '}', maps
	}
	var table *shape
	if w.nodes[id].marks&isTable != 0 {
		table = w.shapeOf(children[0])
		w.out = append(w.out, table.name...)
		w.used.add(form)
	}
	w.byte(opening)
	isLong := cost(w.nodes[id].spelled) > shortContainer || w.tree.Size(id) > longestLine || id == w.tree.Root && w.tree.Values > 1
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
		w.piece(t.Content(id), isMisreadable(t.Content(id)))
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
	return w.tree.Kind(id) == tree.Object && w.nodes[id].marks&isEntry == 0
}

func (w *writer) row(s *shape, object tree.ID) {
	base := len(w.items)
	w.appendItems(s.fields, object, false)
	for i, end := base, len(w.items); i < end; i++ {
		if i > base {
			w.byte(' ')
		}
		it := w.items[i]
		if it.field.kind != positional || it.field.labelled {
			w.out = append(append(w.out, it.field.label...), '=')
		}
		w.valueOrAbsence(it.value)
	}
	w.items = w.items[:base]
}

func (w *writer) valueOrAbsence(id tree.ID) {
	if id == tree.None {
		w.byte('-')
		w.used.add(absences)
	} else {
		w.value(id)
	}
}

func (w *writer) string(id tree.ID, isKey bool) {
	n := &w.nodes[id]
	if r := n.spelling; r != 0 && (w.phrases[r].named || w.phrases[r].base != 0) {
		w.phrase(r, !isKey)
	} else if n.marks&isBareString != 0 {
		w.out = append(w.out, w.tree.Content(id)...)
	} else if content := w.tree.Content(id); isKey && w.nodes[id].marks&holdsID == 0 {
		w.out = appendKeyPiece(w.out, content)
	} else {
		w.piece(content, isMisreadable(content))
	}
}

// phrase writes a phrase or its handle. Alone says that it is a whole value.
func (w *writer) phrase(r ref, alone bool) {
	if ph := &w.phrases[r]; ph.named {
		w.out = appendHandle(w.out, ph.handle)
	} else {
		w.spellPhrase(r, alone)
	}
}

func (w *writer) spellPhrase(r ref, alone bool) {
	ph, text := &w.phrases[r], w.text(r)
	base := w.baseOf(ph)
	if base == nil {
		w.piece(text, alone && isMisreadable(text))
		return
	}
	w.out = appendHandle(w.out, base.handle)
	rest := text[base.size():]
	w.piece(rest, lex.IsLetter(rest[0]))
}

func (w *writer) piece(text []byte, mustQuote bool) {
	if w.handleOf == nil || !w.detachedPieces(text, mustQuote) {
		w.plainPiece(text, mustQuote)
	}
}

func (w *writer) plainPiece(text []byte, mustQuote bool) {
	needs := needsOf(text)
	if !mustQuote && isBareWith(text, needs) {
		w.out = append(w.out, text...)
		return
	}
	// An escape or two read better than a broken line.
	if escapes := rawSavings(text, needs); escapes > 2 {
		if w.escapes += escapes; w.escapes >= escapesForRaw {
			w.out = appendRaw(w.out, text)
			w.used.add(rawStrings)
			return
		}
	}
	w.out = appendQuoted(w.out, text, needs)
}
