// Package lex finds the ends of JSON tokens and reads and spells escapes.
// Functions that return an offset return -1 where the token is malformed.
package lex

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return c|0x20-'a' < 26 }

// IsSpace reports whether c is JSON whitespace.
func IsSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

// SpaceEnd returns the offset of the first byte from at on that is not whitespace.
func SpaceEnd(text []byte, at int) int {
	for at < len(text) && IsSpace(text[at]) {
		at++
		for at+8 <= len(text) {
			others := binary.LittleEndian.Uint64(text[at:]) ^ ones*' '
			at += bits.TrailingZeros64(others) / 8
			if others != 0 {
				break
			}
		}
	}
	return at
}

// CommonPrefixLen returns how many leading bytes a and b share.
func CommonPrefixLen(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for ; n+8 <= limit; n += 8 {
		if differ := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); differ != 0 {
			return n + bits.TrailingZeros64(differ)/8
		}
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

// LiteralEnd returns the end of true, false or null.
func LiteralEnd(text []byte, at int) int {
	rest := text[at:]
	if len(rest) >= 4 && (string(rest[:4]) == "true" || string(rest[:4]) == "null") {
		return at + 4
	}
	if len(rest) >= 5 && string(rest[:5]) == "false" {
		return at + 5
	}
	return -1
}

func digitsEnd(text []byte, at int) int {
	start := at
	for at < len(text) && IsDigit(text[at]) {
		at++
	}
	if at == start {
		return -1
	}
	return at
}

// NumberEnd returns the end of a number.
func NumberEnd(text []byte, at int) int {
	if text[at] == '-' {
		at++
	}
	if at < len(text) && text[at] == '0' {
		at++
	} else if at = digitsEnd(text, at); at < 0 {
		return -1
	}
	if at < len(text) && text[at] == '.' {
		if at = digitsEnd(text, at+1); at < 0 {
			return -1
		}
	}
	if at < len(text) && text[at]|0x20 == 'e' {
		if at++; at < len(text) && (text[at] == '+' || text[at] == '-') {
			at++
		}
		return digitsEnd(text, at)
	}
	return at
}

const ones, highs = 0x0101010101010101, 0x8080808080808080

// PlainEnd returns the offset of the next quote, backslash or control
// character, or the length of the text.
func PlainEnd(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		// A byte is under n where subtracting n borrows; the lowest such byte is exact.
		stops := (((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones) | (word - ones*' ')) &^ word & highs
		if stops != 0 {
			return at + bits.TrailingZeros64(stops)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// CanonicalStringEnd returns the end of a string whose escapes are all canonical.
func CanonicalStringEnd(text []byte, at int) int {
	for at++; ; {
		at = PlainEnd(text, at)
		if at == len(text) || text[at] < ' ' {
			return -1
		}
		if text[at] == '"' {
			return at + 1
		}
		r, end := Escape(text, at)
		if end < 0 || !IsCanonical(text[at:end], r) {
			return -1
		}
		at = end
	}
}

var (
	escapeOf    = [128]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}
	characterOf = [256]byte{'"': '"', '\\': '\\', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', '/': '/'}
)

// Escape reads the escape at a backslash. A surrogate pair is one escape, and a
// lone surrogate is returned as it is.
func Escape(text []byte, at int) (r rune, end int) {
	if at+1 < len(text) && characterOf[text[at+1]] != 0 {
		return rune(characterOf[text[at+1]]), at + 2
	}
	if r = hexEscape(text, at); r < 0 {
		return 0, -1
	}
	if utf16.IsSurrogate(r) {
		if pair := utf16.DecodeRune(r, hexEscape(text, at+6)); pair != utf8.RuneError {
			return pair, at + 12
		}
	}
	return r, at + 6
}

func hexEscape(text []byte, at int) rune {
	if at+6 > len(text) || text[at] != '\\' || text[at+1] != 'u' {
		return -1
	}
	var r rune
	for _, c := range text[at+2 : at+6] {
		switch {
		case IsDigit(c):
			r = r<<4 | rune(c-'0')
		case c|0x20-'a' < 6:
			r = r<<4 | rune(c|0x20-'a'+10)
		default:
			return -1
		}
	}
	return r
}

// IsCanonical reports whether escape is the canonical spelling of r.
func IsCanonical(escape []byte, r rune) bool {
	if len(escape) == 2 {
		return r != '/'
	}
	var room [6]byte
	return string(AppendCanonical(room[:0], r)) == string(escape)
}

// AppendCanonical appends a character as the canonical form spells it in a string.
func AppendCanonical(out []byte, r rune) []byte {
	switch {
	case r < 128 && escapeOf[r] != 0:
		return append(out, '\\', escapeOf[r])
	case r < ' ' || utf16.IsSurrogate(r):
		return AppendEscape(out, r, false)
	default:
		return utf8.AppendRune(out, r)
	}
}

// AppendEscape appends a character as one \u escape, or as a pair of them.
func AppendEscape(out []byte, r rune, upper bool) []byte {
	if r > 0xffff {
		high, low := utf16.EncodeRune(r)
		return AppendEscape(AppendEscape(out, high, upper), low, upper)
	}
	digits := "0123456789abcdef"
	if upper {
		digits = "0123456789ABCDEF"
	}
	return append(out, '\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
}
