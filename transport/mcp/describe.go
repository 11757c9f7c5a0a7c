package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith/profiles"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/paging"
)

const instructions = `Pith reads code, specifications and agent definitions as a graph, and returns what a task needs within a token budget. Every call sees the sources as they are now.
Start with project and a goal, or with search to find stable IDs and then project with those as roots.
A result of project is compact text: a header with its revision, shapes, "--", entries, "--", the body. A handle such as $a means something only in the result that shows it: never pass one as an ID or write one into a file. Spell it out from its entry, or call resolve.

`

const searchDescription = `Find the stable IDs of functions, types, requirements, tools and other nodes, by name or by words.
Returns the revision, then a line for each match, the best first: ID, kind, file:line and signature, separated by tabs. Give IDs to project as roots.`

const projectDescription = `Get the part of the sources that a task needs, within a token budget. Usually give a goal, roots or both. Profiles:
- task-context (the default with roots or a goal): the code that the task needs, exactly as in its files, then a short map of callers, callees and tests.
- agent-context: the nodes around the roots with all their edges, and no bodies.
- api-surface: the exported declarations, of everything or of the roots. A good first look.
- candidate-diff (the default with against): what changed, and the callers and tests that it reaches.
- agent-definition: one agent and its tools.
- full-graph: everything, in parts if it does not fit.
"omitted" tells what did not fit: call again with its IDs as roots. The text_id after the result is for resolve.
`

const resolveDescription = `Spell out a handle such as $a or $a.Take from a result of project. Returns a string as it is, and any other value as JSON.
The same handle means other things in other results, so give the text_id of the result that showed it.`

// schema is the part of JSON Schema that the tools' arguments need.
type schema struct {
	Type                 string            `json:"type"`
	Description          string            `json:"description,omitempty"`
	Enum                 []string          `json:"enum,omitempty"`
	Minimum              int               `json:"minimum,omitempty"`
	Items                *schema           `json:"items,omitempty"`
	Properties           map[string]schema `json:"properties,omitempty"`
	Required             []string          `json:"required,omitempty"`
	AdditionalProperties *bool             `json:"additionalProperties,omitempty"`
}

func text(description string, choices ...string) schema {
	return schema{Type: "string", Description: description, Enum: choices}
}

func count(format string, args ...any) schema {
	return schema{Type: "integer", Description: fmt.Sprintf(format, args...), Minimum: 1}
}

func (s *Server) addTools() {
	addTool(s, "search", searchDescription, s.search, map[string]schema{
		"query": text("A name such as Client.Do, or words that the code or its comments would use."),
		"limit": count("The most matches: %d by default, at most %d.", workspace.DefaultMatches, maxMatches),
	}, "query")

	var names []string
	for _, profile := range profiles.All() {
		names = append(names, string(profile))
	}
	against := "For candidate-diff: a commit, as in git:HEAD, or the revision of an earlier result, to see what has changed since."
	if len(s.opts.Sources) > 1 {
		against += " Or the name of another source."
	}
	if s.opts.Against != nil {
		against += " Leave it out to compare with the baseline that this server was started with."
	}
	// The legend is here too because some clients never show a server's instructions.
	addTool(s, "project", projectDescription+schemas.Legend(), s.project, map[string]schema{
		"profile":   text("The rule that selects the result.", names...),
		"roots":     {Type: "array", Items: &schema{Type: "string"}, Description: "Stable IDs, names that fit one node, or places as FILE:LINE, to start from. Never handles."},
		"goal":      text("For task-context: the task, in words that the code or its comments would use."),
		"budget":    count("The most tokens of the result: %d by default, at most %d.", defaultBudget, maxBudget),
		"against":   text(against),
		"direction": text("For agent-context: out is what the roots use, in is what uses them. Both by default.", "out", "in", "both"),
		"depth":     count("For agent-context: the most edges from a root, 2 by default."),
		"max_nodes": count("For agent-context: the most nodes, 100 by default."),
		"full_docs": {Type: "boolean", Description: "For api-surface: whole docs, not first sentences."},
	})

	addTool(s, "resolve", resolveDescription, s.resolve, map[string]schema{
		"handle":  text("The handle, with any text that is joined to it."),
		"text_id": text("The text_id that followed the result."),
	}, "handle", "text_id")

	addTool(s, paging.ToolName, paging.ToolDescription, s.more, map[string]schema{
		"cursor":   text(paging.CursorDescription),
		"pointer":  text(paging.PointerDescription),
		"original": {Type: "boolean", Description: paging.OriginalDescription},
	}, "cursor")
}

// addTool checks arguments itself, so that a refusal has a code and says what to do.
func addTool[Args any](s *Server, name, description string, do func(context.Context, Args) ([]string, error), arguments map[string]schema, required ...string) {
	readsSource := name != paging.ToolName
	if readsSource {
		arguments["revision"] = text("Optional: the revision of an earlier result. The call is refused if the source has changed since.")
	}
	if readsSource && len(s.opts.Sources) > 1 {
		arguments["source"], required = text("The source to read.", s.sourceNames()...), append(required, "source")
	}
	s.protocol.AddTool(&sdk.Tool{
		Name:        name,
		Description: description,
		InputSchema: schema{Type: "object", Properties: arguments, Required: required, AdditionalProperties: new(false)},
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}, func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		if turn, ok := ctx.Value(turnKey{}).(*sync.Mutex); ok {
			turn.Lock()
			defer turn.Unlock()
		}
		var args Args
		var blocks []string
		err := readArguments(call.Params.Arguments, &args, arguments)
		if err == nil {
			blocks, err = unpanicked(func() ([]string, error) { return do(ctx, args) })
		}
		if err != nil {
			blocks = []string{err.Error()}
		}
		result := &sdk.CallToolResult{IsError: err != nil}
		for _, block := range blocks {
			result.Content = append(result.Content, &sdk.TextContent{Text: block})
		}
		return result, nil
	})
}

// integer is JSON Schema's, which may be spelled 2.0 or 2e3.
type integer int

func (n *integer) UnmarshalJSON(data []byte) error {
	var value float64
	if json.Unmarshal(data, &value) != nil || value != math.Trunc(value) {
		return &json.UnmarshalTypeError{Value: string(data), Type: reflect.TypeFor[int]()}
	}
	*n = integer(max(min(value, math.MaxInt32), math.MinInt32))
	return nil
}

// maxArgumentBytes keeps a goal or a list of roots, which a view repeats, in proportion to the budget.
const maxArgumentBytes = 64 << 10

func readArguments[Args any](data []byte, args *Args, known map[string]schema) error {
	if len(data) == 0 {
		return nil
	}
	if len(data) > maxArgumentBytes {
		return schemas.Errorf(schemas.CodeBadQuery, "the arguments have %d bytes; shorten them to %d", len(data), maxArgumentBytes)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(args)
	if err == nil {
		return nil
	}
	cause := strings.TrimPrefix(err.Error(), "json: ")
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		cause = "the arguments must be an object"
		for part := range strings.SplitSeq(wrong.Field, ".") {
			if wanted, ok := known[part]; ok {
				cause = fmt.Sprintf("%s must be of type %s", part, strings.Replace(wanted.Type, "array", "array of strings", 1))
			}
		}
	}
	return schemas.Errorf(schemas.CodeBadQuery, "%.200s; this tool takes %s", cause, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
}
