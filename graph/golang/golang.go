// Package golang builds the graph of Go code. docs/go.md says what the graph holds.
//
// Patterns are sorted into queries, one for each module or workspace. The go
// command lists a query's packages and compiles nothing. All their files are
// parsed, each declaration gets its ID, and go/types checks the function bodies
// of only the packages that were asked for.
package golang

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/schemas"
)

const producer = "go/1"

// Options say how to read Go code.
type Options struct {
	// Dir is where patterns are resolved; "" is the working directory.
	Dir string
	// Build is the build context. An empty GOOS, GOARCH or Tags takes the go command's. Go is ignored.
	Build graph.Build
	// CacheDir is where graphs are kept between calls; "" means no cache.
	CacheDir string
}

// PatternError says which pattern could not be read.
type PatternError struct {
	Pattern string
	// Err wraps a [*schemas.Error], whose cause quotes the pattern where that helps.
	Err error
}

// Error returns the cause.
func (e *PatternError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *PatternError) Unwrap() error { return e.Err }

// Load returns the graph of the packages that the patterns name, with their tests.
// A pattern is one of the go command's, a .go file, or a folder with all below it.
// Code that does not compile gives a graph with diagnostics.
func Load(ctx context.Context, patterns []string, opts Options) (*graph.Graph, error) {
	queries, err := plan(ctx, patterns, opts)
	if err != nil {
		return nil, err
	}
	var graphs []*graph.Graph
	for _, q := range queries {
		g, err := q.load(ctx, opts.CacheDir)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		if len(g.Nodes) > 0 {
			graphs = append(graphs, g)
		}
	}
	if len(graphs) == 0 {
		build := queries[0].tool.build
		return nil, schemas.Errorf(schemas.CodeUnknownSource, "no Go package for %s/%s matches %q", build.GOOS, build.GOARCH, patterns)
	}
	return graph.Merge(graphs...)
}

// inParallel calls do with each item, on all processors.
func inParallel[T any](items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		group.Go(func() error { do(item); return nil })
	}
	_ = group.Wait()
}
