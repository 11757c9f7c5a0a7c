package costs

import (
	"slices"
	"sync"
)

// Whole and WholeJSON estimate finished texts, closely enough to choose between a projection and
// its JSON. They follow the way that vocabularies first cut a text: into words, which may take one
// mark or space before them, up to three digits, and runs of marks.
//
// The words are mostly the same on both sides, so the choice rests on the marks. There the estimates
// lean toward JSON, whose runs such as "},{" are single tokens in every vocabulary.

// Whole estimates a projection.
func Whole(text []byte) Cost { return forProjections().weigh(text) }

// WholeJSON estimates minified JSON.
func WholeJSON(text []byte) Cost { return forJSON().weigh(text) }

var (
	forProjections = sync.OnceValue(func() machine { return newMachine(3) })
	forJSON        = sync.OnceValue(func() machine { return newMachine(freeInJSON) })
)

const freeInJSON = 5

// A kind of byte, finer than a class where a mark tends to join the word after it.
const (
	kindSpace = iota
	kindLower
	kindUpper
	kindDigit
	kindWide
	kindLineEnd
	kindMark
	kindWeakJoiner
	kindJoiner
	kindCount
)

var kindOf = func() (kinds [256]uint8) {
	for c, class := range classOf {
		kinds[c] = [...]uint8{kindSpace, kindLower, kindUpper, kindDigit, kindMark, kindWide, kindWide}[class]
	}
	for _, c := range `_.-/\$` {
		kinds[c] = kindJoiner
	}
	for _, c := range "=(@" {
		kinds[c] = kindWeakJoiner
	}
	kinds['\n'] = kindLineEnd
	return kinds
}()

// run is a state of the estimate: the kind of the last byte, and how many like it came in a row.
type run struct {
	kind, size uint8
	// followsSpace is for the letters at the start of a hash, which rarely take the space before them.
	followsSpace bool
}

const longestRun = 7

// then returns the state after one more byte, and what that byte costs.
func (r run) then(kind, freeMarks uint8) (run, Cost) {
	isMark := func(kind uint8) bool { return kind >= kindMark }
	next := run{kind: kind, size: 1}
	if kind == r.kind || isMark(kind) && isMark(r.kind) {
		next.size, next.followsSpace = min(r.size+1, longestRun), r.followsSpace
	}
	switch {
	case kind == kindSpace && next.size == 2:
		return next, Token
	case kind == kindSpace, kind == kindLineEnd && isMark(r.kind):
		return next, 0
	case kind == kindWide:
		return next, 5
	case kind == kindDigit && next.size > 3:
		return run{kind: kind, size: 1}, Token
	case kind == kindDigit && r.kind == kindSpace:
		return next, 2 * Token
	case kind == kindDigit && r.followsSpace:
		return next, Token + Token/2
	case kind == kindLower && next.size == longestRun:
		return next, 2
	case kind == kindUpper && next.size > 1:
		return next, 7
	case isMark(kind) && isMark(r.kind) && r.size == longestRun && freeMarks == freeInJSON:
		// A long run is mostly a rule of dashes, of which a vocabulary takes dozens at once.
		return next, 0
	case isMark(kind) && next.size > freeMarks:
		return next, Token / 4
	case next.size > 1, kind == kindLower && r.kind == kindUpper:
		return next, 0
	case kind != kindLower && kind != kindUpper:
		return next, Token
	case r == run{kind: kindJoiner, size: 1}:
		return next, Token - 11
	case r == run{kind: kindWeakJoiner, size: 1}:
		return next, Token - 5
	}
	next.followsSpace = kind == kindLower && r.kind == kindSpace
	return next, Token
}

// machine is [run.then] as a table. A state is the index of its row.
type machine []struct{ next, cost uint16 }

// newMachine takes the longest run of marks that counts as one token.
func newMachine(freeMarks uint8) (m machine) {
	states := []run{{kind: kindLineEnd, size: 1}}
	for i := 0; i < len(states); i++ {
		for kind := range uint8(kindCount) {
			next, cost := states[i].then(kind, freeMarks)
			if !slices.Contains(states, next) {
				states = append(states, next)
			}
			m = append(m, struct{ next, cost uint16 }{uint16(slices.Index(states, next) * kindCount), uint16(cost)})
		}
	}
	return m
}

// weigh reads two halves side by side, since each step has to wait for the one before.
func (m machine) weigh(text []byte) (total Cost) {
	middle := (len(text) + 1) / 2
	for middle < len(text) && kindOf[text[middle]] != kindLower {
		middle++
	}
	for middle < len(text) && kindOf[text[middle]] < kindMark {
		middle++
	}
	first, second := text[:middle], text[middle:]
	var a, b uint16
	for i, c := range second {
		x, y := m[a+uint16(kindOf[first[i]])], m[b+uint16(kindOf[c])]
		a, b, total = x.next, y.next, total+Cost(x.cost+y.cost)
	}
	for _, c := range first[len(second):] {
		x := m[a+uint16(kindOf[c])]
		a, total = x.next, total+Cost(x.cost)
	}
	return total
}
