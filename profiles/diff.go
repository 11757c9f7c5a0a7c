package profiles

import (
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/diff"
	"github.com/pith/pith/profiles/internal/index"
)

// diffLists are in the order in which a budget keeps them.
type diffLists struct {
	Changed []diff.Change `json:"changed"`
	Renamed []diff.Change `json:"renamed"`
	Removed []entry       `json:"removed"`
	Added   []entry       `json:"added"`
	Callers []string      `json:"affected_callers"`
	Tests   []string      `json:"affected_tests"`
}

func (l *diffLists) len() int {
	return len(l.Changed) + len(l.Renamed) + len(l.Removed) + len(l.Added) + len(l.Callers) + len(l.Tests)
}

type diffView struct {
	head
	diffLists
	Omitted omitted `json:"omitted"`
}

// keep returns the start of a list that room allows, and adds the IDs of the others to rest.
func keep[T any](list []T, room *int, rest *[]string, id func(T) string) []T {
	kept := min(len(list), *room)
	*room -= kept
	for _, item := range list[kept:] {
		*rest = append(*rest, id(item))
	}
	return append([]T{}, list[:kept]...)
}

func candidateDiff(before, after *graph.Graph) (builder, int) {
	found := diff.Compare(before, after)
	all := diffLists{Changed: found.Changed, Renamed: found.Renamed}
	for _, n := range found.Removed {
		all.Removed = append(all.Removed, newEntry(n, brief))
	}
	for _, n := range found.Added {
		all.Added = append(all.Added, newEntry(n, full))
	}
	all.Callers, all.Tests = affected(before, after, found)
	return func(h head, room, listed int) content {
		var rest []string
		ofChange, ofEntry, itself := func(c diff.Change) string { return c.ID }, func(e entry) string { return e.ID }, func(id string) string { return id }
		lists := diffLists{
			keep(all.Changed, &room, &rest, ofChange), keep(all.Renamed, &room, &rest, ofChange),
			keep(all.Removed, &room, &rest, ofEntry), keep(all.Added, &room, &rest, ofEntry),
			keep(all.Callers, &room, &rest, itself), keep(all.Tests, &room, &rest, itself),
		}
		// A node that changed may also be an affected caller or test.
		items, seen := len(rest), map[string]bool{}
		rest = slices.DeleteFunc(rest, func(id string) bool {
			isRepeat := seen[id]
			seen[id] = true
			return isRepeat
		})
		left := omit(rest, listed, itself)
		left.Nodes = items
		return diffView{h, lists, left}
	}, all.len()
}

// affected returns the nodes that directly depend on a changed, renamed or removed
// one, and the tests that reach any of those or an added one.
func affected(before, after *graph.Graph, found diff.Result) (callers, tests []string) {
	dependsOn := func(relation graph.Relation) bool {
		return relation == graph.Calls || relation == graph.Uses || relation == graph.Tests || relation == graph.Fulfills
	}
	x := index.New(after)
	var reached []int32
	seen := map[int32]bool{}
	reach := func(id string, isDirect bool) {
		node, ok := x.Place(id)
		if !ok {
			return
		}
		if isDirect && !x.Nodes[node].TestOnly {
			callers = append(callers, id)
		}
		if !seen[node] {
			reached, seen[node] = append(reached, node), true
		}
	}
	reachDependents := func(in *index.Index, id string, isDirect bool) {
		node, _ := in.Place(id)
		for _, e := range in.In(node) {
			if dependsOn(in.Relation(e)) {
				reach(in.Nodes[e.Node].ID, isDirect)
			}
		}
	}
	for _, c := range slices.Concat(found.Changed, found.Renamed) {
		reach(c.ID, false)
		reachDependents(x, c.ID, true)
	}
	for _, n := range found.Added {
		reach(n.ID, false)
	}
	if len(found.Removed) > 0 {
		old := index.New(before)
		for _, n := range found.Removed {
			reachDependents(old, n.ID, true)
		}
	}
	for i := 0; i < len(reached); i++ {
		n := &x.Nodes[reached[i]]
		if reachDependents(x, n.ID, false); n.Kind == graph.Test {
			tests = append(tests, n.ID)
		}
	}
	slices.Sort(callers)
	slices.Sort(tests)
	return slices.Compact(callers), tests
}
