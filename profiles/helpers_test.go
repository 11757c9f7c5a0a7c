package profiles_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

type shownNode struct {
	ID, Role, At, Signature, Doc, Body string
	Distance, End                      int
	Excerpts                           []struct {
		Line int
		Text string
	}
	Extra json.RawMessage
}

type hunk struct{ At, Diff string }

type change struct {
	ID, Was, Class string
	Meaning        []string
	Fields         []struct{ Field, Old, New string }
	Hunks          []hunk
	Conditions     []struct{ Kind, Class string }
}

type parsedView struct {
	Query            profiles.Query
	Nodes            []shownNode
	Changed, Renamed []change
	Removed, Added   []shownNode
	Skipped          []string
	Files            []struct {
		File, Status string
		Hunks        []hunk
	}
	Callers []string `json:"affected_callers"`
	Tests   []string `json:"affected_tests"`
	Omitted struct {
		Nodes, Bodies, Hunks, Callers, Tests int
		BeyondDepth                          int `json:"beyond_depth"`
		Roles                                map[string]int
		Nearest                              []string
	}
}

func parse(t *testing.T, view profiles.View) (v parsedView) {
	t.Helper()
	if err := json.Unmarshal(view.JSON, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func (v parsedView) node(id string) *shownNode {
	if at := slices.IndexFunc(v.Nodes, func(n shownNode) bool { return n.ID == id }); at >= 0 {
		return &v.Nodes[at]
	}
	return nil
}

func ids(nodes []shownNode) (ids []string) {
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	return ids
}

// project also checks what holds of every view: it fits its schema, replays in
// both encodings, and verifies against its graph.
func project(t *testing.T, g *graph.Graph, q profiles.Query, opts profiles.Options) profiles.View {
	t.Helper()
	view, err := profiles.Project(g, q, opts)
	if err != nil {
		t.Fatalf("%+v: %v", q, err)
	}
	schema, err := jsonschema.NewCompiler().Compile("../schemas/profiles/" + view.Binding.Profile + ".schema.json")
	if err != nil {
		t.Fatal(err)
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(view.JSON))
	if err == nil {
		err = schema.Validate(instance)
	}
	if err != nil {
		t.Errorf("%+v: %.2000v", q, err)
	}
	for _, encoding := range []schemas.Encoding{schemas.Text, schemas.Binary} {
		if _, err := pith.Encode(view.JSON, codec.Options{Encoding: encoding, Binding: view.Binding}); err != nil {
			t.Errorf("%+v: %v", q, err)
		}
	}
	if err := profiles.Verify(view, g, opts.Against); err != nil {
		t.Errorf("%+v: %v", q, err)
	}
	return view
}

func count(t *testing.T, text []byte) int {
	t.Helper()
	counter, err := tokens.Load(tokens.Default)
	if err != nil {
		t.Fatal(err)
	}
	return counter.Count(text)
}

func textTokens(t *testing.T, view profiles.View) int {
	t.Helper()
	text, err := codec.Encode(view.JSON, codec.Options{Binding: view.Binding})
	if err != nil {
		t.Fatal(err)
	}
	return count(t, text)
}

type edges = map[graph.Relation][]string

// shop returns a small graph, after edit has changed its nodes.
func shop(t *testing.T, edit func(nodes map[string]*graph.Node)) *graph.Graph {
	t.Helper()
	function := func(name, doc, statements string, links edges) graph.Node {
		signature := "func " + name + "()"
		return graph.Node{
			ID: "shop." + name, Kind: graph.Function, Name: name, Parent: "shop", Exported: name[0] < 'a', Signature: signature, Doc: doc,
			Body: signature + " {\n" + statements + "\n}", Fingerprint: statements, Edges: links, Sources: []graph.Position{{File: "shop.go", Line: 1}},
		}
	}
	nodes := []graph.Node{
		{ID: "shop", Kind: graph.Package, Name: "shop", Exported: true},
		{ID: "shop.Item", Kind: graph.Type, Name: "Item", Parent: "shop", Exported: true, Signature: "type Item struct"},
		{ID: "shop.Item.Take", Kind: graph.Method, Name: "Take", Parent: "shop.Item", Signature: "func (Item) Take()"},
		function("Take", "Take removes items,\ne.g. sold ones. It never goes <0 \u2028.", "\tclamp()\n\tlog()", edges{graph.Calls: {"shop.clamp"}, graph.Uses: {"shop.Item"}, graph.Fulfills: {"REQ-1"}}),
		function("clamp", "clamp bounds a number.", "\tmath.Max()", edges{graph.Calls: {"math.Max"}}),
		function("Sell", "Sell charges the customer.", "\tTake()", edges{graph.Calls: {"shop.Take"}}),
		{ID: "math.Max", Kind: graph.Function, Name: "Max", External: true, Exported: true, Signature: "func Max()"},
		{ID: "shop.TestSell", Kind: graph.Test, Name: "TestSell", Parent: "shop", TestOnly: true, Exported: true, Edges: edges{graph.Tests: {"shop.Sell"}}},
		{ID: "REQ-1", Kind: graph.Invariant, Statement: "The stock must never fall below 0.", Strength: "must", Sources: []graph.Position{{File: "s.md", Line: 1, Bytes: [2]int{3, 9}}}},
		{ID: "stock", Kind: graph.Definition, Statement: "Stock is what is on the shelves.", Edges: edges{graph.Defines: {"REQ-1"}}},
		{ID: "clerk", Kind: graph.Agent, Name: "clerk", Body: "Be kind.", Effects: []string{"net"}},
		{ID: "clerk/refund", Kind: graph.Tool, Name: "refund", Parent: "clerk", Doc: "Refunds.", Extra: json.RawMessage(`{"inputSchema":{"type":"object"}}`)},
	}
	byID := map[string]*graph.Node{}
	for i := range nodes {
		byID[nodes[i].ID] = &nodes[i]
	}
	if edit != nil {
		edit(byID)
	}
	nodes = nil
	for _, n := range byID {
		nodes = append(nodes, *n)
	}
	g, err := graph.New([]graph.Origin{{Producer: "test/1"}}, nodes)
	if err != nil {
		t.Fatal(err)
	}
	return g
}
