// Package agent makes a graph of an agent definition: a manifest as in
// schemas/agent.schema.json, a list of MCP tools, or a Semaprax agent graph.
// docs/graph.md says what becomes of each member.
package agent

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
	"github.com/pith/pith/schemas"
)

const (
	producer       = "agent/1"
	manifestSchema = "pith.agent.v1"
	// unrestricted tells an agent that states no permitted effects from one that permits none.
	unrestricted = "unrestricted"
)

// Read returns the graph of an agent definition, given in UTF-8. JSON of any
// other sort is refused with [schemas.CodeUnknownSource].
func Read(text []byte) (*graph.Graph, error) {
	doc, err := document.Parse(text)
	if err != nil {
		return nil, err
	}
	has := func(name string) bool { return doc.Get(name).Kind != document.Absent }
	switch schema := doc.Str("schema"); {
	case strings.HasPrefix(schema, "semaprax.agent-graph."):
		return readSemaprax(doc)
	case schema == manifestSchema:
		return readManifest(doc)
	case strings.HasPrefix(schema, "pith.agent."):
		return nil, document.Refuse(schemas.CodeUnknownVersion, "the manifest is a %.80q, and this release reads %s", schema, manifestSchema)
	case has("instructions") && (has("name") || has("tools")), has("tools") && (has("name") || has("model") || has("permitted_effects")):
		return readManifest(doc)
	case has("tools"):
		return readList(doc)
	case doc.Get("result").Get("tools").Kind != document.Absent:
		return readList(doc.Get("result"))
	case has("jsonrpc") && has("error"):
		return nil, malformed("the JSON-RPC response holds no tools but the error %.200s", doc.Get("error").JSON())
	case slices.ContainsFunc(doc.Items, func(v document.Value) bool { return inputSchema(v).Kind != document.Absent }):
		return readList(document.Value{Members: []document.Member{{Name: "tools", Value: doc}}})
	}
	return nil, document.Refuse(schemas.CodeUnknownSource, "this is not an agent manifest, a list of MCP tools or a Semaprax agent graph")
}

func malformed(format string, args ...any) error {
	return document.Refuse(schemas.CodeBadSource, format, args...)
}

// misfit refuses the first of the members that was not taken for its type. Null counts as absent.
func misfit(rest *document.Rest, where, want string, names ...string) error {
	for _, name := range names {
		if rest.Take(name, document.Null); rest.Peek(name).Kind != document.Absent {
			return malformed("%q of %s must be %s", name, where, want)
		}
	}
	return nil
}

func readManifest(doc document.Value) (*graph.Graph, error) {
	rest := document.Open(doc)
	if doc.Str("schema") == manifestSchema {
		rest.Drop("schema")
	}
	rest.Drop("$schema")
	name := rest.Str("name")
	if name == "" {
		return nil, malformed(`the manifest needs a string "name", which becomes the agent's ID`)
	}
	agent := newAgent(name)
	agent.Doc = rest.Str("description")
	agent.Body = rest.Str("instructions") + strings.Join(rest.Strings("instructions"), "\n")
	if agent.Body != "" {
		sum := sha256.Sum256([]byte(agent.Body))
		agent.Fingerprint = hex.EncodeToString(sum[:8])
	}
	if rest.Peek("permitted_effects").Kind == document.Array {
		agent.Tags, agent.Effects = nil, rest.Strings("permitted_effects")
	}
	tools, err := readTools(rest, "tools", "name", mcpTool)
	for _, err := range []error{
		err,
		misfit(rest, "the manifest", "a string", "description"),
		misfit(rest, "the manifest", "a string or an array of lines", "instructions"),
		misfit(rest, "the manifest", "an array of strings", "permitted_effects"),
	} {
		if err != nil {
			return nil, err
		}
	}
	agent.Extra = rest.Extra()
	return graph.New([]graph.Origin{{Producer: producer}}, equip(agent, tools))
}

func readList(result document.Value) (*graph.Graph, error) {
	rest := document.Open(result)
	tools, err := readTools(rest, "tools", "name", mcpTool)
	if err != nil {
		return nil, err
	}
	agent := newAgent(document.ToolListID)
	if result.Str("nextCursor") != "" {
		agent.Diagnostics = []graph.Diagnostic{{Code: "partial-list", Message: "a list has a nextCursor, so it is only one page of its server's tools"}}
	}
	return graph.New([]graph.Origin{{Producer: producer, Extra: rest.Extra()}}, equip(agent, tools))
}

func newAgent(id string) graph.Node {
	return graph.Node{ID: id, Kind: graph.Agent, Name: id, Exported: true, Tags: []string{unrestricted}}
}
