// Package load recognises sources by what they are, and makes one graph of them.
package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/golang"
	"github.com/pith/pith/graph/internal/document"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

// Options says where and how to read sources.
type Options struct {
	// Dir is the folder that relative paths and Go patterns start from; the working directory if empty.
	Dir string
	// Build and CacheDir are those of [golang.Options].
	Build    graph.Build
	CacheDir string
	// Spec is for Markdown sources, which are built together.
	Spec spec.Options
	// Coverage, if set, receives what became of their sentences.
	Coverage *spec.Coverage
	// Limits bounds each file and each projection.
	Limits schemas.Limits
	// Stdin is the source "-"; [os.Stdin] if nil.
	Stdin io.Reader
}

// Load returns the merged graph of sources, whatever their order. A source is a
// folder, a file, a Go pattern or "-"; docs/graph.md lists what a file may hold.
// An error names its source, and wraps a [*schemas.Error] unless ctx has ended.
func Load(ctx context.Context, sources []string, opts Options) (*graph.Graph, error) {
	if len(sources) == 0 {
		return nil, unknown("no source was given")
	}
	var graphs []*graph.Graph
	var names, goSources []string
	markdown := specifications{}
	for _, source := range sources {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if slices.Contains(names, nameOf(source)) {
			continue
		}
		names = append(names, nameOf(source))
		if source != "" && source != input.Stdin {
			if ok, err := markdown.add(opts.path(source)); err != nil {
				return nil, named(err, source)
			} else if ok {
				continue
			}
		}
		switch g, err := opts.read(source); {
		case errors.Is(err, errGo):
			goSources = append(goSources, source)
		case err != nil:
			return nil, named(err, nameOf(source))
		default:
			graphs = append(graphs, g)
		}
	}
	if len(goSources) > 0 {
		g, err := golang.Load(ctx, goSources, golang.Options{Dir: opts.Dir, Build: opts.Build, CacheDir: opts.CacheDir})
		if err != nil {
			return nil, opts.explainGo(err, goSources)
		}
		graphs = append(graphs, g)
	}
	if len(markdown) > 0 {
		g, coverage, err := markdown.build(ctx, opts)
		if err != nil {
			return nil, err
		}
		if graphs = append(graphs, g); opts.Coverage != nil {
			*opts.Coverage = coverage
		}
	}
	g, err := merge(graphs)
	if err != nil {
		return nil, named(err, names...)
	}
	return g, nil
}

// errGo says that a source is for the Go producer, which takes all of its sources at once.
var errGo = errors.New("a Go source")

func nameOf(source string) string {
	switch source {
	case input.Stdin:
		return "standard input"
	case "":
		return `""`
	}
	return source
}

func named(err error, names ...string) error {
	return fmt.Errorf("%s: %w", strings.Join(names, ", "), err)
}

func unknown(format string, args ...any) error {
	return document.Refuse(schemas.CodeUnknownSource, format, args...)
}

func (o Options) path(source string) string {
	if o.Dir == "" || filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(o.Dir, source)
}

func (o Options) read(source string) (*graph.Graph, error) {
	if source == input.Stdin {
		data, err := o.readStdin()
		if err != nil {
			return nil, err
		}
		return recognise(data, "", o.Limits)
	}
	if source == "" {
		return nil, unknown("the name of a source is empty")
	}
	switch info, err := os.Stat(o.path(source)); {
	case err == nil && info.IsDir(), err != nil && mayBePattern(source):
		return nil, errGo
	case errors.Is(err, fs.ErrNotExist):
		return nil, unknown("there is no such file or folder")
	case err != nil:
		return nil, input.IOError(err)
	}
	data, err := input.Either(o.path(source), o.Limits)
	if err != nil {
		return nil, err
	}
	return recognise(data, filepath.Base(source), o.Limits)
}

func (o Options) readStdin() ([]byte, error) {
	if o.Stdin == nil {
		return input.Either(input.Stdin, o.Limits)
	}
	limit := o.Limits.Effective().ViewBytes
	data, err := io.ReadAll(io.LimitReader(o.Stdin, int64(limit)+1))
	if err != nil {
		return nil, input.IOError(err)
	}
	if len(data) > limit {
		return nil, document.Refuse(schemas.CodeViewTooLarge, "the input is larger than the limit of %d bytes", limit)
	}
	return data, nil
}

// mayBePattern tells an import path or a wildcard from the name of a file that is missing.
func mayBePattern(source string) bool {
	first, _, nested := strings.Cut(filepath.ToSlash(source), "/")
	switch extension := strings.ToLower(path.Ext(source)); {
	case strings.HasPrefix(source, "-"):
		return false
	case strings.Contains(source, "..."):
		return true
	case first == "", first[0] == '.', filepath.IsAbs(source), strings.ContainsAny(source, ` \*?:`):
		return false
	case slices.Contains([]string{".json", ".jsonl", ".spx", ".pith", ".txt", ".bin", ".yaml", ".yml"}, extension), isMarkdown(source):
		return false
	case extension == ".go":
		// As in github.com/nats-io/nats.go.
		return nested && strings.Contains(first, ".")
	}
	return true
}

// explainGo names the source at fault, and allows for a pattern that was meant as a file.
func (o Options) explainGo(err error, sources []string) error {
	at := slices.IndexFunc(sources, func(source string) bool { return strings.Contains(err.Error(), strconv.Quote(source)) })
	if at < 0 {
		return named(err, sources...)
	}
	source := sources[at]
	if schemas.CodeOf(err) != schemas.CodeUnknownSource || strings.Contains(source, "...") {
		return named(err, source)
	}
	info, absent := os.Stat(o.path(source))
	switch first, _, nested := strings.Cut(source, "/"); {
	case absent == nil && info.IsDir() && mayBePattern(source):
		err = unknown("the folder holds no Go package")
	// For a module's path, the go command says what to fetch.
	case absent != nil && (!nested || !strings.Contains(first, ".")):
		err = unknown("there is no such file or folder, nor such a Go package")
	}
	return named(err, source)
}

// merge gives the tools of all lists, which are the pages or the servers of one client, to one agent.
func merge(graphs []*graph.Graph) (*graph.Graph, error) {
	if len(graphs) == 1 {
		return graphs[0], nil
	}
	var origins []graph.Origin
	var nodes []graph.Node
	for _, g := range graphs {
		origins, nodes = append(origins, g.Origins...), append(nodes, g.Nodes...)
	}
	var holders []*graph.Node
	var tools []string
	var diagnostics []graph.Diagnostic
	for i := range nodes {
		if n := &nodes[i]; n.ID == document.ToolListID && n.Kind == graph.Agent {
			holders, tools, diagnostics = append(holders, n), append(tools, n.Edges[graph.Uses]...), append(diagnostics, n.Diagnostics...)
		}
	}
	for _, n := range holders {
		edges := map[graph.Relation][]string{}
		maps.Copy(edges, n.Edges)
		edges[graph.Uses] = slices.Clone(tools)
		n.Edges, n.Diagnostics = edges, diagnostics
	}
	return graph.New(origins, nodes)
}
