// Package text writes the text notation of docs/text-format.md.
//
// It first plans: estimate what each value costs (cost.go), sort objects into
// clusters that could share a declaration (cluster.go), choose each shape's
// fields (shape.go, derive.go), count what is still spelled out (count.go), and
// pick the entries (dictionary.go, prefix.go). Then it writes (write.go).
package text

import (
	"slices"
	"strings"

	"github.com/pith/pith/codec/internal/tree"
	"github.com/pith/pith/schemas"
)

// clause is a mechanism of the notation. The order is that of the legend.
type clause uint

const (
	shapes clause = iota
	defaults
	groups
	derivations
	absences
	tables
	maps
	rawStrings
	handles
	clauses
)

type clauseSet uint

const allClauses clauseSet = 1<<clauses - 1

func (s clauseSet) has(c clause) bool { return s>>c&1 != 0 }
func (s *clauseSet) add(c clause)     { *s |= 1 << c }

// legend holds the opening, then the text of each clause.
var legend = strings.Split(schemas.Legend(), "\n")

// nodeInfo is what the plan knows of one node of the tree.
type nodeInfo struct {
	// uses counts the places where the text holds the value or its handle.
	uses uint32
	// spelling indexes the dictionary, for entries and for strings that use one.
	spelling        uint32
	spelled, perUse uint16
	// cluster indexes clusters and shapes, for objects; 0 is none.
	cluster uint16
	marks   marks
}

type marks uint8

const (
	refined marks = 1 << iota // spelled takes shapes into account
	isEntry
	isTable
	likelyEntry   // by the first estimate
	inUniformList // among siblings that all have its keys
	seen          // scratch, clear between calls
)

// plan holds the choices for one view.
type plan struct {
	tree    *tree.Tree
	allowed clauseSet
	gains   [clauses]cost

	nodes    []nodeInfo
	clusters []*cluster
	shapes   []*shape
	dictionary

	// items is a stack of the rows that are being read.
	items []item
}

// Dropping a shape can make another rare. The bound keeps the work linear.
const mostRecounts = 6

// Above this size a clause of the legend is too small a share to plan again for.
const smallView = 16 << 10

// choose plans a view, leaving out mechanisms that save less than explaining them costs.
func (p *plan) choose(t *tree.Tree, withLegend bool) {
	for allowed := allClauses; ; allowed = p.allowed {
		p.run(t, allowed)
		if !withLegend || len(t.Text) > smallView {
			return
		}
		for c := range clauses {
			if gain := p.gains[c]; gain != 0 && gain < textCost([]byte(legend[c+1])) {
				p.allowed &^= 1 << c
			}
		}
		if p.allowed == allowed {
			return
		}
	}
}

func (p *plan) run(t *tree.Tree, allowed clauseSet) {
	nodes := slices.Grow(p.nodes[:0], t.Len())[:t.Len()]
	clear(nodes)
	*p = plan{tree: t, allowed: allowed, nodes: nodes, items: p.items[:0], dictionary: p.emptied()}
	p.nodes[tree.None].spelled, p.nodes[tree.None].perUse = uint16(token), uint16(token)

	p.estimate()
	p.count()
	if allowed.has(shapes) {
		p.findClusters()
		p.buildShapes()
		p.count()
		for round := 0; round < mostRecounts && p.dropIdleShapes(); round++ {
			p.count()
		}
		p.finishShapes()
		p.nameShapes()
	}
	if allowed.has(handles) {
		p.buildDictionary()
	}
}
