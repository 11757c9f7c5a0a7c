package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/client"
)

func init() { register(pushCommand) }

func pushCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "push URL [FILE]",
		Short: "Store a view on a server and print its digest",
		Long: `Store JSON, or the view of a projection, on a server that 'pith serve' runs,
and print its digest. Input is stdin when FILE is - or absent.

A projection keeps its binding. --profile, --root and --revision then say what
that binding must be.`,
		Example: "  pith push https://pith.example.com data.json --revision v2",
		Args:    cobra.RangeArgs(1, 2),
	}
	var opts codec.Options
	flags := command.Flags()
	flags.StringVar(&opts.Binding.Profile, "profile", "", "record the `NAME` of the rule that selected the view")
	flags.StringVar(&opts.Binding.Root, "root", "", "record the `ID` that the selection started from")
	flags.StringVar(&opts.Binding.Revision, "revision", "", "record the `REVISION` of the source")
	baseFile, keyFile, remote := addBaseFlag(command, readBaseUsage), addKeyFlag(command), addRemoteFlags(command)

	command.RunE = work(func(args []string) error {
		path := inputPath(args[1:])
		opts.Limits = *remote.limits
		server, err := remote.open(term, args[0], baseFile.dictionaries)
		if err != nil {
			return err
		}
		base, err := baseFile.read(term, path, opts.Limits)
		if err != nil {
			return err
		}
		data, err := term.read(input.Either, path, opts.Limits, "pushing")
		if err != nil {
			return err
		}
		key, err := keyFile.read(term, path, opts.Limits)
		if err != nil {
			return err
		}
		if encoding, _ := replay.Recognize(data); base != nil && encoding != schemas.Binary {
			return misuse("--base needs a delta as the input")
		}
		expected := expectedBinding(flags, opts.Binding)
		expected.Limits, expected.Base, expected.Key, expected.Dictionaries = opts.Limits, base, key, baseFile.dictionaries.loaded
		view, header, err := pith.Open(data, expected)
		if err != nil {
			return about(path, err)
		}
		warning := ""
		if header != nil {
			opts.Binding, warning = header.Binding, report.BindingWarning(header.Encoding, expected)
		} else if key != nil {
			return about(path, errKeyForJSON)
		}
		ctx, cancel := remote.deadline(command.Context())
		defer cancel()
		digest, err := server.Push(ctx, client.View{JSON: view, Binding: opts.Binding})
		if err != nil {
			// The file is named only if the fault is in it.
			if _, fault := codec.Minify(view, opts.Limits); fault != nil {
				return about(path, fault)
			}
			return err
		}
		term.tell(warning)
		return term.write(output.Stdout, []byte(digest.String()+"\n"))
	})
	return command
}
