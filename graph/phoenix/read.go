package phoenix

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
	"github.com/pith/pith/schemas"
)

// Read returns the graph of a Phoenix file in UTF-8. JSON of another sort is
// refused with [schemas.CodeUnknownSource].
func Read(text []byte) (*graph.Graph, error) {
	file, err := document.Parse(text)
	if err != nil {
		return nil, err
	}
	if !isPhoenix(file) {
		return nil, document.Refuse(schemas.CodeUnknownSource, "this is not a Phoenix graph, whose nodes are an object keyed by canon_id")
	}
	rest := document.Open(file)
	written := rest.Object(nodesKey)
	known := byName(written)
	var nodes []graph.Node
	for _, m := range written.Members {
		n, err := readNode(m, known)
		if err != nil {
			return nil, refuseNode(text, m.Name, err.Error())
		}
		nodes = append(nodes, n)
	}
	cutParentCycles(nodes)
	// The form is taken last, so that it keeps the parents that were cut.
	var form fileForm
	for i, m := range written.Members {
		form.Nodes = append(form.Nodes, formOf(m.Name, m.Value, spell(&nodes[i])))
	}
	switch provenance := rest.Peek(provenanceKey); {
	case provenance.Kind == document.Absent, same(provenance, provenanceOf(written.Members)):
	case provenance.Kind == document.Object:
		form.Provenance = provenance.JSON()
	default:
		return nil, refuseAt(text, provenanceKey, "provenance is not an object")
	}
	rest.Drop(provenanceKey)
	form.Members = rest.Extra()
	extra, err := json.Marshal(form)
	if err != nil {
		return nil, document.Refuse(schemas.CodeBadSource, "%v", err)
	}
	return graph.New([]graph.Origin{{Producer: producer, Extra: extra}}, nodes)
}

func isPhoenix(file document.Value) bool {
	nodes := file.Get(nodesKey)
	hasID := func(m document.Member) bool { return m.Value.Get(idKey).Kind != document.Absent }
	return nodes.Kind == document.Object && (file.Get(provenanceKey).Kind == document.Object || slices.ContainsFunc(nodes.Members, hasID))
}

func refuseNode(text []byte, id, cause string) error {
	return refuseAt(text, id, fmt.Sprintf("the Phoenix node %.80q: %s", id, cause))
}

// refuseAt points at a member's name. A link type is a member named by an ID too, but its value is a string.
func refuseAt(text []byte, name, cause string) error {
	quoted := document.Text(name).JSON()
	at := bytes.Index(text, quoted)
	if pattern, err := regexp.Compile(regexp.QuoteMeta(string(quoted)) + `\s*:\s*[^"\s]`); err == nil {
		if match := pattern.FindIndex(text); match != nil {
			at = match[0]
		}
	}
	if at < 0 {
		return document.Refuse(schemas.CodeBadSource, "%s", cause)
	}
	return document.ErrorAt(text, at, schemas.CodeBadSource, cause)
}

func readNode(m document.Member, known map[string]document.Value) (graph.Node, error) {
	if err := checkNode(m); err != nil {
		return graph.Node{}, err
	}
	rest := document.Open(m.Value)
	n := graph.Node{
		ID: rest.Str(idKey), Kind: graph.Kind(strings.ToLower(rest.Str(typeKey))), Statement: rest.Str(statementKey),
		Parent: rest.Str(parentKey), Anchor: rest.Str(anchorKey),
		Tags: slices.Compact(slices.Sorted(slices.Values(rest.Strings(tagsKey)))),
	}
	n.Exported = n.Kind != graph.Context
	if confidence := rest.Take(confidenceKey, document.Number); confidence.Kind == document.Number {
		n.Confidence, _ = strconv.ParseFloat(confidence.Text, 64) // An overflow is out of range too.
		if n.Confidence < 0 || n.Confidence > 1 {
			return n, errors.New("its confidence is not from 0 to 1")
		}
	}
	warn := func(code, format string, id string) {
		n.Diagnostics = append(n.Diagnostics, graph.Diagnostic{Code: code, Message: fmt.Sprintf(format, id)})
	}
	types := byName(rest.Object(linkTypesKey))
	for _, target := range rest.Strings(linksKey) {
		n.Link(cmp.Or(graph.Relation(types[target].Text), graph.RelatesTo), target)
		if _, ok := known[target]; !ok {
			warn("unknown-link", "the file has no node %.80q, which this one links to", target)
		}
	}
	if _, ok := known[n.Parent]; !ok && n.Parent != "" {
		warn("unknown-link", "the file has no node %.80q, which is this one's parent", n.Parent)
	}
	// Phoenix merges like statements, and the one whose ID stays need not have come from the first clause.
	givesID := func(clause document.Value) bool { return canonID(n.Kind, n.Statement, clause.Text) == n.ID }
	if clauses := m.Value.Get(clausesKey).Items; len(clauses) > 0 && !slices.ContainsFunc(clauses, givesID) {
		warn("wrong-canon-id", "no listed clause gives this canon_id; the first gives %s",
			canonID(n.Kind, n.Statement, clauses[0].Text))
	}
	// What is left of the modelled members is null, which the form keeps.
	rest.Drop(confidenceKey, linksKey, linkTypesKey, tagsKey, parentKey, anchorKey)
	n.Extra = rest.Extra()
	return n, nil
}

func checkNode(m document.Member) error {
	if m.Value.Kind != document.Object {
		return errors.New("it is not an object")
	}
	isNotText := func(v document.Value) bool { return v.Kind != document.String }
	for _, name := range memberOrder {
		v, want, kind := m.Value.Get(name), "a string", document.String
		switch name {
		case confidenceKey:
			want, kind = "a number", document.Number
		case clausesKey, linksKey, tagsKey:
			want, kind = "an array of strings", document.Array
		case linkTypesKey:
			want, kind = "an object of strings", document.Object
		}
		switch {
		case v.Kind == document.Absent, v.Kind == document.Null:
			if slices.Contains([]string{idKey, typeKey, statementKey, clausesKey}, name) {
				return fmt.Errorf("it has no %s", name)
			}
		case v.Kind != kind, slices.ContainsFunc(v.Items, isNotText),
			slices.ContainsFunc(v.Members, func(m document.Member) bool { return isNotText(m.Value) }):
			return fmt.Errorf("its %s is not %s", name, want)
		}
	}
	switch id := m.Value.Str(idKey); {
	case id == "", m.Value.Str(typeKey) == "":
		return errors.New("its canon_id or its type is empty")
	case id != m.Name:
		return fmt.Errorf("its canon_id is %.80q, not its key", id)
	}
	return nil
}

// cutParentCycles makes the parents a forest. Phoenix merges equal headings, so
// "Users" under "Billing" in one file and "Billing" under "Users" in another
// become each other's parents. On each cycle, the node of the least ID loses its
// parent, whatever the order of the file.
func cutParentCycles(nodes []graph.Node) {
	byID := make(map[string]*graph.Node, len(nodes))
	for i := range nodes {
		byID[nodes[i].ID] = &nodes[i]
	}
	// walkOf holds, for each node that was reached, the node that the walk began at.
	walkOf := map[*graph.Node]*graph.Node{}
	for i := range nodes {
		start := &nodes[i]
		end := start
		for end != nil && walkOf[end] == nil {
			walkOf[end] = start
			end = byID[end.Parent]
		}
		if walkOf[end] != start {
			continue
		}
		least := end
		for n := byID[end.Parent]; n != end; n = byID[n.Parent] {
			if n.ID < least.ID {
				least = n
			}
		}
		least.Diagnostics = append(least.Diagnostics, graph.Diagnostic{
			Code:    "parent-cycle",
			Message: fmt.Sprintf("its parent %.80q leads back to it, so the graph gives it none", least.Parent),
		})
		least.Parent = ""
	}
}
