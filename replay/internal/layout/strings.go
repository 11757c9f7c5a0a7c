package layout

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const escapeSize = len(`\u0000`)

// string writes the string that opens at i, and returns the offset after it.
func (w *writer) string(i int) int {
	in, copied := w.in, i
	closing := closingQuote(in, i+1)
	if w.rewritesStrings || w.due < closing {
		for i++; i < closing; {
			if i = w.skipUnchanged(i, min(closing, max(w.due, i))); i == closing {
				break
			}
			r, size := firstUnit(in[i:closing])
			w.put(in[copied:i])
			if w.due <= i {
				w.exceptionalUnit(i, r, in[i:i+size])
			} else {
				w.unit(r, in[i:i+size])
			}
			w.room(0)
			i += size
			copied = i
		}
	}
	after := min(closing+1, len(in))
	w.put(in[copied:after])
	return after
}

// closingQuote returns the offset of the first quote from i on that is not escaped.
func closingQuote(in []byte, i int) int {
	const ones = 0x0101010101010101
	for i < len(in) {
		if i+8 <= len(in) {
			word := binary.LittleEndian.Uint64(in[i:])
			hits := (((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) &^ word & (0x80 * ones)
			if i += bits.TrailingZeros64(hits) / 8; hits == 0 {
				continue
			}
		}
		switch in[i] {
		case '"':
			return i
		case '\\':
			i++
		}
		i++
	}
	return len(in)
}

// skipUnchanged passes over ASCII characters that no rule rewrites, up to limit.
func (w *writer) skipUnchanged(i, limit int) int {
	for n, c := range w.in[i:limit] {
		if w.mayChange[c] {
			return i + n
		}
	}
	return limit
}

// firstUnit returns the character that text starts with, escaped or not.
func firstUnit(text []byte) (r rune, size int) {
	if text[0] != '\\' || len(text) < 2 {
		return utf8.DecodeRune(text)
	}
	if text[1] == 'u' && len(text) >= escapeSize {
		point, _ := strconv.ParseUint(string(text[2:escapeSize]), 16, 16)
		return rune(point), escapeSize
	}
	if i := strings.IndexByte("bfnrt", text[1]); i >= 0 {
		return rune("\b\f\n\r\t"[i]), 2
	}
	return rune(text[1]), 2
}

// unit writes r, which the canonical form spells as canonical, by the rules.
func (w *writer) unit(r rune, canonical []byte) {
	switch {
	case len(canonical) == escapeSize, w.escapes(r):
		w.out = appendEscapes(w.out, r, w.upper)
	case r == '/' && w.slash:
		w.out = append(w.out, '\\', '/')
	default:
		w.out = append(w.out, canonical...)
	}
}

func (r *Rules) escapes(c rune) bool {
	if c < utf8.RuneSelf {
		return r.escaped[c]
	}
	return r.ascii || c == 0x2028 && r.lineSeparator || c == 0x2029 && r.paragraphSeparator
}

func (w *writer) exceptionalUnit(i int, r rune, canonical []byte) {
	if w.due != i {
		w.misplaced()
	}
	switch text := w.replacement; {
	case text == "c":
		w.out = append(w.out, canonical...)
	case text == "/" && r == '/':
		w.out = append(w.out, '\\', '/')
	case denotes(text, r):
		for ; text != ""; text = text[escapeSize-1:] {
			w.out = append(append(w.out, '\\'), text[:escapeSize-1]...)
		}
	default:
		panic(refuse(w.dueAt, "the layout exception %.40q is no way to write %U", text, r))
	}
	w.nextException()
}

// denotes reports whether text is the \u escapes of r without their backslashes.
func denotes(text string, r rune) bool {
	var lower, upper [2 * escapeSize]byte
	appendEscapes(upper[:0], r, true)
	for i, c := range appendEscapes(lower[:0], r, false) {
		if c == '\\' {
			continue
		}
		if text == "" || text[0] != c && text[0] != upper[i] {
			return false
		}
		text = text[1:]
	}
	return text == ""
}

func appendEscapes(dst []byte, r rune, upper bool) []byte {
	if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
		dst, r = appendEscapes(dst, high, upper), low
	}
	digits := "0123456789abcdef"
	if upper {
		digits = "0123456789ABCDEF"
	}
	return append(dst, '\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
}
