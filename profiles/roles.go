package profiles

import (
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/index"
	"github.com/pith/pith/profiles/internal/prose"
)

// role is what a node is to the leads of a task: its roots, or else the best match for its goal.
type role string

const (
	isRoot        role = "root"
	isMatch       role = "match"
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
var rolePrecedence = []role{
	isRoot, isMatch, isRequirement, isCallee, isUsed, isMember, isTest, isCaller, isUser, isLinked,
}

// rolesAround returns the role of each node that is next to one of the leads, who have the role own.
func rolesAround(x *index.Index, m *prose.Map, leads []int32, own role) map[int32]role {
	roles := map[int32]role{}
	assign := func(node int32, r role) {
		old, hasOne := roles[node]
		if r != "" && (!hasOne || slices.Index(rolePrecedence, r) < slices.Index(rolePrecedence, old)) {
			roles[node] = r
		}
	}
	assignRules := func(requirement int32) {
		for _, node := range rulesBehind(x, m, requirement) {
			assign(node, isRequirement)
		}
	}
	for _, lead := range leads {
		assign(lead, own)
		if prose.Is(&x.Nodes[lead]) {
			assignRules(lead)
		}
		for _, e := range x.Out(lead) {
			assign(e.Node, outwardRole(x.Relation(e)))
			if x.Relation(e) == graph.Fulfills {
				assignRules(e.Node)
			}
		}
		for _, e := range x.In(lead) {
			assign(e.Node, inwardRole(x.Relation(e), &x.Nodes[e.Node]))
		}
	}
	return roles
}

// rulesBehind returns what a claim on a requirement also means: its parts, its conditions and
// exceptions, the rules that refine it, and the definitions that it and they use.
func rulesBehind(x *index.Index, m *prose.Map, requirement int32) (rules []int32) {
	parts := []int32{requirement}
	for _, n := range m.Beside(&x.Nodes[requirement]) {
		node, _ := x.Place(n.ID)
		parts = append(parts, node)
	}
	for _, e := range x.Out(requirement) {
		if x.Relation(e) == index.Holds && x.Nodes[e.Node].Strength != "" {
			parts = append(parts, e.Node)
		}
	}
	for _, e := range x.In(requirement) {
		if x.Relation(e) == graph.Refines && x.Nodes[e.Node].Strength != "" {
			parts = append(parts, e.Node)
		}
	}
	for _, part := range parts {
		for _, e := range x.In(part) {
			if x.Relation(e) == graph.Defines {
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
