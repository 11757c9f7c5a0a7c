package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/internal/indent"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/profiles"
)

// Indented returns a value as JSON for people and programs alike.
func Indented[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, fmt.Errorf("writing JSON: %w", err)
	}
	return indent.JSON(bytes.TrimSpace(out.Bytes())), nil
}

// Matches returns a line for each node that a search found.
func Matches(matches []profiles.Match) (lines []byte) {
	for _, m := range matches {
		cells := []string{m.ID, string(m.Kind), m.At, m.Summary}
		for i, cell := range cells {
			if cell != "" {
				cells[i] = table.Name(cell)
			}
		}
		lines = fmt.Appendln(lines, strings.Join(cells, "\t"))
	}
	return lines
}

// Diagnostics returns a note with a graph's first few diagnostics, or "" if it has none.
func Diagnostics(g *graph.Graph) string {
	const shown = 5
	var note strings.Builder
	count := 0
	for i := range g.Nodes {
		for _, d := range g.Nodes[i].Diagnostics {
			if count++; count > shown {
				continue
			}
			place := g.Nodes[i].ID
			if d.File != "" {
				place = fmt.Sprintf("%s:%d", d.File, d.Line)
			}
			fmt.Fprintf(&note, "pith: warning: %s: %s [%s]\n", table.Name(place), table.Name(d.Message), table.Name(d.Code))
		}
	}
	if count > shown {
		fmt.Fprintf(&note, "pith: the graph holds %d more diagnostics\n", count-shown)
	}
	return note.String()
}
