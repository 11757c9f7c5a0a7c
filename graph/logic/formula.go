// Package logic gives a propositional condition one canonical key, and decides
// equivalence and implication between conditions. An answer is exact or it is
// refused. docs/logic.md has the grammar, the form of a key and the limits.
package logic

// Formula is an immutable propositional formula, safe to share between
// formulas and goroutines. The zero Formula is true.
type Formula struct {
	term    *term // nil is the constant true
	negated bool
}

type operator uint8

const (
	opAtom operator = iota
	opAnd
	opXor
	// opBranch is an entry of a key: args[0] if the atom holds, else args[1].
	// The atom sorts before every atom of its args.
	opBranch
)

type term struct {
	op   operator
	atom string
	args []Formula
}

// Atom is an opaque proposition. Any string is a name, and two atoms are the
// same exactly when their names have the same bytes.
func Atom(name string) Formula { return Formula{term: &term{op: opAtom, atom: name}} }

// Const is the formula that is always true or always false.
func Const(value bool) Formula { return Formula{negated: !value} }

// Not holds when f does not.
func Not(f Formula) Formula { return Formula{f.term, !f.negated} }

// And holds when all of fs do. With none it is true.
func And(fs ...Formula) Formula {
	return Formula{term: &term{op: opAnd, args: append([]Formula(nil), fs...)}}
}

// Or holds when any of fs does. With none it is false.
func Or(fs ...Formula) Formula {
	args := make([]Formula, len(fs))
	for i, f := range fs {
		args[i] = Not(f)
	}
	return Not(Formula{term: &term{op: opAnd, args: args}})
}

// Implies holds unless a does and b does not.
func Implies(a, b Formula) Formula { return Or(Not(a), b) }

// Iff holds when a and b agree.
func Iff(a, b Formula) Formula {
	return Not(Formula{term: &term{op: opXor, args: []Formula{a, b}}})
}
