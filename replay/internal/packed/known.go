package packed

import (
	"bytes"

	"github.com/pith/pith/schemas"
)

// entry is a value of the dictionary or of the frame.
type entry struct {
	// start and end count in the dictionary's text, or for the frame's entries in its canonical form.
	start, end uint32
	// column is unfinished until the value is complete.
	column uint32
	// next is the first entry after all that this one holds, and earlier the frame's one before it in its column.
	next, earlier uint32
	// origin is the entry that was spelled out, of which this may be a copy.
	origin uint32
	// code is the general code for the op of a value that this one guides.
	code     uint8
	isRecord bool
}

const unfinished = 1<<32 - 1

// The kinds of value and the ways in which they come to be, which together choose a code.
const (
	kindNull = iota
	kindFalse
	kindTrue
	kindInteger
	kindFraction
	kindString
	kindArray
	kindObject
)

const (
	spelled = iota
	copiedFromGuide
	copied
	inDictionary
	births
)

func kindOf(value []byte) uint8 {
	if kind := bytes.IndexByte([]byte(`nft`), value[0]); kind >= 0 {
		return uint8(kind)
	}
	if kind := bytes.IndexByte([]byte(`"[{`), value[0]); kind >= 0 {
		return kindString + uint8(kind)
	}
	if bytes.IndexByte(value, '.') >= 0 {
		return kindFraction
	}
	return kindInteger
}

// ownCodes are those of one column. Each may be nil.
type ownCodes struct{ ops, integers, pieces *code }

// known is a dictionary, ready to be read with.
type known struct {
	text    []byte
	entries []entry
	// keys are as they stand in a record, with their quotes and the colon.
	keys [][]byte
	// latest is the entry of each column that ends last.
	latest  []uint32
	own     []ownCodes
	general [generalCodes]*code
}

func newKnown(c *schemas.DictionaryContent) *known {
	k := &known{text: c.Text, entries: make([]entry, len(c.Entries)), latest: make([]uint32, len(c.Columns)), own: make([]ownCodes, len(c.Columns))}
	k.entries[0].column = unfinished
	for i, given := range c.Entries[1:] {
		number, kind := uint32(i+1), kindOf(c.Text[given.Start:given.End])
		k.entries[number] = entry{
			start: given.Start, end: given.End, column: given.Column, next: given.Next, origin: number,
			code: kind*births + inDictionary, isRecord: kind == kindObject && !given.IsMap && given.Next > number+1,
		}
		if latest := &k.latest[given.Column]; given.End > k.entries[*latest].end {
			*latest = number
		}
	}
	for _, first := range c.Keys {
		given := c.Entries[first]
		k.keys = append(k.keys, c.Text[given.Start-given.Lead:given.Start])
	}
	for i, words := range c.General {
		k.general[i] = newCode(words)
	}
	for column, codes := range c.Columns {
		if codes != nil {
			k.own[column] = ownCodes{newCode(codes[0]), newCode(codes[1]), newCode(codes[2])}
		}
	}
	return k
}

func (k *known) codesOf(column uint32) ownCodes {
	if column < uint32(len(k.own)) {
		return k.own[column]
	}
	return ownCodes{}
}

// The general codes. Those before the first are for ops, by the guide.
const (
	codeNoGuide = 32 + iota
	codeKey
	codeCount
	codeInteger
	codeFraction
	codeCopyLength
	codeDistance
	codePrefix
	codeTrim
	codeSuffix
	codeRunLength
	codeRecent
	codeBack
	codeValueStart
	codeKeyStart
	codeAfterCopy
	codeAfterRun
	codeCapital
	codeCapitals
	codeDigit
	codeSecondDigit
	codeThirdDigit
	codeLetters
	codeMarks     = codeLetters + 26
	codeOtherMark = codeMarks + len(marks)
	codeShortLead = codeOtherMark + 1
	codeLongLead  = codeOtherMark + 2
	codeTrail     = codeOtherMark + 3
	generalCodes  = codeOtherMark + 4
)

const marks = ` _-./:\,`
