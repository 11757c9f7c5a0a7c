package load

import (
	"context"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/golang"
	"github.com/pith/pith/graph/internal/sums"
	"github.com/pith/pith/graph/languages"
)

// The indexes of the producers. That of Go also takes sources that name no file.
const (
	goProducer = iota
	languagesProducer
)

// addProducers lists the producers, in the order in which they are offered a file.
func (l *Loader) addProducers() {
	l.code = &goCode{opts: l.opts, Producer: golang.Producer{Dir: l.opts.Dir, Build: l.opts.Build, IsResident: l.opts.IsResident}}
	l.specs = &markdown{opts: l.opts}
	l.producers = []*producer{
		goProducer:        {Producer: l.code, watchesItself: true},
		languagesProducer: {Producer: new(languages.Producer)},
		{Producer: l.specs},
	}
}

// producer is a producer with its last result.
type producer struct {
	graph.Producer
	// watchesItself is set for one that reads more than it claims, such as dependencies.
	// It is asked every time, and returns the same pointer while nothing has changed.
	watchesItself bool

	// graph was made from files.
	files []version
	graph *graph.Graph
}

// version is a file with one content.
type version struct {
	file graph.File
	sum  sums.Sum
}

func versionsOf(files []graph.File, memory *sums.Memory) []version {
	versions := make([]version, len(files))
	for i, file := range files {
		versions[i] = version{file, memory.Of(file.Path)}
	}
	return versions
}

// current returns the graph of the claimed files, and asks the producer only if they have changed.
func (p *producer) current(ctx context.Context, in graph.Input, memory *sums.Memory) (*graph.Graph, error) {
	if p.watchesItself {
		return p.Load(ctx, in)
	}
	if len(in.Files) == 0 {
		return nil, nil //nolint:nilnil // No files give no graph.
	}
	files := versionsOf(in.Files, memory)
	if slices.Equal(files, p.files) {
		return p.graph, nil
	}
	g, err := p.Load(ctx, in)
	if err != nil {
		return nil, err
	}
	p.files, p.graph = nil, g
	// A file that changed meanwhile may have been read in either state.
	if slices.Equal(files, versionsOf(in.Files, memory)) {
		p.files = files
	}
	return g, nil
}
