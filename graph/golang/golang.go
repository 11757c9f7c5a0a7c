// Package golang builds the graph of Go code. docs/go.md says what the graph holds.
//
// Patterns are sorted into queries, one for each module or workspace. The go
// command lists a query's packages and compiles nothing. All their files are
// parsed, each declaration gets its ID, and go/types checks the function bodies
// of only the packages that were asked for.
package golang

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/walk"
)

const producer = "go/2"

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
	p := &Producer{Dir: opts.Dir, Build: opts.Build}
	in, err := p.inputOf(ctx, patterns)
	if err != nil {
		return nil, err
	}
	in.CacheDir = opts.CacheDir
	return p.Load(ctx, in)
}

// inputOf walks the folders among the patterns, as package load does for all its producers.
func (p *Producer) inputOf(ctx context.Context, patterns []string) (graph.Input, error) {
	paths := make([]string, len(patterns))
	for i, pattern := range patterns {
		paths[i] = pathOf(p.Dir, pattern)
	}
	ignored := walk.Ignores(ctx, paths)
	var trees []walk.Tree
	for i, path := range paths {
		if _, err := os.Stat(path); err != nil {
			continue
		}
		tree, err := walk.Source(ctx, path, []walk.Claimant{p}, ignored)
		if err != nil {
			return graph.Input{}, &PatternError{patterns[i], err}
		}
		trees = append(trees, tree)
	}
	in := walk.Inputs(walk.Root(p.Dir, trees), trees, 1, ignored)[0]
	in.Sources = patterns
	return in, nil
}

// pathOf returns the file or folder that a pattern names, if it names one.
func pathOf(dir, pattern string) string {
	path := filepath.FromSlash(strings.TrimSuffix(filepath.ToSlash(pattern), "/..."))
	if filepath.IsAbs(path) || path == "" {
		return path
	}
	return filepath.Join(dir, path)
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
