package bench

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/checked"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/internal/tokens"
)

// detachedCost is the cost of a text without its opaque IDs. It is no form,
// because it is not lossless and so must not stand beside those that are.
type detachedCost struct{ ids, tokens, keyBytes int }

func measureDetached(data []byte, counter *tokens.Counter, opts Options) (detachedCost, error) {
	result, err := checked.Detach(data, codec.Options{Limits: opts.Limits, Minify: !opts.KeepLayout})
	if err != nil {
		return detachedCost{}, err
	}
	return detachedCost{result.Header.Detached, counter.Count(result.Projection), len(result.Key)}, nil
}

func (f file) detachedRatio() float64 {
	return float64(f.detached.tokens) / float64(f.costs[0].tokens[0])
}

func (s set) detachedRatio() float64 {
	sum := 0.0
	for _, f := range s.files {
		sum += math.Log(f.detachedRatio())
	}
	return math.Exp(sum / float64(len(s.files)))
}

// detachedTable shows the folders in which some file has an opaque ID.
func (r *Report) detachedTable() string {
	var rows [][]string
	for _, s := range r.sets {
		if !slices.ContainsFunc(s.files, func(f file) bool { return f.detached.ids > 0 }) {
			continue
		}
		rows = append(rows, nil, []string{s.title(), "IDs", "key bytes", "detached tokens", "ratio"})
		for _, f := range s.files {
			rows = append(rows, []string{
				"  " + table.Name(filepath.Base(f.path)),
				table.Count(f.detached.ids), table.Count(f.detached.keyBytes), table.Count(f.detached.tokens), formatRatio(f.detachedRatio()),
			})
		}
		rows = append(rows, []string{fmt.Sprintf("  geometric mean of %d", len(s.files)), "", "", "", formatRatio(s.detachedRatio())})
	}
	if rows == nil {
		return ""
	}
	return table.Format(rows) + "A detached text leaves its opaque IDs to a key and cannot be replayed without it. The key's tokens are not counted.\n"
}
