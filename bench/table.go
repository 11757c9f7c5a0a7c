package bench

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pith/pith/internal/table"
)

// Table returns the report as aligned text for a person. Its layout may change
// between releases.
func (r *Report) Table() string {
	type column struct {
		title string
		of    metric
	}
	var columns []column
	for i, name := range r.tokenizers {
		if len(r.tokenizers) == 1 {
			name = "tokens"
		}
		columns = append(columns, column{name, inTokens(i)})
	}
	columns = append(columns, column{"bytes", inBytes})

	// Each metric has a figure for every form, and a ratio for all but the baseline.
	row := func(label string, figure func(int, column) string, ratio func(int, metric) string) []string {
		cells := []string{label}
		for _, c := range columns {
			for form := range r.forms {
				cells = append(cells, figure(form, c))
				if form > 0 {
					cells = append(cells, ratio(form, c.of))
				}
			}
		}
		return cells
	}
	var rows [][]string
	for _, s := range r.sets {
		rows = append(rows, row(s.title(),
			func(form int, c column) string { return r.forms[form].name + " " + c.title },
			func(int, metric) string { return "ratio" }))
		for _, f := range s.files {
			rows = append(rows, row("  "+table.Name(filepath.Base(f.path)),
				func(form int, c column) string { return table.Count(c.of(f.costs[form])) },
				func(form int, of metric) string { return formatRatio(f.ratio(form, of)) }))
		}
		rows = append(rows, row(fmt.Sprintf("  geometric mean of %d", len(s.files)),
			func(int, column) string { return "" },
			func(form int, of metric) string { return formatRatio(s.ratio(form, of)) }), nil)
	}

	var text strings.Builder
	text.WriteString(table.Format(rows))
	view := "the minified file"
	if r.keepLayout {
		view = "the file as it is"
	}
	fmt.Fprintf(&text, "JSON is minified. Pith encodes %s, header and legend included; every row was replayed.\nTokens: %s.\n",
		view, strings.Join(r.tokenizers, ", "))
	text.WriteString(r.detachedTable() + r.semapraxTable() + r.binaryTables())
	for _, s := range r.skipped {
		fmt.Fprintf(&text, "Skipped %v\n", about(s.path, s.reason))
	}
	return text.String()
}

func formatRatio(ratio float64) string { return fmt.Sprintf("%.3f", ratio) }

func (s set) title() string {
	return table.Name(strings.TrimSuffix(s.folder, string(filepath.Separator)) + string(filepath.Separator))
}
