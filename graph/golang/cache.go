package golang

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/store"
)

const maxCacheBytes = 512 << 20

type sum = [sha256.Size]byte

// receipt says what a graph was made from. An entry of the cache is a receipt and a graph, both in gob.
type receipt struct {
	Inputs inputs
	// Content is the digest of the inputs, and Listing that of the go command's answer.
	Content, Listing sum
}

// session keeps the graph of one query current.
type session struct {
	memory     *memory
	isResident bool

	// graph is nil unless it is known to be made from just what the receipt says.
	graph *graph.Graph
	made  receipt
	// The rest is what the graph was built from, if that happened in this process.
	listing *listing
	states  map[string]state
	work    *work
}

func (s *session) load(ctx context.Context, q *query, cacheDir string) (*graph.Graph, error) {
	cache := store.Store{Dir: filepath.Join(cacheDir, "go"), MaxBytes: maxCacheBytes}
	usesCache := cacheDir != "" && !s.isResident
	if s.graph != nil {
		content, states := s.made.Inputs.digest(q, &s.memory.sums)
		if s.made.holds(ctx, q, content) {
			return s.graph, nil
		}
		if s.listingHolds(ctx, q, states) {
			s.made.Content, s.states = content, states
			return s.build(ctx, q, func() bool { return true })
		}
	} else if usesCache {
		if entry, ok := cache.Get(q.key()); ok && s.reuse(ctx, q, entry) {
			return s.graph, nil
		}
	}
	l, err := q.list(ctx)
	if err != nil {
		return nil, err
	}
	s.listing = l
	if !usesCache && !s.isResident {
		return s.build(ctx, q, func() bool { return false })
	}

	// Files may change at any moment. The graph is kept only if the content is what
	// was parsed, and gives the same listing again after its digest was taken.
	s.made = receipt{Inputs: q.inputsOf(l), Listing: l.digest()}
	confirm := sync.OnceValue(func() bool {
		s.made.Content, s.states = s.made.Inputs.digest(q, &s.memory.sums)
		return q.listsAs(ctx, s.made.Listing)
	})
	go confirm()
	g, err := s.build(ctx, q, confirm)
	if s.graph != nil && usesCache {
		var entry bytes.Buffer
		if encoder := gob.NewEncoder(&entry); encoder.Encode(s.made) == nil && encoder.Encode(g) == nil {
			cache.Put(q.key(), entry.Bytes())
		}
	}
	return g, err
}

// build makes the graph of the listing. It calls confirm last, to learn whether the receipt is true.
func (s *session) build(ctx context.Context, q *query, confirm func() bool) (*graph.Graph, error) {
	p := q.parse(ctx, s.listing, s.memory)
	g, err := p.graph(ctx)
	s.graph = nil
	isConfirmed := confirm()
	if err != nil {
		return nil, err
	}
	if isConfirmed && p.wasReadAs(s.states) {
		s.graph = g
	}
	s.work = p.used
	return g, nil
}

func (p *program) wasReadAs(states map[string]state) bool {
	for path, f := range p.files {
		if states[path].sum != f.sum {
			return false
		}
	}
	return true
}

func (r *receipt) holds(ctx context.Context, q *query, content sum) bool {
	return content == r.Content && (!r.Inputs.Partial || q.listsAs(ctx, r.Listing))
}

// listingHolds reports whether all that has changed lies below the imports of files that were listed.
func (s *session) listingHolds(ctx context.Context, q *query, states map[string]state) bool {
	if s.work == nil || len(states) != len(s.states) {
		return false
	}
	changed := 0
	for path, now := range states {
		then, existed := s.states[path]
		if !existed || then.standing != now.standing {
			return false
		}
		changed += count(then.sum != now.sum)
	}
	scratch := newWork()
	for key, then := range s.work.sources {
		if sum := states[key.path].sum; sum != then.sum {
			now := s.memory.parse(key, scratch)
			changed -= count(now.sum == sum && now.listsAs(then))
		}
	}
	return changed == 0 && (!s.made.Inputs.Partial || q.listsAs(ctx, s.made.Listing))
}

// reuse takes an entry's graph, unless anything that it was made from has changed.
func (s *session) reuse(ctx context.Context, q *query, entry []byte) bool {
	var made receipt
	decoder := gob.NewDecoder(bytes.NewReader(entry))
	if decoder.Decode(&made) != nil {
		return false
	}
	var fresh bool
	var checking sync.WaitGroup
	checking.Go(func() {
		content, _ := made.Inputs.digest(q, &s.memory.sums)
		fresh = made.holds(ctx, q, content)
	})
	g := &graph.Graph{}
	err := decoder.Decode(g)
	if checking.Wait(); err != nil || !fresh {
		return false
	}
	s.made, s.graph = made, g
	return true
}

func (q *query) listsAs(ctx context.Context, want sum) bool {
	l, err := q.list(ctx)
	return err == nil && l.digest() == want
}

// key covers all that decides the graph, except for files.
func (q *query) key() store.Key {
	build := producer + " " + graph.Schema + " " + store.ThisBuild()
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %q %t %q %q %q %v", build, q.tool.build,
		q.tool.settings, q.input.Root, q.dir, q.workspace, q.loose, q.patterns, q.trees, q.files, q.input.Limits))
}

func (l *listing) digest() sum {
	hash := sha256.New()
	for _, root := range l.roots {
		fmt.Fprintf(hash, "%q", root.ID)
	}
	for _, p := range l.all {
		fmt.Fprintf(hash, "\n%q %q %q %q", p.ID, p.Name, p.GoFiles, p.Errors)
		for _, path := range slices.Sorted(maps.Keys(p.Imports)) {
			fmt.Fprintf(hash, " %q %q", path, p.Imports[path].ID)
		}
		if p.Module != nil {
			fmt.Fprintf(hash, " %q %q %q", p.Module.Path, p.Module.Dir, p.Module.GoVersion)
		}
	}
	return sum(hash.Sum(nil))
}
