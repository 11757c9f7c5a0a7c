package golang

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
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
replace dep => ./_dep
-- a.go --
package a
import "dep"
const A = dep.D + 1
func F() { for range 3 {} }
-- off.go --
//go:build off

package a
const Off = 1
-- _dep/go.mod --
module dep
-- _dep/d.go --
package dep
const D = 1
-- _dep2/go.mod --
module dep
-- _dep2/d.go --
package dep
const D = 7
`

func entriesOf(t *testing.T, cacheDir string) map[string]os.FileInfo {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(cacheDir, "go", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("the cache is empty (%v)", err)
	}
	entries := map[string]os.FileInfo{}
	for _, path := range paths {
		entries[path], err = os.Stat(path)
		must(t, err)
	}
	return entries
}

func onlyEntry(t *testing.T, cacheDir string) string {
	t.Helper()
	paths := slices.Collect(maps.Keys(entriesOf(t, cacheDir)))
	if len(paths) != 1 {
		t.Fatalf("the cache holds %q", paths)
	}
	return paths[0]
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
		{"dependency", edit("_dep/d.go", "= 1", "= 3")},
		{"constraint", edit("off.go", "build off", "build !of")},
		{"replacement", edit("go.mod", "./_dep", "./_dep2")},
		{"language version", edit("go.mod", "1.24", "1.20")},
		{"new test", add("-- a_test.go --\npackage a\nvar T int\n")},
		{"new package", add("-- x/y/y.go --\npackage y\n")},
		{"new module", add("-- x/go.mod --\nmodule x\n")},
		{"removed module", func() { must(t, os.RemoveAll(filepath.Join(opts.Dir, "x/go.mod"))) }},
		{"removed file", func() { must(t, os.Remove(filepath.Join(opts.Dir, "off.go"))) }},
		{"missing import", add("-- b.go --\npackage a\nimport \"dep/later\"\nconst L = later.L\n")},
		{"import turns up", add("-- _dep2/later/l.go --\npackage later\nconst L = 1\n")},
	} {
		step.change()
		got := load(t, opts, ".")
		if got.Revision == last {
			t.Fatalf("%s: the graph is stale", step.name)
		}
		last = got.Revision
		written := entriesOf(t, opts.CacheDir)
		equal(t, asJSON(t, load(t, opts, ".")), asJSON(t, got))
		if !maps.EqualFunc(written, entriesOf(t, opts.CacheDir), os.SameFile) {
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
	path := onlyEntry(t, opts.CacheDir)
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(data), "const A", "const B")), 0o600))
	equal(t, asJSON(t, load(t, opts, ".")), want)

	opts.CacheDir = filepath.Join(opts.Dir, "a.go")
	equal(t, asJSON(t, load(t, opts, ".")), want)
}
