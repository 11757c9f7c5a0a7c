// Package plan holds the choices for one text: the stages before it fill a plan
// in, and the writer follows it.
//
// A plan owns its strings. It keeps no slice of the view and no memory of the
// stages, so what it declares can outlive both. It refers to the view's values
// only by their numbers in the tree.
package plan

import (
	"bytes"
	"strings"

	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/tree"
)

// Plan is what a text declares, and how each value of its view uses that.
type Plan struct {
	Shapes  []Shape
	Entries []Entry
	// Nodes has one element for each node of the view's tree.
	Nodes []Node

	kept strings.Builder
}

// Node says how one value is written.
type Node struct {
	// Entry is one more than the index of the entry that the value is, or that a string starts with.
	Entry uint32
	// Shape is one more than the index of an object's shape.
	Shape uint16
	// IsTable says that a container's children are rows of one shape.
	IsTable bool
}

// Entry is a value, or the start of several strings, that has a handle.
type Entry struct {
	// Node is the value, unless that is a string.
	Node tree.ID
	// Text is the content of a string, escaped as in the canonical form.
	Text string
	// Base is one more than the index of the entry that Text starts with.
	Base uint32
}

// Shape is a declaration.
type Shape struct {
	Name   string
	Fields []Field
	// Origins counts the fields that derived fields read.
	Origins int
}

// Kind says where a field's value comes from in a row that does not name it.
type Kind uint8

// The kinds of field.
const (
	Positional Kind = iota
	Defaulted
	Derived
	Group
)

// Field is one member of a shape's objects.
type Field struct {
	Key  tree.ID
	Kind Kind
	// Label is how a row names the field.
	Label string
	// IsInner says that the field lies in a group.
	IsInner bool
	// AlwaysLabelled says that rows name the field even though it is positional.
	AlwaysLabelled bool
	// Slot is one more than the field's place among the shape's origins, if it is one.
	Slot int

	// Default is the value of a defaulted field. None makes the field optional.
	Default tree.ID

	// Rule builds a derived field from the field Origin.
	Rule   Derivation
	Origin *Field

	// Fields and Keys are those of a group.
	Fields []Field
	Keys   []tree.ID
}

// Derivation builds one value from another.
type Derivation struct {
	// A copy has the same value; otherwise the value is a string with text around the other.
	IsCopy        bool
	Before, After []byte
}

// Reset empties the plan for a tree of so many nodes. Earlier shapes and entries stay intact.
func (p *Plan) Reset(nodes int) {
	*p = Plan{Nodes: tree.Zeroed(p.Nodes, nodes)}
}

// Keep returns a copy of text that the plan owns.
func (p *Plan) Keep(text []byte) string {
	const block = 1024
	if p.kept.Cap()-p.kept.Len() < len(text) {
		p.kept = strings.Builder{}
		p.kept.Grow(max(len(text), block))
	}
	start := p.kept.Len()
	p.kept.Write(text)
	return p.kept.String()[start:]
}

// Insertable returns what a derived string takes from a value, or nil.
func Insertable(t *tree.Tree, id tree.ID) []byte {
	switch t.Kind(id) {
	case tree.String:
		return t.Content(id)
	case tree.Number:
		return t.JSON(id)
	default:
		return nil
	}
}

// Gives reports whether the rule makes value out of from.
func (d *Derivation) Gives(t *tree.Tree, from, value tree.ID) bool {
	if d.IsCopy || value == tree.None {
		return value == from && value != tree.None
	}
	middle := Insertable(t, from)
	if middle == nil || t.Kind(value) != tree.String {
		return false
	}
	content, end := t.Content(value), len(d.Before)+len(middle)
	return len(content) == end+len(d.After) && bytes.Equal(content[len(d.Before):end], middle) &&
		bytes.Equal(content[:len(d.Before)], d.Before) && bytes.Equal(content[end:], d.After) &&
		!notation.HasLines(content)
}

// Fits reports whether a value is an object that a group with these keys can spell.
func Fits(t *tree.Tree, value tree.ID, keys []tree.ID) bool {
	if t.Kind(value) != tree.Object {
		return false
	}
	own := t.Keys(t.List(value))
	return len(own) > 0 && IsSubsequence(own, keys)
}

// IsSubsequence reports whether all of keys stand in all, in the same order.
func IsSubsequence(keys, all []tree.ID) bool {
	for _, key := range all {
		if len(keys) > 0 && keys[0] == key {
			keys = keys[1:]
		}
	}
	return len(keys) == 0
}
