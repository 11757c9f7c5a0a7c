package phoenix

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/graphtest"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/schemas"
)

// odd has all that the graph's model has no place for.
const odd = `{"version":2,"nodes":{
"b":{"canon_id":"b","type":"Goal","statement":"s <b>","confidence":0.50,"source_clause_ids":["y","x"],
  "linked_canon_ids":["gone","a","a"],"link_types":{"a":"duplicates","stray":"refines"},"tags":["z","a","z"],"parent_canon_id":"a","owner":{"n":1.0e2}},
"a":{"canon_id":"a","type":"REQUIREMENT","statement":"","source_clause_ids":[],"tags":null,"parent_canon_id":null,"canon_anchor":""}},
"provenance":{"b":["x"],"old":["w"]}}`

func mustRead(t *testing.T, text []byte) *graph.Graph {
	t.Helper()
	g, err := Read(text)
	if err != nil {
		t.Fatal(err)
	}
	// A saved graph has to hold all that writing needs.
	if g, err = graph.Read(graphtest.Check(t, g)); err != nil {
		t.Fatal(err)
	}
	return g
}

func mustWrite(t *testing.T, g *graph.Graph) ([]byte, string) {
	t.Helper()
	text, notes, err := Write(g)
	if err != nil {
		t.Fatal(err)
	}
	return text, strings.Join(notes, "\n")
}

func content(t *testing.T, text []byte) (members map[string]any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&members); err != nil {
		t.Fatal(err)
	}
	return members
}

type sample struct {
	Nodes map[string]struct {
		Type, Statement string
		Clauses         []string          `json:"source_clause_ids"`
		Links           []string          `json:"linked_canon_ids"`
		Types           map[string]string `json:"link_types"`
		Parent          string            `json:"parent_canon_id"`
	}
	Provenance map[string][]string
}

func parseSample(t *testing.T, text []byte) (s sample) {
	t.Helper()
	if err := json.Unmarshal(text, &s); err != nil || len(s.Nodes) == 0 {
		t.Fatalf("no nodes: %v", err)
	}
	return s
}

func TestSamples(t *testing.T) {
	for _, file := range corpus.Files(t, "corpus/phoenix") {
		g := mustRead(t, file.Data)
		for id, want := range parseSample(t, file.Data).Nodes {
			n := g.Node(id)
			if got := canonID(n.Kind, n.Statement, want.Clauses[0]); got != id || len(n.Diagnostics) > 0 || n.Parent != want.Parent {
				t.Errorf("%s: %s has canon_id %s, parent %s and diagnostics %v", file.Name, id, got, n.Parent, n.Diagnostics)
			}
			for target, relation := range want.Types {
				if !slices.Contains(n.Edges[graph.Relation(relation)], target) {
					t.Errorf("%s: %s lacks the edge %s %s", file.Name, id, relation, target)
				}
			}
		}
		text, notes := mustWrite(t, g)
		if notes != "" || !reflect.DeepEqual(content(t, text), content(t, file.Data)) {
			t.Errorf("%s was written with other content; notes: %s", file.Name, notes)
		}
	}
}

func TestOdditiesAreCarriedAlong(t *testing.T) {
	g := mustRead(t, []byte(odd))
	graphtest.Want(t, g, `{"id":"b","kind":"goal","confidence":0.5,"tags":["a","z"],"parent":"a","edges":{"duplicates":["a"],"relates_to":["gone"]}}`)
	if d := g.Node("b").Diagnostics; len(d) != 2 || d[0].Code != "unknown-link" || d[1].Code != "wrong-canon-id" {
		t.Errorf("diagnostics: %v", d)
	}
	if text, notes := mustWrite(t, g); notes != "" || !reflect.DeepEqual(content(t, text), content(t, []byte(odd))) {
		t.Errorf("got %s\n%s", text, notes)
	}
}

func TestMergedFilesNameWhatTheyDisagreeOn(t *testing.T) {
	g, err := graph.Merge(mustRead(t, []byte(odd)), mustRead(t, []byte(strings.Replace(odd, `"version":2`, `"version":3`, 1))))
	if err != nil {
		t.Fatal(err)
	}
	if text, notes := mustWrite(t, g); len(parseSample(t, text).Nodes) != 2 || !strings.Contains(notes, `"version"`) {
		t.Errorf("got %s\n%s", text, notes)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		old, now, cause string
		line            int
	}{
		{`"canon_id":"a"`, `"canon_id":"c"`, "not its key", 4},
		{`"type":"Goal",`, ``, "has no type", 2},
		{`0.50`, `1.5`, "from 0 to 1", 2},
		{`0.50`, `"high"`, "not a number", 2},
		{`["z","a","z"]`, `["z",1]`, "array of strings", 2},
		{`"duplicates"`, `7`, "object of strings", 2},
		{`"nodes":{`, `"nodes":{"c":[],`, "not an object", 1},
		{`{"b":["x"],"old":["w"]}`, `[]`, "provenance is not", 5},
	} {
		_, err := Read([]byte(strings.Replace(odd, c.old, c.now, 1)))
		if e, ok := errors.AsType[*schemas.Error](err); !ok || e.Code != schemas.CodeBadSource || !strings.Contains(e.Cause, c.cause) || e.Line != c.line {
			t.Errorf("%s: got %v, want %q on line %d", c.now, err, c.cause, c.line)
		}
	}
	if _, err := Read([]byte(`{"nodes":{"a":{"id":1}}}`)); schemas.CodeOf(err) != schemas.CodeUnknownSource {
		t.Errorf("other JSON: %v", err)
	}
}

func TestWriteStatements(t *testing.T) {
	at := func(file string, line int) graph.Position { return graph.Position{File: file, Line: line} }
	type edges = map[graph.Relation][]string
	g, err := graph.New(nil, []graph.Node{
		{ID: "a#x", Kind: graph.Section, Name: "X", Sources: []graph.Position{at("a.md", 1)}},
		{ID: "b#y", Kind: graph.Section, Name: "Y", Sources: []graph.Position{at("b.md", 1)}},
		{ID: "b#z", Kind: graph.Section, Name: "Z", Parent: "b#y", Sources: []graph.Position{at("b.md", 9)}},
		{ID: "R", Kind: graph.Requirement, Statement: "r", Parent: "a#x", Sources: []graph.Position{at("a.md", 2), at("b.md", 5), at("a.md", 7)}},
		{ID: "R2", Kind: graph.Requirement, Statement: "r", Parent: "a#x", Sources: []graph.Position{at("a.md", 8)}},
		{ID: "C", Kind: graph.Constraint, Statement: "c", Parent: "a#x", Sources: []graph.Position{at("a.md", 3)},
			Edges: edges{graph.Constrains: {"R"}, graph.Conflicts: {"R"}, graph.References: {"b#z", "f"}}},
		{ID: "G", Kind: graph.Section, Name: "G", Parent: "a#x", Sources: []graph.Position{at("a.md", 4)}},
		{ID: "G/a", Kind: graph.Invariant, Statement: "g", Parent: "G", Sources: []graph.Position{at("a.md", 4)}},
		{ID: "f", Kind: graph.Function, Edges: edges{graph.Fulfills: {"R"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	text, notes := mustWrite(t, g)
	s, clause := parseSample(t, text), hash("a.md", "a#x")
	r, c := hash("REQUIREMENT", "r", clause), hash("CONSTRAINT", "c", clause)
	x, z := hash("CONTEXT", "X", clause), hash("CONTEXT", "Z", hash("b.md", "b#z"))
	if want := []string{clause, hash("b.md", "b#y")}; len(s.Nodes) != 7 || !slices.Equal(s.Nodes[r].Clauses, want) || !slices.Equal(s.Provenance[r], want) || s.Nodes[r].Parent != x {
		t.Errorf("nodes, clauses or parent are wrong:\n%s", text)
	}
	if part := s.Nodes[hash("INVARIANT", "g", clause)]; part.Parent != hash("CONTEXT", "G", clause) {
		t.Errorf("the part of a labelled sentence is %v", part)
	}
	for id, want := range map[string]map[string]string{c: {r: "constrains", z: "relates_to"}, r: {c: "relates_to"}, z: {c: "relates_to"}} {
		if got := s.Nodes[id]; !reflect.DeepEqual(got.Types, want) || len(got.Links) != len(want) {
			t.Errorf("links of %q: %v and %v", got.Statement, got.Links, got.Types)
		}
	}
	for _, want := range []string{`nor sections: 1, such as "f"`, `"conflicts" weakened`, `"references" weakened`, `node: 1, such as "C -> f"`, "more telling", `clause: 1, such as "R2"`, "stable ID"} {
		if !strings.Contains(notes, want) {
			t.Errorf("the notes lack %s:\n%s", want, notes)
		}
	}
	if again, _ := mustWrite(t, mustRead(t, text)); !bytes.Equal(again, text) {
		t.Errorf("read and written again:\n%s", again)
	}
}

func TestCodeAloneIsRefused(t *testing.T) {
	g, err := graph.New(nil, []graph.Node{{ID: "f", Kind: graph.Function}})
	if err == nil {
		_, _, err = Write(g)
	}
	if schemas.CodeOf(err) != schemas.CodeNotEncodable {
		t.Errorf("got %v", err)
	}
}

func FuzzReadWrite(f *testing.F) {
	f.Add([]byte(odd))
	f.Add([]byte(`{"nodes":{},"provenance":{}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		g, err := Read(text)
		if err != nil {
			if schemas.CodeOf(err) == "" {
				t.Fatalf("%v has no code", err)
			}
			return
		}
		written, _ := mustWrite(t, g)
		got, want := content(t, written), content(t, text)
		if _, ok := want[provenanceKey]; !ok {
			delete(got, provenanceKey)
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %s", written)
		}
	})
}

func TestACycleOfParentsIsCutAndWrittenBack(t *testing.T) {
	var nodes []string
	for _, pair := range []string{"db", "cb", "bc", "aa"} {
		id, parent := pair[:1], pair[1:]
		nodes = append(nodes, `"`+id+`":{"canon_id":"`+id+`","type":"CONTEXT","statement":"s","source_clause_ids":[],"parent_canon_id":"`+parent+`"}`)
	}
	text := []byte(`{"nodes":{` + strings.Join(nodes, ",") + `},"provenance":{}}`)
	g := mustRead(t, text)
	for id, parent := range map[string]string{"a": "", "b": "", "c": "b", "d": "b"} {
		if n := g.Node(id); n.Parent != parent || (len(n.Diagnostics) == 1) != (parent == "") {
			t.Errorf("%s has the parent %q and %v", id, n.Parent, n.Diagnostics)
		}
	}
	if written, _ := mustWrite(t, g); !reflect.DeepEqual(content(t, written), content(t, text)) {
		t.Errorf("got %s", written)
	}
}

func TestAnyClauseMayGiveTheID(t *testing.T) {
	id := canonID(graph.Context, "s", "second")
	for clauses, want := range map[string]int{`"first","second"`: 0, `"first","third"`: 1} {
		g := mustRead(t, []byte(`{"nodes":{"`+id+`":{"canon_id":"`+id+`","type":"CONTEXT","statement":"s","source_clause_ids":[`+clauses+`]}}}`))
		if got := g.Nodes[0].Diagnostics; len(got) != want {
			t.Errorf("%s gives %v", clauses, got)
		}
	}
}
