package binary

import (
	"encoding/hex"
	"math/bits"

	"github.com/pith/pith/codec/internal/lex"
)

const (
	mostDigits     = 18
	mostDecimals   = 7
	shortestPrefix = 3
	shortestHex    = 8
)

// decimal writes a number as an integer and a scale, if that gives its spelling back.
func (w *walker) decimal(text []byte, c *column) bool {
	value, scale, isDecimal := lex.Decimal(text)
	if isDecimal && !w.isVersion1 && mayStride(value, scale) {
		if c.stride > 0 && w.strided(value, scale, c) {
			return true
		}
		if w.rehearsing {
			c.survey.add(value, scale, plainBits(value, scale, c))
		}
	}
	if !isDecimal || scale > mostDecimals {
		return false
	}
	whole, difference := zigzag(value), zigzag(value-c.integer)
	c.integer = value
	switch {
	case w.rehearsing:
		c.deltaLead += bits.Len64(whole) - bits.Len64(difference)
		c.size[ops]++
		c.size[numbers] += varintLen(min(whole, difference))
	case c.deltaLead > 0:
		w.op(c, opDifference+byte(scale))
		w.varint(c, numbers, difference)
	default:
		w.op(c, opDecimal+byte(scale))
		w.varint(c, numbers, whole)
	}
	return true
}

// plainBits is about what a number takes if it is not strided.
func plainBits(value int64, scale int, c *column) int {
	size := bits.Len64(zigzag(value))
	switch {
	case scale > mostDecimals:
		// As text, a digit takes a little more than its share of bits.
		return size + size/8
	case c.deltaLead > 0:
		return bits.Len64(zigzag(value - c.integer))
	}
	return size
}

func (w *walker) packHex(digits []byte) {
	if !w.rehearsing {
		// The digits have been checked.
		w.hex, _ = hex.AppendDecode(w.hex, digits)
	}
}

// string writes what a string adds to the column's last string or to the last of
// any column. Hex is packed apart: it does not compress, and it would blur the
// statistics of the text.
func (w *walker) string(content []byte, c *column, flag byte) {
	ofColumn, ofLast := lex.CommonPrefixLen(content, c.text), lex.CommonPrefixLen(content, w.last)
	last := w.last
	c.text, w.last = content, content
	if 2*max(ofColumn, ofLast) < len(content) && w.base64(content, c, flag) {
		return
	}
	if ofColumn < 12 && lex.IsUUID(content) {
		w.op(c, opUUID|flag)
		for _, group := range [...][2]int{{0, 8}, {9, 13}, {14, 18}, {19, 23}, {24, 36}} {
			w.packHex(content[group[0]:group[1]])
		}
		return
	}

	end := len(content)
	for end > 0 && lex.IsHex(content[end-1]) {
		end--
	}
	end += (len(content) - end) % 2
	// Digits that count up share most of their length with the value before.
	if fresh := len(content) - max(ofColumn, ofLast); len(content)-end < shortestHex || fresh < shortestHex || 2*fresh < len(content)-end {
		end = len(content)
	} else {
		flag |= withHex
	}
	start := 0
	switch ofColumn, ofLast = min(ofColumn, end), min(ofLast, end); {
	case ofLast > ofColumn+2 && ofLast >= 2*shortestPrefix+2:
		start = ofLast
		w.op(c, opString|afterLast|flag)
		w.varint(c, numbers, uint64(len(last)-start))
	case ofColumn >= shortestPrefix:
		start = ofColumn
		w.op(c, opString|afterColumn|flag)
		w.varint(c, numbers, uint64(start))
	default:
		w.op(c, opString|flag)
	}
	w.run(c, content[start:end])
	if end < len(content) {
		w.varint(c, ops, uint64(len(content)-end)/2)
		w.packHex(content[end:])
	}
}
