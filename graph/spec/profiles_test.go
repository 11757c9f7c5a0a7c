package spec_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/profiles"
)

const retention = "# Logs\n\n- The server must retain audit logs for 30 days.\n- Admins can export the logs.\n\nThe mode must be one of:\n\n- fast\n- safe\n"

type view struct {
	Changed, Renamed []struct {
		Class   string
		Meaning []string
	}
	Nodes, Added, Removed []struct{ ID, Role string }
}

func project(t *testing.T, g *graph.Graph, q profiles.Query, opts profiles.Options) (v view) {
	t.Helper()
	projected, err := profiles.Project(g, q, opts)
	if err == nil {
		err = json.Unmarshal(projected.JSON, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestAnEditIsOneChangedNode(t *testing.T) {
	for _, c := range [][3]string{
		{"must retain", "shall retain", "reworded"},
		{"must retain", "must erase", "meaning-changed wording"},
		{"The server must retain audit logs", "Audit logs must be retained by the server", "meaning-changed wording"},
		{"must retain", "should retain", "meaning-changed strength"},
		{"30", "90", "meaning-changed number"},
		{"must retain", "must not retain", "meaning-changed negation"},
	} {
		for _, label := range []string{"", "REQ-1: "} {
			before := strings.Replace(retention, "- The", "- "+label+"The", 1)
			v := project(t, build(t, strings.Replace(before, c[0], c[1], 1)), profiles.Query{Profile: profiles.CandidateDiff}, profiles.Options{Against: build(t, before)})
			if len(v.Changed) != 1 || len(v.Added)+len(v.Removed)+len(v.Renamed) > 0 || strings.Join(append([]string{v.Changed[0].Class}, v.Changed[0].Meaning...), " ") != c[2] {
				t.Errorf("%s%q: %+v", label, c, v)
			}
		}
	}
}

func TestLayoutAndNeighboursKeepIDs(t *testing.T) {
	before := build(t, retention)
	for _, edit := range [][2]string{
		{"audit logs for", "audit\n  logs   for"}, {"must retain audit", "**must** _retain_ [audit](https://example.com)"}, {"audit logs", "`audit logs`"}, {"must retain", "MUST retain"},
		{"- fast\n- safe", "- safe\n- fast"}, {"# Logs", "# 2. Logs"},
		{"- The server must retain audit logs for 30 days.\n- Admins can export the logs.", "1. Admins can export the logs.\n2. The server must retain audit logs for 30 days."},
	} {
		if got := ids(build(t, strings.Replace(retention, edit[0], edit[1], 1))); !slices.Equal(got, ids(before)) {
			t.Errorf("%q: got %q, want %q", edit, got, ids(before))
		}
	}
	after := build(t, strings.Replace(retention, "Admins can export", "Nobody may print", 1))
	if a, b := saying(t, before, "30 days").ID, saying(t, after, "30 days").ID; a != b {
		t.Errorf("editing a neighbour turned %s into %s", a, b)
	}
}

func TestALabelBringsItsRulesAndDefinitions(t *testing.T) {
	rules := buildFiles(t, shop(t)...)
	code, err := graph.New(nil, []graph.Node{{ID: "shop.Refund", Kind: graph.Function, Edges: map[graph.Relation][]string{graph.Fulfills: {"REQ-12", "REQ-13"}}}})
	if err != nil {
		t.Fatal(err)
	}
	g, err := graph.Merge(rules, code)
	if err != nil {
		t.Fatal(err)
	}
	split := []string{saying(t, g, "SKU: ").ID, saying(t, g, "An order is").ID}
	for root, want := range map[string][]string{"REQ-12": split, "shop.Refund": append(split, "REQ-12", "REQ-13", saying(t, g, "The clerk").ID)} {
		v := project(t, g, profiles.Query{Profile: profiles.TaskContext, Roots: []string{root}}, profiles.Options{})
		for _, id := range want {
			if !slices.Contains(v.Nodes, struct{ ID, Role string }{id, "requirement"}) {
				t.Errorf("the context of %s lacks the requirement %s: %v", root, id, v.Nodes)
			}
		}
	}
	if got, all := len(spec.Unclaimed(g)), len(spec.Unclaimed(rules)); got != all-3 {
		t.Errorf("%d of %d rules are unclaimed, want 3 fewer", got, all)
	}
}
