package link

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
)

const (
	// Only features that at most this many rules hold suggest candidates, which keeps the work linear.
	rare = 12
	// A rule weighs this many candidates, and keeps this many.
	weighed, kept = 5, 2
	// The least cosine for a link within a section, within a document and across documents.
	inSection, inDocument, anywhere = 0.27, 0.35, 0.45
	// A rule that is only implied needs more, and two in different sections often share a mere formula.
	implied, bothImplied = 0.5, 0.75
)

// index holds each rule's features: the stems of its topic words, and the pairs of them that are neighbours.
type index struct {
	features [][]int32
	stems    int32
	holders  [][]int32
	// weight is the square of a feature's rarity.
	weight []float64
	length []float64
}

func newIndex(all []Statement) *index {
	x := &index{features: make([][]int32, len(all)), length: make([]float64, len(all))}
	// A stem is its own feature, and pairs are numbered after the stems.
	for i := range all {
		for _, t := range all[i].Tokens {
			x.stems = max(x.stems, t.Stem+1)
		}
	}
	pairs, counts := make(map[uint64]int32, len(all)), slices.Repeat([]int32{0}, int(x.stems))
	pair := func(first, second int32) int32 {
		key := uint64(first)<<32 | uint64(second)
		n, ok := pairs[key]
		if !ok {
			n = int32(len(counts))
			pairs[key], counts = n, append(counts, 0)
		}
		return n
	}
	rules := 0
	var own []int32
	for i := range all {
		if all[i].Strength == "" {
			continue
		}
		own, rules = own[:0], rules+1
		for k, t := range all[i].Tokens {
			if !t.IsTopic() {
				continue
			}
			if own = append(own, t.Stem); k > 0 && all[i].Tokens[k-1].IsTopic() {
				own = append(own, pair(all[i].Tokens[k-1].Stem, t.Stem))
			}
		}
		slices.Sort(own)
		x.features[i] = slices.Clone(slices.Compact(own))
		for _, f := range x.features[i] {
			counts[f]++
		}
	}
	x.holders, x.weight = make([][]int32, len(counts)), make([]float64, len(counts))
	for f, count := range counts {
		rarity := math.Log(1 + float64(rules+8)/float64(count+1))
		// Rounding keeps the links the same on processors whose last bits differ.
		if x.weight[f] = math.Round(rarity * rarity * 64); int32(f) >= x.stems {
			x.weight[f] = math.Round(x.weight[f] / 2)
		}
	}
	for i, features := range x.features {
		for _, f := range features {
			if x.length[i] += x.weight[f]; counts[f] > 1 && counts[f] <= rare {
				x.holders[f] = append(x.holders[f], int32(i))
			}
		}
	}
	return x
}

// compare returns the cosine of two rules, how many words they share, and whether a has all the features of b.
func (x *index) compare(a, b int) (cosine float64, words int, holds bool) {
	left, right, shared := x.features[a], x.features[b], 0
	for len(left) > 0 && len(right) > 0 {
		switch f := left[0]; {
		case f < right[0]:
			left = left[1:]
		case f > right[0]:
			right = right[1:]
		default:
			if cosine += x.weight[f]; f < x.stems {
				words++
			}
			left, right, shared = left[1:], right[1:], shared+1
		}
	}
	return cosine / math.Sqrt(x.length[a]*x.length[b]), words, shared == len(x.features[b]) && shared < len(x.features[a])
}

type candidate struct {
	other int
	score float64
}

func best(candidates []candidate, n int) []candidate {
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), a.other-b.other) })
	return candidates[:min(len(candidates), n)]
}

// Similar links each rule to the one or two that share most of its rare words.
func Similar(all []Statement) (edges []Edge) {
	x := newIndex(all)
	scores := make([]float64, len(all))
	var candidates []candidate
	for i := range all {
		candidates = candidates[:0]
		for _, f := range x.features[i] {
			for _, other := range x.holders[f] {
				if int(other) == i || all[i].List != 0 && all[i].List == all[other].List {
					continue
				}
				if scores[other] == 0 {
					candidates = append(candidates, candidate{other: int(other)})
				}
				scores[other] += x.weight[f]
			}
		}
		for k, c := range candidates {
			candidates[k].score, scores[c.other] = scores[c.other], 0
		}
		passed := candidates[:0]
		for _, c := range best(candidates, weighed) {
			least := anywhere
			if all[i].Section == all[c.other].Section {
				least = inSection
			} else if all[i].Document == all[c.other].Document {
				least = inDocument
			}
			if own, other := all[i].Confidence, all[c.other].Confidence; max(own, other) <= english.Implied && least != inSection {
				least = bothImplied
			} else if min(own, other) <= english.Implied {
				least = implied
			}
			if cosine, words, _ := x.compare(i, c.other); cosine >= least && words >= 2 {
				passed = append(passed, candidate{c.other, cosine})
			}
		}
		for _, c := range best(passed, kept) {
			edges = append(edges, x.direct(all, max(i, c.other), min(i, c.other)))
		}
	}
	return edges
}

// direct types the link between two rules, the same from either end.
func (x *index) direct(all []Statement, later, earlier int) Edge {
	for _, pair := range [...][2]int{{later, earlier}, {earlier, later}} {
		from, to := pair[0], pair[1]
		if relation := bearing(all[from].Kind); relation != "" && all[to].Kind == graph.Requirement {
			return Edge{from, to, relation}
		}
		if _, _, holds := x.compare(from, to); holds && all[from].Kind == all[to].Kind {
			return Edge{from, to, graph.RelatesTo}
		}
	}
	return Edge{later, earlier, graph.RelatesTo}
}
