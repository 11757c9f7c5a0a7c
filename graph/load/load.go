// Package load turns sources into one graph. It walks each folder once, hands every file to the
// [graph.Producer] that claims it, and merges the results.
package load

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/sums"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/schemas"
)

// Options says where and how to read sources.
type Options struct {
	// Dir is the folder that relative paths and Go patterns start from; the working directory if empty.
	Dir string
	// Build is the context in which Go code is read. What it leaves empty is the go command's.
	Build graph.Build
	// CacheDir is where producers keep results between processes; "" means no cache.
	CacheDir string
	// Spec is for Markdown sources, which are built together.
	Spec spec.Options
	// Coverage, if set, receives what became of their sentences.
	Coverage *spec.Coverage
	// Limits bounds each file and each projection.
	Limits schemas.Limits
	// Stdin is the source "-"; [os.Stdin] if nil.
	Stdin io.Reader
	// IsResident is for a [Loader] that is asked again and again. It keeps syntax and types in
	// memory, so that an edit costs a small part of a load.
	IsResident bool
	// OnSkip, if set, is told of whatever a source holds that is not read. A [Loader] tells each thing once.
	OnSkip func(graph.Skip)
}

func (o Options) path(source string) string {
	if o.Dir == "" || filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(o.Dir, source)
}

// SourceError says which sources could not be read.
type SourceError struct {
	// Sources are named as they were given, or are files within them.
	Sources []string
	// Err wraps a [*schemas.Error], unless the context has ended.
	Err error
}

// Error puts the sources before the cause.
func (e *SourceError) Error() string { return strings.Join(e.Sources, ", ") + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *SourceError) Unwrap() error { return e.Err }

func named(err error, sources ...string) error { return &SourceError{Sources: sources, Err: err} }

func unknown(format string, args ...any) error {
	return schemas.Errorf(schemas.CodeUnknownSource, format, args...)
}

// Load returns the merged graph of sources, whatever their order. A source is a
// folder, a file, a Go pattern, "-", or git:REVISION with an optional :PATH; docs/graph.md lists what a file may hold.
// An error names its source, and wraps a [*schemas.Error] unless ctx has ended.
func Load(ctx context.Context, sources []string, opts Options) (*graph.Graph, error) {
	return NewLoader(sources, opts).Load(ctx)
}

// Loader keeps the graph of some sources current, and after an edit redoes only what that can affect.
// It is safe for concurrent use.
type Loader struct {
	sources []string
	opts    Options

	// turn guards the rest.
	turn      chan struct{}
	sums      sums.Memory
	code      *goCode
	specs     *markdown
	producers []*producer
	documents map[string]parsed
	revisions []*revision
	// unwalked is the graph of what the walk skipped.
	unwalked *graph.Graph
	// merged was made from parts.
	parts  []*graph.Graph
	merged *graph.Graph
	told   map[graph.Skip]bool
}

// NewLoader returns a loader of sources, which are those of [Load]. It reads nothing yet.
func NewLoader(sources []string, opts Options) *Loader {
	l := &Loader{opts: opts, turn: make(chan struct{}, 1), documents: map[string]parsed{}, told: map[graph.Skip]bool{}}
	for _, source := range sources {
		if name, path, isRevision := cutRevision(source); isRevision {
			l.addRevision(name, path)
		} else if !slices.Contains(l.sources, source) {
			l.sources = append(l.sources, source)
		}
	}
	l.addProducers()
	return l
}

// Load returns the graph of the sources as they are now. While nothing that it
// was made from has changed, that is the same pointer, and costs little.
func (l *Loader) Load(ctx context.Context) (*graph.Graph, error) {
	if len(l.sources)+len(l.revisions) == 0 {
		return nil, unknown("no source was given")
	}
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	parts, err := l.workingParts(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range l.revisions {
		g, err := r.current(ctx, l.opts)
		if err != nil {
			return nil, err
		}
		parts = append(parts, g)
	}
	if !slices.Equal(parts, l.parts) {
		merged, err := graph.Merge(parts...)
		if err != nil {
			return nil, l.blameAll(err)
		}
		l.parts, l.merged = parts, merged
	}
	l.tell(l.merged.Skipped())
	return l.merged, nil
}

// workingParts returns the graphs of the sources that are no revisions.
func (l *Loader) workingParts(ctx context.Context) ([]*graph.Graph, error) {
	if len(l.sources) == 0 {
		return nil, nil
	}
	found, err := l.survey(ctx)
	if err != nil {
		return nil, err
	}
	parts := found.documents
	for i, p := range l.producers {
		g, err := p.current(ctx, found.inputs[i], &l.sums)
		if err != nil {
			return nil, err
		}
		if g != nil {
			parts = append(parts, g)
		}
	}
	if len(found.skipped) > 0 {
		g, err := skipGraph(found.skipped)
		if err != nil {
			return nil, err
		}
		if l.unwalked == nil || l.unwalked.Revision != g.Revision {
			l.unwalked = g
		}
		parts = append(parts, l.unwalked)
	}
	l.tell(found.ignored)
	if found.documents == nil && !slices.ContainsFunc(parts, func(g *graph.Graph) bool { return len(g.Nodes) > 0 }) {
		return l.withoutNodes(parts)
	}
	return parts, nil
}

// withoutNodes refuses sources that gave nothing, for the best reason that it knows.
func (l *Loader) withoutNodes(parts []*graph.Graph) ([]*graph.Graph, error) {
	for _, g := range parts {
		if skipped := g.Skipped(); len(skipped) > 0 {
			return nil, l.blameAll(unknown("nothing could be read; skipped %s", skipped[0]))
		}
	}
	if len(parts) == 0 {
		return nil, l.blameAll(unknown("nothing here is a source, which is %s", sorts))
	}
	return parts, nil
}

// skipGraph returns a graph that only names what was not read.
func skipGraph(skipped []graph.Skip) (*graph.Graph, error) {
	return graph.New([]graph.Origin{{Producer: "load/1", Skipped: skipped}}, nil)
}

func (l *Loader) blameAll(err error) error {
	var names []string
	for _, source := range l.sources {
		names = append(names, nameOf(source))
	}
	for _, r := range l.revisions {
		names = append(names, revisionPrefix+r.name)
	}
	return named(err, names...)
}

func (l *Loader) tell(skipped []graph.Skip) {
	for _, skip := range skipped {
		if l.opts.OnSkip != nil && !l.told[skip] {
			l.told[skip] = true
			l.opts.OnSkip(skip)
		}
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
