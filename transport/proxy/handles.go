package proxy

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/pith/pith/replay"
)

// countEntries returns how many handles a text has. They count up from $a with
// none left out, so the largest count stands for all that were ever shown.
func countEntries(parts []replay.Part) (count int) {
	var rest []byte
	for _, part := range parts {
		if part.Name == "entries" {
			rest = part.Data
		}
	}
	for depth, atLineStart := 0, true; len(rest) > 0; {
		first := rest[0]
		rest = rest[1:]
		switch first {
		case '$':
			if atLineStart && depth == 0 {
				count++
			}
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '"':
			rest = afterString(rest)
		}
		atLineStart = first == '\n'
	}
	return count
}

// afterString skips a quoted or raw piece whose first quote has been read.
func afterString(text []byte) []byte {
	if raw, ok := bytes.CutPrefix(text, []byte(`""`)); ok {
		_, rest, _ := bytes.Cut(raw, []byte(`"""`))
		return rest
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[i+1:]
		}
	}
	return nil
}

// suffix matches the bare, handle, raw and quoted pieces of docs/text-format.md.
var suffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:[^\x00-\x20\x7f"$=\\()\[\]{}]|\$[A-Za-z]|""".*?"""|"(?:[^"\\]|\\.)*")*$`)
})

// isShown reports whether text is one of the first count handles, with or without a suffix.
func isShown(text string, count int) bool {
	name, ok := strings.CutPrefix(text, "$")
	if !ok {
		return false
	}
	rest := strings.TrimLeftFunc(name, func(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' })
	number := 0
	for _, letter := range name[:len(name)-len(rest)] {
		if number = number*26 + int(letter-'a') + 1; letter < 'a' || number > count {
			return false
		}
	}
	return number > 0 && suffix().MatchString(rest)
}

// findShown returns the first string value in arguments that is a shown handle, and its JSON Pointer.
// Keys are left alone: $gt and $in are the operators of several query languages.
func findShown(arguments []byte, count int) (handle, pointer string) {
	if count == 0 {
		return "", ""
	}
	for decoder := newDecoder(arguments); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return "", ""
		}
		within, read := decoder.StackIndex(decoder.StackDepth())
		isKey := within == '{' && read%2 == 1
		if token.Kind() == '"' && !isKey {
			if text := token.String(); isShown(text, count) {
				return text, string(decoder.StackPointer())
			}
		}
	}
}
