package binary

import (
	"encoding/base64"
	"encoding/binary"
	"math/bits"

	"github.com/pith/pith/replay/internal/canonical"
	"github.com/pith/pith/schemas"
)

// The lowest and the highest bit of each byte of a word.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// content returns the next run. If it is plain, it has no special byte.
func (c *cursor) content() (run []byte, isPlain bool) {
	data, start := c.data, c.at
	// A segment's capacity is the rest of its stream, so words may reach into that.
	for at, padded := start, data[:cap(data)]; at+8 <= len(padded); at += 8 {
		if found := canonical.Special(binary.LittleEndian.Uint64(padded[at:])); found != 0 {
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

func checkContent(content []byte, from *cursor) {
	if !canonical.IsContent(content) {
		from.fail(schemas.CodeSyntax, "the string %.40q is not in canonical form", content)
	}
}

func (d *decoder) checkedRun(text *cursor) {
	run := text.run()
	checkContent(run, text)
	d.write(run)
}

// base64 reads a run of text, some groups of Base64 as their bytes, and another run.
func (d *decoder) base64(c *column) {
	d.writeByte('"')
	start := len(d.out)
	d.checkedRun(c.text)
	groups := c.ops.count()
	if groups > uint64(d.maxBytes) {
		d.overflow()
	}
	data := d.streams[hexKind].take(3 * groups)
	base64.StdEncoding.Encode(d.extend(len(data)/3*4), data)
	d.checkedRun(c.text)
	c.string = span{uint32(start), uint32(len(d.out))}
	d.last = c.string
	d.writeByte('"')
}
