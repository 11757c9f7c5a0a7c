// Package bench measures views as projections and in the forms that compete
// with them. It counts whole projections, and reports none that it has not replayed.
//
// A program that wants the figures asks for the format "json", which
// schemas/bench-report.schema.json describes.
package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pith/pith/bench/internal/measure"
	"github.com/pith/pith/bench/internal/render"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/schemas"
)

// Options adjusts [Run]. The zero value is ready to use.
type Options struct {
	// Format is "table" (the default), "markdown", "json", "html", or "svg" for
	// the chart of tokens alone. Only the layout of JSON is kept between releases.
	Format string
	// Full gives a table what Markdown, JSON and HTML always have: brotli 11,
	// which is slow, and every figure of every file.
	Full bool
	// Tokenizers names the vocabularies to count with. The default is all that
	// are built in for a full report, and else o200k_base.
	Tokenizers []string
	// Peers holds outside encoders, each as NAME=COMMAND. The command is split at
	// spaces outside quotes, and gets minified JSON on its standard input.
	Peers []string
	// PeerTimeout bounds a peer's work on one file: 30 seconds if zero.
	PeerTimeout time.Duration
	// KeepLayout makes Pith's text of each file as it is, and not of its minified form.
	KeepLayout bool
	// NoBinary leaves out binary and its peers.
	NoBinary bool
	// Limits bounds every input.
	Limits schemas.Limits
	// Sources says how to read Go code and Markdown. Its Dir and Limits are not used.
	Sources load.Options
	// Progress, if set, is told in a few words of each step as it begins.
	Progress func(step string)
}

// Check refuses options that [Run] would refuse whatever its inputs.
func (o Options) Check() error {
	_, err := o.plan()
	return err
}

func (o Options) plan() (measure.Options, error) {
	plan := measure.Options{
		Forms: append(measure.Core(), measure.TextPeers()...), Tokenizers: o.Tokenizers, KeepLayout: o.KeepLayout,
		Limits: o.Limits, Sources: o.Sources, Progress: o.Progress,
	}
	isFull, defaults := o.Full, []string{tokens.Default}
	switch o.Format {
	case "", "table":
		plan.Window = time.Millisecond
	case "markdown", "json", "html":
		isFull = true
	case "svg":
		isFull, o.NoBinary = false, true
	default:
		return plan, fmt.Errorf("unknown format %.80q; choose from table, markdown, json, html, svg", o.Format)
	}
	if isFull {
		plan.Window, defaults = 10*time.Millisecond, tokens.Names()
	}
	if len(plan.Tokenizers) == 0 {
		plan.Tokenizers = defaults
	}
	if o.PeerTimeout < 0 {
		return plan, errors.New("the timeout of peers is negative")
	}
	for _, spec := range o.Peers {
		peer, err := measure.Peer(spec, cmp.Or(o.PeerTimeout, 30*time.Second))
		if err != nil {
			return plan, fmt.Errorf("peer %.80q: %w", spec, err)
		}
		plan.Forms = append(plan.Forms, peer)
	}
	// A built-in name is taken even where its form is left out.
	binary, err := measure.Binary()
	if err != nil {
		return plan, err
	}
	var names []string
	for _, form := range slices.Concat(plan.Forms, binary) {
		if slices.Contains(names, form.Name) {
			return plan, fmt.Errorf("two forms are named %q; give the peer another name", form.Name)
		}
		names = append(names, form.Name)
	}
	for _, form := range binary {
		if !o.NoBinary && (isFull || !form.IsSlow()) {
			plan.Forms = append(plan.Forms, form)
		}
	}
	return plan, nil
}

// Run measures what paths hold and returns the report. A path is a JSON file,
// "-" for standard input, a folder to search, or a source whose full graph is
// measured. With no paths it measures built-in samples. A named input that is
// refused fails the run; one found in a folder is listed as skipped, and so is
// each failure of a peer.
//
// Run sets GOMAXPROCS to 1 while it takes a time, so no two should run at once.
func Run(ctx context.Context, paths []string, opts Options) ([]byte, error) {
	plan, err := opts.plan()
	if err != nil {
		return nil, err
	}
	report, err := measure.Run(ctx, paths, plan)
	if err != nil {
		return nil, err
	}
	switch opts.Format {
	case "json":
		text, err := json.MarshalIndent(report, "", "  ")
		return append(text, '\n'), err
	case "markdown":
		return render.Markdown(report), nil
	case "html":
		return render.HTML(report), nil
	case "svg":
		return render.SVG(report), nil
	}
	return render.Table(report, opts.Full), nil
}
