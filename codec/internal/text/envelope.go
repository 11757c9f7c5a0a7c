package text

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/source"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/recall"
	"github.com/pith/pith/codec/internal/text/sheet"
	"github.com/pith/pith/codec/internal/tree"
	"github.com/pith/pith/schemas"
)

// Encoder writes text projections, and reuses its memory from one to the next.
type Encoder struct {
	planner planner
	recall  recall.Writer
	scratch []byte
}

// Options says how a text is written.
type Options struct {
	Binding  schemas.Binding
	NoLegend bool
	// IsVersion1 is for a reader who knows no later version.
	IsVersion1 bool
}

// owed returns the clauses that the legend would have to spell out if the text used them.
func (o Options) owed() notation.Clauses {
	if o.NoLegend {
		return 0
	}
	return notation.AllClauses
}

// Encode returns the text projection of a view.
func (e *Encoder) Encode(src source.Source, opts Options) []byte {
	digest := src.StartDigest(opts.Binding)
	e.planner.choose(src.Tree, opts.owed(), false, nil)
	return e.write(src, opts, nil).withHeader(src, opts, digest(), 0)
}

// draft is all of a text that follows its legend.
type draft struct {
	sheet.Sheet
	// bodySize is 0 unless an appendix follows the body.
	bodySize int
}

func (e *Encoder) newWriter(t *tree.Tree, extra int) *writer {
	// Pages that are never written cost nothing, and growing would leave garbage.
	if likely := len(t.Text) + extra + 64; cap(e.scratch) < likely {
		e.scratch = make([]byte, 0, likely)
	}
	return &writer{tree: t, costs: &e.planner.estimate, plan: &e.planner.plan, Sheet: sheet.Sheet{Out: e.scratch[:0]}}
}

func (e *Encoder) write(src source.Source, opts Options, handleOf map[string]uint32) draft {
	start := func() *writer {
		w := e.newWriter(src.Tree, len(src.Layout.Exceptions))
		w.handleOf, w.IsVersion1 = handleOf, opts.IsVersion1
		return w
	}
	w, bodySize := start(), 0
	if !opts.IsVersion1 && w.mayHaveLongHead() {
		if bodySize = w.recordsFirst(); bodySize == 0 {
			w = start()
		}
	}
	if bodySize == 0 {
		w.head()
		w.value(src.Tree.Root)
		w.Line()
	}
	w.exceptions(src.Layout.Exceptions)
	return draft{w.Sheet, bodySize}
}

// head writes the declarations and the entries.
func (w *writer) head() {
	for i := range w.plan.Shapes {
		w.declaration(&w.plan.Shapes[i])
	}
	w.Text("--")
	w.Line()
	for i := range w.plan.Entries {
		w.entry(uint32(i + 1))
	}
	w.Text("--")
	w.Line()
}

func (w *writer) exceptions(list []byte) {
	if len(list) == 0 {
		return
	}
	w.Text("layout")
	first, others, _ := bytes.Cut(list, []byte(" "))
	w.Out = append(append(w.Out, ' '), first...)
	for exception := range bytes.FieldsSeq(others) {
		w.RowSpace()
		w.Out = append(w.Out, exception...)
	}
	w.Line()
}

// withHeader returns the whole text, in memory of its own and in the lowest version that can say it.
func (d draft) withHeader(src source.Source, opts Options, digest schemas.Digest, detached int) []byte {
	used := d.Used
	if opts.NoLegend {
		// Version 1 has such labels too, and lacks only their clause.
		used.Remove(notation.InnerLabels)
	}
	out := append(make([]byte, 0, 1024), "pith1"...)
	if d.HasFolds || used.NeedsVersion2() {
		out[len(out)-1] = '2'
	}
	out = hex.AppendEncode(append(out, ' '), digest[:len(digest)/2])
	out = strconv.AppendInt(append(out, ' '), int64(len(src.View)), 10)
	out = appendBinding(out, opts.Binding)
	if src.Tree.Values > 1 {
		out = appendCount(out, "values", src.Tree.Values)
	}
	if src.Layout.Rules != "" {
		out = append(append(out, " layout="...), src.Layout.Rules...)
	}
	out = append(appendCount(appendCount(out, "detached", detached), "body", d.bodySize), '\n')
	if !opts.NoLegend {
		out = notation.AppendLegend(out, used)
	}
	return slices.Concat(out, d.Out)
}

// appendCount appends a field, unless it is 0.
func appendCount(out []byte, name string, count int) []byte {
	if count == 0 {
		return out
	}
	return strconv.AppendInt(append(append(append(out, ' '), name...), '='), int64(count), 10)
}

func appendBinding(out []byte, binding schemas.Binding) []byte {
	for _, field := range [...][2]string{{" profile=", binding.Profile}, {" root=", binding.Root}, {" revision=", binding.Revision}} {
		var content []byte
		for _, r := range field[1] {
			content = lex.AppendCanonical(content, r)
		}
		if content != nil {
			out = notation.AppendKeyPiece(append(out, field[0]...), content)
		}
	}
	return out
}
