package text

import (
	"math"

	"github.com/pith/pith/replay/internal/nesting"
	"github.com/pith/pith/schemas"
)

// unlabelled is the target of an item that has no label. It lies past every field.
const unlabelled = math.MaxInt32

// source is a value in an unfinished row that a derived field may read.
type source struct {
	field int32
	out   span
}

// row is an object that is being written.
type row struct {
	*shape
	depth   int
	sources int // where its own start among the decoder's
}

// row writes one object of shape s, which lies depth deep. It stops at the
// first byte after an item that is not a space.
func (d *decoder) row(s *shape, p, depth int, hasItem bool) int {
	d.reach(p, depth)
	d.out = append(d.out, '{')
	r := row{shape: s, depth: depth, sources: len(d.sources)}
	i := s.first
	for ; hasItem; p++ {
		item, bareEnd := p, d.skipBare(p)
		f, absent := &d.fields[i], false
		if f.leadsToItem && d.src[bareEnd] != '=' && d.src[p] != '-' {
			// Most items are values for a positional field that is one copy away.
			d.put(p, d.template, f.run)
			f.ranTo, i = f.stop, int(f.stop)
		} else {
			i, p, bareEnd, absent = d.place(&r, i, p, bareEnd)
		}
		if f = &d.fields[i]; absent {
			p = bareEnd
		} else {
			start := len(d.out)
			p = d.scannedValue(p, bareEnd, depth+int(f.level))
			f.given = true
			d.endMember(f, i, start)
		}
		i = int(f.next)
		if p = d.skipFold(p); d.src[p] != ' ' {
			c := d.src[p]
			if !endsItem[c] {
				d.refuseItemEnd(s, item, p)
			}
			break
		}
	}
	if f := &d.fields[i]; int(f.stop) == s.last {
		d.put(p, d.template, f.run)
		f.ranTo = f.stop
	} else if i = d.fill(&r, i, unlabelled, p); i != s.last {
		d.refuseMissing(s, i, p)
	}
	s.used, d.sources = true, d.sources[:r.sources]
	d.closeWith('}')
	return p
}

// place finds the field, from i on, that takes the item at p, and writes all
// that comes before the item's value. It returns the value's start and the end
// of its bare characters.
func (d *decoder) place(r *row, i, p, bareEnd int) (index, value, valueBareEnd int, absent bool) {
	item, target := p, unlabelled
	if equals := d.labelEnd(r.shape, bareEnd); d.src[equals] == '=' && equals > p {
		if target = d.labelled(d.src[p:equals], i, r.last); target == noField {
			d.refuseLabel(r.shape, p, equals)
		}
		p = equals + 1
		bareEnd = d.skipBare(p)
	}
	switch i = d.fill(r, i, target, item); {
	case i == r.last:
		d.refuseItem(r.shape, item)
	case i != target && target != unlabelled:
		d.refuseMissing(r.shape, i, item)
	}
	if absent = bareEnd == p+1 && d.src[p] == '-' && endsItem[d.src[bareEnd]]; !absent {
		d.put(item, d.snippets, d.fields[i].name)
	}
	return i, p, bareEnd, absent
}

// fill writes the fields from i on that need no item. It returns the first that
// it did not write: target, a positional field or the end of the shape.
func (d *decoder) fill(r *row, i, target, p int) int {
	for ; ; i++ {
		from := &d.fields[i]
		i = min(int(from.stop), target)
		f := &d.fields[i]
		from.ranTo = max(from.ranTo, int32(i))
		if i == target || f.kind == positional || f.kind == shapeEnd {
			if from != f {
				d.put(p, d.template, span{from.run.start, f.run.start})
			}
			return i
		}
		d.put(p, d.template, from.run)
		d.supply(i, r.sources, p, r.depth)
	}
}

var endsItem = byteSet(func(c byte) bool { return c == ' ' || c == '\n' || c == ')' || c == ']' || c == '}' })

// labelEnd returns where an item's label would end, given where its first bare characters do.
func (d *decoder) labelEnd(s *shape, p int) int {
	if s.quotedLabels {
		return d.quotedLabelEnd(p)
	}
	return p
}

func (d *decoder) quotedLabelEnd(p int) int {
	for d.src[p] == '"' && !d.has(p, rawQuotes) {
		if p = d.skipQuoted(p); d.src[p] == '"' {
			p = d.skipBare(p + 1)
		}
	}
	return p
}

// supply finishes the stop at index, which takes no item. The row's sources start at base.
func (d *decoder) supply(index, base, p, depth int) {
	f, start := &d.fields[index], len(d.out)
	switch f.kind {
	case groupEnd:
		d.reach(p, depth+int(f.level))
		d.closeWith('}')
	case lazyDefault:
		d.lazyValue(&f.value, p, depth+int(f.level))
	default:
		d.derive(f, base, p, depth+int(f.level))
	}
	f.supplied = true
	d.endMember(f, index, start)
}

func (d *decoder) endMember(f *field, index, start int) {
	if f.isSource {
		d.sources = append(d.sources, source{int32(index), spanOf(start, len(d.out))})
	}
	d.out = append(d.out, ',')
}

func (d *decoder) derive(f *field, base, p, depth int) {
	var value []byte
	for _, s := range d.sources[base:] {
		if s.field == f.source {
			value = s.out.of(d.out)
			break
		}
	}
	switch {
	case value == nil:
		d.refuseSource(f, p, "is absent")
	case f.kind == copied:
		d.room(p, len(value))
		d.reach(p, depth+nesting.Depth(value))
		d.out = append(d.out, value...)
		return
	case value[0] == '"':
		value = value[1 : len(value)-1]
	case value[0] != '-' && !isDigit(value[0]):
		d.refuseSource(f, p, "is neither a string nor a number")
	}
	d.room(p, f.before.len()+len(value)+f.after.len())
	d.out = append(d.out, '"')
	d.out = append(d.out, f.before.of(d.snippets)...)
	d.out = append(d.out, value...)
	d.out = append(d.out, f.after.of(d.snippets)...)
	d.out = append(d.out, '"')
}

func (d *decoder) refuseSource(f *field, p int, fault string) {
	d.fail(schemas.CodeBadRow, p, "%.80s is derived from %.80s, which %s in this row", f.key.of(d.src), d.fields[f.source].key.of(d.src), fault)
}

func (d *decoder) refuseLabel(s *shape, p, end int) {
	d.fail(schemas.CodeBadRow, p, "no field that is still to come in this row of %s has the label %.80q", s.name.of(d.src), d.src[p:end])
}

// refuseItem refuses the item at p, which no field is left to take.
func (d *decoder) refuseItem(s *shape, p int) {
	if c := d.src[p]; !startsPiece(c) && c != '[' && c != '{' {
		d.unexpected(p, "an item")
	}
	if d.skipBare(p) == d.end {
		d.unexpected(d.end, "= after a label")
	}
	d.fail(schemas.CodeBadRow, p, "this row has more items than %s has fields to take them", s.name.of(d.src))
}

func (d *decoder) refuseMissing(s *shape, index, p int) {
	d.failUnlessCut(schemas.CodeBadRow, p, "this row of %s has no item for %.80s", s.name.of(d.src), d.fields[index].key.of(d.src))
}

func (d *decoder) refuseItemEnd(s *shape, item, end int) {
	if d.src[end] == '=' && d.quotedLabelEnd(d.skipBare(item)) == end {
		d.refuseLabel(s, item, end)
	}
	d.unexpected(end, "a space or the end of the row")
}
