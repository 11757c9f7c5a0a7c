package golang

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/store"
)

const maxCacheBytes = 512 << 20

type sum = [sha256.Size]byte

// receipt says what a cached graph was made from. An entry is a receipt and a graph, both in gob.
type receipt struct {
	Inputs inputs
	// Content is the digest of the inputs, and Listing that of the go command's answer.
	Content, Listing sum
}

func (q *query) load(ctx context.Context, cacheDir string) (*graph.Graph, error) {
	if len(q.patterns) == 0 {
		return &graph.Graph{}, nil
	}
	cache, key := store.Store{Dir: filepath.Join(cacheDir, "go"), MaxBytes: maxCacheBytes}, q.key()
	if cacheDir != "" {
		if entry, ok := cache.Get(key); ok {
			if g := q.reuse(ctx, entry); g != nil {
				return g, nil
			}
		}
	}
	l, err := q.list(ctx)
	if err != nil {
		return nil, err
	}
	if cacheDir == "" {
		return q.parse(ctx, l).graph(ctx)
	}

	// Files may change at any moment. The graph is kept only if the content is what
	// was parsed, and gives the same listing again after its digest was taken.
	made := receipt{Inputs: q.inputsOf(l), Listing: l.digest()}
	var files map[string]sum
	var steady bool
	var confirming sync.WaitGroup
	confirming.Go(func() {
		made.Content, files = made.Inputs.digest(q.tool)
		steady = q.listsAs(ctx, made.Listing)
	})
	p := q.parse(ctx, l)
	g, err := p.graph(ctx)
	confirming.Wait()
	for path, f := range p.files {
		steady = steady && files[path] == f.sum
	}
	if err == nil && steady {
		var entry bytes.Buffer
		if encoder := gob.NewEncoder(&entry); encoder.Encode(made) == nil && encoder.Encode(g) == nil {
			cache.Put(key, entry.Bytes())
		}
	}
	return g, err
}

// reuse returns an entry's graph, or nil if anything that it was made from has changed.
func (q *query) reuse(ctx context.Context, entry []byte) *graph.Graph {
	var made receipt
	decoder := gob.NewDecoder(bytes.NewReader(entry))
	if decoder.Decode(&made) != nil {
		return nil
	}
	var fresh bool
	var checking sync.WaitGroup
	checking.Go(func() {
		content, _ := made.Inputs.digest(q.tool)
		fresh = content == made.Content && (!made.Inputs.Partial || q.listsAs(ctx, made.Listing))
	})
	g := &graph.Graph{}
	err := decoder.Decode(g)
	if checking.Wait(); err != nil || !fresh {
		return nil
	}
	return g
}

func (q *query) listsAs(ctx context.Context, want sum) bool {
	l, err := q.list(ctx)
	return err == nil && l.digest() == want
}

// key covers all that decides the graph, except for files.
func (q *query) key() store.Key {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %t %q %q %q",
		thisBuild(), q.tool.build, q.tool.settings, q.dir, q.workspace, q.loose, q.patterns, q.trees, q.files))
}

// thisBuild tells builds of this program apart. Between releases the producer's
// version stands still while its code changes, and go/types changes with Go.
var thisBuild = sync.OnceValue(func() string {
	build := producer + " " + graph.Schema + " " + runtime.Version()
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			build += fmt.Sprintf(" %d %d", info.Size(), info.ModTime().UnixNano())
		}
	}
	return build
})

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
