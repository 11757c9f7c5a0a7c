package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/schemas"
)

func init() { register(decodeCommand) }

func decodeCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "decode [FILE]",
		Short: "Replay a projection to the exact bytes of its JSON",
		Long: `Replay a projection to the exact bytes of its JSON. Nothing is written unless
the digest and every expectation hold. A file of several binary frames gives
their views in turn, and a stream is written piece by piece, each once it has
been checked. Input is stdin when FILE is - or absent.`,
		Example: "  pith decode data.pith -o data.json",
		Args:    cobra.MaximumNArgs(1),
	}
	expected, out := addExpectationFlags(command), addOutputFlag(command)
	command.RunE = work(func(args []string) error {
		var views []byte
		path, isBound, isStream := inputPath(args), false, false
		err := expected.replay(term, path, func(view []byte, header schemas.Header) error {
			isBound = isBound || header.Binding != schemas.Binding{}
			// All views are held until the last is checked, so the limit is on their sum.
			switch limit := expected.limits.ViewBytes; {
			case len(view) > limit-len(views):
				cause := fmt.Sprintf("together, the views are larger than the limit of %d bytes", limit)
				return &schemas.Error{Code: schemas.CodeViewTooLarge, Cause: cause, Offset: schemas.NoOffset}
			case views == nil:
				views = view
			default:
				views = append(views, view...)
			}
			return nil
		}, func(all streams) error {
			isStream = true
			return term.stream(*out, func(to io.Writer) error {
				if command.Flags().Changed("max-size") {
					to = io.MultiWriter(&bounded{limit: expected.limits.ViewBytes}, to)
				}
				if !output.IsTerminal(string(*out)) {
					to = io.MultiWriter(to, &tally{term: term, step: "replaying " + inputName(path)})
				}
				return all.copyTo(to)
			})
		})
		if err != nil || isStream {
			return err
		}
		if !isBound {
			term.givesBack(path, expected.base.String())
		}
		return term.write(*out, views)
	})
	return command
}
