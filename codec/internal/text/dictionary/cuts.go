package dictionary

import (
	"slices"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
)

// isMark holds the ASCII bytes that are no letter, digit or space.
var isMark = func() (marks [256]bool) {
	for c := range byte(0x80) {
		marks[c] = c != ' ' && !notation.IsWordByte(c)
	}
	return marks
}()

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
	if common < costs.ShortestEntry {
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
		if cut < costs.ShortestEntry {
			break
		}
		if c.keepsUUIDs && (notation.SplitsUUID(a, cut) || notation.SplitsUUID(b, cut)) {
			continue
		}
		if !notation.SplitsDate(b, cut) && (cut == len(a) || isBoundary(a, cut) && !notation.SplitsDate(a, cut)) {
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
		if isMark[c] {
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
				if quote == c || quote == 0 && (at == 1 || !notation.IsWordByte(text[at-2])) {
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

// MayCut reports whether an entry that text starts with may stand for its first bytes.
func MayCut(text []byte, at int) bool {
	return isBoundary(text, at) && !notation.SplitsDate(text, at) && !notation.HasLines(text)
}

// isBoundary reports whether a handle could end before text[at]: what follows
// must not read as more of its name, and no word or number may be split.
func isBoundary(text []byte, at int) bool {
	switch before, c := text[at-1], text[at]; {
	case c == '_':
		return false
	case c == ' ', isMark[c]:
		return before != ' '
	case lex.IsDigit(c):
		return isMark[before] && before != '-' && before != '+' && before != '.' || before == ' '
	default:
		return false
	}
}
