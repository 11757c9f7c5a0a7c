package bench

import (
	"math"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/bench/internal/measure"
	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/corpus"
)

const o200k, cl100k = "o200k_base", "cl100k_base"

func measureSet(t *testing.T, name string, opts measure.Options) result.Set {
	t.Helper()
	if opts.Forms == nil {
		opts.Forms = measure.Core()
	}
	opts.Tokenizers = append(opts.Tokenizers, o200k)
	report, err := measure.Run(t.Context(), []string{corpus.Path(t, "corpus/"+name)}, opts)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := len(report.Sets[0].Files), len(corpus.Files(t, "corpus/"+name)); got != want {
		t.Fatalf("measured %d of %d files; skipped %v", got, want, report.Skipped)
	}
	return report.Sets[0]
}

func meanOf(set result.Set, tokenizer string) float64 {
	return set.Summary.Forms[result.PithText].TokenRatios[tokenizer]
}

func TestTokenTargets(t *testing.T) {
	for name, target := range map[string]float64{"json": 0.42, "semaprax": 0.37, "phoenix": 0.19} {
		t.Run(name, func(t *testing.T) {
			measured := measureSet(t, name, measure.Options{Tokenizers: []string{cl100k}})
			mean, other := meanOf(measured, o200k), meanOf(measured, cl100k)
			t.Logf("o200k_base %.4f, cl100k_base %.4f", mean, other)
			if mean == 0 || mean > target {
				t.Errorf("the mean is %.4f, over the target of %.2f", mean, target)
			}
			if math.Abs(other-mean) > 0.02 {
				t.Errorf("cl100k_base gives %.4f, more than 0.02 from %.4f", other, mean)
			}

			peers := corpus.Peers(t)
			for _, f := range measured.Files {
				row := peers[name+"/"+f.Name]
				if got := f.Forms[result.JSON].Tokens[o200k]; got != row["json"] {
					t.Errorf("%s: minified JSON has %d tokens, and %d in peers.tsv", f.Name, got, row["json"])
				}
				for _, peer := range []string{"json", "toon", "tron", "gcf", "tson", "spx1", "spx2"} {
					if got := f.Forms[result.PithText].Tokens[o200k]; row["json"] >= 1000 && got >= row[peer] {
						t.Errorf("%s: %d tokens, and %d for %s", f.Name, got, row[peer], peer)
					}
				}
			}
		})
	}
}

func TestLayoutCostsLittle(t *testing.T) {
	minified := meanOf(measureSet(t, "json", measure.Options{}), o200k)
	asTheyAre := meanOf(measureSet(t, "json", measure.Options{KeepLayout: true}), o200k)
	t.Logf("minified %.4f, as they are %.4f", minified, asTheyAre)
	if asTheyAre-minified > 0.015 {
		t.Errorf("layout raises the mean from %.4f to %.4f, by more than 0.015", minified, asTheyAre)
	}
}

func TestDetachedTarget(t *testing.T) {
	mean := measureSet(t, "phoenix", measure.Options{}).Summary.DetachedRatios[o200k]
	if t.Logf("o200k_base %.4f", mean); !(0 < mean && mean <= 0.12) {
		t.Errorf("the mean is %.4f, and the target is 0.12", mean)
	}
}

func TestEverydayTarget(t *testing.T) {
	counter, err := tokens.Load(o200k)
	if err != nil {
		t.Fatal(err)
	}
	files, sum := everyday(t), 0.0
	for _, file := range files {
		text, err := pith.Encode(file.Data, pith.Options{Minify: true})
		if err != nil {
			t.Fatal(err)
		}
		sum += math.Log(float64(counter.Count(text.Projection)) / float64(counter.Count(text.View)))
	}
	if mean := math.Exp(sum / float64(len(files))); mean > 0.62 {
		t.Errorf("the mean is %.4f, over the target of 0.62", mean)
	} else {
		t.Logf("o200k_base %.4f", mean)
	}
}
