package golang

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pith/pith/graph"
)

const goMod = "-- go.mod --\nmodule m\n\ngo 1.24\n"

// write puts the files of a txtar archive in a folder, and returns the folder.
func write(t testing.TB, dir, archive string) string {
	t.Helper()
	for _, f := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(dir, f.Name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, f.Data, 0o644))
	}
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load also checks what holds for every graph.
func load(t *testing.T, opts Options, patterns ...string) *graph.Graph {
	t.Helper()
	g, err := Load(t.Context(), patterns, opts)
	must(t, err)
	for _, n := range g.Nodes {
		if n.Parent != "" && g.Node(n.Parent) == nil {
			t.Errorf("the parent of %s is no node", n.ID)
		}
		if n.Signature == "" || strings.Contains(n.Signature, "\n") {
			t.Errorf("the signature of %s is %q", n.ID, n.Signature)
		}
		for relation, targets := range n.Edges {
			for _, target := range targets {
				if relation != graph.Fulfills && g.Node(target) == nil {
					t.Errorf("%s %s %s, which is no node", n.ID, relation, target)
				}
			}
		}
	}
	if text := asJSON(t, g); strings.Contains(text, filepath.Base(filepath.Dir(t.TempDir()))) {
		t.Errorf("the graph names its folder: %s", text)
	}
	return g
}

func firstQuery(t testing.TB, opts Options, patterns ...string) *query {
	t.Helper()
	p := &Producer{Dir: opts.Dir}
	in, err := p.inputOf(t.Context(), patterns)
	must(t, err)
	planned, err := p.plan(t.Context(), in)
	must(t, err)
	return planned.queries[0]
}

func loadArchive(t *testing.T, archive string) *graph.Graph {
	t.Helper()
	return load(t, Options{Dir: write(t, t.TempDir(), archive)}, ".")
}

func asJSON[T any](t *testing.T, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	return string(data)
}

// expect compares one aspect of nodes with known answers.
func expect(t *testing.T, g *graph.Graph, aspect func(*graph.Node) string, want map[string]string) {
	t.Helper()
	for id, want := range want {
		if n := g.Node(id); n == nil {
			t.Errorf("no node %s among %s", id, ownIDs(g))
		} else if got := aspect(n); got != want {
			t.Errorf("%s:\n got %q\nwant %q", id, got, want)
		}
	}
}

func edges(relation graph.Relation) func(*graph.Node) string {
	return func(n *graph.Node) string { return strings.Join(n.Edges[relation], " ") }
}

func idsWhere(g *graph.Graph, keep func(graph.Node) bool) string {
	var ids []string
	for _, n := range g.Nodes {
		if keep(n) {
			ids = append(ids, n.ID)
		}
	}
	return strings.Join(ids, " ")
}

func ownIDs(g *graph.Graph) string {
	return idsWhere(g, func(n graph.Node) bool { return !n.External })
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
