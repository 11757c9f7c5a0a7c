package profiles_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/graph/logic"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/profiles"
)

type nodes = map[string]*graph.Node

// summary words a diff on one line.
func summary(t *testing.T, before, after *graph.Graph) string {
	t.Helper()
	view := project(t, after, profiles.Query{}, profiles.Options{Against: before})
	if want := before.Revision + ".." + after.Revision; view.Binding.Revision != want {
		t.Errorf("revision %s, want %s", view.Binding.Revision, want)
	}
	v := parse(t, view)
	var parts []string
	for i, changes := range [][]change{v.Changed, v.Renamed} {
		for _, c := range changes {
			words := append([]string{[]string{"changed", "renamed"}[i], c.Was, c.ID, c.Class}, c.Meaning...)
			for _, f := range c.Fields {
				words = append(words, f.Field)
			}
			for _, h := range c.Hunks {
				words = append(words, fmt.Sprintf("%s %q", h.At, h.Diff))
			}
			for _, condition := range c.Conditions {
				words = append(words, condition.Kind+"="+condition.Class)
			}
			parts = append(parts, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		}
	}
	for i, list := range [][]string{ids(v.Removed), ids(v.Added), v.Callers, v.Tests} {
		if len(list) > 0 {
			parts = append(parts, []string{"removed", "added", "callers", "tests"}[i]+" "+strings.Join(list, " "))
		}
	}
	return strings.Join(parts, "; ")
}

func TestDiff(t *testing.T) {
	reword := func(statement, strength string) func(nodes) {
		return func(n nodes) {
			n["REQ-1"].ID, n["REQ-1"].Statement, n["REQ-1"].Strength, n["REQ-1"].Aliases = "REQ-2", statement, strength, []string{"REQ-1"}
		}
	}
	const reach = "; callers shop.Take; tests shop.TestSell"
	for want, edit := range map[string]func(nodes){
		"": func(n nodes) {
			n["shop.Take"].Sources[0].File, n["shop.Take"].Body = "moved.go", "func Take() { clamp(); log() }"
			n["shop.Take"].Doc = strings.ReplaceAll(n["shop.Take"].Doc, "\n", " ")
		},
		`changed shop.Take body shop.go:1 " func Take() {\n \tclamp()\n-\tlog()\n+\tfail()\n }\n"; callers shop.Sell; tests shop.TestSell`: func(n nodes) {
			n["shop.Take"].Body, n["shop.Take"].Fingerprint = strings.Replace(n["shop.Take"].Body, "log", "fail", 1), "other"
		},
		"changed shop.clamp effects" + reach: func(n nodes) { n["shop.clamp"].Effects = []string{"fs"} },
		"renamed shop.clamp shop.bound name" + reach: func(n nodes) {
			n["shop.clamp"].ID, n["shop.clamp"].Name, n["shop.Take"].Edges[graph.Calls] = "shop.bound", "bound", []string{"shop.bound"}
		},
		"removed shop.clamp" + reach:             func(n nodes) { delete(n, "shop.clamp") },
		"added shop.Buy":                         func(n nodes) { n["new"] = &graph.Node{ID: "shop.Buy", Kind: graph.Function} },
		"changed clerk/refund extra.inputSchema": func(n nodes) { n["clerk/refund"].Extra = []byte(`{"inputSchema":{}}`) },

		"changed REQ-1 REQ-2 reworded statement" + reach:                          reword("The stock shall never fall below zero.", "must"),
		"changed REQ-1 REQ-2 meaning-changed wording statement" + reach:           reword("The stock must never drop below 0.", "must"),
		"changed REQ-1 REQ-2 meaning-changed number statement" + reach:            reword("The stock must never fall below 5.", "must"),
		"changed REQ-1 REQ-2 meaning-changed negation statement" + reach:          reword("The stock must fall below 0.", "must"),
		"changed REQ-1 REQ-2 meaning-changed strength statement strength" + reach: reword("The stock should never fall below 0.", "should"),
	} {
		if got := summary(t, shop(t, nil), shop(t, edit)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestUnitsAndBoundsBelongToTheirNumbers(t *testing.T) {
	stating := func(words string) *graph.Graph {
		return shop(t, func(n nodes) { n["REQ-1"].Statement = "Keep stock " + words + "." })
	}
	for _, c := range [][3]string{
		{"for 30 days", "for 30 years", "meaning-changed number"},
		{"at most 3 times", "at least 3 times", "meaning-changed number"},
		{"no more than 3 times", "no fewer than 3 times", "meaning-changed number"},
		{"for sixty days", "for ninety days", "meaning-changed number"},
		{"for twenty-one days", "for twenty-two days", "meaning-changed number"},
		{"for 5 s", "for 5 seconds", "reworded"},
		{"within 5 days", "for at most 5 days", "meaning-changed wording"},
		{"for 5 days", "for 5 whole days", "meaning-changed wording"},
	} {
		if got := summary(t, stating(c[0]), stating(c[1])); !strings.HasPrefix(got, "changed REQ-1 "+c[2]+" statement") {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

func TestContainersAreRenamedWithTheirMembers(t *testing.T) {
	holding := func(id, name string, kind graph.Kind, members ...string) *graph.Graph {
		return shop(t, func(n nodes) {
			n[id] = &graph.Node{ID: id, Kind: kind, Name: name}
			for _, member := range members {
				// The fingerprint of one that mentions a neighbour depends on the package.
				fingerprint := strings.Replace(member, "User", id, 1)
				n[id+member] = &graph.Node{ID: id + "." + member, Kind: graph.Function, Name: member, Parent: id, Fingerprint: fingerprint}
			}
		})
	}
	for want, sides := range map[string][2]*graph.Graph{
		"renamed a b name; renamed a.Leaf b.Leaf; renamed a.User b.User": {
			holding("a", "a", graph.Package, "Leaf", "User"), holding("b", "b", graph.Package, "Leaf", "User"),
		},
		"renamed m m/v2; renamed m.User m/v2.User": {holding("m", "m", graph.Package, "User"), holding("m/v2", "m", graph.Package, "User")},
		"renamed a.Leaf b.Leaf; renamed a b name":  {holding("a", "a", graph.Section, "Leaf"), holding("b", "b", graph.Section, "Leaf")},
		"renamed a.Leaf b.Leaf parent; removed a a.W a.X; added b": {
			holding("a", "main", graph.Package, "Leaf", "W", "X"), holding("b", "main", graph.Package, "Leaf"),
		},
	} {
		if got := summary(t, sides[0], sides[1]); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestACutDiffListsEachIDOnce(t *testing.T) {
	after := shop(t, func(n nodes) {
		n["shop.Take"].Doc, n["shop.clamp"].Doc, n["shop.Sell"].Doc = strings.Repeat("Takes stock. ", 400), "", strings.Repeat("Sells. ", 400)
		n["shop.Take"].Effects, n["shop.clamp"].Effects = []string{"fs"}, []string{"fs"}
	})
	v := parse(t, project(t, after, profiles.Query{Budget: 600}, profiles.Options{Against: shop(t, nil)}))
	if got := strings.Join(v.Omitted.Nearest, " "); got != "shop.Sell shop.Take shop.clamp shop.TestSell" || v.Omitted.Nodes != 6 {
		t.Errorf("got %s of %d", got, v.Omitted.Nodes)
	}
}

func TestConditionsAreClassed(t *testing.T) {
	requiring := func(conditions string) *graph.Graph {
		return shop(t, func(n nodes) {
			for text := range strings.SplitSeq(conditions, ";") {
				contract := graph.Contract{Kind: "requires", Text: text}
				if formula, err := logic.Parse(text); err == nil {
					canonical, _ := logic.Canonicalize(formula, logic.Options{})
					contract.Key = canonical.Key
				}
				n["clerk"].Contracts = append(n["clerk"].Contracts, contract)
			}
		})
	}
	for now, class := range map[string]string{"b;a": "equivalent", "a & b;c": "strengthened", "a": "weakened", "a & c": "changed", "forall x": "refused"} {
		if got := summary(t, requiring("a & b"), requiring(now)); got != "changed clerk requires="+class {
			t.Errorf("%s: got %s, want %s", now, got, class)
		}
	}
}

func loadShared(t *testing.T, name string) *graph.Graph {
	t.Helper()
	g, err := load.Load(t.Context(), []string{corpus.Path(t, name)}, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestDiffOfTheStockRevisions(t *testing.T) {
	before, after := loadShared(t, "revisions/stock-v1.json"), loadShared(t, "revisions/stock-v2.json")
	want := "changed stock.discount requires=weakened; changed stock.value requires=equivalent; renamed stock.take name signature; " +
		"removed stock.legacy_total; added stock.is_empty; callers app.main"
	if got := summary(t, before, after); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	cut := project(t, after, profiles.Query{Budget: 330}, profiles.Options{Against: before})
	if v := parse(t, cut); v.Omitted.Nodes == 0 || len(v.Omitted.Nearest) == 0 || textTokens(t, cut) > 330 {
		t.Errorf("got %s", cut.JSON)
	}
}

func TestEveryProfileOnRealSources(t *testing.T) {
	for root, loadIt := range map[string]func(*testing.T) *graph.Graph{
		"stock.take":         func(t *testing.T) *graph.Graph { return loadShared(t, "revisions/stock-v1.json") },
		"pods_list":          func(t *testing.T) *graph.Graph { return loadShared(t, "corpus/json/mcp-tools-kubernetes.json") },
		"net/http.Client.Do": func(t *testing.T) *graph.Graph { return standardPackage(t, "net/http") },
	} {
		t.Run(root, func(t *testing.T) {
			g := loadIt(t)
			for _, q := range []profiles.Query{
				{Profile: profiles.FullGraph}, {Profile: profiles.APISurface}, {Profile: profiles.APISurface, Budget: 600},
				{Roots: []string{root}}, {Profile: profiles.AgentContext, Roots: []string{root}},
			} {
				if v := parse(t, project(t, g, q, profiles.Options{})); len(v.Nodes) == 0 {
					t.Errorf("%+v has no nodes", q)
				}
			}
			if got := summary(t, g, g); got != "" {
				t.Errorf("a graph differs from itself: %s", got)
			}
			if root == "pods_list" {
				if v := parse(t, project(t, g, profiles.Query{Profile: profiles.AgentDefinition}, profiles.Options{})); len(v.Nodes) != len(g.Nodes) {
					t.Errorf("the agent has %d of %d nodes", len(v.Nodes), len(g.Nodes))
				}
			}
		})
	}
}
