package commits

import (
	"fmt"
	"strings"

	"github.com/pith/pith/internal/table"
)

// Report holds the figures of each case, and of all.
type Report struct {
	Tokenizer string `json:"tokenizer"`
	// Shown has the means of the cases, and Diff their sums.
	Shown   []Share `json:"shown"`
	Diff    Tokens  `json:"diff_tokens"`
	Cases   []Case  `json:"cases"`
	Skipped []Skip  `json:"skipped,omitempty"`
}

// Case is one commit.
type Case struct {
	Commit string `json:"commit"`
	Goal   string `json:"goal"`
	// Changed holds the IDs of the functions that it changed.
	Changed []string `json:"changed"`
	Shown   []Share  `json:"shown"`
	Diff    Tokens   `json:"diff_tokens"`
}

// Share is the part of the changed functions, from 0 to 1, whose changed lines are shown within a budget.
type Share struct {
	Budget int     `json:"budget"`
	Pith   float64 `json:"pith"`
	BM25   float64 `json:"bm25"`
}

// Tokens compares a candidate-diff with the output of git diff.
type Tokens struct {
	Pith int `json:"pith"`
	Git  int `json:"git"`
}

// Skip is a commit that could not be measured.
type Skip struct {
	Commit string `json:"commit"`
	Reason string `json:"reason"`
}

func (r *Report) sum() {
	r.Shown = make([]Share, len(r.Cases[0].Shown))
	for _, c := range r.Cases {
		r.Diff.Pith += c.Diff.Pith
		r.Diff.Git += c.Diff.Git
		for i, share := range c.Shown {
			r.Shown[i].Budget = share.Budget
			r.Shown[i].Pith += share.Pith / float64(len(r.Cases))
			r.Shown[i].BM25 += share.BM25 / float64(len(r.Cases))
		}
	}
}

// String lays out the figures of all cases for a terminal.
func (r *Report) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Commits measured: %d. The share of changed functions whose changed lines are shown:\n\n", len(r.Cases))
	rows := [][]string{{"tokens", "task-context", "BM25"}}
	for _, share := range r.Shown {
		rows = append(rows, []string{table.Count(share.Budget), fmt.Sprintf("%.2f", share.Pith), fmt.Sprintf("%.2f", share.BM25)})
	}
	out.WriteString(table.Format(rows))
	fmt.Fprintf(&out, "\ncandidate-diff takes %s tokens, %.2f times the %s of git diff.\n",
		table.Count(r.Diff.Pith), float64(r.Diff.Pith)/float64(r.Diff.Git), table.Count(r.Diff.Git))
	for _, skip := range r.Skipped {
		fmt.Fprintf(&out, "Skipped %.7s: %s\n", skip.Commit, table.Name(skip.Reason))
	}
	return out.String()
}
