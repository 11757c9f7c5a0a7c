package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/report"
)

func init() { register(graphCommand) }

func graphCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "graph SOURCE...",
		Short: "Print the canonical graph of sources",
		Long: `Print the canonical graph of one or more sources as JSON.

A SOURCE is a Go folder, file or pattern, a Semaprax graph, an agent manifest or
MCP tool list, a saved graph, or a projection of any such JSON.`,
		Example: `  pith graph . -o graph.json
  pith graph net/http --goos windows`,
		Args: cobra.MinimumNArgs(1),
	}
	sources, out := addSourceFlags(command, addAllLimitFlags(command)), addOutputFlag(command)
	command.RunE = work(func(args []string) error {
		g, err := sources.load(command.Context(), term, args)
		if err != nil {
			return err
		}
		text, err := report.Indented(g)
		if err != nil {
			return err
		}
		if err := term.write(*out, text); err != nil {
			return err
		}
		term.tell(report.Diagnostics(g))
		return nil
	})
	return command
}
