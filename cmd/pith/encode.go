package main

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func init() { register(encodeCommand) }

const errKeyForJSON misuse = "--key reads the key of a detached text; to write one, use --detach"

var encodings = []string{
	string(schemas.Text), string(schemas.Binary),
	string(schemas.SpxText), string(schemas.SpxBinary), string(schemas.SpxModelText),
}

func checkEncoding(name string) error {
	if slices.Contains(encodings, name) {
		return nil
	}
	return schemas.Errorf(schemas.CodeUnknownEncoding, "unknown encoding %.80q; choose from %s", name, strings.Join(encodings, ", "))
}

func encodeCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "encode [FILE]",
		Short: "Encode JSON as a projection, or change a projection's encoding",
		Long: `Encode one JSON value, or a sequence such as JSON Lines, as a projection.
The projection is replayed and compared with the input before it is written.
Input is stdin when FILE is - or absent.

If the input is a projection, its view is encoded and its binding is kept.
--profile, --root and --revision then say what that binding must be.`,
		Example: `  pith encode data.json --stats
  go list -json std | pith encode --minify -o std.pith
  pith encode data.json --detach data.key -o data.pith
  pith encode big.jsonl -e binary --stream -o big.pith
  pith encode new.json -e binary --base old.json -o change.pith`,
		Args: cobra.MaximumNArgs(1),
	}
	opts := pith.Options{Encoding: schemas.Text}
	flags := command.Flags()
	flags.VarP(choice{(*string)(&opts.Encoding), checkEncoding}, "encoding", "e", "form of the projection: "+strings.Join(encodings, ", "))
	complete(command, "encoding", encodings...)
	flags.StringVar(&opts.Binding.Profile, "profile", "", "record the `NAME` of the rule that selected the view")
	flags.StringVar(&opts.Binding.Root, "root", "", "record the `ID` that the selection started from")
	flags.StringVar(&opts.Binding.Revision, "revision", "", "record the `REVISION` of the source")
	flags.BoolVar(&opts.Minify, "minify", false, "drop the layout, so that decode gives minified JSON")
	flags.BoolVar(&opts.NoLegend, "no-legend", false, "leave out the legend, for a prompt that has the output of 'pith legend'")
	baseFile := addBaseFlag(command, "write a binary delta, or read one, against the view or projection in `FILE`")
	addMaxVersionFlag(command, &opts.MaxVersion)
	detach, keyFile := addDetachFlag(command), addKeyFlag(command)
	isStream := flags.Bool("stream", false, "with -e binary, take JSON Lines or another sequence of any length, in bounded memory")
	stats := flags.Bool("stats", false, "show bytes and tokens before and after, on stderr")
	tokenizer, limits, out := addTokenizerFlag(command), addAllLimitFlags(command), addOutputFlag(command)

	command.RunE = work(func(args []string) error {
		path := inputPath(args)
		opts.Limits = *limits
		if err := checkDestination(opts.Encoding, *out); err != nil {
			return err
		}
		if *isStream {
			if err := checkStreamFlags(flags, opts); err != nil {
				return err
			}
			return encodeStream(term, path, *out, opts, *stats)
		}
		if err := detach.check(opts.Encoding, *out); err != nil {
			return err
		}
		base, err := baseFile.read(term, path, *limits)
		if err != nil {
			return err
		}
		data, err := term.read(input.Either, path, *limits, "encoding")
		if err != nil {
			return err
		}
		key, err := keyFile.read(term, path, *limits)
		if err != nil {
			return err
		}
		from := expectedBinding(flags, opts.Binding)
		from.Limits, from.Base, from.Key, from.Dictionaries = *limits, base, key, baseFile.dictionaries.loaded
		if _, isProjection := replay.Recognize(data); !isProjection && key != nil {
			return about(path, errKeyForJSON)
		}
		if opts.Encoding == schemas.Binary {
			opts.Base, opts.Dictionary = base, baseFile.dictionaries.first()
		}
		converted, err := pith.Convert(data, pith.ConvertOptions{From: from, To: opts, Detach: flags.Changed("detach")})
		if err != nil {
			return about(path, err)
		}
		wasDelta := converted.From != nil && converted.From.Base != nil
		if base != nil && opts.Base == nil && !wasDelta {
			return about(path, misuse("--base needs -e binary, or a delta as the input"))
		}
		if converted.From == nil && from.Dictionaries != nil && (opts.Dictionary == nil || opts.MaxVersion == schemas.FirstVersion) {
			return about(path, misuse("--dictionary needs -e binary of version 2, or a frame as the input"))
		}
		result, warning := converted.Result, ""
		if converted.From != nil {
			warning = report.BindingWarning(converted.From.Encoding, from)
		}
		notes, err := report.LayoutNote(result, *limits)
		if err != nil {
			return about(path, err)
		}
		if *stats {
			term.progress.Step("counting tokens")
			figures, err := report.Stats(converted.Input, result, *limits, *tokenizer)
			if err != nil {
				return about(path, err)
			}
			notes = figures + notes
		}
		if bytes.Equal(result.View, converted.Input) {
			term.givesBack(path, baseFile.String())
		}
		if err := detach.write(term, *out, result); err != nil {
			return err
		}
		term.tell(notes + warning)
		return nil
	})
	return command
}

func addMaxVersionFlag(command *cobra.Command, version *int) {
	command.Flags().Var(limit{version, math.MaxInt8, false}, "max-version", "write no later version of the format, for an older reader")
}

func checkDestination(encoding schemas.Encoding, to outputPath) error {
	if !report.IsBinary(encoding) || !output.IsTerminal(string(to)) {
		return nil
	}
	return schemas.Errorf(schemas.CodeBinaryToTerminal, "binary is not written to a terminal; use -o FILE or a pipe")
}

// expectedBinding expects each field of a binding whose flag was given.
func expectedBinding(flags *pflag.FlagSet, binding schemas.Binding) pith.DecodeOptions {
	given := func(flag, value string) *string {
		if flags.Changed(flag) {
			return &value
		}
		return nil
	}
	return pith.DecodeOptions{
		Profile:  given("profile", binding.Profile),
		Root:     given("root", binding.Root),
		Revision: given("revision", binding.Revision),
	}
}
