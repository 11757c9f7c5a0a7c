package diff

import (
	"cmp"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/match"
	"github.com/pith/pith/profiles/internal/prose"
)

// pairing finds which old node each new one is.
type pairing struct {
	before, after *prose.Map
	// haveLines is false if a side comes from a producer that records no text of sections.
	haveLines bool
	pairs     [][2]*graph.Node
	// partners leads from an old node to its new one.
	partners       map[*graph.Node]*graph.Node
	reordered      map[*graph.Node]bool
	removed, added []*graph.Node
	// lineTexts is filled for a section when it is first asked about.
	lineTexts map[*graph.Node]map[string]bool
	moved     map[string]string
}

func (p *pairing) newID(old string) string { return cmp.Or(p.moved[old], old) }

func pairUp(before, after *prose.Map) *pairing {
	p := &pairing{before: before, after: after, moved: map[string]string{}, partners: map[*graph.Node]*graph.Node{}}
	p.haveLines = hasLines(before) && hasLines(after)
	// A label may have passed to another rule, as when a criterion is put before others. So words come first.
	p.removed, p.added = ownNodes(before.Graph), ownNodes(after.Graph)
	p.pairByID(func(old, now *graph.Node) bool { return old.Statement == now.Statement })
	p.pairBy(func(n *graph.Node, _ string) string {
		if n.Kind != graph.Package || n.Name == "main" {
			return ""
		}
		return n.Name
	})
	// Members follow a parent that was paired in an earlier round.
	for range 3 {
		p.pairBy(func(n *graph.Node, parent string) string { return both(n.Statement, parent, "") })
		p.pairBy(func(n *graph.Node, _ string) string { return n.Statement })
		p.pairBy(func(n *graph.Node, parent string) string { return both(parent, n.Name, string(n.Kind)) })
		p.pairBy(func(n *graph.Node, parent string) string { return both(n.Fingerprint, parent, string(n.Kind)) })
		p.pairBy(func(n *graph.Node, _ string) string { return both(n.Fingerprint, n.Name, string(n.Kind)) })
		p.pairContainers(before.Graph, after.Graph)
	}
	p.pairByID(func(old, now *graph.Node) bool {
		return likeness(match.Stems(old.Statement), match.Stems(now.Statement)) >= similar
	})
	p.pairBy(func(n *graph.Node, _ string) string { return n.Anchor })
	p.pairByID(func(_, now *graph.Node) bool {
		at := after.Place(now)
		return at.Section == nil || !prose.IsStep(at.Section.Lines[at.Line])
	})
	p.pairRewordings()
	p.pairByID(func(_, _ *graph.Node) bool { return true })
	return p
}

func hasLines(m *prose.Map) bool {
	return slices.ContainsFunc(m.Nodes, func(n graph.Node) bool { return n.Lines != nil })
}

func ownNodes(g *graph.Graph) (nodes []*graph.Node) {
	for i := range g.Nodes {
		if !g.Nodes[i].External {
			nodes = append(nodes, &g.Nodes[i])
		}
	}
	return nodes
}

// pairByID pairs the free nodes that have one ID, if they pass a test.
func (p *pairing) pairByID(areOne func(old, now *graph.Node) bool) {
	free := make(map[string]*graph.Node, len(p.added))
	for _, now := range p.added {
		free[now.ID] = now
	}
	var pairs [][2]*graph.Node
	for _, old := range p.removed {
		if now := free[old.ID]; now != nil && areOne(old, now) {
			pairs = append(pairs, [2]*graph.Node{old, now})
		}
	}
	p.accept(pairs)
}

// both joins the parts of a key, or returns "" if either of the first two is empty.
func both(first, second, rest string) string {
	if first == "" || second == "" {
		return ""
	}
	return first + "\x00" + second + "\x00" + rest
}

// pairBy pairs a removed and an added node that alone have some key.
func (p *pairing) pairBy(key func(n *graph.Node, parent string) string) {
	holders := map[string]*[2][]*graph.Node{}
	for side, nodes := range [...][]*graph.Node{p.removed, p.added} {
		for _, n := range nodes {
			parent := n.Parent
			if side == 0 {
				parent = p.newID(parent)
			}
			if k := key(n, parent); k != "" {
				if holders[k] == nil {
					holders[k] = new([2][]*graph.Node)
				}
				holders[k][side] = append(holders[k][side], n)
			}
		}
	}
	var pairs [][2]*graph.Node
	for _, h := range holders {
		if len(h[0]) == 1 && len(h[1]) == 1 {
			pairs = append(pairs, [2]*graph.Node{h[0][0], h[1][0]})
		}
	}
	p.accept(pairs)
}

// pairContainers pairs a removed and an added package or section if a member went
// from one to the other, and at least half the members of each have a namesake in the other.
func (p *pairing) pairContainers(before, after *graph.Graph) {
	old, now := membersOf(p.removed, before), membersOf(p.added, after)
	var pairs [][2]*graph.Node
	tried := map[[2]string]bool{}
	// The order of the pairs so far depends on maps.
	slices.SortFunc(p.pairs, func(a, b [2]*graph.Node) int { return cmp.Compare(a[0].ID, b[0].ID) })
	for _, member := range p.pairs {
		from, to := member[0].Parent, member[1].Parent
		if old[from] == nil || now[to] == nil || tried[[2]string{from, to}] {
			continue
		}
		tried[[2]string{from, to}] = true
		shared := len(old[from]) - len(without(old[from], now[to]))
		if a, b := before.Node(from), after.Node(to); a.Kind == b.Kind && 2*shared >= max(len(old[from]), len(now[to])) {
			pairs = append(pairs, [2]*graph.Node{a, b})
		}
	}
	p.accept(pairs)
}

// membersOf returns the sorted names or statements that each package or section among nodes holds.
func membersOf(nodes []*graph.Node, g *graph.Graph) map[string][]string {
	members := map[string][]string{}
	for _, n := range nodes {
		if n.Kind == graph.Package || n.Kind == graph.Section {
			members[n.ID] = []string{}
		}
	}
	for i := range g.Nodes {
		if n := &g.Nodes[i]; members[n.Parent] != nil {
			members[n.Parent] = append(members[n.Parent], cmp.Or(n.Statement, n.Name))
		}
	}
	for _, names := range members {
		slices.Sort(names)
	}
	return members
}

// accept takes each pair whose nodes are both still free.
func (p *pairing) accept(pairs [][2]*graph.Node) {
	taken := map[*graph.Node]bool{}
	for _, pair := range pairs {
		if !taken[pair[0]] && !taken[pair[1]] {
			taken[pair[0]], taken[pair[1]], p.moved[pair[0].ID] = true, true, pair[1].ID
			p.pairs, p.partners[pair[0]] = append(p.pairs, pair), pair[1]
		}
	}
	isTaken := func(n *graph.Node) bool { return taken[n] }
	p.removed, p.added = slices.DeleteFunc(p.removed, isTaken), slices.DeleteFunc(p.added, isTaken)
}

const (
	// Statements that share this much of their words are one statement reworded; less will do in one section.
	similar, similarNearby = 0.6, 0.4
	// Words that more statements hold than this do not suggest candidates, which keeps the work linear.
	commonWord = 64
)

func (p *pairing) pairRewordings() {
	words := make([][]string, len(p.added))
	holders := map[string][]int{}
	for i, n := range p.added {
		words[i] = match.Stems(n.Statement)
		for _, word := range words[i] {
			holders[word] = append(holders[word], i)
		}
	}
	type candidate struct {
		pair     [2]*graph.Node
		likeness float64
	}
	var candidates []candidate
	for _, old := range p.removed {
		own := match.Stems(old.Statement)
		var others []int
		for _, word := range own {
			if len(holders[word]) <= commonWord {
				others = append(others, holders[word]...)
			}
		}
		slices.Sort(others)
		for _, i := range slices.Compact(others) {
			likeness := likeness(own, words[i])
			if p.newID(old.Parent) == p.added[i].Parent {
				likeness += similar - similarNearby
			}
			if likeness >= similar-1e-9 {
				candidates = append(candidates, candidate{[2]*graph.Node{old, p.added[i]}, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	pairs := make([][2]*graph.Node, len(candidates))
	for i, c := range candidates {
		pairs[i] = c.pair
	}
	p.accept(pairs)
}

// likeness is the share of their words that two sorted lists have in common.
func likeness(a, b []string) float64 {
	shared := len(a) - len(without(a, b))
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}

// without returns the members of a that the sorted b lacks.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool {
		_, found := slices.BinarySearch(b, s)
		return found
	})
}
