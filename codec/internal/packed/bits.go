package packed

import (
	"encoding/binary"
	"math/bits"
)

// word is a code word above its length in the lowest five bits, or 0 for none.
type word uint32

func (w word) length() int { return int(w & 31) }

// bitWriter appends bits, the highest first.
type bitWriter struct {
	out     []byte
	pending uint64
	filled  uint
}

// put writes the n bits of value, where n is at most 32.
func (w *bitWriter) put(value uint64, n int) {
	w.pending = w.pending<<(n&63) | value
	w.filled += uint(n)
	if w.filled >= 32 {
		w.filled -= 32
		w.out = binary.BigEndian.AppendUint32(w.out, uint32(w.pending>>(w.filled&63)))
	}
}

func (w *bitWriter) word(code word) { w.put(uint64(code>>5), code.length()) }

// below writes a number under a bound. Of ten numbers, six take three bits and four take four.
func (w *bitWriter) below(value, bound int) {
	n := bits.Len(uint(bound)) - 1
	short := 2<<n - bound
	if value < short {
		w.put(uint64(value), n)
	} else {
		w.put(uint64(value+short), n+1)
	}
}

func (w *bitWriter) finish() []byte {
	w.put(0, int(-w.filled%8))
	for w.filled > 0 {
		w.filled -= 8
		w.out = append(w.out, byte(w.pending>>w.filled))
	}
	return w.out
}

// bucket splits an integer into a symbol, which tells its length and its second bit, and
// a number of plain bits. 13 is 1101: symbol 7, and then the two bits 01.
func bucket(value uint64) (symbol, plainBits int) {
	if value < 4 {
		return int(value), 0
	}
	plainBits = bits.Len64(value) - 2
	return 2*plainBits + int(value>>plainBits), plainBits
}

// symbol writes in a column's own code if that has the symbol, and otherwise in a general code.
func (e *Encoder) symbol(column uint32, own, general, symbol int) {
	if e.tally != nil {
		e.tally.own[ownSymbol{column, own, symbol}]++
	}
	if codes := e.model.codesOf(column); codes != nil {
		code := &codes[own]
		if symbol < len(code.words) && code.words[symbol] != 0 {
			e.bits.word(code.words[symbol])
			return
		}
		e.bits.word(code.escape)
	}
	e.general(general, symbol)
}

func (e *Encoder) general(code, symbol int) {
	if e.tally != nil {
		e.tally.general[code][symbol]++
	}
	words := &e.model.general[code]
	if words[symbol] != 0 {
		e.bits.word(words[symbol])
		return
	}
	e.bits.word(words[escape])
	e.bits.put(uint64(symbol), escapeBits)
}

// integer takes noColumn for an integer that only a general code may write.
func (e *Encoder) integer(column uint32, general int, value uint64) {
	symbol, plainBits := bucket(value)
	if column == noColumn {
		e.general(general, symbol)
	} else {
		e.symbol(column, ownIntegers, general, symbol)
	}
	if plainBits > 32 {
		e.bits.put(value>>32&(1<<(plainBits-32)-1), plainBits-32)
		plainBits = 32
	}
	e.bits.put(value&(1<<plainBits-1), plainBits)
}

func (m *model) integerCost(code, value int) int {
	symbol, plainBits := bucket(uint64(value))
	return int(m.costs[code][symbol]) + plainBits
}
