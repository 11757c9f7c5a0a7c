// Package profiles selects views from a graph, within a budget of real tokens,
// and checks a view against the graph that it claims to come from.
//
// docs/profiles.md says what each profile holds.
package profiles

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/schemas"
)

// Profile names a rule that selects a view.
type Profile string

// The profiles.
const (
	FullGraph       Profile = "full-graph"
	AgentContext    Profile = "agent-context"
	TaskContext     Profile = "task-context"
	APISurface      Profile = "api-surface"
	CandidateDiff   Profile = "candidate-diff"
	AgentDefinition Profile = "agent-definition"
)

// All lists the profiles.
func All() []Profile {
	return []Profile{FullGraph, AgentContext, TaskContext, APISurface, CandidateDiff, AgentDefinition}
}

// version rises when the same graph and selection would give other bytes.
func (p Profile) version() int {
	if p == TaskContext || p == CandidateDiff || p == APISurface {
		return 2
	}
	return 1
}

const (
	defaultTaskBudget = 8000
	defaultDepth      = 2
	defaultMaxNodes   = 100
)

// Query says which view is wanted. A view records its query, with the defaults filled in.
type Query struct {
	// Profile defaults to CandidateDiff if there is a graph to compare against, to
	// TaskContext if there is a root or a goal, and else to FullGraph.
	Profile Profile `json:"-"`
	// Roots are stable IDs, unambiguous short names, or places as FILE:LINE. They are recorded as IDs.
	Roots []string `json:"roots,omitempty"`
	// Lines are places, as FILE:LINE, that a TaskContext shows even of a root that does not fit whole.
	// Roots that are places are added to them.
	Lines []string `json:"lines,omitempty"`
	// Goal is a task in words, for TaskContext.
	Goal string `json:"goal,omitempty"`
	// Budget bounds the tokens of the whole projection. Zero is 8,000 for
	// TaskContext, and no bound for the others.
	Budget int `json:"budget,omitempty"`
	// Tokenizer counts the budget: o200k_base if empty.
	Tokenizer string `json:"tokenizer,omitempty"`
	// Direction is "out", "in" or "both" (the default), for AgentContext.
	Direction string `json:"direction,omitempty"`
	// Depth (2 by default) and MaxNodes (100) bound an AgentContext.
	Depth    int `json:"depth,omitempty"`
	MaxNodes int `json:"max_nodes,omitempty"`
	// FullDocs gives an APISurface whole docs, not first sentences.
	FullDocs bool `json:"full_docs,omitempty"`
}

// JSON is the value of [Options.Encoding] for a view that is sent as it is.
const JSON schemas.Encoding = "json"

// Options holds what a view depends on but does not record.
type Options struct {
	// Against is the older graph of a CandidateDiff.
	Against *graph.Graph
	// Encoding, NoLegend and Detach say how the view will be sent, since that is what
	// the budget bounds. The default is text, which also stands in for binary encodings.
	Encoding         schemas.Encoding
	NoLegend, Detach bool
	// MaxVersion caps the version of that encoding, as in [codec.Options].
	MaxVersion int
}

// View is minified JSON and the binding to encode it under.
type View struct {
	JSON    []byte
	Binding schemas.Binding
}

// Project selects a view. Errors are of type [*schemas.Error]. It is safe for concurrent use.
func Project(g *graph.Graph, q Query, opts Options) (View, error) {
	if q.Profile == "" {
		q.Profile = defaultProfile(q, opts)
	}
	q, err := complete(g, q, opts.Against)
	if err != nil {
		return View{}, err
	}
	d, err := newDraft(g, q, opts.Against)
	if err != nil {
		return View{}, err
	}
	if q.Budget == 0 {
		return d.whole()
	}
	counter, err := tokens.Load(q.Tokenizer)
	if err != nil {
		return View{}, err
	}
	return d.fit(&scale{counter, opts}, q.Budget)
}

func defaultProfile(q Query, opts Options) Profile {
	switch {
	case opts.Against != nil:
		return CandidateDiff
	case len(q.Roots)+len(q.Lines) > 0 || q.Goal != "":
		return TaskContext
	}
	return FullGraph
}

// complete checks a query, resolves its roots and fills in its defaults.
func complete(g *graph.Graph, q Query, against *graph.Graph) (Query, error) {
	if !slices.Contains(All(), q.Profile) {
		return q, schemas.Errorf(schemas.CodeUnknownProfile, "there is no profile %.80q; choose from %s", q.Profile, strings.Trim(fmt.Sprint(All()), "[]"))
	}
	if slices.Equal(q.Roots, []string{"*"}) && g.Node("*") == nil {
		q.Roots = nil
	}
	q.Goal = strings.TrimSpace(strings.ToValidUTF8(q.Goal, "\ufffd"))
	for _, rule := range []struct {
		broken bool
		cause  string
	}{
		{q.Budget < 0 || q.Depth < 0 || q.MaxNodes < 0, "takes no negative budget, depth or node limit"},
		{q.Profile == CandidateDiff && against == nil, "needs a source to compare against"},
		{q.Profile != CandidateDiff && against != nil, "compares against nothing; candidate-diff does"},
		{q.Profile == TaskContext && len(q.Roots)+len(q.Lines) == 0 && q.Goal == "", "needs a root or a goal"},
		{q.Profile != TaskContext && q.Goal != "", "takes no goal; task-context does"},
		{q.Profile != TaskContext && len(q.Lines) > 0, "takes no lines; task-context does"},
		{q.Profile == AgentContext && len(q.Roots) == 0, "needs a root"},
		{q.Profile != AgentContext && (q.Direction != "" || q.Depth != 0 || q.MaxNodes != 0), "takes no direction, depth or node limit; agent-context does"},
		{!slices.Contains([]string{"", "out", "in", "both"}, q.Direction), "takes the direction out, in or both"},
		{q.Profile != APISurface && q.FullDocs, "has no choice of docs; api-surface does"},
		{(q.Profile == FullGraph || q.Profile == CandidateDiff) && len(q.Roots) > 0, "takes no root"},
		{q.Profile == AgentDefinition && len(q.Roots) > 1, "takes one root"},
	} {
		if rule.broken {
			return q, schemas.Errorf(schemas.CodeBadQuery, "%s %s", q.Profile, rule.cause)
		}
	}
	roots, lines, err := resolveRoots(g, slices.Concat(q.Roots, q.Lines))
	if err != nil {
		return q, err
	}
	q.Roots, q.Lines = roots, nil
	switch q.Profile {
	case TaskContext:
		q.Budget, q.Lines = cmp.Or(q.Budget, defaultTaskBudget), lines
	case AgentContext:
		q.Direction, q.Depth, q.MaxNodes = cmp.Or(q.Direction, "both"), cmp.Or(q.Depth, defaultDepth), cmp.Or(q.MaxNodes, defaultMaxNodes)
	case AgentDefinition:
		q.Roots, err = agentRoot(g, q.Roots)
	default:
	}
	if q.Tokenizer = cmp.Or(q.Tokenizer, tokens.Default); q.Budget == 0 {
		q.Tokenizer = ""
	}
	return q, err
}

// head starts every view but the full graph.
type head struct {
	Profile  Profile        `json:"profile"`
	Version  int            `json:"version"`
	Revision string         `json:"revision"`
	Origins  []graph.Origin `json:"origins"`
	Query    Query          `json:"query"`
	// Skipped names what the sources hold that is not in the graph.
	Skipped []string `json:"skipped,omitempty"`
}

func newHead(g *graph.Graph, q Query, against *graph.Graph) head {
	h := head{Profile: q.Profile, Version: q.Profile.version(), Revision: g.Revision, Origins: []graph.Origin{}, Query: q}
	origins := g.Origins
	if against != nil {
		h.Revision, origins = against.Revision+".."+g.Revision, slices.Concat(origins, against.Origins)
	}
	for _, o := range origins {
		if !slices.ContainsFunc(h.Origins, func(seen graph.Origin) bool { return seen.Producer == o.Producer && seen.Build == o.Build }) {
			h.Origins = append(h.Origins, graph.Origin{Producer: o.Producer, Build: o.Build})
		}
	}
	if q.Profile != FullGraph {
		h.Skipped = skipped(g)
	}
	return h
}

// skipped names the first few things that were not read, and counts the rest.
func skipped(g *graph.Graph) (lines []string) {
	const mostNamed = 6
	all := g.Skipped()
	// What stands for the most files matters most.
	all = slices.SortedStableFunc(slices.Values(all), func(a, b graph.Skip) int { return cmp.Compare(b.Count, a.Count) })
	for _, skip := range all[:min(len(all), mostNamed)] {
		lines = append(lines, skip.String())
	}
	if len(all) > mostNamed {
		lines = append(lines, fmt.Sprintf("and %d more, which the graph lists", len(all)-mostNamed))
	}
	return lines
}

func (h head) binding() schemas.Binding {
	root := strings.Join(h.Query.Roots, ",")
	if root == "" && h.Query.Goal == "" {
		root = "*"
	}
	return schemas.Binding{Profile: string(h.Profile), Root: root, Revision: h.Revision}
}

// content is a view's struct.
type content interface{ binding() schemas.Binding }

func render(c content) (View, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c); err != nil {
		return View{}, schemas.Errorf(schemas.CodeBadGraph, "the graph cannot be written as JSON: %v", err)
	}
	// The canonical form does not change with encoding/json's choice of escapes.
	view, err := codec.Minify(out.Bytes(), roomy)
	return View{view, c.binding()}, err
}

// roomy leaves the limits to whoever encodes the view.
var roomy = schemas.Limits{ViewBytes: 1 << 30, FieldBytes: 1 << 30}
