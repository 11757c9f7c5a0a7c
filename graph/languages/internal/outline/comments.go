package outline

import (
	"slices"
	"sort"
	"strings"
)

const directivePrefix = "pith:"

// documentation returns a definition's doc, and the directives among its comments. The doc is its @doc
// string, or else the comments above it and in its head, or else the comment after it on the same line.
func (r *reader) documentation(d *draft) (doc string, directives []string) {
	var groups [][]Span
	if d.name.IsEmpty() {
		slices.SortFunc(r.moduleDocs, outerFirst)
		groups = [][]Span{r.moduleDocs}
	} else {
		before := slices.Concat(d.above, r.commentsIn(d.lead(), min(d.name.Start, d.node.Start)))
		groups = [][]Span{appendSpan(nil, d.doc), before, r.commentBeside(d)}
	}
	for _, group := range groups {
		var prose []string
		for _, span := range group {
			for _, line := range unframe(span.Of(r.text)) {
				if trimmed := strings.TrimSpace(line); isDirective(trimmed) {
					directives = append(directives, trimmed)
				} else {
					prose = append(prose, line)
				}
			}
		}
		if doc == "" {
			doc = strings.TrimSpace(strings.Join(prose, "\n"))
		}
	}
	return doc, directives
}

// isDirective tells "pith:id x" from prose such as "pith: the command".
func isDirective(line string) bool {
	rest, ok := strings.CutPrefix(line, directivePrefix)
	return ok && rest != "" && isWordByte(rest[0])
}

func (r *reader) commentsIn(start, end int32) []Span {
	rest := r.comments[sort.Search(len(r.comments), func(i int) bool { return r.comments[i].Start >= start }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Start >= end })]
}

// commentBeside returns the comment that ends the line of a definition that has that line to itself.
func (r *reader) commentBeside(d *draft) []Span {
	next := int32(len(r.text) - len(strings.TrimLeft(r.text[d.span.End:], " \t,;")))
	if !r.startsLine(d.span.Start) || r.line(d.name.Start) != r.line(next) {
		return nil
	}
	return r.commentsIn(next, next+1)
}

// unframe returns the lines of a comment or a doc string, without its markers and its common indentation.
func unframe(text string) []string {
	switch {
	case strings.HasPrefix(text, "//"):
		return []string{strings.TrimPrefix(strings.TrimSuffix(strings.TrimLeft(text, "/!"), "\n"), " ")}
	case strings.HasPrefix(text, "#"):
		return []string{strings.TrimPrefix(strings.TrimLeft(text, "#:"), " ")}
	case strings.HasPrefix(text, "/*"):
		lines := strings.Split(strings.TrimRight(strings.TrimLeft(strings.TrimSuffix(text[2:], "*/"), "*!"), "*"), "\n")
		for i, line := range lines {
			if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), "*"); ok {
				lines[i] = rest
			}
		}
		return dedent(lines)
	}
	text = strings.TrimLeft(text, "rRuU")
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if rest, ok := strings.CutPrefix(text, quote); ok {
			return dedent(strings.Split(strings.TrimSuffix(rest, quote), "\n"))
		}
	}
	return nil
}

// dedent takes from all lines but the first the indentation that they share.
func dedent(lines []string) []string {
	shared := -1
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
		indent := len(lines[i]) - len(strings.TrimLeft(lines[i], " \t"))
		if i > 0 && lines[i] != "" && (shared < 0 || indent < shared) {
			shared = indent
		}
	}
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = lines[i][shared:]
		}
	}
	return lines
}
