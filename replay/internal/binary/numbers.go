package binary

import (
	"bytes"
	"encoding/binary"
	"math/bits"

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
	if op%8 == 0 && uint64(value) < 10 {
		d.writeByte('0' + byte(value))
		return
	}
	if at := len(d.out); op%8 == 0 && uint64(value) < 1e8 && cap(d.out)-at >= 8 {
		digits := eightDigits(uint64(value))
		zeros := bits.TrailingZeros64(digits|1<<56) / 8
		binary.LittleEndian.PutUint64(d.out[at:at+8], (digits|ones*'0')>>(zeros*8&63))
		d.out = d.out[:at+8-zeros]
		return
	}
	d.writeDecimal(value, int(op%8))
}

// eightDigits spreads a number under 1e8 over the bytes of a word, its first
// digit lowest. Each step halves all groups at once, dividing by multiplication.
func eightDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	high := fours * 10486 >> 20 & 0x0000007f0000007f
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f
	return high | (twos-10*high)<<8
}

func (d *decoder) writeDecimal(value int64, scale int) {
	const end = 24
	var digits [end + grow.Block]byte
	at, rest := end, uint64(max(value, -value))
	if scale > 0 {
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
