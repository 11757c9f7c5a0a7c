package binary

import (
	"slices"

	"github.com/pith/pith/replay/internal/grow"
	"github.com/pith/pith/replay/internal/nesting"
	"github.com/pith/pith/schemas"
)

const (
	opReference  = 6
	opDecimal    = 8
	opDifference = 16
	opNumberText = 24
	opUUID       = 25
	opArray      = 26
	opMap        = 27
	opRecord     = 28
	opNewRecord  = 29
	opString     = 32
	opOwnRecord  = 40
	opRecent     = 128

	afterColumn = 1
	afterLast   = 2
	withHex     = 4
	keep        = 64
)

var constants = func() (texts [opReference][]byte) {
	for op, text := range [...]string{"null", "false", "true", `""`, "[]", "{}"} {
		texts[op] = append(make([]byte, 0, grow.Block), text...)
	}
	return texts
}()

// value reads one value of a column. Room is the nesting that is still allowed.
func (d *decoder) value(c *column, room int) {
	op, start := c.ops.byte(), len(d.out)
	switch {
	case op >= opRecent:
		if op-opRecent >= c.filled {
			c.noRecent(op - opRecent)
		}
		earlier := c.recall(op - opRecent)
		// Most are short strings, which need neither a call nor a look at their depth.
		if out := d.out; earlier.end-earlier.start <= shortText && cap(out)-start >= shortText && out[earlier.start] == '"' {
			copyShort(out[start:start+shortText], out[earlier.start:earlier.start+shortText])
			d.out = d.out[:start+int(earlier.end-earlier.start)]
			c.string = span{earlier.start + 1, earlier.end - 1}
		} else {
			d.repeat(c, earlier, room)
		}
		return
	case op&^keep >= opOwnRecord:
		if op&^keep-opOwnRecord >= c.listsFilled {
			c.noList(op&^keep - opOwnRecord)
		}
		d.record(c.lists[op&^keep-opOwnRecord], room)
	case op&^keep >= opString && op&(afterColumn|afterLast) != afterColumn|afterLast, op&^keep == opUUID:
		d.string(c, op&^keep)
	case op < opReference:
		if op > 3 && room == 0 {
			d.tooDeep()
		}
		d.write(constants[op])
		return
	case op-opDecimal < opNumberText-opDecimal:
		d.decimal(c, op)
		return
	case op == opReference:
		c.reference += unzigzag(c.numbers.varint())
		if uint64(c.reference) >= uint64(len(d.kept)) {
			c.numbers.fail(schemas.CodeBadReference, "there is no kept value %d", c.reference)
		}
		if d.repeat(c, d.kept[c.reference], room) {
			d.last = c.string
		}
	default:
		d.spell(c, op&^keep, room)
	}
	whole := span{uint32(start), uint32(len(d.out))}
	c.head--
	c.recent[c.head%recentSize], c.filled = whole, min(c.filled+1, recentSize)
	if op&keep != 0 {
		d.kept = append(d.kept, whole)
	}
}

// recall moves a recent value to the front and returns it.
func (c *column) recall(place uint8) span {
	found := c.recent[(c.head+place)%recentSize]
	for at, moved := c.head, found; at != c.head+place+1; at++ {
		moved, c.recent[at%recentSize] = c.recent[at%recentSize], moved
	}
	return found
}

func (c *column) noRecent(place uint8) {
	if place >= recentSize {
		c.ops.fail(schemas.CodeSyntax, "there is no op %d", opRecent+place)
	}
	c.ops.fail(schemas.CodeBadReference, "the column has no recent value %d", place)
}

func (c *column) noList(place uint8) {
	c.ops.fail(schemas.CodeBadReference, "the column has no key list %d", place)
}

// repeat writes an earlier value again, and reports whether it is a string.
func (d *decoder) repeat(c *column, earlier span, room int) (isString bool) {
	text := d.out[earlier.start:earlier.end]
	if isString = text[0] == '"'; isString {
		c.string = span{earlier.start + 1, earlier.end - 1}
	} else if len(text) > 2*room && nesting.Depth(text) > room {
		d.tooDeep()
	}
	d.write(text)
	return isString
}

func (d *decoder) tooDeep() {
	d.place.fail(schemas.CodeTooDeep, "arrays and objects nest deeper than the limit")
}

// spell reads the rarer kinds of value.
func (d *decoder) spell(c *column, op byte, room int) {
	switch {
	case op == opArray, op == opMap:
		d.collection(c, op, room)
	case op == opRecord, op == opNewRecord:
		list := d.keyList(c, op)
		if c.listsFilled < listsSize {
			c.lists[c.listsFilled] = list
			c.listsFilled++
		}
		d.record(list, room)
	case op == opNumberText:
		text := c.text.run()
		if !isNumber(text) {
			c.text.fail(schemas.CodeSyntax, "%.40q is not a JSON number", text)
		}
		d.write(text)
	default:
		c.ops.fail(schemas.CodeSyntax, "there is no op %d", c.ops.data[c.ops.at-1])
	}
}

func (c *cursor) count() uint64 {
	count := c.varint()
	if count == 0 {
		c.fail(schemas.CodeSyntax, "a count is 0")
	}
	return count
}

func (d *decoder) collection(c *column, op byte, room int) {
	if room == 0 {
		d.tooDeep()
	}
	count, separator, closing := c.ops.count(), byte('['), byte(']')
	if c.elements == nil {
		c.elements = d.newColumn()
	}
	if op == opMap {
		if separator, closing = '{', '}'; c.keys == nil {
			c.keys = d.newColumn()
		}
	}
	for ; count > 0; count-- {
		d.writeByte(separator)
		if separator = ','; op == opMap {
			start := len(d.out)
			if d.value(c.keys, room-1); d.out[start] != '"' {
				c.keys.ops.fail(schemas.CodeSyntax, "the key of a map is not a string")
			}
			d.writeByte(':')
		}
		d.value(c.elements, room-1)
	}
	d.writeByte(closing)
}

func (d *decoder) record(list span, room int) {
	if room == 0 {
		d.tooDeep()
	}
	start := len(d.out)
	for _, m := range d.members[list.start:list.end] {
		// This is the hottest copy, and keyText always has a block to spare.
		if at, size := len(d.out), int(m.text.end-m.text.start); size <= shortText && cap(d.out)-at >= shortText {
			copyShort(d.out[at:at+shortText], d.keyText[int(m.text.start):int(m.text.start)+shortText])
			d.out = d.out[:at+size]
		} else {
			d.write(d.keyText[m.text.start:m.text.end])
		}
		d.value(m.column, room-1)
	}
	d.out[start] = '{'
	d.writeByte('}')
}

func (d *decoder) keyList(c *column, op byte) span {
	if op == opRecord {
		number := c.ops.varint()
		if number >= uint64(len(d.lists)) {
			c.ops.fail(schemas.CodeBadReference, "there is no key list %d", number)
		}
		return d.lists[number]
	}
	definitions, start, number := d.columns[1], len(d.members), int64(0)
	for count := definitions.ops.count(); count > 0; count-- {
		// Every key that is listed will be written, in at least five bytes.
		if len(d.members) > d.maxBytes/5 {
			d.overflow()
		}
		if code := definitions.ops.varint(); code == 0 {
			number = int64(len(d.keys))
			d.defineKey(definitions.text)
		} else if number += unzigzag(code - 1); uint64(number) >= uint64(len(d.keys)) {
			definitions.ops.fail(schemas.CodeBadReference, "there is no key %d", number)
		}
		d.members = append(d.members, d.keys[number])
	}
	d.lists = append(d.lists, span{uint32(start), uint32(len(d.members))})
	return d.lists[len(d.lists)-1]
}

func (d *decoder) defineKey(text *cursor) {
	content, isPlain := text.content()
	if !isPlain {
		checkContent(content, text)
	}
	start := len(d.keyText)
	d.keyText = append(append(append(slices.Grow(d.keyText, len(content)+grow.Block), `,"`...), content...), `":`...)
	d.keys = append(d.keys, member{span{uint32(start), uint32(len(d.keyText))}, d.newColumn()})
}
