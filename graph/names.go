package graph

import (
	"slices"
	"strings"
)

// Named returns the node with an ID, or else those with that alias, or else those whose name or
// the end of whose ID it is, or would be without a pin. External nodes count only if no other does.
func (g *Graph) Named(text string) []*Node {
	if n := g.Node(text); n != nil {
		return []*Node{n}
	}
	short := withoutGoSyntax(text)
	var tiers [4][]*Node
	for i := range g.Nodes {
		n := &g.Nodes[i]
		switch {
		case short == "":
		case slices.Contains(n.Aliases, text):
			tiers[0] = append(tiers[0], n)
		case n.Name != text && !endsIn(n.ID, short):
			if n.Name != "" && endsIn(short, n.Name) && endsIn(g.unpinnedID(n), short) {
				tiers[2] = append(tiers[2], n)
			}
		case n.External:
			tiers[3] = append(tiers[3], n)
		default:
			tiers[1] = append(tiers[1], n)
		}
	}
	for _, tier := range tiers {
		if len(tier) > 0 {
			return tier
		}
	}
	return nil
}

// withoutGoSyntax turns (*Set[T]).Add, as Go's own tools write a method, into Set.Add.
func withoutGoSyntax(text string) string {
	if open, end := strings.Index(text, "["), strings.LastIndex(text, "]"); 0 < open && open < end {
		text = text[:open] + text[end+1:]
	}
	return strings.NewReplacer("(*", "", "(", "", ")", "").Replace(text)
}

// endsIn reports whether the last parts of an ID are short.
func endsIn(id, short string) bool {
	before, found := strings.CutSuffix(id, short)
	return found && (before == "" || strings.ContainsAny(before[len(before)-1:], "./#:"))
}

// unpinnedID returns a declaration's package, type and name, which a pinned ID does not show.
func (g *Graph) unpinnedID(n *Node) string {
	name, parent := n.Name, g.Node(n.Parent)
	if parent != nil && parent.Kind == Type {
		name, parent = parent.Name+"."+name, g.Node(parent.Parent)
	}
	if parent != nil && parent.Kind == Package {
		return parent.ID + "." + name
	}
	return name
}

// FirstSyntaxError returns a syntax error, if a source has one. It may have cost the graph a declaration.
func (g *Graph) FirstSyntaxError() (Diagnostic, bool) {
	for i := range g.Nodes {
		for _, d := range g.Nodes[i].Diagnostics {
			if strings.HasSuffix(d.Code, "syntax") {
				return d, true
			}
		}
	}
	return Diagnostic{}, false
}
