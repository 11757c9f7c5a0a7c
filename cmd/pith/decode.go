package main

import "github.com/spf13/cobra"

func init() { register(decodeCommand) }

func decodeCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "decode [FILE]",
		Short: "Replay a projection to the exact bytes of its JSON",
		Long: `Replay a projection to the exact bytes of its JSON. Nothing is written unless
the digest and every expectation hold. Input is stdin when FILE is - or absent.`,
		Example: "  pith decode data.pith -o data.json",
		Args:    cobra.MaximumNArgs(1),
	}
	expected, out := addExpectationFlags(command), addOutputFlag(command)
	command.RunE = work(func(args []string) error {
		view, _, err := expected.replay(term, inputPath(args))
		if err != nil {
			return err
		}
		return term.write(*out, view)
	})
	return command
}
