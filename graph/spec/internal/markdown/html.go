package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

var (
	inlineTags   = strings.Fields("a abbr b big cite del dfn em font i img ins kbd mark q s samp small span strong sub sup tt u var wbr")
	breakingTags = strings.Fields("br p div li ul ol td th tr dd dt details summary table")
)

func tagName(tag []byte) string {
	tag = bytes.TrimLeft(tag, "</")
	end := 0
	for end < len(tag) && util.IsAlphaNumeric(tag[end]) {
		end++
	}
	return strings.ToLower(string(tag[:end]))
}

// tag reads HTML within prose. What is no known tag is a placeholder, as in "/users/<name>", and stays.
func (r *reader) tag(from, to int) {
	switch name := tagName(r.source[from:to]); {
	case name == "code":
		r.put('`', from)
	case name == "sup" && r.source[from+1] != '/' && to < len(r.source) && util.IsNumeric(r.source[to]):
		r.put('^', from)
	case name == "sup" && r.source[from+1] != '/' && to < len(r.source) && r.source[to] == '[':
		// A footnote mark.
		r.hidden = 1
		if last := len(r.out) - 1; last >= 0 && r.out[last] == ' ' {
			r.out, r.at = r.out[:last], r.at[:last]
		}
	case name == "sup":
		r.hidden = 0
	case name == "", slices.Contains(inlineTags, name):
	case slices.Contains(breakingTags, name):
		r.put(' ', from)
	default:
		r.prose(from, to)
	}
}

// raw copies text that the parser has not read, without its asterisks of emphasis.
func (r *reader) raw(from, to int) {
	for piece := range bytes.SplitSeq(r.source[from:to], []byte("**")) {
		r.prose(from, from+len(piece))
		from += len(piece) + 2
	}
}

// html reads the prose between the tags of an HTML block.
func (r *reader) html(blocks []Block, n *ast.HTMLBlock) []Block {
	lines := n.Lines().Sliced(0, n.Lines().Len())
	if n.HasClosure() {
		lines = append(slices.Clip(lines), n.ClosureLine)
	}
	flush := func() {
		if t := r.finish(); t.Plain != "" {
			blocks = append(blocks, Block{Text: t, Start: int(t.at[0])})
		}
	}
	// until is what ends the tag, comment or code that is being passed over.
	until := ""
	for _, line := range lines {
		for at := line.Start; at < line.Stop; {
			rest := r.source[at:line.Stop]
			if until != "" {
				end := bytes.Index(rest, []byte(until))
				if end < 0 {
					break
				}
				at, until = at+end+len(until), ""
				continue
			}
			open := bytes.IndexByte(rest, '<')
			if open < 0 {
				r.raw(at, line.Stop)
				break
			}
			r.raw(at, at+open)
			at, rest, until = at+open+1, rest[open:], ">"
			switch name := tagName(rest[:min(len(rest), 32)]); {
			case bytes.HasPrefix(rest, []byte("<!--")):
				flush()
				blocks, until = append(blocks, Block{Kind: Unread, Why: "comment", Start: at}), "-->"
			case len(rest) < 2 || rest[1] <= ' ' || rest[1] == '=' || util.IsNumeric(rest[1]):
				r.put('<', at-1)
				until = ""
			case rest[1] != '/' && (name == "pre" || name == "script" || name == "style" || name == "textarea"):
				flush()
				blocks, until = append(blocks, Block{Kind: Unread, Why: "code", Start: at}), "</"+string(rest[1:1+len(name)])+">"
			case name == "code":
				r.put('`', at-1)
			case !slices.Contains(inlineTags, name):
				flush()
			}
		}
	}
	flush()
	return blocks
}
