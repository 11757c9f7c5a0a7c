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
	digits := text
	if text[0] == '-' {
		digits = text[1:]
	}
	if len(digits) > mostDigits {
		return false
	}
	value, scale := int64(0), 0
	for i, digit := range digits {
		switch {
		case lex.IsDigit(digit):
			value = value*10 + int64(digit-'0')
		case digit == '.':
			scale = len(digits) - i - 1
		default:
			return false
		}
	}
	if text[0] == '-' {
		value = -value
	}
	if scale > mostDecimals || value == 0 && text[0] == '-' {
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

func isHex(c byte) bool { return lex.IsDigit(c) || c-'a' < 6 }

func isUUID(content []byte) bool {
	if len(content) != 36 {
		return false
	}
	for i, c := range content {
		if isDash := i == 8 || i == 13 || i == 18 || i == 23; isDash && c != '-' || !isDash && !isHex(c) {
			return false
		}
	}
	return true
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
	if ofColumn < 12 && isUUID(content) {
		w.op(c, opUUID|flag)
		for _, group := range [...][2]int{{0, 8}, {9, 13}, {14, 18}, {19, 23}, {24, 36}} {
			w.packHex(content[group[0]:group[1]])
		}
		return
	}

	end := len(content)
	for end > 0 && isHex(content[end-1]) {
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
