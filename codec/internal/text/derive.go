package text

import (
	"bytes"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	originsTried = 64
	// A derived value may build on another, but no further.
	longestDerivation = 2
	longestDerived    = 512
)

// derivation builds a field's value from an earlier field of the same row.
type derivation struct {
	from *field
	// A copy has the same value; otherwise the value is a string with text around the other.
	isCopy        bool
	before, after []byte
	steps         int
}

// origin is a field and its values in the sampled rows.
type origin struct {
	field *field
	cells []tree.ID
}

// insertable returns what a derived string takes from a value, or nil.
func insertable(t *tree.Tree, id tree.ID) []byte {
	switch t.Kind(id) {
	case tree.String:
		return t.Content(id)
	case tree.Number:
		return t.JSON(id)
	default:
		return nil
	}
}

func (d *derivation) gives(t *tree.Tree, from, value tree.ID) bool {
	if d.isCopy || value == tree.None {
		return value == from && value != tree.None
	}
	middle := insertable(t, from)
	if middle == nil || t.Kind(value) != tree.String {
		return false
	}
	content, end := t.Content(value), len(d.before)+len(middle)
	return len(content) == end+len(d.after) && bytes.Equal(content[len(d.before):end], middle) &&
		bytes.Equal(content[:len(d.before)], d.before) && bytes.Equal(content[end:], d.after)
}

// guessDerivation finds from inside value, between word boundaries.
func guessDerivation(t *tree.Tree, from, value tree.ID) (derivation, bool) {
	if from == value {
		return derivation{isCopy: true}, true
	}
	if t.Kind(value) != tree.String || t.Size(value) > longestDerived || t.Size(from) > t.Size(value) {
		return derivation{}, false
	}
	middle := insertable(t, from)
	if len(middle) == 0 {
		return derivation{}, false
	}
	content := t.Content(value)
	// Most values are not there, and the search from the front is the fast one.
	at := bytes.Index(content, middle)
	if at < 0 {
		return derivation{}, false
	}
	at += bytes.LastIndex(content[at:], middle)
	d := derivation{before: content[:at], after: content[at+len(middle):]}
	inWord := func(at int) bool {
		return at > 0 && at < len(content) && isWordByte(content[at-1]) && isWordByte(content[at])
	}
	inEscape := bytes.IndexByte(d.before[max(0, at-5):], '\\') >= 0
	return d, !inEscape && !inWord(at) && !inWord(at+len(middle)) && !splitsDate(content, at) && !splitsDate(content, at+len(middle))
}

func isWordByte(c byte) bool { return lex.IsLetter(c) || lex.IsDigit(c) || c >= 0x80 }

// tryDerivation makes a field derived if that beats the way chosen so far.
func (b *builder) tryDerivation(f *field, otherwise fieldChoice, cells []tree.ID, rows []row) {
	probes := probeRows(cells)
	// A margin keeps chance agreement in a few rows from becoming a rule.
	bestGain := 2 * token
	for _, s := range b.earlier[max(0, len(b.earlier)-originsTried):] {
		steps := 1
		if s.field.kind == derived {
			steps += s.field.steps
		}
		for _, probe := range probes {
			d, ok := guessDerivation(b.tree, s.cells[probe], cells[probe])
			if !ok || steps > longestDerivation || b.detaching && (hasID(d.before) || hasID(d.after)) {
				continue
			}
			d.from, d.steps = s.field, steps
			if gain := otherwise.cost - b.derivedCost(&d, f, s.cells, cells, rows); gain > bestGain {
				best := d
				f.derivation, bestGain = &best, gain
			}
			break
		}
	}
	if f.derivation != nil {
		f.kind = derived
		b.saving += bestGain
		b.shape.gains[derivations] += bestGain
	}
}

// probeRows returns the first and the last row that have a value.
func probeRows(cells []tree.ID) [2]int {
	first, last := 0, len(cells)-1
	for cells[first] == tree.None {
		first++
	}
	for cells[last] == tree.None {
		last--
	}
	return [2]int{first, last}
}

func (b *builder) derivedCost(d *derivation, f *field, from, cells []tree.ID, rows []row) cost {
	total := 2*token + d.from.labelCost + textCost(d.before) + textCost(d.after)
	hits, misses := 0, 0
	for i, value := range cells {
		switch {
		case rows[i].object == tree.None:
		case d.gives(b.tree, from[i], value):
			hits += rows[i].weight
			// Spelled out, a long value would likely share a prefix with its neighbours.
			spelled := b.useCost(value)
			if len(d.before) >= shortestEntry {
				spelled = min(spelled, handleCost+b.useCost(from[i])+textCost(d.after))
			}
			total -= rows[i].weight * spelled
		default:
			misses += rows[i].weight
			if total += rows[i].weight * f.labelCost; value == tree.None {
				total += rows[i].weight * token
			}
		}
	}
	if hits <= misses {
		return 1 << 30
	}
	return total
}
