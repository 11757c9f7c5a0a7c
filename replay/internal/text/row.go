package text

import (
	"math"

	"github.com/pith/pith/schemas"
)

// unlabelled is the target of an item that has no label. It lies past every field.
const unlabelled = math.MaxInt32

// source is a value in an unfinished row that a derived field may read.
type source struct {
	field int32
	out   span
}

// row writes one object of shape s, which lies depth deep. It stops at the
// first byte after an item that is not a space.
func (d *decoder) row(s *shape, p, depth int, hasItem bool) int {
	d.reach(p, depth)
	d.out = append(d.out, '{')
	fields, base := d.fields, len(d.sources)
	for i := s.first; ; {
		item, target, bareEnd := p, unlabelled, p
		if hasItem {
			bareEnd = d.skipBare(p)
			if equals := d.labelEnd(s, bareEnd); d.src[equals] == '=' && equals > p {
				if target = d.labelled(d.src[p:equals], i, s.last); target == noField {
					d.refuseLabel(s, p, equals)
				}
				p = equals + 1
				bareEnd = d.skipBare(p)
			}
		}
		absent := bareEnd == p+1 && d.src[p] == '-' && endsItem[d.src[bareEnd]]

		// Write the fields before the one that takes the item, and then its key.
		var f *field
		for ; ; i++ {
			from := &fields[i]
			i = min(int(from.stop), target)
			f, from.ranTo = &fields[i], max(from.ranTo, int32(i))
			takesItem := i == target || f.kind == positional
			run := span{from.template.start, f.template.end}
			if i == target || takesItem && absent {
				run.end = f.template.start
			}
			d.put(item, d.template, run)
			if takesItem {
				break
			}
			if f.kind == shapeEnd {
				if hasItem {
					d.refuseItem(s, item)
				}
				f.supplied, d.sources = true, d.sources[:base]
				d.closeWith('}')
				return p
			}
			d.supply(i, base, item, depth)
		}
		if !hasItem || target != unlabelled && i != target {
			d.failUnlessCut(schemas.CodeBadRow, item, "this row of %s has no item for %.80s", s.name.of(d.src), f.key.of(d.src))
		}

		if absent {
			p = bareEnd
		} else {
			if i == target {
				d.put(item, d.snippets, f.name)
			}
			start := len(d.out)
			p = d.scannedValue(p, bareEnd, depth+int(f.level))
			f.given = true
			d.endMember(f, i, start)
		}
		if c := d.src[p]; !endsItem[c] {
			d.refuseItemEnd(s, item, p, target)
		} else if hasItem = c == ' '; hasItem {
			p++
		}
		i = int(f.next)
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
		d.reach(p, depth+height(value))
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

// height returns how deep a canonical value nests.
func height(value []byte) (deepest int) {
	if value[0] != '[' && value[0] != '{' {
		return 0
	}
	for i, depth, quoted := 0, 0, false; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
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

func (d *decoder) refuseItemEnd(s *shape, item, end, target int) {
	if c := d.src[end-1]; d.src[end] == '=' && target == unlabelled && !endsItem[c] {
		d.refuseLabel(s, item, end)
	}
	d.unexpected(end, "a space or the end of the row")
}
