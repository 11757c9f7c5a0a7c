package load_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/graphtest"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/schemas"
)

func folder(t *testing.T, files map[string]string) load.Options {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return load.Options{Dir: dir, CacheDir: t.TempDir()}
}

func mustLoad(t *testing.T, opts load.Options, sources ...string) *graph.Graph {
	t.Helper()
	g, err := load.Load(t.Context(), sources, opts)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func fromStdin(t *testing.T, data []byte) *graph.Graph {
	t.Helper()
	return mustLoad(t, load.Options{Stdin: bytes.NewReader(data)}, "-")
}

func encode(t *testing.T, view []byte, opts codec.Options) []byte {
	t.Helper()
	projection, err := codec.Encode(view, opts)
	if err != nil {
		t.Fatal(err)
	}
	return projection
}

func inUTF16(text []byte, order binary.AppendByteOrder) (out []byte) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + string(text))) {
		out = order.AppendUint16(out, unit)
	}
	return out
}

func TestEveryFormOfASourceGivesOneGraph(t *testing.T) {
	for _, path := range []string{"../agent/testdata/manifest.json", "../agent/testdata/semaprax.json", "../semaprax/testdata/later.json"} {
		want := mustLoad(t, load.Options{}, path)
		saved := graphtest.Check(t, want)
		view := append([]byte(`{"profile":"full-graph",`), saved[1:]...)
		for _, text := range [][]byte{graphtest.File(t, path), saved, view} {
			wide := inUTF16(text, binary.LittleEndian)
			forms := [][]byte{
				text, wide, inUTF16(text, binary.BigEndian), encode(t, wide, codec.Options{}),
				[]byte("\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n")),
			}
			for _, encoding := range []schemas.Encoding{schemas.Text, schemas.Binary, schemas.SpxText, schemas.SpxBinary, schemas.SpxModelText} {
				forms = append(forms, encode(t, text, codec.Options{Encoding: encoding, Minify: true}))
			}
			for i, form := range forms {
				misnamed := mustLoad(t, folder(t, map[string]string{"x.go": string(form)}), "x.go")
				if fromStdin(t, form).Revision != want.Revision || misnamed.Revision != want.Revision {
					t.Errorf("form %d of %s gives another graph", i, path)
				}
			}
		}
	}
}

func TestCorpus(t *testing.T) {
	for _, file := range corpus.Files(t, "corpus/semaprax", "corpus/json") {
		_, err := load.Load(t.Context(), []string{file.Path}, load.Options{})
		isSource := strings.HasPrefix(file.Name, "semaprax/") || file.Name == "json/mcp-tools-kubernetes.json"
		if isSource != (err == nil) || err != nil && schemas.CodeOf(err) != schemas.CodeUnknownSource {
			t.Errorf("%s: %v", file.Name, err)
		}
	}
}

func TestMerging(t *testing.T) {
	opts := folder(t, map[string]string{
		"go.mod": "module example.com/m\n\ngo 1.22\n",
		"a/a.go": "/* One. */ package a\n\nfunc A() /* Two. */ {}\n",
		"b/b.go": "package b\n\nfunc B() {}\n",
		"docs/x": "",
		"one":    `{"tools":[{"name":"x"}]}`,
		"two":    `[{"name":"y","inputSchema":{}}]`,
	})
	sources := []string{"one", "./a", "two", "example.com/m/b", "one"}
	g := mustLoad(t, opts, sources...)
	graphtest.Check(t, g)
	graphtest.Want(t, g, `{"id":"mcp","edges":{"uses":["mcp.x","mcp.y"]}}`)
	graphtest.Want(t, g, `{"id":"example.com/m/a.A","kind":"function"}`)
	graphtest.Want(t, g, `{"id":"example.com/m/b.B","kind":"function"}`)
	if slices.Reverse(sources); mustLoad(t, opts, sources...).Revision != g.Revision {
		t.Error("the order of sources matters")
	}
	if file := mustLoad(t, opts, "a/a.go"); !slices.ContainsFunc(file.Nodes, func(n graph.Node) bool { return n.Name == "A" }) {
		t.Errorf("a Go file gives %v", file)
	}
	if _, err := load.Load(t.Context(), []string{"docs"}, opts); err == nil || !strings.HasPrefix(err.Error(), "docs: the folder holds no Go") {
		t.Errorf("a folder without Go gives %v", err)
	}
	for _, missing := range []string{"specs", "out/stock.graph"} {
		if _, err := load.Load(t.Context(), []string{"./a", missing}, opts); err == nil || !strings.HasPrefix(err.Error(), missing+": there is no such file or folder") {
			t.Errorf("%s: got %v", missing, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	view := encode(t, []byte(`{"nodes":[]}`), codec.Options{Binding: schemas.Binding{Profile: "api-surface"}})
	for _, c := range []struct {
		content string
		code    schemas.Code
		says    string
	}{
		{" \n", schemas.CodeEmptyInput, "empty"},
		{"// Stock.\nmodule shop.stock;\n", schemas.CodeUnknownSource, "semaprax graph"},
		{"package main\n", schemas.CodeUnknownSource, "ends in .go"},
		{string(view), schemas.CodeUnknownSource, `profile "api-surface"`},
		{`{"profile":"agent-definition","name":"a","tools":[]}`, schemas.CodeUnknownSource, `profile "agent-definition"`},
		{`{"a":1}`, schemas.CodeUnknownSource, "not a source"},
		{"{}\n{}\n", schemas.CodeUnknownSource, "line 2, column 1"},
		{"{\n \"é\": x}", schemas.CodeJSONSyntax, "line 2, column 7"},
		{"[1,\n]", schemas.CodeJSONComma, "line 1, column 3"},
		{"// Tools.\n[]", schemas.CodeJSONComment, "line 1, column 1"},
		{"{'a':1}", schemas.CodeJSONSingleQuote, "line 1, column 2"},
		{"[NaN]", schemas.CodeJSONNotFinite, "line 1, column 2"},
		{`{"schema":"pith.graph.v1","nodes":[`, schemas.CodeJSONTruncated, "line 1, column 36"},
		{"{\"schema\":\"pith.graph.v1\",\n\"nodes\":1}", schemas.CodeBadGraph, "line 2"},
		{strings.Repeat("[", 10001), schemas.CodeTooDeep, "nest"},
		{"```json\n{}\n```", schemas.CodeMarkdownFence, "fence"},
		{"\x1f\x8b\x08", schemas.CodeCompressed, "decompress"},
		{"{\"a\":\"\xe9\"}", schemas.CodeNotUnicode, "UTF-8"},
	} {
		_, err := load.Load(t.Context(), []string{"f"}, folder(t, map[string]string{"f": c.content}))
		if schemas.CodeOf(err) != c.code || !strings.HasPrefix(err.Error(), "f: ") || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%.40q: got %v, want %s and %q", c.content, err, c.code, c.says)
		}
	}
	for _, missing := range []string{"graph.json", "./pkg", "dir/main.go", "-x"} {
		_, err := load.Load(t.Context(), []string{missing}, folder(t, nil))
		if err == nil || err.Error() != missing+": there is no such file or folder [unknown-source]" {
			t.Errorf("%s: got %v", missing, err)
		}
	}
}

func TestLimit(t *testing.T) {
	const list = `{"tools":[]}`
	for limit, want := range map[int]schemas.Code{len(list) - 1: schemas.CodeViewTooLarge, len(list): "", len(list) + 1: ""} {
		for _, source := range []string{"-", "f"} {
			opts := folder(t, map[string]string{"f": list})
			opts.Limits.ViewBytes, opts.Stdin = limit, strings.NewReader(list)
			if _, err := load.Load(t.Context(), []string{source}, opts); schemas.CodeOf(err) != want {
				t.Errorf("%s within %d bytes: %v", source, limit, err)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte(`{"schema":"pith.graph.v1","revision":"","origins":[],"nodes":[{"id":"a","kind":"b","extra":{"c":"\u003c"}}]}`))
	f.Add([]byte("\ufeff// c\n{\"tools\":[],}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := load.Load(t.Context(), []string{"-"}, load.Options{Stdin: bytes.NewReader(data)}); err != nil && schemas.CodeOf(err) == "" {
			t.Fatalf("%v has no code", err)
		}
	})
}
