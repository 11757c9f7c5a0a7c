package report

import (
	"fmt"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/internal/table"
)

// Coverage returns what became of each sentence, and then the rules that no code claims.
func Coverage(g *graph.Graph, coverage spec.Coverage) (out []byte) {
	gave, left := 0, 0
	for _, clause := range coverage.Clauses {
		out = fmt.Appendf(out, "%s: %s\n", table.Name(clause.File), table.Name(clause.Heading))
		for _, o := range clause.Outcomes {
			if len(o.Nodes) == 0 {
				left++
				out = fmt.Appendf(out, "%6d  no node (%s)", o.Line, o.Reason)
				if o.Text != "" {
					out = fmt.Appendf(out, ": %s", printable(o.Text))
				}
				out = append(out, '\n')
				continue
			}
			gave++
			out = fmt.Appendf(out, "%6d  %s\n", o.Line, printable(o.Text))
			for _, id := range o.Nodes {
				n := g.Node(id)
				out = fmt.Appendf(out, "          %s  %s\n", strings.TrimSpace(string(n.Kind)+" "+n.Strength), table.Name(id))
			}
		}
		out = append(out, '\n')
	}
	unclaimed := spec.Unclaimed(g)
	if len(unclaimed) > 0 {
		out = append(out, "Rules that no code or test claims\n"...)
		for _, n := range unclaimed {
			out = fmt.Appendf(out, "  %s  %s\n", table.Name(n.ID), printable(n.Statement))
		}
		out = append(out, '\n')
	}
	return fmt.Appendf(out, "Sentences with a node: %s. Passages with none: %s. Unclaimed rules: %s.\n", table.Count(gave), table.Count(left), table.Count(len(unclaimed)))
}

// printable quotes a sentence only if it could steer a terminal.
func printable(text string) string {
	if strings.HasPrefix(table.Name("."+text), ".") {
		return text
	}
	return table.Name(text)
}
