package logic

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/pith/pith/graph/logic/internal/bdd"
)

// The work allowed grows with the budget and with the formula's own length.
const (
	stepsPerNode = 40
	stepsPerTerm = 4
)

// builder evaluates a formula to a diagram, with explicit stacks because a
// formula may be nested to any depth.
type builder struct {
	table  *bdd.Table
	levels map[string]uint32
	// uses counts the references to each compound term that are yet to be evaluated.
	uses map[*term]int
	// shared holds the value of each term that will be needed again.
	shared map[*term]bdd.Ref
	todo   []job
	values []bdd.Ref
}

// job asks for the value of a formula. Once its operands are scheduled, it
// waits to combine values[first:].
type job struct {
	Formula
	waiting bool
	first   int
}

func build(f Formula, maxNodes int) (diagram, error) {
	b := builder{levels: map[string]uint32{}, uses: map[*term]int{}, shared: map[*term]bdd.Ref{}}
	terms := b.survey(f)
	atoms := slices.AppendSeq(make([]string, 0, len(b.levels)), maps.Keys(b.levels))
	slices.Sort(atoms)
	for level, atom := range atoms {
		b.levels[atom] = uint32(level)
	}
	b.table = bdd.New(maxNodes, stepsPerNode*int64(maxNodes)+stepsPerTerm*terms, b.roots)
	b.todo = append(b.todo, job{Formula: f})
	for len(b.todo) > 0 && b.table.Err == nil {
		b.run(pop(&b.todo))
	}
	if errors.Is(b.table.Err, bdd.ErrSteps) {
		return diagram{}, overBudget("the formula needs more work than a budget of %d nodes allows", maxNodes)
	}
	if b.table.Err == nil {
		if d := extract(b.table, b.values[0], atoms); len(d.entries) <= maxNodes {
			return d, nil
		}
	}
	return diagram{}, overBudget("the formula needs more than %d nodes", maxNodes)
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

// survey finds the atoms, fills uses and returns the formula's length.
func (b *builder) survey(f Formula) (terms int64) {
	for stack := append(make([]Formula, 0, 16), f); len(stack) > 0; terms++ {
		t := pop(&stack).term
		if t == nil {
			continue
		}
		if t.op == opAtom || t.op == opBranch {
			b.levels[t.atom] = 0
		}
		if t.op != opAtom {
			if b.uses[t]++; b.uses[t] == 1 {
				stack = append(stack, t.args...)
			}
		}
	}
	return terms
}

func (b *builder) roots(yield func(bdd.Ref) bool) {
	for _, r := range b.values {
		if !yield(r) {
			return
		}
	}
	maps.Values(b.shared)(yield)
}

func (b *builder) run(j job) {
	value, t := bdd.True, j.term
	switch {
	case t == nil:
	case t.op == opAtom:
		value = b.table.Node(b.levels[t.atom], bdd.True, bdd.False)
	default:
		var known bool
		if j.waiting {
			value = b.combine(t, b.values[j.first:])
			b.values = b.values[:j.first]
		} else if value, known = b.shared[t]; !known {
			b.schedule(j.Formula)
			return
		}
		if b.uses[t]--; b.uses[t] > 0 {
			b.shared[t] = value
		} else {
			delete(b.shared, t)
		}
	}
	if j.negated {
		value = value.Not()
	}
	b.values = append(b.values, value)
}

// schedule queues the operands of f. A chain of one operator becomes a single
// list, however it was bracketed, so that combine is free to choose the order.
func (b *builder) schedule(f Formula) {
	b.todo = append(b.todo, job{f, true, len(b.values)})
	op := f.term.op
	for stack := append(make([]Formula, 0, 16), f.term.args...); len(stack) > 0; {
		arg := pop(&stack)
		switch {
		case !b.continuesChain(op, arg):
			b.todo = append(b.todo, job{Formula: arg})
		case arg.negated:
			// Negating an operand of an exclusive or adds the operand true.
			b.todo = append(b.todo, job{Formula: Const(true)})
			fallthrough
		default:
			stack = append(stack, arg.term.args...)
		}
	}
}

func (b *builder) continuesChain(op operator, arg Formula) bool {
	if arg.term == nil || arg.term.op != op || op == opBranch || op == opAnd && arg.negated {
		return false
	}
	_, known := b.shared[arg.term]
	return !known && b.uses[arg.term] == 1
}

// mostBatches bounds how often a chain's growing result is traversed.
const mostBatches = 32

// combine joins operands in an order that tends to keep partial results small.
// The order decides what fits the budget, and never the key.
func (b *builder) combine(t *term, operands []bdd.Ref) bdd.Ref {
	if t.op == opBranch {
		return b.table.Node(b.levels[t.atom], operands[0], operands[1])
	}
	if len(operands) == 0 {
		return bdd.True
	}
	// Operands that crowd on a few variables constrain each other, and the
	// written order tends to bring the tight constraints in early.
	// Those that are spread out go from the last variable up: each lands on top
	// of the result so far, where the other way round it would copy that result.
	if len(operands) > 2 && b.spreadOut(operands) {
		slices.SortStableFunc(operands, func(x, y bdd.Ref) int { return cmp.Compare(b.table.Level(y), b.table.Level(x)) })
	}
	batch := 1 + len(operands)/mostBatches
	for start := 0; start < len(operands); start += batch {
		b.joinInPairs(t.op, operands[start:min(start+batch, len(operands))])
		if start > 0 {
			b.absorb(t.op, &operands[0], &operands[start])
		}
	}
	return operands[0]
}

// spreadOut reports whether the operands start at more than half as many
// variables as there are operands.
func (b *builder) spreadOut(operands []bdd.Ref) bool {
	levels := make([]uint32, 0, 16)
	for _, r := range operands {
		levels = append(levels, b.table.Level(r))
	}
	slices.Sort(levels)
	return 2*len(slices.Compact(levels)) > len(operands)
}

// joinInPairs leaves its result in operands[0].
func (b *builder) joinInPairs(op operator, operands []bdd.Ref) {
	for stride := 1; stride < len(operands); stride *= 2 {
		for i := 0; i+stride < len(operands); i += 2 * stride {
			b.absorb(op, &operands[i], &operands[i+stride])
		}
	}
}

// absorb joins from to into, and leaves both old values free to be collected.
func (b *builder) absorb(op operator, into, from *bdd.Ref) {
	if op == opAnd {
		*into = b.table.And(*into, *from)
	} else {
		*into = b.table.Xor(*into, *from)
	}
	*from = bdd.True
}
