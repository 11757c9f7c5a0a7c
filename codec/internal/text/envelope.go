package text

import (
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/source"
	"github.com/pith/pith/codec/internal/tree"
	"github.com/pith/pith/schemas"
)

// Encoder writes text projections, and reuses its memory from one to the next.
type Encoder struct {
	plan    plan
	scratch []byte
}

// Encode returns the text projection of a view.
func (e *Encoder) Encode(src source.Source, binding schemas.Binding, withLegend bool) []byte {
	digest := src.StartDigest(binding)
	e.plan.choose(src.Tree, withLegend, false)
	w := e.write(src, nil)
	return w.under(appendHeader(make([]byte, 0, 1024), src, binding, digest(), 0), withLegend)
}

// write spells all that follows the legend.
func (e *Encoder) write(src source.Source, handleOf map[string]uint32) writer {
	// Pages that are never written cost nothing, and growing would leave garbage.
	if likely := len(src.Tree.Text) + len(src.Layout.Exceptions) + 64; cap(e.scratch) < likely {
		e.scratch = make([]byte, 0, likely)
	}
	w := writer{plan: &e.plan, out: e.scratch[:0], handleOf: handleOf}
	w.declarations()
	w.out = append(w.out, "--\n"...)
	w.dictionary()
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
		head = append(head, legend[0]...)
		for c := range clauses {
			if w.used.has(c) {
				head = append(append(head, ' '), legend[c+1]...)
			}
		}
		head = append(head, '\n')
	}
	return slices.Concat(head, w.out)
}

func appendHeader(out []byte, src source.Source, binding schemas.Binding, digest schemas.Digest, detached int) []byte {
	out = strconv.AppendInt(append(out, "pith"...), schemas.Version, 10)
	out = hex.AppendEncode(append(out, ' '), digest[:len(digest)/2])
	out = strconv.AppendInt(append(out, ' '), int64(len(src.View)), 10)
	for _, field := range [...][2]string{{" profile=", binding.Profile}, {" root=", binding.Root}, {" revision=", binding.Revision}} {
		var content []byte
		for _, r := range field[1] {
			content = lex.AppendCanonical(content, r)
		}
		if content != nil {
			out = appendKeyPiece(append(out, field[0]...), content)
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

func (w *writer) declarations() {
	for s := range w.liveShapes() {
		w.out = append(append(w.out, s.name...), '(')
		w.fields(s.fields)
		w.out = append(w.out, ")\n"...)
		w.used.add(shapes)
	}
}

func (w *writer) fields(fields []field) {
	start := len(w.out)
	for i := range fields {
		f := &fields[i]
		if f.kind == omitted {
			continue
		}
		if len(w.out) > start {
			w.byte(' ')
		}
		w.out = appendKeyPiece(w.out, w.tree.Content(f.key))
		switch f.kind {
		case positional, omitted:
		case defaulted:
			w.byte('=')
			w.valueOrAbsence(f.value)
			w.used.add(defaults)
		case derived:
			w.derivation(f.derivation)
		case group:
			w.byte('{')
			w.fields(f.fields)
			w.byte('}')
			w.used.add(groups)
		}
	}
}

func (w *writer) derivation(d *derivation) {
	w.byte('=')
	// With no text around it, a number would be copied and not made a string.
	if len(d.before) > 0 || !d.isCopy && len(d.after) == 0 {
		w.out = appendKeyPiece(w.out, d.before)
	}
	w.out = append(append(append(w.out, "${"...), d.from.label...), '}')
	if len(d.after) > 0 {
		w.out = appendKeyPiece(w.out, d.after)
	}
	w.used.add(defaults)
	w.used.add(derivations)
}

func (w *writer) dictionary() {
	for i, e := range w.entries {
		w.out = append(appendHandle(w.out, uint32(i)), ' ')
		if e.node == tree.None {
			w.spellPhrase(e.phrase, true)
		} else {
			w.spell(e.node)
		}
		w.byte('\n')
		w.used.add(handles)
	}
}
