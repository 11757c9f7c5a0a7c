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
	stepsPerNode = 50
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

// combine joins operands from the last variable up. Each then lands on top of
// the result so far, where the other way round it would copy that result.
// Partial results replace their operands, which keeps just them from collection.
func (b *builder) combine(t *term, operands []bdd.Ref) bdd.Ref {
	if t.op == opBranch {
		return b.table.Node(b.levels[t.atom], operands[0], operands[1])
	}
	if len(operands) == 0 {
		return bdd.True
	}
	slices.SortStableFunc(operands, func(x, y bdd.Ref) int { return cmp.Compare(b.table.Level(y), b.table.Level(x)) })
	for i := 1; i < len(operands); i++ {
		if t.op == opAnd {
			operands[0] = b.table.And(operands[0], operands[i])
		} else {
			operands[0] = b.table.Xor(operands[0], operands[i])
		}
		operands[i] = bdd.True
	}
	return operands[0]
}
