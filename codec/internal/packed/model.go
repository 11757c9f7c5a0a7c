package packed

import (
	"encoding/binary"
	"math"

	"github.com/pith/pith/schemas"
)

const noColumn = math.MaxUint32

// entry is a value that the dictionary holds or that the frame has written.
type entry struct {
	// start and end count in the dictionary's text, followed by the view.
	start, end uint32
	// column is noColumn until the value is complete.
	column uint32
	// next is the entry after all that this one holds, and earlier the one before it in its column.
	next, earlier uint32
	// origin is the entry that was spelled out, which for a copy is another.
	origin uint32
	// Equal values have the same value number, and records with the same keys the same list number.
	value, list uint32
	// code is the general code for the op of a value that has this entry as its guide.
	code uint8
}

// place is a value or a key list in a column.
type place struct{ column, number uint32 }

// shortcut is the symbol that a column has for an entry.
type shortcut struct {
	entry uint32
	word  word
}

type ownCode struct {
	words  []word
	escape word
}

// model is a dictionary as the encoder looks things up in it.
type model struct {
	text    []byte
	entries []entry
	// latest is the last entry of each column.
	latest []uint32
	// A value's number is its first entry, and so is a key list's.
	values, lists map[string]uint32
	longestValue  int
	keys          map[string]uint32
	// keyEntries is the first entry of each key.
	keyEntries    []uint32
	copies, likes map[place]shortcut
	strings       matcher

	general [generalCodes][firstEntrySymbol]word
	costs   [generalCodes][firstEntrySymbol]uint8
	own     []*[ownCodes]ownCode
}

func (m *model) codesOf(column uint32) *[ownCodes]ownCode {
	if column < uint32(len(m.own)) {
		return m.own[column]
	}
	return nil
}

func newModel(c *schemas.DictionaryContent) *model {
	m := &model{
		text: c.Text, entries: make([]entry, len(c.Entries)), latest: make([]uint32, len(c.Columns)), keyEntries: c.Keys,
		values: map[string]uint32{}, lists: map[string]uint32{}, keys: make(map[string]uint32, len(c.Keys)),
		copies: map[place]shortcut{}, likes: map[place]shortcut{}, own: make([]*[ownCodes]ownCode, len(c.Columns)),
	}
	m.strings.reset(c.Text)
	m.entries[0].column = noColumn
	text := string(c.Text)
	var open []uint32
	for i := 1; i <= len(c.Entries); i++ {
		// A column's entries are chained in the order in which they end.
		for len(open) > 0 && int(c.Entries[open[len(open)-1]].Next) == i {
			e := &m.entries[open[len(open)-1]]
			e.earlier, m.latest[e.column] = m.latest[e.column], e.origin
			open = open[:len(open)-1]
		}
		if i < len(c.Entries) {
			m.addEntry(c, text, uint32(i))
			open = append(open, uint32(i))
		}
	}
	for i, code := range c.General {
		m.setGeneral(i, code)
	}
	for column, codes := range c.Columns {
		if codes != nil {
			m.setOwn(uint32(column), codes)
		}
	}
	return m
}

func (m *model) addEntry(c *schemas.DictionaryContent, text string, i uint32) {
	given := c.Entries[i]
	kind := kindOf(c.Text[given.Start:given.End])
	e := entry{
		start: given.Start, end: given.End, column: given.Column, next: given.Next, origin: i,
		value: numberOf(m.values, text[given.Start:given.End], i), code: kind*births + bornInDictionary,
	}
	m.longestValue = max(m.longestValue, int(e.end-e.start))
	if key := e.column/3 - 1; given.Lead > 0 && c.Keys[key] == i {
		m.keys[text[e.start-given.Lead:e.start-1]] = key
		m.strings.index(int(e.start-given.Lead)+1, int(e.start)-2)
	}
	if kind == kindString && e.value == i {
		m.strings.index(int(e.start)+1, int(e.end)-1)
	}
	if kind == kindObject && !given.IsMap && e.next > i+1 {
		var columns []byte
		for member := i + 1; member < e.next; member = c.Entries[member].Next {
			columns = binary.AppendUvarint(columns, uint64(c.Entries[member].Column))
		}
		e.list = numberOf(m.lists, string(columns), i)
	}
	m.entries[i] = e
}

func numberOf[K comparable](numbers map[K]uint32, key K, ifNew uint32) uint32 {
	if number, ok := numbers[key]; ok {
		return number
	}
	numbers[key] = ifNew
	return ifNew
}

// assignWords gives shorter lengths the lower words, and within a length the lower symbols.
func assignWords(code schemas.PrefixCode, each func(symbol int, w word)) {
	var next [longestWord + 2]uint32
	for _, s := range code {
		next[s.Bits+1]++
	}
	for length := 2; length <= longestWord; length++ {
		next[length] = (next[length-1] + next[length]) << 1
	}
	for _, s := range code {
		each(int(s.Symbol), word(next[s.Bits]<<5|s.Bits))
		next[s.Bits]++
	}
}

func (m *model) setGeneral(i int, code schemas.PrefixCode) {
	words := &m.general[i]
	assignWords(code, func(symbol int, w word) { words[symbol] = w })
	for symbol, w := range words {
		m.costs[i][symbol] = uint8(w.length())
		if w == 0 {
			m.costs[i][symbol] = uint8(words[escape].length() + escapeBits)
		}
	}
}

func (m *model) setOwn(column uint32, codes *[ownCodes]schemas.PrefixCode) {
	m.own[column] = new([ownCodes]ownCode)
	for i, code := range codes {
		own := &m.own[column][i]
		assignWords(code, func(symbol int, w word) {
			number := uint32(symbol-firstEntrySymbol) / 2
			switch {
			case symbol < escape:
				own.words = append(append(own.words, make([]word, symbol-len(own.words))...), w)
			case symbol == escape:
				own.escape = w
			case symbol%2 == 0:
				m.copies[place{column, m.entries[number].value}] = shortcut{number, w}
			default:
				m.likes[place{column, m.entries[number].list}] = shortcut{number, w}
			}
		})
	}
}
