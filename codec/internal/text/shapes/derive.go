package shapes

import (
	"bytes"

	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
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
	plan.Derivation
	from *field
	// steps counts the derivations between the value and one that a row states.
	steps int
}

// origin is a field and its values in the sampled rows.
type origin struct {
	field *field
	cells []tree.ID
}

// guessDerivation finds from inside value, between word boundaries.
func guessDerivation(t *tree.Tree, from, value tree.ID) (plan.Derivation, bool) {
	if from == value {
		return plan.Derivation{IsCopy: true}, true
	}
	if t.Kind(value) != tree.String || t.Size(value) > longestDerived || t.Size(from) > t.Size(value) {
		return plan.Derivation{}, false
	}
	middle := plan.Insertable(t, from)
	if len(middle) == 0 {
		return plan.Derivation{}, false
	}
	content := t.Content(value)
	// Most values are not there, and the search from the front is the fast one.
	at := bytes.Index(content, middle)
	if at < 0 {
		return plan.Derivation{}, false
	}
	at += bytes.LastIndex(content[at:], middle)
	d := plan.Derivation{Before: content[:at], After: content[at+len(middle):]}
	inWord := func(at int) bool {
		return at > 0 && at < len(content) && notation.IsWordByte(content[at-1]) && notation.IsWordByte(content[at])
	}
	inEscape := bytes.IndexByte(d.Before[max(0, at-5):], '\\') >= 0
	end := at + len(middle)
	return d, !inEscape && !inWord(at) && !inWord(end) && !notation.SplitsDate(content, at) && !notation.SplitsDate(content, end)
}

// tryDerivation makes a field derived if that beats the way chosen so far.
//
// It guesses a rule from one row and checks it on the sample: name=ant beside
// url=/pets/ant/photo suggests url=/pets/${name}/photo.
func (b *builder) tryDerivation(f *field, otherwise fieldChoice, cells []tree.ID, rows []row) {
	probes := probeRows(cells)
	// A margin keeps chance agreement in a few rows from becoming a rule.
	bestGain := 2 * costs.Token
	for _, s := range b.earlier[max(0, len(b.earlier)-originsTried):] {
		steps := 1
		if s.field.kind == derived {
			steps += s.field.steps
		}
		for _, probe := range probes {
			rule, ok := guessDerivation(b.tree, s.cells[probe], cells[probe])
			if !ok || steps > longestDerivation || b.costs.Detaching() && (notation.HasID(rule.Before) || notation.HasID(rule.After)) {
				continue
			}
			d := derivation{Derivation: rule, from: s.field, steps: steps}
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
		b.shape.gains[notation.Derivations] += bestGain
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
	total := 2*costs.Token + d.from.labelCost + costs.Text(d.Before) + costs.Text(d.After)
	hits, misses := 0, 0
	for i, value := range cells {
		switch {
		case rows[i].object == tree.None:
		case d.Gives(b.tree, from[i], value):
			hits += rows[i].weight
			// Spelled out, a long value would likely share a prefix with its neighbours.
			spelled := b.costs.Use(value)
			if len(d.Before) >= costs.ShortestEntry {
				spelled = min(spelled, costs.Handle+b.costs.Use(from[i])+costs.Text(d.After))
			}
			total -= rows[i].weight * spelled
		default:
			misses += rows[i].weight
			if total += rows[i].weight * f.labelCost; value == tree.None {
				total += rows[i].weight * costs.Token
			}
		}
	}
	if hits <= misses {
		return 1 << 30
	}
	return total
}
