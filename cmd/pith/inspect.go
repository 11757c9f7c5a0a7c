package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/replay"
)

func init() { register(inspectCommand) }

func inspectCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "inspect [FILE]",
		Short: "Show a projection's header and where its bytes and tokens go",
		Long: `Check a projection, then show its header and the bytes and tokens of each part.
Input is stdin when FILE is - or absent.`,
		Example: "  pith encode data.json | pith inspect",
		Args:    cobra.MaximumNArgs(1),
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	tokenizer, limits, out := addTokenizerFlag(command), addAllLimitFlags(command), addOutputFlag(command)
	baseFile, keyFile := addBaseFlag(command, readBaseUsage), addKeyFlag(command)
	command.RunE = work(func(args []string) error {
		path := inputPath(args)
		base, err := baseFile.read(term, path, *limits)
		if err != nil {
			return err
		}
		key, err := keyFile.read(term, path, *limits)
		if err != nil {
			return err
		}
		opts := replay.Options{Limits: *limits, Base: base, Key: key, Dictionaries: baseFile.dictionaries.loaded}
		found, err := inspect(term, path, opts, *tokenizer)
		if err != nil {
			return err
		}
		if !*asJSON {
			return term.write(*out, []byte(found.Table()))
		}
		text, err := found.JSON()
		if err != nil {
			return err
		}
		return term.write(*out, text)
	})
	return command
}

func inspect(term *console, path string, opts replay.Options, tokenizer string) (found *report.Inspection, err error) {
	source, err := term.open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if replay.IsStream(source.Start) {
		found, err = report.InspectStream(source, opts)
		return found, about(path, err)
	}
	projection, err := source.Projection(opts.Limits)
	if err == nil {
		term.hasRead(path, projection, "inspecting")
		found, err = report.Inspect(projection, opts, tokenizer)
	}
	return found, about(path, err)
}
