package main

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/graph/spec/modelpass"
)

// modelFlagOf names each field of the pass's options as the user gave it.
var modelFlagOf = map[string]string{
	"URL": "--model-url", "Model": "--model", "LockPath": "--model-lock", "Timeout": "--model-timeout",
	"Key": modelpass.KeyVariable,
}

// addModelFlags has the flags and the lock file checked before the command's work.
func addModelFlags(command *cobra.Command) *modelpass.Options {
	opts, flags := &modelpass.Options{}, command.Flags()
	flags.StringVar(&opts.URL, "model-url", "",
		"ask this OpenAI-compatible `URL` about unclear sentences; the key is $"+modelpass.KeyVariable)
	flags.StringVar(&opts.Model, "model", "", "`NAME` of the model at --model-url")
	flags.StringVar(&opts.LockPath, "model-lock", "", "keep the model's answers in `FILE`; alone, use them offline")
	flags.DurationVar(&opts.Timeout, "model-timeout", modelpass.DefaultTimeout,
		"wait this `DURATION` for the answer about a sentence")
	before(command, func(*cobra.Command, []string) error {
		opts.Key = strings.TrimSpace(os.Getenv(modelpass.KeyVariable))
		if err := checkModelFlags(opts); err != nil || opts.LockPath == "" {
			return err
		}
		for _, name := range []string{"output", "detach"} {
			if flags.Changed(name) && output.Same(flags.Lookup(name).Value.String(), opts.LockPath) {
				return misuse("--model-lock and --" + name + " name the same file")
			}
		}
		_, err := modelpass.New(*opts)
		if bad, ok := errors.AsType[*modelpass.OptionError](err); ok {
			return misuse(modelFlagOf[bad.Field] + " " + bad.Problem)
		}
		if err != nil {
			return refusal{err}
		}
		return nil
	})
	return opts
}

func checkModelFlags(opts *modelpass.Options) error {
	switch {
	case opts.Timeout <= 0:
		return misuse("--model-timeout must be more than zero")
	case opts.LockPath == "-":
		return misuse("--model-lock takes a file, not -")
	case opts.URL == "" && opts.Model != "":
		return misuse("--model needs --model-url; there is no default endpoint")
	case opts.URL != "" && (opts.Model == "" || opts.LockPath == ""):
		return misuse("--model-url needs --model NAME, and --model-lock FILE to keep the answers")
	}
	return nil
}

// reviser returns nil while the pass is off.
func reviser(flags *modelpass.Options, term *console) func(context.Context, []spec.Sentence) ([]spec.Revision, error) {
	if flags.LockPath == "" {
		return nil
	}
	opts := *flags
	opts.Warn = func(line string) { term.tell("pith: warning: " + line + "\n") }
	opts.Progress = func(line string) { term.progress.Step(line) }
	open := sync.OnceValues(func() (*modelpass.Pass, error) { return modelpass.New(opts) })
	return func(ctx context.Context, sentences []spec.Sentence) ([]spec.Revision, error) {
		pass, err := open()
		if err != nil {
			return nil, err
		}
		return pass.Revise(ctx, sentences)
	}
}
