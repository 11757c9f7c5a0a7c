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
	if dangling := spec.Dangling(g); len(dangling) > 0 {
		out = append(out, "Claims that lead to no rule\n"...)
		for _, claim := range dangling {
			out = fmt.Appendf(out, "  %s  %s  %s\n", table.Name(placeOf(claim.Claimant)), table.Name(claim.Claimant.ID), table.Name(claim.Requirement))
		}
		out = append(out, '\n')
	}
	return fmt.Appendf(out, "Sentences with a node: %s. Passages with none: %s. Unclaimed rules: %s.\n", table.Count(gave), table.Count(left), table.Count(len(unclaimed)))
}

func placeOf(n *graph.Node) string {
	if len(n.Sources) == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", n.Sources[0].File, n.Sources[0].Line)
}

type coveredRule struct {
	ID        string   `json:"id"`
	At        string   `json:"at"`
	Statement string   `json:"statement"`
	ClaimedBy []string `json:"claimed_by,omitempty"`
}

type danglingClaim struct {
	ID          string `json:"id"`
	At          string `json:"at"`
	Requirement string `json:"requirement"`
}

type coveredSentence struct {
	At     string   `json:"at"`
	Text   string   `json:"text,omitempty"`
	Nodes  []string `json:"nodes,omitempty"`
	Reason string   `json:"reason,omitempty"`
}

// CoverageJSON is [Coverage] for a program.
func CoverageJSON(g *graph.Graph, coverage spec.Coverage) ([]byte, error) {
	r := struct {
		Revision  string            `json:"revision"`
		Dangling  []danglingClaim   `json:"dangling"`
		Unclaimed []coveredRule     `json:"unclaimed"`
		Claimed   []coveredRule     `json:"claimed"`
		Sentences []coveredSentence `json:"sentences"`
	}{g.Revision, []danglingClaim{}, []coveredRule{}, []coveredRule{}, []coveredSentence{}}
	for _, claim := range spec.Dangling(g) {
		r.Dangling = append(r.Dangling, danglingClaim{claim.Claimant.ID, placeOf(claim.Claimant), claim.Requirement})
	}
	isUnclaimed, claimants := map[*graph.Node]bool{}, map[string][]string{}
	for _, n := range spec.Unclaimed(g) {
		isUnclaimed[n] = true
	}
	for i := range g.Nodes {
		for _, id := range g.Nodes[i].Edges[graph.Fulfills] {
			claimants[id] = append(claimants[id], g.Nodes[i].ID)
		}
	}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if rule := (coveredRule{n.ID, placeOf(n), n.Statement, claimants[n.ID]}); isUnclaimed[n] {
			r.Unclaimed = append(r.Unclaimed, rule)
		} else if n.Strength != "" {
			r.Claimed = append(r.Claimed, rule)
		}
	}
	for _, clause := range coverage.Clauses {
		for _, o := range clause.Outcomes {
			r.Sentences = append(r.Sentences, coveredSentence{fmt.Sprintf("%s:%d", clause.File, o.Line), o.Text, o.Nodes, o.Reason})
		}
	}
	return Indented(r)
}

// printable quotes a sentence only if it could steer a terminal.
func printable(text string) string {
	if strings.HasPrefix(table.Name("."+text), ".") {
		return text
	}
	return table.Name(text)
}
