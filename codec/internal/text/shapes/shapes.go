// Package shapes is the second stage: it finds the objects that are alike, and
// declares what they share.
//
// It sorts objects into clusters (cluster.go, split.go), chooses each cluster's
// fields from a sample (shape.go, derive.go), counts what the text would then
// spell and drops the shapes that do not pay (count.go, row.go), and names the
// rest (names.go).
package shapes

import (
	"bytes"
	"slices"

	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/tree"
)

type cost = costs.Cost

// Gains holds what each mechanism of the notation saves.
type Gains [notation.ClauseCount]cost

// survey is what the steps of this stage know of the view.
type survey struct {
	tree     *tree.Tree
	costs    *costs.Estimate
	allowed  notation.Clauses
	nodes    []node
	clusters []*cluster

	ids        arena[tree.ID]
	rows       arena[row]
	summaries  arena[column]
	fieldLists arena[field]
	labels     arena[byte]
	// scratch holds the cells of the columns that are being weighed.
	scratch arena[tree.ID]
}

type node struct {
	// uses counts the places where the text holds the value or its handle.
	uses uint32
	// cluster indexes clusters, for objects; the first is for those that have none.
	cluster uint16
	marks   marks
}

type marks uint8

const (
	isEntry marks = 1 << iota
	isTable
	inUniformList // among siblings that all have its keys
	inMixedList   // among siblings that are all objects
	seen          // scratch, clear between calls
)

// Chooser chooses the shapes of one view after another, and reuses its memory.
type Chooser struct {
	survey    survey
	clusterer clusterer
	counter   counter
}

// Reset sorts the objects of a view into clusters.
func (c *Chooser) Reset(t *tree.Tree, estimate *costs.Estimate) {
	v := &c.survey
	v.tree, v.costs, v.allowed = t, estimate, notation.AllClauses
	v.nodes = tree.Zeroed(v.nodes, t.Len())
	v.ids.used, v.rows.used, v.summaries.used, v.fieldLists.used, v.labels.used = 0, 0, 0, 0, 0
	c.clusterer.survey, c.counter.survey = v, v
	c.clusterer.pieces.used = 0
	c.clusterer.findClusters()
}

// Dropping a shape can make another rare. The bound keeps the work linear.
const mostRecounts = 6

// Settle builds the shapes anew with the allowed mechanisms, and counts until all that are left pay.
func (c *Chooser) Settle(allowed notation.Clauses) Gains {
	k := &c.counter
	k.allowed = allowed
	for _, cluster := range k.clusters {
		cluster.shape = nil
		cluster.settled = cluster.weight < costs.FewestShapeUses || !allowed.Has(notation.Shapes)
	}
	k.count()
	for round := 0; round < mostRecounts && k.dropIdleShapes(); round++ {
		k.count()
	}
	for s := range k.liveShapes() {
		k.gains[notation.Shapes] += s.gain()
		for clause, gain := range s.gains {
			k.gains[clause] += gain * s.uses / s.cluster.weight
		}
	}
	return k.gains
}

// Uses counts the places where the text holds a value or its handle, as last settled.
func (c *Chooser) Uses(id tree.ID) uint32 { return c.survey.nodes[id].uses }

// IsEntry reports whether a container was counted as an entry.
func (c *Chooser) IsEntry(id tree.ID) bool { return c.survey.nodes[id].marks&isEntry != 0 }

// Finish names the shapes that were last settled, and puts them into a plan.
func (c *Chooser) Finish(p *plan.Plan, isTaken func(string) bool) {
	v := &c.survey
	c.counter.finishShapes()
	nameShapes(v, isTaken)
	for s := range v.liveShapes() {
		planned := plan.Shape{Name: s.name}
		planned.Fields = planFields(p, &planned, s.fields)
		p.Shapes = append(p.Shapes, planned)
		s.cluster.planned = uint16(len(p.Shapes))
	}
	for id, n := range v.nodes {
		if n.cluster != 0 || n.marks&isTable != 0 {
			p.Nodes[id].Shape = v.clusters[n.cluster].planned
			p.Nodes[id].IsTable = n.marks&isTable != 0
		}
	}
}

func planFields(p *plan.Plan, s *plan.Shape, fields []field) []plan.Field {
	planned := make([]plan.Field, 0, len(fields))
	for i := range fields {
		f := &fields[i]
		if f.kind == omitted {
			continue
		}
		planned = append(planned, plan.Field{
			Key: f.key, Kind: f.kind, Label: p.Keep(f.label), AlwaysLabelled: f.labelled, Default: f.value,
		})
		f.planned = &planned[len(planned)-1]
		switch f.kind {
		case group:
			f.planned.Keys = slices.Clone(f.keys)
			f.planned.Fields = planFields(p, s, f.fields)
			for i := range f.planned.Fields {
				f.planned.Fields[i].IsInner = true
			}
		case derived:
			origin := f.from.planned
			if origin.Slot == 0 {
				s.Origins++
				origin.Slot = s.Origins
			}
			f.planned.Origin = origin
			f.planned.Rule = plan.Derivation{IsCopy: f.IsCopy, Before: bytes.Clone(f.Before), After: bytes.Clone(f.After)}
		}
	}
	return planned
}
