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
	golang.Producer
	opts Options
	// isNamed says that some source is for Go alone. Otherwise its files were only found in folders.
	isNamed bool
	// unread stands for such files where they give no package.
	unread *graph.Graph
}

func (c *goCode) Load(ctx context.Context, in graph.Input) (*graph.Graph, error) {
	first := slices.IndexFunc(in.Files, func(file graph.File) bool { return path.Ext(file.Name) == ".go" })
	if !c.isNamed && first < 0 {
		return nil, nil //nolint:nilnil // No code gives no graph.
	}
	g, err := c.Producer.Load(ctx, in)
	refusal, _ := errors.AsType[*schemas.Error](err)
	switch {
	case err == nil:
		return g, nil
	case c.isNamed || refusal == nil || refusal.Code != schemas.CodeUnknownSource && !errors.Is(err, golang.ErrNoGo):
		return nil, c.explain(err, in.Sources)
	}
	// A stray Go file must not keep the rest of a folder from being read.
	skipped := []graph.Skip{{Path: in.Files[first].Name, Reason: refusal.Cause}}
	if c.unread == nil || !slices.Equal(c.unread.Skipped(), skipped) {
		c.unread, err = skipGraph(skipped)
		return c.unread, err
	}
	return c.unread, nil
}

// explain names the source at fault, and allows for a pattern that was meant as a file.
func (c *goCode) explain(err error, sources []string) error {
	failure, ok := errors.AsType[*golang.PatternError](err)
	if !ok || !slices.Contains(sources, failure.Pattern) {
		return named(err, sources...)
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
