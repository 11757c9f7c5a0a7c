package profiles

import (
	"cmp"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/index"
)

// This file turns a selection into a task context. It must not depend on the
// ranking (rank.go), so that a view can be made again after the ranking changes.

// role is what a node is to the roots.
type role string

const (
	isRoot        role = "root"
	isRequirement role = "requirement"
	isCallee      role = "callee"
	isUsed        role = "used"
	isMember      role = "member"
	isTest        role = "test"
	isCaller      role = "caller"
	isUser        role = "user"
	isLinked      role = "linked"
	// isRelated is any node that is no direct neighbour.
	isRelated role = "related"
)

// A node that has several roles takes the first.
var rolePrecedence = []role{isRoot, isRequirement, isCallee, isUsed, isMember, isTest, isCaller, isUser, isLinked}

type task struct {
	*index.Index
	roots []int32
	roles map[int32]role
}

func newTask(g *graph.Graph, rootIDs []string) *task {
	t := &task{Index: index.New(g), roles: map[int32]role{}}
	assign := func(node int32, r role) {
		if old, ok := t.roles[node]; r != "" && (!ok || slices.Index(rolePrecedence, r) < slices.Index(rolePrecedence, old)) {
			t.roles[node] = r
		}
	}
	for _, id := range rootIDs {
		root, _ := t.Place(id)
		t.roots = append(t.roots, root)
		assign(root, isRoot)
		if n := &g.Nodes[root]; n.Kind == graph.Section || n.Statement != "" {
			for _, node := range t.rulesBehind(root) {
				assign(node, isRequirement)
			}
		}
		for _, e := range t.Out(root) {
			assign(e.Node, outwardRole(t.Relation(e)))
			if t.Relation(e) != graph.Fulfills {
				continue
			}
			for _, node := range t.rulesBehind(e.Node) {
				assign(node, isRequirement)
			}
		}
		for _, e := range t.In(root) {
			assign(e.Node, inwardRole(t.Relation(e), &g.Nodes[e.Node]))
		}
	}
	return t
}

// rulesBehind returns what a claim on a requirement also means: its parts, the
// rules that refine it, and the definitions that it and they use.
func (t *task) rulesBehind(requirement int32) (rules []int32) {
	parts := []int32{requirement}
	for _, e := range t.Out(requirement) {
		if t.Relation(e) == index.Holds && t.Nodes[e.Node].Strength != "" {
			parts = append(parts, e.Node)
		}
	}
	for _, e := range t.In(requirement) {
		if t.Relation(e) == graph.Refines && t.Nodes[e.Node].Strength != "" {
			parts = append(parts, e.Node)
		}
	}
	for _, part := range parts {
		for _, e := range t.In(part) {
			if t.Relation(e) == graph.Defines {
				rules = append(rules, e.Node)
			}
		}
	}
	return append(rules, parts...)
}

func outwardRole(relation graph.Relation) role {
	switch relation {
	case graph.Fulfills:
		return isRequirement
	case graph.Calls:
		return isCallee
	case graph.Uses, graph.Imports, graph.Implements, graph.Tests:
		return isUsed
	case index.Holds:
		return isMember
	default:
		return isLinked
	}
}

func inwardRole(relation graph.Relation, from *graph.Node) role {
	switch {
	case relation == index.Holds:
		return ""
	case from.Kind == graph.Test:
		return isTest
	case relation == graph.Calls:
		return isCaller
	case relation == graph.Defines:
		return isUsed
	case relation == graph.Uses, relation == graph.Imports, relation == graph.Implements, relation == graph.Fulfills:
		return isUser
	}
	return isLinked
}

// selection is the nodes of a task context in order, and the nearest of those left out.
type selection struct {
	nodes   []int32
	levels  map[int32]detail
	nearest []int32
}

func (t *task) entry(node int32, level detail) entry {
	e := newEntry(&t.Nodes[node], level)
	e.Role = cmp.Or(t.roles[node], isRelated)
	return e
}

func (t *task) view(h head, s selection) content {
	v := nodeList{head: h, Nodes: make([]entry, len(s.nodes))}
	v.Omitted = omitted{Nodes: len(t.Nodes) - len(s.nodes), Roles: map[role]int{}}
	for i, node := range s.nodes {
		if v.Nodes[i] = t.entry(node, s.levels[node]); v.Nodes[i].Body != t.Nodes[node].Body {
			v.Omitted.Bodies++
		}
	}
	for node, r := range t.roles {
		if s.levels[node] == hidden {
			v.Omitted.Roles[r]++
		}
	}
	for _, node := range s.nearest {
		v.Omitted.Nearest = append(v.Omitted.Nearest, t.Nodes[node].ID)
	}
	return v
}
