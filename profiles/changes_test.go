package profiles_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/profiles"
)

func diffOf(t *testing.T, before, after files) parsedView {
	t.Helper()
	return parse(t, project(t, module(t, after), profiles.Query{}, profiles.Options{Against: module(t, before)}))
}

func TestFarChangesAreTwoHunks(t *testing.T) {
	long := func(first, last string) files {
		return files{"a.go": "package a\n\nfunc F(n int) int {\n\t" + first + "\n" + filler(0, 200) + "\t" + last + "\n}\n"}
	}
	v := diffOf(t, long("n++", "return n"), long("n--", "return -n"))
	want := []hunk{
		{"a.go:3", " func F(n int) int {\n-\tn++\n+\tn--\n \tn = n*0 + 0\n \tn = n*1 + 7\n"},
		{"a.go:203", " \tn = n*198 + 1386\n \tn = n*199 + 1393\n-\treturn n\n+\treturn -n\n }\n"},
	}
	if len(v.Changed) != 1 || !slices.Equal(v.Changed[0].Hunks, want) || len(v.Files) > 0 {
		t.Errorf("got %+v", v)
	}
}

func TestAChangeReachesThroughAnInterface(t *testing.T) {
	ringing := func(tone string) files {
		var tests strings.Builder
		for i := range 12 {
			fmt.Fprintf(&tests, "func TestDay%02d(t *testing.T) { Day() }\n", i)
		}
		return files{
			"a.go": "package a\n\ntype Ringer interface{ Ring() int }\ntype Bell struct{}\n\nfunc (Bell) Ring() int { return " + tone +
				" }\nfunc Wake(r Ringer) int { return r.Ring() }\nfunc Day() { Wake(nil) }\nfunc Other() {}\n",
			"a_test.go": "package a\n\nimport \"testing\"\n\nfunc TestWake(t *testing.T) { Wake(nil) }\n" +
				"func TestOther(t *testing.T) { Other() }\n" + tests.String(),
		}
	}
	v := diffOf(t, ringing("1"), ringing("2"))
	if !slices.Equal(v.Callers, []string{"m.Wake"}) || len(v.Tests) != 8 || v.Tests[0] != "m.TestWake" || v.Omitted.Tests != 5 {
		t.Errorf("got %+v", v)
	}
}

func TestADiffShowsEveryEditOfAFile(t *testing.T) {
	const text = `// Package a is small.
package a

import _ "embed"

//go:generate echo one

//go:embed go.mod
var Page string

// F counts.
func F() int {
	// The first.
	return 1
}

type T struct {
	N int // a count
}
`
	const other = "package a\n\nfunc G() int { return 7 }\n"
	sources := func(r *strings.Replacer) files { return files{"a.go": r.Replace(text), "g_plan9.go": r.Replace(other)} }
	edits := []string{
		"is small", "is tiny", "echo one", "echo two", "embed go.mod", "embed a.go", "F counts", "F adds",
		"The first", "The last", "a count", "a sum", "return 7", "return 8", `import _ "embed"`, `import (_ "embed")`,
	}
	before := module(t, sources(strings.NewReplacer()))
	view := project(t, module(t, sources(strings.NewReplacer(edits...))), profiles.Query{}, profiles.Options{Against: before})
	v := parse(t, view)
	var shown strings.Builder
	for _, c := range v.Changed {
		fmt.Fprint(&shown, c.Hunks)
	}
	fmt.Fprint(&shown, v.Files)
	for _, line := range edits {
		if n := strings.Count(shown.String(), line); n != 1 {
			t.Errorf("the hunks show %q %d times: %s", line, n, view.JSON)
		}
	}
	if !slices.ContainsFunc(v.Changed, func(c change) bool { return c.ID == "m.Page" }) {
		t.Errorf("another embedded file is no change of the variable: %s", view.JSON)
	}
}

func TestCodeThatOnlyMovedNamesItsFiles(t *testing.T) {
	const head, f, g = "package a\n", "\nfunc F() {}\n", "\nfunc G() {}\n"
	v := diffOf(t, files{"a.go": head + f + g, "b.go": head}, files{"a.go": head + g + f})
	if got := fmt.Sprint(v.Files); len(v.Changed) > 0 || got != "[{a.go  []} {b.go removed []}]" {
		t.Errorf("got %+v", v)
	}
}

func TestABudgetKeepsChangesBeforeWhatTheyAffect(t *testing.T) {
	const rest = "\nfunc Caller() int { return Zed() }\n"
	before := module(t, files{"a.go": "package a\n\nfunc Zed() int { return 1 }\n" + rest})
	after := module(t, files{"a.go": "package a\n\nfunc Zed() int { return 2 }\n" + rest +
		"\nfunc Big(n int) int {\n" + filler(0, 150) + "\treturn n\n}\n\nfunc Small() {}\n"})
	view := project(t, after, profiles.Query{Budget: 600}, profiles.Options{Against: before})
	v := parse(t, view)
	if len(v.Changed) != 1 || len(v.Changed[0].Hunks) != 1 || len(v.Added) != 2 || v.Added[1].Body == "" {
		t.Errorf("a large change keeps out small ones: %s", view.JSON)
	}
	if v.Omitted.Bodies != 1 || v.Omitted.Callers != 1 || !slices.Equal(v.Omitted.Nearest, []string{"m.Caller"}) {
		t.Errorf("what is left out is not told: %s", view.JSON)
	}
}
