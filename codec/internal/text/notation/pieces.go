package notation

import (
	"bytes"
	"encoding/binary"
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
	const ones, step = 0x0101010101010101, 32
	for ; len(text) >= step; text = text[step:] {
		if needs&needsQuotes == 0 {
			needs |= needsOfEach(text[:step])
			continue
		}
		// Only bytes from 0x7f on can still add anything.
		var high uint64
		for at := 0; at < step; at += 8 {
			word := binary.LittleEndian.Uint64(text[at:])
			high |= word | (word + ones)
		}
		if high&(0x80*ones) != 0 {
			return needsQuotes | needsLook
		}
	}
	return needs | needsOfEach(text)
}

func needsOfEach(text []byte) (needs uint8) {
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

// Raw tells what a raw piece would do for a text.
type Raw struct {
	// Escapes counts those that it would spare, and is 0 if the text cannot be raw.
	Escapes, LineEnds int
	// NeedsFence says that three quotes cannot enclose the text.
	NeedsFence bool
}

// RawOf weighs a text as a raw piece.
func RawOf(text []byte, needs uint8) (raw Raw) {
	for rest := text; ; raw.Escapes++ {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			break
		}
		switch before := text[:len(text)-len(rest)+at]; rest[at+1] {
		case '"':
			if len(before) == 0 || len(rest) == at+2 || bytes.HasPrefix(rest[at+2:], []byte(`\"\"`)) {
				raw.NeedsFence = true
			}
		case 'n':
			raw.LineEnds++
		case 't', '\\':
		default:
			return Raw{}
		}
		rest = rest[at+2:]
	}
	if raw.Escapes > 0 && needs&needsLook != 0 && bytes.ContainsFunc(text, isHidden) {
		return Raw{}
	}
	return raw
}

// RawQuotes is the usual fence of a raw piece.
const RawQuotes = `"""`

// FenceFor returns $$, or else the first of $1$, $2$ and so on that can enclose a text. It gives up after a few.
func FenceFor(text []byte) (fence string, ok bool) {
	for _, digit := range [...]string{"", "1", "2", "3", "4", "5", "6", "7", "8", "9"} {
		fence = "$" + digit + "$"
		if !bytes.Contains(text, []byte(fence)) && !bytes.HasSuffix(text, []byte(fence[:len(fence)-1])) {
			return fence, true
		}
	}
	return "", false
}

// AppendRaw appends text as a raw piece between two fences.
func AppendRaw(out, text []byte, fence string) []byte {
	out = append(out, fence...)
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return append(append(out, text...), fence...)
		}
		r, end := lex.Escape(text, at)
		out, text = append(append(out, text[:at]...), byte(r)), text[end:]
	}
}

// HasLines reports whether a text has several lines. Such a text is never cut or built from others.
func HasLines(text []byte) bool {
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return false
		}
		if text[at+1] == 'n' {
			return true
		}
		text = text[at+2:]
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
