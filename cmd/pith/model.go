package main

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/graph/spec/modelpass"
)

// addModelFlags has the flags and the lock file checked before the command's work.
func addModelFlags(command *cobra.Command) *modelpass.Pass {
	pass, flags := &modelpass.Pass{}, command.Flags()
	flags.StringVar(&pass.URL, "model-url", "", "ask this OpenAI-compatible `URL` about unclear sentences; the key is $"+modelpass.KeyVariable)
	flags.StringVar(&pass.Model, "model", "", "`NAME` of the model at --model-url")
	flags.StringVar(&pass.LockPath, "model-lock", "", "keep the model's answers in `FILE`; alone, use them offline")
	flags.DurationVar(&pass.Timeout, "model-timeout", 30*time.Second, "wait this `DURATION` for the answer about a sentence")
	command.PreRunE = func(*cobra.Command, []string) error {
		pass.Key = strings.TrimSpace(os.Getenv(modelpass.KeyVariable))
		if err := pass.CheckUsage(); err != nil || pass.LockPath == "" {
			return err
		}
		for _, name := range []string{"output", "detach"} {
			if flags.Changed(name) && output.Same(flags.Lookup(name).Value.String(), pass.LockPath) {
				return misuse("--model-lock and --" + name + " name the same file")
			}
		}
		if err := pass.Prepare(); err != nil {
			return refusal{err}
		}
		return nil
	}
	return pass
}

// reviser returns nil while the pass is off.
func reviser(pass *modelpass.Pass, term *console) func(context.Context, []spec.Sentence) ([]spec.Revision, error) {
	if pass.LockPath == "" {
		return nil
	}
	warn := func(line string) { term.tell("pith: warning: " + line + "\n") }
	return func(ctx context.Context, sentences []spec.Sentence) ([]spec.Revision, error) {
		return pass.Revise(ctx, sentences, modelpass.Listener{Warn: warn, Progress: term.progress.Step})
	}
}
