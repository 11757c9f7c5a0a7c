// Package match scores a graph's nodes against words, by BM25 over their names,
// docs, signatures and bodies. It keeps no index: a scan that looks only for the
// query's words is quick even over a whole standard library.
package match

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"

	"github.com/pith/pith/graph"
)

// Hit is a node's place in the graph and its score.
type Hit struct {
	Node  int32
	Score float64
}

const (
	mostTerms  = 64
	saturation = 2.0
	// An abbreviation, such as conn for connection, counts for this much of the word.
	abbreviation = 0.6
)

// field is a part of a node's text. A length of usual bytes is neither rewarded nor penalised.
type field struct {
	text          func(*graph.Node) string
	weight, usual float64
}

var fields = [...]field{
	{func(n *graph.Node) string { return n.Name }, 4, 16},
	{func(n *graph.Node) string { return n.Parent[strings.LastIndexByte(n.Parent, '/')+1:] }, 1, 24},
	{func(n *graph.Node) string { return n.Doc }, 2, 250},
	{func(n *graph.Node) string { return n.Statement }, 3, 150},
	{func(n *graph.Node) string { return n.Signature }, 0.7, 80},
	{func(n *graph.Node) string { return n.Body }, 1, 700},
}

// prior is how likely a node of its sort is what a task is about.
func prior(n *graph.Node) float64 {
	switch {
	case n.External:
		return 0.3
	case n.TestOnly:
		return 0.45
	case n.Kind == graph.Field, n.Kind == graph.Constant, n.Kind == graph.Variable, n.Kind == graph.Package, n.Kind == graph.Context:
		return 0.75
	case n.Kind == graph.Type, n.Kind == graph.Section, !n.Exported:
		return 0.85
	}
	return 1
}

// Rank returns the nodes that match any word of a text, the best first.
func Rank(g *graph.Graph, text string) []Hit {
	q := newQuery(text)
	type counted struct {
		node, term int32
		count      float64
	}
	var found []counted
	holders, counts := make([]float64, len(q.terms)), make([]float64, len(q.terms))
	for i := range g.Nodes {
		for _, f := range fields {
			text := f.text(&g.Nodes[i])
			weight := f.weight / (0.4 + 0.6*max(float64(len(text))/f.usual, 0.5))
			for word := range Words(text) {
				if m := q.lookUp(word); m.share > 0 {
					counts[m.term] += weight * m.share
				}
			}
		}
		for term, count := range counts {
			if count > 0 {
				found = append(found, counted{int32(i), int32(term), count})
				holders[term]++
				counts[term] = 0
			}
		}
	}
	var hits []Hit
	for _, c := range found {
		if len(hits) == 0 || hits[len(hits)-1].Node != c.node {
			hits = append(hits, Hit{Node: c.node})
		}
		rarity := math.Log(1 + (float64(len(g.Nodes))-holders[c.term]+0.5)/(holders[c.term]+0.5))
		hits[len(hits)-1].Score += prior(&g.Nodes[c.node]) * rarity * c.count / (c.count + saturation)
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}

type meaning struct {
	term  int
	share float64
}

type query struct {
	terms, words []string
	// starts holds the first two letters of each term, to turn most words away without a look-up.
	starts   [32 * 32]bool
	known    map[string]meaning
	synonyms map[string]int
}

func start(word string) int {
	return int(word[0]&31)<<5 | int(word[min(1, len(word)-1)]&31)
}

func newQuery(text string) *query {
	q := &query{known: map[string]meaning{}, synonyms: map[string]int{}}
	// A text of nothing but common words is taken at its word.
	for _, keepCommon := range [...]bool{false, true} {
		for word := range Words(text) {
			word = strings.ToLower(word)
			if stem := english.Stem(word, true); (keepCommon || !english.IsStopWord(word)) && len(q.terms) < mostTerms && !slices.Contains(q.terms, stem) {
				q.terms, q.words, q.starts[start(word)] = append(q.terms, stem), append(q.words, word), true
			}
		}
		if len(q.terms) > 0 {
			break
		}
	}
	for term, stem := range q.terms {
		for _, like := range synonymsOf()[stem] {
			q.synonyms[like], q.starts[start(like)] = term, true
		}
	}
	return q
}

func (q *query) lookUp(word string) meaning {
	if !q.starts[start(word)] && word[0] < utf8.RuneSelf && word[min(1, len(word)-1)] < utf8.RuneSelf {
		return meaning{}
	}
	m, ok := q.known[word]
	if !ok {
		lower := strings.ToLower(word)
		stem := english.Stem(lower, true)
		if term := slices.Index(q.terms, stem); term >= 0 {
			m = meaning{term, 1}
		} else if term := slices.IndexFunc(q.words, func(w string) bool { return abbreviates(lower, w) || abbreviates(w, lower) }); term >= 0 {
			m = meaning{term, abbreviation}
		} else if term, ok := q.synonyms[stem]; ok {
			m = meaning{term, synonym}
		}
		q.known[word] = m
	}
	return m
}

func abbreviates(short, long string) bool {
	return len(short) >= 3 && len(long) >= len(short)+3 && strings.HasPrefix(long, short) && !english.IsStopWord(short)
}

const (
	other = iota
	lower
	upper
	digit
)

var asciiClass = func() (classes [utf8.RuneSelf]uint8) {
	for c := range classes {
		classes[c] = classOf(rune(c))
	}
	return classes
}()

func classOf(r rune) uint8 {
	switch {
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	}
	return other
}

// Words yields the words and numbers of prose or code. It splits identifiers:
// HTTPServer2 is HTTP, Server and 2.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		begin, before, lastAt := 0, uint8(other), 0
		for at, r := range text {
			var class uint8
			if r < utf8.RuneSelf {
				class = asciiClass[r]
			} else {
				class = classOf(r)
			}
			if class != before {
				end := at
				if before == upper && class == lower {
					end = lastAt
				}
				if before != other && end > begin && !yield(text[begin:end]) {
					return
				}
				begin = end
			}
			before, lastAt = class, at
		}
		if before != other {
			yield(text[begin:])
		}
	}
}

// Stems returns the distinct stems of a text's words, common words aside, in order.
func Stems(text string) (stems []string) {
	for word := range Words(text) {
		if word = strings.ToLower(word); !english.IsStopWord(word) {
			stems = append(stems, english.Stem(word, true))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}
