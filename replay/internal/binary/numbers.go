package binary

import (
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

// writeFraction spells sixteen digits at once, and copies those before and after the point in blocks.
func (d *decoder) writeFraction(magnitude uint64, scale int, isNegative bool) {
	var digits [32]byte
	high, low := eightDigits(magnitude/1e8), eightDigits(magnitude%1e8)
	binary.LittleEndian.PutUint64(digits[:], high|ones*'0')
	binary.LittleEndian.PutUint64(digits[8:], low|ones*'0')
	zeros := bits.TrailingZeros64(high) / 8
	if high == 0 {
		zeros += bits.TrailingZeros64(low) / 8
	}
	at, point := len(d.out), 16-scale
	out, first := d.out[:at+2*shortText], min(zeros, point-1)
	if out[at] = '-'; isNegative {
		at++
	}
	*(*[16]byte)(out[at:]) = *(*[16]byte)(digits[first:])
	at += point - first
	out[at] = '.'
	*(*[16]byte)(out[at+1:]) = *(*[16]byte)(digits[point:])
	d.out = out[:at+1+scale]
}

func (d *decoder) writeDecimal(value int64, scale int) {
	if magnitude := uint64(max(value, -value)); magnitude < 1e16 && scale > 0 && scale < 16 && cap(d.out)-len(d.out) >= 2*shortText {
		d.writeFraction(magnitude, scale, value < 0)
		return
	}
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

// strided reads a difference from one of the column's last four such numbers, and spells the sum without trailing zeros.
func (d *decoder) strided(c *column, op byte) {
	value, scale := c.earlier[op/16%4]+unzigzag(c.numbers.varint()), int(op%16)
	if value > largestInteger || value < -largestInteger {
		c.numbers.fail(schemas.CodeSyntax, "a decimal has more than 18 digits")
	}
	c.earlier = [4]int64{value, c.earlier[0], c.earlier[1], c.earlier[2]}
	for ; scale > 0 && value%10 == 0; scale-- {
		value /= 10
	}
	d.writeDecimal(value, scale)
}
