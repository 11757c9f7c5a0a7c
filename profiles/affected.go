package profiles

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
	"github.com/pith/pith/profiles/internal/match"
	"github.com/pith/pith/profiles/internal/prose"
)

// A diff lists at most so many of the tests that reach a change, and of the nodes that only mention one.
// A new field in a much-used type would otherwise list half the program.
const mostTests, mostUsers = 8, 12

// reach is what a diff's changes affect.
type reach struct {
	callers, tests         []string
	moreCallers, moreTests int
}

// walk goes from changed nodes to what depends on them, breadth first.
type walk struct {
	now       side
	queue     []int32
	distances map[int32]int
	// direct holds what depends directly on a change, and whether it does more than mention it.
	direct map[string]bool
}

// affected finds what directly depends on a changed, renamed or removed
// node, and the nearest tests that reach any of those or an added one.
func (c *comparison) affected() reach {
	w := &walk{now: c.now, distances: map[int32]int{}, direct: map[string]bool{}}
	changes := slices.DeleteFunc(slices.Concat(c.changed, c.renamed), func(ch change) bool {
		isDocOnly := ch.Was == "" && len(ch.Conditions) == 0 && hasOnly(ch.Fields, "doc")
		return c.isDerived[ch.ID] || isDocOnly && code.IsFunction(c.now.Node(ch.ID))
	})
	for _, ch := range changes {
		w.visit(ch.ID, 0)
	}
	for _, n := range c.added {
		w.visit(n.ID, 0)
	}
	for _, ch := range changes {
		w.visitDependents(c.now, c.now.place(ch.ID), 1, true)
	}
	for _, n := range c.removed {
		w.visitDependents(c.old, c.old.place(n.ID), 1, true)
	}
	w.visitClaimants(c, changes)
	for i := 0; i < len(w.queue); i++ {
		w.visitDependents(c.now, w.queue[i], w.distances[w.queue[i]]+1, false)
	}
	var r reach
	r.callers, r.moreCallers = w.callers()
	r.tests, r.moreTests = w.tests(changes)
	return r
}

// visitClaimants visits the code that claims a changed part of a specification, or what holds it.
func (w *walk) visitClaimants(c *comparison, changes []change) {
	isVisited := map[*graph.Node]bool{nil: true}
	type line struct {
		section *graph.Node
		number  int
	}
	isRead := map[line]bool{}
	visit := func(in side, nodes ...*graph.Node) {
		for _, n := range nodes {
			if n == nil || !prose.Is(n) {
				continue
			}
			claimable := in.claimable(n)
			// The statements of one line have the same neighbours.
			if at := in.prose.Place(n); !isRead[line{at.Section, at.Line}] {
				isRead[line{at.Section, at.Line}] = true
				claimable = slices.Concat(claimable, in.prose.Beside(n), in.prose.Excepted(n))
			}
			for _, claimed := range claimable {
				if !isVisited[claimed] {
					isVisited[claimed] = true
					w.visitDependents(in, in.place(claimed.ID), 1, true)
				}
			}
		}
	}
	visit(c.old, c.removed...)
	visit(c.now, c.added...)
	for _, ch := range changes {
		// An ID that has passed to another rule takes its claims along.
		visit(c.now, c.now.Node(ch.ID), c.now.Node(ch.Was))
		visit(c.old, c.old.Node(ch.Was))
		if ch.Kind == graph.Section && ch.Class != "" {
			visit(c.now, c.now.prose.Within(c.now.Node(ch.ID))...)
		}
	}
}

func (w *walk) visit(id string, distance int) {
	node, exists := w.now.Place(id)
	if _, isSeen := w.distances[node]; exists && !isSeen {
		w.queue, w.distances[node] = append(w.queue, node), distance
	}
}

// visitDependents also visits those who call a method through an interface that it implements.
func (w *walk) visitDependents(in side, node int32, distance int, isDirect bool) {
	targets := []int32{node}
	for i := 0; i < len(targets) && in.Nodes[node].Kind == graph.Method; i++ {
		for _, e := range in.Out(targets[i]) {
			switch {
			case in.Relation(e) != graph.Implements, slices.Contains(targets, e.Node):
			case in.Nodes[e.Node].External:
				// Code that we lack makes the call, for whoever hands it a value of the method's type.
				w.visit(in.Nodes[node].Parent, distance+1)
			default:
				targets = append(targets, e.Node)
			}
		}
	}
	for _, target := range targets {
		for _, e := range in.In(target) {
			switch relation := in.Relation(e); relation {
			case graph.Calls, graph.Uses, graph.Tests, graph.Fulfills:
				w.visitDependent(&in.Nodes[e.Node], distance, isDirect, relation != graph.Uses)
			case graph.Implements:
				if isDirect && target == node {
					w.visitDependent(&in.Nodes[e.Node], distance, true, false)
				}
			default:
			}
		}
	}
}

func (w *walk) visitDependent(n *graph.Node, distance int, isDirect, isStrong bool) {
	w.visit(n.ID, distance)
	if now := w.now.Node(n.ID); isDirect && now != nil && !now.TestOnly && !now.External {
		w.direct[n.ID] = w.direct[n.ID] || isStrong
	}
}

// callers returns all that call or claim a change, and the first that mention one.
func (w *walk) callers() (ids []string, more int) {
	users := 0
	for _, id := range slices.Sorted(maps.Keys(w.direct)) {
		if !w.direct[id] {
			users++
		}
		if w.direct[id] || users <= mostUsers {
			ids = append(ids, id)
		}
	}
	return ids, len(w.direct) - len(ids)
}

// tests returns the nearest tests. Of those equally near, the ones named after a change come first.
func (w *walk) tests(changes []change) (ids []string, more int) {
	isChangedWord := map[string]bool{}
	for _, ch := range changes {
		if n := w.now.Node(ch.ID); !n.TestOnly {
			for _, stem := range match.Stems(n.Name) {
				isChangedWord[stem] = true
			}
		}
	}
	var tests []int32
	likeness := map[int32]int{}
	for _, node := range w.queue {
		if w.now.Nodes[node].Kind != graph.Test {
			continue
		}
		tests = append(tests, node)
		for _, stem := range match.Stems(w.now.Nodes[node].Name) {
			if isChangedWord[stem] {
				likeness[node]++
			}
		}
	}
	slices.SortFunc(tests, func(a, b int32) int {
		return cmp.Or(w.distances[a]-w.distances[b], likeness[b]-likeness[a], cmp.Compare(a, b))
	})
	for _, node := range tests[:min(len(tests), mostTests)] {
		ids = append(ids, w.now.Nodes[node].ID)
	}
	return ids, len(tests) - len(ids)
}

func (r reach) items() (items []item) {
	add := func(ids []string, list func(v *diffView) (shown *[]string, lost *int)) {
		for _, id := range ids {
			items = append(items, item{id, ofAffected, nil, func(v *diffView, isListed bool, _ []bool) {
				if shown, lost := list(v); isListed {
					*shown = append(*shown, id)
				} else {
					*lost++
				}
			}})
		}
	}
	add(r.callers, func(v *diffView) (*[]string, *int) { return &v.Callers, &v.Omitted.Callers })
	add(r.tests, func(v *diffView) (*[]string, *int) { return &v.Tests, &v.Omitted.Tests })
	return items
}
