package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/schemas"
)

func init() { register(countCommand) }

func countCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "count [FILE]...",
		Short: "Count the tokens of any text",
		Long: `Count the tokens of any text, offline. For one input it prints the number alone;
for several, a number, a tab and a name on each line, and then the total.
Input is stdin when FILE is - or absent.`,
		Example: "  pith count data.json data.pith",
	}
	tokenizer, limits, out := addTokenizerFlag(command), addLimitFlags(command, schemas.CodeViewTooLarge), addOutputFlag(command)
	command.RunE = work(func(paths []string) error {
		if len(paths) == 0 {
			paths = []string{input.Stdin}
		}
		counter, err := tokens.Load(*tokenizer)
		if err != nil {
			return err
		}
		var lines []byte
		total := 0
		for _, path := range paths {
			data, err := term.read(input.View, path, *limits, "counting")
			if err != nil {
				return err
			}
			text, err := input.Text(data)
			if err == nil {
				err = counter.Admit(text)
			}
			if err != nil {
				return about(path, err)
			}
			count := counter.Count(text)
			total += count
			lines = fmt.Appendf(lines, "%d\t%s\n", count, table.Name(path))
		}
		if len(paths) == 1 {
			return term.write(*out, fmt.Appendf(nil, "%d\n", total))
		}
		return term.write(*out, fmt.Appendf(lines, "%d\ttotal\n", total))
	})
	return command
}
