package notation

import (
	"bytes"
	"time"

	"github.com/pith/pith/codec/internal/lex"
)

// SplitsDate reports whether a cut would fall between two numbers, as in a
// decimal, a version, a date or a time, or between a month and a number.
func SplitsDate(text []byte, at int) bool {
	const longestSeparator = 2
	left, right := at, at
	for left > 0 && right-left <= longestSeparator && !IsWordByte(text[left-1]) {
		left--
	}
	for right < len(text) && right-left <= longestSeparator && !IsWordByte(text[right]) {
		right++
	}
	if left == 0 || right == len(text) || right-left > longestSeparator {
		return false
	}
	digitBefore, digitAfter := lex.IsDigit(text[left-1]), lex.IsDigit(text[right])
	switch {
	case digitBefore && digitAfter:
		return true
	case digitBefore:
		return startsMonth(text[right:])
	case digitAfter:
		start := left
		for start > 0 && left-start <= len("September") && lex.IsLetter(text[start-1]) {
			start--
		}
		return startsMonth(text[start:left])
	}
	return false
}

// startsMonth reports whether the first word of a text is a month, whole or as three letters.
func startsMonth(text []byte) bool {
	if len(text) < 3 || text[0] > 'Z' {
		return false
	}
	end := 0
	for end < min(len(text), len("September")+1) && lex.IsLetter(text[end]) {
		end++
	}
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); bytes.EqualFold(text[:end], []byte(name)) || bytes.EqualFold(text[:end], []byte(name[:3])) {
			return true
		}
	}
	return false
}
