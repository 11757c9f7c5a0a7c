package spx

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

// CheckJSON refuses what is not one JSON value or a sequence of them. A wire
// holds raw bytes, so its grammar does not see to that. encoding/json would
// not do: its nesting limit is fixed.
func CheckJSON(view []byte, maxDepth int) *schemas.Error {
	if !utf8.Valid(view) {
		return &schemas.Error{Code: schemas.CodeNotUnicode, Cause: "the view is not UTF-8", Offset: schemas.NoOffset}
	}
	s := scanner{text: view, at: len(view) - len(bytes.TrimPrefix(view, []byte("\ufeff"))), maxDepth: maxDepth}
	for s.value(0) {
		if s.skipSpace(); s.at == len(view) {
			return nil
		}
	}
	if s.tooDeep {
		return &schemas.Error{Code: schemas.CodeTooDeep, Cause: fmt.Sprintf("the view nests deeper than the limit of %d", maxDepth), Offset: schemas.NoOffset}
	}
	return &schemas.Error{Code: schemas.CodeJSONSyntax, Cause: fmt.Sprintf("the view is not JSON, from its byte %d on", s.at), Offset: schemas.NoOffset}
}

type scanner struct {
	text         []byte
	at, maxDepth int
	tooDeep      bool
}

func (s *scanner) skipSpace() {
	for isOneOf(s.text, s.at, " \n\t\r") {
		s.at++
	}
}

// accept passes over whitespace, and then over word if it is next.
func (s *scanner) accept(word string) bool {
	s.skipSpace()
	return bytes.HasPrefix(s.text[s.at:], []byte(word)) && s.moveTo(s.at+len(word))
}

// moveTo fails for an end of -1.
func (s *scanner) moveTo(end int) bool {
	s.at = max(s.at, end)
	return end >= 0
}

func (s *scanner) value(depth int) bool {
	switch s.skipSpace(); {
	case isOneOf(s.text, s.at, `"`):
		return s.moveTo(stringEnd(s.text, s.at))
	case s.accept("["):
		return s.members("]", depth+1)
	case s.accept("{"):
		return s.members("}", depth+1)
	}
	// In a sequence, "truefalse" must not pass for two values.
	return (s.accept("true") || s.accept("false") || s.accept("null") || s.moveTo(numberEnd(s.text, s.at))) &&
		(s.at == len(s.text) || isOneOf(s.text, s.at, " \n\t\r,]}"))
}

func (s *scanner) members(closer string, depth int) bool {
	if s.tooDeep = depth > s.maxDepth; s.tooDeep {
		return false
	}
	if s.accept(closer) {
		return true
	}
	for {
		if s.skipSpace(); closer == "}" && !(s.moveTo(stringEnd(s.text, s.at)) && s.accept(":")) {
			return false
		}
		if !s.value(depth) {
			return false
		}
		if !s.accept(",") {
			return s.accept(closer)
		}
	}
}

func isOneOf(text []byte, at int, set string) bool {
	return at < len(text) && strings.IndexByte(set, text[at]) >= 0
}

// stringEnd returns the end of the JSON string that starts at at, or -1.
func stringEnd(text []byte, at int) int {
	if !isOneOf(text, at, `"`) {
		return -1
	}
	for at++; at < len(text) && text[at] >= ' '; at++ {
		switch {
		case text[at] == '"':
			return at + 1
		case text[at] != '\\':
		case isOneOf(text, at+1, `"\/bfnrt`):
			at++
		case isOneOf(text, at+1, "u") && at+6 <= len(text) && len(bytes.TrimLeft(text[at+2:at+6], "0123456789abcdefABCDEF")) == 0:
			at += 5
		default:
			return -1
		}
	}
	return -1
}

// numberEnd returns the end of the JSON number that starts at at, or -1.
func numberEnd(text []byte, at int) int {
	if isOneOf(text, at, "-") {
		at++
	}
	end := digitsEnd(text, at)
	if end == at || text[at] == '0' && end > at+1 {
		return -1
	}
	if isOneOf(text, end, ".") {
		at = end + 1
		end = digitsEnd(text, at)
	}
	if end > at && isOneOf(text, end, "eE") {
		if at = end + 1; isOneOf(text, at, "+-") {
			at++
		}
		end = digitsEnd(text, at)
	}
	if end == at {
		return -1
	}
	return end
}

func digitsEnd(text []byte, at int) int {
	for at < len(text) && text[at]-'0' < 10 {
		at++
	}
	return at
}
