package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/report"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/phoenix"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/schemas"
)

func init() { register(graphCommand) }

func graphCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "graph SOURCE...",
		Short: "Print the canonical graph of sources",
		Long: `Print the canonical graph of one or more sources as JSON.

A SOURCE is a folder or file of code or Markdown, a Go pattern, git:REVISION, a
Semaprax or Phoenix graph, an agent manifest or MCP tool list, a saved graph, or
a projection of such JSON.`,
		Example: `  pith graph . -o graph.json
  pith graph docs/spec ./... --coverage
  pith graph . --coverage --json --fail-on dangling,unclaimed
  pith graph net/http --goos windows`,
		Args: cobra.MinimumNArgs(1),
	}
	sources, out := addSourceFlags(command, addAllLimitFlags(command)), addOutputFlag(command)
	format := "pith"
	addChoiceFlag(command, &format, "format", "", "form of the JSON", "pith", "phoenix")
	coverage := command.Flags().Bool("coverage", false, "print what became of each sentence of Markdown, and the rules that no code claims")
	command.MarkFlagsMutuallyExclusive("coverage", "format")
	asJSON := command.Flags().Bool("json", false, "print --coverage as JSON")
	failOn := command.Flags().StringSlice("fail-on", nil, "exit with 1 if there are `FINDINGS`: dangling claims, unclaimed rules, or dangling,unclaimed")
	command.RunE = work(func(args []string) error {
		if slices.ContainsFunc(*failOn, func(finding string) bool { return finding != "dangling" && finding != "unclaimed" }) {
			return misuse("--fail-on takes dangling, unclaimed, or both with a comma")
		}
		sources.coverage = new(spec.Coverage)
		now, err := sources.read(command.Context(), term, args)
		if err != nil {
			return err
		}
		g := now.Graph
		var text []byte
		var lost []string
		switch {
		case *coverage && *asJSON:
			text, err = report.CoverageJSON(g, *sources.coverage)
		case *coverage:
			text = report.Coverage(g, *sources.coverage)
		default:
			text, lost, err = formatGraph(g, format)
		}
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
		return checkClaims(g, *failOn)
	})
	return command
}

func checkClaims(g *graph.Graph, findings []string) error {
	if dangling := spec.Dangling(g); len(dangling) > 0 && slices.Contains(findings, "dangling") {
		return schemas.Errorf(schemas.CodeDanglingClaim, "claims that lead to no rule: %d, such as that of %.200q on %.200q",
			len(dangling), dangling[0].Claimant.ID, dangling[0].Requirement)
	}
	if unclaimed := spec.Unclaimed(g); len(unclaimed) > 0 && slices.Contains(findings, "unclaimed") {
		return schemas.Errorf(schemas.CodeUnclaimedRule, "rules that no code claims: %d, such as %.200q", len(unclaimed), unclaimed[0].ID)
	}
	return nil
}

// formatGraph also says what the format cannot hold.
func formatGraph(g *graph.Graph, format string) (text []byte, lost []string, err error) {
	if format == "phoenix" {
		return phoenix.Write(g)
	}
	text, err = report.Indented(g)
	return text, nil, err
}
