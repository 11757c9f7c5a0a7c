package logic

import (
	"fmt"

	"github.com/pith/pith/graph/logic/internal/bdd"
	"github.com/pith/pith/schemas"
)

const (
	// DefaultMaxNodes is the budget of the zero [Options].
	DefaultMaxNodes = 100_000
	// NodeCeiling is the largest budget.
	NodeCeiling = 100_000_000
)

// repeatedBytesPerNode bounds what a key spends on naming its atoms again: a
// few long names could otherwise fill the memory.
const repeatedBytesPerNode = 256

// Options bounds the work on a formula.
type Options struct {
	// MaxNodes bounds the entries of a key, and in proportion the memory and
	// the steps spent on the way to it. Zero or less is [DefaultMaxNodes];
	// more than [NodeCeiling] is that ceiling.
	MaxNodes int
}

func (o Options) maxNodes() int {
	if o.MaxNodes <= 0 {
		return DefaultMaxNodes
	}
	return min(o.MaxNodes, NodeCeiling)
}

func overBudget(format string, maxNodes int) error {
	return &schemas.Error{Code: schemas.CodeLogicBudget, Cause: fmt.Sprintf(format, maxNodes), Offset: schemas.NoOffset}
}

// Canonical is what all formulas of one meaning have in common.
type Canonical struct {
	// Key is equal for two formulas exactly when they are equivalent.
	Key string
	// Atoms are those that the formula's value depends on, in code point order.
	Atoms []string
	// Nodes counts the entries of Key.
	Nodes int
}

// Tautology reports whether the formula always holds.
func (c Canonical) Tautology() bool { return c.Key == "T" }

// Contradiction reports whether the formula never holds.
func (c Canonical) Contradiction() bool { return c.Key == "F" }

// Canonicalize returns the canonical form of f. Its only error has the code
// [schemas.CodeLogicBudget], and depends on nothing but f and opts.
func Canonicalize(f Formula, opts Options) (Canonical, error) {
	d, err := build(f, opts.maxNodes())
	if err != nil {
		return Canonical{}, err
	}
	matters := make([]bool, len(d.atoms))
	var repeated int64
	for _, e := range d.entries {
		if matters[e.level] {
			repeated += int64(len(d.atoms[e.level]))
		}
		matters[e.level] = true
	}
	if repeated > repeatedBytesPerNode*int64(opts.maxNodes()) {
		return Canonical{}, overBudget("the key is longer than a budget of %d nodes allows", opts.maxNodes())
	}
	c := Canonical{Key: d.key(), Nodes: len(d.entries)}
	for level, atom := range d.atoms {
		if matters[level] {
			c.Atoms = append(c.Atoms, atom)
		}
	}
	return c, nil
}

// branch is the index of an entry, or a constant.
type branch int32

const (
	branchTrue  branch = -1
	branchFalse branch = -2
)

type entry struct {
	level     uint32
	high, low branch
}

// diagram is a key before it is spelled out.
type diagram struct {
	atoms   []string // all of the formula's, by level
	entries []entry
	root    branch
}

// extract numbers the functions below root in post-order, low branch first.
func extract(table *bdd.Table, root bdd.Ref, atoms []string) diagram {
	const unnumbered branch = -3
	numbers := make([]branch, table.Size())
	for i := range numbers {
		numbers[i] = unnumbered
	}
	numbers[bdd.True], numbers[bdd.False] = branchTrue, branchFalse
	var entries []entry
	for path := append(make([]bdd.Ref, 0, 16), root); numbers[root] == unnumbered; {
		r := path[len(path)-1]
		switch high, low := table.Branches(r); unnumbered {
		case numbers[low]:
			path = append(path, low)
		case numbers[high]:
			path = append(path, high)
		default:
			numbers[pop(&path)] = branch(len(entries))
			entries = append(entries, entry{table.Level(r), numbers[high], numbers[low]})
		}
	}
	return diagram{atoms, entries, numbers[root]}
}
