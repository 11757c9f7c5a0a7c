package spec

import (
	"sort"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/markdown"
)

// A section keeps all of its text as lines, apart from how its sentences are read. So no change of the text can
// go unseen, and each statement knows its place: the line that it stands on, and those that this line is under.
//
//	The hub must not:      depth 0          gives both rules
//	1. log keys            depth 1, "1."    gives "The hub must not log keys"
//	2. store keys          depth 1, "2."    gives "The hub must not store keys"

type line struct {
	graph.Line
	// start is the offset in the file of the first word, or that of the line before if this one is not prose.
	start int
	// under is the index of the line that this one stands under, or 0 for the heading.
	under int
	// statements have words from this line, and own stand on it.
	statements, own []*statement
	// topics are read when they are first needed.
	topics  []int32
	hasRead bool
}

func (l *line) isStep() bool { return strings.HasSuffix(l.Mark, ".") }

// addLine adds a line under another, and returns its index. Where the line is prose, t is its first text.
func (r *reader) addLine(under int, mark, text string, t *markdown.Text) int {
	lines := r.section.lines
	l := line{Line: graph.Line{Number: 1, Mark: mark, Text: text}, under: under}
	if under > 0 {
		l.Depth = lines[under].Depth + 1
	}
	if t != nil && t.Plain != "" {
		at := r.position(t, 0, 1)
		l.start, l.Number = at.Bytes[0], at.Line
	} else if len(lines) > 0 {
		l.start, l.Number = lines[len(lines)-1].start, lines[len(lines)-1].Number
	}
	r.section.lines = append(lines, l)
	return len(lines)
}

func (r *reader) addRaw(under int, mark string, block *markdown.Block) {
	at := r.addLine(under, mark, block.Raw, nil)
	r.section.lines[at].Number = max(r.section.lines[at].Number, r.line(block.Start))
}

func (r *reader) addMarkup(under int, t *markdown.Text) {
	if len(t.Markup) > 0 {
		r.addLine(under, graph.MarkupLine, strings.Join(t.Markup, " "), nil)
	}
}

func (r *reader) addProse(under int, mark string, t *markdown.Text) int {
	at := r.addLine(under, mark, strings.TrimSpace(t.Box+" "+t.Plain), t)
	r.addMarkup(at, t)
	return at
}

// addLines adds blocks under a line. A list, a table or code stands under the paragraph before it.
// So does a paragraph after one that ends in a colon, and with it all labelled paragraphs in a row.
func (r *reader) addLines(blocks []markdown.Block, under int) {
	last, leadIn := under, under
	for i := range blocks {
		switch block := &blocks[i]; block.Kind {
		case markdown.Paragraph, markdown.Heading, markdown.Entry:
			mark := ""
			if block.Quoted {
				mark = graph.QuotedLine
			}
			if i > 0 && blocks[i-1].Kind == markdown.Paragraph && strings.HasSuffix(blocks[i-1].Plain, ":") && !isLabelled(&blocks[i-1]) {
				leadIn = last
			} else if i == 0 || !isLabelled(block) || !isLabelled(&blocks[i-1]) {
				leadIn = under
			}
			if strings.HasSuffix(block.Plain, ":") && !isLabelled(block) {
				leadIn = under
			}
			last = r.addProse(leadIn, mark, &block.Text)
			r.addLines(block.Children, last)
		case markdown.List, markdown.Item:
			r.addItems(block, last)
		case markdown.Table:
			r.addRows(block.Children, last)
		case markdown.Code:
			r.addRaw(last, graph.CodeLine, block)
		default:
			if block.Raw != "" {
				r.addRaw(last, graph.MarkupLine, block)
			}
		}
	}
}

func isLabelled(block *markdown.Block) bool {
	name, _ := cutLabel(block.Plain, block.Strong)
	return name != ""
}

func (r *reader) addItems(list *markdown.Block, under int) {
	for i := range list.Children {
		item, mark := &list.Children[i], graph.ItemLine
		if list.IsOrdered {
			mark = strconv.Itoa(item.Number) + "."
		}
		first, rest := &markdown.Text{}, list.Children[i:i+1]
		if item.Kind == markdown.Item {
			rest = item.Children
		}
		if len(rest) > 0 && rest[0].Kind == markdown.Paragraph {
			first, rest = &rest[0].Text, rest[1:]
		}
		r.addLines(rest, r.addProse(under, mark, first))
	}
}

// addRows puts the rows of a table under its header.
func (r *reader) addRows(rows []markdown.Block, under int) {
	for i, row := range rows {
		var first markdown.Text
		var cells, markup []string
		for _, cell := range row.Children {
			cells, markup = append(cells, strings.ReplaceAll(cell.Plain, "|", `\|`)), append(markup, cell.Markup...)
			if first.Plain == "" {
				first = cell.Text
			}
		}
		at := r.addLine(under, graph.RowLine, strings.Join(cells, " | "), &first)
		r.addMarkup(at, &markdown.Text{Markup: markup})
		if i == 0 {
			under = at
		}
	}
}

// lineAt returns the index of the line of prose that holds an offset of the file.
func (s *section) lineAt(offset int) int {
	after := sort.Search(len(s.lines), func(i int) bool { return s.lines[i].start > offset })
	start := s.lines[max(after-1, 0)].start
	return sort.Search(len(s.lines), func(i int) bool { return s.lines[i].start >= start })
}

// place puts the statements of a section on its lines, and gives them the blocks that complete them.
func (s *section) place(statements []*statement) {
	for _, found := range statements {
		found.line = s.lineAt(found.sources[0].Bytes[0])
		s.lines[found.line].own = append(s.lines[found.line].own, found)
		for _, source := range found.sources {
			for at := s.lineAt(source.Bytes[0]); at < len(s.lines) && s.lines[at].start < source.Bytes[1]; at++ {
				if l := &s.lines[at]; l.Mark != graph.CodeLine && l.Mark != graph.MarkupLine {
					l.statements = append(l.statements, found)
				}
			}
		}
	}
	for at := range s.lines {
		if owner := s.completedBy(at); owner != nil {
			owner.body = append(owner.body, s.lines[at].Text)
			if l := &s.lines[at]; l.Mark == graph.CodeLine {
				l.statements = append(l.statements, owner)
			}
		}
	}
}

// completedBy returns the statement that a line completes: code after a rule, or code or a table after a colon.
func (s *section) completedBy(at int) *statement {
	l := &s.lines[at]
	above := &s.lines[l.under]
	if l.Mark == graph.RowLine && above.Mark == graph.RowLine {
		above = &s.lines[above.under]
	}
	if l.Mark != graph.CodeLine && l.Mark != graph.RowLine || len(above.statements) == 0 {
		return nil
	}
	last := above.statements[len(above.statements)-1]
	if strings.HasSuffix(above.Text, ":") || l.Mark == graph.CodeLine && last.Strength != "" {
		return last
	}
	return nil
}

func (s *section) graphLines() []graph.Line {
	if s.lines == nil {
		return nil
	}
	lines := make([]graph.Line, len(s.lines))
	for i := range s.lines {
		lines[i] = s.lines[i].Line
		for _, found := range s.lines[i].statements {
			if ids := lines[i].Nodes; len(ids) == 0 || ids[len(ids)-1] != found.node.id {
				lines[i].Nodes = append(ids, found.node.id)
			}
		}
	}
	if s.parent == nil {
		// A file has no heading.
		return lines[1:]
	}
	return lines
}
