package phoenix

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/pith/pith/graph/internal/document"
)

// fileForm is the origin's extra: what it takes, beyond the graph's nodes, to
// write the file again. Only full-graph shows an origin's extra, so the views
// for a model do not pay for it.
type fileForm struct {
	// Nodes are in the file's order.
	Nodes []nodeForm `json:"nodes"`
	// Provenance is kept only if it does not repeat the nodes' clause IDs.
	Provenance json.RawMessage `json:"provenance,omitempty"`
	// Members is an object with the unknown top-level members.
	Members json.RawMessage `json:"members,omitempty"`
}

// nodeForm says how a node of the file differs from what [spell] gives.
type nodeForm struct {
	ID string `json:"id"`
	// Order has, for each item of a list, its place in the sorted list.
	Order  map[string][]int `json:"order,omitempty"`
	Absent []string         `json:"absent,omitempty"`
	// Exact has the members that differ in any other way.
	Exact map[string]json.RawMessage `json:"exact,omitempty"`
}

func formOf(id string, written, spelled document.Value) nodeForm {
	form := nodeForm{ID: id, Order: map[string][]int{}, Exact: map[string]json.RawMessage{}}
	for _, name := range memberOrder {
		switch want, have := written.Get(name), spelled.Get(name); {
		case same(want, have):
		case want.Kind == document.Absent:
			form.Absent = append(form.Absent, name)
		default:
			if places := placesIn(have, want); places != nil {
				form.Order[name] = places
			} else {
				form.Exact[name] = want.JSON()
			}
		}
	}
	return form
}

// placesIn returns nil unless there are items, and all are strings of the sorted list.
func placesIn(sorted, written document.Value) (places []int) {
	index := map[string]int{}
	for i, item := range sorted.Items {
		index[item.Text] = i
	}
	for _, item := range written.Items {
		at, ok := index[item.Text]
		if !ok || item.Kind != document.String {
			return nil
		}
		places = append(places, at)
	}
	return places
}

// restore undoes [formOf], and reports whether the form fits the node.
func (f nodeForm) restore(spelled document.Value) (document.Value, bool) {
	rest := document.Open(spelled)
	rest.Drop(f.Absent...)
	v := object(rest.Members...)
	for name, places := range f.Order {
		sorted, written := v.Get(name), list(nil)
		for _, at := range places {
			if at < 0 || at >= len(sorted.Items) {
				return v, false
			}
			written.Items = append(written.Items, sorted.Items[at])
		}
		set(&v, name, written)
	}
	for _, name := range slices.Sorted(maps.Keys(f.Exact)) {
		exact, err := document.Parse(f.Exact[name])
		if err != nil {
			return v, false
		}
		set(&v, name, exact)
	}
	sortMembers(v)

	// Phoenix lists the types in the order of the links.
	places := map[string]int{}
	for i, link := range v.Get(linksKey).Items {
		places[link.Text] = i
	}
	slices.SortStableFunc(v.Get(linkTypesKey).Members, func(a, b document.Member) int { return places[a.Name] - places[b.Name] })
	return v, true
}

func provenanceOf(nodes []document.Member) document.Value {
	provenance := object()
	for _, n := range nodes {
		provenance.Members = append(provenance.Members, member(n.Name, n.Value.Get(clausesKey)))
	}
	return provenance
}
