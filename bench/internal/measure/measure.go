// Package measure finds inputs and takes their figures in each form.
package measure

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/pith/pith"
	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/schemas"
)

// Options says what to measure.
type Options struct {
	// Forms starts with those of [Core].
	Forms      []Form
	Tokenizers []string
	KeepLayout bool
	// Window is how long each job is repeated. At 0 it runs once.
	Window   time.Duration
	Limits   schemas.Limits
	Sources  load.Options
	Progress func(step string)
}

type run struct {
	Options
	counters map[string]*tokens.Counter
	report   *result.Report
}

// Run measures what paths hold, or the samples if there are none. A named input
// that is refused fails the run; one found in a folder is listed as skipped.
func Run(ctx context.Context, paths []string, opts Options) (*result.Report, error) {
	r := run{opts, map[string]*tokens.Counter{}, &result.Report{
		Schema: result.Schema, Versions: versions(), Hardware: hardware(), KeepLayout: opts.KeepLayout, Skipped: []result.Skipped{},
	}}
	for _, form := range opts.Forms {
		r.report.Forms = append(r.report.Forms, form.Form)
	}
	for _, name := range opts.Tokenizers {
		if r.counters[name] != nil {
			continue
		}
		counter, err := tokens.Load(name)
		if err != nil {
			return nil, err
		}
		r.counters[name] = counter
		r.report.Tokenizers = append(r.report.Tokenizers, result.Tokenizer{Name: name, Fingerprint: counter.Fingerprint()})
	}
	items, err := find(paths)
	if err != nil {
		return nil, err
	}

	var firstRefusal error
	for i, item := range items {
		if opts.Progress != nil && item.path != stdin {
			opts.Progress(fmt.Sprintf("measuring %d of %d: %s", i+1, len(items), table.Name(item.path)))
		}
		file, err := r.measure(ctx, item)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			r.add(item.set, file)
		// Leaving out a file on which Pith fails would flatter the mean.
		case item.named, schemas.CodeOf(err) == schemas.CodeSelfCheck:
			return nil, item.explain(err)
		default:
			r.report.Skipped = append(r.report.Skipped, result.Skipped{Path: item.path, Reason: err.Error()})
			if firstRefusal == nil {
				firstRefusal = item.explain(err)
			}
		}
	}
	if len(r.report.Sets) == 0 {
		return nil, fmt.Errorf("no file could be measured; %w", firstRefusal)
	}
	r.report.Summarise()
	return r.report, nil
}

func (r run) add(set string, file result.File) {
	at := slices.IndexFunc(r.report.Sets, func(s result.Set) bool { return s.Name == set })
	if at < 0 {
		at, r.report.Sets = len(r.report.Sets), append(r.report.Sets, result.Set{Name: set})
	}
	r.report.Sets[at].Files = append(r.report.Sets[at].Files, file)
}

func (r run) measure(ctx context.Context, item item) (result.File, error) {
	data, binding, err := item.read(ctx, r.Options)
	if err != nil {
		return result.File{}, err
	}
	v, err := newView(data, binding, r.Options)
	if err != nil {
		return result.File{}, err
	}
	file := result.File{Name: item.name, SHA256: fmt.Sprintf("%x", sha256.Sum256(data)), Bytes: len(data), Forms: map[string]result.Cost{}}
	for _, form := range r.Forms {
		out, err := form.run(ctx, v)
		switch {
		case err == nil:
			cost := result.Cost{Bytes: len(out.data), EncodeSeconds: out.encode, DecodeSeconds: out.decode}
			// An outside encoder may write binary, which has no tokens.
			if form.Group == result.Text && utf8.Valid(out.data) {
				cost.Tokens = r.count(out.data)
			}
			file.Forms[form.Name] = cost
		case form.Name == result.PithText, form.Name == result.PithBinary, schemas.CodeOf(err) == schemas.CodeSelfCheck:
			return result.File{}, err
		default:
			file.Forms[form.Name] = result.Cost{Error: err.Error()}
		}
	}

	detached, err := pith.Detach(v.text, codec.Options{Binding: binding, Limits: r.Limits})
	if err != nil {
		return result.File{}, err
	}
	file.Detached = result.Detached{
		IDs: detached.Header.Detached, Bytes: len(detached.Projection), KeyBytes: len(detached.Key), Tokens: r.count(detached.Projection),
	}
	return file, nil
}

func (r run) count(text []byte) map[string]int {
	counts := make(map[string]int, len(r.counters))
	for name, counter := range r.counters {
		counts[name] = counter.Count(text)
	}
	return counts
}
