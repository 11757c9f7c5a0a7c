package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith/bench"
	"github.com/pith/pith/schemas"
)

func init() { register(benchCommand) }

func benchCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "bench PATH...",
		Short: "Compare Pith with minified JSON and compressors on your files",
		Long: `Compare the tokens and bytes of Pith's text, header and legend included, with
those of minified JSON: for each file, and as a geometric mean for each folder.
Then the tokens of Semaprax's wires, and the bytes and speed of Pith's binary
beside gzip, zstd, brotli and CBOR. Everything is decoded and compared first.

A folder is searched for .json, .jsonl and .ndjson files; - is stdin.`,
		Example: "  pith bench responses/ --tokenizer cl100k_base",
		Args:    cobra.MinimumNArgs(1),
	}
	keepLayout := command.Flags().Bool("keep-layout", false, "encode the files as text as they are, not their minified form")
	noBinary := command.Flags().Bool("no-binary", false, "leave out binary and the compressors, of which brotli is slow")
	tokenizer, out := addTokenizerFlag(command), addOutputFlag(command)
	limits := addLimitFlags(command, schemas.CodeViewTooLarge, schemas.CodeTooDeep)
	command.RunE = work(func(paths []string) error {
		results, err := bench.Run(paths, bench.Options{
			Tokenizers: []string{*tokenizer},
			KeepLayout: *keepLayout,
			Semaprax:   true,
			Detached:   true,
			Binary:     !*noBinary,
			Limits:     *limits,
			Progress:   term.progress.Step,
		})
		if err != nil {
			return err
		}
		return term.write(*out, []byte(results.Table()))
	})
	command.AddCommand(quizCommand(term))
	return command
}
