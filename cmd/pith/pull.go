package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/client"
)

func init() { register(pullCommand) }

func pullCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "pull URL DIGEST",
		Short: "Fetch a view from a server by its digest",
		Long: `Fetch a view from a server that 'pith serve' runs, and print its exact JSON or,
with -e, a projection. Nothing is written unless the view has that digest.`,
		Example: `  pith pull https://pith.example.com "$digest" -o data.json
  pith pull https://pith.example.com "$digest" --base old.pith -e text`,
		Args: cobra.ExactArgs(2),
	}
	opts := codec.Options{Encoding: profiles.JSON}
	addChoiceFlag(command, (*string)(&opts.Encoding), "encoding", "e", "form of the output", append([]string{string(profiles.JSON)}, encodings...)...)
	command.Flags().BoolVar(&opts.NoLegend, "no-legend", false, "leave out the legend, for a prompt that has the output of 'pith legend'")
	baseFile := addBaseFlag(command, "fetch only the difference from the view or projection in `FILE`, if the server has that too")
	remote, out := addRemoteFlags(command), addOutputFlag(command)

	command.RunE = work(func(args []string) error {
		if err := checkDestination(opts.Encoding, *out); err != nil {
			return err
		}
		server, err := remote.open(term, args[0], baseFile.dictionaries)
		if err != nil {
			return err
		}
		var digest schemas.Digest
		if err := digest.UnmarshalText([]byte(args[1])); err != nil {
			return err
		}
		base, err := readHeldView(term, baseFile, *remote.limits)
		if err != nil {
			return err
		}
		term.progress.Step("pulling")
		ctx, cancel := remote.deadline(command.Context())
		defer cancel()
		view, err := server.Pull(ctx, digest, base)
		if err != nil {
			return err
		}
		if opts.Encoding == profiles.JSON {
			return term.write(*out, view.JSON)
		}
		opts.Binding, opts.Limits, opts.Dictionary = view.Binding, *remote.limits, baseFile.dictionaries.first()
		result, err := pith.Encode(view.JSON, opts)
		if err != nil {
			return err
		}
		return term.write(*out, result.Projection)
	})
	return command
}

// readHeldView is baseFlag.read with the binding, which a server needs to find the base.
func readHeldView(term *console, flag *baseFlag, limits schemas.Limits) (*client.View, error) {
	if flag.value == nil {
		return nil, nil
	}
	path := flag.String()
	if path == "" {
		return nil, misuse("the file name for --base is empty")
	}
	data, err := term.read(input.Either, path, limits, "reading")
	if err != nil {
		return nil, fmt.Errorf("--base %w", err)
	}
	var header schemas.Header
	if _, ok := replay.Recognize(data); ok {
		data, header, err = replay.Decode(data, replay.Options{Limits: limits, Dictionaries: flag.dictionaries.loaded})
	} else {
		_, err = codec.Minify(data, limits)
	}
	if err != nil {
		return nil, fmt.Errorf("--base %w", about(path, err))
	}
	return &client.View{JSON: data, Binding: header.Binding}, nil
}
