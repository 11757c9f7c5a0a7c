package golang

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pith/pith/graph/internal/store"
)

// An earlier release's entry, for this module when it had another constant, must never be taken for it.
func TestFrozenCacheEntry(t *testing.T) {
	t.Parallel()
	opts := Options{Dir: write(t, t.TempDir(), "-- go.mod --\nmodule example.com/tiny\n\ngo 1.24\n-- tiny.go --\npackage tiny\n\nconst Thawed = 2\n")}
	want := asJSON(t, load(t, opts, "."))

	opts.CacheDir = t.TempDir()
	must(t, os.CopyFS(opts.CacheDir, os.DirFS("../../testdata/format1/go-cache/graphs")))
	path := onlyEntry(t, opts.CacheDir)
	entry, err := os.ReadFile(path)
	must(t, err)
	equal(t, asJSON(t, load(t, opts, ".")), want)

	// Today's key differs, so the entry's content is read only if it is put there.
	const headerSize = len("pith cache 1\n") + 32 + 4
	store.Store{Dir: filepath.Dir(path), MaxBytes: maxCacheBytes}.Put(firstQuery(t, opts, ".").key(), entry[headerSize:])
	equal(t, asJSON(t, load(t, opts, ".")), want)
}
