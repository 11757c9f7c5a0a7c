package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/phoenix"
)

func init() { register(graphCommand) }

func graphCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "graph SOURCE...",
		Short: "Print the canonical graph of sources",
		Long: `Print the canonical graph of one or more sources as JSON.

A SOURCE is a Go folder, file or pattern, a Semaprax or Phoenix graph, an agent
manifest or MCP tool list, a saved graph, or a projection of such JSON.`,
		Example: `  pith graph . -o graph.json
  pith graph net/http --goos windows`,
		Args: cobra.MinimumNArgs(1),
	}
	sources, out := addSourceFlags(command, addAllLimitFlags(command)), addOutputFlag(command)
	format := "pith"
	addChoiceFlag(command, &format, "format", "", "form of the JSON", "pith", "phoenix")
	command.RunE = work(func(args []string) error {
		g, err := sources.load(command.Context(), term, args)
		if err != nil {
			return err
		}
		text, lost, err := formatGraph(g, format)
		if err != nil {
			return err
		}
		if err := term.write(*out, text); err != nil {
			return err
		}
		term.tell(report.Diagnostics(g))
		for _, note := range lost {
			term.tell("pith: warning: in Phoenix's format, " + note + "\n")
		}
		return nil
	})
	return command
}

// formatGraph also says what the format cannot hold.
func formatGraph(g *graph.Graph, format string) (text []byte, lost []string, err error) {
	if format == "phoenix" {
		return phoenix.Write(g)
	}
	text, err = report.Indented(g)
	return text, nil, err
}
