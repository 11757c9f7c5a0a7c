package agent

import (
	"fmt"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
)

// readTools takes the array called list. describe takes the members that its format has beyond a name and a description.
func readTools(from *document.Rest, list, nameMember string, describe func(*graph.Node, *document.Rest) error) ([]graph.Node, error) {
	var tools []graph.Node
	first := map[string]int{}
	for i, item := range from.Take(list, document.Array).Items {
		rest := document.Open(item)
		tool := graph.Node{Kind: graph.Tool, Name: rest.Str(nameMember), Doc: rest.Str("description"), Exported: true}
		if tool.Name == "" {
			return nil, malformed("%s[%d] must be an object with a string %q", list, i, nameMember)
		}
		if earlier, ok := first[tool.Name]; ok {
			return nil, malformed("%s[%d] and %s[%d] are both called %.80q", list, earlier, list, i, tool.Name)
		}
		first[tool.Name] = i
		if err := describe(&tool, rest); err != nil {
			return nil, err
		}
		tool.Extra = rest.Extra()
		tools = append(tools, tool)
	}
	return tools, misfit(from, "the definition", "an array", list)
}

// equip returns the agent with its tools.
func equip(agent graph.Node, tools []graph.Node) []graph.Node {
	for i := range tools {
		tool := &tools[i]
		tool.ID, tool.Parent = agent.ID+"."+tool.Name, agent.ID
		agent.Link(graph.Uses, tool.ID)
		for _, effect := range tool.Effects {
			if !slices.Contains(agent.Tags, unrestricted) && !slices.Contains(agent.Effects, effect) {
				tool.Diagnostics = append(tool.Diagnostics, graph.Diagnostic{
					Code: "effect-not-permitted", Message: fmt.Sprintf("the agent does not permit the effect %q", effect),
				})
			}
		}
	}
	return append(tools, agent)
}

func inputSchema(tool document.Value) document.Value {
	if schema := tool.Get("inputSchema"); schema.Kind != document.Absent {
		return schema
	}
	return tool.Get("input_schema")
}

func mcpTool(tool *graph.Node, rest *document.Rest) error {
	members := document.Value{Members: rest.Members}
	tool.Signature = quoteIfOdd(tool.Name) + "(" + newSummary(inputSchema(members)).parameters() + ")"
	if output := members.Get("outputSchema"); output.Kind == document.Object {
		tool.Signature += " -> " + newSummary(output).result()
	}
	if rest.Peek("effects").Kind == document.Array {
		tool.Effects = rest.Strings("effects")
	} else {
		tool.Effects = hintedEffects(members.Get("annotations"))
	}
	return misfit(rest, fmt.Sprintf("the tool %.80q", tool.Name), "an array of strings", "effects")
}

// hintedEffects applies MCP's defaults, which assume the worst of a tool.
func hintedEffects(annotations document.Value) []string {
	is := func(hint, value string) bool {
		v := annotations.Get(hint)
		return v.Kind == document.Bool && v.Text == value
	}
	effects := []string{"write", "destructive"}
	if is("readOnlyHint", "true") {
		effects = []string{"read"}
	} else if is("destructiveHint", "false") {
		effects = []string{"write"}
	}
	if !is("openWorldHint", "false") {
		effects = append(effects, "open-world")
	}
	return effects
}
