package profiles

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/index"
	"github.com/pith/pith/profiles/internal/match"
	"github.com/pith/pith/schemas"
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

type frontier []candidate

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f frontier) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(f[j].relevance, f[i].relevance), cmp.Compare(f[i].node, f[j].node)) < 0
}
func (f *frontier) Push(c any) { *f = append(*f, c.(candidate)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// rank returns nodes by relevance, which flows from the roots and from the goal's
// matches along edges. It thins out among many neighbours, so hubs do not flood the view.
func (t *task) rank(goal string, wanted int) ([]candidate, error) {
	var open frontier
	offered, text := map[int32]float64{}, map[int32]float64{}
	offer := func(node int32, relevance float64) {
		if relevance > offered[node] {
			offered[node] = relevance
			heap.Push(&open, candidate{node, relevance})
		}
	}
	if goal == "" {
		t.matchNames(text)
	} else {
		hits := t.withHearsay(match.Rank(t.Graph, goal))
		if len(hits) == 0 && len(t.roots) == 0 {
			return nil, schemas.Errorf(schemas.CodeNoMatch, "no node matches any word of the goal %.200q", goal)
		}
		for place, hit := range hits {
			text[hit.Node] = hit.Score / hits[0].Score
			// Words are a weak clue, so with nothing else to go on many matches get a place.
			if place < wanted && len(t.roots) == 0 {
				offer(hit.Node, math.Sqrt(text[hit.Node])/(1+float64(place)/250))
			} else if place < wanted {
				offer(hit.Node, 0.4*text[hit.Node]/(1+float64(place)/40))
			}
		}
	}
	for _, root := range t.roots {
		offer(root, 1)
	}

	var ranked []candidate
	done := map[int32]bool{}
	spread := func(from candidate, edges []index.Edge, inward bool) {
		crowds := map[graph.Relation]float64{}
		for _, e := range edges {
			crowds[t.Relation(e)]++
		}
		for _, e := range edges {
			share, inwardShare := pull(t.Relation(e))
			if inward {
				share = inwardShare
			}
			n := &t.Nodes[e.Node]
			if n.External || t.Nodes[from.node].External || n.TestOnly && n.Kind != graph.Test {
				share *= 0.4
			}
			offer(e.Node, from.relevance*min(0.8, share*(1+text[e.Node])/math.Pow(crowds[t.Relation(e)], 0.25)))
		}
	}
	alike := map[role]float64{}
	for len(open) > 0 && len(ranked) < wanted {
		if c := heap.Pop(&open).(candidate); !done[c.node] {
			// The tenth test or caller teaches less than the first.
			r := t.roles[c.node]
			if t.Nodes[c.node].TestOnly && r != isRoot && !isNeeded(r) {
				r = isTest
			}
			if r == isTest || r == isCaller || r == isUser {
				c.relevance /= 1 + alike[r]/4
				alike[r]++
			}
			ranked, done[c.node] = append(ranked, c), true
			spread(c, t.Out(c.node), false)
			spread(c, t.In(c.node), true)
		}
	}
	for node, r := range t.roles {
		if !done[node] && isNeeded(r) {
			ranked = append(ranked, candidate{node, offered[node]})
		}
	}
	return ranked, nil
}

// withHearsay lets a function share in the matches of its tests, its callers and
// the fields that it uses. They often say what it does in other words than its own.
func (t *task) withHearsay(hits []match.Hit) []match.Hit {
	const share = 0.6
	scores, heard := map[int32]float64{}, map[int32]float64{}
	var told []int32
	for _, hit := range hits[:min(len(hits), 2000)] {
		scores[hit.Node], told = hit.Score, told[:0]
		edges := t.Out(hit.Node)
		if kind := t.Nodes[hit.Node].Kind; kind == graph.Field || kind == graph.Constant || kind == graph.Variable {
			edges = t.In(hit.Node)
		}
		for _, e := range edges {
			if n := &t.Nodes[e.Node]; (n.Kind == graph.Function || n.Kind == graph.Method) && !n.External && !n.TestOnly && t.Relation(e) != index.Holds {
				told = append(told, e.Node)
			}
		}
		for _, node := range told {
			// What everything calls is not what any one test is about.
			heard[node] = max(heard[node], share*hit.Score/math.Pow(float64(len(told)*len(t.In(node))+1), 0.2))
		}
	}
	for node, score := range heard {
		scores[node] += score
	}
	hits = hits[:0]
	for node, score := range scores {
		hits = append(hits, match.Hit{Node: node, Score: score})
	}
	slices.SortFunc(hits, func(a, b match.Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Node, b.Node)) })
	return hits
}

// matchNames stands in for a goal: of a root's many tests and callers, those named after it come first.
func (t *task) matchNames(text map[int32]float64) {
	for _, root := range t.roots {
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

// isNeeded reports whether a root cannot be understood without nodes of a role.
func isNeeded(r role) bool { return r == isRequirement || r == isCallee || r == isUsed }

// step raises one node to a level of detail.
type step struct {
	node  int32
	level detail
	// cost estimates its tokens; those that the view must hold cost nothing.
	cost  int
	worth float64
}

// Steps with these worths come before all that relevance alone would bring.
const (
	worthRequired = 100
	worthRules    = 50
	worthNeeded   = 20
	worthExample  = 10
	// So many callers and tests come before the bodies of other nodes.
	examples = 3
)

// plan returns the steps in order of worth, and the nodes in the order that a view lists them.
func (t *task) plan(q Query) (steps []step, order []int32, err error) {
	// No node takes under eight tokens, so this many always fill the budget.
	ranked, err := t.rank(q.Goal, len(t.roots)+q.Budget/8+100)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(ranked, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.relevance, a.relevance), cmp.Compare(a.node, b.node))
	})
	seen := map[role]int{}
	for place, c := range ranked {
		n, r := &t.Nodes[c.node], t.roles[c.node]
		if r == isRoot {
			steps = append(steps, step{c.node, full, 0, worthRequired + 1})
			continue
		}
		first := step{c.node, brief, 6 + (len(n.Name)+len(n.Signature)+len(n.Statement))/4, c.relevance}
		switch seen[r]++; {
		case place == 0:
			first.cost, first.worth = 0, worthRequired
		case r == isRequirement:
			first.worth += worthRules
		case r == isCallee || r == isUsed && n.Kind == graph.Type:
			first.worth += worthNeeded + 1
		case isNeeded(r):
			first.worth += worthNeeded
		case (r == isCaller || r == isTest) && seen[r] <= examples:
			first.worth += worthExample
		}
		summaryCost, fullCost := 7+len(firstSentence(n.Doc))/5+8*len(n.Contracts), 1+(len(n.Body)+len(n.Doc)+len(n.Extra))/4
		summaryWorth := 0.5 * c.relevance
		if r == isCallee && len(n.Contracts) > 0 {
			summaryWorth += worthExample
		}
		// A long body must be that much more relevant.
		fullWorth := 0.45 * c.relevance * c.relevance / math.Sqrt(1+float64(fullCost)/300)
		if len(t.roots) == 0 && place < examples && fullCost < q.Budget/10 {
			summaryWorth, fullWorth = c.relevance, 0.8*c.relevance
		}
		steps = append(steps, first, step{c.node, summary, summaryCost, summaryWorth}, step{c.node, full, fullCost, fullWorth})
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(b.worth, a.worth) })
	for _, s := range steps {
		if s.level == brief || s.cost == 0 {
			order = append(order, s.node)
		}
	}
	return steps, order, nil
}

// choose takes the steps that fit in an allowance, passing over those that are too large.
func choose(steps []step, order []int32, allowance, listed int) selection {
	s := selection{levels: map[int32]detail{}}
	for _, next := range steps {
		if next.cost == 0 || next.cost <= allowance && s.levels[next.node] == next.level-1 {
			s.levels[next.node], allowance = next.level, allowance-next.cost
		}
	}
	for _, node := range order {
		if s.levels[node] != hidden {
			s.nodes = append(s.nodes, node)
		} else if len(s.nearest) < listed {
			s.nearest = append(s.nearest, node)
		}
	}
	return s
}
