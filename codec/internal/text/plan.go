// Package text writes the text notation of docs/text-format.md.
//
// It first plans: estimate what each value costs (cost.go), sort objects into
// clusters that could share a declaration (cluster.go), choose each shape's
// fields (shape.go, derive.go), count what is still spelled out (count.go), and
// pick the entries (dictionary.go, prefix.go). Then it writes (write.go).
package text

import (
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
	detachedIDs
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
	spelling uint32
	spelled  uint16
	// expected is the first estimate of uses.
	expected uint16
	// cluster indexes clusters, for objects; the first is for those that have none.
	cluster uint16
	marks   marks
}

type marks uint16

const (
	refined marks = 1 << iota // spelled takes shapes into account
	isEntry
	isTable
	likelyEntry   // by the first estimate
	inUniformList // among siblings that all have its keys
	inMixedList   // among siblings that are all objects
	holdsID       // a string with an opaque ID, if those are detached
	isBareString  // a string that needs no quotes as a value
	seen          // scratch, clear between calls
)

// plan holds the choices for one view.
type plan struct {
	tree    *tree.Tree
	allowed clauseSet
	gains   [clauses]cost

	nodes    []nodeInfo
	clusters []*cluster
	dictionary

	// items is a stack of the rows that are being read.
	items []item
	arenas
}

type arenas struct {
	ids        arena[tree.ID]
	rows       arena[row]
	summaries  arena[column]
	fieldLists arena[field]
	labels     arena[byte]
	pieces     arena[cluster]
	byKey      []keyHolders
	// scratch holds the cells of the columns that are being weighed.
	scratch arena[tree.ID]
}

func (p *plan) reset(t *tree.Tree) {
	nodes := tree.Zeroed(p.nodes, t.Len())
	*p = plan{tree: t, allowed: allClauses, nodes: nodes, items: p.items[:0], dictionary: p.emptied(), arenas: p.arenas}
	p.ids.used, p.rows.used, p.summaries.used, p.fieldLists.used, p.labels.used, p.pieces.used = 0, 0, 0, 0, 0, 0
	p.nodes[tree.None].spelled = uint16(token)
}

// choose plans a view. With a legend, it leaves out mechanisms that save less
// than their clause costs.
func (p *plan) choose(t *tree.Tree, withLegend, detach bool) {
	p.reset(t)
	if p.detaching = detach; detach {
		p.markIDs()
	}
	p.estimate()
	p.findClusters()
	for {
		p.settleShapes()
		if !withLegend || !p.forbidIdleClauses(shapes, maps) {
			break
		}
	}
	p.buildDictionary()
	if withLegend && p.forbidIdleClauses(handles, handles) {
		for i := range p.nodes {
			p.nodes[i].spelling = 0
			p.nodes[i].marks &^= likelyEntry
		}
		p.dictionary = p.emptied()
		p.detaching = detach
		p.settleShapes()
	}
	p.finishShapes()
	p.nameShapes()
}

// Dropping a shape can make another rare. The bound keeps the work linear.
const mostRecounts = 6

// settleShapes builds the shapes anew and counts until all that are left pay.
func (p *plan) settleShapes() {
	for _, c := range p.clusters {
		c.shape, c.settled = nil, c.weight < fewestShapeUses || !p.allowed.has(shapes)
	}
	p.count()
	for round := 0; round < mostRecounts && p.dropIdleShapes(); round++ {
		p.count()
	}
	for s := range p.liveShapes() {
		p.gains[shapes] += s.gain()
		for c, gain := range s.gains {
			p.gains[c] += gain * s.uses / s.cluster.weight
		}
	}
}

// Above this size a clause of the legend is too small a share to plan again for.
const smallView = 8 << 10

func (p *plan) forbidIdleClauses(first, last clause) (changed bool) {
	price := func(c clause) cost { return textCost([]byte(legend[c+1])) }
	for c := first; c <= last && len(p.tree.Text) <= smallView; c++ {
		gain := p.gains[c]
		if c == defaults {
			// Derived fields need this clause too.
			gain += max(0, p.gains[derivations]-price(derivations))
		}
		if p.allowed.has(c) && gain != 0 && gain < price(c) {
			p.allowed &^= 1 << c
			changed = true
		}
	}
	return changed
}
