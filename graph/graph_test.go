package graph_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/graphtest"
	"github.com/pith/pith/schemas"
)

func build(t *testing.T, nodes ...graph.Node) *graph.Graph {
	t.Helper()
	g, err := graph.New([]graph.Origin{{Producer: "t/1"}}, nodes)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func merge(t *testing.T, graphs ...*graph.Graph) *graph.Graph {
	t.Helper()
	g, err := graph.Merge(graphs...)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func full() graph.Node {
	return graph.Node{
		ID: "a", Kind: "k", Name: "n", Parent: "p", Aliases: []string{"l"}, Exported: true, TestOnly: true,
		Signature: "s", Doc: "d", Statement: "t", Strength: "may", Confidence: 0.5, Tags: []string{"y", "x"},
		Contracts: []graph.Contract{{Kind: "build", Text: "c", Key: "K"}}, Effects: []string{"e"},
		Ownership:   []graph.Ownership{{Name: "o", Mode: "m"}},
		Diagnostics: []graph.Diagnostic{{Code: "C", Message: "M", File: "F", Line: 2}},
		Sources:     []graph.Position{{File: "f", Line: 300, Bytes: [2]int{1, 2}}},
		Body:        "b", Fingerprint: "g", Anchor: "h", Extra: json.RawMessage(`{ "z": "\u003c" }`),
		Edges: map[graph.Relation][]string{graph.Uses: {"v", "u"}, graph.Calls: {"w"}},
	}
}

// The bytes are written out from docs/graph.md.
func TestKnownRevision(t *testing.T) {
	sum := sha256.Sum256([]byte("\x0dpith.graph.v1" + "\x01" + "\x03t/1\x00\x00\x00\x00\x00\x00" +
		"\x01a\x01k\x01n\x01p\x01s\x01d\x01t\x03may\x01b\x01g\x01h\x09{\"z\":\"<\"}" +
		"\x05" + "\x80\x80\x80\x80\x80\x80\x80\xf0\x3f" +
		"\x01\x01l" + "\x02\x01x\x01y" + "\x01\x01e" +
		"\x01\x05build\x01c\x01K" + "\x01\x01o\x01m" + "\x01\x01C\x01M\x01F\x02" + "\x01\x01f\xac\x02" +
		"\x02" + "\x05calls\x01\x01w" + "\x04uses\x02\x01u\x01v"))
	if got, want := build(t, full()).Revision, hex.EncodeToString(sum[:16]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryFieldIsInTheRevisionAndTheSchema(t *testing.T) {
	placed := func() graph.Node {
		n := full()
		n.Status, n.Lines = "draft", []graph.Line{{Number: 1, Depth: 1, Mark: "-", Text: "x", Label: "R", Nodes: []string{"a"}}}
		return n
	}
	whole := build(t, placed())
	graphtest.Check(t, whole)
	for i := 2; i < reflect.TypeFor[graph.Node]().NumField(); i++ {
		n := placed()
		if field := reflect.ValueOf(&n).Elem().Field(i); field.Kind() == reflect.Bool {
			field.SetBool(!field.Bool())
		} else {
			field.SetZero()
		}
		g := build(t, n)
		if graphtest.Check(t, g); g.Revision == whole.Revision {
			t.Errorf("the revision does not cover %s", reflect.TypeFor[graph.Node]().Field(i).Name)
		}
	}
	moved := placed()
	if moved.Sources[0].Bytes[1]++; build(t, moved).Revision != whole.Revision {
		t.Error("the revision covers a range of bytes")
	}
	if graphtest.Validate(t, "graph.schema.json", bytes.Replace(graphtest.Check(t, whole), []byte(`"doc"`), []byte(`"docs"`), 1)) == nil {
		t.Error("the schema accepts an unknown member of a node")
	}
}

func TestOrderDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ids := rapid.SliceOfDistinct(rapid.StringN(1, 3, -1), rapid.ID).Draw(r, "ids")
		var revisions [2]string
		for i := range revisions {
			shuffled := func() []string { return slices.Clone(rapid.Permutation(ids).Draw(r, "order")) }
			var nodes []graph.Node
			for _, id := range shuffled() {
				nodes = append(nodes, graph.Node{ID: id, Kind: graph.Type, Effects: shuffled(), Edges: map[graph.Relation][]string{graph.Uses: shuffled()}})
			}
			cut := rapid.IntRange(0, len(nodes)).Draw(r, "cut")
			g := merge(t, build(t, nodes[cut:]...), build(t, nodes[:cut]...))
			if revisions[i] = g.Revision; slices.ContainsFunc(ids, func(id string) bool { return g.Node(id) == nil }) {
				r.Fatal("a node is missing")
			}
		}
		if revisions[0] != revisions[1] {
			r.Fatalf("got %v", revisions)
		}
	})
}

func TestSharedIDs(t *testing.T) {
	held, stub := build(t, full()), build(t, graph.Node{ID: "a", Kind: "k", External: true})
	for _, g := range []*graph.Graph{merge(t, held, stub), merge(t, stub, held), merge(t, held, held)} {
		if g.Revision != held.Revision {
			t.Errorf("got %v", g)
		}
	}
	if _, err := graph.Merge(held, build(t, graph.Node{ID: "a", Kind: "k"})); schemas.CodeOf(err) != schemas.CodeDuplicateID {
		t.Errorf("got %v", err)
	}
}

func TestClaims(t *testing.T) {
	code := build(t, graph.Node{ID: "f", Kind: graph.Function, Edges: map[graph.Relation][]string{graph.Fulfills: {"R1"}}})
	spec := build(t, graph.Node{ID: "r", Kind: graph.Requirement, Aliases: []string{"R1"}})
	both := merge(t, code, spec)
	graphtest.Want(t, both, `{"id":"f","edges":{"fulfills":["r"]},"diagnostics":null}`)
	graphtest.Want(t, code, `{"id":"f","edges":{"fulfills":["R1"]},"diagnostics":[{"code":"unknown-requirement","message":"no source has the requirement \"R1\""}]}`)
	graphtest.Check(t, code)
	graphtest.Check(t, both)
}

func TestTextThatJSONCannotHold(t *testing.T) {
	const bad = "x\xff"
	n := graph.Node{
		ID: bad, Kind: bad, Body: bad, Fingerprint: bad, Ownership: []graph.Ownership{{Name: bad, Mode: bad}},
		Diagnostics: []graph.Diagnostic{{Code: bad}}, Edges: map[graph.Relation][]string{graph.Uses: {bad}},
	}
	g, err := graph.New([]graph.Origin{{Producer: "t/1", Revision: bad, Build: graph.Build{Tags: bad}}}, []graph.Node{n})
	if err != nil {
		t.Fatal(err)
	}
	graphtest.Check(t, g)
}

func TestTheOrderOfExtraMembersDoesNotMatter(t *testing.T) {
	const want = `{"a":[{"x":1.50,"y":12345678901234567890}],"b":null}`
	g := build(t, graph.Node{ID: "a", Kind: "k", Extra: json.RawMessage(`{"b":null,"a":[{"y":12345678901234567890,"x":1.50}]}`)})
	if got := string(g.Nodes[0].Extra); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRead(t *testing.T) {
	saved := graphtest.Check(t, build(t, full()))
	var indented bytes.Buffer
	if err := json.Indent(&indented, saved, "", "\t"); err != nil {
		t.Fatal(err)
	}
	edit := func(from, to string) string { return strings.ReplaceAll(indented.String(), from, to) }
	for text, want := range map[string]schemas.Code{
		edit("\n", "\r\n"):                             "",
		edit(`\u003c`, `<`):                            "",
		edit(`"z"`, `"\u007a"`):                        "",
		edit(`"nodes"`, `"profile":"full","nodes"`):    "",
		edit(`"b"`, `"B"`):                             schemas.CodeBadGraph,
		edit(`"t/1"`, `"t/2"`):                         schemas.CodeBadGraph,
		edit(`"b"`, `1`):                               schemas.CodeBadGraph,
		edit(`"id"`, `"di"`):                           schemas.CodeBadGraph,
		edit(`.v1`, `.v2`):                             schemas.CodeUnknownVersion,
		`{"schema":"pith.graph.v2","nodes":{"new":1}}`: schemas.CodeUnknownVersion,
		string(saved[:40]):                             schemas.CodeBadGraph,
		`{}`:                                           schemas.CodeBadGraph,
	} {
		if _, err := graph.Read([]byte(text)); schemas.CodeOf(err) != want || want == "" && err != nil {
			t.Errorf("got %v, want %q for %s", err, want, text)
		}
	}
}

func TestTheOrderOfFilesThatDifferOnlyInTheirDigestsDoesNotMatter(t *testing.T) {
	unread := func(digest string) *graph.Graph {
		g, err := graph.New([]graph.Origin{{Producer: "t/1", Files: []graph.Text{{Name: "b.rb", Digest: digest}}}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	if a, b := merge(t, unread("1"), unread("2")), merge(t, unread("2"), unread("1")); a.Revision != b.Revision {
		t.Errorf("the revisions are %s and %s", a.Revision, b.Revision)
	}
}
