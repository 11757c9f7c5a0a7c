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
	kinds, right := labelled(t, "kinds.tsv"), 0
	for _, row := range kinds {
		if n := g.Node(row[0]); n != nil && string(n.Kind) == row[1] {
			right++
		}
	}
	links, meaningful := labelled(t, "links.tsv"), 0
	for _, row := range links {
		if n := g.Node(row[0]); n != nil && row[3] == "yes" && slices.Contains(n.Edges[graph.Relation(row[1])], row[2]) {
			meaningful++
		}
	}
	if t.Logf("%d of %d kinds, %d of %d links", right, len(kinds), meaningful, len(links)); right < 133 || meaningful < 92 {
		t.Error("that is fewer than the 133 kinds and 92 links that are documented")
	}
}
