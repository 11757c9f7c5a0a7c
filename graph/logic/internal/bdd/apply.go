package bdd

// task names an operation on two functions. The order of the pair tells which:
// a < b is their conjunction, a > b their exclusive or. The zero task is neither.
type task struct{ a, b Ref }

type memo struct {
	task
	result Ref
}

func (t *Table) memo(of task) *memo { return &t.cache[hash(of.a, of.b, 0)&(len(t.cache)-1)] }

// frame is a task that waits for the results of its branches, low first.
type frame struct {
	task
	level        uint32
	highA, highB Ref
	low          Ref
	sign         Ref
	hasLow       bool
}

// And returns the conjunction of a and b.
func (t *Table) And(a, b Ref) Ref { return t.apply(false, a, b) }

// Xor returns the function that holds where a and b differ.
func (t *Table) Xor(a, b Ref) Ref { return t.apply(true, a, b) }

func (t *Table) apply(xor bool, a, b Ref) Ref {
	for t.Err == nil {
		var sign, result Ref
		if xor {
			sign = (a ^ b) & 1
			a, b = max(a, b)&^1, min(a, b)&^1
		} else {
			a, b = min(a, b), max(a, b)
		}
		switch {
		case xor && a == b, !xor && (a == False || a == b.Not()):
			result = False
		case xor && b == True:
			result = a.Not()
		case a == True || a == b:
			result = b
		default:
			known := t.memo(task{a, b})
			if known.task != (task{a, b}) {
				a, b = t.descend(a, b, sign)
				continue
			}
			result = known.result
		}
		result ^= sign

		for {
			if len(t.stack) == 0 {
				return result
			}
			f := &t.stack[len(t.stack)-1]
			if !f.hasLow {
				f.low, f.hasLow = result, true
				a, b = f.highA, f.highB
				break
			}
			result = t.Node(f.level, result, f.low)
			*t.memo(f.task) = memo{f.task, result}
			result ^= f.sign
			t.stack = t.stack[:len(t.stack)-1]
		}
	}
	return False
}

// descend spends a step to split a task on its first variable, and returns the
// low branches.
func (t *Table) descend(a, b, sign Ref) (lowA, lowB Ref) {
	if t.steps--; t.steps < 0 {
		t.Err = ErrSteps
	}
	levelA, levelB := t.Level(a), t.Level(b)
	highA, lowA, highB, lowB := a, a, b, b
	if levelA <= levelB {
		highA, lowA = t.Branches(a)
	}
	if levelB <= levelA {
		highB, lowB = t.Branches(b)
	}
	t.stack = append(t.stack, frame{task: task{a, b}, level: min(levelA, levelB), highA: highA, highB: highB, sign: sign})
	return lowA, lowB
}
