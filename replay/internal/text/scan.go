package text

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
)

var (
	isBare        = byteSet(func(c byte) bool { return c > ' ' && c != 0x7f && strings.IndexByte(`"$=\()[]{}`, c) < 0 })
	startsLiteral = byteSet(func(c byte) bool { return isDigit(c) || strings.IndexByte("-tfn", c) >= 0 })
	// stopsSkim holds the bytes that matter for finding the end of a value.
	stopsSkim = byteSet(func(c byte) bool { return c <= ' ' || strings.IndexByte(`"()[]{}$`, c) >= 0 })
)

func byteSet(holds func(byte) bool) (set [256]bool) {
	for c := range set {
		set[c] = holds(byte(c))
	}
	return set
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func startsPiece(c byte) bool { return isBare[c] || c == '"' || c == '$' }

// hexValue returns the value of a lower-case hex digit, or -1.
func hexValue(c byte) int { return strings.IndexByte("0123456789abcdef", c) }

func (d *decoder) has(p int, prefix string) bool {
	return len(prefix) <= len(d.src)-p && string(d.src[p:p+len(prefix)]) == prefix
}

func (d *decoder) lineEnd(p int) int {
	if i := bytes.IndexByte(d.src[p:], '\n'); i >= 0 {
		return p + i
	}
	return d.end
}

// skipFold passes over the line end that version 2 allows before the space between a row's items.
func (d *decoder) skipFold(p int) int {
	if d.src[p] == '\n' && d.src[p+1] == ' ' && d.version > 1 {
		return p + 1
	}
	return p
}

func (d *decoder) skipBare(p int) int {
	src := d.src
	for isBare[src[p]] {
		p++
	}
	return p
}

// skipPlain finds the next quote, backslash or control character.
func skipPlain(src []byte, p int) int {
	for ; ; p += 8 {
		if hits := notPlain(binary.LittleEndian.Uint64(src[p:])); hits != 0 {
			return p + bits.TrailingZeros64(hits)/8
		}
	}
}

// skipPlainUntil is skipPlain that stops at end.
func skipPlainUntil(src []byte, p, end int) int {
	for ; p < end; p += 8 {
		if hits := notPlain(binary.LittleEndian.Uint64(src[p:])); hits != 0 {
			return min(p+bits.TrailingZeros64(hits)/8, end)
		}
	}
	return end
}

// notPlain marks the first quote, backslash or control character of eight bytes.
func notPlain(word uint64) uint64 {
	const ones = 0x0101010101010101
	// Flipping bit 1 puts the quote right after the controls, so one test finds both.
	return (((word ^ 2*ones) - 0x21*ones) | ((word ^ '\\'*ones) - ones)) &^ word & (0x80 * ones)
}

// skipQuoted finds the closing quote of the piece that opens at p, or else the
// control character that cuts it short.
func (d *decoder) skipQuoted(p int) int {
	for p = skipPlain(d.src, p+1); d.src[p] == '\\' && d.src[p+1] >= ' '; {
		p = skipPlain(d.src, p+2)
	}
	return p
}

// fenceAt returns the $$ or $1$ that opens a raw piece at p, or nil.
func (d *decoder) fenceAt(p int) []byte {
	if isLetter(d.src[p+1]) || d.version == 1 {
		return nil
	}
	end := skipDigits(d.src, p+1)
	if d.src[end] != '$' {
		return nil
	}
	return d.src[p : end+1]
}

// closing finds the end of the text in the raw piece that fence opens at p.
func (d *decoder) closing(p int, fence []byte) int {
	i := bytes.Index(d.src[p+len(fence):], fence)
	if i < 0 {
		d.unexpected(d.end, "the end of a raw piece")
	}
	return p + len(fence) + i
}

// skim finds the end of a value without checking it: the first space, control
// character or closing bracket that lies outside its brackets and quotes.
func (d *decoder) skim(p int) int {
	src := d.src
	for open := 0; ; p++ {
		for !stopsSkim[src[p]] {
			p++
		}
		switch src[p] {
		case '"':
			if d.has(p, rawQuotes) {
				p = d.closing(p, rawFence) + len(rawQuotes) - 1
			} else if p = d.skipQuoted(p); src[p] != '"' {
				d.unclosedQuote(p)
			}
		case '$':
			if fence := d.fenceAt(p); fence != nil {
				p = d.closing(p, fence) + len(fence) - 1
			}
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			if open--; open < 0 {
				return p
			}
		case ' ', '\n':
			if open == 0 {
				return p
			}
		default:
			return p
		}
	}
}

// isLiteral reports whether a bare piece is a JSON literal or number.
func isLiteral(piece []byte) bool { return startsLiteral[piece[0]] && spellsLiteral(piece) }

func spellsLiteral(piece []byte) bool {
	switch piece[0] {
	case 't':
		return string(piece) == "true"
	case 'f':
		return string(piece) == "false"
	case 'n':
		return string(piece) == "null"
	case '-':
		return len(piece) > 1 && isUnsigned(piece[1:])
	default:
		return isUnsigned(piece)
	}
}

func isUnsigned(piece []byte) bool {
	i := skipDigits(piece, 0)
	if i == 0 || piece[0] == '0' && i > 1 {
		return false
	}
	if i < len(piece) && piece[i] == '.' {
		fraction := i + 1
		if i = skipDigits(piece, fraction); i == fraction {
			return false
		}
	}
	if i < len(piece) && piece[i]|0x20 == 'e' {
		exponent := i + 1
		if exponent < len(piece) && (piece[exponent] == '+' || piece[exponent] == '-') {
			exponent++
		}
		if i = skipDigits(piece, exponent); i == exponent {
			return false
		}
	}
	return i == len(piece)
}

func skipDigits(piece []byte, i int) int {
	for i < len(piece) && isDigit(piece[i]) {
		i++
	}
	return i
}
