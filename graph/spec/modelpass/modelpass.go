// Package modelpass lets a model retype and reword the sentences that the rules
// are unsure of, and keeps its answers in a lock file. docs/model-pass.md is its manual.
package modelpass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/schemas"
)

// KeyVariable is the environment variable from which the command takes the API key. It is Pith's own,
// so that a key meant for one provider does not go to whatever endpoint is named.
const KeyVariable = "PITH_MODEL_KEY"

const (
	maxInFlight = 4
	// After maxFailures in a row, the endpoint is left alone for restPeriod.
	maxFailures = 3
	restPeriod  = time.Minute
	// savePeriod bounds the answers that an interrupted run loses.
	savePeriod = 5 * time.Second
)

// DefaultTimeout is the time for one sentence, unless [Options] gives another.
const DefaultTimeout = 30 * time.Second

// Options says whom to ask, and where the answers are kept. Only LockPath is always needed.
type Options struct {
	// URL is the base of an OpenAI-compatible API, or the whole address of its chat/completions.
	// Without one, the pass asks nobody and uses the answers in the lock file.
	URL string
	// Model is needed with a URL. Key, if any, is sent as a bearer token.
	Model, Key string
	LockPath   string
	Timeout    time.Duration
	// Warn hears why sentences stay as the rules read them, and Progress how far the asking is. Both may be nil.
	Warn, Progress func(line string)
}

// OptionError says which field of [Options] cannot be used. It never quotes the value, which may hold a secret.
type OptionError struct{ Field, Problem string }

func (e *OptionError) Error() string { return "modelpass: " + e.Field + " " + e.Problem }

// Pass revises sentences. It is safe for concurrent use.
type Pass struct {
	opts         Options
	firstBackOff time.Duration
	lastAnswer   atomic.Pointer[time.Time]

	mutex     sync.Mutex
	restUntil time.Time
}

// New checks the options and the lock file. With a URL, it makes a lock file that is missing.
func New(opts Options) (*Pass, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	if opts.Progress == nil {
		opts.Progress = func(string) {}
	}
	p := &Pass{opts: opts, firstBackOff: defaultBackOff}
	if _, err := p.open(); err != nil {
		return nil, err
	}
	return p, nil
}

func (o Options) check() error {
	switch {
	case o.Timeout < 0:
		return &OptionError{"Timeout", "must be more than zero"}
	case o.LockPath == "":
		return &OptionError{"LockPath", "must name a file"}
	case o.URL == "":
		return nil
	case o.Model == "":
		return &OptionError{"Model", "must name a model"}
	case strings.ContainsFunc(o.Key, unicode.IsControl):
		return &OptionError{"Key", "holds a line break or another control character"}
	}
	_, err := completionsURL(o.URL)
	return err
}

func (p *Pass) open() (lock, error) {
	switch entries, err := readLock(p.opts.LockPath); {
	case err != nil, entries != nil:
		return entries, err
	case p.opts.URL != "":
		return extendLock(p.opts.LockPath, nil)
	}
	missing := schemas.Errorf(schemas.CodeIO, "there is no such model lock; a run with an endpoint makes one")
	return nil, about(p.opts.LockPath, missing)
}

// Revise is for [spec.Options]. Every revision comes from the lock file, so a later
// run gives the same. It fails only for that file's sake, or when ctx ends.
func (p *Pass) Revise(ctx context.Context, sentences []spec.Sentence) ([]spec.Revision, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	entries, err := p.open()
	if err != nil {
		return nil, err
	}
	questions := make([]question, len(sentences))
	var open []question
	isOpen := map[question]bool{}
	for i, s := range sentences {
		// The lock is JSON, which holds only valid UTF-8.
		q := question{strings.ToValidUTF8(s.Statement, "\ufffd"), strings.ToValidUTF8(s.Heading, "\ufffd"), s.Kind, s.Strength}
		questions[i] = q
		if e, ok := entries[q]; (!ok || e.Rejected != "" && e.Model != p.opts.Model) && !isOpen[q] && q.Statement != "" {
			isOpen[q], open = true, append(open, q)
		}
	}
	failures, unasked := map[question]string{}, "the lock file has no answer"
	if p.opts.URL != "" && len(open) > 0 {
		unasked = "the endpoint kept failing, so the pass stopped asking"
		if entries, err = p.askAll(ctx, open, failures); err != nil {
			return nil, err
		}
	}

	revisions := make([]spec.Revision, len(sentences))
	unrevised := map[string][]string{}
	for i, q := range questions {
		e, ok := entries[q]
		if ok && e.Rejected == "" {
			// People edit lock files too.
			if err := e.Answer.check(q); err != nil {
				e.Rejected = err.Error()
			} else {
				revisions[i] = spec.Revision{Kind: e.Answer.Kind, Strength: e.Answer.Strength, Statement: cmp.Or(e.Answer.Statement, q.Statement)}
				continue
			}
		}
		reason := cmp.Or(failures[q], unasked)
		if ok {
			reason = "the answer was rejected: " + e.Rejected
		}
		unrevised[reason] = append(unrevised[reason], q.Statement)
	}
	p.warn(unrevised, len(sentences))
	return revisions, nil
}

func (p *Pass) warn(unrevised map[string][]string, total int) {
	for _, reason := range slices.Sorted(maps.Keys(unrevised)) {
		statements := unrevised[reason]
		p.opts.Warn(fmt.Sprintf("model pass: %s; the rule's result stands for %d of %d sentences, such as %.60q",
			table.Name(reason), len(statements), total, statements[0]))
	}
}

type outcome struct {
	question question
	content  string
	err      error
}

// askAll returns the lock with the new answers, and puts the reasons for missing ones in failures.
func (p *Pass) askAll(ctx context.Context, questions []question, failures map[question]string) (lock, error) {
	// Finding out now that the file cannot be written spares the user's quota.
	entries, err := extendLock(p.opts.LockPath, nil)
	if err != nil || time.Now().Before(p.restUntil) {
		return entries, err
	}
	asking, stop := context.WithCancel(ctx)
	defer stop()
	var fresh []entry
	done, failedInARow, saved := 0, 0, time.Now()
	for o := range p.outcomes(asking, questions) {
		switch {
		case o.err == nil:
			fresh, failedInARow = append(fresh, p.judge(o)), 0
		case asking.Err() == nil:
			failures[o.question] = p.withoutKey(o.err.Error())
			if !errors.Is(o.err, errOneRequest) {
				failedInARow++
			}
			if failedInARow == maxFailures {
				p.restUntil = time.Now().Add(restPeriod)
				stop()
			}
		}
		done++
		p.opts.Progress(fmt.Sprintf("asking the model, %d of %d sentences", done, len(questions)))
		if time.Since(saved) > savePeriod {
			if _, err := extendLock(p.opts.LockPath, fresh); err != nil {
				stop() // The last write reports it.
			}
			saved = time.Now()
		}
	}
	entries, err = extendLock(p.opts.LockPath, fresh)
	return entries, cmp.Or(err, ctx.Err())
}

// outcomes asks until ctx ends. The caller must read the channel to its end.
func (p *Pass) outcomes(ctx context.Context, questions []question) <-chan outcome {
	outcomes := make(chan outcome)
	go func() {
		defer close(outcomes)
		var group errgroup.Group
		group.SetLimit(maxInFlight)
		for _, q := range questions {
			if ctx.Err() != nil {
				break
			}
			group.Go(func() error {
				content, err := p.ask(ctx, q)
				outcomes <- outcome{q, content, err}
				return nil
			})
		}
		_ = group.Wait() // Errors travel in the outcomes.
	}()
	return outcomes
}

func (p *Pass) judge(o outcome) entry {
	e := entry{Sentence: o.question, Model: p.opts.Model}
	switch a, err := parseAnswer(o.content, o.question); {
	case err != nil:
		e.Rejected = err.Error()
	// Local servers take a word such as "none" as the key, which the sentence may hold too.
	case p.withoutKey(a.Statement) != a.Statement && !strings.Contains(o.question.Statement, p.opts.Key):
		e.Rejected = "it repeats the API key"
	default:
		e.Answer = a
	}
	return e
}

// withoutKey is for texts that can hold bytes from the endpoint, such as the error for a malformed response.
func (p *Pass) withoutKey(text string) string {
	if p.opts.Key == "" {
		return text
	}
	return strings.ReplaceAll(text, p.opts.Key, "[key]")
}
