package binary

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"unicode/utf8"

	"github.com/pith/pith/replay/internal/grow"
	"github.com/pith/pith/schemas"
)

const largestInteger = 1e18 - 1

const digitPairs = "00010203040506070809101112131415161718192021222324252627282930313233343536373839" +
	"404142434445464748495051525354555657585960616263646566676869707172737475767778798081828384858687888990919293949596979899"

func (d *decoder) decimal(c *column, op byte) {
	value := unzigzag(c.numbers.varint())
	if op >= opDifference {
		// A sum that wraps around is far out of range too.
		value += c.integer
	}
	if c.integer = value; value > largestInteger || value < -largestInteger {
		c.numbers.fail(schemas.CodeSyntax, "a decimal has more than 18 digits")
	}
	const end = 24
	var digits [end + grow.Block]byte
	at, rest := end, uint64(max(value, -value))
	if scale := int(op % 8); scale > 0 {
		for ; at > end-scale; rest /= 10 {
			at--
			digits[at] = '0' + byte(rest%10)
		}
		at--
		digits[at] = '.'
	}
	for ; rest >= 100; rest /= 100 {
		at -= 2
		digits[at], digits[at+1] = digitPairs[rest%100*2], digitPairs[rest%100*2+1]
	}
	at -= 2
	if digits[at], digits[at+1] = digitPairs[rest*2], digitPairs[rest*2+1]; rest < 10 {
		at++
	}
	if value < 0 {
		at--
		digits[at] = '-'
	}
	d.write(digits[at:end])
}

func isNumber(text []byte) bool {
	digits := func() bool {
		rest := bytes.TrimLeft(text, "0123456789")
		found := len(rest) < len(text)
		text = rest
		return found
	}
	skip := func(set string) bool {
		if len(text) == 0 || !bytes.ContainsAny(text[:1], set) {
			return false
		}
		text = text[1:]
		return true
	}
	skip("-")
	if !skip("0") && !digits() || skip(".") && !digits() {
		return false
	}
	if skip("eE") {
		if skip("+-"); !digits() {
			return false
		}
	}
	return len(text) == 0
}

func (d *decoder) string(c *column, op byte) {
	d.writeByte('"')
	start := len(d.out)
	if op == opUUID {
		for _, size := range [...]uint64{4, 2, 2, 2} {
			d.writeHex(size)
			d.writeByte('-')
		}
		d.writeHex(6)
	} else {
		if op&(afterColumn|afterLast) != 0 {
			d.writePrefix(c, op)
		}
		if d.write(c.text.run()); op&withHex != 0 {
			d.writeHex(c.ops.count())
		}
		checkContent(d.out[start:], c.text)
	}
	c.string = span{uint32(start), uint32(len(d.out))}
	d.last = c.string
	d.writeByte('"')
}

func (d *decoder) writePrefix(c *column, op byte) {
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
	d.write(d.out[source.start:source.end])
}

func (d *decoder) writeHex(size uint64) {
	packed := d.streams[hexKind].take(size)
	if 2*len(packed) > cap(d.out)-len(d.out) {
		d.makeRoom(2 * len(packed))
	}
	d.out = hex.AppendEncode(d.out, packed)
}

// checkContent refuses what the canonical form cannot hold between quotes, so
// that no frame replays to anything but JSON.
func checkContent(content []byte, from *cursor) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	at, checkedUTF8 := 0, false
	for at < len(content) {
		if at+8 <= len(content) {
			word := binary.LittleEndian.Uint64(content[at:])
			if (word|(word-ones*' ')|((word^ones*'"')-ones)|((word^ones*'\\')-ones))&highs == 0 {
				at += 8
				continue
			}
		}
		for end := min(at+8, len(content)); at < end; {
			size := 1
			switch c := content[at]; {
			case c == '\\':
				size = escapeLen(content[at:])
			case c < ' ' || c == '"':
				size = 0
			case c >= utf8.RuneSelf && !checkedUTF8:
				if checkedUTF8 = true; !utf8.Valid(content[at:]) {
					size = 0
				}
			}
			if at += size; size == 0 {
				from.fail(schemas.CodeSyntax, "the string %.40q is not in canonical form", content)
			}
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
	if len(text) < 6 || text[1] != 'u' || bytes.ContainsAny(text[2:6], "ABCDEF") {
		return 0
	}
	unit, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	hasShortForm := unit == '\b' || unit == '\f' || unit == '\n' || unit == '\r' || unit == '\t'
	if err == nil && (unit < ' ' && !hasShortForm || unit >= 0xd800 && unit <= 0xdfff) {
		return 6
	}
	return 0
}
