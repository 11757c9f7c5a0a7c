package binary

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

// The lowest and the highest bit of each byte of a word.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// special is 0 if all eight bytes are ASCII that stands for itself in a string.
// Otherwise its lowest bit lies in the first byte that is not.
func special(word uint64) uint64 {
	return (word | (word - ones*' ') | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) & highs
}

// content returns the next run. If it is plain, it has no special byte.
func (c *cursor) content() (run []byte, isPlain bool) {
	data, start := c.data, c.at
	// A segment's capacity is the rest of its stream, so words may reach into that.
	for at, padded := start, data[:cap(data)]; at+8 <= len(padded); at += 8 {
		if found := special(binary.LittleEndian.Uint64(padded[at:])); found != 0 {
			if at += bits.TrailingZeros64(found) / 8; at >= len(data) || data[at] != 0 {
				break
			}
			c.at = at + 1
			return data[start:at], true
		}
	}
	return c.run(), false
}

func (d *decoder) string(c *column, op byte) {
	d.writeByte('"')
	start := len(d.out)
	if op == opUUID {
		d.writeUUID()
	} else {
		isWhole := op&(afterColumn|afterLast) == 0 || d.writePrefix(c, op)
		run, isPlain := c.text.content()
		if d.write(run); op&withHex != 0 {
			d.writeHex(d.streams[hexKind].take(c.ops.count()))
		}
		if !isWhole || !isPlain {
			checkContent(d.out[start:], c.text)
		}
	}
	c.string = span{uint32(start), uint32(len(d.out))}
	d.last = c.string
	d.writeByte('"')
}

// writePrefix reports true only if the prefix cuts no character or escape.
func (d *decoder) writePrefix(c *column, op byte) (isWhole bool) {
	source, n := c.string, c.numbers.varint()
	if op&afterLast != 0 {
		source = d.last
	}
	if n > uint64(source.end-source.start) {
		c.numbers.fail(schemas.CodeSyntax, "a prefix is longer than the string that it comes from")
	}
	if op&afterLast != 0 {
		source.end -= uint32(n)
	} else {
		source.end = source.start + uint32(n)
	}
	if source.end >= 8 {
		// Bytes from before the string can only cause a needless check.
		tail := binary.LittleEndian.Uint64(d.out[source.end-8:])
		isWhole = (tail|((tail^ones*'\\')-ones))&highs == 0
	}
	d.write(d.out[source.start:source.end])
	return isWhole
}

// hexDigits returns the eight digits of the first four bytes, the first lowest.
func hexDigits(packed []byte) uint64 {
	word := uint64(binary.LittleEndian.Uint32(packed))
	word = (word | word<<16) & 0x0000ffff0000ffff
	word = (word | word<<8) & 0x00ff00ff00ff00ff
	word = (word>>4 | word<<8) & (ones * 15)
	return word + ones*'0' + (word+ones*6)>>4&ones*('a'-'9'-1)
}

// extend lengthens out by n bytes and returns them.
func (d *decoder) extend(n int) []byte {
	at := len(d.out)
	if n > cap(d.out)-at {
		d.makeRoom(n)
	}
	d.out = d.out[:at+n]
	return d.out[at:]
}

func (d *decoder) writeHex(packed []byte) {
	const digits = "0123456789abcdef"
	text := d.extend(2 * len(packed))
	for ; len(packed) >= 4; packed, text = packed[4:], text[8:] {
		binary.LittleEndian.PutUint64(text, hexDigits(packed))
	}
	for i, b := range packed {
		text[2*i], text[2*i+1] = digits[b>>4], digits[b&15]
	}
}

func (d *decoder) writeUUID() {
	packed, text := (*[16]byte)(d.streams[hexKind].take(16)), (*[36]byte)(d.extend(36))
	second, third := hexDigits(packed[4:]), hexDigits(packed[8:])
	binary.LittleEndian.PutUint64(text[0:], hexDigits(packed[:]))
	binary.LittleEndian.PutUint32(text[9:], uint32(second))
	binary.LittleEndian.PutUint32(text[14:], uint32(second>>32))
	binary.LittleEndian.PutUint32(text[19:], uint32(third))
	binary.LittleEndian.PutUint32(text[24:], uint32(third>>32))
	binary.LittleEndian.PutUint64(text[28:], hexDigits(packed[12:]))
	text[8], text[13], text[18], text[23] = '-', '-', '-', '-'
}

// checkContent refuses what the canonical form cannot hold between quotes, so
// that no frame replays to anything but JSON.
func checkContent(content []byte, from *cursor) {
	for at := 0; at < len(content); {
		if at+8 <= len(content) {
			found := special(binary.LittleEndian.Uint64(content[at:]))
			if found == 0 {
				at += 8
				continue
			}
			at += bits.TrailingZeros64(found) / 8
		}
		size := 1
		switch c := content[at]; {
		case c == '\\':
			size = escapeLen(content[at:])
		case c < ' ' || c == '"':
			size = 0
		case c >= utf8.RuneSelf:
			if _, size = utf8.DecodeRune(content[at:]); size == 1 {
				size = 0
			}
		}
		if at += size; size == 0 {
			from.fail(schemas.CodeSyntax, "the string %.40q is not in canonical form", content)
		}
	}
}

// escapeLen returns the length of the canonical escape that text starts with, or 0.
func escapeLen(text []byte) int {
	if len(text) < 2 {
		return 0
	}
	switch text[1] {
	case '"', '\\', 'b', 'f', 'n', 'r', 't':
		return 2
	}
	switch unit := escapedUnit(text); {
	case unit == '\b', unit == '\f', unit == '\n', unit == '\r', unit == '\t':
		return 0
	case unit >= 0 && unit < ' ', isLowSurrogate(unit), isHighSurrogate(unit) && !isLowSurrogate(escapedUnit(text[6:])):
		return 6
	}
	return 0
}

func isHighSurrogate(unit int) bool { return unit >= 0xd800 && unit < 0xdc00 }

func isLowSurrogate(unit int) bool { return unit >= 0xdc00 && unit < 0xe000 }

// escapedUnit returns the value of the lower-case \u escape that text starts with, or -1.
func escapedUnit(text []byte) int {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' || bytes.ContainsAny(text[2:6], "ABCDEF") {
		return -1
	}
	unit, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	if err != nil {
		return -1
	}
	return int(unit)
}
