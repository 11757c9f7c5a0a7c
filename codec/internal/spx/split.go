package spx

import (
	"bytes"
	"slices"
	"strings"
)

// inPlace is the index of a literal that is not an entry.
const inPlace = -1

// literal is a distinct JSON string, as the view spells it.
type literal struct {
	text        string
	uses, index int
}

// token is one use of a literal, or else a raw span.
type token struct {
	start, end int32
	literal    *literal
}

// split cuts valid JSON into tokens. Its limits hold for the model text too,
// which Semaprax reads only if the other wires could hold the same view.
func split(view []byte) ([]token, map[string]*literal, error) {
	var tokens []token
	literals := make(map[string]*literal)
	for start := 0; start < len(view); start = int(tokens[len(tokens)-1].end) {
		end := tokenEnd(view, start)
		if end-start > maxPiece {
			return nil, nil, overLimit("bytes in one string or between two", end-start, maxPiece, start)
		}
		var used *literal
		if text := view[start:end]; text[0] == '"' {
			if used = literals[string(text)]; used == nil {
				used = &literal{text: string(text), index: inPlace}
				literals[used.text] = used
			}
			used.uses++
		}
		if len(literals) > maxEntries {
			return nil, nil, overLimit("or more distinct strings", len(literals), maxEntries, start)
		}
		if tokens = append(tokens, token{int32(start), int32(end), used}); len(tokens) > maxTokens {
			return nil, nil, overLimit("or more body tokens", len(tokens), maxTokens, start)
		}
	}
	return tokens, literals, nil
}

func tokenEnd(view []byte, start int) int {
	if view[start] != '"' {
		if n := bytes.IndexByte(view[start:], '"'); n >= 0 {
			return start + n
		}
		return len(view)
	}
	at := start + 1
	for ; view[at] != '"'; at++ {
		if view[at] == '\\' {
			at++
		}
	}
	return at + 1
}

// number returns the literals that are entries, in order, and gives each its index.
func number(literals map[string]*literal, isEntry func(*literal) bool) []*literal {
	var entries []*literal
	for _, l := range literals {
		if isEntry(l) {
			entries = append(entries, l)
		}
	}
	slices.SortFunc(entries, func(a, b *literal) int { return strings.Compare(a.text, b.text) })
	for i, entry := range entries {
		entry.index = i
	}
	return entries
}
