package profiles

import (
	"cmp"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
	"github.com/pith/pith/profiles/internal/diff"
)

// change is a node that both revisions have.
type change struct {
	diff.Change
	// At is left out where the hunks have it.
	At    string `json:"at,omitempty"`
	Hunks []hunk `json:"hunks,omitempty"`
}

type hunk struct {
	At   string `json:"at"`
	Diff string `json:"diff"`
}

// fileChange holds what changed in a file and in none of its nodes: imports, comments, layout, code that is not built.
type fileChange struct {
	File string `json:"file"`
	// Status is "added" or "removed", or empty.
	Status string `json:"status,omitempty"`
	Hunks  []hunk `json:"hunks,omitempty"`
}

type diffLists struct {
	Changed []change     `json:"changed"`
	Renamed []change     `json:"renamed"`
	Removed []entry      `json:"removed"`
	Added   []entry      `json:"added"`
	Files   []fileChange `json:"files,omitempty"`
	Callers []string     `json:"affected_callers"`
	Tests   []string     `json:"affected_tests"`
}

type diffView struct {
	head
	diffLists
	Omitted omitted `json:"omitted"`
}

// steps counts what the lists show: each item, each hunk, and each body of an added or removed node.
func (l *diffLists) steps() int {
	count := len(l.Changed) + len(l.Renamed) + len(l.Removed) + len(l.Added) + len(l.Files) + len(l.Callers) + len(l.Tests)
	for _, c := range slices.Concat(l.Changed, l.Renamed) {
		count += len(c.Hunks)
	}
	for _, f := range l.Files {
		count += len(f.Hunks)
	}
	for _, e := range slices.Concat(l.Added, l.Removed) {
		if e.Body != "" {
			count++
		}
	}
	return count
}

// item is one member of a diff's lists, with the parts that a budget may keep from it.
type item struct {
	// id names it among what is left out.
	id   string
	turn turn
	// costs has the estimated tokens of each part.
	costs []int
	// add puts it in its list, with those parts that are kept. If it is not listed, it counts what is lost.
	add func(v *diffView, isListed bool, kept []bool)
}

// turn orders the items under a budget.
type turn int

const (
	ofCode turn = iota
	ofFiles
	ofSecondaryCode
	// ofDerived are the changes that follow from others, such as a new effect of a function that was not edited.
	ofDerived
	ofAffected
)

// diffStep shows an item, or one of its parts.
type diffStep struct{ item, part int }

const (
	itself = -1
	// A part of more tokens than this waits until all changes are listed, so that it cannot keep them out.
	largePart = 400
)

func candidateDiff(before, after *graph.Graph) (builder, int) {
	c := compare(before, after)
	reach := c.affected()
	items := c.items()
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a.turn, b.turn) })
	items = append(items, reach.items()...)
	steps := stepsOf(items)
	return func(h head, amount, listed int) content {
		isListed, kept := make([]bool, len(items)), make([][]bool, len(items))
		for i := range items {
			kept[i] = make([]bool, len(items[i].costs))
		}
		for _, s := range steps[:amount] {
			isListed[s.item] = true
			if s.part != itself {
				kept[s.item][s.part] = true
			}
		}
		v := diffView{head: h, diffLists: diffLists{
			Changed: []change{}, Renamed: []change{}, Removed: []entry{}, Added: []entry{}, Callers: []string{}, Tests: []string{},
		}}
		v.Omitted = omitted{Nodes: reach.moreCallers + reach.moreTests, Callers: reach.moreCallers, Tests: reach.moreTests}
		// A node that changed may also be an affected caller or test.
		isNamed := map[string]bool{}
		for i, it := range items {
			it.add(&v, isListed[i], kept[i])
			if isListed[i] {
				continue
			}
			v.Omitted.Nodes++
			if len(v.Omitted.Nearest) < listed && !isNamed[it.id] {
				v.Omitted.Nearest, isNamed[it.id] = append(v.Omitted.Nearest, it.id), true
			}
		}
		return v
	}, len(steps)
}

// stepsOf orders the changes with their small parts, then the large parts from the smallest up, then what is affected.
func stepsOf(items []item) []diffStep {
	var changes, large, affected []diffStep
	for i, it := range items {
		if it.turn >= ofDerived {
			affected = append(affected, diffStep{i, itself})
		} else {
			changes = append(changes, diffStep{i, itself})
		}
		for part, cost := range it.costs {
			if cost > largePart {
				large = append(large, diffStep{i, part})
			} else {
				changes = append(changes, diffStep{i, part})
			}
		}
	}
	slices.SortStableFunc(large, func(a, b diffStep) int { return items[a.item].costs[a.part] - items[b.item].costs[b.part] })
	return slices.Concat(changes, large, affected)
}

func costsOf(hunks []hunk) (costs []int) {
	for _, h := range hunks {
		costs = append(costs, code.Tokens(h.Diff))
	}
	return costs
}

func (v *diffView) keepHunks(hunks []hunk, kept []bool) (shown []hunk) {
	for i, h := range hunks {
		if kept[i] {
			shown = append(shown, h)
		} else {
			v.Omitted.Hunks++
		}
	}
	return shown
}

func changeItem(c change, isRenamed bool, t turn) item {
	return item{c.ID, t, costsOf(c.Hunks), func(v *diffView, isListed bool, kept []bool) {
		shown := c
		shown.Hunks = v.keepHunks(c.Hunks, kept)
		if len(shown.Hunks) > 0 {
			shown.At = ""
		}
		switch {
		case isListed && isRenamed:
			v.Renamed = append(v.Renamed, shown)
		case isListed:
			v.Changed = append(v.Changed, shown)
		}
	}}
}

func fileItem(f fileChange) item {
	return item{f.File, ofFiles, costsOf(f.Hunks), func(v *diffView, isListed bool, kept []bool) {
		hunks := v.keepHunks(f.Hunks, kept)
		if isListed {
			v.Files = append(v.Files, fileChange{f.File, f.Status, hunks})
		}
	}}
}

// entryList picks one of a view's lists.
type entryList func(*diffView) *[]entry

func addedList(v *diffView) *[]entry   { return &v.Added }
func removedList(v *diffView) *[]entry { return &v.Removed }

// entryItem shows whole, or only short if a budget keeps its body out.
func entryItem(whole, short entry, t turn, list entryList) item {
	var costs []int
	if whole.Body != "" {
		costs = []int{code.Tokens(whole.Body)}
	}
	return item{whole.ID, t, costs, func(v *diffView, isListed bool, kept []bool) {
		switch {
		case isListed && slices.Contains(kept, false):
			*list(v) = append(*list(v), short)
			v.Omitted.Bodies++
		case isListed:
			*list(v) = append(*list(v), whole)
		}
	}}
}
