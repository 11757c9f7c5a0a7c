package match

import (
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
)

// sorts is a set of the sorts of secondary code, which ranks after hand-written code.
type sorts uint8

const (
	tests sorts = 1 << iota
	examples
	generated
)

func sortsOf(n *graph.Node) (s sorts) {
	if n.TestOnly || n.Kind == graph.Test {
		s |= tests
	}
	if slices.Contains(n.Tags, graph.TagExample) {
		s |= examples
	}
	if slices.Contains(n.Tags, graph.TagGenerated) {
		s |= generated
	}
	return s
}

// IsSecondary reports whether a node is test code, an example or generated.
func IsSecondary(n *graph.Node) bool { return sortsOf(n) != 0 }

var sortsByWord = map[string]sorts{
	"test": tests, "tests": tests, "benchmark": tests, "benchmarks": tests,
	"example": examples, "examples": examples,
	"generated": generated, "mock": generated | tests, "mocks": generated | tests,
}

// sortsAskedFor looks only at the opening of a text: "fix the flaky cookie test" asks for
// tests, and a long description that ends in "and add a test" does not.
func sortsAskedFor(text string) (asked sorts) {
	const opening = 8
	words := strings.Fields(strings.ToLower(text))
	for _, word := range words[:min(len(words), opening)] {
		asked |= sortsByWord[strings.Trim(word, ".,:;()")]
	}
	return asked
}

// prior is how likely a node of its sort is what the query is about.
func (q *Query) prior(n *graph.Node) float64 {
	if n.External {
		return 0.3
	}
	prior := 1.0
	if s := sortsOf(n); s&q.asked != 0 {
		prior = 1.15
	} else if s != 0 && !q.spellsOut(n) {
		prior = 0.25
	}
	switch n.Kind {
	case graph.Field, graph.Constant, graph.Variable, graph.Package, graph.Context:
		return prior * 0.45
	case graph.Type, graph.Section:
		return prior * 0.6
	case graph.Function, graph.Method, graph.Test:
		// A long function holds more that could need a change.
		return prior * math.Pow(float64(len(n.Body)+200)/usualCode, 0.1)
	default:
		return prior
	}
}

// spellsOut reports whether the query names a test as code does. Generated code and examples
// often repeat the names of hand-written code, so there a name asks for nothing.
func (q *Query) spellsOut(n *graph.Node) bool { return n.Kind == graph.Test && q.names[n.Name] }
