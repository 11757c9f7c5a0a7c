package markdown

import (
	"bytes"
	"html"
	"slices"
	"sort"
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
	at     []int32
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
	r.walk(n)
	return r.finish()
}

func (r *reader) finish() Text {
	size := len(bytes.TrimRight(r.out, " "))
	t := Text{string(r.out[:size]), r.links, min(r.strong, size), r.struck, slices.Clone(r.at[:size])}
	r.out, r.at, r.links, r.strong, r.hidden, r.struck = r.out[:0], r.at[:0], nil, 0, 0, nil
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
			if r.prose(n.Segment.Start, n.Segment.Stop); n.SoftLineBreak() || n.HardLineBreak() {
				r.put(' ', n.Segment.Stop)
			}
		case *ast.CodeSpan:
			r.code(n)
		case *ast.Emphasis:
			if r.walk(n); start == 0 {
				r.strong = len(r.out)
			}
		case *ast.Link:
			r.walk(n)
			r.links = append(r.links, Link{start, len(r.out), string(n.Destination)})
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
			} else {
				r.put('~', at)
				r.walk(n)
			}
		case *ast.Image:
		default:
			r.walk(n)
		}
	}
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
			for i := t.Segment.Start; i < t.Segment.Stop; i++ {
				r.put(r.source[i], i)
			}
		}
	}
	for _, c := range []byte(pad + fence) {
		r.put(c, min(to, len(r.source)-1))
	}
}
