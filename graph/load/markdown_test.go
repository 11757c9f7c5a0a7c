package load_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/schemas"
)

func TestMarkdownSources(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a/README.md":       "R-1: Hubs must sign each [lease](../b/terms.markdown).",
		"a/deep/rules.mdx":  "import X from 'x'\n\nHubs must log.",
		"a/.hidden/skip.md": "Hubs must hide.",
		"b/README.md":       "Hubs must log.",
		"b/terms.markdown":  "A lease is a lock that expires.",
		"c/empty.md":        "\n",
	} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	read := func(sources ...string) *graph.Graph {
		g, err := load.Load(t.Context(), sources, load.Options{Dir: dir})
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	both := read("a", "b")
	if other := read("b/", "a/deep/rules.mdx", "./a"); other.Revision != both.Revision {
		t.Error("the order of the sources, or a file given twice, changed the graph")
	}
	var statements []string
	for _, n := range both.Nodes {
		if n.Statement != "" {
			statements = append(statements, n.Statement)
		}
		if n.Kind == graph.Definition && !slices.Equal(n.Edges[graph.Defines], []string{"R-1"}) {
			t.Errorf("the definition leads to %q", n.Edges)
		}
	}
	if len(statements) != 4 || !slices.Equal(both.Node("R-1").Edges[graph.References], []string{"terms.md"}) {
		t.Errorf("statements %q, R-1 %+v", statements, both.Node("R-1"))
	}
	folder := read("a")
	for _, n := range read("a/deep/rules.mdx").Nodes {
		if folder.Node(n.ID) == nil {
			t.Errorf("the folder's graph lacks %s", n.ID)
		}
	}
	for source, want := range map[string]schemas.Code{"c": schemas.CodeEmptyInput, "missing.mdx": schemas.CodeUnknownSource} {
		if _, err := load.Load(t.Context(), []string{source}, load.Options{Dir: dir}); schemas.CodeOf(err) != want {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestAFolderOfPackagesWithAReadmeIsGo(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":           {Data: []byte("module m\n")},
		"cmd/README.md":    {Data: []byte("Tools must build.")},
		"cmd/tool/tool.go": {Data: []byte("package tool\n")},
	}); err != nil {
		t.Fatal(err)
	}
	if g, err := load.Load(t.Context(), []string{"cmd"}, load.Options{Dir: dir}); err != nil || g.Node("m/cmd/tool") == nil {
		t.Errorf("got %+v, %v", g, err)
	}
}
