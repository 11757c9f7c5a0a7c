package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/replay"
)

func init() { register(resolveCommand) }

func resolveCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "resolve FILE HANDLE --digest HEX --revision REVISION",
		Short: "Print the value that a handle stands for in a text",
		Long: `Replay a text, check its digest and revision, and print what a handle such as
$a, $B or $a.Take stands for in it: a string as it is, anything else as JSON.
Quote the handle, or the shell will expand it. FILE is - for stdin.

A handle means something only in the very text that showed it.`,
		Example: `  pith resolve data.pith '$B' --key data.key --digest 9b2f0c5d1e7a48c3b6d09f4e2a815c77 --revision ''`,
		Args:    cobra.ExactArgs(2),
	}
	var opts replay.Options
	flags := command.Flags()
	flags.StringVar(&opts.Digest, "digest", "", "refuse unless the digest is `HEX`, of 64 digits or the first 32")
	opts.Revision = flags.String("revision", "", "refuse unless the revision is `REVISION`, which may be empty")
	cobra.CheckErr(command.MarkFlagRequired("digest"))
	cobra.CheckErr(command.MarkFlagRequired("revision"))
	keyFile, limits, out := addKeyFlag(command), addAllLimitFlags(command), addOutputFlag(command)

	command.RunE = work(func(args []string) error {
		path, handle := args[0], args[1]
		opts.Limits = *limits
		projection, err := term.read(input.Projection, path, *limits, "replaying")
		if err != nil {
			return err
		}
		if opts.Key, err = keyFile.read(term, path, *limits); err != nil {
			return err
		}
		value, err := workspace.Resolve(projection, handle, opts)
		if err != nil {
			return about(path, err)
		}
		return term.write(*out, append(value, '\n'))
	})
	return command
}
