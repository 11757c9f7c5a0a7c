// Package costs is the first stage: it estimates tokens without a vocabulary.
//
// The figures follow what byte-pair vocabularies share: a word with its leading
// space is one Token, digits go in threes and never take a space, and adjacent
// punctuation tends to merge. So a byte's cost depends on its class and on that
// of the byte before: in "order42" the o and the 4 each open a Token, and the
// other bytes add little.
package costs

import (
	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/notation"
)

// Cost counts tokens in sixteenths. It is an integer so that every platform makes the same choices.
type Cost = int

// What the parts of the notation cost.
const (
	Token Cost = 16

	Handle   = 17 * Token / 8
	Entry    = 5 * Token / 2 // the handle and line end of an entry
	Equals   = Token / 2
	Brackets = 5 * Token / 4
	Quotes   = 3 * Token / 2
	ShapeUse = 2 * Token
	TableRow = 3 * Token / 4

	// These are more than the tokens that they take, since each also taxes the reader.
	Declare = 5 * Token
	Split   = 10 * Token
	Absent  = 3 * Token / 2
	Cut     = Token / 2
)

const (
	// ShortestEntry is in bytes. Shorter strings are easier to read in place than to look up.
	ShortestEntry = 12
	// FewestShapeUses is how many objects it takes to earn a declaration.
	FewestShapeUses = 3
)

const (
	classSpace = iota
	classLower
	classUpper
	classDigit
	classMark
	classLead // the first byte of a character outside ASCII
	classTail
)

var classOf = func() (classes [256]uint8) {
	for i := range classes {
		switch c := byte(i); {
		case c == ' ':
			classes[i] = classSpace
		case lex.IsDigit(c):
			classes[i] = classDigit
		case lex.IsLetter(c) && c >= 'a':
			classes[i] = classLower
		case lex.IsLetter(c):
			classes[i] = classUpper
		case c >= 0xc0:
			classes[i] = classLead
		case c >= 0x80:
			classes[i] = classTail
		default:
			classes[i] = classMark
		}
	}
	return classes
}()

// stepCost is what a byte adds, by the class before it and its own.
var stepCost = [8][8]uint8{
	classSpace: {1, 13, 14, 32, 16, 10, 0},
	classLower: {0, 1, 14, 16, 15, 10, 0},
	classUpper: {0, 1, 4, 16, 15, 10, 0},
	classDigit: {0, 16, 16, 4, 16, 10, 0},
	classMark:  {0, 4, 8, 16, 3, 10, 0},
	classLead:  {0, 0, 0, 0, 0, 0, 2},
	classTail:  {0, 8, 14, 16, 16, 6, 3},
}

// Text estimates a run of text after a space.
func Text(text []byte) Cost {
	total, _ := weighText(text)
	return total
}

// byteTraits holds a byte's class, and above that what it needs, so that one pass finds both.
var byteTraits = func() (traits [256]uint8) {
	for c := range traits {
		traits[c] = classOf[c] | notation.NeedsOf([]byte{byte(c)})<<3
	}
	return traits
}()

// Of a longer text only the start is weighed: no choice turns on its exact cost.
const weighedBytes = 512

func weighText(text []byte) (total Cost, needs uint8) {
	if len(text) > 2*weighedBytes {
		total, _ = weighAll(text[:weighedBytes])
		return int(min(int64(total)*int64(len(text))/weighedBytes, 1<<30)), notation.NeedsOf(text)
	}
	return weighAll(text)
}

func weighAll(text []byte) (total Cost, needs uint8) {
	before := uint8(classSpace)
	for ; len(text) >= 4; text = text[4:] {
		a, b, c, d := byteTraits[text[0]], byteTraits[text[1]], byteTraits[text[2]], byteTraits[text[3]]
		total += int(stepCost[before&7][a&7] + stepCost[a&7][b&7] + stepCost[b&7][c&7] + stepCost[c&7][d&7])
		before, needs = d, needs|a|b|c|d
	}
	for _, c := range text {
		traits := byteTraits[c]
		total += int(stepCost[before&7][traits&7])
		before, needs = traits, needs|traits
	}
	return total, needs >> 3
}

// EntryGain is what naming a value saves over spelling it at each use.
func EntryGain(spelled Cost, uses int) Cost {
	return uses*(spelled-Handle) - spelled - Entry
}

// Detached is Text with a handle for each opaque ID.
func Detached(text []byte) (total Cost) {
	at := 0
	for start, end := range notation.OpaqueIDs(text) {
		total, at = total+Text(text[at:start])+Handle, end
	}
	return total + Text(text[at:])
}

// Clause is the cost of a clause of the legend.
func Clause(c notation.Clause) Cost { return Text([]byte(c.Wording())) }
