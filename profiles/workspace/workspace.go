// Package workspace keeps sources current, and projects, searches, resolves and
// verifies over them. The command, the HTTP service and the MCP tools each call
// it, and add only their protocol.
//
// A [Workspace] follows edits. A [Snapshot] is its sources at one moment, and
// gives views. [Texts] remembers the texts that were shown, for their handles.
package workspace

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/schemas"
)

// Options says how sources are read. The zero value serves.
type Options struct {
	Load load.Options
	// Timeout bounds one reading of the sources, unless it is zero.
	Timeout time.Duration
	// OnFailure, if not nil, hears of each reading that fails.
	OnFailure func(error)
}

// Loader returns a graph as it is now. It never runs twice at once.
type Loader func(context.Context) (*graph.Graph, error)

// Workspace is a set of sources that give one graph. It is safe for concurrent use.
//
// Callers share a reading only if it begins after they arrived, since an earlier
// one may miss their edit. If A starts a reading, and B and C arrive during it,
// B and C share the next. A reading outlives its callers, so one who gives up on
// a slow source finds the work done when it asks again.
type Workspace struct {
	// sources is nil if the graph comes from the caller's own Loader.
	sources []string
	opts    Options
	load    Loader
	life    context.Context
	end     context.CancelFunc
	// turn is full for the length of a reading.
	turn chan struct{}

	mu sync.Mutex
	// next is the reading that has not begun, if anyone waits for one.
	next *reading
	// remembered holds the first revision and the latest ones, oldest first.
	remembered []Snapshot
	// past holds the sources at the git revisions that were asked for last, the latest at the end.
	past []*Workspace
}

type reading struct {
	done  chan struct{}
	graph *graph.Graph
	err   error
}

// Open returns a workspace of folders, files and Go patterns, as [load.Load] takes them.
// It reads nothing yet.
func Open(sources []string, opts Options) *Workspace {
	sources = append([]string{}, sources...)
	w := New(load.NewLoader(sources, opts.Load).Load)
	w.sources, w.opts = sources, opts
	return w
}

// New returns a workspace whose graph the caller makes. The loader runs for
// each [Workspace.Current], so it should keep what has not changed.
func New(loader Loader) *Workspace {
	life, end := context.WithCancel(context.Background())
	return &Workspace{load: loader, life: life, end: end, turn: make(chan struct{}, 1)}
}

// Close ends a reading that is under way. Later ones fail.
func (w *Workspace) Close() { w.end() }

// Prefetch starts a reading and does not wait for it.
func (w *Workspace) Prefetch() { w.join() }

// Current returns the sources with every edit that was made before the call.
func (w *Workspace) Current(ctx context.Context) (Snapshot, error) {
	r := w.join()
	select {
	case <-ctx.Done():
		return Snapshot{}, ctx.Err()
	case <-r.done:
		return Snapshot{r.graph}, r.err
	}
}

func (w *Workspace) join() *reading {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.next == nil {
		w.next = &reading{done: make(chan struct{})}
		go w.run(w.next)
	}
	return w.next
}

func (w *Workspace) run(r *reading) {
	defer close(r.done)
	w.turn <- struct{}{}
	defer func() { <-w.turn }()
	w.mu.Lock()
	w.next = nil
	w.mu.Unlock()

	r.graph, r.err = w.read()
	if r.err != nil && w.life.Err() == nil && w.opts.OnFailure != nil {
		w.opts.OnFailure(r.err)
	}
}

func (w *Workspace) read() (g *graph.Graph, err error) {
	// No caller can recover from a panic on this goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = schemas.Errorf(schemas.CodeInternal, "reading the sources failed, which is a bug in Pith: %.200v", cause)
		}
	}()
	ctx := w.life
	if w.opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, w.opts.Timeout)
		defer cancel()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return w.load(ctx)
}

// At returns the workspace's sources as a commit has them. revision is git:REVISION, and
// may come from a client: it names no path, and reaches git only as data.
func (w *Workspace) At(ctx context.Context, revision string) (Snapshot, error) {
	const mostKept = 4
	if w.sources == nil || !load.IsRevision(revision) {
		return Snapshot{}, schemas.Errorf(schemas.CodeUnknownSource, "%.80q is no git:REVISION of this source", revision)
	}
	sources := load.Older(w.sources, []string{revision})
	w.mu.Lock()
	at := slices.IndexFunc(w.past, func(old *Workspace) bool { return slices.Equal(old.sources, sources) })
	if at < 0 {
		old := Open(sources, Options{Load: w.opts.Load, Timeout: w.opts.Timeout})
		old.life = w.life
		w.past = append(w.past[max(len(w.past)+1-mostKept, 0):], old)
		at = len(w.past) - 1
	}
	old := w.past[at]
	w.mu.Unlock()
	return old.Current(ctx)
}

// mostRemembered bounds the graphs that a workspace keeps for diffs.
const mostRemembered = 8

// Remember keeps a snapshot as the older side of later diffs. The first stays, and so do the latest seven.
func (w *Workspace) Remember(s Snapshot) {
	w.mu.Lock()
	defer w.mu.Unlock()
	at := slices.IndexFunc(w.remembered, func(old Snapshot) bool { return old.Revision() == s.Revision() })
	switch {
	case at == 0:
		return
	case at > 0:
		w.remembered = slices.Delete(w.remembered, at, at+1)
	case len(w.remembered) == mostRemembered:
		w.remembered = slices.Delete(w.remembered, 1, 2)
	}
	w.remembered = append(w.remembered, s)
}

// Remembered lists what [Workspace.Remember] has kept, oldest first.
func (w *Workspace) Remembered() []Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.remembered)
}
