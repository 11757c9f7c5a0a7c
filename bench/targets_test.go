package bench

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/pith/pith/internal/corpus"
)

const (
	jsonForm, pithForm = 0, 1
	o200k, cl100k      = 0, 1
)

func measureSet(t *testing.T, name string, keepLayout bool) set {
	t.Helper()
	report, err := Run([]string{corpus.Path(t, "corpus/"+name)}, Options{
		Tokenizers: []string{o200k: "o200k_base", cl100k: "cl100k_base"},
		KeepLayout: keepLayout,
	})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := len(report.sets[0].files), len(corpus.Files(t, "corpus/"+name)); got != want {
		t.Fatalf("measured %d of %d files; skipped %v", got, want, report.skipped)
	}
	return report.sets[0]
}

func TestTokenTargets(t *testing.T) {
	for name, target := range map[string]float64{"json": 0.42, "semaprax": 0.37, "phoenix": 0.19} {
		t.Run(name, func(t *testing.T) {
			measured := measureSet(t, name, false)
			mean, other := measured.ratio(pithForm, inTokens(o200k)), measured.ratio(pithForm, inTokens(cl100k))
			t.Logf("o200k_base %.4f, cl100k_base %.4f", mean, other)
			if mean > target {
				t.Errorf("the mean is %.4f, over the target of %.2f", mean, target)
			}
			if math.Abs(other-mean) > 0.02 {
				t.Errorf("cl100k_base gives %.4f, more than 0.02 from %.4f", other, mean)
			}

			peers := corpus.Peers(t)
			for _, f := range measured.files {
				row := peers[name+"/"+filepath.Base(f.path)]
				if got := f.costs[jsonForm].tokens[o200k]; got != row["json"] {
					t.Errorf("%s: minified JSON has %d tokens, and %d in peers.tsv", f.path, got, row["json"])
				}
				for _, peer := range []string{"json", "toon", "tron", "gcf", "tson", "spx1", "spx2"} {
					if got := f.costs[pithForm].tokens[o200k]; row["json"] >= 1000 && got >= row[peer] {
						t.Errorf("%s: %d tokens, and %d for %s", f.path, got, row[peer], peer)
					}
				}
			}
		})
	}
}

func TestLayoutCostsLittle(t *testing.T) {
	minified := measureSet(t, "json", false).ratio(pithForm, inTokens(o200k))
	asTheyAre := measureSet(t, "json", true).ratio(pithForm, inTokens(o200k))
	t.Logf("minified %.4f, as they are %.4f", minified, asTheyAre)
	if asTheyAre-minified > 0.015 {
		t.Errorf("layout raises the mean from %.4f to %.4f, by more than 0.015", minified, asTheyAre)
	}
}
