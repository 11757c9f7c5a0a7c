package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/checked"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

func init() { register(encodeCommand) }

var encodings = []string{string(schemas.Text)}

func checkEncoding(name string) error {
	if slices.Contains(encodings, name) {
		return nil
	}
	return &schemas.Error{
		Code:   schemas.CodeUnknownEncoding,
		Cause:  fmt.Sprintf("unknown encoding %.80q; choose from %s", name, strings.Join(encodings, ", ")),
		Offset: schemas.NoOffset,
	}
}

func encodeCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "encode [FILE]",
		Short: "Encode JSON as a projection",
		Long: `Encode one JSON value, or a sequence such as JSON Lines, as a projection.
The projection is replayed and compared with the input before it is written.
Input is stdin when FILE is - or absent.`,
		Example: `  pith encode data.json --stats
  go list -json std | pith encode --minify -o std.pith`,
		Args: cobra.MaximumNArgs(1),
	}
	opts := codec.Options{Encoding: schemas.Text}
	flags := command.Flags()
	flags.VarP(choice{(*string)(&opts.Encoding), checkEncoding}, "encoding", "e", "form of the projection: "+strings.Join(encodings, ", "))
	complete(command, "encoding", encodings...)
	flags.StringVar(&opts.Binding.Profile, "profile", "", "record the `NAME` of the rule that selected the view")
	flags.StringVar(&opts.Binding.Root, "root", "", "record the `ID` that the selection started from")
	flags.StringVar(&opts.Binding.Revision, "revision", "", "record the `REVISION` of the source")
	flags.BoolVar(&opts.Minify, "minify", false, "drop the layout, so that decode gives minified JSON")
	flags.BoolVar(&opts.NoLegend, "no-legend", false, "leave out the legend, for a prompt that has the output of 'pith legend'")
	stats := flags.Bool("stats", false, "show bytes and tokens before and after, on stderr")
	tokenizer, limits, out := addTokenizerFlag(command), addAllLimitFlags(command), addOutputFlag(command)

	command.RunE = work(func(args []string) error {
		path := inputPath(args)
		opts.Limits = *limits
		view, err := term.read(input.View, path, *limits, "encoding")
		if err != nil {
			return err
		}
		result, err := checked.Encode(view, opts)
		if err != nil {
			return about(path, err)
		}
		notes, err := report.LayoutNote(result, *limits)
		if err != nil {
			return about(path, err)
		}
		if *stats {
			term.progress.Step("counting tokens")
			figures, err := report.Stats(view, result.Projection, *limits, *tokenizer)
			if err != nil {
				return about(path, err)
			}
			notes = figures + notes
		}
		if err := term.write(*out, result.Projection); err != nil {
			return err
		}
		term.tell(notes)
		return nil
	})
	return command
}
