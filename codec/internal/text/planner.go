// Package text writes the text notation of docs/text-format.md.
//
// Four stages make a text. Package costs estimates what each value takes,
// package shapes declares what like objects share, and package dictionary picks
// the values that get handles. Their choices go into a [plan.Plan], which this
// package then writes.
package text

import (
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/dictionary"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/text/shapes"
	"github.com/pith/pith/codec/internal/tree"
)

// planner runs the stages that come before writing, and reuses their memory.
type planner struct {
	estimate   costs.Estimate
	shapes     shapes.Chooser
	dictionary dictionary.Chooser
	plan       plan.Plan
}

// Above this size a clause of the legend is too small a share to plan again for.
const smallView = 8 << 10

// choose plans a view, and leaves out mechanisms that save less than a clause that is owed for
// them costs. isTaken, if not nil, says which names an earlier text has given.
func (p *planner) choose(t *tree.Tree, owed notation.Clauses, detach bool, isTaken func(string) bool) {
	p.plan.Reset(t.Len())
	p.estimate.Reset(t, detach)
	p.shapes.Reset(t, &p.estimate)

	weighsClauses := owed != 0 && len(t.Text) <= smallView
	allowed := notation.AllClauses
	gains := p.shapes.Settle(allowed)
	for weighsClauses {
		idle := idleClauses(&gains) & allowed & owed
		if idle == 0 {
			break
		}
		allowed &^= idle
		gains = p.shapes.Settle(allowed)
	}

	gain := gains[notation.Handles] + p.dictionary.Choose(t, &p.estimate, &p.shapes)
	if weighsClauses && owed.Has(notation.Handles) && isIdle(notation.Handles, gain) {
		p.estimate.ForbidEntries()
		p.shapes.Settle(allowed)
	} else {
		p.dictionary.Finish(&p.plan)
	}
	p.shapes.Finish(&p.plan, isTaken)
}

// idleClauses returns the mechanisms of shapes that are in use and do not pay for their clauses.
func idleClauses(gains *shapes.Gains) (idle notation.Clauses) {
	for c := notation.Shapes; c <= notation.Maps; c++ {
		gain := gains[c]
		if c == notation.Defaults {
			// Derived fields need this clause too.
			gain += max(0, gains[notation.Derivations]-costs.Clause(notation.Derivations))
		}
		if isIdle(c, gain) {
			idle.Add(c)
		}
	}
	return idle
}

func isIdle(c notation.Clause, gain costs.Cost) bool { return gain != 0 && gain < costs.Clause(c) }
