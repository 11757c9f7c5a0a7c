package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/profiles/workspace"
)

func init() { register(searchCommand) }

func searchCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "search TEXT SOURCE...",
		Short: "Find stable IDs by name or by words",
		Long: `List the nodes that TEXT names, then those that match its words, the best first.
Each line has the ID, the kind, the place and the signature, separated by tabs.`,
		Example: `  pith search "follow redirects" net/http`,
		Args:    cobra.MinimumNArgs(2),
	}
	most := workspace.DefaultMatches
	command.Flags().Var(limit{&most, math.MaxInt32, false}, "limit", "list at most this many nodes")
	asJSON := command.Flags().Bool("json", false, "print a JSON array")
	sources, out := addSourceFlags(command, addAllLimitFlags(command)), addOutputFlag(command)
	command.RunE = work(func(args []string) error {
		now, err := sources.read(command.Context(), term, args[1:])
		if err != nil {
			return err
		}
		found, err := now.Search(args[0], most)
		if err != nil {
			return err
		}
		text := report.Matches(found.Matches)
		if *asJSON {
			if text, err = report.Indented(found.Matches); err != nil {
				return err
			}
		}
		if err := term.write(*out, text); err != nil {
			return err
		}
		if found.Total > len(found.Matches) {
			term.tell(fmt.Sprintf("pith: %d more nodes match; --limit lists more\n", found.Total-len(found.Matches)))
		}
		return nil
	})
	return command
}
