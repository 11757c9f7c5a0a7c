package profiles_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

type files = map[string]string

// module loads files as the Go module m.
func module(t *testing.T, texts files) *graph.Graph {
	t.Helper()
	dir := t.TempDir()
	texts["go.mod"] = "module m\n\ngo 1.26\n"
	for name, text := range texts {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	g, err := load.Load(t.Context(), []string{"."}, load.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// filler returns lines of a function's body that all differ.
func filler(from, to int) string {
	var lines strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&lines, "\tn = n*%d + %d\n", i, 7*i)
	}
	return lines.String()
}

// checkCode fails unless each body and excerpt is the lines of its file that it says, and stands in the text as it is.
func checkCode(t *testing.T, g *graph.Graph, view profiles.View) parsedView {
	t.Helper()
	text, err := codec.Encode(view.JSON, codec.Options{Binding: view.Binding})
	if err != nil {
		t.Fatal(err)
	}
	v := parse(t, view)
	for _, n := range v.Nodes {
		file, line, _ := strings.Cut(n.At, ":")
		check := func(first int, lines string) {
			lines = strings.TrimSuffix(lines, "\n")
			if want := g.Lines(file, first, first+strings.Count(lines, "\n")); lines != want {
				t.Errorf("%s:%d is %q, not %q", file, first, want, lines)
			}
			if !bytes.Contains(text, []byte(lines)) {
				t.Errorf("the text lacks %q", lines)
			}
		}
		if first, _ := strconv.Atoi(line); n.Body != "" {
			check(first, n.Body)
		}
		for _, e := range n.Excerpts {
			check(e.Line, e.Text)
		}
	}
	return v
}

func (n shownNode) code() string {
	text := n.Body
	for _, e := range n.Excerpts {
		text += e.Text
	}
	return text
}

func TestCodeComesFirstAsItIsInTheFile(t *testing.T) {
	g := module(t, files{
		"till/till.go": `package till

var (
	Rate    = rate()
	Surplus = rate()
)

func rate() int { return len("a \"quoted\" rate") }

// Ring totals a basket.
//
//go:noinline
func Ring(n int) int {
	return n * Rate
}

func Open() int { return Ring(1) }
`,
		"till/till_test.go": "package till\n\nimport \"testing\"\n\nfunc TestRing(t *testing.T) { Ring(2) }\n",
	})
	v := checkCode(t, g, project(t, g, profiles.Query{Roots: []string{"Rate"}}, profiles.Options{}))
	if first := v.Nodes[0]; first.At != "till/till.go:4" || first.Body != "\tRate    = rate()\n" {
		t.Errorf("a variable of a group is %+v", first)
	}
	v = checkCode(t, g, project(t, g, profiles.Query{Goal: "total a basket"}, profiles.Options{}))
	first := v.Nodes[0]
	if first.Role != "match" || first.At != "till/till.go:13" || first.Doc != "// Ring totals a basket.\n//\n//go:noinline" {
		t.Errorf("the best match is %+v", first)
	}
	for id, role := range map[string]string{"m/till.Open": "caller", "m/till.TestRing": "test"} {
		if n := v.node(id); n == nil || n.Role != role || n.At == "" {
			t.Errorf("%s is %+v, want a %s with its place", id, n, role)
		}
	}
}

func TestALongFunctionComesInExcerpts(t *testing.T) {
	g := module(t, files{"a.go": "package a\n\nfunc Settle(n int) int {\n" + filler(0, 300) +
		"\tn -= len(\"overdraft fee\")\n" + filler(300, 600) + "\treturn n\n}\n"})
	for want, q := range map[string]profiles.Query{
		"overdraft fee": {Goal: "settle without the overdraft fee"},
		"n*2 + 14":      {Roots: []string{"Settle"}},
		"n*500 + 3500":  {Roots: []string{"a.go:505"}},
	} {
		q.Budget = 900
		view := project(t, g, q, profiles.Options{})
		v := checkCode(t, g, view)
		n := v.Nodes[0]
		if !strings.HasPrefix(n.code(), "func Settle(") || !strings.Contains(n.code(), want) {
			t.Errorf("%+v: the excerpts lack the name or %q: %s", q, want, view.JSON)
		}
		if n.Body != "" || n.End != 606 || v.Omitted.Bodies != 1 || textTokens(t, view) > q.Budget {
			t.Errorf("%+v: not marked as cut, or over budget: %s", q, view.JSON)
		}
		moved := strings.Replace(string(view.JSON), `"line":3,`, `"line":4,`, 1)
		if err := profiles.Verify(profiles.View{JSON: []byte(moved), Binding: view.Binding}, g, nil); schemas.CodeOf(err) != schemas.CodeForgedView {
			t.Errorf("%+v: an excerpt under another line gives %v", q, err)
		}
	}
}

func TestTheBestMatchIsWholeWheneverItFits(t *testing.T) {
	g := module(t, files{"a.go": "package a\n\nfunc Settle(n int) int {\n" + filler(0, 60) + "\treturn n\n}\n\n" +
		"func SettleAll(n int) int {\n" + filler(60, 90) + "\treturn n\n}\n"})
	body, wasWhole := g.Node("m.Settle").Body, false
	for budget := 700; budget < count(t, []byte(body))+450; budget += 25 {
		v := parse(t, project(t, g, profiles.Query{Goal: "Settle()", Budget: budget}, profiles.Options{}))
		isWhole := v.Nodes[0].Body == body
		if wasWhole && !isWhole {
			t.Errorf("a budget of %d cuts what a smaller one showed whole", budget)
		}
		wasWhole = isWhole
	}
	if !wasWhole {
		t.Error("it is never whole")
	}
}

func TestHandWrittenCodeRanksFirstUnlessOtherCodeIsAskedFor(t *testing.T) {
	const copied = "\n\n// CancelTrip cancels a trip.\nfunc CancelTrip() {}\n"
	g := module(t, files{
		"trip.go":          "package trip\n\nfunc CancelTrip(n int) int {\n" + filler(0, 9) + "\treturn n\n}\n",
		"api/api.pb.go":    "// Code generated by protoc. DO NOT EDIT.\n\npackage api" + copied,
		"examples/show.go": "package show" + copied,
		"trip_test.go":     "package trip\n\nimport \"testing\"\n\n// It cancels a trip.\nfunc TestCancelTrip(t *testing.T) {}\n",
	})
	for goal, want := range map[string]string{
		"cancel a trip": "m.CancelTrip",
		"cancel a trip when its driver is ill, as promised, and add a test": "m.CancelTrip",
		"the generated code that cancels a trip":                            "m/api.CancelTrip",
		"the example that cancels a trip":                                   "m/examples.CancelTrip",
		"fix the test that cancels a trip":                                  "m.TestCancelTrip",
		"why does TestCancelTrip hang":                                      "m.TestCancelTrip",
	} {
		if got := parse(t, project(t, g, profiles.Query{Goal: goal}, profiles.Options{})).Nodes[0].ID; got != want {
			t.Errorf("%q leads to %s, want %s", goal, got, want)
		}
	}
}

func TestARootMayBeAFileAndALine(t *testing.T) {
	const text = "package p\n\nimport _ \"embed\"\n\n// T is a type.\ntype T struct {\n\tn int\n}\n\nfunc (T) F() {\n\tprintln()\n}\n"
	g := module(t, files{"a/x.go": text, "b/x.go": text, "b/y.go": "package p\n\nvar Y int\n", "top.go": text, "b/z_plan9.go": "package p\n\nvar Z int\n"})
	for root, want := range map[string]string{
		"a/x.go:11": "m/a.T.F", "./a/x.go:10:6": "m/a.T.F", "a/x.go:5": "m/a.T", "a/x.go:7": "m/a.T", "y.go:3": "m/b.Y",
		`File "/srv/m/a/x.go", line 11, in F`: "m/a.T.F", "\tat shop.T.F(top.go:11)": "m.T.F", "at F (file:///srv/m/a/x.go:11:5)": "m/a.T.F",
		"/home/ci/m/top.go:11": "m.T.F", "a/x.go:11: f(y.go:3)": "m/a.T.F",
		"\t/home/ci/m/b/x.go:11 +0x1d": "m/b.T.F", `C:\src\m\b\x.go:11`: "m/b.T.F", "b/x.go:11:\tprintln(a[1:2])": "m/b.T.F",
	} {
		if got := project(t, g, profiles.Query{Roots: []string{root}}, profiles.Options{}).Binding.Root; got != want {
			t.Errorf("%q is %s, want %s", root, got, want)
		}
	}
	v := checkCode(t, g, project(t, g, profiles.Query{Roots: []string{"a/x.go:3"}}, profiles.Options{}))
	if !strings.Contains(v.Nodes[0].code(), `import _ "embed"`) || !slices.Equal(v.Query.Lines, []string{"a/x.go:3"}) {
		t.Errorf("a line outside all declarations gives %+v", v)
	}
	for root, says := range map[string]string{
		"x.go:11": `"a/x.go:11" "b/x.go:11"`, "c/w.go:1": "no file", "a/x.go:13": "its last is 12", "a/x.go:0": "from 1",
		"z_plan9.go:3": "another platform", "/usr/local/go/src/net/http/top.go:11": "no file", "net/http/top.go:11": "no file",
	} {
		if _, err := profiles.Project(g, profiles.Query{Roots: []string{root}}, profiles.Options{}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", root, err, says)
		}
	}
}

// classes is a graph whose declarations nest, as those of most languages do.
func classes(t *testing.T, deposit string) *graph.Graph {
	t.Helper()
	text := "class Account:\n    limit = 10\n\n    def deposit(self):\n        " + deposit + "\n\n    def close(self):\n        self.open = False\n"
	declare := func(id, parent string, kind graph.Kind, first, last int) graph.Node {
		body := strings.Join(strings.Split(text, "\n")[first-1:last], "\n")
		return graph.Node{ID: id, Name: id[strings.LastIndex(id, ".")+1:], Kind: kind, Parent: parent, Body: body, Fingerprint: body,
			Sources: []graph.Position{{File: "a.py", Line: first, Top: first, Start: first, End: last}}}
	}
	origin := graph.Origin{Producer: "test/1", Files: []graph.Text{{Name: "a.py", Text: text}},
		Skipped: []graph.Skip{{Path: "a.rb", Reason: "Ruby is not read", Count: 3}}}
	g, err := graph.New([]graph.Origin{origin}, []graph.Node{
		declare("Account", "", graph.Type, 1, 8),
		declare("Account.deposit", "Account", graph.Method, 4, 5), declare("Account.close", "Account", graph.Method, 7, 8),
	})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestNestedCodeIsShownOnce(t *testing.T) {
	g := classes(t, "self.coins += 1")
	for _, q := range []profiles.Query{{Goal: "coins"}, {Goal: "account limit"}, {Roots: []string{"Account"}}} {
		view := project(t, g, q, profiles.Options{})
		checkCode(t, g, view)
		if n := bytes.Count(view.JSON, []byte("self.coins")); n != 1 {
			t.Errorf("%+v shows a method %d times: %s", q, n, view.JSON)
		}
	}
	view := project(t, classes(t, "self.coins += 2"), profiles.Query{}, profiles.Options{Against: g})
	if n := bytes.Count(view.JSON, []byte("self.coins += 2")); n != 1 {
		t.Errorf("a diff shows a method's change %d times: %s", n, view.JSON)
	}
}

func TestViewsNameWhatWasNotRead(t *testing.T) {
	g := classes(t, "pass")
	for _, q := range []profiles.Query{{Goal: "deposit"}, {Profile: profiles.APISurface}} {
		got := parse(t, project(t, g, q, profiles.Options{})).Skipped
		if !slices.Equal(got, []string{`"a.rb" and 2 more: Ruby is not read`}) {
			t.Errorf("%+v: got %q", q, got)
		}
	}
	if _, err := profiles.Project(g, profiles.Query{Goal: "xylophone"}, profiles.Options{}); err == nil || !strings.Contains(err.Error(), "a.rb") {
		t.Errorf("a goal that matches nothing gives %v", err)
	}
}
