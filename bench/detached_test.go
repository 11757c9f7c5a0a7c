package bench

import (
	"testing"

	"github.com/pith/pith/internal/corpus"
)

func TestDetachedTarget(t *testing.T) {
	report, err := Run([]string{corpus.Path(t, "corpus/phoenix")}, Options{Detached: true})
	if err != nil || len(report.skipped) > 0 {
		t.Fatal(err, report)
	}
	mean := report.sets[0].detachedRatio()
	if t.Logf("o200k_base %.4f", mean); !(0 < mean && mean <= 0.12) {
		t.Errorf("the mean is %.4f, and the target is 0.12", mean)
	}
}
