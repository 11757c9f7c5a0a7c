package golang

import (
	"go/token"
	"go/types"
	"maps"
	"slices"
	"sync"

	"github.com/pith/pith/graph/internal/sums"
)

// memory holds the costly results of loads, each under a key that covers all it depends on.
// A load always builds its graph anew from them, so it equals a cold one.
//
// The keys stop an edit from spreading. Say that a body in a.go changes, in package p, which q
// imports. The new a.go takes the old one as its basis, since all outside its bodies is the same.
// Types are made from bases, so those of p keep their key, and with them the types and the report
// of q. Only the report of p, whose key covers the files as they are now, is made again.
type memory struct {
	fset *token.FileSet
	sums sums.Memory

	mu sync.Mutex
	*work
}

// work is a set of results.
type work struct {
	sources map[sourceKey]*source
	typed   map[sum]*typed
	reports map[sum]*report
}

// typed is a package's types, as its importers see them.
type typed struct {
	key      sum
	types    *types.Package
	isFaulty bool
	// late holds the scans of bodies that were checked on demand, by their declarations' basis.
	late map[token.Pos]scan
}

// report is what a check of a package's bodies found.
type report struct {
	// scans are by the basis of their declarations, and faults by the paths of their files.
	scans  map[token.Pos]scan
	faults map[string][]fault
}

func newWork() *work {
	return &work{map[sourceKey]*source{}, map[sum]*typed{}, map[sum]*report{}}
}

func newMemory() *memory { return &memory{fset: token.NewFileSet(), work: newWork()} }

// recall returns what one of m's maps has under a key, or nil.
func recall[K comparable, V any](m *memory, all map[K]*V, key K) *V {
	m.mu.Lock()
	defer m.mu.Unlock()
	return all[key]
}

// note puts a result in one of m's maps, and in that of the load which used it.
func note[K comparable, V any](m *memory, all, used map[K]*V, key K, value *V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	all[key], used[key] = value, value
}

func (m *memory) keepOnly(needed []*work) {
	m.work = newWork()
	live := map[*token.File]bool{}
	for _, w := range needed {
		maps.Copy(m.sources, w.sources)
		maps.Copy(m.typed, w.typed)
		maps.Copy(m.reports, w.reports)
		for _, s := range w.sources {
			live[s.lines], live[s.basis.lines] = true, true
		}
	}
	for _, file := range slices.Collect(m.fset.Iterate) {
		if !live[file] {
			m.fset.RemoveFile(file)
		}
	}
}
