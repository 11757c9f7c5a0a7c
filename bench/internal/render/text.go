package render

import (
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/internal/table"
)

const terminalWidth = 80

// Table writes a report for a terminal. Unless it is full, names are shortened to fit 80 columns.
func Table(r *result.Report, isFull bool) []byte {
	var out strings.Builder
	for _, s := range (document{r, isFull}).sections() {
		out.WriteString("== " + s.title + "\n")
		for _, g := range s.grids {
			if g.caption != "" {
				out.WriteString("\n" + g.caption + "\n")
			}
			if g.isProse {
				for _, row := range g.rows[1:] {
					out.WriteString(row[0] + ": " + row[1] + "\n")
				}
				continue
			}
			if !isFull {
				fit(g.rows)
			}
			for line := range strings.Lines(table.Format(g.rows)) {
				out.WriteString("  " + line)
			}
		}
		if s.grids != nil && s.notes != nil {
			out.WriteString("\n")
		}
		for _, note := range s.notes {
			out.WriteString(wrap(note))
		}
		out.WriteString("\n")
	}
	return []byte(strings.TrimSuffix(out.String(), "\n"))
}

// fit shortens the first column of an indented table, but not beyond recognition.
func fit(rows [][]string) {
	room := terminalWidth - 2
	for column := 1; column < len(rows[0]); column++ {
		width := 0
		for _, row := range rows {
			if column < len(row) {
				width = max(width, utf8.RuneCountInString(row[column]))
			}
		}
		room -= 2 + width
	}
	for _, row := range rows {
		row[0] = shorten(row[0], max(room, 20))
	}
}

// shorten cuts the middle, since names differ at either end.
func shorten(text string, width int) string {
	runes := []rune(text)
	if len(runes) <= width {
		return text
	}
	return string(runes[:(width-1)/2]) + "…" + string(runes[len(runes)-width/2:])
}

func wrap(text string) string {
	var out strings.Builder
	column := 0
	for word := range strings.SplitSeq(text, " ") {
		width := utf8.RuneCountInString(word)
		if column > 0 && column+1+width > terminalWidth {
			out.WriteString("\n ")
			column = 1
		}
		if column > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += width
	}
	return out.String() + "\n"
}

// Markdown writes a full report with GitHub's tables.
func Markdown(r *result.Report) []byte {
	var out strings.Builder
	out.WriteString("# Pith benchmark\n")
	for _, s := range (document{r, true}).sections() {
		out.WriteString("\n## " + escapeMarkdown(s.title) + "\n")
		for _, g := range s.grids {
			if g.caption != "" {
				out.WriteString("\n### " + escapeMarkdown(g.caption) + "\n")
			}
			out.WriteString("\n")
			for i, row := range g.rows {
				for _, cell := range row {
					out.WriteString("| " + escapeMarkdown(cell) + " ")
				}
				out.WriteString("|\n")
				if i == 0 && g.isProse {
					out.WriteString("|---|---|\n")
				} else if i == 0 {
					out.WriteString("|---|" + strings.Repeat("--:|", len(row)-1) + "\n")
				}
			}
		}
		if s.notes != nil {
			out.WriteString("\n")
		}
		for _, note := range s.notes {
			// A list item's text could itself start a block, if it began with a peer's name.
			if digits := len(note) - len(strings.TrimLeft(note, "0123456789")); strings.ContainsAny(note[digits:digits+1], "-+.)") {
				out.WriteString("- " + note[:digits] + `\` + escapeMarkdown(note[digits:]) + "\n")
			} else {
				out.WriteString("- " + escapeMarkdown(note) + "\n")
			}
		}
	}
	return []byte(out.String())
}

// escapeMarkdown keeps one line of text from becoming markup, a link, a formula or an emoji.
func escapeMarkdown(text string) string {
	isAlphanumeric := func(at int) bool {
		return 0 <= at && at < len(text) && ('a' <= text[at]|0x20 && text[at]|0x20 <= 'z' || '0' <= text[at] && text[at] <= '9')
	}
	var out strings.Builder
	for i := range len(text) {
		switch c := text[i]; {
		case c == '_' && isAlphanumeric(i-1) && isAlphanumeric(i+1):
		case strings.IndexByte("\\`*_[]<>|&~$#@", c) >= 0,
			c == ':' && i+1 < len(text) && text[i+1] != ' ',
			c == '.' && strings.EqualFold(text[max(i-3, 0):i], "www"):
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
