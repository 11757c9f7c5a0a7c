package diff

import (
	"bytes"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/pith/pith/profiles/internal/code"
)

// contextLines is how many unchanged lines a hunk shows on each side of a change.
const contextLines = 2

// Hunk is a stretch of lines as in a unified diff: each starts with a space, a minus or a plus.
type Hunk struct {
	// Line is where it starts in the new file.
	Line int
	Text string
}

// Line is a line of a file and its number.
type Line struct {
	Number int
	Text   string
}

// LinesOf returns the lines of some spans.
func LinesOf(text *code.Lines, spans []code.Span) (lines []Line) {
	for _, span := range spans {
		for number := span.First; number <= span.Last; number++ {
			lines = append(lines, Line{number, text.Line(number)})
		}
	}
	return lines
}

// row is a line of either side, with its mark.
type row struct {
	Line
	mark byte
	// followsGap says that the line before it in its file is not compared.
	followsGap bool
}

// Hunks compares two lists of lines, which may have gaps, as a class has where its methods stand.
// No hunk spans a gap. Blank lines that come or go at a gap only part declarations, and are no change.
func Hunks(old, now []Line) (hunks []Hunk) {
	rows := align(old, now)
	for start := 0; start < len(rows); {
		end := start + 1
		for end < len(rows) && !rows[end].followsGap {
			end++
		}
		hunks = append(hunks, hunksOf(trimBlank(rows[start:end]))...)
		start = end
	}
	return hunks
}

func trimBlank(rows []row) []row {
	isBlank := func(r row) bool { return strings.TrimSpace(r.Text) == "" }
	for len(rows) > 0 && isBlank(rows[0]) {
		rows = rows[1:]
	}
	for len(rows) > 0 && isBlank(rows[len(rows)-1]) {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// hunksOf groups the changes among rows that are neighbours in their files.
func hunksOf(rows []row) (hunks []Hunk) {
	isShown := make([]bool, len(rows)+1)
	for i, r := range rows {
		for near := max(i-contextLines, 0); r.mark != ' ' && near < min(i+contextLines+1, len(rows)); near++ {
			isShown[near] = true
		}
	}
	var text strings.Builder
	line := 0
	for i, r := range rows {
		if !isShown[i] {
			continue
		}
		if text.Len() == 0 {
			line = r.Number
		}
		text.WriteByte(r.mark)
		text.WriteString(r.Text)
		text.WriteByte('\n')
		if !isShown[i+1] {
			hunks = append(hunks, Hunk{line, text.String()})
			text.Reset()
		}
	}
	return hunks
}

// align merges two lists into rows. A removed line is numbered as the new line that comes next.
func align(old, now []Line) (rows []row) {
	followsGap := func(lines []Line, i int) bool { return i > 0 && lines[i].Number != lines[i-1].Number+1 }
	i, j := 0, 0
	for _, mark := range appendMarks(nil, textsOf(old), textsOf(now)) {
		r := row{mark: mark}
		if mark != '+' {
			r.Line, r.followsGap = old[i], followsGap(old, i)
			i++
		}
		switch {
		case mark != '-':
			r.Line, r.followsGap = now[j], r.followsGap || followsGap(now, j)
			j++
		case j < len(now):
			r.Number = now[j].Number
		case j > 0:
			r.Number = now[j-1].Number + 1
		}
		rows = append(rows, r)
	}
	return rows
}

func textsOf(lines []Line) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return texts
}

// appendMarks adds a space, a minus or a plus for each line that is kept, removed or added.
func appendMarks(marks []byte, old, now []string) []byte {
	add := func(mark byte, count int) { marks = append(marks, bytes.Repeat([]byte{mark}, count)...) }
	done := 0
	for _, d := range lcs.DiffLines(old, now) {
		add(' ', d.Start-done)
		removed, added := old[d.Start:d.End], now[d.ReplStart:d.ReplEnd]
		// The search gives up after a hundred edits, and calls all that lies between them one change.
		if len(removed) > 0 && len(added) > 0 && len(removed)+len(added) < len(old)+len(now) {
			marks = appendMarks(marks, removed, added)
		} else {
			add('-', len(removed))
			add('+', len(added))
		}
		done = d.End
	}
	add(' ', len(old)-done)
	return marks
}
