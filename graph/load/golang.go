package load

import (
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/golang"
	"github.com/pith/pith/schemas"
)

// errGo says that a source is for the Go producer, which takes all of its sources at once.
var errGo = errors.New("a Go source")

// goCode is the producer of Go, whose sources may also be patterns that name no file.
type goCode struct {
	opts    Options
	sources []string
	last    *graph.Graph
}

func (*goCode) Claims(name string) bool {
	return path.Ext(name) == ".go" || path.Base(name) == "go.mod" || path.Base(name) == "go.work"
}

func (*goCode) Enters(folder string) bool { return graph.IsOrdinaryFolder(folder) }

func (c *goCode) Load(ctx context.Context, in graph.Input) (*graph.Graph, error) {
	if len(c.sources) == 0 {
		return nil, nil //nolint:nilnil // No sources give no graph.
	}
	g, err := golang.Load(ctx, c.sources, golang.Options{Dir: c.opts.Dir, Build: c.opts.Build, CacheDir: in.CacheDir})
	if err != nil {
		return nil, c.explain(err)
	}
	if c.last == nil || c.last.Revision != g.Revision {
		c.last = g
	}
	return c.last, nil
}

// explain names the source at fault, and allows for a pattern that was meant as a file.
func (c *goCode) explain(err error) error {
	failure, ok := errors.AsType[*golang.PatternError](err)
	if !ok || !slices.Contains(c.sources, failure.Pattern) {
		return named(err, c.sources...)
	}
	source := failure.Pattern
	if schemas.CodeOf(err) != schemas.CodeUnknownSource || strings.Contains(source, "...") {
		return named(err, source)
	}
	_, absent := os.Stat(c.opts.path(source))
	first, _, nested := strings.Cut(source, "/")
	switch {
	case isFolder(c.opts.path(source)) && mayBePattern(source):
		err = unknown("the folder holds no Go package")
	// For a module's path, the go command says what to fetch.
	case absent != nil && (!nested || !strings.Contains(first, ".")):
		err = unknown("there is no such file or folder, nor such a Go package")
	}
	return named(err, source)
}
