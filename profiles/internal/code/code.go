// Package code finds the lines that belong to each node of a graph, in any language.
//
// Declarations nest: a class holds methods, and a struct fields. A unit is a declaration that is worth reading
// alone, as a method is; a field is part of its type's unit. Each line of a file is one unit's own, or no unit's.
package code

import (
	"cmp"
	"slices"

	"github.com/pith/pith/graph"
)

// Code is where a node stands, and its text.
type Code struct {
	// Lines is nil if the node has no code.
	*Lines
	File string
	// Span is the declaration, whose name is on the line Name. The comments above it start at Top.
	Span      Span
	Top, Name int
	// IsExact says that Lines is the whole file. Otherwise it is only the node's body.
	IsExact bool
}

// Map holds the code of a graph's nodes, by their places. It is not safe for concurrent use.
type Map struct {
	*graph.Graph
	files map[string]*Lines
	// declared lists the nodes of each file that the graph has the text of, outer ones first.
	declared map[string][]int32
	// units leads from a node that is no unit to the one that holds it.
	units map[int32]int32
	// holes are the lines of the units within a unit.
	holes map[int32][]Span
}

// New maps a graph.
func New(g *graph.Graph) *Map {
	m := &Map{Graph: g, files: map[string]*Lines{}, declared: map[string][]int32{},
		units: map[int32]int32{}, holes: map[int32][]Span{}}
	for i := range g.Nodes {
		if at := g.Nodes[i].Sources; len(at) > 0 && at[0].Start > 0 && m.FileLines(at[0].File) != nil {
			m.declared[at[0].File] = append(m.declared[at[0].File], int32(i))
		}
	}
	for _, nodes := range m.declared {
		// A parent's ID is nearly always the start of its members', so the order of the graph settles ties.
		slices.SortStableFunc(nodes, func(a, b int32) int {
			x, y := m.span(a), m.span(b)
			return cmp.Or(cmp.Compare(x.First, y.First), cmp.Compare(y.Last, x.Last))
		})
		m.nest(nodes)
	}
	return m
}

func (m *Map) span(node int32) Span {
	at := &m.Nodes[node].Sources[0]
	return Span{at.Start, at.End}
}

func (m *Map) nest(nodes []int32) {
	var open []int32
	for _, node := range nodes {
		for len(open) > 0 && !m.span(open[len(open)-1]).Holds(m.span(node)) {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			outer := open[len(open)-1]
			if !m.standsAlone(node, outer) {
				m.units[node] = outer
				continue
			}
			c := m.Of(node)
			m.holes[outer] = append(m.holes[outer], Span{c.Top, c.Span.Last})
		}
		open = append(open, node)
	}
}

// A function of more lines than this is in effect a module, whose inner functions are read one by one.
const moduleLines = 200

func (m *Map) standsAlone(inner, outer int32) bool {
	n, around := &m.Nodes[inner], m.span(outer)
	switch {
	case m.Nodes[outer].Kind == graph.Package:
		return true
	case n.Body == "", n.Kind == graph.Field, n.Kind == graph.Constant, n.Kind == graph.Variable:
		return false
	case IsFunction(&m.Nodes[outer]) && around.Len() <= moduleLines:
		return false
	}
	return m.span(inner).First > around.First
}

// IsFunction reports whether a node can be called.
func IsFunction(n *graph.Node) bool {
	return n.Kind == graph.Function || n.Kind == graph.Method || n.Kind == graph.Test
}

// FileLines returns a file's text, or nil if the graph lacks it.
func (m *Map) FileLines(name string) *Lines {
	lines, known := m.files[name]
	if !known {
		if file := m.File(name); file != nil {
			lines = NewLines(file.Text, 1)
		}
		m.files[name] = lines
	}
	return lines
}

// Declared returns the nodes of a file that the graph has the text of, in its order.
func (m *Map) Declared(file string) []int32 { return m.declared[file] }

// Unit returns the node itself if it is a unit, and else the unit that it is part of.
func (m *Map) Unit(node int32) int32 {
	if outer, isPart := m.units[node]; isPart {
		return outer
	}
	return node
}

// Holes returns the lines of the units within a node, with their comments.
func (m *Map) Holes(node int32) []Span { return m.holes[node] }

// Of returns a node's code: the lines of its file, or its body where the graph lacks the file.
func (m *Map) Of(node int32) Code {
	n := &m.Nodes[node]
	var at graph.Position
	if len(n.Sources) > 0 {
		at = n.Sources[0]
	}
	if lines := m.files[at.File]; lines != nil && at.Start > 0 {
		// A saved graph may claim lines that its file does not have.
		span := Span{at.Start, min(at.End, lines.All().Last)}
		if span.Len() > 0 {
			top := max(min(cmp.Or(at.Top, at.Start), at.Start), 1)
			return Code{lines, at.File, span, top, min(max(at.Line, span.First), span.Last), true}
		}
	}
	return BodyOf(n)
}

// BodyOf returns a node's body as its code.
func BodyOf(n *graph.Node) Code {
	c := Code{Top: 1}
	if len(n.Sources) > 0 {
		c.File, c.Top = n.Sources[0].File, max(n.Sources[0].Line, 1)
	}
	if n.Body != "" {
		c.Lines = NewLines(n.Body, c.Top)
		c.Span, c.Name = c.All(), c.Top
	}
	return c
}

// Own returns the lines of a node's code that are in no unit within it.
func (m *Map) Own(node int32, c Code) []Span {
	if c.Lines == nil {
		return nil
	}
	return c.Span.Without(m.holes[node])
}
