package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/schemas"
)

func init() { register(trainCommand) }

func trainCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "train FILE... -o DICTIONARY",
		Short: "Make a dictionary that shrinks small binary frames",
		Long: `Make a dictionary from sample messages. Each FILE holds one message, or many as
JSON Lines. A few hundred typical ones are enough.

The dictionary holds pieces of the samples, so keep it as private as they are.
Keep it for as long as you keep frames that were written with it.`,
		Example: `  pith train orders.jsonl -o orders.pithd
  pith encode order.json -e binary --dictionary orders.pithd -o order.pith`,
		Args: cobra.MinimumNArgs(1),
	}
	limits, out := addLimitFlags(command), addOutputFlag(command)
	force := command.Flags().Bool("force", false, "replace another dictionary")
	command.RunE = work(func(paths []string) error {
		if err := checkDestination(schemas.Binary, *out); err != nil {
			return err
		}
		var samples [][]byte
		for _, path := range paths {
			sample, err := term.read(input.View, path, *limits, "reading")
			if err != nil {
				return err
			}
			if sample, err = codec.Minify(sample, *limits); err != nil {
				return about(path, err)
			}
			samples = append(samples, sample)
		}
		term.progress.Step("training")
		trained, err := pith.Train(samples)
		if err != nil {
			return err
		}
		file := trained.Dictionary.Bytes()
		if err := term.writeAll(output.File{Path: string(*out), Data: file, Force: *force}); err != nil {
			return err
		}
		term.tell(trainingReport(trained, len(file)))
		return nil
	})
	return command
}

func trainingReport(t pith.Training, size int) string {
	text := fmt.Sprintf("Dictionary %s: %s bytes. Messages: %s.\n", t.Dictionary.ID(), table.Count(size), table.Count(t.Messages))
	if t.TooLarge > 0 {
		text += fmt.Sprintf("Skipped, since no dictionary serves a message over 64 KiB: %s.\n", table.Count(t.TooLarge))
	}
	if t.HeldBack == 0 {
		return text + "There are too few different ones to hold some back and measure the gain.\n" +
			"Each value is one message, as in JSON Lines. For an array of messages, train on the output of jq -c '.[]'.\n"
	}
	mean := func(total int) string { return table.Count((total + t.HeldBack/2) / t.HeldBack) }
	return text + fmt.Sprintf("Mean bytes of the %s held back from a trial: %s as JSON, %s as a frame, %s with the dictionary.\n",
		table.Count(t.HeldBack), mean(t.JSONBytes), mean(t.BytesWithout), mean(t.BytesWith))
}
