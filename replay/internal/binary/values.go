package binary

import (
	"bytes"

	"github.com/pith/pith/replay/internal/canonical"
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
	opBase64     = 30
	opString     = 32
	opOwnRecord  = 40
	opRecent     = 128
	opStrided    = 192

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
			if op < opStrided || d.isVersion1 {
				c.noRecent(op - opRecent)
			}
			d.strided(c, op)
			return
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
		if uint64(c.reference) >= uint64(d.kept.count) {
			c.numbers.fail(schemas.CodeBadReference, "there is no kept value %d", c.reference)
		}
		if d.repeat(c, d.kept.at(int(c.reference)), room) {
			d.last = c.string
		}
	default:
		d.spell(c, op&^keep, room)
	}
	whole := span{uint32(start), uint32(len(d.out))}
	c.head--
	c.recent[c.head%recentSize], c.filled = whole, min(c.filled+1, recentSize)
	if op&keep != 0 {
		d.kept.add(whole, d)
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
	case op == opBase64 && !d.isVersion1:
		d.base64(c)
	case op == opNumberText:
		text := c.text.run()
		if !canonical.IsNumber(text) {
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

func (d *decoder) record(list keyList, room int) {
	if room == 0 {
		d.tooDeep()
	}
	start, text := len(d.out), d.streams[textKind].data
	for _, m := range d.membersOf(list) {
		// This is the hottest copy.
		at, from, size := len(d.out), int(m.start), int(m.size)
		if size <= shortText && cap(d.out)-at >= shortText+4 && cap(text)-from >= shortText {
			out := d.out[at : at+shortText+4]
			out[0], out[1] = ',', '"'
			copyShort(out[2:], text[from:from+shortText])
			out[size+2], out[size+3] = '"', ':'
			d.out = d.out[:at+size+4]
		} else {
			d.writeKey(text[from:], size)
		}
		d.value(d.columns[m.column], room-1)
	}
	d.out[start] = '{'
	d.writeByte('}')
}

func (d *decoder) writeKey(text []byte, size int) {
	if size == longKey {
		size = bytes.IndexByte(text, 0)
	}
	d.writeByte(',')
	d.writeByte('"')
	d.write(text[:size])
	d.writeByte('"')
	d.writeByte(':')
}

func (d *decoder) keyList(c *column, op byte) keyList {
	if op == opRecord {
		number := c.ops.varint()
		if number >= uint64(d.lists.count) {
			c.ops.fail(schemas.CodeBadReference, "there is no key list %d", number)
		}
		return d.lists.at(int(number))
	}
	definitions, number := d.columns[1], int64(0)
	count := definitions.ops.count()
	if count > uint64(len(definitions.ops.data)-definitions.ops.at) {
		definitions.ops.ended()
	}
	// Every key that is listed will be written, in at least five bytes.
	if count > uint64(d.maxBytes/5) {
		d.overflow()
	}
	list := d.newKeyList(int(count))
	members := d.membersOf(list)
	for i := range members {
		if code := definitions.ops.varint(); code == 0 {
			number = int64(d.keys.count)
			d.defineKey(definitions.text)
		} else if number += unzigzag(code - 1); uint64(number) >= uint64(d.keys.count) {
			definitions.ops.fail(schemas.CodeBadReference, "there is no key %d", number)
		}
		members[i] = d.keys.at(int(number))
	}
	d.lists.add(list, d)
	return list
}

func (d *decoder) defineKey(text *cursor) {
	// A segment's capacity runs to the end of its stream's, which tells where it lies.
	start := cap(d.streams[textKind].data) - cap(text.data) + text.at
	content, isPlain := text.content()
	if !isPlain {
		checkContent(content, text)
	}
	d.keys.add(member{uint32(start), uint16(min(len(content), longKey)), d.newColumn().number}, d)
}
