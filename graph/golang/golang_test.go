package golang

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/logic"
)

func shop(t testing.TB) string {
	archive, err := os.ReadFile("testdata/shop.txtar")
	must(t, err)
	return strings.ReplaceAll(string(archive), "\r\n", "\n")
}

func TestKnownAnswers(t *testing.T) {
	t.Parallel()
	g := load(t, Options{Dir: write(t, t.TempDir(), shop(t)), Build: graph.Build{GOOS: "linux", GOARCH: "amd64"}}, "./...")
	type answers = map[string]string
	check := func(name string, aspect func(*graph.Node) string, want answers) {
		t.Run(name, func(t *testing.T) { expect(t, g, aspect, want) })
	}
	check("signature", func(n *graph.Node) string { return n.Signature }, answers{
		"m":              "package shop",
		"m.New":          "func New(w io.Writer, c, d *Cart) result",
		"m.Map":          "func Map[T, U any](l List[T], f func(T) U)",
		"m.List.Push":    "func (l *List[T]) Push(v T)",
		"m.List":         "type List[T any] struct",
		"m.Getter.Get":   "func (Getter[T]) Get() T",
		"m.Number":       "type Number interface{ ~int | ~float64 }",
		"m.Store.Closer": "io.Closer",
		"m.Cart.Owner":   "Owner string `json:\"owner\"`",
		"m.Cart.b":       "b int",
		"m.Large":        "const Large Size = 1",
		"m.Mask":         "const Mask = 0xFF",
		"m.Greeting":     `const Greeting = "01234567890123456789012345678901234567890123456789012345...`,
		"m.started":      "var started time.Time",
		"os.WriteFile":   "func WriteFile(name string, data []byte, perm FileMode) error",
	})
	check("place", func(n *graph.Node) string {
		var places []string
		for _, at := range n.Sources {
			places = append(places, fmt.Sprintf("%s:%d", at.File, at.Line))
		}
		return fmt.Sprintf("%s %s in %s test=%t external=%t %v", n.Kind, n.Name, n.Parent, n.TestOnly, n.External, places)
	}, answers{
		"m.Cart.base":    "field base in m.Cart test=false external=false [shop.go:41]",
		"m.ExampleLabel": "test ExampleLabel in m test=true external=false [shop_test.go:5]",
		"m.Examples":     "function Examples in m test=true external=false [shop_test.go:7]",
		"m_test":         "package shop_test in  test=true external=false [outside_test.go:1]",
		"send":           "method Send in dep.Client test=false external=false [dep/dep.go:11]",
	})
	check("doc", func(n *graph.Node) string { return n.Doc }, answers{
		"m": "Package shop sells.", "m.Cart": "Cart holds things.", "m.Cart.Owner": "Owner pays.", "m.Small": "Sizes.", "m.Large": "the big one",
	})
	check("body", func(n *graph.Node) string { return n.Body }, answers{
		"m.Stamp": "func Stamp() time.Time { return now() }", "m.now": "var now = time.Now", "m.Size": "", "m.Cart.Owner": "",
		"m.Small": "const Small Size = iota", "m.base": "type base struct{ Total int }",
	})
	check("calls", edges(graph.Calls), answers{
		"m.New": "m.Label m.base.Close", "m.Map": "m.List.Push", "m.Pong": "m.Ping send", "m.Checkout": "m.Store.Save", "m.ErrGone": "fmt.Errorf",
	})
	check("uses", edges(graph.Uses), answers{
		"m.New": "io.Writer m.Cart m.Cart.Owner m.Map m.Small m.base.Total m.result", "m.Map": "m.List m.List.Head", "m.Large": "m.Size", "m.Cart": "m.base",
	})
	check("imports", edges(graph.Imports), answers{"m": "dep fmt io os strings time", "m_test": "m"})
	check("implements", edges(graph.Implements), answers{
		"m.Size": "fmt.Stringer", "m.disk": "io.Closer m.Store", "m.wrong": "io.Closer", "m.result": "m.Getter",
		"m.disk.Save": "m.Store.Save", "m.base.Close": "io.Closer.Close", "m.hidden": "",
	})
	check("tests", edges(graph.Tests), answers{"m.ExampleLabel": "m.Label m.Large", "m_test.Example": "m.Label m.Large m.Stamp", "m.label": ""})
	check("fulfills", edges(graph.Fulfills), answers{"m.Cart": "R-1 R-2"})
	check("effects", func(n *graph.Node) string { return strings.Join(n.Effects, " ") }, answers{
		"m.Label": "", "m.New": "", "m.Stamp": "clock", "m.started": "clock", "m.disk.Save": "fs", "m.Checkout": "fs",
		"m.Ping": "process", "send": "process", "m.Cast": "unsafe", "os.WriteFile": "fs",
	})
	check("ownership", func(n *graph.Node) string { return fmt.Sprint(n.Ownership) }, answers{
		"m.New": "[{c pointer} {d pointer}]", "m.List.Push": "[{l pointer}]", "m.disk.Save": "[{receiver value} {#1 pointer}]", "m.Label": "[]",
	})
	condition, err := logic.Parse("amd64 && linux && (race || !purego)")
	must(t, err)
	canonical, err := logic.Canonicalize(condition, logic.Options{})
	must(t, err)
	check("contracts", func(n *graph.Node) string { return fmt.Sprint(n.Contracts) }, answers{
		"m.Fast": "[{build (!purego || race) && linux && amd64 " + canonical.Key + "}]", "m.New": "[]",
	})
	check("exported", func(n *graph.Node) string { return fmt.Sprint(n.Exported) }, answers{
		"m.Cart.Owner": "true", "m.base.Close": "true", "m.base.Total": "true", "m.result.Get": "true", "m.Store.Save": "true",
		"m.base": "false", "m.Cart.a": "false", "m.hidden.Method": "false", "m.hidden.Field": "false", "m.disk.Save": "false", "m.Hook": "false",
	})
	// The claims of Cart name no requirement of this graph.
	equal(t, idsWhere(g, func(n graph.Node) bool { return len(n.Diagnostics) > 0 }), "m.Cart")
}

func TestBuildContext(t *testing.T) {
	t.Parallel()
	g := load(t, Options{Dir: write(t, t.TempDir(), shop(t)), Build: graph.Build{GOOS: "windows", GOARCH: "arm64", Tags: "z extra,z"}}, ".")
	equal(t, idsWhere(g, func(n graph.Node) bool { return len(n.Contracts) > 0 }), "m.Extra m.Slow")
	o := g.Origins[0]
	equal(t, fmt.Sprintf("%s %s %s %s %.4s", o.Producer, o.Build.GOOS, o.Build.GOARCH, o.Build.Tags, o.Build.Go), "go/2 windows arm64 extra,z go1.")
}

func TestRevisionIgnoresFolderAndLineEnds(t *testing.T) {
	t.Parallel()
	source := "-- a.go --\n// Package p is\n// short.\npackage p\n\nconst S = `a\nb`\n\n/* F\ndoes. */\nfunc F() {\n\tmissing()\n}\n"
	for _, module := range []string{goMod, ""} {
		crlf := strings.ReplaceAll(strings.ReplaceAll(module+source, "\n", "\r\n"), "--\r\n", "--\n")
		equal(t, asJSON(t, loadArchive(t, crlf)), asJSON(t, loadArchive(t, module+source)))
	}
}

func TestReformattingAndMovingChangeOnlyText(t *testing.T) {
	t.Parallel()
	before := loadArchive(t, goMod+`-- a.go --
package p
import "errors"
func init() { F(1, 0X1F) }
func init() { _ = errors.New("") }
var _ = F
var _ error = nil
const ( A = 1E3; B = 2 )
type T struct{ X, Y int; Z [0XA]int }
func F(a, b int) (error) { if (a > b) { return errors.New("x") };; return nil }
`)
	after := loadArchive(t, goMod+`-- b.go --
package p

import e "errors"

var _ error = nil

func init() {
	_ = e.New("")
}

func F(
	a, b int,
) error {
	// Why not.
	if a > b {
		return e.New(
			"x",
		)
	}
	return nil
}
-- c.go --
package p

const B = 2
const A = 1e3

var _ = F

type T struct {
	X, Y int
	Z    [0xA]int
}

func init() { F(1, 0x1F) }
`)
	for _, g := range []*graph.Graph{before, after} {
		for i := range g.Nodes {
			g.Nodes[i].Body, g.Nodes[i].Sources = "", nil
		}
	}
	equal(t, asJSON(t, after.Nodes), asJSON(t, before.Nodes))
}

func TestFingerprintsSeeEveryChangeOfMeaning(t *testing.T) {
	t.Parallel()
	bodies := []string{
		"g(a, -b)", "g(a - b)", "g(a + b)", "g((a + b) * a)", "g(a + b*a)", "g(s...)", "g(s)", "g(s[a:])", "g(s[:a])", "a++", "a--",
		"a = b", "a += b", "a, b = b, a", `g("a")`, `g("A")`, "g('a')", "go g()", "defer g()", "var _ chan<- int", "var _ <-chan int",
		"for g(); ; {}", "for ; ; g() {}", "for { break }", "for { continue }", "var _ func(int)", "var _ func() int", "type t int", "type t = int",
	}
	source := goMod + "-- a.go --\npackage p\nfunc g(...any) {}\nfunc Same(a, b int, s []any) { g(a, -b) }\nconst ( X = iota; Y )\n"
	for i, body := range bodies {
		source += fmt.Sprintf("func F%d(a, b int, s []any) { %s }\n", i, body)
	}
	g, seen := loadArchive(t, source), map[string]string{}
	for i, body := range bodies {
		fingerprint := g.Node(fmt.Sprint("m.F", i)).Fingerprint
		if other, ok := seen[fingerprint]; ok || len(fingerprint) != 16 {
			t.Errorf("%q and %q have the fingerprint %q", body, other, fingerprint)
		}
		seen[fingerprint] = body
	}
	equal(t, g.Node("m.Same").Fingerprint, g.Node("m.F0").Fingerprint)
	if g.Node("m.X").Fingerprint == g.Node("m.Y").Fingerprint {
		t.Error("constants of different values have one fingerprint")
	}
}

func TestPins(t *testing.T) {
	t.Parallel()
	const source = goMod + `-- a.go --
package p

//pith:id cart
type Old struct{ N int }

func (o Old) Sum() int { return OldF(o.N) }

//pith:id add
func OldF(n int) int { return OldF(n) }

func Caller() int { return OldF(Old{N: 1}.Sum()) }

//pith:id twice
func A() {}

//pith:id twice
func B() {}

//pith:id m.Caller
func C() {}

//pith:id
func D() {}
`
	before, after := loadArchive(t, source), loadArchive(t, strings.ReplaceAll(source, "Old", "New"))
	equal(t, ownIDs(after), "add cart cart.N cart.Sum m m.A m.B m.C m.Caller m.D")
	for _, n := range before.Nodes {
		equal(t, n.ID+" "+after.Node(n.ID).Fingerprint, n.ID+" "+n.Fingerprint)
	}
	expect(t, after, edges(graph.Calls), map[string]string{"m.Caller": "add cart.Sum", "add": "add"})
	expect(t, after, faults, map[string]string{
		"m.A": "duplicate-id a.go:14", "m.B": "duplicate-id a.go:17", "m.C": "duplicate-id a.go:20", "m.D": "go-directive a.go:23", "m.Caller": "",
	})
}

func faults(n *graph.Node) string {
	var all []string
	for _, d := range n.Diagnostics {
		all = append(all, fmt.Sprintf("%s %s:%d", d.Code, d.File, d.Line))
	}
	return strings.Join(all, ", ")
}

func TestBrokenCode(t *testing.T) {
	t.Parallel()
	g := loadArchive(t, goMod+`-- types/a.go --
package types

import "m/gone"

func F(x gone.T) int { G(); return "" }
func G() {}
func G() {}
func (Nothing) M() {}
-- syntax/a.go --
package syntax

func Whole() {}
func Cut() { Whole(
-- comment/a.go --
package comment

var V int /*
-- empty/a.go --
-- cycle/a/a.go --
package a

import _ "m/cycle/b"
-- cycle/b/b.go --
package b

import _ "m/cycle/a"
-- mixed/a.go --
package a
-- mixed/b.go --
package b

var V = 1
-- cgo/a.go --
package cgo

// int one() { return 1; }
import "C"

func One() int { return int(C.one()) }
`)
	expect(t, g, faults, map[string]string{
		"m/types": "go-type types/a.go:3", "m/types.F": "go-type types/a.go:5", "m/types.G": "", "m/types.G#2": "go-type types/a.go:7",
		"m/types.Nothing.M": "go-type types/a.go:8", "m/syntax.Whole": "", "m/syntax.Cut": "go-syntax syntax/a.go:4",
		"m/comment": "go-syntax comment/a.go:3", "m/empty": "go-syntax empty/a.go:1", "m/mixed": "go-type mixed/b.go:1", "m/mixed.V": "", "m/cgo.One": "", "m/cgo": "",
	})
	expect(t, g, edges(graph.Calls), map[string]string{"m/types.F": "m/types.G"})
	equal(t, g.Node("m/types.F").Signature, "func F(x gone.T) int")
	equal(t, fmt.Sprint(g.Node("m/cgo.One").Effects), "[unsafe]")
	if faults(g.Node("m/cycle/a"))+faults(g.Node("m/cycle/b")) == "" {
		t.Error("an import cycle is not reported")
	}
}

// Code is read while it is being edited, so any damage must still give a graph.
func TestDamagedCodeGivesAGraph(t *testing.T) {
	t.Parallel()
	_, whole, _ := strings.Cut(shop(t), "\"dep\"\n)\n")
	whole, _, _ = strings.Cut(whole, "\n-- ")
	random, archive := rand.New(rand.NewPCG(1, 2)), strings.Builder{}
	scraps := []string{"", "", "(", ")", "{", "}", "[", "`", "\"", "/*", "\n", ",", "*", ".", "=", "_", " func ", " type ", " const ", "\xff", "\n//line /x.go:9\n"}
	const variants = 300
	for i := range variants {
		text := whole
		for range 1 + random.IntN(4) {
			at := random.IntN(len(text))
			text = text[:at] + scraps[random.IntN(len(scraps))] + text[min(len(text), at+random.IntN(12)):]
		}
		fmt.Fprintf(&archive, "-- p%d/a.go --\npackage p\n%s\n", i, text[:len(text)-random.IntN(len(text))*(i%2)])
	}
	g := loadArchive(t, goMod+archive.String())
	for i := range variants {
		if g.Node(fmt.Sprint("m/p", i)) == nil {
			t.Errorf("package %d is lost", i)
		}
	}
}
