// Package diff compares two graphs node by node and field by field.
package diff

import (
	"cmp"
	"slices"

	"github.com/pith/pith/graph"
)

// Result lists nodes in the order of their IDs.
type Result struct {
	Changed, Renamed []Change
	Removed, Added   []*graph.Node
}

// Change is a node that both graphs have, though perhaps under two IDs.
type Change struct {
	ID   string     `json:"id"`
	Kind graph.Kind `json:"kind"`
	// Was is the old ID, if it differs.
	Was string `json:"was,omitempty"`
	// Class is "reworded" or "meaning-changed", for a statement; Meaning then says what changed.
	Class      string      `json:"class,omitempty"`
	Meaning    []string    `json:"meaning,omitempty"`
	Fields     []Field     `json:"fields,omitempty"`
	Conditions []Condition `json:"conditions,omitempty"`
}

// Compare leaves external nodes and positions aside.
func Compare(before, after *graph.Graph) Result {
	p := pairUp(before, after)
	r := Result{Removed: p.removed, Added: p.added}
	for _, pair := range p.pairs {
		old, now := pair[0], pair[1]
		c := Change{ID: now.ID, Kind: now.Kind, Fields: compareFields(old, now, p.newID), Conditions: compareConditions(old, now)}
		if old.ID != now.ID {
			c.Was = old.ID
		}
		isReworded := old.Statement != now.Statement || old.Strength != now.Strength
		if isReworded {
			if c.Class, c.Meaning = "reworded", changeOfMeaning(old, now); len(c.Meaning) > 0 {
				c.Class = "meaning-changed"
			}
		}
		switch {
		case !isReworded && (c.Was != "" || old.Name != now.Name):
			r.Renamed = append(r.Renamed, c)
		case len(c.Fields)+len(c.Conditions) > 0:
			r.Changed = append(r.Changed, c)
		}
	}
	for _, list := range [...][]Change{r.Changed, r.Renamed} {
		slices.SortFunc(list, func(a, b Change) int { return cmp.Compare(a.ID, b.ID) })
	}
	return r
}
