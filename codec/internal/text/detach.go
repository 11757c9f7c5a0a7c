package text

import (
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/pith/pith/codec/internal/source"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/schemas"
)

// Detach returns a text that shows handles for the view's opaque IDs, and the key that holds them.
func (e *Encoder) Detach(src source.Source, binding schemas.Binding, withLegend bool) (text, key []byte) {
	e.planner.choose(src.Tree, withLegend, true)
	// Which IDs the text spells is known only once it is written, so the first
	// writing collects them and the second has their handles.
	handleOf := map[string]uint32{}
	e.write(src, handleOf)
	ids := make([]string, 0, len(handleOf))
	for id := range handleOf {
		ids = append(ids, id)
	}
	slices.Sort(ids)

	digest := schemas.Sum(binding, src.View)
	key = strconv.AppendInt([]byte("pithkey"), schemas.FirstVersion, 10)
	key = hex.AppendEncode(append(key, ' '), digest[:])
	key = append(strconv.AppendInt(append(key, ' '), int64(len(ids)), 10), '\n')
	for i, id := range ids {
		handleOf[id] = uint32(i)
		key = append(append(append(notation.AppendHandleFrom('A', key, uint32(i)), ' '), id...), '\n')
	}
	w := e.write(src, handleOf)
	return w.under(appendHeader(nil, src, binding, digest, len(ids)), withLegend), key
}

// detachedPieces writes text with a handle for each opaque ID, unless it has none.
func (w *writer) detachedPieces(text []byte, mustQuote bool) (wrote bool) {
	at := 0
	for start, end := range notation.OpaqueIDs(text) {
		if start > at {
			w.plainPiece(text[at:start], mustQuote && at == 0)
		}
		handle, known := w.handleOf[string(text[start:end])]
		if !known {
			w.handleOf[string(text[start:end])] = 0
		}
		w.out, at = notation.AppendHandleFrom('A', w.out, handle), end
		w.used.Add(notation.DetachedIDs)
	}
	if 0 < at && at < len(text) {
		w.plainPiece(text[at:], false)
	}
	return at > 0
}
