package mcp

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/schemas"
)

// keptRevisions bounds the graphs that a source keeps for candidate-diff.
const keptRevisions = 8

// source loads under the server's life and not a call's, so a client that gives
// up on a slow load finds the work done when it asks again.
type source struct {
	life context.Context
	load Loader
	// loading is held for the length of a load.
	loading sync.Mutex

	mu sync.Mutex
	// next has not started, so it will see every edit made before a call that joins it.
	next *loading
	// served holds the first revision and the latest ones, oldest first.
	served []*graph.Graph
}

type loading struct {
	done  chan struct{}
	graph *graph.Graph
	err   error
}

func (s *source) refresh() *loading {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = &loading{done: make(chan struct{})}
		go s.run(s.next)
	}
	return s.next
}

func (s *source) run(l *loading) {
	defer close(l.done)
	s.loading.Lock()
	defer s.loading.Unlock()
	s.mu.Lock()
	s.next = nil
	s.mu.Unlock()
	if l.err = s.life.Err(); l.err == nil {
		l.graph, l.err = unpanicked(func() (*graph.Graph, error) { return s.load(s.life) })
	}
}

// current returns the graph as it is now, unless the caller expects another revision.
func (s *source) current(ctx context.Context, expected string) (*graph.Graph, error) {
	l := s.refresh()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.done:
	}
	if l.err != nil {
		return nil, l.err
	}
	s.remember(l.graph)
	if expected != "" && newer(expected) != l.graph.Revision {
		return nil, schemas.Errorf(schemas.CodeStaleRevision, "the source is at revision %s, not %.80q, so what you read may be out of date; "+
			"call project again without a revision, and go by its result", l.graph.Revision, expected)
	}
	return l.graph, nil
}

// newer returns NEW from the revision OLD..NEW of a diff, and any other as it is.
func newer(revision string) string {
	if _, after, isDiff := strings.Cut(revision, ".."); isDiff {
		return after
	}
	return revision
}

func (s *source) remember(g *graph.Graph) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch at := slices.IndexFunc(s.served, func(old *graph.Graph) bool { return old.Revision == g.Revision }); {
	case at == 0:
		return
	case at > 0:
		s.served = slices.Delete(s.served, at, at+1)
	case len(s.served) == keptRevisions:
		s.served = slices.Delete(s.served, 1, 2)
	}
	s.served = append(s.served, g)
}

func (s *source) revisions() []*graph.Graph {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.served)
}

func (s *Server) sourceNames() []string { return slices.Sorted(maps.Keys(s.sources)) }

func (s *Server) source(name string) (*source, error) {
	names := s.sourceNames()
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	switch found := s.sources[name]; {
	case found != nil:
		return found, nil
	case len(names) == 0:
		return nil, schemas.Errorf(schemas.CodeUnknownSource, "this server was started without a source")
	case len(names) == 1:
		return nil, schemas.Errorf(schemas.CodeUnknownSource, "there is no source %.80q; leave source out", name)
	}
	return nil, schemas.Errorf(schemas.CodeUnknownSource, "there is no source %.80q; set source to one of %q", name, names)
}

// older returns the other side of a candidate-diff: a source, or a revision that one has served.
func (s *Server) older(ctx context.Context, of *source, against string) (*graph.Graph, error) {
	if named := s.sources[against]; named != nil {
		return named.current(ctx, "")
	}
	if against == "" && s.against != nil {
		return s.against.current(ctx, "")
	}
	var choices []string
	for _, g := range of.revisions() {
		if g.Revision == newer(against) {
			return g, nil
		}
		choices = append(choices, g.Revision)
	}
	advice := "set against to one of these revisions, oldest first: " + strings.Join(choices, ", ")
	if len(s.sources) > 1 {
		advice += "; or to the name of another source"
	}
	if against == "" {
		return nil, schemas.Errorf(schemas.CodeBadQuery, "candidate-diff needs something to compare against; %s", advice)
	}
	return nil, schemas.Errorf(schemas.CodeUnknownRevision, "this server does not hold %.80q; %s", against, advice)
}
