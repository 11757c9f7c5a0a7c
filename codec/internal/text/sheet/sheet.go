// Package sheet is what both writers write on: it spells strings, keeps lines
// short enough for grep, and notes the clauses of the legend that the text needs.
package sheet

import (
	"bytes"
	"slices"

	"github.com/pith/pith/codec/internal/text/notation"
)

const (
	// LongestLine is in bytes. Only a value that is longer makes a longer line.
	LongestLine = 2000
	// Raw pieces start once they would have spared this many escapes, which pays for their clause.
	escapesForRaw = 10
)

// Sheet is a text that is being written.
type Sheet struct {
	Out  []byte
	Used notation.Clauses
	// IsVersion1 forbids what only version 2 can say.
	IsVersion1 bool
	// HasFolds says that a row goes on over a line end, which needs version 2.
	HasFolds bool
	// Lines counts the line ends that were asked for or lie in raw pieces.
	Lines int

	// escapes counts those that raw pieces would have spared so far.
	escapes   int
	lineStart int
	// listGap and rowGap are where the latest spaces of each sort stand.
	listGap, rowGap int
}

// Byte writes one byte that is no separator.
func (s *Sheet) Byte(c byte) { s.Out = append(s.Out, c) }

// Text writes bytes that hold no separator.
func (s *Sheet) Text(text string) { s.Out = append(s.Out, text...) }

// Space separates elements or members. It becomes a line end if the line gets too long.
func (s *Sheet) Space() {
	s.Fit()
	s.listGap = len(s.Out)
	s.Out = append(s.Out, ' ')
}

// RowSpace separates the items of a row, where a line end has to be followed by the space.
func (s *Sheet) RowSpace() {
	s.Fit()
	s.rowGap = len(s.Out)
	s.Out = append(s.Out, ' ')
}

// Line ends a line.
func (s *Sheet) Line() {
	s.Fit()
	s.Out = append(s.Out, '\n')
	s.lineStart = len(s.Out)
	s.Lines++
}

// Fit breaks the line if the latest item has made it too long.
func (s *Sheet) Fit() {
	if len(s.Out)-s.lineStart > LongestLine {
		s.breakLine()
	}
}

// breakLine breaks at the latest space of a list if that is enough, since a row needs version 2 for it.
func (s *Sheet) breakLine() {
	gap := max(s.listGap, s.rowGap)
	switch {
	case s.listGap > s.lineStart && (s.listGap == gap || len(s.Out)-s.listGap <= LongestLine || s.IsVersion1):
		s.Out[s.listGap], s.lineStart = '\n', s.listGap+1
	case gap > s.lineStart+1 && !s.IsVersion1:
		s.Out, s.lineStart, s.HasFolds = slices.Insert(s.Out, gap, '\n'), gap+1, true
	}
}

// EndsInBracket reports whether a line end would now cost no more than a space.
func (s *Sheet) EndsInBracket() bool {
	last := s.Out[len(s.Out)-1]
	return last == ')' || last == ']' || last == '}'
}

// Piece writes the content of a string, escaped as in the canonical form, as one piece.
// Only a piece that is a whole string may stand between dollar signs.
func (s *Sheet) Piece(text []byte, mustQuote, isWhole bool) {
	needs := notation.NeedsOf(text)
	if !mustQuote && notation.IsBareWith(text, needs) {
		s.Out = append(s.Out, text...)
		return
	}
	if raw := notation.RawOf(text, needs); raw.Escapes == 0 || !s.rawPiece(text, raw, isWhole) {
		s.Out = notation.AppendQuoted(s.Out, text, needs)
	}
}

func (s *Sheet) rawPiece(text []byte, raw notation.Raw, isWhole bool) (wrote bool) {
	// Code and prose are quoted back as they stand. A mere line end after them does not get in the way of that.
	isPassage := raw.LineEnds > 0 && (raw.Escapes > 1 || !bytes.HasSuffix(text, []byte(`\n`)))
	if raw.Escapes <= 2 && !isPassage {
		return false
	}
	fence, clause := notation.RawQuotes, notation.RawStrings
	if raw.NeedsFence {
		if s.IsVersion1 || !isWhole || raw.LineEnds == 0 {
			return false
		}
		if fence, wrote = notation.FenceFor(text); !wrote {
			return false
		}
		clause = notation.FencedStrings
	}
	s.escapes += raw.Escapes
	if s.escapes < escapesForRaw && !isPassage {
		return false
	}
	start := len(s.Out)
	s.Out = notation.AppendRaw(s.Out, text, fence)
	s.Used.Add(clause)
	if raw.LineEnds > 0 {
		if start+bytes.IndexByte(s.Out[start:], '\n')-s.lineStart > LongestLine {
			s.breakLine()
		}
		s.lineStart = bytes.LastIndexByte(s.Out, '\n') + 1
		s.Lines += raw.LineEnds
	}
	return true
}
