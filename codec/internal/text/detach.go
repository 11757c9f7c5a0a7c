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
func (e *Encoder) Detach(src source.Source, opts Options) (text, key []byte) {
	e.planner.choose(src.Tree, opts.owed(), true, nil)
	// Which IDs the text spells is known only once it is written, so the first
	// writing collects them and the second has their handles.
	handleOf := map[string]uint32{}
	e.write(src, opts, handleOf)
	ids := make([]string, 0, len(handleOf))
	for id := range handleOf {
		ids = append(ids, id)
	}
	slices.Sort(ids)

	digest := schemas.Sum(opts.Binding, src.View)
	key = strconv.AppendInt([]byte("pithkey"), schemas.FirstVersion, 10)
	key = hex.AppendEncode(append(key, ' '), digest[:])
	key = append(strconv.AppendInt(append(key, ' '), int64(len(ids)), 10), '\n')
	for i, id := range ids {
		handleOf[id] = uint32(i)
		key = append(append(append(notation.AppendHandleFrom('A', key, uint32(i)), ' '), id...), '\n')
	}
	return e.write(src, opts, handleOf).withHeader(src, opts, digest, len(ids)), key
}

// detachedPieces writes text with a handle for each opaque ID, unless it has none.
func (w *writer) detachedPieces(text []byte, mustQuote bool) (wrote bool) {
	at := 0
	for start, end := range notation.OpaqueIDs(text) {
		if start > at {
			w.Piece(text[at:start], mustQuote && at == 0, false)
		}
		handle, known := w.handleOf[string(text[start:end])]
		if !known {
			w.handleOf[string(text[start:end])] = 0
		}
		w.Out, at = notation.AppendHandleFrom('A', w.Out, handle), end
		w.Used.Add(notation.DetachedIDs)
	}
	if 0 < at && at < len(text) {
		w.Piece(text[at:], false, false)
	}
	return at > 0
}
