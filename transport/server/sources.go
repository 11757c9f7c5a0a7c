package server

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
)

const (
	maxLoadTime    = 5 * time.Minute
	defaultMatches = 20
	nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
)

// source is read anew for every request, so it follows edits. Requests share a
// reading only if it began after they arrived: an earlier one may miss their edit.
type source struct {
	read  func(context.Context) (*graph.Graph, error)
	begun atomic.Int64

	turn  chan struct{} // guards the rest
	graph *graph.Graph
	err   error
}

func newSource(read func(context.Context) (*graph.Graph, error)) *source {
	return &source{read: read, turn: make(chan struct{}, 1)}
}

func (s *source) current(ctx context.Context, w *workers) (*graph.Graph, error) {
	arrived := s.begun.Load()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, schemas.Errorf(schemas.CodeBusy, "the source is still being read; try again")
	}
	if s.begun.Load() > arrived {
		return s.graph, s.err
	}
	if err := w.take(ctx); err != nil {
		return nil, err
	}
	defer w.giveBack()
	// Others wait for this reading, so it outlives its own request.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxLoadTime)
	defer cancel()
	s.begun.Add(1)
	s.graph, s.err = s.read(ctx)
	return s.graph, s.err
}

func (s *service) openSources(ctx context.Context, named map[string][]string, opts load.Options) error {
	s.sources = map[string]*source{}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		paths := slices.Clone(named[name])
		if name == "" || name[0] == '.' || strings.Trim(name, nameCharacters) != "" {
			return schemas.Errorf(schemas.CodeBadSource, "%q cannot name a source: use letters, digits, _, - and, after the first, dots", name)
		}
		if len(paths) == 0 || slices.Contains(paths, "-") || slices.Contains(paths, "") {
			return schemas.Errorf(schemas.CodeBadSource, "the source %s needs files, folders or Go patterns, which can be read again", name)
		}
		s.sources[name] = newSource(func(ctx context.Context) (*graph.Graph, error) { return load.Load(ctx, paths, opts) })
		if _, err := s.sources[name].current(ctx, s.workers); err != nil {
			return fmt.Errorf("source %s: %w", name, err)
		}
	}
	return nil
}

func (s *service) sourceNames() []string {
	return append([]string{}, slices.Sorted(maps.Keys(s.sources))...)
}

func (x *exchange) graphOf(name string) (*graph.Graph, error) {
	source, ok := x.sources[name]
	if !ok {
		return nil, schemas.Errorf(schemas.CodeUnknownSource, "this server has no source %.80q; it has %q", name, x.sourceNames())
	}
	ctx, cancel := context.WithTimeout(x.request.Context(), x.timeout)
	defer cancel()
	g, err := source.current(ctx, x.workers)
	if code := schemas.CodeOf(err); err != nil && code != schemas.CodeBusy {
		// Whatever the code, the fault is not the request's.
		cause := strings.TrimSuffix(err.Error(), " ["+string(code)+"]")
		err = schemas.Errorf(cmp.Or(code, schemas.CodeBadSource), "the source %s cannot be read: %s", name, cause)
		return nil, withStatus{error: err, status: http.StatusInternalServerError}
	}
	return g, err
}

func (x *exchange) selection() (q profiles.Query, err error) {
	q = profiles.Query{
		Profile: profiles.Profile(x.query.Get("profile")), Goal: x.query.Get("goal"),
		Roots:     slices.DeleteFunc(x.query["root"], func(root string) bool { return root == "" }),
		Tokenizer: x.query.Get("tokenizer"), Direction: x.query.Get("direction"),
	}
	var faults [4]error
	q.Budget, faults[0] = x.count("budget")
	q.Depth, faults[1] = x.count("depth")
	q.MaxNodes, faults[2] = x.count("max_nodes")
	q.FullDocs, faults[3] = x.flag("full_docs", false)
	return q, cmp.Or(faults[:]...)
}

func (x *exchange) project() error {
	q, err := x.selection()
	if err != nil {
		return err
	}
	w, err := x.wish(media.Text, media.JSON, media.Binary)
	if err != nil {
		return err
	}
	opts := profiles.Options{Encoding: cmp.Or(w.as.Encoding(), profiles.JSON), NoLegend: !w.legend}
	g, err := x.graphOf(x.request.PathValue("name"))
	if against := x.query.Get("against"); err == nil && against != "" {
		opts.Against, err = x.graphOf(against)
	}
	if err != nil {
		return err
	}
	var v view
	var entry cache.Entry
	err = x.work(func() error {
		selected, err := profiles.Project(g, q, opts)
		if err != nil {
			return err
		}
		if len(selected.JSON) > x.limits.ViewBytes {
			return x.tooLarge("the selected view", x.limits.ViewBytes)
		}
		if err := x.claim(cap(selected.JSON)); err != nil {
			return err
		}
		v = view{selected.JSON, selected.Binding, schemas.Sum(selected.Binding, selected.JSON)}
		entry, err = x.represent(v, w)
		return err
	})
	if err != nil {
		return err
	}
	if x.keep(cache.Key{Digest: v.digest}, v.binding, v.json) {
		x.Header().Set("Content-Location", viewPath(v.digest))
	}
	x.sendFresh(w.as, v.digest, entry)
	return nil
}

type matches struct {
	Revision string           `json:"revision"`
	Total    int              `json:"total"`
	Matches  []profiles.Match `json:"matches"`
}

func (x *exchange) search() error {
	if _, err := x.negotiate(media.JSON); err != nil {
		return err
	}
	limit, err := x.count("limit")
	if err != nil {
		return err
	}
	g, err := x.graphOf(x.request.PathValue("name"))
	if err != nil {
		return err
	}
	found := matches{Revision: g.Revision}
	err = x.work(func() (err error) {
		found.Matches, found.Total, err = profiles.Search(g, x.query.Get("q"), cmp.Or(limit, defaultMatches))
		return err
	})
	if err != nil {
		return err
	}
	return sendJSON(x, http.StatusOK, found)
}
