// Package phoenix reads and writes the canonical graph JSON of Phoenix.
// docs/phoenix.md says how its members map to those of a graph.
package phoenix

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
)

// producer names this reader in a graph's origins.
const producer = "phoenix/1"

// Members of the format.
const (
	nodesKey      = "nodes"
	provenanceKey = "provenance"

	idKey         = "canon_id"
	typeKey       = "type"
	statementKey  = "statement"
	confidenceKey = "confidence"
	clausesKey    = "source_clause_ids"
	linksKey      = "linked_canon_ids"
	linkTypesKey  = "link_types"
	tagsKey       = "tags"
	methodKey     = "extraction_method"
	parentKey     = "parent_canon_id"
	anchorKey     = "canon_anchor"
)

var memberOrder = []string{idKey, typeKey, statementKey, confidenceKey, clausesKey, linksKey, linkTypesKey, tagsKey, methodKey, parentKey, anchorKey}

func hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}

func typeOf(kind graph.Kind) string { return strings.ToUpper(string(kind)) }

func canonID(kind graph.Kind, statement, clause string) string {
	return hash(typeOf(kind), statement, clause)
}

// spell returns a node that has Phoenix's IDs, and one relation for each target, as Phoenix's object.
func spell(n *graph.Node) document.Value {
	relations := map[string]graph.Relation{}
	for relation, targets := range n.Edges {
		for _, target := range targets {
			relations[target] = max(relations[target], relation)
		}
	}
	targets, types := slices.Sorted(maps.Keys(relations)), object()
	for _, target := range targets {
		types.Members = append(types.Members, member(target, document.Text(string(relations[target]))))
	}
	confidence, _ := json.Marshal(n.Confidence) // A graph holds no NaN.
	v := object(
		member(idKey, document.Text(n.ID)),
		member(typeKey, document.Text(typeOf(n.Kind))),
		member(statementKey, document.Text(n.Statement)),
		member(confidenceKey, document.Value{Kind: document.Number, Text: string(confidence)}),
		member(linksKey, list(targets)),
		member(linkTypesKey, types),
		member(tagsKey, list(n.Tags)),
	)
	if n.Parent != "" {
		set(&v, parentKey, document.Text(n.Parent))
	}
	if n.Anchor != "" {
		set(&v, anchorKey, document.Text(n.Anchor))
	}
	extra, _ := document.Parse(n.Extra) // Without an extra there are no members.
	v.Members = append(v.Members, extra.Members...)
	sortMembers(v)
	return v
}

// sortMembers puts a node's members in Phoenix's order, and unknown ones last.
func sortMembers(node document.Value) {
	rank := func(m document.Member) int {
		if at := slices.Index(memberOrder, m.Name); at >= 0 {
			return at
		}
		return len(memberOrder)
	}
	slices.SortStableFunc(node.Members, func(a, b document.Member) int { return rank(a) - rank(b) })
}

func member(name string, value document.Value) document.Member {
	return document.Member{Name: name, Value: value}
}

func object(members ...document.Member) document.Value {
	return document.Value{Kind: document.Object, Members: members}
}

func list(texts []string) document.Value {
	v := document.Value{Kind: document.Array}
	for _, text := range texts {
		v.Items = append(v.Items, document.Text(text))
	}
	return v
}

func set(v *document.Value, name string, value document.Value) {
	if at := slices.IndexFunc(v.Members, func(m document.Member) bool { return m.Name == name }); at >= 0 {
		v.Members[at].Value = value
	} else {
		v.Members = append(v.Members, member(name, value))
	}
}

func byName(v document.Value) map[string]document.Value {
	members := make(map[string]document.Value, len(v.Members))
	for _, m := range v.Members {
		members[m.Name] = m.Value
	}
	return members
}

// same compares content, which the order of an object's members is not part of.
func same(a, b document.Value) bool {
	if a.Kind != b.Kind || a.Text != b.Text || len(a.Members) != len(b.Members) || !slices.EqualFunc(a.Items, b.Items, same) {
		return false
	}
	others := byName(b)
	return !slices.ContainsFunc(a.Members, func(m document.Member) bool { return !same(m.Value, others[m.Name]) })
}
