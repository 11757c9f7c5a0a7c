package source

import (
	"bytes"

	"github.com/pith/pith/codec/internal/lex"
)

// walker goes through valid JSON text a gap and a token at a time, and keeps
// the state that layout predictions build on.
type walker struct {
	text []byte
	at   int
	// previous is the first byte of the last token, or 0 before the first.
	previous byte
	margin   []byte
	open     []container
}

type container struct {
	// margin is as it was at the opening bracket.
	margin, opening, lastComma []byte
	breaks, hadComma           bool
	// object is the index of the nearest object, this one included, or -1.
	object int
}

// role is what a gap stands next to. The roles that have a rule of their own are places.
type role = place

const (
	beforeComma role = places + iota
	beforeClosing
)

// gap returns the next gap and its role.
func (w *walker) gap() ([]byte, role) {
	start := w.at
	w.at = lex.SpaceEnd(w.text, start)
	gap := w.text[start:w.at]
	switch {
	case w.previous == 0:
		return gap, atStart
	case w.at == len(w.text):
		return gap, atEnd
	case len(w.open) == 0:
		return gap, between
	}
	switch next := w.text[w.at]; {
	case w.previous == ':':
		return gap, afterColon
	case w.previous == ',':
		return gap, afterComma
	case next == ':':
		return gap, beforeColon
	case next == ',':
		return gap, beforeComma
	case w.previous == '{' && next == '}':
		return gap, inBraces
	case w.previous == '{':
		return gap, inObject
	case w.previous != '[':
		return gap, beforeClosing
	case next == ']':
		return gap, inBrackets
	case next == '[' || next == '{':
		return gap, inArray
	}
	return gap, inList
}

// pass takes note of a gap.
func (w *walker) pass(gap []byte, r role) {
	lineEnd := -1
	if len(gap) > 0 && (len(gap) > 1 || gap[0] == '\n') {
		lineEnd = bytes.LastIndexByte(gap, '\n')
	}
	if lineEnd >= 0 {
		w.margin = gap[lineEnd+1:]
	}
	switch r {
	case inObject, inArray, inList:
		w.top().opening, w.top().breaks = gap, lineEnd >= 0
	case afterComma:
		w.top().lastComma, w.top().hadComma = gap, true
	default:
	}
}

func (w *walker) top() *container { return &w.open[len(w.open)-1] }

// flatObject returns the nearest object around the innermost container if that
// object does not break.
func (w *walker) flatObject() *container {
	if n := len(w.open); n >= 2 && w.open[n-2].object >= 0 && !w.open[w.open[n-2].object].breaks {
		return &w.open[w.open[n-2].object]
	}
	return nil
}

func (w *walker) token() []byte {
	start := w.at
	w.previous = w.text[start]
	switch w.at++; w.previous {
	case '{':
		w.open = append(w.open, container{margin: w.margin, object: len(w.open)})
	case '[':
		object := -1
		if len(w.open) > 0 {
			object = w.top().object
		}
		w.open = append(w.open, container{margin: w.margin, object: object})
	case '}', ']':
		w.open = w.open[:len(w.open)-1]
	case ',', ':':
	case '"':
		for w.at = lex.PlainEnd(w.text, w.at); w.text[w.at] != '"'; {
			w.at = lex.PlainEnd(w.text, w.at+2)
		}
		w.at++
	case 't', 'f', 'n':
		w.at = lex.LiteralEnd(w.text, start)
	default:
		w.at = lex.NumberEnd(w.text, start)
	}
	return w.text[start:w.at]
}
