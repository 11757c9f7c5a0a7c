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
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/schemas"
)

// KeyVariable is the environment variable with the API key. It is Pith's own, so
// that a key meant for one provider does not go to whatever endpoint is named.
const KeyVariable = "PITH_MODEL_KEY"

const (
	maxInFlight = 4
	// After maxFailures in a row, the endpoint is left alone for restPeriod.
	maxFailures = 3
	restPeriod  = time.Minute
	// savePeriod bounds the answers that an interrupted run loses.
	savePeriod = 5 * time.Second
)

// Pass asks only if it has a URL. Its methods may be called concurrently.
type Pass struct {
	URL, Model, Key string
	LockPath        string
	// Timeout bounds the requests for one sentence.
	Timeout time.Duration

	mutex     sync.Mutex
	restUntil time.Time
}

// Listener hears what the user should know, a line at a time.
type Listener struct{ Warn, Progress func(line string) }

// CheckUsage refuses settings that do not go together.
func (p *Pass) CheckUsage() error {
	switch {
	case p.Timeout <= 0:
		return errors.New("--model-timeout must be more than zero")
	case p.LockPath == "-":
		return errors.New("--model-lock takes a file, not -")
	case p.URL == "" && p.Model != "":
		return errors.New("--model needs --model-url; there is no default endpoint")
	case p.URL == "":
		return nil
	case p.Model == "", p.LockPath == "":
		return errors.New("--model-url needs --model NAME, and --model-lock FILE to keep the answers")
	case strings.ContainsFunc(p.Key, unicode.IsControl):
		return errors.New(KeyVariable + " holds a line break or another control character")
	}
	_, err := completionsURL(p.URL)
	return err
}

// Prepare checks the lock file before any work is done. With an endpoint, it makes one that is missing.
func (p *Pass) Prepare() error {
	_, err := p.open()
	return err
}

func (p *Pass) open() (lock, error) {
	switch entries, err := readLock(p.LockPath); {
	case err != nil, entries != nil:
		return entries, err
	case p.URL != "":
		return extendLock(p.LockPath, nil)
	}
	return nil, about(p.LockPath, &schemas.Error{Code: schemas.CodeIO, Offset: schemas.NoOffset, Cause: "there is no such model lock; a run with --model-url makes one"})
}

// Revise is for [spec.Options]. Every revision comes from the lock file, so a later
// run gives the same. It fails only for that file's sake, or when ctx ends.
func (p *Pass) Revise(ctx context.Context, sentences []spec.Sentence, to Listener) ([]spec.Revision, error) {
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
		if e, ok := entries[q]; (!ok || e.Rejected != "" && e.Model != p.Model) && !isOpen[q] && q.Statement != "" {
			isOpen[q], open = true, append(open, q)
		}
	}
	failures, unasked := map[question]string{}, "the lock file has no answer"
	if p.URL != "" && len(open) > 0 {
		unasked = "the endpoint kept failing, so the pass stopped asking"
		if entries, err = p.askAll(ctx, open, failures, to); err != nil {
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
	to.warn(unrevised, len(sentences))
	return revisions, nil
}

func (to Listener) warn(unrevised map[string][]string, total int) {
	for _, reason := range slices.Sorted(maps.Keys(unrevised)) {
		statements := unrevised[reason]
		to.Warn(fmt.Sprintf("model pass: %s; the rule's result stands for %d of %d sentences, such as %.60q",
			table.Name(reason), len(statements), total, statements[0]))
	}
}

type outcome struct {
	question question
	content  string
	err      error
}

// askAll returns the lock with the new answers, and puts the reasons for missing ones in failures.
func (p *Pass) askAll(ctx context.Context, questions []question, failures map[question]string, to Listener) (lock, error) {
	// Finding out now that the file cannot be written spares the user's quota.
	entries, err := extendLock(p.LockPath, nil)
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
		to.Progress(fmt.Sprintf("asking the model, %d of %d sentences", done, len(questions)))
		if time.Since(saved) > savePeriod {
			if _, err := extendLock(p.LockPath, fresh); err != nil {
				stop() // The last write reports it.
			}
			saved = time.Now()
		}
	}
	entries, err = extendLock(p.LockPath, fresh)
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
	e := entry{Sentence: o.question, Model: p.Model}
	switch a, err := parseAnswer(o.content, o.question); {
	case err != nil:
		e.Rejected = err.Error()
	// Local servers take a word such as "none" as the key, which the sentence may hold too.
	case p.withoutKey(a.Statement) != a.Statement && !strings.Contains(o.question.Statement, p.Key):
		e.Rejected = "it repeats the API key"
	default:
		e.Answer = a
	}
	return e
}

// withoutKey is for texts that can hold bytes from the endpoint, such as the error for a malformed response.
func (p *Pass) withoutKey(text string) string {
	if p.Key == "" {
		return text
	}
	return strings.ReplaceAll(text, p.Key, "[key]")
}
