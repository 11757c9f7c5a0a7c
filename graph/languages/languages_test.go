//go:build cgo

package languages_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/graphtest"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles"
)

type files = map[string]string

func shop(tb testing.TB) files {
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	all := files{}
	for _, f := range archive.Files {
		all[f.Name] = strings.ReplaceAll(string(f.Data), "\r\n", "\n")
	}
	return all
}

func build(tb testing.TB, texts files) *graph.Graph {
	tb.Helper()
	dir := tb.TempDir()
	for name, text := range texts {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	g, err := load.Load(tb.Context(), []string{"."}, load.Options{Dir: dir})
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func ids(g *graph.Graph) (all []string) {
	for _, n := range g.Nodes {
		all = append(all, n.ID)
	}
	return all
}

const javaCart, javaTax = "java/src/main/java/shop/Cart.java:", "java/src/main/java/shop/tax/Tax.java:Tax."

// shops has the IDs of the same things in each language.
var shops = []struct{ pay, total, inherited, sum, tax, rate, test string }{
	{"py.pay", "py/shop/cart.py:Cart.total", "py/shop/cart.py:Base.total", "py/shop/cart.py:Cart._sum", "py/shop/tax.py:add_tax", "py/shop/tax.py:RATE", "py/tests/test_cart.py:test_pay"},
	{"ts.pay", "ts/cart.ts:Cart.total", "ts/cart.ts:Base.total", "ts/cart.ts:Cart.#sum", "ts/tax.ts:addTax", "ts/tax.ts:RATE", "ts/cart.test.js:pays"},
	{"rs.pay", "rs/src/lib.rs:Cart.total", "rs/src/lib.rs:Base.total", "rs/src/lib.rs:Cart.sum", "rs/src/tax.rs:add_tax", "rs/src/tax.rs:RATE", "rs/src/lib.rs:tests.pays"},
	{"java.pay", javaCart + "Cart.total", javaCart + "Base.total", javaCart + "Cart.sum", javaTax + "add(int)", javaTax + "RATE", "java/src/test/java/shop/CartTest.java:CartTest.pays"},
}

func TestKnownAnswers(t *testing.T) {
	g := build(t, shop(t))
	graphtest.Check(t, g)
	for _, s := range shops {
		node := func(id string) *graph.Node {
			if g.Node(id) == nil {
				t.Fatalf("no node %s in %q", id, ids(g))
			}
			return g.Node(id)
		}
		edges := func(id string, relation graph.Relation, want ...string) {
			if got := node(id).Edges[relation]; !slices.Equal(got, slices.Sorted(slices.Values(want))) {
				t.Errorf("%s %s %q, want %q", id, relation, got, want)
			}
		}
		// Neither a parameter that hides an import nor a value of unknown type gives a call.
		edges(s.pay, graph.Calls, s.total)
		edges(s.total, graph.Calls, s.sum, s.tax)
		edges(s.total, graph.Implements, s.inherited)
		edges(s.total, graph.Fulfills, "REQ-1")
		edges(s.tax, graph.Uses, s.rate)
		if test := node(s.test); test.Kind != graph.Test || !test.TestOnly || !slices.Contains(test.Edges[graph.Tests], s.pay) {
			t.Errorf("the test is %+v", test)
		}
		tax := node(s.tax)
		code, _ := g.Code(tax)
		if tax.Doc != "Adds a fifth." || !tax.Exported || node(s.sum).Exported || node(s.rate).Kind != graph.Constant || strings.TrimSpace(code) != tax.Body {
			t.Errorf("the tax is %+v, with the lines %q", tax, code)
		}
	}
}

func TestProfilesWorkOnEachLanguage(t *testing.T) {
	texts := shop(t)
	before := build(t, texts)
	for name, text := range texts {
		texts[name] = strings.ReplaceAll(text, " 100", " 1000")
	}
	after := build(t, texts)
	for _, s := range shops {
		for _, c := range []struct {
			query   profiles.Query
			against *graph.Graph
			want    []string
		}{
			{profiles.Query{Roots: []string{s.total}}, nil, []string{s.tax, s.pay}},
			{profiles.Query{Goal: "add a fifth"}, nil, []string{s.tax}},
			{profiles.Query{Profile: profiles.AgentContext, Roots: []string{s.pay}}, nil, []string{s.tax, s.test}},
			{profiles.Query{Profile: profiles.APISurface}, nil, []string{s.pay, s.rate}},
			{profiles.Query{}, before, []string{s.tax, s.total, s.test}},
		} {
			view, err := profiles.Project(after, c.query, profiles.Options{Against: c.against})
			if err == nil {
				err = profiles.Verify(view, after, c.against)
			}
			for _, id := range c.want {
				if err != nil || !strings.Contains(string(view.JSON), `"`+id+`"`) {
					t.Errorf("%+v lacks %s: %v", c.query, id, err)
				}
			}
		}
	}
}

func TestIDsSurviveLayoutAndOrder(t *testing.T) {
	for name, pieces := range map[string][]string{
		"a.py":   {"", "@overload\ndef f(a: int): ...\n", "@overload\ndef f(a: str): ...\n", "def f(a):\n    return (a, 1)\n", ""},
		"a.ts":   {"class A {\n", "get v() { return f(1, 2); }\n", "set v(a) {}\n", "f(a: number, b: number) {}\n", "}"},
		"a.rs":   {"struct A;\n", "impl From<u8> for A { fn from(a: u8) -> A { A } }\n", "impl From<i8> for A { fn from(a: i8) -> A { A } }\n", "fn f(a: u8, b: u8) {}\n", ""},
		"A.java": {"class A {\n", "void f(int a) {}\n", "void f(String a) {}\n", "void f(int a, int b) {}\n", "}"},
	} {
		before := build(t, files{name: strings.Join(pieces, "")})
		slices.Reverse(pieces[1:4])
		moved := strings.NewReplacer(", ", ",\n        ", "\n", "\r\n").Replace(strings.Join(pieces, ""))
		after := build(t, files{name: "\ufeff" + moved})
		if !slices.Equal(ids(before), ids(after)) || len(before.Nodes) < 4 {
			t.Fatalf("%q became %q", ids(before), ids(after))
		}
		for _, n := range before.Nodes {
			if now := after.Node(n.ID); (n.Kind == graph.Function || n.Kind == graph.Method) && (now.Signature != n.Signature || now.Fingerprint != n.Fingerprint) {
				t.Errorf("%s was %q and is %q", n.ID, n.Signature, now.Signature)
			}
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	g := build(t, files{
		"a.py":   "def good():\n    pass\n\ndef bad(:\n    pass\n",
		"big.py": strings.Repeat("a = 1\n", 400_000), "deep.js": "function deep() {}\n" + strings.Repeat("[\n", 5000) + strings.Repeat("]\n", 5000),
		"b.rb": "", "c.rb": "", "x.min.js": "function m(){}", "package.json": "{}",
		"dist/d.js": "function d() {}", "node_modules/n/n.js": "function n() {}", "src/dist/kept.js": "function kept() {}",
	})
	if got := strings.Join(ids(g), " "); got != "a.py a.py:bad a.py:good deep.js deep.js:deep src/dist/kept.js src/dist/kept.js:kept" {
		t.Errorf("got %s", got)
	}
	if d, _ := g.FirstSyntaxError(); d.Code != "python-syntax" || d.Line != 4 || len(g.Node("deep.js").Diagnostics) == 0 {
		t.Errorf("the first error is %+v", d)
	}
	want := `["b.rb" and 1 more: Pith cannot read Ruby "big.py": it is larger than 2 MiB "x.min.js": it is minified or compiled JavaScript]`
	if got := fmt.Sprint(g.Skipped()); got != want {
		t.Errorf("skipped %s", got)
	}
}

func TestSpaceAfterACommentChangesNothing(t *testing.T) {
	g := build(t, files{"a.py": "# pith:id pay \ndef f():\n    pass\n", "b.ts": "// Rings. \t\n// pith:id ring \nfunction g() {}\n"})
	if g.Node("pay") == nil || g.Node("ring") == nil || !strings.HasPrefix(g.Node("ring").Doc, "Rings.") {
		t.Errorf("got %q", ids(g))
	}
}

func TestARustModuleForTestsIsTestCode(t *testing.T) {
	g := build(t, files{
		"src/lib.rs": "#[cfg(test)]\n#[allow(unused)]\npub mod kit;\npub mod till;\n", "src/till.rs": "pub fn f() {}\n",
		"src/kit.rs": "pub mod inner;\npub fn f() {}\n", "src/kit/inner.rs": "pub fn f() {}\n",
	})
	for id, want := range map[string]bool{"src/kit.rs:f": true, "src/kit/inner.rs:f": true, "src/till.rs:f": false} {
		if g.Node(id).TestOnly != want {
			t.Errorf("%s: TestOnly is not %v", id, want)
		}
	}
}

func TestGenericSignaturesWithoutSemicolons(t *testing.T) {
	g := build(t, files{"a.ts": "interface Get {\n  <K>(key: K): V[K]\n  // or\n  <K>(key: K): Map<K>\n  <K>(): K\n}\n"})
	if n := g.Node("a.ts:Get"); n.Sources[0].End != 6 || n.Diagnostics != nil {
		t.Errorf("got %+v", n)
	}
}

func FuzzAnyText(f *testing.F) {
	for name, text := range shop(f) {
		f.Add(filepath.Ext(name), text)
		f.Add(filepath.Ext(name), text[:len(text)*2/3])
	}
	f.Fuzz(func(t *testing.T, extension, text string) {
		if slices.Contains([]string{".py", ".ts", ".js", ".rs", ".java"}, extension) {
			graphtest.Check(t, build(t, files{"a" + extension: text, "other.py": ""}))
		}
	})
}

func TestCompiledJavaScriptIsSkippedWhateverSpaceSurroundsIt(t *testing.T) {
	const compiled = "function g() {}\n//# sourceMappingURL=b.js.map"
	for _, text := range []string{compiled, compiled + "\n\n", "\n  " + compiled + "\n"} {
		g := build(t, files{"a.js": "function f() {}\n", "b.js": text})
		if got, want := fmt.Sprint(g.Skipped()), `["b.js": it is minified or compiled JavaScript]`; got != want {
			t.Errorf("%q: skipped %s", text, got)
		}
	}
}
