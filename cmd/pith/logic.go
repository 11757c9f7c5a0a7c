package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/graph/logic"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

func init() {
	register(logicCommand)
	limitFlagFor[schemas.CodeLogicBudget] = "max-nodes"
}

// As with cmp and diff, status 1 is an answer and 2 is trouble.
const (
	exitNotEquivalent = 1
	exitUndecided     = 2
)

const logicGrammar = `

Operators, loosest first: <-> (iff), -> (implies), | (or), & (and), ! (not).
Operands are atoms such as in_stock, true, false and formulas in parentheses.
Quote a formula for the shell, or give - to read it from stdin.`

func logicCommand(term *console) *cobra.Command {
	command := &cobra.Command{Use: "logic", Short: "Give conditions canonical keys, and compare them", Args: cobra.NoArgs}
	command.AddCommand(logicKeyCommand(term), logicEquivCommand(term))
	return command
}

func logicKeyCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:               "key FORMULA",
		Short:             "Print the canonical key of a propositional formula",
		Long:              "Print the key that a formula shares with all formulas that mean the same." + logicGrammar,
		Example:           "  pith logic key 'paid & (in_stock | backorder)'",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags, out := addLogicFlags(command), addOutputFlag(command)
	command.RunE = work(func(args []string) error {
		formula, err := flags.formula(term, args[0])
		if err != nil {
			return err
		}
		canonical, err := logic.Canonicalize(formula, flags.options)
		if err != nil {
			return err
		}
		return term.write(*out, []byte(canonical.Key+"\n"))
	})
	return command
}

func logicEquivCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "equiv A B",
		Short: "Decide whether two formulas mean the same",
		Long: `Print equivalent, not_equivalent with an assignment that tells A and B apart,
or refused with the reason. The exit status is 0, 1 or 2, in that order.` + logicGrammar,
		Example: "  pith logic equiv 'a -> b' '!b -> !a'",
		Args: cobra.MatchAll(cobra.ExactArgs(2), func(_ *cobra.Command, args []string) error {
			if args[0] == input.Stdin && args[1] == input.Stdin {
				return errors.New("only one formula can come from stdin")
			}
			return nil
		}),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := addLogicFlags(command)
	command.RunE = work(func(args []string) error {
		result := flags.equivalent(term, args)
		line := []byte(result.Verdict)
		for _, atom := range slices.Sorted(maps.Keys(result.Assignment)) {
			line = fmt.Appendf(line, " %s=%t", atom, result.Assignment[atom])
		}
		if result.Reason != nil {
			line = fmt.Appendf(line, " %v", result.Reason)
		}
		if err := errors.Join(result.Reason, term.write(output.Stdout, append(line, '\n'))); err != nil {
			return statusError{exitUndecided, err}
		}
		if result.Verdict != logic.VerdictEquivalent {
			return statusError{status: exitNotEquivalent}
		}
		return nil
	})
	return command
}

type logicFlags struct {
	options logic.Options
	limits  *schemas.Limits
}

func addLogicFlags(command *cobra.Command) *logicFlags {
	flags := &logicFlags{logic.Options{MaxNodes: logic.DefaultMaxNodes}, addLimitFlags(command, schemas.CodeViewTooLarge)}
	command.Flags().Lookup("max-size").Usage = "refuse a formula on stdin larger than this"
	command.Flags().Var(limit{value: &flags.options.MaxNodes, most: logic.NodeCeiling}, "max-nodes", "refuse a formula that needs more nodes than this")
	complete(command, "max-nodes")
	return flags
}

// formula parses an argument, or stdin if the argument is "-".
func (f *logicFlags) formula(term *console, arg string) (logic.Formula, error) {
	if arg != input.Stdin {
		return logic.Parse(arg)
	}
	data, err := term.read(input.View, arg, *f.limits, "working on")
	if err != nil {
		return logic.Formula{}, err
	}
	text, err := input.Text(data)
	if err != nil {
		return logic.Formula{}, about(arg, err)
	}
	formula, err := logic.Parse(string(text))
	return formula, about(arg, err)
}

func (f *logicFlags) equivalent(term *console, args []string) logic.Comparison {
	var formulas [2]logic.Formula
	for i, name := range []string{"A", "B"} {
		var err error
		if formulas[i], err = f.formula(term, args[i]); err != nil {
			return logic.Comparison{Verdict: logic.VerdictRefused, Reason: fmt.Errorf("formula %s: %w", name, err)}
		}
	}
	return logic.Equivalent(formulas[0], formulas[1], f.options)
}
