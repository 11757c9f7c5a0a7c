package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pith/pith/schemas"
)

func init() { register(verifyCommand) }

func verifyCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "verify [FILE]",
		Short: "Check a projection and print its digest",
		Long: `Replay a projection, check its digest and every expectation, and print "ok" and
the digest, once for each frame. Input is stdin when FILE is - or absent.

Anyone can compute a digest, so on its own it shows integrity, not origin.
To check origin, pass --digest with a value that came by a route you trust.`,
		Example: `  pith verify data.pith --revision "$(git rev-parse HEAD)"`,
		Args:    cobra.MaximumNArgs(1),
	}
	expected, out := addExpectationFlags(command), addOutputFlag(command)
	command.RunE = work(func(args []string) error {
		var lines []byte
		err := expected.replay(term, inputPath(args), func(_ []byte, header schemas.Header) error {
			lines = fmt.Appendf(lines, "ok %s\n", header.Digest)
			return nil
		})
		if err != nil {
			return err
		}
		return term.write(*out, lines)
	})
	return command
}
