package layout

import (
	"math"
	"strings"
)

// nextException moves on to the next exception. After the last, none is ever due.
func (w *writer) nextException() {
	if w.exceptions == "" || w.unread > len(w.exceptions) {
		w.due = math.MaxInt
		return
	}
	w.dueAt = w.unread
	exception, _, _ := strings.Cut(w.exceptions[w.unread:], " ")
	w.unread += len(exception) + 1
	distance, replacement, ok := cutNumber(exception)
	if !ok || distance == 0 && w.dueAt > 0 {
		panic(refuse(w.dueAt, "the layout exception %.40q does not start with a valid distance", exception))
	}
	if distance > len(w.in)-w.due {
		panic(refuse(w.dueAt, "a layout exception lies past the end of the view"))
	}
	w.due, w.replacement = w.due+distance, replacement
}

func (w *writer) misplaced() {
	panic(refuse(w.dueAt, "a layout exception points at byte %d of the canonical form, where no gap or character starts", w.due))
}

func (w *writer) exceptionalGap(i int) gap {
	if w.due != i {
		w.misplaced()
	}
	size, ok := w.gapSize(w.replacement)
	if !ok {
		panic(refuse(w.dueAt, "the layout exception %.40q stands between tokens, but is not a gap", w.replacement))
	}
	w.grow(size)
	from := len(w.out)
	w.out = w.appendGap(w.out, w.replacement)
	g := gapOf(w.out[from:])
	if g.breaks() {
		w.margin = g.text[g.margin:]
	}
	w.nextException()
	return g
}
