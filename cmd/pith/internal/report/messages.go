package report

import (
	"cmp"
	"fmt"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/table"
)

// Messages compares each result of a request with its minified form.
func Messages(results []pith.ToolResult, counter pith.Counter, tokenizer string) string {
	if len(results) == 0 {
		return "The request has no results of tools.\n"
	}
	rows := [][]string{{"result", "minified", "shown", ""}}
	var plain, shown int
	for i, result := range results {
		before, after, note := counter.Count(result.Plain), counter.Count(result.Text), ""
		if result.IsVerbatim {
			note = "untouched"
		}
		name := fmt.Sprintf("%d %.60s", i+1, table.Name(cmp.Or(result.Tool, result.CallID)))
		rows = append(rows, []string{name, table.Count(before), table.Count(after), note})
		plain, shown = plain+before, shown+after
	}
	rows = append(rows, []string{"all", table.Count(plain), table.Count(shown)})
	return table.Format(rows) + fmt.Sprintf("The results take %s of minified JSON's tokens (%s).\n", percent(shown, max(plain, 1)), tokenizer)
}
