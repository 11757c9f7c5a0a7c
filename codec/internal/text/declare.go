package text

import (
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/tree"
)

func (w *writer) declaration(s *plan.Shape) {
	w.Text(s.Name)
	w.Byte('(')
	w.fields(s.Fields)
	w.Byte(')')
	w.Line()
	w.Used.Add(notation.Shapes)
}

func (w *writer) fields(fields []plan.Field) {
	for i := range fields {
		f := &fields[i]
		if i > 0 {
			w.RowSpace()
		}
		w.Out = notation.AppendKeyPiece(w.Out, w.tree.Content(f.Key))
		switch f.Kind {
		case plan.Positional:
		case plan.Defaulted:
			w.Byte('=')
			w.valueOrAbsence(f.Default)
			w.Used.Add(notation.Defaults)
		case plan.Derived:
			w.derivation(f)
		case plan.Group:
			w.Byte('{')
			w.fields(f.Fields)
			w.Byte('}')
			w.Used.Add(notation.Groups)
		}
	}
}

func (w *writer) derivation(f *plan.Field) {
	rule := &f.Rule
	w.Byte('=')
	// With no text around it, a number would be copied and not made a string.
	if len(rule.Before) > 0 || !rule.IsCopy && len(rule.After) == 0 {
		w.Out = notation.AppendKeyPiece(w.Out, rule.Before)
	}
	w.Out = append(append(append(w.Out, "${"...), f.Origin.Label...), '}')
	if len(rule.After) > 0 {
		w.Out = notation.AppendKeyPiece(w.Out, rule.After)
	}
	w.Used.Add(notation.Defaults)
	w.Used.Add(notation.Derivations)
}

// entry writes the line of an entry, which counts from 1.
func (w *writer) entry(number uint32) {
	e := &w.plan.Entries[number-1]
	w.handle(number)
	w.Byte(' ')
	if e.Node == tree.None {
		w.entryText = append(w.entryText[:0], e.Text...)
		w.stringFrom(e.Base, w.entryText)
	} else {
		w.spell(e.Node)
	}
	w.Line()
	w.Used.Add(notation.Handles)
}
