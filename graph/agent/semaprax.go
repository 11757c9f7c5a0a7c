package agent

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
)

func readSemaprax(doc document.Value) (*graph.Graph, error) {
	rest := document.Open(doc)
	agent := newAgent(rest.Str("agent_id"))
	if agent.ID == "" {
		return nil, malformed(`the Semaprax agent graph has no string "agent_id"`)
	}
	origin := graph.Origin{Producer: producer, Revision: rest.Str("definition_digest")}
	origin.Extra = (&document.Rest{Members: []document.Member{{Name: "schema", Value: document.Text(rest.Str("schema"))}}}).Extra()
	if capabilities := doc.Get("capability_manifest"); capabilities.Get("granted").Kind == document.Array {
		agent.Tags, agent.Effects = nil, document.Open(capabilities).Strings("granted")
	}
	if rest.Peek("model").Kind == document.Absent {
		rest.Keep("model", document.Open(rest.Object("model_contract")))
	}
	tools, err := readTools(rest, "effect_bindings", "tool_id", semapraxTool)
	if err != nil {
		return nil, err
	}
	roles, err := readRoles(doc, agent.ID)
	if err != nil {
		return nil, err
	}
	for i := range roles {
		roles[i].Parent = agent.ID
		agent.Link(graph.Uses, roles[i].ID)
	}
	agent.Extra = rest.Extra()
	return graph.New([]graph.Origin{origin}, append(equip(agent, tools), roles...))
}

// readRoles returns the types and operations as external nodes: they are
// declarations of a program, whose own graph replaces them in a merge. After them
// come the derived types, which no program declares.
func readRoles(doc document.Value, agentID string) ([]graph.Node, error) {
	var nodes []graph.Node
	index := map[string]int{}
	for _, list := range []struct {
		name string
		kind graph.Kind
	}{{"types", graph.Type}, {"operations", graph.Function}} {
		for i, item := range doc.Get(list.name).Items {
			n := graph.Node{ID: item.Str("stable_id"), Kind: list.kind, Name: item.Str("role"), External: true}
			if n.ID == "" {
				return nil, malformed(`%s[%d] must be an object with a string "stable_id"`, list.name, i)
			}
			if kind := item.Str("kind"); kind != "" {
				n.Tags = []string{kind}
			}
			index[n.ID], nodes = len(nodes), append(nodes, n)
		}
	}
	// The runtime's types have names such as "@rejection", which are alike in every agent.
	derived := doc.Get("derived_types").Items
	firstDerived := len(nodes)
	for i, item := range derived {
		name := item.Str("node_id")
		if name == "" {
			return nil, malformed(`derived_types[%d] must be an object with a string "node_id"`, i)
		}
		n := graph.Node{ID: agentID + "." + name, Kind: graph.Type, Name: name}
		if kind := item.Str("kind"); kind != "" {
			n.Tags = []string{kind}
		}
		index[name] = len(nodes)
		nodes = append(nodes, n)
	}
	for i, item := range derived {
		for _, part := range partsOf(item) {
			if at, known := index[part.Text]; known {
				nodes[firstDerived+i].Link(graph.Uses, nodes[at].ID)
			}
		}
	}
	for _, relationship := range doc.Get("relationships").Items {
		from, fromKnown := index[relationship.Str("from")]
		if to, known := index[relationship.Str("to")]; known && fromKnown {
			nodes[from].Link(graph.Uses, nodes[to].ID)
			if mode := modes[relationship.Str("relationship")]; mode != "" {
				nodes[from].Ownership = append(nodes[from].Ownership, graph.Ownership{Name: cmp.Or(nodes[to].Name, nodes[to].ID), Mode: mode})
			}
		}
	}
	return nodes, nil
}

// partsOf returns the members of a derived type that may name other types.
func partsOf(derived document.Value) []document.Value {
	parts := []document.Value{derived.Get("value_type"), derived.Get("ok"), derived.Get("error")}
	for _, variant := range derived.Get("variants").Items {
		parts = append(parts, variant.Get("fields").Items...)
	}
	return parts
}

var modes = map[string]string{"consumes": "own", "borrows": "borrow", "uses": "value"}

// semapraxTool takes the capabilities as the effects, because they are what an agent grants.
func semapraxTool(tool *graph.Node, rest *document.Rest) error {
	tool.Effects = rest.Strings("required_capabilities")
	tool.Signature = quoteIfOdd(tool.Name) + "(" + closedFields(rest.Peek("arguments_schema")) + ")"
	if result := rest.Peek("result_schema"); result.Kind == document.Object {
		tool.Signature += " -> {" + closedFields(result) + "}"
	}
	return misfit(rest, fmt.Sprintf("the tool %.80q", tool.Name), "an array of strings", "required_capabilities")
}

func closedFields(schema document.Value) string {
	var fields []string
	for _, field := range schema.Get("fields").Items {
		fields = append(fields, parameter(field.Str("name"), field.Get("required").Text == "true", typeOf(field, 0)))
	}
	return strings.Join(fields, ", ")
}
