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
	layoutTags   = strings.Fields("b i u em strong br wbr")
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

// pairedTags returns the offsets of the tags in a block that are opened and also closed.
func (r *reader) pairedTags(block ast.Node) (paired map[int]bool) {
	var open map[string][]int
	_ = ast.Walk(block, func(n ast.Node, isEntering bool) (ast.WalkStatus, error) {
		raw, isTag := n.(*ast.RawHTML)
		if !isEntering || !isTag || raw.Segments.Len() == 0 {
			return ast.WalkContinue, nil
		}
		if open == nil {
			open, paired = map[string][]int{}, map[int]bool{}
		}
		at := raw.Segments.At(0).Start
		name := tagName(r.source[at:])
		if last := len(open[name]) - 1; r.source[at+1] != '/' {
			open[name] = append(open[name], at)
		} else if last >= 0 {
			paired[at], paired[open[name][last]] = true, true
			open[name] = open[name][:last]
		}
		return ast.WalkContinue, nil
	})
	return paired
}

// tag reads HTML within prose. What is no known tag is a placeholder, as in "/users/<name>", and stays.
// So does a tag that nothing closes, as in "a<b and c>d" and "strip <del> tags".
func (r *reader) tag(from, to int) {
	tag := r.source[from:to]
	name := tagName(tag)
	isWhole := r.paired[from] || tag[1] == '/' || name == "" || name == "wbr" ||
		bytes.HasSuffix(tag, []byte("/>")) || bytes.Contains(tag, []byte(`="`)) || name == "img" && len(tag) > len("<img>")
	if !slices.Contains(layoutTags, name) {
		r.markup = append(r.markup, oneLine(tag))
	}
	isComponent := r.isMDX && name != "" && bytes.TrimLeft(tag, "</")[0] <= 'Z'
	switch {
	case slices.Contains(breakingTags, name), isComponent && isWhole:
		r.put(' ', from)
	case !isWhole:
		r.prose(from, to)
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
	var passed []byte
	// until is what ends the tag, comment or code that is being passed over.
	until := ""
	for _, line := range lines {
		for at := line.Start; at < line.Stop; {
			rest := r.source[at:line.Stop]
			if until != "" {
				end := bytes.Index(rest, []byte(until))
				if end < 0 {
					passed = append(passed, rest...)
					break
				}
				passed = append(passed, rest[:end+len(until)]...)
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
			passed = append(passed, '<')
			switch name := tagName(rest[:min(len(rest), 32)]); {
			case bytes.HasPrefix(rest, []byte("<!--")):
				flush()
				blocks, until = append(blocks, Block{Kind: Markup, Why: "comment", Start: at}), "-->"
			case len(rest) < 2 || rest[1] <= ' ' || rest[1] == '=' || util.IsNumeric(rest[1]):
				r.put('<', at-1)
				until = ""
			case rest[1] != '/' && (name == "pre" || name == "script" || name == "style" || name == "textarea"):
				flush()
				blocks, until = append(blocks, Block{Kind: Markup, Why: "code", Start: at}), "</"+string(rest[1:1+len(name)])+">"
			case name == "code":
				r.put('`', at-1)
			case !slices.Contains(inlineTags, name):
				flush()
			}
		}
	}
	flush()
	return append(blocks, Block{Kind: Markup, Raw: oneLine(passed), Start: max(n.Pos(), 0)})
}
