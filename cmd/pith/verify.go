package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

func init() { register(verifyCommand) }

func verifyCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "verify [FILE]",
		Short: "Check a projection, and that a source gives it",
		Long: `Replay a projection, check its digest and every expectation, and print "ok" and
the digest, once for each frame. Input is stdin when FILE is - or absent.

Anyone can compute a digest, so on its own it shows integrity, not origin.
To check origin, pass --digest with a value that came by a route you trust, or
--source to make the view again and compare the bytes.`,
		Example: `  pith verify data.pith --revision "$(git rev-parse HEAD)"
  pith verify context.pith --source .`,
		Args: cobra.MaximumNArgs(1),
	}
	expected, out := addExpectationFlags(command), addOutputFlag(command)
	origin := originFlags{sourceFlags: addSourceFlags(command, expected.limits)}
	command.Flags().StringArrayVar(&origin.sources, "source", nil, "refuse unless this `SOURCE` gives the view; may be repeated")
	command.Flags().StringArrayVar(&origin.against, "against", nil, "the older `SOURCE` of a candidate-diff; may be repeated")
	command.RunE = work(func(args []string) error {
		if len(origin.against) > 0 && len(origin.sources) == 0 {
			return misuse("--against needs --source")
		}
		var lines []byte
		err := expected.replay(term, inputPath(args), func(view []byte, header schemas.Header) error {
			lines = fmt.Appendf(lines, "ok %s\n", header.Digest)
			return origin.check(command.Context(), term, profiles.View{JSON: view, Binding: header.Binding})
		})
		if err != nil {
			return err
		}
		return term.write(*out, lines)
	})
	return command
}

type originFlags struct {
	*sourceFlags
	sources, against []string
}

// check reads the sources in the build context that the view records, unless flags say otherwise.
func (o originFlags) check(ctx context.Context, term *console, view profiles.View) error {
	if len(o.sources) == 0 {
		return nil
	}
	recorded, reader := profiles.BuildOf(view.JSON), *o.sourceFlags
	reader.build = graph.Build{GOOS: cmp.Or(o.build.GOOS, recorded.GOOS), GOARCH: cmp.Or(o.build.GOARCH, recorded.GOARCH), Tags: cmp.Or(o.build.Tags, recorded.Tags)}
	if recorded.Go != "" && reader.build.Tags == "" {
		// This is an empty list, where no list at all would mean the tags of GOFLAGS.
		reader.build.Tags = ","
	}
	g, err := reader.load(ctx, term, o.sources)
	if err != nil {
		return err
	}
	older, err := reader.load(ctx, term, o.against)
	if err != nil {
		return err
	}
	return profiles.Verify(view, g, older)
}
