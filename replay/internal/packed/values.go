// Package packed expands the packed body of a small frame, as docs/small-frames.md specifies it.
//
// A refusal unwinds to [Expand] as a panic, which keeps error checks out of the inner loops.
package packed

import (
	"slices"
	"strconv"
	"sync"

	"github.com/pith/pith/replay/internal/canonical"
	"github.com/pith/pith/replay/internal/nesting"
	"github.com/pith/pith/schemas"
)

const (
	opString     = 6
	opNumberText = 7
	opDecimal    = 8
	opArray      = 16
	opMap        = 17
	opRecord     = 18
	opCopy       = 19
	opLike       = 23
	opsEnd       = 27
	// From here on, a column's own symbols name an entry.
	firstEntrySymbol = 512
)

const (
	atGuide = iota
	atRecent
	atBack
	atFar
	addresses
)

const mostCanonicalBytes = 1 << 16

var constants = [opString]string{"null", "false", "true", `""`, "[]", "{}"}

// Bounds are what a frame's envelope and its reader say of the canonical form.
type Bounds struct {
	// Values is the length of a sequence, or 0 for one value.
	Values       int
	Bytes, Depth int
}

type decoder struct {
	bitReader
	*known
	out      []byte
	maxBytes int
	// written follow the dictionary's entries, and newKeys its keys, as ranges of out.
	written []entry
	newKeys [][2]uint32
	// newest is the frame's last complete entry in each column, or 0.
	newest     []uint32
	lastString uint32
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Expand returns the canonical form, with room for one more byte. A refusal's offset counts from the start of the body.
func Expand(body []byte, dictionary *schemas.Dictionary, bounds Bounds) (view []byte, refusal *schemas.Error) {
	d := decoders.Get().(*decoder)
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *schemas.Error:
			view, refusal = nil, thrown
		default:
			panic(thrown)
		}
		d.release()
	}()
	if len(body) > 8*mostCanonicalBytes {
		return nil, &schemas.Error{Code: schemas.CodeExpansion, Cause: "the packed body is too long"}
	}
	d.bitReader = bitReader{data: append(append(d.data[:0], body...), make([]byte, 8)...), end: 8 * len(body)}
	d.known, d.maxBytes, d.lastString = schemas.Prepare(dictionary, newKnown), min(bounds.Bytes, mostCanonicalBytes), 0
	d.out = make([]byte, 0, d.maxBytes+1)
	d.makeColumns()
	for i, suggested := 0, uint32(0); i < max(bounds.Values, 1); i++ {
		if suggested = d.value(0, suggested, bounds.Depth); bounds.Values > 0 {
			d.writeByte('\n')
		}
	}
	if left := d.end - d.at; left >= 8 || d.plain(left) != 0 {
		d.fail(schemas.CodeBadStream, "bits of the packed body are never used")
	}
	return d.out, nil
}

func (d *decoder) release() {
	for i := range d.written {
		if column := d.written[i].column; column != unfinished {
			d.newest[column] = 0
		}
	}
	d.written, d.newKeys, d.out, d.known = d.written[:0], d.newKeys[:0], nil, nil
	decoders.Put(d)
}

// makeColumns makes room for the three columns of each key, and for those at the top.
func (d *decoder) makeColumns() {
	if missing := 3*(1+len(d.keys)+len(d.newKeys)) - len(d.newest); missing > 0 {
		d.newest = append(d.newest, make([]uint32, missing)...)
	}
}

func (d *decoder) need(n uint64) {
	if n > uint64(d.maxBytes-len(d.out)) {
		d.fail(schemas.CodeExpansion, "the view grows past its declared size")
	}
}

func (d *decoder) writeByte(b byte) {
	d.need(1)
	d.out = append(d.out, b)
}

func (d *decoder) write(text []byte) {
	d.need(uint64(len(text)))
	d.out = append(d.out, text...)
}

func (d *decoder) count() uint32 { return uint32(len(d.entries) + len(d.written)) }

// entry returns memory that the next value may move.
func (d *decoder) entry(number uint32) *entry {
	if first := uint32(len(d.entries)); number >= first {
		return &d.written[number-first]
	}
	return &d.entries[number]
}

func (d *decoder) textOf(number uint32) []byte {
	e := d.entry(number)
	if number < uint32(len(d.entries)) {
		return d.text[e.start:e.end]
	}
	return d.out[e.start:e.end]
}

func (d *decoder) isIn(number, column uint32) bool {
	return number < d.count() && d.entry(number).column == column
}

// value reads one value, and returns the entry that it suggests as the next one's guide. Room is the nesting still allowed.
func (d *decoder) value(column, guide uint32, room int) (suggested uint32) {
	if !d.isIn(guide, column) {
		if guide = d.newest[column]; guide == 0 && column < uint32(len(d.latest)) {
			guide = d.latest[column]
		}
	}
	code := codeNoGuide
	if guide != 0 {
		code = int(d.entry(guide).code)
	}
	number, start, followed := d.count(), len(d.out), guide
	done := entry{start: uint32(start), column: column, origin: number}
	d.written = append(d.written, entry{column: unfinished})

	op := d.symbol(d.codesOf(column).ops, d.general[code])
	if op < opCopy {
		done.isRecord = d.spell(op, column, guide, room)
		done.code = kindOf(d.out[start:]) * births
	} else if source, isCopy := d.address(op, column, guide); isCopy {
		from := d.entry(source)
		done.origin, done.isRecord, done.code = from.origin, from.isRecord, from.code/births*births+copied
		const shortestTelling = 6
		if d.repeat(d.textOf(source), room); op == opCopy+atGuide {
			done.code = from.code/births*births + copiedFromGuide
		} else if from.column == column && len(d.out)-start >= shortestTelling {
			followed = source
		}
	} else {
		d.recordLike(source, room)
		if done.isRecord, done.code = true, kindObject*births; d.entry(source).column == column {
			followed = source
		}
	}

	if done.code/births == kindString {
		d.lastString = number
	}
	done.end, done.next, done.earlier = uint32(len(d.out)), d.count(), d.newest[column]
	*d.entry(number), d.newest[column] = done, number
	return d.entry(followed).next
}

func (d *decoder) repeat(text []byte, room int) {
	if len(text) > 2*room && nesting.Depth(text) > room {
		d.tooDeep()
	}
	d.write(text)
}

func (d *decoder) tooDeep() {
	d.fail(schemas.CodeTooDeep, "arrays and objects nest deeper than the limit")
}

// address returns the complete entry that an op copies, or makes a record like.
func (d *decoder) address(op int, column, guide uint32) (number uint32, isCopy bool) {
	const mostRecent = 16
	isCopy = op < opLike
	switch way := (op - opCopy) % addresses; {
	case op >= firstEntrySymbol:
		number, isCopy = uint32(op-firstEntrySymbol)/2, op%2 == 0
	case op >= opsEnd:
		d.fail(schemas.CodeSyntax, "there is no op "+strconv.Itoa(op))
	case way == atGuide:
		number = guide
	case way == atRecent:
		if rank := d.integer(nil, d.general[codeRecent]); rank < mostRecent {
			for number = d.newest[column]; rank > 0 && number != 0; rank-- {
				number = d.entry(number).earlier
			}
		}
	case way == atBack:
		if back := d.integer(nil, d.general[codeBack]); back < uint64(len(d.written)-1) {
			number = d.count() - 2 - uint32(back)
		}
	case way == atFar:
		number = 1 + uint32(d.below(len(d.entries)-1))
	}
	if e := d.entry(number); e.column == unfinished || !isCopy && !e.isRecord {
		d.fail(schemas.CodeBadReference, "an address leads to no complete value, or to no record")
	}
	return number, isCopy
}

// spell reads a value that is no copy and like no other, and reports whether it is a record.
func (d *decoder) spell(op int, column, guide uint32, room int) (isRecord bool) {
	if room == 0 && (op >= opArray || op < opString && op > 3) {
		d.tooDeep()
	}
	switch start := len(d.out); {
	case op < opString:
		d.write([]byte(constants[op]))
	case op == opString:
		d.quoted(column, guide, codeValueStart)
	case op == opNumberText:
		if d.pieces(column, guide, codeValueStart); !canonical.IsNumber(d.out[start:]) {
			d.fail(schemas.CodeSyntax, "a number is not one of JSON")
		}
	case op < opArray:
		d.decimal(op-opDecimal, column)
	case op == opRecord:
		d.newRecord(d.entry(guide).origin+1, room-1)
	default:
		d.collection(op == opMap, column, d.entry(guide).origin+1, room-1)
	}
	return op == opRecord
}

func (d *decoder) decimal(form int, column uint32) {
	const wideScale = 3
	scale, code := form/2, codeFraction
	if scale == 0 {
		code = codeInteger
	} else if scale == wideScale {
		scale += int(d.plain(4))
	}
	var room [48]byte
	digits := strconv.AppendUint(room[:0], d.integer(d.codesOf(column).integers, d.general[code]), 10)
	for len(digits) <= scale {
		digits = slices.Insert(digits, 0, '0')
	}
	if form%2 == 1 {
		d.writeByte('-')
	}
	if d.write(digits[:len(digits)-scale]); scale > 0 {
		d.writeByte('.')
		d.write(digits[len(digits)-scale:])
	}
}

func (d *decoder) collection(isMap bool, column, suggested uint32, room int) {
	separator, closing, elements := byte('['), byte(']'), column/3*3+1
	if isMap {
		separator, closing = '{', '}'
	}
	for count := 1 + d.integer(d.codesOf(column).integers, d.general[codeCount]); count > 0; count-- {
		d.writeByte(separator)
		if separator = ','; isMap {
			start := len(d.out)
			if suggested = d.value(elements+1, suggested, room); d.out[start] != '"' {
				d.fail(schemas.CodeSyntax, "the key of a map is not a string")
			}
			d.writeByte(':')
		}
		suggested = d.value(elements, suggested, room)
	}
	d.writeByte(closing)
}

func (d *decoder) writeKey(key int) {
	if key < len(d.keys) {
		d.write(d.keys[key])
	} else {
		at := d.newKeys[key-len(d.keys)]
		d.write(d.out[at[0]:at[1]])
	}
}

func (d *decoder) recordLike(template uint32, room int) {
	if room == 0 {
		d.tooDeep()
	}
	origin, separator := d.entry(template).origin, byte('{')
	suggested := origin + 1
	for member, end := origin+1, d.entry(origin).next; member < end; member = d.entry(member).next {
		column := d.entry(member).column
		if !d.isIn(suggested, column) {
			suggested = member
		}
		d.writeByte(separator)
		d.writeKey(int(column/3 - 1))
		suggested, separator = d.value(column, suggested, room-1), ','
	}
	d.writeByte('}')
}

const (
	keyEnd = iota
	keyNew
	keyKnown
	keyNext
)

func (d *decoder) newRecord(suggested uint32, room int) {
	for key, separator := -1, byte('{'); ; separator = ',' {
		how, count := d.symbol(nil, d.general[codeKey]), len(d.keys)+len(d.newKeys)
		if how == keyEnd && key >= 0 {
			d.writeByte('}')
			return
		}
		switch d.writeByte(separator); {
		case how == keyNew:
			start := len(d.out)
			d.quoted(unfinished, 0, codeKeyStart)
			d.writeByte(':')
			key, d.newKeys = count, append(d.newKeys, [2]uint32{uint32(start), uint32(len(d.out))})
			d.makeColumns()
		case how == keyKnown:
			key = d.below(count)
			d.writeKey(key)
		case how == keyNext && key+1 < count:
			key++
			d.writeKey(key)
		default:
			d.fail(schemas.CodeSyntax, "a record has no key, or one that does not exist")
		}
		suggested = d.value(3*uint32(1+key), suggested, room)
	}
}
