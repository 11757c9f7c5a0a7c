package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/phoenix"
	"github.com/pith/pith/graph/spec"
)

func init() { register(graphCommand) }

func graphCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "graph SOURCE...",
		Short: "Print the canonical graph of sources",
		Long: `Print the canonical graph of one or more sources as JSON.

A SOURCE is a Go folder, file or pattern, a Markdown file or a folder of them, a
Semaprax or Phoenix graph, an agent manifest or MCP tool list, a saved graph, or
a projection of such JSON.`,
		Example: `  pith graph . -o graph.json
  pith graph docs/spec ./... --coverage
  pith graph net/http --goos windows`,
		Args: cobra.MinimumNArgs(1),
	}
	sources, out := addSourceFlags(command, addAllLimitFlags(command)), addOutputFlag(command)
	format := "pith"
	addChoiceFlag(command, &format, "format", "", "form of the JSON", "pith", "phoenix")
	coverage := command.Flags().Bool("coverage", false, "print what became of each sentence of Markdown, and the rules that no code claims")
	command.MarkFlagsMutuallyExclusive("coverage", "format")
	command.RunE = work(func(args []string) error {
		sources.coverage = new(spec.Coverage)
		now, err := sources.read(command.Context(), term, args)
		if err != nil {
			return err
		}
		g := now.Graph
		var text []byte
		var lost []string
		if *coverage {
			text = report.Coverage(g, *sources.coverage)
		} else if text, lost, err = formatGraph(g, format); err != nil {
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
