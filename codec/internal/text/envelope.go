package text

import (
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/source"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/schemas"
)

// Encoder writes text projections, and reuses its memory from one to the next.
type Encoder struct {
	planner planner
	scratch []byte
}

// Encode returns the text projection of a view.
func (e *Encoder) Encode(src source.Source, binding schemas.Binding, withLegend bool) []byte {
	digest := src.StartDigest(binding)
	e.planner.choose(src.Tree, withLegend, false)
	w := e.write(src, nil)
	return w.under(appendHeader(make([]byte, 0, 1024), src, binding, digest(), 0), withLegend)
}

// write spells all that follows the legend.
func (e *Encoder) write(src source.Source, handleOf map[string]uint32) writer {
	// Pages that are never written cost nothing, and growing would leave garbage.
	if likely := len(src.Tree.Text) + len(src.Layout.Exceptions) + 64; cap(e.scratch) < likely {
		e.scratch = make([]byte, 0, likely)
	}
	w := writer{tree: src.Tree, costs: &e.planner.estimate, plan: &e.planner.plan, out: e.scratch[:0], handleOf: handleOf}
	w.declarations()
	w.out = append(w.out, "--\n"...)
	w.entries()
	w.out = append(w.out, "--\n"...)
	w.value(src.Tree.Root)
	w.byte('\n')
	if len(src.Layout.Exceptions) > 0 {
		w.out = append(append(append(w.out, "layout "...), src.Layout.Exceptions...), '\n')
	}
	e.scratch = w.out
	return w
}

// under returns the whole text, in memory of its own.
func (w *writer) under(head []byte, withLegend bool) []byte {
	if withLegend {
		head = notation.AppendLegend(head, w.used)
	}
	return slices.Concat(head, w.out)
}

func appendHeader(out []byte, src source.Source, binding schemas.Binding, digest schemas.Digest, detached int) []byte {
	out = strconv.AppendInt(append(out, "pith"...), schemas.FirstVersion, 10)
	out = hex.AppendEncode(append(out, ' '), digest[:len(digest)/2])
	out = strconv.AppendInt(append(out, ' '), int64(len(src.View)), 10)
	for _, field := range [...][2]string{{" profile=", binding.Profile}, {" root=", binding.Root}, {" revision=", binding.Revision}} {
		var content []byte
		for _, r := range field[1] {
			content = lex.AppendCanonical(content, r)
		}
		if content != nil {
			out = notation.AppendKeyPiece(append(out, field[0]...), content)
		}
	}
	if src.Tree.Values > 1 {
		out = strconv.AppendInt(append(out, " values="...), int64(src.Tree.Values), 10)
	}
	if src.Layout.Rules != "" {
		out = append(append(out, " layout="...), src.Layout.Rules...)
	}
	if detached > 0 {
		out = strconv.AppendInt(append(out, " detached="...), int64(detached), 10)
	}
	return append(out, '\n')
}
