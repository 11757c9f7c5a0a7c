package markdown

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"html"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

// Text is prose on one line, with single spaces and no markup but the backticks of code.
type Text struct {
	Plain string
	Links []Link
	// Strong is the length of the emphasized words that Plain starts with.
	Strong int
	// Struck holds the source offsets of text that is struck out, and so left out.
	Struck []int
	// Markup holds what else the text says: the targets of links, images, tags and what is struck out.
	Markup []string
	// Box is "[ ]" or "[x]" for a task.
	Box string
	at  []int32
}

// Link is a range of Plain that leads somewhere.
type Link struct {
	Start, End int
	Target     string
}

// LinksIn returns the links that overlap a range of Plain.
func (t *Text) LinksIn(start, end int) []Link {
	links := t.Links[sort.Search(len(t.Links), func(i int) bool { return t.Links[i].End > start }):]
	return links[:sort.Search(len(links), func(i int) bool { return links[i].Start >= end })]
}

// Range returns where a range of Plain, which is not empty, stands in the source.
func (t *Text) Range(source []byte, start, end int) [2]int {
	from, to := int(t.at[start]), int(t.at[end-1])+1
	for from > 0 && (source[from-1] == '*' || source[from-1] == '_' || source[from-1] == '\\') {
		from--
	}
	for to < len(source) && (source[to] == '*' || source[to] == '_') {
		to++
	}
	return [2]int{from, max(from, to)}
}

func (r *reader) inline(n ast.Node) Text {
	r.isCell, r.paired = n.Kind() == extast.KindTableCell, r.pairedTags(n)
	r.walk(n)
	return r.finish()
}

func (r *reader) finish() Text {
	size := len(bytes.TrimRight(r.out, " "))
	t := Text{string(r.out[:size]), r.links, min(r.strong, size), r.struck, r.markup, r.box, slices.Clone(r.at[:size])}
	r.out, r.at, r.links, r.strong, r.hidden, r.struck = r.out[:0], r.at[:0], nil, 0, 0, nil
	r.markup, r.box = nil, ""
	return t
}

func (r *reader) put(c byte, at int) {
	if c <= ' ' {
		if c = ' '; len(r.out) == 0 || r.out[len(r.out)-1] == ' ' {
			return
		}
	}
	r.out, r.at = append(r.out, c), append(r.at, int32(at))
}

// prose copies source text, undoing escapes and entities.
func (r *reader) prose(from, to int) {
	for i := from; i < to && r.hidden == 0; i++ {
		switch c := r.source[i]; {
		case c == '\\' && i+1 < to && util.IsPunct(r.source[i+1]):
			i++
			r.put(r.source[i], i)
		case c == 0xc2 && i+1 < to && r.source[i+1] == 0xa0:
			r.put(' ', i)
			i++
		case c == '&':
			size := bytes.IndexByte(r.source[i:min(to, i+32)], ';') + 1
			name := string(r.source[i : i+size])
			value := html.UnescapeString(name)
			if value == name || strings.Contains(name, " ") || strings.Count(name, "&") > 1 {
				r.put(c, i)
				continue
			}
			value = strings.ReplaceAll(value, "\u00a0", " ")
			for k := range len(value) {
				if k == len(value)-1 && len(r.out) > 0 {
					r.put(value[k], i+size-1)
				} else {
					r.put(value[k], i)
				}
			}
			i += size - 1
		default:
			r.put(c, i)
		}
	}
}

func (r *reader) walk(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		start := len(r.out)
		switch n := n.(type) {
		case *ast.Text:
			if r.hidden > 0 {
				r.markup = append(r.markup, oneLine(n.Value(r.source)))
			}
			if r.prose(n.Segment.Start, n.Segment.Stop); n.SoftLineBreak() || n.HardLineBreak() {
				r.put(' ', n.Segment.Stop)
			}
		case *ast.CodeSpan:
			r.code(n)
		case *ast.Emphasis:
			r.emphasis(n)
		case *ast.Link:
			r.walk(n)
			target := r.address(n.Destination)
			r.links = append(r.links, Link{start, len(r.out), target})
			r.markup = append(r.markup, strings.TrimSpace(target+" "+r.address(n.Title)))
		case *extast.TaskCheckBox:
			if r.box = "[ ]"; n.IsChecked {
				r.box = "[x]"
			}
		case *ast.AutoLink:
			label := n.Label(r.source)
			from := max(n.Pos(), 0)
			from += max(bytes.Index(r.source[from:], label), 0)
			for i, c := range label {
				r.put(c, min(from+i, len(r.source)-1))
			}
		case *ast.RawHTML:
			if n.Segments.Len() > 0 {
				r.tag(n.Segments.At(0).Start, n.Segments.At(n.Segments.Len()-1).Stop)
			}
		case *extast.Strikethrough:
			// One tilde is more often "about" than a deletion.
			if at := max(n.Pos(), 0); bytes.HasPrefix(r.source[at:], []byte("~~")) {
				r.struck = append(r.struck, at)
				r.markup = append(r.markup, "~~"+r.setAside(n)+"~~")
			} else {
				r.literally(n, 1)
			}
		case *ast.Image:
			image := "![" + r.setAside(n) + "] " + r.address(n.Destination) + " " + r.address(n.Title)
			r.markup = append(r.markup, strings.TrimSpace(image))
		default:
			r.walk(n)
		}
	}
}

// setAside returns the text of a node that is no part of the prose.
func (r *reader) setAside(n ast.Node) string {
	size, links, strong := len(r.out), len(r.links), r.strong
	r.walk(n)
	size = min(size, len(r.out))
	text := strings.TrimSpace(string(r.out[size:]))
	r.out, r.at, r.links, r.strong = r.out[:size], r.at[:size], r.links[:links], strong
	return text
}

// address returns a link's target or title. A hash stands for the end of a long one.
func (r *reader) address(text []byte) string {
	const longest = 400
	if len(text) <= longest {
		return oneLine(text)
	}
	short, ok := r.addresses[&text[0]]
	if !ok {
		sum := sha256.Sum256(text)
		short = fmt.Sprintf("%s…%x", oneLine(text[:longest/4]), sum[:8])
		r.addresses[&text[0]] = short
	}
	return short
}

// literally copies a node with the marks around it, which its author did not mean as markup.
func (r *reader) literally(n ast.Node, marks int) {
	at := max(n.Pos(), 0)
	mark := r.source[at]
	for i := range marks {
		r.put(mark, min(at+i, len(r.source)-1))
	}
	r.walk(n)
	for range marks {
		r.put(mark, min(int(r.at[len(r.at)-1])+1, len(r.source)-1))
	}
}

// emphasis drops the marks of emphasis, but not those of 4*1024*1024 or __init__.py.
func (r *reader) emphasis(n *ast.Emphasis) {
	if r.isMeantLiterally(n) {
		r.literally(n, n.Level)
		return
	}
	isFirst := len(r.out) == 0
	r.walk(n)
	if isFirst {
		r.strong = len(r.out)
	}
}

var specialNames = strings.Fields("init main name proto dict class file dirname filename typename tests mocks pycache")

func (r *reader) isMeantLiterally(n *ast.Emphasis) bool {
	last, isText := n.LastChild().(*ast.Text)
	at := n.Pos()
	if !isText || at < 0 || at+n.Level > last.Segment.Stop {
		return false
	}
	byteAt := func(i int) byte {
		if i < 0 || i >= len(r.source) {
			return ' '
		}
		return r.source[i]
	}
	end := last.Segment.Stop + n.Level
	before, after := byteAt(at-1), byteAt(end)
	switch {
	case r.source[at] == '*' && n.Level == 1:
		// Also the stars of paths such as src/*/a/*.go.
		return util.IsAlphaNumeric(before) || before == '/' && (after == '/' || after == '.') || util.IsNumeric(after)
	case r.source[at] == '*':
		return util.IsAlphaNumeric(before) && util.IsNumeric(byteAt(at+n.Level)) && util.IsAlphaNumeric(after)
	}
	name := r.source[at+n.Level : last.Segment.Stop]
	return n.Level == 2 && !bytes.ContainsAny(name, " \n") && (before == '.' || after == '(' ||
		after == '.' && util.IsAlphaNumeric(byteAt(end+1)) || slices.Contains(specialNames, string(name)))
}

func (r *reader) code(n *ast.CodeSpan) {
	first, isText := n.FirstChild().(*ast.Text)
	last, _ := n.LastChild().(*ast.Text)
	if !isText || last == nil {
		return
	}
	from, to := first.Segment.Start, last.Segment.Stop
	fence, pad := "`", ""
	if bytes.IndexByte(r.source[from:to], '`') >= 0 {
		fence, pad = "``", " "
	}
	for _, c := range []byte(fence + pad) {
		r.put(c, max(from-1, 0))
	}
	for part := n.FirstChild(); part != nil; part = part.NextSibling() {
		if t, ok := part.(*ast.Text); ok {
			// Prose has single spaces, but in code they count.
			if code := bytes.TrimSpace(t.Value(r.source)); bytes.Contains(code, []byte("  ")) || bytes.Contains(code, []byte("\t")) {
				r.markup = append(r.markup, strconv.Quote(string(code)))
			}
			for i := t.Segment.Start; i < t.Segment.Stop; i++ {
				if !r.isCell || !bytes.HasPrefix(r.source[i:], []byte(`\|`)) {
					r.put(r.source[i], i)
				}
			}
		}
	}
	for _, c := range []byte(pad + fence) {
		r.put(c, min(to, len(r.source)-1))
	}
}
