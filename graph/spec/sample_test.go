package spec_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
)

func labelled(t *testing.T, name string) (rows [][]string) {
	t.Helper()
	table, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

// The floors are the figures of docs/benchmarks.md, which says how the samples
// were drawn. A rule that is tuned on them needs a fresh sample to be judged by.
func TestAgreementWithTheLabelledSamples(t *testing.T) {
	g := buildFiles(t, shared(t, slices.Concat(openFeature, others, []string{"hard-cases.md"})...)...)
	// The samples have the IDs of an earlier producer, which live on as aliases.
	named := func(id string) *graph.Node {
		if found := g.Named(id); len(found) > 0 {
			return found[0]
		}
		t.Logf("no node has the ID %s", id)
		return &graph.Node{}
	}
	kinds, right := labelled(t, "kinds.tsv"), 0
	for _, row := range kinds {
		if n := named(row[0]); string(n.Kind) == row[1] {
			right++
		}
	}
	links, meaningful := labelled(t, "links.tsv"), 0
	for _, row := range links {
		if row[3] == "yes" && slices.Contains(named(row[0]).Edges[graph.Relation(row[1])], named(row[2]).ID) {
			meaningful++
		}
	}
	if t.Logf("%d of %d kinds, %d of %d links", right, len(kinds), meaningful, len(links)); right < 132 || meaningful < 90 {
		t.Error("that is fewer than the 132 kinds and 90 links that are documented")
	}
}
