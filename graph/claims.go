package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

const unknownRequirement = "unknown-requirement"

// resolveClaims points each claim on a requirement at the node that has that ID
// or alias. A claim that names nothing keeps its edge, since a later merge may
// bring the requirement, and gets a diagnostic until then.
func (g *Graph) resolveClaims() {
	var byAlias map[string]string
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if len(n.Edges[Fulfills]) == 0 {
			continue
		}
		if byAlias == nil {
			byAlias = g.aliases()
		}
		n.Diagnostics = slices.DeleteFunc(slices.Clone(n.Diagnostics), func(d Diagnostic) bool { return d.Code == unknownRequirement })
		var targets []string
		for _, id := range n.Edges[Fulfills] {
			if g.Node(id) == nil {
				id = cmp.Or(byAlias[id], id)
			}
			if targets = append(targets, id); g.Node(id) == nil {
				d := Diagnostic{Code: unknownRequirement, Message: fmt.Sprintf("no source has the requirement %q", id)}
				if len(n.Sources) > 0 {
					d.File, d.Line = n.Sources[0].File, n.Sources[0].Line
				}
				n.Diagnostics = append(n.Diagnostics, d)
			}
		}
		n.Edges = maps.Clone(n.Edges)
		n.Edges[Fulfills] = sortedSet(targets)
		n.sortDiagnostics()
	}
}

func (g *Graph) aliases() map[string]string {
	byAlias := map[string]string{}
	for i := range g.Nodes {
		for _, alias := range g.Nodes[i].Aliases {
			byAlias[alias] = cmp.Or(byAlias[alias], g.Nodes[i].ID)
		}
	}
	return byAlias
}
