package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

func init() { register(messagesCommand) }

func messagesCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "messages [FILE]",
		Short: "Shrink the tool results in a request to a model",
		Long: `Write the tool results of a request as one conversation, in which later results
reuse what earlier ones showed. The request is one of OpenAI's Chat Completions
or Responses, one of Anthropic's Messages, or a bare list of messages.

Only the text of tool results changes, and the texts of files stay as they are.
Input is stdin when FILE is - or absent.`,
		Example: `  pith messages request.json --stats -o smaller.json
  pith messages smaller.json --decode`,
		Args: cobra.MaximumNArgs(1),
	}
	var opts pith.MessagesOptions
	flags := command.Flags()
	decode := flags.Bool("decode", false, "give the results back, as minified JSON")
	stats := flags.Bool("stats", false, "report on stderr what each result costs")
	flags.BoolVar(&opts.NoLegend, "no-legend", false, "leave out the legend, for a prompt that has the output of 'pith legend --conversation'")
	flags.StringVar(&opts.Binding.Profile, "profile", "", "record this `NAME` in the first seal; with --decode, expect it")
	flags.StringVar(&opts.Binding.Root, "root", "", "record or expect this `ID`")
	flags.StringVar(&opts.Binding.Revision, "revision", "", "record or expect this `REVISION`")
	addToolFlags(command, &opts.Exclude, &opts.Include)
	tokenizer, limits, out := addTokenizerFlag(command), addAllLimitFlags(command), addOutputFlag(command)

	command.RunE = work(func(args []string) error {
		path, rewrite := inputPath(args), pith.EncodeMessages
		if *decode {
			rewrite = pith.DecodeMessages
		}
		opts.Limits = *limits
		request, err := term.read(input.View, path, schemas.Limits{}, "reading")
		if err != nil {
			return err
		}
		if request, err = input.Text(request); err != nil {
			return about(path, err)
		}
		messages, err := rewrite(request, opts)
		if schemas.CodeOf(err) == schemas.CodeBadPattern {
			return misuse(err.Error())
		}
		if err != nil {
			return about(path, err)
		}
		for _, warning := range messages.Warnings() {
			term.tell("pith: warning: " + warning + "\n")
		}
		if *stats {
			counter, err := tokens.Load(*tokenizer)
			if err != nil {
				return err
			}
			term.tell(report.Messages(messages.Results, counter, *tokenizer))
		}
		return term.write(*out, messages.Request)
	})
	return command
}
