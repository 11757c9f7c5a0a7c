package profiles

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
	"github.com/pith/pith/profiles/internal/index"
	"github.com/pith/pith/profiles/internal/match"
)

// pull is the share of a node's relevance that passes along an edge, outward and inward.
func pull(relation graph.Relation) (out, in float64) {
	switch relation {
	case graph.Calls:
		return 0.6, 0.55
	case graph.Uses:
		return 0.5, 0.3
	case graph.Tests:
		return 0.2, 0.6
	case graph.Implements:
		return 0.4, 0.4
	case graph.Fulfills, graph.Conflicts:
		return 0.8, 0.6
	case graph.Defines:
		return 0.3, 0.7
	case graph.Imports:
		return 0.15, 0.1
	case index.Holds:
		return 0.35, 0.3
	default:
		return 0.45, 0.45
	}
}

type candidate struct {
	node      int32
	relevance float64
}

func byRelevance(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.relevance, a.relevance), cmp.Compare(a.node, b.node))
}

type frontier []candidate

func (f frontier) Len() int           { return len(f) }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f frontier) Less(i, j int) bool { return byRelevance(f[i], f[j]) < 0 }
func (f *frontier) Push(c any)        { *f = append(*f, c.(candidate)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

const (
	// A function gets mentionShare of the match of a test or caller, and a unit partShare of that of a part.
	mentionShare, partShare = 0.4, 0.8
	// fileWeight is how far a node's score moves toward the best of its file.
	fileWeight = 0.3
)

// rank returns up to wanted nodes by relevance, which flows from the roots and from the goal's matches along edges.
// It thins out among many neighbours, so hubs do not flood the view: a root with one callee passes it 0.6 of its
// own relevance, and a root with sixteen passes each half of that.
func (t *task) rank(hits []match.Hit, wanted int) []candidate {
	var open frontier
	offered, text := map[int32]float64{}, map[int32]float64{}
	offer := func(node int32, relevance float64) {
		if relevance > offered[node] {
			offered[node] = relevance
			heap.Push(&open, candidate{node, relevance})
		}
	}
	if t.query.Goal == "" {
		t.matchNames(text)
	}
	for place, hit := range hits {
		text[hit.Node] = min(hit.Score/hits[0].Score, 1)
		if place < wanted && len(t.query.Roots) == 0 {
			offer(hit.Node, text[hit.Node])
		} else if place < wanted {
			offer(hit.Node, 0.6*text[hit.Node])
		}
	}
	for _, lead := range t.leads {
		offer(lead, 1)
	}

	var ranked []candidate
	done, alike := map[int32]bool{}, map[role]float64{}
	for len(open) > 0 && len(ranked) < wanted {
		c := heap.Pop(&open).(candidate)
		if done[c.node] {
			continue
		}
		// The tenth test or caller of a root teaches less than the first.
		if r := t.roles[c.node]; len(t.query.Roots) > 0 && (r == isTest || r == isCaller || r == isUser) {
			c.relevance /= 1 + alike[r]/4
			alike[r]++
		}
		ranked, done[c.node] = append(ranked, c), true
		t.spread(c, false, text, offer)
		t.spread(c, true, text, offer)
	}
	for node := range t.roles {
		if !done[node] {
			ranked = append(ranked, candidate{node, offered[node]})
		}
	}
	slices.SortFunc(ranked, byRelevance)
	return ranked
}

// spread offers each neighbour on one side its share of a node's relevance, and more if it matches by its text.
func (t *task) spread(from candidate, inward bool, text map[int32]float64, offer func(int32, float64)) {
	edges := t.Out(from.node)
	if inward {
		edges = t.In(from.node)
	}
	crowds := map[graph.Relation]float64{}
	for _, e := range edges {
		crowds[t.Relation(e)]++
	}
	source := &t.Nodes[from.node]
	for _, e := range edges {
		share, inwardShare := pull(t.Relation(e))
		if inward {
			share = inwardShare
		}
		n := &t.Nodes[e.Node]
		if n.External || source.External || match.IsSecondary(n) && !match.IsSecondary(source) {
			share *= 0.5
		}
		share *= (1 + text[e.Node]) / math.Pow(crowds[t.Relation(e)], 0.25)
		offer(e.Node, from.relevance*min(0.8, share))
	}
}

// matches ranks the nodes that a goal's words fit. A part, such as a field, counts for the unit that holds it.
func matches(x *index.Index, m *code.Map, goal *match.Query) []match.Hit {
	hits := goal.Rank(m)
	scores := make(map[int32]float64, len(hits))
	for _, hit := range hits {
		unit := m.Unit(hit.Node)
		if unit != hit.Node {
			hit.Score *= partShare
		}
		scores[unit] = max(scores[unit], hit.Score)
	}
	for node, score := range mentioned(x, hits) {
		scores[m.Unit(node)] += score
	}
	// What stands in the file of a good match is likelier to matter too.
	fileOf := func(node int32) string { return m.Of(node).File }
	bestInFile := map[string]float64{}
	for node, score := range scores {
		bestInFile[fileOf(node)] = max(bestInFile[fileOf(node)], score)
	}
	hits = hits[:0]
	for node, score := range scores {
		hits = append(hits, match.Hit{Node: node, Score: math.Pow(score, 1-fileWeight) * math.Pow(bestInFile[fileOf(node)], fileWeight)})
	}
	match.Sort(hits)
	return hits
}

// mentioned lets a function share in the matches of its tests, its callers and
// the fields that it uses. They often say what it does in other words than its own.
func mentioned(x *index.Index, hits []match.Hit) map[int32]float64 {
	shares := map[int32]float64{}
	var functions []int32
	for _, hit := range hits[:min(len(hits), 2000)] {
		edges := x.Out(hit.Node)
		if kind := x.Nodes[hit.Node].Kind; kind == graph.Field || kind == graph.Constant || kind == graph.Variable {
			edges = x.In(hit.Node)
		}
		functions = functions[:0]
		for _, e := range edges {
			if isOwnFunction(&x.Nodes[e.Node]) && x.Relation(e) != index.Holds {
				functions = append(functions, e.Node)
			}
		}
		for _, node := range functions {
			// What everything calls is not what any one test is about.
			crowd := math.Pow(float64(len(functions)*len(x.In(node))+1), 0.2)
			shares[node] = max(shares[node], mentionShare*hit.Score/crowd)
		}
	}
	return shares
}

// isOwnFunction holds for the project's hand-written functions, tests and examples aside.
func isOwnFunction(n *graph.Node) bool {
	return code.IsFunction(n) && !n.External && !match.IsSecondary(n)
}

// matchNames stands in for a goal: of a root's many tests and callers, those named after it come first.
func (t *task) matchNames(text map[int32]float64) {
	for _, root := range t.leads {
		n := &t.Nodes[root]
		wanted := match.Stems(n.Name)
		if parent := t.Node(n.Parent); parent != nil && parent.Kind == graph.Type {
			wanted = append(wanted, match.Stems(parent.Name)...)
		}
		for _, e := range t.In(root) {
			own, shared := match.Stems(t.Nodes[e.Node].Name), 0.0
			for _, stem := range own {
				if slices.Contains(wanted, stem) {
					shared++
				}
			}
			text[e.Node] = max(text[e.Node], shared/float64(len(own)+1))
		}
	}
}
