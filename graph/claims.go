package graph

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Codes of the diagnostics for a claim that leads to no requirement.
const (
	UnknownRequirement   = "unknown-requirement"
	AmbiguousRequirement = "ambiguous-requirement"
)

// resolveClaims points each claim on a requirement at the node that has that ID, or alone has that alias.
// Any other claim keeps its edge, since a later merge may bring the requirement, and gets a diagnostic until then.
func (g *Graph) resolveClaims() {
	var byAlias map[string][]string
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if len(n.Edges[Fulfills]) == 0 {
			continue
		}
		if byAlias == nil {
			byAlias = g.aliases()
		}
		n.Diagnostics = slices.DeleteFunc(slices.Clone(n.Diagnostics), func(d Diagnostic) bool {
			return d.Code == UnknownRequirement || d.Code == AmbiguousRequirement
		})
		targets := slices.Clone(n.Edges[Fulfills])
		for k, id := range targets {
			holders := byAlias[id]
			if holders == nil && g.Node(id) == nil {
				holders = g.underNarrowerSource(id, byAlias)
			}
			switch {
			case g.Node(id) != nil:
			case len(holders) == 1:
				targets[k] = holders[0]
			default:
				n.Diagnostics = append(n.Diagnostics, danglingClaim(n, id, holders))
			}
		}
		n.Edges = maps.Clone(n.Edges)
		n.Edges[Fulfills] = sortedSet(targets)
		n.sortDiagnostics()
	}
}

// underNarrowerSource finds docs/login/spec:FR-1 where the source is docs, and so the file is login/spec.md.
func (g *Graph) underNarrowerSource(id string, byAlias map[string][]string) []string {
	file, label, _ := strings.Cut(id, ":")
	for strings.Count(file, "/") > 1 {
		_, file, _ = strings.Cut(file, "/")
		for _, holder := range append([]string{file + ":" + label}, byAlias[file+":"+label]...) {
			if n := g.Node(holder); n != nil && len(n.Sources) > 0 && strings.TrimSuffix(n.Sources[0].File, path.Ext(n.Sources[0].File)) == file {
				return []string{holder}
			}
		}
	}
	return nil
}

func danglingClaim(claimant *Node, id string, holders []string) Diagnostic {
	const mostNamed = 4
	d := Diagnostic{Code: UnknownRequirement, Message: fmt.Sprintf("no source has the requirement %q", id)}
	if len(holders) > 0 {
		d.Code = AmbiguousRequirement
		d.Message = fmt.Sprintf("%q names %d requirements; claim one by its ID, such as %s",
			id, len(holders), strings.Join(holders[:min(len(holders), mostNamed)], " or "))
	}
	if len(claimant.Sources) > 0 {
		d.File, d.Line = claimant.Sources[0].File, claimant.Sources[0].Line
	}
	return d
}

func (g *Graph) aliases() map[string][]string {
	byAlias := map[string][]string{}
	for i := range g.Nodes {
		for _, alias := range g.Nodes[i].Aliases {
			byAlias[alias] = append(byAlias[alias], g.Nodes[i].ID)
		}
	}
	return byAlias
}
