package profiles_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/golang"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

// These tests measure the profiles on the standard library. With -v they print their figures.

var standard = struct {
	sync.Mutex
	graphs map[string]*graph.Graph
}{graphs: map[string]*graph.Graph{}}

func standardPackage(t *testing.T, path string) *graph.Graph {
	t.Helper()
	standard.Lock()
	defer standard.Unlock()
	if standard.graphs[path] == nil {
		g, err := golang.Load(t.Context(), []string{path}, golang.Options{})
		if err != nil {
			t.Fatal(err)
		}
		standard.graphs[path] = g
	}
	return standard.graphs[path]
}

func sampleOfFunctions(g *graph.Graph, size int) (sample []*graph.Node) {
	for i := range g.Nodes {
		if n := &g.Nodes[i]; (n.Kind == graph.Function || n.Kind == graph.Method) && n.Body != "" && !n.TestOnly {
			sample = append(sample, n)
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(sample), func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })
	return sample[:size]
}

func TestBudgetsAreMetAndUsed(t *testing.T) {
	g := standardPackage(t, "net/http")
	queries := []profiles.Query{
		{Goal: "parse cookies"}, {Profile: profiles.APISurface},
		{Profile: profiles.AgentContext, Roots: []string{"net/http.Client.Do"}, Depth: 9, MaxNodes: 9999},
	}
	for _, n := range sampleOfFunctions(g, 12) {
		queries = append(queries, profiles.Query{Roots: []string{n.ID}})
	}
	least := 1.0
	for _, q := range queries {
		for _, q.Budget = range []int{500, 700, 1000, 2000, 4000, 8000, 16000, 32000} {
			view, err := profiles.Project(g, q, profiles.Options{})
			if schemas.CodeOf(err) == schemas.CodeBudgetTooSmall && q.Budget < 4000 {
				continue
			} else if err != nil {
				t.Fatalf("%+v: %v", q, err)
			}
			share := float64(textTokens(t, view)) / float64(q.Budget)
			if more := parse(t, view).Omitted.Nodes > 0; share > 1 || more && share < 0.85 {
				t.Errorf("%+v uses %.3f of its budget", q, share)
			} else if more {
				least = min(least, share)
			}
		}
	}
	t.Logf("the least share of a budget used: %.3f", least)
}

func TestTaskContextHoldsWhatTheRootNeeds(t *testing.T) {
	g := standardPackage(t, "net/http")
	sample, complete := sampleOfFunctions(g, 200), 0
	for _, root := range sample {
		view, err := profiles.Project(g, profiles.Query{Roots: []string{root.ID}, Budget: 4000}, profiles.Options{})
		if err != nil {
			t.Logf("%s: %v", root.ID, err)
			continue
		}
		v := parse(t, view)
		missing := slices.DeleteFunc(slices.Concat(root.Edges[graph.Calls], root.Edges[graph.Uses]), func(id string) bool { return v.node(id) != nil })
		if strings.Contains(v.node(root.ID).Body, root.Body) && len(missing) == 0 {
			complete++
		}
	}
	if t.Logf("%d of %d functions are complete", complete, len(sample)); 100*complete < 95*len(sample) {
		t.Error("that is under 95%")
	}
}

// The goals are model-labelled. They avoid the code's own words, so many are found only by the map.
func TestGoalsFindTheirFunctions(t *testing.T) {
	for _, name := range []string{"goals.tsv", "goals-unseen.tsv"} {
		t.Run(name, func(t *testing.T) { checkGoals(t, "testdata/"+name) })
	}
}

func checkGoals(t *testing.T, path string) {
	table, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, found := strings.Split(strings.TrimSpace(string(table)), "\n")[1:], 0
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		view := project(t, standardPackage(t, cells[0]), profiles.Query{Goal: cells[2], Budget: 4000}, profiles.Options{})
		if parse(t, view).node(cells[1]) != nil {
			found++
		} else {
			t.Logf("missed %s: %s", cells[1], cells[2])
		}
	}
	if t.Logf("%d of %d goals find their function", found, len(rows)); len(rows) != 30 || found < 23 {
		t.Error("that is under 23 of 30")
	}
}

func TestAPISurfaceAgainstGoDoc(t *testing.T) {
	doc, err := exec.CommandContext(t.Context(), "go", "doc", "-all", "net/http").Output()
	if err != nil {
		t.Fatal(err)
	}
	view := project(t, standardPackage(t, "net/http"), profiles.Query{Profile: profiles.APISurface}, profiles.Options{})
	ratio := float64(textTokens(t, view)) / float64(count(t, doc))
	if t.Logf("the API surface takes %.3f of the tokens of go doc", ratio); ratio > 0.6 {
		t.Error("that is over 0.6")
	}
	v, declared := parse(t, view), declarationsOfDoc(string(doc))
	for _, name := range declared {
		if v.node("net/http."+name) == nil {
			t.Errorf("%s is missing", name)
		}
	}
	if t.Logf("go doc shows %d declarations", len(declared)); len(declared) < 400 {
		t.Error("so few that they were misread")
	}
}

// declarationsOfDoc reads names such as Get, Client.Do and Client.Jar from the output of go doc.
func declarationsOfDoc(doc string) (names []string) {
	identifier := func(text string) string { return text[:strings.IndexAny(text+" ", " ([,\t\n")] }
	_, doc, _ = strings.Cut(doc, "\nCONSTANTS\n")
	inBlock, owner := false, ""
	for line := range strings.Lines(doc) {
		keyword, rest, _ := strings.Cut(line, " ")
		switch {
		case line == ")\n" || line == "}\n":
			inBlock = false
		case inBlock && len(line) > 1 && line[0] == '\t' && line[1] >= 'A' && line[1] <= 'Z':
			names = append(names, owner+identifier(line[1:]))
		case keyword == "func" && rest[0] == '(':
			receiver, method, _ := strings.Cut(rest, ") ")
			names = append(names, receiver[strings.LastIndexAny(receiver, " *(")+1:]+"."+identifier(method))
		case (keyword == "const" || keyword == "var") && rest == "(\n":
			inBlock, owner = true, ""
		case keyword == "func" || keyword == "type" || keyword == "const" || keyword == "var":
			names = append(names, identifier(rest))
			inBlock, owner = keyword == "type" && strings.HasSuffix(rest, "{\n"), identifier(rest)+"."
		}
	}
	return names
}
