package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/schemas"
)

func init() { register(verifyCommand) }

func verifyCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "verify [FILE]",
		Short: "Check a projection, and that a source gives it",
		Long: `Replay a projection, check its digest and every expectation, and print "ok" and
the digest, once for each frame. Input is stdin when FILE is - or absent.

Anyone can compute a digest, so on its own it shows integrity, not origin.
To check origin, pass --digest with a value that came by a route you trust, or
--source to make the view again and compare the bytes.`,
		Example: `  pith verify data.pith --revision "$(git rev-parse HEAD)"
  pith verify context.pith --source .`,
		Args: cobra.MaximumNArgs(1),
	}
	expected, out := addExpectationFlags(command), addOutputFlag(command)
	reader, flags := addSourceFlags(command, expected.limits), command.Flags()
	sources := flags.StringArray("source", nil, "refuse unless this `SOURCE` gives the view; may be repeated")
	against := flags.StringArray("against", nil, "the older `SOURCE` of a candidate-diff; may be repeated")
	command.RunE = work(func(args []string) error {
		if len(*against) > 0 && len(*sources) == 0 {
			return misuse("--against needs --source")
		}
		origin, older := reader.open(term, *sources), reader.open(term, load.Older(*sources, *against))
		var lines []byte
		var warning string
		err := expected.replay(term, inputPath(args), func(view []byte, header schemas.Header) error {
			lines = fmt.Appendf(lines, "ok %s\n", header.Digest)
			if origin == nil {
				warning = expected.bindingWarning(header)
				return nil
			}
			showReading(term, *sources)
			return origin.Verify(command.Context(), view, header.Binding, older)
		}, func(all streams) error {
			if origin != nil {
				return misuse("--source is for a view of a profile, not for a stream")
			}
			headers, err := all.check()
			for _, header := range headers {
				lines = fmt.Appendf(lines, "ok %s\n", header.Digest)
			}
			return err
		})
		if err != nil {
			return err
		}
		term.tell(warning)
		return term.write(*out, lines)
	})
	return command
}
