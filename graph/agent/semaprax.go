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
	roles, err := readRoles(doc)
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
// declarations of a program, whose own graph replaces them in a merge.
func readRoles(doc document.Value) ([]graph.Node, error) {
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
		fields = append(fields, parameter(field.Str("name"), field.Get("required").Text == "true", typeOf(field)))
	}
	return strings.Join(fields, ", ")
}
