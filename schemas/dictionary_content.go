package schemas

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"slices"
	"unicode/utf8"
)

// DictionaryContent is a checked dictionary file in the terms of docs/small-frames.md.
type DictionaryContent struct {
	Text []byte
	// Entries are the values of Text in the order in which they start. Entry 0 is no value.
	Entries []DictionaryEntry
	// Keys holds, for each key, the first entry that is a value of it.
	Keys    []uint32
	General [generalCodes]PrefixCode
	// Columns holds the codes for ops, integers and first pieces. It is as long as there are columns.
	Columns []*[3]PrefixCode
}

// DictionaryEntry is one value of a dictionary's text.
type DictionaryEntry struct {
	Start, End uint32
	// Lead is the length of the key and colon before a member of a record, and otherwise 0.
	Lead uint32
	// Next is the first entry after this one and all that it holds.
	Next   uint32
	Column uint32
	IsMap  bool
}

// PrefixCode lists its words by their symbols, in ascending order.
type PrefixCode []CodeWord

// CodeWord is a symbol and the length of its word.
type CodeWord struct{ Symbol, Bits uint32 }

const (
	generalCodes       = 92
	longestCodeWord    = 24
	escapeSymbol       = 511
	firstEntrySymbol   = 512
	mostDictionaryText = 1 << 20
	mostCodedColumns   = 1 << 14
)

// dictionaryReader reads zeros after its first fault, which ends every loop.
type dictionaryReader struct {
	data []byte
	at   int
	err  error
}

func (r *dictionaryReader) fail(cause string) {
	if r.err == nil {
		r.err = badDictionary(r.at, cause)
	}
}

func (r *dictionaryReader) upTo(most int) int {
	value, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 || size > 1 && r.data[r.at+size-1] == 0 || most < 0 || value > uint64(most) {
		r.fail("a number in the dictionary is missing or out of range")
	}
	if r.err != nil {
		return 0
	}
	r.at += size
	return int(value)
}

// ascending reads a list of numbers under a bound, and calls each after every one.
func (r *dictionaryReader) ascending(mostCount, bound int, each func(number int)) {
	least := 0
	for range r.upTo(mostCount) {
		number := least + r.upTo(bound-1-least)
		if r.err != nil {
			return
		}
		each(number)
		least = number + 1
	}
}

func (r *dictionaryReader) content() (c DictionaryContent) {
	size := r.upTo(min(mostDictionaryText, len(r.data)-r.at-binary.MaxVarintLen32))
	c.Text = r.data[r.at : r.at+size : r.at+size]
	for line := range bytes.Lines(c.Text) {
		if !json.Valid(line) || !utf8.Valid(line) || line[len(line)-1] != '\n' {
			r.fail("the text of the dictionary is not JSON Lines")
		}
		r.at += len(line)
	}
	s := entryScanner{DictionaryContent: &c, mapStarts: map[int]bool{}, keyNumbers: map[string]uint32{}}
	r.ascending(size, size, func(start int) { s.mapStarts[start] = true })
	if r.err == nil && !s.scan() {
		r.fail("the text of the dictionary has whitespace, or a map that is no object")
	}
	for i := range c.General {
		if c.General[i] = r.code(firstEntrySymbol); c.General[i] == nil {
			r.fail("a general code of the dictionary is empty")
		}
	}
	c.Columns = make([]*[3]PrefixCode, 3*(1+len(c.Keys)))
	r.ascending(mostCodedColumns, len(c.Columns), func(column int) {
		ops := r.code(firstEntrySymbol + 2*len(c.Entries))
		c.Columns[column] = &[3]PrefixCode{ops, r.code(firstEntrySymbol), r.code(firstEntrySymbol)}
	})
	if r.at < len(r.data) {
		r.fail("bytes follow the last code of the dictionary")
	}
	return c
}

func (r *dictionaryReader) code(symbols int) (code PrefixCode) {
	room := 1 << longestCodeWord
	r.ascending(symbols, symbols, func(symbol int) {
		bits := r.upTo(longestCodeWord)
		room -= 1 << (longestCodeWord - bits)
		if bits == 0 || room < 0 {
			r.fail("the lengths in the dictionary make no prefix code")
		}
		code = append(code, CodeWord{uint32(symbol), uint32(bits)})
	})
	if len(code) > 0 && !slices.ContainsFunc(code, func(word CodeWord) bool { return word.Symbol == escapeSymbol }) {
		r.fail("a code of the dictionary has no escape")
	}
	return code
}

// entryScanner lists the entries and keys of a text that is known to be JSON Lines.
type entryScanner struct {
	*DictionaryContent
	mapStarts  map[int]bool
	keyNumbers map[string]uint32
	at, maps   int
}

func (s *entryScanner) scan() bool {
	s.Entries = make([]DictionaryEntry, 1, 1+len(s.Text)/16)
	for ; s.at < len(s.Text); s.at++ {
		if !s.value(0, 0) || s.Text[s.at] != '\n' {
			return false
		}
	}
	return s.maps == len(s.mapStarts)
}

func (s *entryScanner) value(column uint32, lead int) bool {
	number, first := len(s.Entries), s.Text[s.at]
	e := DictionaryEntry{Start: uint32(s.at), Lead: uint32(lead), Column: column, IsMap: first == '{' && s.mapStarts[s.at]}
	s.Entries = append(s.Entries, e)
	switch first {
	case '"':
		s.skipString()
	case '[', '{':
		if !s.members(e) {
			return false
		}
	default:
		s.at += bytes.IndexAny(s.Text[s.at:], ",]}\n \t\r")
	}
	s.Entries[number].End, s.Entries[number].Next = uint32(s.at), uint32(len(s.Entries))
	return s.at > int(e.Start)
}

func (s *entryScanner) skipString() {
	for s.at++; s.Text[s.at] != '"'; s.at++ {
		if s.Text[s.at] == '\\' {
			s.at++
		}
	}
	s.at++
}

func (s *entryScanner) skip(want byte) bool {
	if s.Text[s.at] != want {
		return false
	}
	s.at++
	return true
}

func (s *entryScanner) members(of DictionaryEntry) bool {
	elements, mapKeys := of.Column/3*3+1, of.Column/3*3+2
	opening := s.Text[s.at]
	closing := opening + 2 // ] and } are two past [ and {
	if of.IsMap {
		s.maps++
	}
	s.at++
	if s.skip(closing) {
		return true
	}
	for {
		var ok bool
		switch {
		case opening == '[':
			ok = s.value(elements, 0)
		case of.IsMap:
			ok = s.value(mapKeys, 0) && s.skip(':') && s.value(elements, 0)
		default:
			ok = s.member()
		}
		if !ok || !s.skip(',') {
			return ok && s.skip(closing)
		}
	}
}

func (s *entryScanner) member() bool {
	start := s.at
	if s.Text[start] != '"' {
		return false
	}
	s.skipString()
	key := s.Text[start:s.at]
	number, isKnown := s.keyNumbers[string(key)]
	if !isKnown {
		number = uint32(len(s.Keys))
		s.keyNumbers[string(key)] = number
		s.Keys = append(s.Keys, uint32(len(s.Entries)))
	}
	return s.skip(':') && s.value(3*(1+number), len(key)+1)
}
