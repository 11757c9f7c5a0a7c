// Package notation spells the smallest parts of a text: pieces of strings,
// handles and the clauses of the legend. It makes no choices.
package notation

import (
	"strings"

	"github.com/pith/pith/schemas"
)

// Clause is a mechanism of the notation. The order is that of the legend.
type Clause uint

// The clauses.
const (
	Shapes Clause = iota
	Defaults
	Groups
	Derivations
	Absences
	Tables
	Maps
	RawStrings
	Handles
	DetachedIDs
	// These need version 2.
	InnerLabels
	FencedStrings
	Appendix
	// These need a seal.
	Rows
	Spreads
	Drops
	FirstResult
	// ClauseCount is the number of clauses.
	ClauseCount
)

// Clauses is a set of clauses.
type Clauses uint

// AllClauses holds every clause.
const AllClauses Clauses = 1<<ClauseCount - 1

// Has reports whether c is in the set.
func (s Clauses) Has(c Clause) bool { return s>>c&1 != 0 }

// Add puts c into the set.
func (s *Clauses) Add(c Clause) { *s |= 1 << c }

// Remove takes c out of the set.
func (s *Clauses) Remove(c Clause) { *s &^= 1 << c }

// NeedsVersion2 reports whether the set has a clause that version 1 lacks.
func (s Clauses) NeedsVersion2() bool { return s>>InnerLabels != 0 }

// legend holds the opening, then the text of each clause.
var legend = strings.Split(schemas.Legend()+"\n"+schemas.ConversationLegend(), "\n")

// Wording returns the sentence of the legend that explains c.
func (c Clause) Wording() string { return legend[c+1] }

// AppendLegend appends the line that explains a set of clauses after a header.
func AppendLegend(out []byte, used Clauses) []byte {
	return AppendClauses(append(out, legend[0]...), used)
}

// AppendClauses appends a set of clauses, each after a space, and a line end.
func AppendClauses(out []byte, used Clauses) []byte {
	for c := range ClauseCount {
		if used.Has(c) {
			out = append(append(out, ' '), c.Wording()...)
		}
	}
	return append(out, '\n')
}
