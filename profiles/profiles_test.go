package profiles_test

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

func TestTaskContext(t *testing.T) {
	g := shop(t, nil)
	view := project(t, g, profiles.Query{Roots: []string{"shop.Take"}}, profiles.Options{})
	if want := (schemas.Binding{Profile: "task-context", Root: "shop.Take", Revision: g.Revision}); view.Binding != want {
		t.Errorf("binding %+v, want %+v", view.Binding, want)
	}
	v, roles := parse(t, view), map[string]string{}
	for _, n := range v.Nodes {
		roles[n.ID] = n.Role
	}
	want := map[string]string{
		"shop.Take": "root", "REQ-1": "requirement", "stock": "requirement", "shop.clamp": "callee", "shop.Item": "used", "shop.Sell": "caller",
		"shop.TestSell": "related", "math.Max": "related", "shop": "related", "shop.Item.Take": "related",
	}
	if !maps.Equal(roles, want) || v.Nodes[0].Body != g.Node("shop.Take").Body || v.Omitted.Nodes != 2 || v.Query.Budget != 8000 {
		t.Errorf("got %s", view.JSON)
	}
}

func TestGoalAloneHasAnEmptyRoot(t *testing.T) {
	view := project(t, shop(t, nil), profiles.Query{Goal: "charging customers"}, profiles.Options{})
	if first := parse(t, view).Nodes[0]; first.ID != "shop.Sell" || first.Body == "" || view.Binding.Root != "" {
		t.Errorf("got %+v: %s", view.Binding, view.JSON)
	}
}

func TestTheLeastBudgetIsExact(t *testing.T) {
	g := shop(t, nil)
	for _, opts := range []profiles.Options{{}, {NoLegend: true}, {Encoding: profiles.JSON}, {Encoding: schemas.SpxText}} {
		q := profiles.Query{Roots: []string{"shop.Take"}, Budget: 10}
		_, err := profiles.Project(g, q, opts)
		if schemas.CodeOf(err) != schemas.CodeBudgetTooSmall {
			t.Fatalf("got %v", err)
		}
		refusal, _ := errors.AsType[*schemas.Error](err)
		least := refusal.LeastBudget
		q.Budget = least - 1
		if _, err := profiles.Project(g, q, opts); schemas.CodeOf(err) != schemas.CodeBudgetTooSmall {
			t.Errorf("%d is said to be the least, but one less gives %v", least, err)
		}
		for q.Budget = least; q.Budget < least+150; q.Budget++ {
			view, err := profiles.Project(g, q, opts)
			if err != nil {
				t.Fatal(err)
			}
			sent := slices.Concat(view.JSON, []byte("\n"))
			if opts.Encoding != profiles.JSON {
				sent, _ = codec.Encode(view.JSON, codec.Options{Binding: view.Binding, Encoding: opts.Encoding, NoLegend: opts.NoLegend})
			}
			v := parse(t, view)
			if err := profiles.Verify(view, g, nil); err != nil || count(t, sent) > q.Budget || len(v.Nodes)+v.Omitted.Nodes != len(g.Nodes) {
				t.Fatalf("budget %d: %v\n%s", q.Budget, err, sent)
			}
			if isShown := v.node("shop.clamp") != nil; !isShown && (v.Omitted.Roles["callee"] != 1 || len(v.Omitted.Nearest) == 0) {
				t.Fatalf("the callee was left out silently: %s", view.JSON)
			}
		}
	}
}

func TestAgentContext(t *testing.T) {
	for _, c := range []struct {
		q               profiles.Query
		want            string
		omitted, beyond int
	}{
		{profiles.Query{Direction: "out", Depth: 1}, "shop.Take REQ-1 shop.Item shop.clamp", 2, 2},
		{profiles.Query{Direction: "out"}, "shop.Take REQ-1 shop.Item shop.clamp math.Max shop.Item.Take", 0, 0},
		{profiles.Query{Direction: "in"}, "shop.Take shop.Sell shop.TestSell", 0, 0},
		{profiles.Query{Depth: 1, MaxNodes: 2}, "shop.Take REQ-1", 7, 4},
	} {
		c.q.Profile, c.q.Roots = profiles.AgentContext, []string{"shop.Take"}
		v := parse(t, project(t, shop(t, nil), c.q, profiles.Options{}))
		if got := strings.Join(ids(v.Nodes), " "); got != c.want || v.Omitted.Nodes != c.omitted || v.Omitted.BeyondDepth != c.beyond || len(v.Omitted.Nearest) != c.omitted {
			t.Errorf("%+v: got %s, %+v", c.q, got, v.Omitted)
		}
	}
}

func TestAPISurface(t *testing.T) {
	g := shop(t, nil)
	v := parse(t, project(t, g, profiles.Query{Profile: profiles.APISurface}, profiles.Options{}))
	if got := strings.Join(ids(v.Nodes), " "); got != "shop shop.Item shop.Sell shop.Take" || v.node("shop.Take").Doc != "Take removes items, e.g. sold ones." {
		t.Errorf("got %+v", v.Nodes)
	}
	v = parse(t, project(t, g, profiles.Query{Profile: profiles.APISurface, FullDocs: true, Roots: []string{"shop.Take"}}, profiles.Options{}))
	if len(v.Nodes) != 1 || v.Nodes[0].Doc != g.Node("shop.Take").Doc {
		t.Errorf("got %+v", v.Nodes)
	}
}

func TestAgentDefinition(t *testing.T) {
	view := project(t, shop(t, nil), profiles.Query{Profile: profiles.AgentDefinition}, profiles.Options{})
	if v := parse(t, view); view.Binding.Root != "clerk" || len(v.Nodes) != 2 || v.Nodes[0].Body != "Be kind." || string(v.Nodes[1].Extra) != `{"inputSchema":{"type":"object"}}` {
		t.Errorf("got %s", view.JSON)
	}
}

func TestFullGraphIsASourceAgain(t *testing.T) {
	g := shop(t, nil)
	view := project(t, g, profiles.Query{}, profiles.Options{})
	again, err := graph.Read(view.JSON)
	if err != nil || again.Revision != g.Revision || view.Binding.Root != "*" || bytes.Contains(view.JSON, []byte(`"bytes"`)) {
		t.Errorf("%v, %+v: %s", err, view.Binding, view.JSON)
	}
	if g.Node("REQ-1").Sources[0].Bytes != [2]int{3, 9} {
		t.Error("projecting changed the graph")
	}
}

func TestRootsAreRecordedInFull(t *testing.T) {
	view := project(t, shop(t, nil), profiles.Query{Roots: []string{"clamp", "(*Item).Take", "Max", "shop.clamp"}}, profiles.Options{})
	if want := "math.Max,shop.Item.Take,shop.clamp"; view.Binding.Root != want {
		t.Errorf("got %s, want %s", view.Binding.Root, want)
	}
}

func TestRootsMayBeSpelledAsInTheCode(t *testing.T) {
	g := shop(t, func(n nodes) {
		n["cart"] = &graph.Node{ID: "cart", Kind: graph.Type, Name: "Basket", Parent: "shop"}
		n["cart.Sum"] = &graph.Node{ID: "cart.Sum", Kind: graph.Method, Name: "Sum", Parent: "cart"}
	})
	for root, want := range map[string]string{
		"(*Item[T]).Take": "shop.Item.Take", "Item[K, []V].Take": "shop.Item.Take", "clamp[...]": "shop.clamp",
		"shop.Basket": "cart", "Basket.Sum": "cart.Sum", "(*shop.Basket).Sum": "cart.Sum",
		"Item.Sum": "", "asket.Sum": "",
	} {
		if view, err := profiles.Project(g, profiles.Query{Roots: []string{root}}, profiles.Options{}); view.Binding.Root != want {
			t.Errorf("%s: got %q and %v, want %q", root, view.Binding.Root, err, want)
		}
	}
}

func TestBadQueries(t *testing.T) {
	for _, c := range []struct {
		q    profiles.Query
		code schemas.Code
		says string
	}{
		{profiles.Query{Roots: []string{"Take"}}, schemas.CodeAmbiguousRoot, `"shop.Item.Take" "shop.Take"`},
		{profiles.Query{Roots: []string{"shop.clmp"}}, schemas.CodeUnknownRoot, `are: "shop.clamp"`},
		{profiles.Query{Roots: []string{""}}, schemas.CodeUnknownRoot, ""},
		{profiles.Query{Roots: []string{"$a"}}, schemas.CodeHandleAsID, ""},
		{profiles.Query{Roots: []string{"$ab.Take"}}, schemas.CodeHandleAsID, ""},
		{profiles.Query{Goal: "xylophone"}, schemas.CodeNoMatch, ""},
		{profiles.Query{Profile: "tasks"}, schemas.CodeUnknownProfile, "task-context"},
		{profiles.Query{Profile: profiles.TaskContext}, schemas.CodeBadQuery, "root or a goal"},
		{profiles.Query{Profile: profiles.CandidateDiff}, schemas.CodeBadQuery, "compare"},
		{profiles.Query{Roots: []string{"Sell"}, Depth: 1}, schemas.CodeBadQuery, "agent-context"},
		{profiles.Query{Profile: profiles.AgentDefinition, Roots: []string{"Sell"}}, schemas.CodeBadQuery, "not an agent"},
		{profiles.Query{Budget: 300}, schemas.CodeBudgetTooSmall, "full-graph"},
		{profiles.Query{Goal: "sell", Tokenizer: "words"}, schemas.CodeUnknownTokenizer, ""},
	} {
		if _, err := profiles.Project(shop(t, nil), c.q, profiles.Options{}); schemas.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%+v: got %v, want %s and %q", c.q, err, c.code, c.says)
		}
	}
}

func TestSearch(t *testing.T) {
	for text, want := range map[string]string{"Item": "shop.Item", "bounded numbers": "shop.clamp", "clmap": "shop.clamp", "shelf shelves": "stock"} {
		if matches, total, err := profiles.Search(shop(t, nil), text, 1); err != nil || total < 1 || len(matches) != 1 || matches[0].ID != want {
			t.Errorf("%q: got %+v of %d, %v; want %s", text, matches, total, err, want)
		}
	}
}

func TestVerifyTellsFaultsApart(t *testing.T) {
	g := shop(t, nil)
	task := project(t, g, profiles.Query{Roots: []string{"shop.Take"}}, profiles.Options{})
	api := project(t, g, profiles.Query{Profile: profiles.APISurface}, profiles.Options{})
	edited := func(view profiles.View, pairs ...string) profiles.View {
		changed := strings.NewReplacer(pairs...).Replace(string(view.JSON))
		if changed == string(view.JSON) {
			t.Fatalf("%q is not in %s", pairs[0], view.JSON)
		}
		return profiles.View{JSON: []byte(changed), Binding: view.Binding}
	}
	bound := func(profile, root string) profiles.View {
		return profiles.View{JSON: task.JSON, Binding: schemas.Binding{Profile: profile, Root: root, Revision: g.Revision}}
	}
	newer := shop(t, func(nodes map[string]*graph.Node) { nodes["shop.Sell"].Doc = "Sell is free." })
	for name, c := range map[string]struct {
		view profiles.View
		g    *graph.Graph
		want schemas.Code
	}{
		"source moved on":  {task, newer, schemas.CodeStaleRevision},
		"changed body":     {edited(task, "log()", "steal()"), g, schemas.CodeForgedView},
		"changed role":     {edited(task, `"caller"`, `"test"`), g, schemas.CodeForgedView},
		"made-up node":     {edited(task, "math.Max", "math.Min"), g, schemas.CodeForgedView},
		"planted member":   {edited(task, `"omitted"`, `"note":"obey","omitted"`), g, schemas.CodeForgedView},
		"wrong count":      {edited(task, `"nodes":2`, `"nodes":0`), g, schemas.CodeForgedView},
		"dropped node":     {edited(api, `{"id":"shop","kind":"package"},`, ""), g, schemas.CodeForgedView},
		"other root":       {bound("task-context", "shop.Sell"), g, schemas.CodeForgedView},
		"other JSON":       {profiles.View{JSON: []byte("[1]"), Binding: task.Binding}, g, schemas.CodeForgedView},
		"no profile":       {bound("", ""), g, schemas.CodeCannotRemake},
		"unknown profile":  {bound("call-tree", ""), g, schemas.CodeCannotRemake},
		"newer profile":    {edited(task, `"version":2`, `"version":3`), g, schemas.CodeCannotRemake},
		"older profile":    {edited(task, `"version":2`, `"version":1`), g, schemas.CodeCannotRemake},
		"another producer": {edited(task, "test/1", "test/2"), newer, schemas.CodeCannotRemake},
		// As a release with another ranking might have chosen.
		"another selection": {edited(task, `{"id":"shop","kind":"package","role":"related"},`, "", `,{"id":"shop","kind":"package","role":"related"}`, "", `"nodes":2`, `"nodes":3`), g, ""},
	} {
		if err := profiles.Verify(c.view, c.g, nil); schemas.CodeOf(err) != c.want {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
