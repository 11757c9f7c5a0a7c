package notation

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

// NeedsOf tells which of quotes and a closer look the bytes of text call for.
func NeedsOf(text []byte) (needs uint8) {
	for ; len(text) >= 4; text = text[4:] {
		needs |= byteNeeds[text[0]] | byteNeeds[text[1]] | byteNeeds[text[2]] | byteNeeds[text[3]]
	}
	for _, c := range text {
		needs |= byteNeeds[c]
	}
	return needs
}

// IsBare reports whether text can be a bare piece.
func IsBare(text []byte) bool { return IsBareWith(text, NeedsOf(text)) }

// IsBareWith is [IsBare] for a caller that has the [NeedsOf] text.
func IsBareWith(text []byte, needs uint8) bool {
	if needs == needsLook {
		return !bytes.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
	}
	return needs == 0 && len(text) > 0
}

// IsMisreadable reports whether a bare string could be taken for another value,
// by a decoder or by a reader: 0042 and +5 are quoted as well as 42.
func IsMisreadable(text []byte) bool {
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

// AppendKeyPiece appends text as one bare or quoted piece.
func AppendKeyPiece(out, text []byte) []byte {
	needs := NeedsOf(text)
	if IsBareWith(text, needs) {
		return append(out, text...)
	}
	return AppendQuoted(out, text, needs)
}

// isHidden reports whether a character is a control or line break that the
// canonical form does not escape.
func isHidden(r rune) bool { return 0x7f <= r && r <= 0x9f || r == 0x2028 || r == 0x2029 }

// AppendQuoted appends text as a quoted piece, given its [NeedsOf].
func AppendQuoted(out, text []byte, needs uint8) []byte {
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

// RawSavings returns how many escapes a raw piece would spare, or 0 if the text
// cannot be one. Lines that end in whitespace stay quoted: editors strip them.
func RawSavings(text []byte, needs uint8) (escapes int) {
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

// AppendRaw appends text as a raw piece.
func AppendRaw(out, text []byte) []byte {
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

// AppendHandle appends $a for 0, $z for 25, $aa for 26 and so on.
func AppendHandle(out []byte, index uint32) []byte { return AppendHandleFrom('a', out, index) }

// AppendHandleFrom is [AppendHandle] for the alphabet that starts with first.
func AppendHandleFrom(first byte, out []byte, index uint32) []byte {
	var letters [8]byte
	at := len(letters)
	for n := index + 1; n > 0; n = (n - 1) / 26 {
		at--
		letters[at] = first + byte((n-1)%26)
	}
	return append(append(out, '$'), letters[at:]...)
}

// IsWordByte reports whether a byte is part of a letter or a digit.
func IsWordByte(c byte) bool { return lex.IsLetter(c) || lex.IsDigit(c) || c >= 0x80 }

// IsName reports whether a word can name a shape.
func IsName(name string) bool {
	for i := range len(name) {
		if c := name[i]; !lex.IsLetter(c) && c != '_' && (i == 0 || !lex.IsDigit(c)) {
			return false
		}
	}
	return name != "" && len(name) <= LongestName && name != "true" && name != "false" && name != "null"
}

// LongestName is the size of the longest name of a shape.
const LongestName = 40
