package text

import (
	"bytes"
	"encoding/binary"

	"github.com/pith/pith/schemas"
)

const (
	maxShapeName  = 40
	maxFields     = 1024
	maxGroupDepth = 16
	noField       = -1
)

type shape struct {
	name span // in src
	// first and last index the decoder's fields. The last is a shapeEnd.
	first, last  int
	quotedLabels bool
	used         bool
}

type fieldKind uint8

const (
	// A row that does not name these needs only the template.
	constant fieldKind = iota // a default that is one bare or quoted piece
	optional
	group
	// These are stops: a row has work to do at each.
	positional
	lazyDefault
	derived // a string around another field's value
	copied  // a derived field with nothing around the label
	groupEnd
	shapeEnd
)

// field is one step in writing a row. A group's fields follow it, then a groupEnd.
//
// The template holds what the fields write when a row does not name them:
// "key":value, for a constant, "key":{ for a group, and "key": for a stop. So
// all from one field to the next stop is a single copy.
type field struct {
	kind        fieldKind
	level       uint8  // how many groups enclose it
	isSource    bool   // a derived field reads it
	given       bool   // a row has given it a value
	supplied    bool   // a row has passed this stop without giving it an item
	tag         uint32 // see labelTag
	run         span   // in the template, from here through the stop
	leadsToItem bool   // the stop is positional, and only bare labels can come first
	stop        int32  // the first stop from here on
	ranTo       int32  // the furthest field that a copy from here has ended at
	next        int32  // the field after this one and its own fields
	name        span   // "key": in snippets

	key    span  // as spelled, in src
	parent int32 // the enclosing group, or noField

	value         lazy  // of a default
	source        int32 // of a derived field
	before, after span  // of a derived field, in snippets
}

// declarations reads the shapes, and returns the start of the entries.
func (d *decoder) declarations(p int) int {
	for !d.atSeparator(p) {
		open := d.nameEnd(p)
		if open == p || d.src[open] != '(' {
			d.failUnlessCut(schemas.CodeBadShape, open, "expected a declaration such as name(key key), or a line of --")
		}
		if open-p > maxShapeName {
			d.fail(schemas.CodeBadShape, p, "a shape's name is longer than %d bytes", maxShapeName)
		}
		decl := declaration{decoder: d, shape: shape{name: spanOf(p, open), first: len(d.fields)}}
		d.label = d.label[:0]
		if p = decl.fieldList(open+1, noField, 0); d.src[p] != '\n' {
			d.failUnlessCut(schemas.CodeBadShape, p, "expected a line end after the declaration")
		}
		decl.last = len(d.fields) - 1
		d.compile(&decl.shape)
		if d.isTaken(decl.name.of(d.src)) {
			d.fail(schemas.CodeDuplicateShape, int(decl.name.start), "the shape %s is declared twice", decl.name.of(d.src))
		}
		if d.shapeIndex == nil {
			d.shapeIndex = map[string]int{}
		}
		d.shapeIndex[string(decl.name.of(d.src))] = len(d.shapes)
		d.shapes = append(d.shapes, decl.shape)
		p++
	}
	return p + len(separator)
}

// nameEnd returns the end of the name at p, which may be empty.
func (d *decoder) nameEnd(p int) int {
	end := p
	for c := d.src[end]; isLetter(c) || c == '_' || end > p && isDigit(c); c = d.src[end] {
		end++
	}
	return end
}

// isTaken reports whether a shape or an object has the name.
func (d *decoder) isTaken(name []byte) bool {
	_, isShape := d.shapeIndex[string(name)]
	return isShape || d.earlier != nil && d.earlier.named[string(name)] != nil
}

// declaration is a shape that is being read.
type declaration struct {
	*decoder
	shape
	count int
}

// fieldList reads the fields of a shape or group, and its closing bracket.
func (d *declaration) fieldList(p int, parent int32, level uint8) int {
	closing, end := byte(')'), shapeEnd
	if parent != noField {
		closing, end = '}', groupEnd
	}
	for p = d.skipFold(d.field(p, parent, level)); d.src[p] == ' '; {
		p = d.skipFold(d.field(p+1, parent, level))
	}
	if d.src[p] != closing {
		d.failUnlessCut(schemas.CodeBadShape, p, "expected a space or %c after a field", closing)
	}
	d.fields = append(d.fields, field{kind: end, level: level})
	return p + 1
}

func (d *declaration) field(start int, parent int32, level uint8) (p int) {
	if d.count++; d.count > maxFields {
		d.fail(schemas.CodeBadShape, start, "a shape has more than %d fields", maxFields)
	}
	name := len(d.snippets)
	if d.snippets, p = d.appendSimplePiece(append(d.snippets, '"'), start); p == start {
		d.failUnlessCut(schemas.CodeBadShape, p, "expected a field's key")
	}
	d.snippets = append(d.snippets, '"', ':')
	// Some object has this member, with a value and a comma or brace after it.
	if d.promised += int64(len(d.snippets) - name + len("0,")); d.promised-declaredSlack > int64(d.maxBytes) {
		d.fail(schemas.CodeExpansion, start, "there are more fields than a view of the declared size can hold")
	}
	d.quotedLabels = d.quotedLabels || d.src[start] == '"'

	prefix := len(d.label)
	d.label = append(d.label, d.src[start:p]...)
	if d.labelled(d.label, d.first, len(d.fields)) != noField {
		d.failUnlessCut(schemas.CodeBadShape, p, "the label %.80s is declared twice", d.label)
	}
	index := len(d.fields)
	d.fields = append(d.fields, field{
		kind: positional, level: level, tag: labelTag(d.label),
		name: spanOf(name, len(d.snippets)), key: spanOf(start, p), parent: parent,
	})
	switch d.src[p] {
	case '{':
		if level == maxGroupDepth {
			d.fail(schemas.CodeBadShape, p, "groups nest more than %d deep", maxGroupDepth)
		}
		d.fields[index].kind, d.label = group, append(d.label, '.')
		p = d.fieldList(p+1, int32(index), level+1)
	case '=':
		p = d.fieldValue(index, p+1)
	}
	d.fields[index].next, d.label = int32(len(d.fields)), d.label[:prefix]
	return p
}

// fieldValue reads what follows a field's equals sign.
func (d *declaration) fieldValue(index, p int) int {
	f := &d.fields[index]
	mark := len(d.snippets)
	var hole int
	if d.snippets, hole = d.appendSimplePiece(d.snippets, p); !d.has(hole, "${") {
		d.snippets = d.snippets[:mark]
		end := d.skim(p)
		f.kind, f.value.text = constant, spanOf(p, end)
		if end == p || end == d.end {
			d.failUnlessCut(schemas.CodeBadShape, end, "expected a default after =")
		} else if text := d.src[p:end]; string(text) == "-" {
			f.kind = optional
		} else if hole != end {
			f.kind = lazyDefault
		}
		return end
	}
	f.before = spanOf(mark, len(d.snippets))

	label := hole + len("${")
	brace := d.skipBare(label)
	if brace == label || d.src[brace] != '}' {
		d.failUnlessCut(schemas.CodeBadShape, brace, "expected a bare label and } after ${")
	}
	f.source = int32(d.labelled(d.src[label:brace], d.first, index))
	if f.source == noField || d.fields[f.source].kind == group {
		d.fail(schemas.CodeBadShape, label, "%.80s is not the label of an earlier field, or names a group", d.src[label:brace])
	}
	d.fields[f.source].isSource = true

	var end int
	d.snippets, end = d.appendSimplePiece(d.snippets, brace+1)
	f.kind, f.after = derived, spanOf(int(f.before.end), len(d.snippets))
	if hole == p && end == brace+1 {
		f.kind = copied
	}
	return end
}

// compile writes the template of s and links its fields to their stops.
func (d *decoder) compile(s *shape) {
	for i := s.first; i <= s.last; i++ {
		f := &d.fields[i]
		if f.kind == constant && f.isSource {
			f.kind = lazyDefault
		}
		start := len(d.template)
		if f.kind != optional {
			d.template = append(d.template, f.name.of(d.snippets)...)
		}
		switch f.kind {
		case group:
			d.template = append(d.template, '{')
		case constant:
			d.appendConstant(f.value.text)
		}
		f.run = spanOf(start, len(d.template))
	}
	for i, stop := s.last, s.last; i >= s.first; i-- {
		f := &d.fields[i]
		if f.kind >= positional {
			stop = i
		}
		f.stop, f.run.end = int32(stop), d.fields[stop].run.end
		f.leadsToItem = d.fields[stop].kind == positional && !s.quotedLabels
	}
}

// appendConstant adds a single bare or quoted piece to the template as a value.
func (d *decoder) appendConstant(text span) {
	if piece := text.of(d.src); isLiteral(piece) {
		d.template = append(d.template, piece...)
	} else {
		d.template, _ = d.appendSimplePiece(append(d.template, '"'), int(text.start))
		d.template = append(d.template, '"')
	}
	d.template = append(d.template, ',')
}

// labelTag tells most labels apart in one comparison. It is never 0.
func labelTag(label []byte) uint32 {
	return uint32(len(label))<<17 | 1<<16 | uint32(label[0])<<8 | uint32(label[len(label)-1])
}

// labelled returns the field in [from, to) that has label, or noField.
func (d *decoder) labelled(label []byte, from, to int) int {
	tag, fields := labelTag(label), d.fields[from:to]
	for i := range fields {
		if fields[i].tag == tag && d.hasLabel(&fields[i], label) {
			return from + i
		}
	}
	return noField
}

// hasLabel compares key by key. Labels are not stored whole, since that would
// repeat a long group key for each of the group's fields.
func (d *decoder) hasLabel(f *field, label []byte) bool {
	for {
		rest, ok := bytes.CutSuffix(label, f.key.of(d.src))
		if !ok || f.parent == noField {
			return ok && len(rest) == 0
		}
		if label, ok = bytes.CutSuffix(rest, []byte(".")); !ok {
			return false
		}
		f = &d.fields[f.parent]
	}
}

// shapeNamed returns the shape whose name stands from p to end.
func (d *decoder) shapeNamed(p, end int) *shape {
	name := d.src[p:end]
	// No name holds a zero byte, so the first word of a short name is all of it.
	word := binary.LittleEndian.Uint64(d.src[p:]) & (1<<(8*min(len(name), 8)) - 1)
	slot := &d.recent[(word+uint64(name[len(name)-1]))*0x9e3779b97f4a7c15>>56]
	if slot.word != word || len(name) >= 8 && !bytes.Equal(d.shapes[slot.index].name.of(d.src), name) {
		index, found := d.shapeIndex[string(name)]
		if !found {
			d.fail(schemas.CodeUnknownShape, p, "the shape %.60q is not declared", name)
		}
		slot.word, slot.index = word, index
	}
	return &d.shapes[slot.index]
}

// checkShapes runs after the body, and refuses what was declared in vain.
func (d *decoder) checkShapes(first int) {
	for _, s := range d.shapes[first:] {
		name := s.name.of(d.src)
		if !s.used {
			d.fail(schemas.CodeUnusedShape, int(s.name.start), "the shape %s is never used", name)
		}
		for i, ranTo := s.first, 0; i < s.last; i++ {
			f := &d.fields[i]
			ranTo = max(ranTo, int(f.ranTo))
			switch f.kind {
			case positional, optional:
				if !f.given {
					d.fail(schemas.CodeUnusedShape, int(f.key.start), "no object of shape %s has the member %.80s", name, f.key.of(d.src))
				}
			case constant, lazyDefault, derived, copied:
				if !f.supplied && i >= ranTo {
					d.fail(schemas.CodeUnusedShape, int(f.key.start), "no object of shape %s takes the declared value of %.80s", name, f.key.of(d.src))
				}
			}
		}
	}
}
