package notation

import (
	"bytes"
	"iter"
	"strings"

	"github.com/pith/pith/codec/internal/lex"
)

// Text in this file is the content of a string, escaped as in the canonical form.

const (
	// Shorter hex is often a colour, a short commit or a code that means something.
	shortestID = 16
	longestID  = 256
	uuidLength = 36
	ulidLength = 26
	// shortestSum is 160 bits in Base64.
	shortestSum = 27
)

// These labels tell only how an ID was made, so they go into the key with it.
// Any other, as in user:ID, tells the reader something and stays in the text.
var idLabels = strings.Fields("md5 sha1 sha224 sha256 sha384 sha512 blake2b blake2s blake3 h1 uuid urn:uuid")

// OpaqueIDs yields the start and end of each opaque ID in text. Text with
// spaces or escapes is prose or code, which is left whole.
func OpaqueIDs(text []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if isLabelledID(text) {
			yield(0, len(text))
			return
		}
		if len(text) < shortestID || bytes.ContainsAny(text, ` \`) {
			return
		}
		for start := 0; start < len(text); {
			end := start
			for end < len(text) && IsWordByte(text[end]) {
				end++
			}
			found := end-start <= longestID && (isHash(text[start:end]) || isULID(text[start:end]))
			if startsUUID(text[start:]) {
				end, found = start+uuidLength, true
			}
			if found && !yield(start, end) {
				return
			}
			start = end + 1
		}
	}
}

// HasID reports whether text holds an opaque ID.
func HasID(text []byte) bool {
	for range OpaqueIDs(text) {
		return true
	}
	return false
}

// IsID reports whether all of text is one opaque ID.
func IsID(text []byte) bool {
	for start, end := range OpaqueIDs(text) {
		return end-start == len(text)
	}
	return false
}

func isLabelledID(text []byte) bool {
	if len(text) < shortestID || len(text) > longestID {
		return false
	}
	for _, label := range idLabels {
		if n := len(label); string(text[:n]) == label && (text[n] == ':' || text[n] == '-') {
			rest := text[n+1:]
			if len(rest) >= shortestID && isHex(rest) || len(rest) == uuidLength && startsUUID(rest) || isBase64Sum(rest) {
				return true
			}
		}
	}
	return false
}

func isHexDigit(c byte) bool { return lex.IsDigit(c) || (c|0x20)-'a' < 6 }

func isHex(text []byte) bool {
	for _, c := range text {
		if !isHexDigit(c) {
			return false
		}
	}
	return true
}

// isHash reports whether a word is hex that could be neither a number nor a name.
func isHash(word []byte) bool {
	if digits, ok := bytes.CutPrefix(word, []byte("0x")); ok {
		// Up to 64 bits, this is how numbers and addresses are written.
		return len(digits) >= 2*shortestID && isHex(digits)
	}
	return len(word) >= shortestID && isHex(word) && !IsMisreadable(word) &&
		(len(word) >= 2*shortestID || bytes.ContainsAny(word, decimalDigits))
}

const decimalDigits = "0123456789"

func isULID(word []byte) bool {
	// A ULID of this millennium starts with 0. A padded code has few changes between digits and letters.
	if len(word) != ulidLength || word[0] != '0' || len(bytes.Trim(word, decimalDigits+"ABCDEFGHJKMNPQRSTVWXYZ")) > 0 {
		return false
	}
	changes := 0
	for i := 1; i < len(word); i++ {
		if lex.IsDigit(word[i]) != lex.IsDigit(word[i-1]) {
			changes++
		}
	}
	return changes >= 5
}

func isBase64Sum(text []byte) bool {
	digits := bytes.TrimRight(text, "=")
	for _, c := range digits {
		if !lex.IsLetter(c) && !lex.IsDigit(c) && c != '+' && c != '/' {
			return false
		}
	}
	return len(digits) >= shortestSum && len(text)%4 == 0 && (len(digits) < len(text) || bytes.ContainsAny(digits, decimalDigits))
}

func startsUUID(text []byte) bool {
	if len(text) < uuidLength || len(text) > uuidLength && IsWordByte(text[uuidLength]) {
		return false
	}
	for i, c := range text[:uuidLength] {
		if dash := i == 8 || i == 13 || i == 18 || i == 23; dash && c != '-' || !dash && !isHexDigit(c) {
			return false
		}
	}
	return true
}

// SplitsUUID reports whether a cut would fall inside a UUID.
func SplitsUUID(text []byte, at int) bool {
	for start := max(0, at-uuidLength+1); start < at; start++ {
		if startsUUID(text[start:]) {
			return true
		}
	}
	return false
}
