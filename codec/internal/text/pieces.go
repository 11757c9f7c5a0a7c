package text

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/codec/internal/lex"
)

// Text in this file is the content of a string, escaped as in the canonical form.

const (
	needsQuotes = 1 << iota
	// needsLook marks bytes that may start a character that a reader cannot see.
	needsLook
)

var byteNeeds = func() (needs [256]uint8) {
	for c := range ' ' + 1 {
		needs[c] = needsQuotes
	}
	for _, c := range `"$=\()[]{}` {
		needs[c] = needsQuotes
	}
	needs[0x7f] = needsQuotes | needsLook
	for c := 0x80; c < 0x100; c++ {
		needs[c] = needsLook
	}
	return needs
}()

func needsOf(text []byte) (needs uint8) {
	for ; len(text) >= 4; text = text[4:] {
		needs |= byteNeeds[text[0]] | byteNeeds[text[1]] | byteNeeds[text[2]] | byteNeeds[text[3]]
	}
	for _, c := range text {
		needs |= byteNeeds[c]
	}
	return needs
}

// isBare reports whether text can be a bare piece.
func isBare(text []byte) bool { return isBareWith(text, needsOf(text)) }

func isBareWith(text []byte, needs uint8) bool {
	if needs == needsLook {
		return !bytes.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
	}
	return needs == 0 && len(text) > 0
}

// isMisreadable reports whether a bare string could be taken for another value,
// by a decoder or by a reader: 0042 and +5 are quoted as well as 42.
func isMisreadable(text []byte) bool {
	if len(text) == 0 || lex.IsLetter(text[0]) {
		return len(text) == 0 || lex.LiteralEnd(text, 0) == len(text)
	}
	at, digits := 0, 0
	skipDigits := func() {
		for ; at < len(text) && lex.IsDigit(text[at]); at++ {
			digits++
		}
	}
	skip := func(a, b byte) bool {
		if at < len(text) && (text[at] == a || text[at] == b) {
			at++
			return true
		}
		return false
	}
	skip('+', '-')
	if skipDigits(); skip('.', '.') {
		skipDigits()
	}
	if digits > 0 && skip('e', 'E') {
		skip('+', '-')
		skipDigits()
	}
	return at == len(text) && digits > 0 || string(text) == "-" || string(text) == "--"
}

// appendKeyPiece appends text as one bare or quoted piece.
func appendKeyPiece(out, text []byte) []byte {
	needs := needsOf(text)
	if isBareWith(text, needs) {
		return append(out, text...)
	}
	return appendQuoted(out, text, needs)
}

// isHidden reports whether a character is a control or line break that the
// canonical form does not escape.
func isHidden(r rune) bool { return 0x7f <= r && r <= 0x9f || r == 0x2028 || r == 0x2029 }

func appendQuoted(out, text []byte, needs uint8) []byte {
	out = append(out, '"')
	for needs&needsLook != 0 {
		at := bytes.IndexFunc(text, isHidden)
		if at < 0 {
			break
		}
		r, size := utf8.DecodeRune(text[at:])
		out, text = lex.AppendEscape(append(out, text[:at]...), r, false), text[at+size:]
	}
	return append(append(out, text...), '"')
}

// rawSavings returns how many escapes a raw piece would spare, or 0 if the text
// cannot be one. Lines that end in whitespace stay quoted: editors strip them.
func rawSavings(text []byte, needs uint8) (escapes int) {
	for rest := text; ; escapes++ {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			break
		}
		switch before := text[:len(text)-len(rest)+at]; rest[at+1] {
		case '"':
			if len(before) == 0 || len(rest) == at+2 || bytes.HasPrefix(rest[at+2:], []byte(`\"\"`)) {
				return 0
			}
		case 'n':
			if bytes.HasSuffix(before, []byte(" ")) || bytes.HasSuffix(before, []byte(`\t`)) {
				return 0
			}
		case 't', '\\':
		default:
			return 0
		}
		rest = rest[at+2:]
	}
	if escapes > 0 && needs&needsLook != 0 && bytes.ContainsFunc(text, isHidden) {
		return 0
	}
	return escapes
}

func appendRaw(out, text []byte) []byte {
	out = append(out, `"""`...)
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return append(append(out, text...), `"""`...)
		}
		r, end := lex.Escape(text, at)
		out, text = append(append(out, text[:at]...), byte(r)), text[end:]
	}
}

// appendHandle appends $a for 0, $z for 25, $aa for 26 and so on.
func appendHandle(out []byte, index uint32) []byte { return appendHandleFrom('a', out, index) }

func appendHandleFrom(first byte, out []byte, index uint32) []byte {
	var letters [8]byte
	at := len(letters)
	for n := index + 1; n > 0; n = (n - 1) / 26 {
		at--
		letters[at] = first + byte((n-1)%26)
	}
	return append(append(out, '$'), letters[at:]...)
}
