package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/schemas"
)

func init() { register(projectCommand) }

// addChoiceFlag adds a flag that takes one of some words.
func addChoiceFlag(command *cobra.Command, value *string, name, shorthand, usage string, words ...string) {
	check := func(word string) error {
		if !slices.Contains(words, word) {
			return fmt.Errorf("choose from %s", strings.Join(words, ", "))
		}
		return nil
	}
	command.Flags().VarP(choice{value, check}, name, shorthand, usage+": "+strings.Join(words, ", "))
	complete(command, name, words...)
}

func addQueryFlags(command *cobra.Command) *profiles.Query {
	q, flags := &profiles.Query{}, command.Flags()
	var names []string
	for _, profile := range profiles.All() {
		names = append(names, string(profile))
	}
	addChoiceFlag(command, (*string)(&q.Profile), "profile", "", "rule that selects the view", names...)
	flags.StringArrayVar(&q.Roots, "root", nil, "start from this stable `ID`, unambiguous name or FILE:LINE; may be repeated")
	flags.StringVar(&q.Goal, "goal", "", "select by a task in words (`TEXT`)")
	flags.Var(limit{&q.Budget, math.MaxInt32, false}, "budget", "bound the tokens of the whole output (task-context: 8000 by default)")
	addChoiceFlag(command, &q.Direction, "direction", "", "edges that agent-context follows (both by default)", "out", "in", "both")
	flags.Var(limit{&q.Depth, math.MaxInt32, false}, "depth", "edges that agent-context goes from its roots (2 by default)")
	flags.Var(limit{&q.MaxNodes, math.MaxInt32, false}, "max-nodes", "nodes that agent-context holds (100 by default)")
	flags.BoolVar(&q.FullDocs, "full-docs", false, "give api-surface whole docs, not first sentences")
	return q
}

func projectCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "project SOURCE...",
		Short: "Select a view of sources and encode it",
		Long: `Select a view of the sources' graph by a profile, and print it as a projection.

The profile is task-context if there is a --root or a --goal, candidate-diff if
there is --against, and otherwise full-graph. 'pith graph --help' lists sources.`,
		Example: `  pith project . --root codec.Encode --budget 4000
  pith project net/http --goal "limit the size of request headers"
  pith project net/http --profile api-surface
  pith project . --against git:HEAD`,
		Args: cobra.MinimumNArgs(1),
	}
	q, form := addQueryFlags(command), workspace.Form{Encoding: schemas.Text}
	against := command.Flags().StringArray("against", nil, "compare with this older `SOURCE`, or with the sources at git:REVISION; may be repeated")
	addChoiceFlag(command, (*string)(&form.Encoding), "encoding", "e", "form of the output", append([]string{string(profiles.JSON)}, encodings...)...)
	command.Flags().BoolVar(&form.NoLegend, "no-legend", false, "leave out the legend, for a prompt that has the output of 'pith legend'")
	addMaxVersionFlag(command, &form.MaxVersion)
	stats := command.Flags().Bool("stats", false, "show the bytes and tokens of the view and its projection, on stderr")
	detach, tokenizer, out := addDetachFlag(command), addTokenizerFlag(command), addOutputFlag(command)
	sources := addSourceFlags(command, addAllLimitFlags(command))

	command.RunE = work(func(args []string) error {
		if err := checkDestination(form.Encoding, *out); err != nil {
			return err
		}
		if err := detach.check(form.Encoding, *out); err != nil {
			return err
		}
		if *stats && form.Encoding == profiles.JSON {
			return misuse("--stats compares a view with its projection, and -e json makes none; use 'pith count'")
		}
		// An unset shell variable would otherwise select the whole graph.
		if command.Flags().Changed("goal") && q.Goal == "" && len(q.Roots) == 0 {
			return misuse("--goal is empty")
		}
		now, err := sources.read(command.Context(), term, args)
		if err != nil {
			return err
		}
		older, err := sources.read(command.Context(), term, load.Older(args, *against))
		if err != nil {
			return err
		}
		term.progress.Step("selecting")
		q.Tokenizer = *tokenizer
		form.Limits, form.Detach = *sources.limits, command.Flags().Changed("detach")
		result, err := now.Project(workspace.Request{Query: *q, Against: older, Form: form})
		if err != nil {
			return err
		}
		if form.Encoding == profiles.JSON {
			return term.write(*out, append(result.View, '\n'))
		}
		notes := ""
		if *stats {
			notes, err = report.Stats(result.View, result, form.Limits, *tokenizer)
		}
		if err == nil {
			err = detach.write(term, *out, result)
		}
		if err == nil {
			term.tell(notes)
		}
		return err
	})
	return command
}
