package text

import (
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/tree"
)

func (w *writer) declarations() {
	for i := range w.plan.Shapes {
		s := &w.plan.Shapes[i]
		w.out = append(append(w.out, s.Name...), '(')
		w.fields(s.Fields)
		w.out = append(w.out, ")\n"...)
		w.used.Add(notation.Shapes)
	}
}

func (w *writer) fields(fields []plan.Field) {
	for i := range fields {
		f := &fields[i]
		if i > 0 {
			w.byte(' ')
		}
		w.out = notation.AppendKeyPiece(w.out, w.tree.Content(f.Key))
		switch f.Kind {
		case plan.Positional:
		case plan.Defaulted:
			w.byte('=')
			w.valueOrAbsence(f.Default)
			w.used.Add(notation.Defaults)
		case plan.Derived:
			w.derivation(f)
		case plan.Group:
			w.byte('{')
			w.fields(f.Fields)
			w.byte('}')
			w.used.Add(notation.Groups)
		}
	}
}

func (w *writer) derivation(f *plan.Field) {
	rule := &f.Rule
	w.byte('=')
	// With no text around it, a number would be copied and not made a string.
	if len(rule.Before) > 0 || !rule.IsCopy && len(rule.After) == 0 {
		w.out = notation.AppendKeyPiece(w.out, rule.Before)
	}
	w.out = append(append(append(w.out, "${"...), f.Origin.Label...), '}')
	if len(rule.After) > 0 {
		w.out = notation.AppendKeyPiece(w.out, rule.After)
	}
	w.used.Add(notation.Defaults)
	w.used.Add(notation.Derivations)
}

func (w *writer) entries() {
	var text []byte
	for i, e := range w.plan.Entries {
		w.handle(uint32(i + 1))
		w.byte(' ')
		if e.Node == tree.None {
			text = append(text[:0], e.Text...)
			w.stringFrom(e.Base, text)
		} else {
			w.spell(e.Node)
		}
		w.byte('\n')
		w.used.Add(notation.Handles)
	}
}
