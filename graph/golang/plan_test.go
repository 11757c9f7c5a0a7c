package golang

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/schemas"
)

const layouts = `-- mod/go.mod --
module m
-- mod/a.go --
package a
func A() { A2() }
-- mod/a2.go --
package a
func A2() {}
-- mod/gen.go --
//go:build ignore

package main
func main() {}
-- mod/sub/s.go --
package sub
-- mod/sub/deep/d.go --
package deep
-- mod/-x/x.go --
package x
-- mod/testdata/t.go --
package t
-- mod/testdata/u/u.go --
package u
-- mod/nested/go.mod --
module nested
-- mod/nested/n.go --
package n
-- mod/docs/readme.txt --
-- work/go.work --
go 1.24
use (
	./x
	./y // the library
)
replace z => ./z
-- work/x/go.mod --
module x
go 1.24
require z v0.0.0
-- work/x/x.go --
package x
import ("y"; "z")
func X() { y.Y(); z.Z() }
-- work/y/go.mod --
module y
-- work/y/y.go --
package y
func Y() {}
-- work/z/go.mod --
module z
-- work/z/z.go --
package z
func Z() {}
-- loose/l.go --
package main
func L[T any]() { for range 3 {} }
-- loose/in/i.go --
package in
-- other/o_plan9.go --
package o
`

func contents(t *testing.T, dir string) (all string) {
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		all += path + string(data)
		return err
	}))
	return all
}

func TestPatterns(t *testing.T) {
	t.Parallel()
	home := write(t, t.TempDir(), layouts)
	before := contents(t, home)
	for _, c := range []struct{ dir, patterns, want string }{
		{"mod", "./sub/...", "m/sub m/sub/deep"},
		{"mod", "sub", "m/sub m/sub/deep"},
		{"mod", "m/sub", "m/sub"},
		{"mod/sub", "m/sub/...", "m/sub m/sub/deep"},
		{"mod/sub", "./de...", "m/sub/deep"},
		{"mod/sub/deep", "..", "m/sub m/sub/deep"},
		{"mod", "testdata", "m/testdata m/testdata/u"},
		{"mod", "-x", "m/-x"},
		{"mod", "a.go", "m m.A"},
		{"mod", "gen.go", "command-line-arguments command-line-arguments.main"},
		{"loose", filepath.Join(home, "mod") + "/...", "m m.A m.A2 m/-x m/sub m/sub/deep nested"},
		{".", "mod/nested mod/sub/deep", "m/sub/deep nested"},
		{"work", "./...", "x x.X y y.Y z z.Z"},
		{"work/x", ".", "x x.X"},
		{"work", "y", "y y.Y"},
		{".", "loose", "local local.L local/in"},
		{"loose", "l.go", "local local.L"},
		{"loose", "unicode/utf16", ""},
	} {
		g := load(t, Options{Dir: filepath.Join(home, c.dir)}, strings.Split(c.patterns, " ")...)
		if got := ownIDs(g); got != c.want && (c.want != "" || g.Node(c.patterns+".Encode") == nil) {
			t.Errorf("%s in %s:\n got %s\nwant %s", c.patterns, c.dir, got, c.want)
		}
		if faulty := idsWhere(g, func(n graph.Node) bool { return len(n.Diagnostics) > 0 && n.ID != "m/-x" }); faulty != "" {
			t.Errorf("%s in %s: diagnostics on %s", c.patterns, c.dir, faulty)
		}
	}
	equal(t, contents(t, home), before)
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	home := write(t, t.TempDir(), layouts+"-- bad/go.mod --\nmodul\n-- bad/b.go --\npackage b\n")
	refused := func(opts Options, want schemas.Code, patterns ...string) {
		t.Helper()
		opts.Dir = filepath.Join(home, "mod")
		if _, err := Load(t.Context(), patterns, opts); schemas.CodeOf(err) != want {
			t.Errorf("%q with %v: got %v, want %s", patterns, opts.Build, err, want)
		}
	}
	for _, pattern := range []string{"", "./none", "./none/...", "none.go", "./docs", "docs", "./go.mod", "m/none", "m/none/...", "-json", "file=a.go", "../other"} {
		refused(Options{}, schemas.CodeUnknownSource, pattern)
	}
	refused(Options{}, schemas.CodeUnknownSource)
	refused(Options{}, schemas.CodeUnknownSource, ".", "m/none")
	refused(Options{}, schemas.CodeBadSource, "../bad")
	for _, build := range []graph.Build{{GOOS: "amiga"}, {GOARCH: "z80"}, {GOOS: "arm"}, {Tags: "a -json"}} {
		refused(Options{Build: build}, schemas.CodeBadSource, ".")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Load(ctx, []string{"mod"}, Options{Dir: home}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestEnvironment(t *testing.T) {
	home := write(t, t.TempDir(), "-- go.mod --\nmodule m\n-- a.go --\n//go:build extra\n\npackage a\n")
	before := contents(t, home)
	t.Setenv("GOFLAGS", "-mod=mod -tags=extra")
	equal(t, load(t, Options{Dir: home}, ".").Origins[0].Build.Tags, "extra")
	equal(t, contents(t, home), before)

	t.Setenv("TMPDIR", write(t, t.TempDir(), "-- a.go --\npackage a\n"))
	equal(t, ownIDs(load(t, Options{}, os.Getenv("TMPDIR"))), "local")

	t.Setenv("PATH", t.TempDir())
	if _, err := Load(t.Context(), []string{home}, Options{}); err == nil || !strings.Contains(err.Error(), "needs the go command") {
		t.Errorf("without go: %v", err)
	}
}

func TestFolderWithoutGoModInTheModuleCache(t *testing.T) {
	cache := write(t, t.TempDir(), "-- example.com/old@v1.0.0/a.go --\npackage old\nfunc A() {}\n")
	t.Setenv("GOMODCACHE", cache)
	equal(t, ownIDs(load(t, Options{}, filepath.Join(cache, "example.com", "old@v1.0.0"))), "local local.A")
}
