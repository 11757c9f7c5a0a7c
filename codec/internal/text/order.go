package text

import (
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/text/sheet"
)

// A client may cut a long text off, so its records have to start early: within 5,000
// tokens if it has over 20,000. These estimates leave room for text that costs more than it seems to.
const (
	longText = 12_000 * costs.Token
	longHead = 3_000 * costs.Token
)

const separator = "--\n"

// useOrder numbers entries as they are first used, so that those of the first records come first.
type useOrder struct {
	// first is the index of the first handle.
	first uint32
	// places holds one more than each entry's place in used.
	places []uint32
	used   []uint32
}

// use returns the index of an entry's handle.
func (o *useOrder) use(p *plan.Plan, entry uint32) uint32 {
	if o.places[entry-1] == 0 {
		if base := p.Entries[entry-1].Base; base != 0 {
			o.use(p, base)
		}
		o.used = append(o.used, entry)
		o.places[entry-1] = uint32(len(o.used))
	}
	return o.first + o.places[entry-1] - 1
}

// exceeds reports whether a text costs more than limit, and reads no more of it than it must.
func exceeds(text []byte, limit costs.Cost) bool {
	const step = 1 << 10
	for ; len(text)*costs.Token > limit && limit >= 0; text = text[min(step, len(text)):] {
		limit -= costs.Text(text[:min(step, len(text))])
	}
	return limit < 0
}

// sections is a written text in its parts, each of whole lines but for the body.
type sections struct {
	declarations, entries [][]byte
	body                  []byte
}

// inUseOrder writes a plan with its handles numbered from first, in the order of their use.
func (w *writer) inUseOrder(first int) (s sections) {
	w.order = &useOrder{first: uint32(first), places: make([]uint32, len(w.plan.Entries))}
	written := func(write func()) []byte {
		start := len(w.Out)
		write()
		return w.Out[start:]
	}
	for i := range w.plan.Shapes {
		s.declarations = append(s.declarations, written(func() { w.declaration(&w.plan.Shapes[i]) }))
	}
	s.body = written(func() {
		w.value(w.tree.Root)
		w.Line()
	})
	s.body = s.body[:len(s.body)-1]
	// Writing an entry may use more.
	for i := 0; i < len(w.order.used); i++ {
		s.entries = append(s.entries, written(func() { w.entry(w.order.used[i]) }))
	}
	return s
}

// split returns the parts that fit before the body, and the rest. A short text is not split.
func (s sections) split(whole []byte) (head, appendix sections) {
	if !exceeds(whole, longText) {
		return s, sections{}
	}
	room := longHead
	fits := func(line []byte) bool {
		if exceeds(line, room) {
			return false
		}
		room -= costs.Text(line)
		return true
	}
	for _, line := range s.declarations {
		if fits(line) {
			head.declarations = append(head.declarations, line)
		} else {
			appendix.declarations = append(appendix.declarations, line)
		}
	}
	fitting := 0
	for fitting < len(s.entries) && fits(s.entries[fitting]) {
		fitting++
	}
	head.entries, appendix.entries, head.body = s.entries[:fitting], s.entries[fitting:], s.body
	return head, appendix
}

func appendLines(out []byte, lines [][]byte) []byte {
	for _, line := range lines {
		out = append(out, line...)
	}
	return out
}

// appendAppendix appends the parts that follow the body, if there are any, and returns the body's size then.
func (w *writer) appendAppendix(out []byte, head, appendix sections) (_ []byte, bodySize int) {
	if len(appendix.declarations)+len(appendix.entries) == 0 {
		return out, 0
	}
	w.Used.Add(notation.Appendix)
	out = appendLines(append(out, "\n"+separator...), appendix.declarations)
	out = appendLines(append(out, separator...), appendix.entries)
	return append(out, "--"...), len(head.body)
}

// mayHaveLongHead estimates from the plan, generously, whether the records of a long text would start late.
func (w *writer) mayHaveLongHead() bool {
	if len(w.tree.Text)*costs.Token <= longText {
		return false
	}
	room := longHead
	var weigh func(fields []plan.Field)
	weigh = func(fields []plan.Field) {
		for i := range fields {
			f := &fields[i]
			room -= w.costs.Spelled(f.Key) + costs.Token + costs.Text(f.Rule.Before) + costs.Text(f.Rule.After)
			if w.plan.Nodes[f.Default].Entry == 0 {
				room -= w.costs.Spelled(f.Default)
			}
			weigh(f.Fields)
		}
	}
	for i := range w.plan.Shapes {
		weigh(w.plan.Shapes[i].Fields)
	}
	for i := 0; i < len(w.plan.Entries) && room >= 0; i++ {
		e := &w.plan.Entries[i]
		w.entryText = append(w.entryText[:0], e.Text[:min(len(e.Text), 2*longHead)]...)
		room -= costs.Entry + w.costs.Spelled(e.Node) + costs.Text(w.entryText)
	}
	return room < 0
}

// recordsFirst writes a text with an appendix and returns the size of its body, or 0 if it needs none.
func (w *writer) recordsFirst() (bodySize int) {
	all := w.inUseOrder(0)
	head, appendix := all.split(w.Out)
	out := append(appendLines(make([]byte, 0, len(w.Out)+32), head.declarations), separator...)
	out = append(append(appendLines(out, head.entries), separator...), head.body...)
	out, bodySize = w.appendAppendix(out, head, appendix)
	w.Sheet = sheet.Sheet{Out: out, Used: w.Used, HasFolds: w.HasFolds}
	w.Line()
	return bodySize
}
