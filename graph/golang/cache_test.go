package golang

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pith/pith/graph"
)

const cached = `-- go.mod --
module m
go 1.24
require dep v0.0.0
replace dep => ./dep
-- a.go --
package a
import "dep"
const A = dep.D + 1
func F() { for range 3 {} }
-- off.go --
//go:build off

package a
const Off = 1
-- dep/go.mod --
module dep
-- dep/d.go --
package dep
const D = 1
-- dep2/go.mod --
module dep
-- dep2/d.go --
package dep
const D = 7
`

func onlyEntry(t *testing.T, cacheDir string) (string, os.FileInfo) {
	t.Helper()
	entries, err := filepath.Glob(filepath.Join(cacheDir, "go", "*"))
	if err != nil || len(entries) != 1 {
		t.Fatalf("the cache holds %q (%v)", entries, err)
	}
	info, err := os.Stat(entries[0])
	must(t, err)
	return entries[0], info
}

func TestCacheIsNeverStale(t *testing.T) {
	t.Parallel()
	opts := Options{Dir: write(t, t.TempDir(), cached), CacheDir: t.TempDir()}
	// An old time lets the go command's own index trust the files.
	past := time.Now().Add(-time.Hour)
	edit := func(name, from, to string) func() {
		path := filepath.Join(opts.Dir, name)
		must(t, os.Chtimes(path, past, past))
		return func() {
			data, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, []byte(strings.Replace(string(data), from, to, 1)), 0o644))
			must(t, os.Chtimes(path, past, past))
		}
	}
	add := func(archive string) func() { return func() { write(t, opts.Dir, archive) } }
	last := ""
	for _, step := range []struct {
		name   string
		change func()
	}{
		{"nothing yet", func() {}},
		{"same size and time", edit("a.go", "+ 1", "+ 2")},
		{"dependency", edit("dep/d.go", "= 1", "= 3")},
		{"constraint", edit("off.go", "build off", "build !of")},
		{"replacement", edit("go.mod", "./dep", "./dep2")},
		{"language version", edit("go.mod", "1.24", "1.20")},
		{"new test", add("-- a_test.go --\npackage a\nvar T int\n")},
		{"new package", add("-- x/y/y.go --\npackage y\n")},
		{"new module", add("-- x/go.mod --\nmodule x\n")},
		{"removed file", func() { must(t, os.Remove(filepath.Join(opts.Dir, "off.go"))) }},
		{"missing import", add("-- b.go --\npackage a\nimport \"dep/later\"\nconst L = later.L\n")},
		{"import turns up", add("-- dep2/later/l.go --\npackage later\nconst L = 1\n")},
	} {
		step.change()
		got := load(t, opts, ".")
		if got.Revision == last {
			t.Fatalf("%s: the graph is stale", step.name)
		}
		last = got.Revision
		_, written := onlyEntry(t, opts.CacheDir)
		equal(t, asJSON(t, load(t, opts, ".")), asJSON(t, got))
		if _, kept := onlyEntry(t, opts.CacheDir); !os.SameFile(written, kept) {
			t.Errorf("%s: the second call missed", step.name)
		}
	}
	equal(t, load(t, Options{Dir: opts.Dir}, ".").Revision, last)
	opts.Build = graph.Build{Tags: "other"}
	equal(t, load(t, opts, ".").Origins[0].Build.Tags, "other")
}

func TestCacheSeesNewMatchesOfImportPatterns(t *testing.T) {
	t.Parallel()
	opts := Options{Dir: write(t, t.TempDir(), goMod+"-- a.go --\npackage a\n"), CacheDir: t.TempDir()}
	equal(t, ownIDs(load(t, opts, "m/...")), "m")
	write(t, opts.Dir, "-- b/b.go --\npackage b\n")
	equal(t, ownIDs(load(t, opts, "m/...")), "m m/b")
}

func TestCacheTroubleIsNoError(t *testing.T) {
	t.Parallel()
	opts := Options{Dir: write(t, t.TempDir(), cached), CacheDir: t.TempDir()}
	want := asJSON(t, load(t, Options{Dir: opts.Dir}, "."))
	var racing sync.WaitGroup
	for range 3 {
		racing.Go(func() {
			if _, err := Load(t.Context(), []string{"."}, opts); err != nil {
				t.Error(err)
			}
		})
	}
	racing.Wait()
	path, _ := onlyEntry(t, opts.CacheDir)
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(data), "const A", "const B")), 0o600))
	equal(t, asJSON(t, load(t, opts, ".")), want)

	opts.CacheDir = filepath.Join(opts.Dir, "a.go")
	equal(t, asJSON(t, load(t, opts, ".")), want)
}
