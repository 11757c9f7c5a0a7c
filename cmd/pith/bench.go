package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pith/pith/bench"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/schemas"
)

func init() { register(benchCommand) }

func benchCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "bench [PATH]...",
		Short: "Compare Pith with JSON, compressors and other encoders on your files",
		Long: `Measure the bytes, tokens and speed of Pith's text and binary beside minified and
pretty JSON, Semaprax's wires, gzip, zstd, brotli and CBOR: for each file, and
for each folder. Every built-in form is decoded and compared first.

A folder is searched for .json, .jsonl and .ndjson files; - is stdin. Go code and
Markdown are measured as their full graph. With no PATH, built-in samples are used.

A peer's COMMAND is split at spaces outside quotes and run without a shell. It
gets minified JSON on stdin. Its output is counted, but not checked by replay.`,
		Example: `  pith bench
  pith bench responses/ --format html -o report.html
  pith bench responses/ --peer TOON='toon --encode'`,
		Args: cobra.ArbitraryArgs,
	}
	var opts bench.Options
	flags := command.Flags()
	flags.StringVar(&opts.Format, "format", "table", "the report's `FORMAT`: table, markdown, json, html, or svg for the chart of tokens")
	complete(command, "format", "table", "markdown", "json", "html", "svg")
	flags.BoolVar(&opts.Full, "full", false, "give a table all that the other reports have; slower")
	flags.Var((*tokenizerNames)(&opts.Tokenizers), "tokenizer", "count with "+strings.Join(tokens.Names(), ", ")+" or the path of a Hugging Face tokenizer.json; may be repeated")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("tokenizer", cobra.FixedCompletions(tokens.Names(), cobra.ShellCompDirectiveDefault)))
	flags.StringArrayVar(&opts.Peers, "peer", nil, "add an outside encoder, as `NAME=COMMAND`; may be repeated")
	flags.DurationVar(&opts.PeerTimeout, "peer-timeout", 30*time.Second, "give a peer this much `TIME` for each file")
	flags.BoolVar(&opts.KeepLayout, "keep-layout", false, "encode the files as text as they are, not their minified form")
	flags.BoolVar(&opts.NoBinary, "no-binary", false, "leave out binary and the compressors")
	conversations := flags.Bool("conversations", false, "take each file for a request to a model, or for results of tools as one JSON string a line")
	out, limits := addOutputFlag(command), addLimitFlags(command, schemas.CodeViewTooLarge, schemas.CodeTooDeep)
	sources := addSourceFlags(command, limits)
	command.RunE = work(func(paths []string) error {
		opts.Limits, opts.Sources, opts.Progress = *limits, sources.options(), term.progress.Step
		if opts.PeerTimeout == 0 {
			return misuse("--peer-timeout must be more than 0")
		}
		if err := opts.Check(); err != nil {
			return misuse(err.Error())
		}
		measure := func() ([]byte, error) { return bench.Run(command.Context(), paths, opts) }
		if *conversations {
			if len(paths) == 0 || len(opts.Peers) > 0 || opts.Format != "table" && opts.Format != "json" {
				return misuse("--conversations needs a PATH, takes no --peer, and reports as a table or as json")
			}
			measure = func() ([]byte, error) { return bench.Conversations(paths, opts) }
		}
		report, err := measure()
		if err != nil {
			return err
		}
		return term.write(*out, report)
	})
	command.AddCommand(quizCommand(term), commitsCommand(term))
	return command
}

// tokenizerNames is a flag that may be repeated.
type tokenizerNames []string

func (t *tokenizerNames) String() string { return strings.Join(*t, ", ") }
func (t *tokenizerNames) Type() string   { return "NAME" }

func (t *tokenizerNames) Set(text string) error {
	var name tokenizerName
	err := name.Set(text)
	*t = append(*t, string(name))
	return err
}
