package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func current(t *testing.T, w *Workspace) Snapshot {
	t.Helper()
	now, err := w.Current(t.Context())
	must(t, err)
	return now
}

func TestCallersShareOnlyAReadingThatBeginsAfterThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		readings, finish := 0, make(chan struct{})
		w := New(func(context.Context) (*graph.Graph, error) {
			readings++
			<-finish
			return &graph.Graph{Revision: strconv.Itoa(readings)}, nil
		})
		var callers sync.WaitGroup
		for _, want := range []string{"1", "2", "2", "2"} {
			callers.Go(func() {
				if now, err := w.Current(t.Context()); err != nil || now.Revision() != want {
					t.Errorf("got %v, %v; want reading %s", now, err, want)
				}
			})
			synctest.Wait()
		}
		close(finish)
		callers.Wait()
	})
}

func TestTheBudgetBoundsEveryForm(t *testing.T) {
	var spec strings.Builder
	for i := range 60 {
		fmt.Fprintf(&spec, "The shop MUST ship order number %d by train.\n\n", i)
	}
	dir := t.TempDir()
	write(t, dir, "spec.md", spec.String())
	now := current(t, Open([]string{dir}, Options{}))
	counter, err := tokens.Load(tokens.Default)
	must(t, err)
	for _, form := range []Form{
		{}, {NoLegend: true}, {Detach: true}, {MaxVersion: 1}, {Encoding: profiles.JSON}, {Encoding: schemas.SpxText},
	} {
		result, err := now.Project(Request{Query: profiles.Query{Roots: []string{"spec.md"}, Budget: 900}, Form: form})
		must(t, err)
		if count := counter.Count(result.Projection); count > 900 || count < 700 {
			t.Errorf("%+v has %d tokens", form, count)
		}
		if result.Header.Digest != schemas.Sum(result.Header.Binding, result.View) {
			t.Errorf("%+v has another view's digest", form)
		}
	}
}

func TestVerifyReadsInTheRecordedBuildContext(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "go.mod", "module example.com/m\n")
	write(t, dir, "a.go", "package m\n")
	write(t, dir, "b.go", "//go:build extra\n\npackage m\n\nfunc Extra() {}\n")
	tagged := Open([]string{dir}, Options{Load: load.Options{Build: graph.Build{Tags: "extra"}}})
	result, err := current(t, tagged).Project(Request{Query: profiles.Query{Roots: []string{"Extra"}}})
	must(t, err)
	plain := Open([]string{dir}, Options{})
	must(t, plain.Verify(t.Context(), result.View, result.Header.Binding, nil))

	write(t, dir, "a.go", "package m\n\nfunc New() {}\n")
	err = plain.Verify(t.Context(), result.View, result.Header.Binding, nil)
	if schemas.CodeOf(err) != schemas.CodeStaleRevision {
		t.Errorf("after an edit: %v", err)
	}
}

func TestTextsForgetTheLeastRecentlyUsed(t *testing.T) {
	texts := NewTexts(nil)
	texts.room = 2
	keep := func(letter byte) string { return texts.Keep(t.Context(), []byte{letter}, schemas.Header{}) }
	find := func(id string) string {
		text, _ := texts.Find(t.Context(), id, "", schemas.Limits{})
		return string(text)
	}
	a, b := keep('a'), keep('b')
	find(a)
	c := keep('c')
	half := c[:TextIDDigits]
	got := []string{find(a), find(b), find(c), find(half), find(half[1:]), find(half + a[TextIDDigits:])}
	if strings.Join(got, ",") != "a,,c,c,," {
		t.Errorf("found %q", got)
	}
}
