package packed

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/pith/pith/schemas"
)

const (
	longestWord = 24
	escape      = 511
	escapeBits  = 9
	// Words of up to quickBits are found by one look into a table.
	quickBits = 7
)

// code is a prefix code, ready to be read.
type code struct {
	// symbols are in the order of their words, and counts has how many words there are of each length.
	symbols []uint32
	counts  [longestWord + 1]uint32
	// quick has, for the next bits, a symbol's place above its word's length in the lowest three bits, or 0.
	quick [1 << quickBits]uint16
}

// newCode returns nil for a code with no words.
func newCode(words schemas.PrefixCode) *code {
	if len(words) == 0 {
		return nil
	}
	c := &code{symbols: make([]uint32, len(words))}
	next := 0
	byLength := func(a, b schemas.CodeWord) int { return int(a.Bits) - int(b.Bits) }
	for place, word := range slices.SortedStableFunc(slices.Values(words), byLength) {
		c.symbols[place] = word.Symbol
		c.counts[word.Bits]++
		if word.Bits > quickBits {
			continue
		}
		for range 1 << (quickBits - word.Bits) {
			c.quick[next] = uint16(place)<<3 | uint16(word.Bits)
			next++
		}
	}
	return c
}

// bitReader reads a body from its highest bits on.
type bitReader struct {
	// data is the body and then eight zero bytes.
	data []byte
	// at and end count bits.
	at, end int
}

func (r *bitReader) fail(code schemas.Code, cause string) {
	panic(&schemas.Error{Code: code, Cause: cause, Offset: min(r.at, r.end) / 8})
}

// peek returns at least the next 57 bits, at the top of a word.
func (r *bitReader) peek() uint64 { return binary.BigEndian.Uint64(r.data[r.at>>3:]) << (r.at & 7) }

func (r *bitReader) skip(n int) {
	if r.at += n; r.at > r.end {
		r.fail(schemas.CodeBadStream, "the packed body ends early")
	}
}

// plain reads up to 32 bits.
func (r *bitReader) plain(n int) uint64 {
	value := r.peek() >> 1 >> ((63 - n) & 63)
	r.skip(n)
	return value
}

// below reads a number under a bound. The smaller ones take one bit less.
func (r *bitReader) below(bound int) int {
	if bound <= 0 {
		r.fail(schemas.CodeBadReference, "there is nothing to choose from")
	}
	n := bits.Len(uint(bound)) - 1
	value, short := int(r.plain(n)), 2<<n-bound
	if value < short {
		return value
	}
	return 2*value + int(r.plain(1)) - short
}

func (r *bitReader) word(c *code) int {
	ahead := r.peek()
	if found := c.quick[ahead>>(64-quickBits)]; found != 0 {
		r.skip(int(found & 7))
		return int(c.symbols[found>>3])
	}
	// first is the lowest word of each length in turn, and place that of its symbol.
	first, place := uint32(0), uint32(0)
	for length := 1; length <= longestWord; length++ {
		count := c.counts[length]
		if offset := uint32(ahead>>(64-length)) - first; offset < count {
			r.skip(length)
			return int(c.symbols[place+offset])
		}
		first, place = (first+count)<<1, place+count
	}
	r.fail(schemas.CodeSyntax, "the bits are no word of their code")
	return 0
}

// symbol reads by a column's own code, if there is one, and after its escape by a general one.
func (r *bitReader) symbol(own, general *code) int {
	if own != nil {
		if symbol := r.word(own); symbol != escape {
			return symbol
		}
	}
	if symbol := r.word(general); symbol != escape {
		return symbol
	}
	return int(r.plain(escapeBits))
}

// integer reads a symbol that gives a number's length and first two bits, and then the other bits.
func (r *bitReader) integer(own, general *code) uint64 {
	symbol := r.symbol(own, general)
	if symbol < 4 {
		return uint64(symbol)
	}
	const mostBits = 60
	rest := symbol/2 - 1
	if rest+2 > mostBits {
		r.fail(schemas.CodeSyntax, "an integer has more than 60 bits")
	}
	value := uint64(2 + symbol%2)
	if rest > 32 {
		value, rest = value<<(rest-32)|r.plain(rest-32), 32
	}
	return value<<rest | r.plain(rest)
}
