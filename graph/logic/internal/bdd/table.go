// Package bdd holds reduced ordered binary decision diagrams within a budget of
// nodes and steps. Nothing in it recurses, and nothing depends on time or chance.
package bdd

import (
	"errors"
	"iter"
	"math"
	"math/bits"
)

// Ref is a Boolean function: a node's index times two, plus one for the
// node's complement. Equal functions of one Table have equal Refs.
type Ref uint32

// The constants are node 0 and its complement.
const (
	True  Ref = 0
	False Ref = 1
)

// Not returns the complement of r.
func (r Ref) Not() Ref { return r ^ 1 }

// The ways to exceed a budget.
var (
	ErrNodes = errors.New("too many nodes")
	ErrSteps = errors.New("too many steps")
)

const (
	constantLevel = math.MaxUint32
	firstCapacity = 32
)

type node struct {
	level     uint32
	high, low Ref    // high is never a complement, which makes the form unique
	next      uint32 // in a bucket's chain or the free list; 0 ends both
}

// Table owns nodes. After Err is set, the results of its methods mean nothing.
type Table struct {
	Err error

	nodes    []node
	buckets  []uint32
	cache    []memo
	free     uint32
	stack    []frame
	roots    iter.Seq[Ref]
	maxNodes int
	steps    int64
}

// New returns a table that gives up after maxSteps steps, or when it finds more
// than maxNodes nodes in use. It never holds more than about twice that many.
// Roots yields the functions that must survive a collection; that includes the
// arguments of the call in progress.
func New(maxNodes int, maxSteps int64, roots iter.Seq[Ref]) *Table {
	t := &Table{nodes: []node{{level: constantLevel}}, roots: roots, maxNodes: maxNodes, steps: maxSteps}
	t.resize(firstCapacity)
	return t
}

// Level returns the first variable that r tests. Constants come after all variables.
func (t *Table) Level(r Ref) uint32 { return t.nodes[r>>1].level }

// Branches returns r with its first variable true, and with it false.
func (t *Table) Branches(r Ref) (high, low Ref) {
	n := &t.nodes[r>>1]
	return n.high ^ r&1, n.low ^ r&1
}

// Size returns a bound on the table's Refs.
func (t *Table) Size() int { return 2 * len(t.nodes) }

// Node returns "if level then high else low". Both must test only later levels.
func (t *Table) Node(level uint32, high, low Ref) Ref {
	if high == low {
		return high
	}
	sign := high & 1
	high, low = high^sign, low^sign
	for i := *t.bucket(level, high, low); i != 0; {
		n := &t.nodes[i]
		if n.high == high && n.low == low && n.level == level {
			return Ref(i<<1) | sign
		}
		i = n.next
	}
	if t.free == 0 && len(t.nodes) == cap(t.nodes) && !t.makeRoom(high, low) {
		return False
	}
	i := t.free
	if i != 0 {
		t.free = t.nodes[i].next
	} else {
		i = uint32(len(t.nodes))
		t.nodes = t.nodes[:i+1]
	}
	t.nodes[i] = node{level: level, high: high, low: low}
	t.link(i)
	return Ref(i<<1) | sign
}

func hash(a, b Ref, salt uint32) int {
	h := (uint64(a)<<32 | uint64(b)) + uint64(salt)*0xD6E8FEB86659FD93
	return int((h ^ h>>29) * 0x9E3779B97F4A7C15 >> 33)
}

func (t *Table) bucket(level uint32, high, low Ref) *uint32 {
	return &t.buckets[hash(high, low, level)&(len(t.buckets)-1)]
}

func (t *Table) link(i uint32) {
	n := &t.nodes[i]
	head := t.bucket(n.level, n.high, n.low)
	n.next, *head = *head, i
}

// makeRoom grows the table to twice the budget before it collects, so that a
// collection which succeeds frees at least half of it.
func (t *Table) makeRoom(high, low Ref) bool {
	switch most := 2*t.maxNodes + 2; {
	case t.Err != nil:
	case cap(t.nodes) < most:
		t.resize(int(min(4*int64(cap(t.nodes)), int64(most))))
	default:
		t.collect(high, low)
	}
	return t.Err == nil
}

func (t *Table) resize(capacity int) {
	t.nodes = append(make([]node, 0, capacity), t.nodes...)
	t.buckets = make([]uint32, 1<<bits.Len(uint(capacity-1)))
	for i := 1; i < len(t.nodes); i++ {
		t.link(uint32(i))
	}
	old := t.cache
	t.cache = make([]memo, len(t.buckets)/2)
	for _, m := range old {
		*t.memo(m.task) = m
	}
}

// collect frees every node that neither the roots, the operation in progress
// nor the branches of the node being made can reach.
func (t *Table) collect(high, low Ref) {
	used := make([]bool, len(t.nodes))
	used[0] = true
	var reached []Ref
	reach := func(r Ref) {
		if !used[r>>1] {
			used[r>>1] = true
			reached = append(reached, r)
		}
	}
	reach(high)
	reach(low)
	for _, f := range t.stack {
		reach(f.low)
	}
	for r := range t.roots {
		reach(r)
		t.steps--
	}
	for i := 0; i < len(reached); i++ {
		n := t.nodes[reached[i]>>1]
		reach(n.high)
		reach(n.low)
	}
	if len(reached) > t.maxNodes {
		t.Err = ErrNodes
		return
	}
	clear(t.buckets)
	for i := uint32(len(t.nodes) - 1); i > 0; i-- {
		if used[i] {
			t.link(i)
		} else {
			t.nodes[i].next, t.free = t.free, i
		}
	}
	for i, m := range t.cache {
		if !used[m.a>>1] || !used[m.b>>1] || !used[m.result>>1] {
			t.cache[i] = memo{}
		}
	}
}
