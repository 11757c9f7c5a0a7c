// Package bench measures what files cost as projections and as minified JSON.
// It counts whole projections, and reports none that it has not replayed.
package bench

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/internal/tokens"
	"github.com/pith/pith/schemas"
)

// Options adjusts [Run]. The zero value is ready to use.
type Options struct {
	// Tokenizers names the vocabularies to count with: o200k_base if none.
	Tokenizers []string
	// KeepLayout encodes each file as it is, and not its minified form.
	KeepLayout bool
	// Semaprax adds the tokens of Semaprax's text wires, under the first tokenizer.
	Semaprax bool
	// Detached adds the tokens of texts that leave their opaque IDs to a key, under the first tokenizer.
	Detached bool
	// Binary adds the bytes and speed of binary and its peers, on each file as
	// it is. Brotli's share of that takes seconds for each megabyte.
	Binary bool
	Limits schemas.Limits
	// Progress, if set, is told in a few words of each step as it begins.
	Progress func(step string)
}

// Report holds the measurements of one [Run].
type Report struct {
	tokenizers []string
	keepLayout bool
	// forms[0] is the baseline of every ratio.
	forms   []form
	packers []packer
	sets    []set
	skipped []skipped
}

// set is the measured files of one folder.
type set struct {
	folder string
	files  []file
}

type file struct {
	path string
	// costs follows Report.forms.
	costs []cost
	// size is the bytes of the file as it is.
	size int
	// wireTokens follows semapraxWires, and packed follows Report.packers. A
	// figure is 0 where the format cannot hold the file.
	wireTokens []int
	packed     []packing
	detached   detachedCost
}

type cost struct {
	bytes int
	// tokens follows Report.tokenizers.
	tokens []int
}

// skipped is a file that was found in a folder and refused.
type skipped struct {
	path   string
	reason error
}

// Run measures the files at paths, and the .json, .jsonl and .ndjson files in
// and below the folders there. The path "-" is standard input. A named file
// that is refused fails the run; one found in a folder is listed as skipped.
func Run(paths []string, opts Options) (*Report, error) {
	report := &Report{tokenizers: opts.Tokenizers, keepLayout: opts.KeepLayout, forms: forms()}
	if len(report.tokenizers) == 0 {
		report.tokenizers = []string{tokens.Default}
	}
	counters := make([]*tokens.Counter, len(report.tokenizers))
	for i, name := range report.tokenizers {
		var err error
		if counters[i], err = tokens.Load(name); err != nil {
			return nil, err
		}
	}
	sources, err := findSources(paths)
	if err != nil {
		return nil, err
	}

	if opts.Binary {
		if report.packers, err = packers(opts.Limits); err != nil {
			return nil, err
		}
	}

	setOf := make(map[string]int)
	for i, source := range sources {
		if opts.Progress != nil {
			opts.Progress(fmt.Sprintf("measuring %d of %d: %s", i+1, len(sources), table.Name(source.path)))
		}
		measured, err := report.measure(source.path, counters, opts)
		if err != nil {
			// Leaving out a file on which Pith fails would flatter the mean.
			if source.named || schemas.CodeOf(err) == schemas.CodeSelfCheck {
				return nil, about(source.path, err)
			}
			report.skipped = append(report.skipped, skipped{source.path, err})
			continue
		}
		folder := filepath.Dir(source.path)
		if _, ok := setOf[folder]; !ok {
			setOf[folder] = len(report.sets)
			report.sets = append(report.sets, set{folder: folder})
		}
		in := &report.sets[setOf[folder]]
		in.files = append(in.files, measured)
	}
	switch {
	case len(report.sets) > 0:
		return report, nil
	case len(report.skipped) > 0:
		return nil, fmt.Errorf("no file could be measured; %w", about(report.skipped[0].path, report.skipped[0].reason))
	default:
		return nil, &schemas.Error{Code: schemas.CodeEmptyInput, Cause: "found no .json, .jsonl or .ndjson file", Offset: schemas.NoOffset}
	}
}

func about(path string, err error) error { return fmt.Errorf("%s: %w", table.Name(path), err) }

func (r *Report) measure(path string, counters []*tokens.Counter, opts Options) (file, error) {
	data, err := input.View(path, opts.Limits)
	if err != nil {
		return file{}, err
	}
	f := file{path: path, size: len(data), costs: make([]cost, len(r.forms))}
	var minified []byte
	for i, form := range r.forms {
		encoded, err := form.encode(data, opts)
		if err != nil {
			return file{}, err
		}
		if i == 0 {
			minified = encoded
		}
		f.costs[i].bytes = len(encoded)
		for _, counter := range counters {
			f.costs[i].tokens = append(f.costs[i].tokens, counter.Count(encoded))
		}
	}
	if opts.Detached {
		if f.detached, err = measureDetached(data, counters[0], opts); err != nil {
			return file{}, err
		}
	}
	if opts.Semaprax {
		if f.wireTokens, err = countWires(minified, counters[0], opts.Limits); err != nil {
			return file{}, err
		}
	}
	for _, p := range r.packers {
		packed, err := p.measure(data, minified)
		if err != nil {
			return file{}, err
		}
		f.packed = append(f.packed, packed)
	}
	return f, nil
}

// metric picks one figure from a cost.
type metric func(cost) int

func inBytes(c cost) int { return c.bytes }

func inTokens(tokenizer int) metric { return func(c cost) int { return c.tokens[tokenizer] } }

// ratio is the cost of a form relative to the baseline.
func (f file) ratio(form int, of metric) float64 {
	return float64(of(f.costs[form])) / float64(of(f.costs[0]))
}

// ratio is the geometric mean over the files, in which small ones count as
// much as large ones.
func (s set) ratio(form int, of metric) float64 {
	sum := 0.0
	for _, f := range s.files {
		sum += math.Log(f.ratio(form, of))
	}
	return math.Exp(sum / float64(len(s.files)))
}
