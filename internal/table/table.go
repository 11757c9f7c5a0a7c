// Package table lays out figures and names for a terminal.
package table

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Format aligns rows in columns: the first to the left, the others to the
// right. An empty row is a blank line.
func Format(rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell))
			if i == 0 {
				line = cell + padding
			} else {
				line += "  " + padding + cell
			}
		}
		text.WriteString(strings.TrimRight(line, " "))
		text.WriteByte('\n')
	}
	return text.String()
}

// Count writes a number that is not negative in groups of three digits.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Name quotes a user's text if it is empty, or could break a line or steer a
// terminal.
func Name(text string) string {
	unprintable := func(r rune) bool { return r == utf8.RuneError || !strconv.IsPrint(r) }
	if text == "" || text[0] == '"' || strings.ContainsFunc(text, unprintable) {
		return strconv.Quote(text)
	}
	return text
}
