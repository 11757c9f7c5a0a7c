package commits

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph"
)

// function is one outside tests and other functions.
type function struct {
	node *graph.Node
	file string
	at   graph.Position
	// text has the comments above it too.
	text string
}

func isFunction(n *graph.Node) bool {
	return n != nil && (n.Kind == graph.Function || n.Kind == graph.Method)
}

func functionsOf(g *graph.Graph) (functions []function) {
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if !isFunction(n) || isFunction(g.Node(n.Parent)) || n.TestOnly || n.Body == "" || len(n.Sources) == 0 {
			continue
		}
		if at := n.Sources[0]; at.Start > 0 {
			functions = append(functions, function{n, at.File, at, g.Lines(at.File, cmp.Or(at.Top, at.Start), at.End)})
		}
	}
	return functions
}

// touched returns the stretches of a function's body that hunks cover.
// If those are too short to tell one place from another, it returns the whole body.
func (f function) touched(g *graph.Graph, hunks []span) (stretches []string) {
	const shortest = 20
	for _, h := range hunks {
		if first, last := max(h.first, f.at.Line+1), min(h.last, f.at.End); first <= last {
			stretches = append(stretches, strings.TrimSpace(g.Lines(f.file, first, last)))
		}
	}
	if len(strings.Join(stretches, "")) < shortest {
		return []string{strings.TrimSpace(g.Lines(f.file, min(f.at.Line+1, f.at.End), f.at.End))}
	}
	return stretches
}

var (
	wordPattern = regexp.MustCompile(`[A-Za-z0-9]+`)
	// Each cut is between a match's two groups: parseURL, URLParser, utf8, 8bit.
	cuts = []*regexp.Regexp{
		regexp.MustCompile(`([a-z])([A-Z])`), regexp.MustCompile(`([A-Z])([A-Z][a-z])`),
		regexp.MustCompile(`([A-Za-z])([0-9])`), regexp.MustCompile(`([0-9])([A-Za-z])`),
	}
)

// splitter remembers the parts of each identifier.
type splitter map[string][]string

// countWords counts each identifier whole and by its parts, in lower case.
func (s splitter) countWords(text string) (counts map[string]float64, total float64) {
	counts = map[string]float64{}
	for _, word := range wordPattern.FindAllString(text, -1) {
		if s[word] == nil {
			spaced := word
			for _, cut := range cuts {
				spaced = cut.ReplaceAllString(spaced, "$1 $2")
			}
			if spaced != word {
				spaced += " " + word
			}
			s[word] = strings.Fields(strings.ToLower(spaced))
		}
		for _, part := range s[word] {
			counts[part]++
			total++
		}
	}
	return counts, total
}

// rankByBM25 is the plain thing, with the textbook's settings. It shares nothing with Pith's own ranking.
func rankByBM25(functions []function, goal string) (ranked []function) {
	const k1, b, mostRanked = 1.2, 0.75, 150
	words, size := splitter{}, float64(len(functions))
	counts, lengths := make([]map[string]float64, len(functions)), make([]float64, len(functions))
	holders, usual := map[string]float64{}, 0.0
	for i, f := range functions {
		counts[i], lengths[i] = words.countWords(f.text)
		usual += lengths[i] / size
		for word := range counts[i] {
			holders[word]++
		}
	}
	asked, _ := words.countWords(goal)
	scores := map[*graph.Node]float64{}
	for _, word := range slices.Sorted(maps.Keys(asked)) {
		rarity := math.Log(1 + (size-holders[word]+0.5)/(holders[word]+0.5))
		for i, f := range functions {
			scores[f.node] += rarity * counts[i][word] * (k1 + 1) / (counts[i][word] + k1*(1-b+b*lengths[i]/usual))
		}
	}
	ranked = slices.DeleteFunc(slices.Clone(functions), func(f function) bool { return scores[f.node] == 0 })
	slices.SortStableFunc(ranked, func(x, y function) int { return cmp.Compare(scores[y.node], scores[x.node]) })
	return ranked[:min(len(ranked), mostRanked)]
}

// paste prints each function that still fits in a budget, under its file and line.
func paste(ranked []function, budget int, counter *tokens.Counter) string {
	var pasted strings.Builder
	for _, f := range ranked {
		text := fmt.Sprintf("// %s:%d\n%s\n\n", f.file, f.at.Line, f.text)
		if cost := counter.Count([]byte(text)); cost <= budget {
			pasted.WriteString(text)
			budget -= cost
		}
	}
	return pasted.String()
}
