// Package match scores a graph's nodes against words, by BM25F: a word counts for more if it is rare, and if it
// stands in a short and telling field. For "retry a request", retryRequest beats a long function that mentions
// both words once. It keeps no index: a scan that looks only for the query's words is quick even over a whole
// standard library.
package match

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
)

// Hit is a node's place in the graph and its score.
type Hit struct {
	Node  int32
	Score float64
}

// field is a part of a node's text. A length of usual bytes is neither rewarded nor penalised.
type field struct {
	text   func(*graph.Node) string
	weight float64
	usual  float64
}

var fields = [...]field{
	{func(n *graph.Node) string { return n.Name }, 4, 16},
	{ownerOf, 2, 24},
	{fileOf, 1.5, 24},
	{func(n *graph.Node) string { return n.Doc }, 1, 250},
	{func(n *graph.Node) string { return n.Statement }, 3, 150},
	{func(n *graph.Node) string { return n.Signature }, 0.5, 80},
}

const (
	// saturation and lengthBias are BM25's k1 and b.
	saturation, lengthBias = 1.4, 0.6
	usualCode              = 700
	// A query that spells a node's whole name adds so much of a rare word: as code, or as a plain word.
	namedCode, namedWord = 0.5, 0.2
	// namedFile multiplies the scores in a file whose name the query spells as code.
	namedFile = 2
	// minorSay is what a test, a part or an external node counts for in a word's rarity.
	minorSay = 0.2
)

func ownerOf(n *graph.Node) string { return n.Parent[strings.LastIndexAny(n.Parent, "/:")+1:] }

func fileOf(n *graph.Node) string {
	if len(n.Sources) == 0 {
		return ""
	}
	file := n.Sources[0].File
	if dot := strings.LastIndexByte(file, '.'); dot > 0 {
		return file[:dot]
	}
	return file
}

func forLength(length int, usual float64) float64 {
	return 1 / (1 - lengthBias + lengthBias*max(float64(length)/usual, 0.5))
}

// Rank returns the nodes that match any word of a text, the best first.
func Rank(g *graph.Graph, text string) []Hit { return NewQuery(text).Rank(code.New(g)) }

// Rank returns the nodes that match any word of the query, the best first.
func (q *Query) Rank(m *code.Map) []Hit {
	type counted struct {
		node, term int32
		count      float64
	}
	var found []counted
	// Rarity is judged among the nodes that a query is mostly about.
	holders, total := make([]float64, len(q.weights)), 0.0
	counts := make([]float64, len(q.weights))
	for i := range m.Nodes {
		node, say := int32(i), 1.0
		if n := &m.Nodes[i]; n.External || IsSecondary(n) || m.Unit(node) != node {
			say = minorSay
		}
		total += say
		q.countNode(m, node, counts)
		for term, count := range counts {
			if count > 0 {
				found = append(found, counted{node, int32(term), count})
				holders[term] += say
				counts[term] = 0
			}
		}
	}
	q.rarities = make([]float64, len(holders))
	for term, held := range holders {
		q.rarities[term] = rarity(held, total)
	}
	var hits []Hit
	for _, c := range found {
		if len(hits) == 0 || hits[len(hits)-1].Node != c.node {
			hits = append(hits, Hit{Node: c.node})
		}
		hits[len(hits)-1].Score += q.weights[c.term] * q.rarities[c.term] * c.count / (c.count + saturation)
	}
	q.weigh(m.Graph, hits, total)
	Sort(hits)
	return hits
}

func rarity(held, total float64) float64 { return math.Log(1 + (total-held+0.5)/(held+0.5)) }

func (q *Query) countNode(m *code.Map, node int32, counts []float64) {
	for _, f := range fields {
		text := f.text(&m.Nodes[node])
		q.count(text, f.weight*forLength(len(text), f.usual), counts)
	}
	c := m.Of(node)
	own, length := m.Own(node, c), 0
	for _, span := range own {
		length += len(c.Text(span))
	}
	for _, span := range own {
		q.count(c.Text(span), forLength(length, usualCode), counts)
	}
}

// weigh rewards the nodes whose whole name the query spells, and applies each node's prior.
func (q *Query) weigh(g *graph.Graph, hits []Hit, total float64) {
	namesakes := map[string]float64{}
	for _, hit := range hits {
		name := g.Nodes[hit.Node].Name
		if _, isNamed := q.names[name]; isNamed {
			namesakes[name]++
		}
	}
	for i := range hits {
		n := &g.Nodes[hits[i].Node]
		if count := namesakes[n.Name]; count > 0 {
			weight := namedWord
			if q.names[n.Name] {
				weight = namedCode
			}
			hits[i].Score += weight * rarity(min(count, total), total)
		}
		if file := fileOf(n); q.names[file[strings.LastIndexByte(file, '/')+1:]] {
			hits[i].Score *= namedFile
		}
		hits[i].Score *= q.prior(n)
	}
}

// Sort puts the best hit first, and equal ones in the order of the graph.
func Sort(hits []Hit) {
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Node, b.Node)) })
}
