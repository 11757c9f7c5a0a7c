package graph

import "encoding/json"

// Kind says what a node is. Producers may use kinds beyond those named here.
type Kind string

// Kinds of node for code.
const (
	Package  Kind = "package"
	Type     Kind = "type"
	Field    Kind = "field"
	Function Kind = "function"
	Method   Kind = "method"
	Constant Kind = "constant"
	Variable Kind = "variable"
	// Test is a function that a test runner calls.
	Test Kind = "test"
)

// Kinds of node for agent definitions.
const (
	Agent Kind = "agent"
	Tool  Kind = "tool"
)

// Kinds of node for specifications.
const (
	// Section is a heading and what stands under it.
	Section     Kind = "section"
	Requirement Kind = "requirement"
	Constraint  Kind = "constraint"
	Invariant   Kind = "invariant"
	Definition  Kind = "definition"
	Context     Kind = "context"
)

// Relation is the type of an edge.
type Relation string

// Relations, each read as "the node RELATION the target".
const (
	Calls Relation = "calls"
	// Uses is any other mention of a declaration, such as a type in a signature or a body.
	Uses    Relation = "uses"
	Imports Relation = "imports"
	// Implements leads from a type to an interface, and from a method to the interface's method.
	Implements Relation = "implements"
	// Tests leads from a test to the code under test that it mentions, itself or through other test code.
	Tests Relation = "tests"
	// Fulfills leads from a declaration to a requirement that it claims.
	Fulfills Relation = "fulfills"

	// Defines leads from a definition to a statement that uses its term.
	Defines     Relation = "defines"
	Constrains  Relation = "constrains"
	InvariantOf Relation = "invariant_of"
	Refines     Relation = "refines"
	RelatesTo   Relation = "relates_to"
	References  Relation = "references"
	Conflicts   Relation = "conflicts"
)

// Node is one declaration, statement, agent or tool. Only ID and Kind are always set.
type Node struct {
	// ID is stable: it does not depend on where the node stands in its source.
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Name string `json:"name,omitempty"`
	// Parent is the ID of the package, type, section or agent that holds the node.
	Parent string `json:"parent,omitempty"`
	// Aliases are other IDs that name the same node.
	Aliases []string `json:"aliases,omitempty"`

	// Exported nodes are part of the source's public interface.
	Exported bool `json:"exported,omitempty"`
	// External nodes stand for what the source mentions but does not hold.
	External bool `json:"external,omitempty"`
	// TestOnly nodes exist only when tests are built.
	TestOnly bool `json:"test_only,omitempty"`

	// Signature is one line, and does not depend on how the source is formatted.
	Signature string `json:"signature,omitempty"`
	Doc       string `json:"doc,omitempty"`
	// Statement is the normalized sentence of a node from a specification.
	Statement string `json:"statement,omitempty"`
	// Strength is "must", "should" or "may".
	Strength string `json:"strength,omitempty"`
	// Status is that of a statement's document or section, such as "accepted", "removed" or "out-of-scope".
	Status string `json:"status,omitempty"`
	// Confidence in the kind of a statement is from 0 to 1.
	Confidence float64  `json:"confidence,omitempty"`
	Tags       []string `json:"tags,omitempty"`

	Contracts   []Contract   `json:"contracts,omitempty"`
	Effects     []string     `json:"effects,omitempty"`
	Ownership   []Ownership  `json:"ownership,omitempty"`
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`
	// Sources are the places where the node stands, the main one first.
	Sources []Position `json:"sources,omitempty"`

	// Body is the source text of a declaration, the instructions of an agent,
	// or the code or table that completes a statement.
	Body string `json:"body,omitempty"`
	// Lines are all the text of a section, from its heading to the next.
	Lines []Line `json:"lines,omitempty"`
	// Fingerprint is equal for bodies that differ only in formatting and in the node's own name.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Anchor tends to survive a rewording that changes the ID.
	Anchor string `json:"anchor,omitempty"`

	// Edges holds the IDs that the node leads to, by relation.
	Edges map[Relation][]string `json:"edges,omitempty"`
	// Extra is a JSON object with what the source says beyond this model, such as a tool's schemas.
	Extra json.RawMessage `json:"extra,omitempty"`
}

// Contract is a condition on a declaration.
type Contract struct {
	// Kind is "requires", "ensures" or "build".
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Key is the canonical key of package logic, and empty if that refused the condition.
	Key string `json:"key,omitempty"`
}

// Ownership says how a declaration holds a receiver or parameter.
type Ownership struct {
	Name string `json:"name"`
	Mode string `json:"mode"`
}

// Diagnostic is a fault in the source that did not stop the graph from being built.
type Diagnostic struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
}

// Position is a place in a source. File is relative to the project or the source, and uses forward slashes.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	// Start and End are the first and last line of a declaration, whose name is on Line.
	// Top is the first line of the comments and directives above it, or else Start.
	Top   int `json:"top,omitempty"`
	Start int `json:"start,omitempty"`
	End   int `json:"end,omitempty"`
	// Bytes is the range from the first byte to just after the last. It depends on
	// the file's line ends, so the revision does not cover it and views omit it.
	Bytes [2]int `json:"bytes,omitzero"`
}

// Link adds an edge.
func (n *Node) Link(relation Relation, target string) {
	if n.Edges == nil {
		n.Edges = map[Relation][]string{}
	}
	n.Edges[relation] = append(n.Edges[relation], target)
}
