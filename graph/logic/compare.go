package logic

import "slices"

// Verdict is the outcome of a comparison.
type Verdict string

// [Equivalent] gives one of the first two verdicts, [Entails] one of the next
// two, and either may refuse.
const (
	VerdictEquivalent    Verdict = "equivalent"
	VerdictNotEquivalent Verdict = "not_equivalent"
	VerdictEntailed      Verdict = "entailed"
	VerdictNotEntailed   Verdict = "not_entailed"
	VerdictRefused       Verdict = "refused"
)

// Comparison is a verdict with its evidence.
type Comparison struct {
	Verdict Verdict
	// Assignment is the counterexample behind a negative verdict. It has a
	// value for every atom of both formulas.
	Assignment map[string]bool
	// Reason is the [*schemas.Error] behind [VerdictRefused].
	Reason error
}

// Equivalent decides whether a and b always agree. It refuses only if
// [Canonicalize] refuses one of them.
func Equivalent(a, b Formula, opts Options) Comparison {
	return compare(a, b, opts, VerdictEquivalent, VerdictNotEquivalent, func(p pair) bool {
		return p.a < 0 && p.a == p.b
	})
}

// Entails decides whether b holds wherever a does. A counterexample makes a
// true and b false.
func Entails(a, b Formula, opts Options) Comparison {
	return compare(a, b, opts, VerdictEntailed, VerdictNotEntailed, func(p pair) bool {
		return p.a == branchFalse || p.b == branchTrue
	})
}

// pairsPerNode bounds a comparison. Equivalence needs at most 3: the search
// meets each pair of equal functions once, and never backs out of an unequal one.
const pairsPerNode = 10

// pair is what remains of two diagrams under a partial assignment.
type pair struct{ a, b branch }

// decision is a step of the search: an atom and the value that is being tried.
type decision struct {
	atom  string
	value bool
	high  pair
}

// compare searches both diagrams together, false before true, for a pair of
// constants that is not settled. It skips the pairs that are.
func compare(a, b Formula, opts Options, yes, no Verdict, settled func(pair) bool) Comparison {
	var both [2]diagram
	for i, f := range []Formula{a, b} {
		var err error
		if both[i], err = build(f, opts.maxNodes()); err != nil {
			return Comparison{Verdict: VerdictRefused, Reason: err}
		}
	}
	atoms := slices.Concat(both[0].atoms, both[1].atoms)
	seen := map[pair]bool{}
	var path []decision
	for at := (pair{both[0].root, both[1].root}); ; {
		switch {
		case settled(at) || seen[at]:
			for len(path) > 0 && path[len(path)-1].value {
				pop(&path)
			}
			if len(path) == 0 {
				return Comparison{Verdict: yes}
			}
			last := &path[len(path)-1]
			last.value, at = true, last.high
		case at.a < 0 && at.b < 0:
			return Comparison{Verdict: no, Assignment: assignment(atoms, path)}
		case len(seen) >= pairsPerNode*opts.maxNodes():
			reason := overBudget("the comparison needs more work than a budget of %d nodes allows", opts.maxNodes())
			return Comparison{Verdict: VerdictRefused, Reason: reason}
		default:
			seen[at] = true
			var next decision
			next.atom = firstAtom(&both[0], &both[1], at)
			next.high.a, at.a = both[0].split(at.a, next.atom)
			next.high.b, at.b = both[1].split(at.b, next.atom)
			path = append(path, next)
		}
	}
}

func firstAtom(a, b *diagram, at pair) string {
	switch {
	case at.a < 0:
		return b.atom(at.b)
	case at.b < 0:
		return a.atom(at.a)
	default:
		return min(a.atom(at.a), b.atom(at.b))
	}
}

func (d *diagram) atom(at branch) string { return d.atoms[d.entries[at].level] }

func (d *diagram) split(at branch, atom string) (high, low branch) {
	if at < 0 || d.atom(at) != atom {
		return at, at
	}
	return d.entries[at].high, d.entries[at].low
}

func assignment(atoms []string, path []decision) map[string]bool {
	values := map[string]bool{}
	for _, atom := range atoms {
		values[atom] = false
	}
	for _, d := range path {
		values[d.atom] = d.value
	}
	return values
}
