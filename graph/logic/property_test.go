package logic

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/schemas"
)

var sampleAtoms = []string{"B", "T", "_t", "a", "x10", "x2", "é", "変"}

// truthTable has a row for each assignment; bit i of its index is sampleAtoms[i].
type truthTable [256]bool

// sample is one formula three ways: as text, from constructors, and as a table
// that owes nothing to the package.
type sample struct {
	text    string
	formula Formula
	table   truthTable
}

var sampleOperators = []struct {
	spellings []string
	build     func(a, b Formula) Formula
	apply     func(a, b bool) bool
}{
	{[]string{"&", "&&", "∧", "And"}, func(a, b Formula) Formula { return And(a, b) }, func(a, b bool) bool { return a && b }},
	{[]string{"|", "||", "∨", "OR"}, func(a, b Formula) Formula { return Or(a, b) }, func(a, b bool) bool { return a || b }},
	{[]string{"->", "→", "⊃", "implies"}, Implies, func(a, b bool) bool { return !a || b }},
	{[]string{"<->", "↔", "≡", "iff"}, Iff, func(a, b bool) bool { return a == b }},
}

// drawSamples joins earlier samples into later ones, so that parts are shared.
func drawSamples(t *rapid.T) []sample {
	samples := []sample{{text: "false", formula: Const(false)}}
	for i, atom := range sampleAtoms[:rapid.IntRange(1, 8).Draw(t, "atoms")] {
		s := sample{text: atom, formula: Atom(atom)}
		for row := range s.table {
			s.table[row] = row>>i&1 == 1
		}
		samples = append(samples, s)
	}
	for range 20 {
		a := samples[len(samples)-1-rapid.IntRange(0, len(samples)-1).Draw(t, "left")]
		b := rapid.SampledFrom(samples).Draw(t, "right")
		op := sampleOperators[rapid.IntRange(0, 3).Draw(t, "operator")]
		s := sample{text: "(" + a.text + " " + rapid.SampledFrom(op.spellings).Draw(t, "spelling") + " " + b.text + ")", formula: op.build(a.formula, b.formula)}
		negate := rapid.Bool().Draw(t, "negate")
		if negate {
			s.text, s.formula = rapid.SampledFrom([]string{"!", "~", "¬", "not"}).Draw(t, "not")+s.text, Not(s.formula)
		}
		for row := range s.table {
			s.table[row] = op.apply(a.table[row], b.table[row]) != negate
		}
		if len(s.text) < 2000 {
			samples = append(samples, s)
		}
	}
	return samples
}

func (s *sample) under(assignment map[string]bool) bool {
	row := 0
	for i, atom := range sampleAtoms {
		if assignment[atom] {
			row |= 1 << i
		}
	}
	return s.table[row]
}

func (s *sample) atomsThatMatter() (atoms []string) {
	for i, atom := range sampleAtoms {
		for row := range s.table {
			if s.table[row] != s.table[row^1<<i] {
				atoms = append(atoms, atom)
				break
			}
		}
	}
	return atoms
}

func TestKeysAreEqualExactlyWhenTruthTablesAre(t *testing.T) {
	keys, tables := map[truthTable]string{}, map[string]truthTable{}
	rapid.Check(t, func(r *rapid.T) {
		for _, s := range drawSamples(r) {
			c := mustCanonicalize(t, s.formula)
			if key, ok := keys[s.table]; ok && key != c.Key {
				r.Fatalf("%s: one table has the keys %s and %s", s.text, key, c.Key)
			}
			if table, ok := tables[c.Key]; ok && table != s.table {
				r.Fatalf("%s: two tables have the key %s", s.text, c.Key)
			}
			keys[s.table], tables[c.Key] = c.Key, s.table
			if !slices.Equal(c.Atoms, s.atomsThatMatter()) || c.Nodes != strings.Count(c.Key, "?") ||
				c.Tautology() == slices.Contains(s.table[:], false) || c.Contradiction() == slices.Contains(s.table[:], true) {
				r.Fatalf("%s: got %+v", s.text, c)
			}
			if parsed := mustCanonicalize(t, mustParse(t, s.text)); parsed.Key != c.Key {
				r.Fatalf("%s: the text has the key %s, want %s", s.text, parsed.Key, c.Key)
			}
			checkReadsBack(t, c.Key)
		}
	})
}

func TestVerdictsAgreeWithTruthTables(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		samples := drawSamples(t)
		a := samples[len(samples)-1]
		for _, b := range samples {
			wantEqual, wantEntailed := VerdictEquivalent, VerdictEntailed
			for row := range a.table {
				if a.table[row] != b.table[row] {
					wantEqual = VerdictNotEquivalent
				}
				if a.table[row] && !b.table[row] {
					wantEntailed = VerdictNotEntailed
				}
			}
			got := Equivalent(a.formula, b.formula, Options{})
			if got.Verdict != wantEqual || wantEqual == VerdictNotEquivalent && a.under(got.Assignment) == b.under(got.Assignment) {
				t.Fatalf("%s against %s: got %v", a.text, b.text, got)
			}
			got = Entails(a.formula, b.formula, Options{})
			if got.Verdict != wantEntailed || wantEntailed == VerdictNotEntailed && (!a.under(got.Assignment) || b.under(got.Assignment)) {
				t.Fatalf("%s entails %s: got %v", a.text, b.text, got)
			}
		}
	})
}

// Small budgets force collections in the middle of operations.
func TestABudgetNeverChangesAKey(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var parts []Formula
		for _, s := range drawSamples(r) {
			parts = append(parts, s.formula)
		}
		f := Const(true)
		for range 30 {
			f = Iff(Or(f, rapid.SampledFrom(parts).Draw(r, "or")), rapid.SampledFrom(parts).Draw(r, "iff"))
		}
		want := mustCanonicalize(t, f).Key
		for budget := 10; budget < 200; budget += 7 {
			if got, err := Canonicalize(f, Options{MaxNodes: budget}); got.Key != want && schemas.CodeOf(err) != schemas.CodeLogicBudget {
				r.Fatalf("budget %d: got %s, %v, want %s", budget, got.Key, err, want)
			}
		}
	})
}
