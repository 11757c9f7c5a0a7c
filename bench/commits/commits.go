// Package commits measures task contexts and diffs on the history of a git repository.
//
// A case is a commit that changed a few functions. Given its message as the goal and its parent as the source, does
// a task context show the lines that it went on to change? The baseline pastes whole functions, ranked by BM25.
package commits

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

// Options adjusts [Run]. The zero value is ready to use.
type Options struct {
	// Cases is how many commits to measure, from the newest back: 20 if zero.
	Cases int
	// Budgets are in tokens: 4,000 and 8,000 if empty.
	Budgets []int
	// Tokenizer is o200k_base if empty.
	Tokenizer string
	// Sources says how to read code. Its Dir is not used.
	Sources load.Options
	// Progress, if set, is told in a few words of each step as it begins.
	Progress func(step string)
}

const (
	defaultCases = 20
	// A commit that changes more functions or files of code than these is a sweep, which no message describes.
	mostFunctions, mostFiles = 4, 8
	// A message of fewer words than this describes nothing.
	leastWords = 4
	// So many commits are looked at for each case that is wanted.
	commitsForACase = 50
)

type runner struct {
	Options
	repository repository
	counter    *tokens.Counter
}

// Run measures the repository that holds a folder. It changes neither its files nor its index.
func Run(ctx context.Context, dir string, opts Options) (*Report, error) {
	r, err := newRunner(ctx, dir, opts)
	if err != nil {
		return nil, err
	}
	history, err := r.repository.log(ctx, r.Cases*commitsForACase)
	if err != nil {
		return nil, err
	}
	r.Progress("reading HEAD")
	head, err := r.load(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	isCode := map[string]bool{}
	for _, f := range functionsOf(head) {
		isCode[path.Ext(f.file)] = true
	}
	report := &Report{Tokenizer: r.Tokenizer}
	for _, c := range history {
		if len(report.Cases) == r.Cases {
			break
		}
		edited := slices.DeleteFunc(c.edited, func(file string) bool { return !isCode[path.Ext(file)] })
		if len(edited) == 0 || len(edited) > mostFiles || len(strings.Fields(c.goal)) < leastWords {
			continue
		}
		r.Progress(fmt.Sprintf("case %d of %d: %.7s", len(report.Cases)+1, r.Cases, c.hash))
		measured, err := r.measure(ctx, c)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			report.Skipped = append(report.Skipped, Skip{c.hash, err.Error()})
		case measured != nil:
			report.Cases = append(report.Cases, *measured)
		}
	}
	if len(report.Cases) == 0 {
		return nil, noCases(len(history), report.Skipped)
	}
	report.sum()
	return report, nil
}

func noCases(commits int, skipped []Skip) error {
	cause := fmt.Sprintf("none of the last %d commits with a parent changes from 1 to %d functions "+
		"and has a message of %d words or more", commits, mostFunctions, leastWords)
	if len(skipped) > 0 {
		cause += fmt.Sprintf("; %d could not be read, such as %.7s: %s", len(skipped), skipped[0].Commit, skipped[0].Reason)
	}
	return schemas.Errorf(schemas.CodeBadSource, "%s", cause)
}

func newRunner(ctx context.Context, dir string, opts Options) (r *runner, err error) {
	if opts.Cases < 0 || slices.ContainsFunc(opts.Budgets, func(budget int) bool { return budget <= 0 }) {
		return nil, schemas.Errorf(schemas.CodeBadQuery, "the number of cases and each budget must be more than 0")
	}
	r = &runner{Options: opts}
	r.Cases, r.Tokenizer = cmp.Or(r.Cases, defaultCases), cmp.Or(r.Tokenizer, tokens.Default)
	if len(r.Budgets) == 0 {
		r.Budgets = []int{4000, 8000}
	}
	if r.Progress == nil {
		r.Progress = func(string) {}
	}
	if r.counter, err = tokens.Load(r.Tokenizer); err != nil {
		return nil, err
	}
	r.repository, err = openRepository(ctx, dir)
	r.Sources.Dir = string(r.repository)
	return r, err
}

func (r *runner) load(ctx context.Context, revision string) (*graph.Graph, error) {
	return load.Load(ctx, []string{"git:" + revision}, r.Sources)
}

// measure returns nil for a commit that is no case.
func (r *runner) measure(ctx context.Context, c commit) (*Case, error) {
	before, err := r.load(ctx, c.parent)
	if err != nil {
		return nil, err
	}
	after, err := r.load(ctx, c.hash)
	if err != nil {
		return nil, err
	}
	functions := functionsOf(before)
	changed := slices.DeleteFunc(slices.Clone(functions), func(f function) bool {
		now := after.Node(f.node.ID)
		return now == nil || now.Fingerprint == f.node.Fingerprint || now.Body == f.node.Body
	})
	if len(changed) == 0 || len(changed) > mostFunctions {
		return nil, nil
	}
	measured := &Case{Commit: c.hash, Goal: c.goal}
	var wanted [][]string
	for _, f := range changed {
		hunks, err := r.repository.hunks(ctx, c, f.file)
		if err != nil {
			return nil, err
		}
		measured.Changed = append(measured.Changed, f.node.ID)
		wanted = append(wanted, f.touched(before, hunks))
	}
	ranked := rankByBM25(functions, c.goal)
	for _, budget := range r.Budgets {
		text, err := project(before, profiles.Query{Goal: c.goal, Budget: budget, Tokenizer: r.Tokenizer}, nil)
		// A goal that matches nothing is a miss, not a case to leave out.
		if err != nil && schemas.CodeOf(err) != schemas.CodeNoMatch {
			return nil, err
		}
		pasted := paste(ranked, budget, r.counter)
		measured.Shown = append(measured.Shown, Share{budget, shareShown(wanted, text), shareShown(wanted, pasted)})
	}
	ours, err := project(after, profiles.Query{}, before)
	if err != nil {
		return nil, err
	}
	theirs, err := r.repository.diff(ctx, c, "-U3")
	measured.Diff = Tokens{r.counter.Count([]byte(ours)), r.counter.Count([]byte(theirs))}
	return measured, err
}

// project returns the text that a model would see.
func project(g *graph.Graph, q profiles.Query, against *graph.Graph) (string, error) {
	view, err := profiles.Project(g, q, profiles.Options{Against: against})
	if err != nil {
		return "", err
	}
	result, err := pith.Encode(view.JSON, codec.Options{Binding: view.Binding})
	return string(result.Projection), err
}

// shareShown is the share of functions of which a text holds every wanted stretch, verbatim.
func shareShown(wanted [][]string, text string) float64 {
	shown := 0.0
	for _, stretches := range wanted {
		if !slices.ContainsFunc(stretches, func(stretch string) bool { return !strings.Contains(text, stretch) }) {
			shown++
		}
	}
	return shown / float64(len(wanted))
}
