package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func init() { register(encodeCommand) }

var encodings = []string{
	string(schemas.Text), string(schemas.Binary),
	string(schemas.SpxText), string(schemas.SpxBinary), string(schemas.SpxModelText),
}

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
		Short: "Encode JSON as a projection, or change a projection's encoding",
		Long: `Encode one JSON value, or a sequence such as JSON Lines, as a projection.
The projection is replayed and compared with the input before it is written.
Input is stdin when FILE is - or absent.

If the input is a projection, its view is encoded and its binding is kept.
--profile, --root and --revision then say what that binding must be.`,
		Example: `  pith encode data.json --stats
  go list -json std | pith encode --minify -o std.pith
  pith encode data.json --detach data.key -o data.pith
  pith encode new.json -e binary --base old.json -o change.pith`,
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
	baseFile := addBaseFlag(command, "write a binary delta, or read one, against the view or projection in `FILE`")
	detach, keyFile := addDetachFlag(command), addKeyFlag(command)
	stats := flags.Bool("stats", false, "show bytes and tokens before and after, on stderr")
	tokenizer, limits, out := addTokenizerFlag(command), addAllLimitFlags(command), addOutputFlag(command)

	command.RunE = work(func(args []string) error {
		path := inputPath(args)
		opts.Limits = *limits
		if err := checkDestination(opts.Encoding, *out); err != nil {
			return err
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
		view, warning, err := adopt(data, base, key, &opts, flags)
		if err != nil {
			return about(path, err)
		}
		result, err := detach.encode(view, opts)
		if err != nil {
			return about(path, err)
		}
		notes, err := report.LayoutNote(result, *limits)
		if err != nil {
			return about(path, err)
		}
		if *stats {
			term.progress.Step("counting tokens")
			figures, err := report.Stats(view, result, *limits, *tokenizer)
			if err != nil {
				return about(path, err)
			}
			notes = figures + notes
		}
		if err := detach.write(term, *out, result); err != nil {
			return err
		}
		term.tell(notes + warning)
		return nil
	})
	return command
}

func checkDestination(encoding schemas.Encoding, to outputPath) error {
	if !report.IsBinary(encoding) || !output.IsTerminal(string(to)) {
		return nil
	}
	return &schemas.Error{
		Code:   schemas.CodeBinaryToTerminal,
		Cause:  "binary is not written to a terminal; use -o FILE or a pipe",
		Offset: schemas.NoOffset,
	}
}

// adopt returns the view that data is or holds. It gives opts the binding of a
// projection, and the base if that is for writing.
func adopt(data, base, key []byte, opts *codec.Options, flags *pflag.FlagSet) (view []byte, warning string, err error) {
	view = data
	var header schemas.Header
	if encoding, ok := replay.Recognize(data); ok {
		given := func(flag, value string) *string {
			if flags.Changed(flag) {
				return &value
			}
			return nil
		}
		expected := replay.Options{
			Limits:   opts.Limits,
			Base:     base,
			Key:      key,
			Profile:  given("profile", opts.Binding.Profile),
			Root:     given("root", opts.Binding.Root),
			Revision: given("revision", opts.Binding.Revision),
		}
		if view, header, err = replay.Decode(data, expected); err != nil {
			return nil, "", err
		}
		opts.Binding, warning = header.Binding, report.BindingWarning(encoding, expected)
	} else if key != nil {
		return nil, "", misuse("--key reads the key of a detached text; to write one, use --detach")
	}
	switch {
	case base == nil:
	case opts.Encoding == schemas.Binary:
		opts.Base = base
	case header.Base == nil:
		return nil, "", misuse("--base needs -e binary, or a delta as the input")
	}
	return view, warning, nil
}
