package main

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pith/pith/bench/commits"
)

func commitsCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "commits [REPOSITORY]",
		Short: "Test task contexts and diffs on your own git history",
		Long: `Take the newest commits that change one to four functions. With a commit's message
as the goal and its parent as the source, does a task context show the lines that
it went on to change? The baseline pastes whole functions, ranked by BM25. Each
commit's candidate-diff is also weighed against git diff.

The working tree and the index are left alone.`,
		Example: `  pith bench commits
  pith bench commits ~/src/shop --cases 50 --budget 2000 --json`,
		Args: cobra.MaximumNArgs(1),
	}
	opts, flags := commits.Options{Cases: 20}, command.Flags()
	flags.Var(limit{&opts.Cases, math.MaxInt16, false}, "cases", "measure this many commits")
	flags.IntSliceVar(&opts.Budgets, "budget", []int{4000, 8000}, "measure at this many `TOKENS`; may be repeated")
	asJSON := flags.Bool("json", false, "print JSON, with the figures of each commit")
	tokenizer, out := addTokenizerFlag(command), addOutputFlag(command)
	sources := addSourceFlags(command, addLimitFlags(command))
	command.RunE = work(func(args []string) error {
		if slices.Min(opts.Budgets) <= 0 {
			return misuse("--budget must be more than 0")
		}
		opts.Tokenizer, opts.Sources, opts.Progress = *tokenizer, sources.options(), term.progress.Step
		report, err := commits.Run(command.Context(), append(args, ".")[0], opts)
		if err != nil {
			return err
		}
		if !*asJSON {
			return term.write(*out, []byte(report.String()))
		}
		text, err := json.MarshalIndent(report, "", "  ")
		if err != nil {
			return err
		}
		return term.write(*out, append(text, '\n'))
	})
	return command
}
