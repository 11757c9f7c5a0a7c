package text

import (
	"bytes"
	"slices"
	"time"

	"github.com/pith/pith/codec/internal/lex"
)

// cutter finds the places where a string may be cut into an entry and the rest.
// It goes through strings in sorted order and keeps what it knows of their
// common start, so that each byte is scanned about once.
type cutter struct {
	// cuts are places in the current string, ascending.
	cuts       []int
	keepsUUIDs bool
}

// sharedCut returns the length of the longest prefix of a and b at which both
// may be cut, or 0. They share common bytes, and a must be the b of the previous call.
func (c *cutter) sharedCut(a, b []byte, common int) int {
	for len(c.cuts) > 0 && c.cuts[len(c.cuts)-1] >= common {
		c.cuts = c.cuts[:len(c.cuts)-1]
	}
	if common < shortestEntry {
		return 0
	}
	at := 0
	if len(c.cuts) > 0 {
		at = c.cuts[len(c.cuts)-1]
	}
	for {
		if at = nextCut(b, at, common); at < 0 {
			break
		}
		c.cuts = append(c.cuts, at)
	}
	for _, cut := range slices.Backward(c.cuts) {
		if cut < shortestEntry {
			break
		}
		if c.keepsUUIDs && (splitsUUID(a, cut) || splitsUUID(b, cut)) {
			continue
		}
		if !splitsDate(b, cut) && (cut == len(a) || isBoundary(a, cut) && !splitsDate(a, cut)) {
			return cut
		}
	}
	return 0
}

// nextCut returns the first boundary after from, and not after limit, that lies
// outside escapes, quotes and brackets, or -1. From must be such a place.
func nextCut(text []byte, from, limit int) int {
	depth, quote := 0, byte(0)
	for at := from; at < limit; {
		c := text[at]
		at++
		if classOf[c] == classMark {
			switch c {
			case '\\':
				if c = text[at]; c == 'u' {
					at += 4
				}
				if at++; c == '"' && (quote == 0 || quote == c) {
					quote ^= c
				}
			case '`', '\'':
				// An apostrophe inside a word opens nothing.
				if quote == c || quote == 0 && (at == 1 || !isWordByte(text[at-2])) {
					quote ^= c
				}
			case '(', '[', '{', '<':
				depth++
			case ')', ']', '}', '>':
				depth = max(depth-1, 0)
			}
		} else {
			for at < limit && lex.IsLetter(text[at]) {
				at++
			}
		}
		if depth == 0 && quote == 0 && at <= limit && at < len(text) && isBoundary(text, at) {
			return at
		}
	}
	return -1
}

// isBoundary reports whether a handle could end before text[at]: what follows
// must not read as more of its name, and no word or number may be split.
func isBoundary(text []byte, at int) bool {
	switch before := text[at-1]; classOf[text[at]] {
	case classSpace, classMark:
		return before != ' '
	case classDigit:
		return classOf[before] == classMark && before != '-' && before != '+' && before != '.' || before == ' '
	default:
		return false
	}
}

// splitsDate reports whether a cut would fall between two numbers, as in a
// decimal, a version, a date or a time, or between a month and a number.
func splitsDate(text []byte, at int) bool {
	const longestSeparator = 2
	left, right := at, at
	for left > 0 && right-left <= longestSeparator && !isWordByte(text[left-1]) {
		left--
	}
	for right < len(text) && right-left <= longestSeparator && !isWordByte(text[right]) {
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
