// Package markdown reduces a Markdown text to its blocks of plain prose, and
// remembers where each byte of them came from.
package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// Kind says what a block is.
type Kind uint8

// Kinds of block.
const (
	Paragraph Kind = iota
	Heading
	// List holds Items, and an Item any blocks.
	List
	Item
	// Table holds Rows, the header first, and a Row one Paragraph a cell.
	Table
	Row
	// Entry is a term of a definition list, and holds what is said of it.
	Entry
	// Code and Markup are not prose. Their Raw is their text, and their Why, if any, says what they are.
	Code
	Markup
)

// Block is a piece of a document. Block quotes are replaced by what they hold.
type Block struct {
	Kind Kind
	Text
	Level  int
	Quoted bool
	// Number is that of an item in an ordered list, as its author counts.
	Number    int
	IsOrdered bool
	Why, Raw  string
	Start     int
	Children  []Block
}

// FrontMatter is the Why of a document's header.
const FrontMatter = "front matter"

// Parse reads UTF-8 text whose lines end in LF or CRLF. MDX may import and export.
func Parse(source []byte, isMDX bool) (blocks []Block) {
	if end := frontMatter(source); end > 0 {
		blocks = append(blocks, Block{Kind: Markup, Why: FrontMatter, Raw: trimLines(source[:end])})
		source = append(bytes.Repeat([]byte{'\n'}, end), source[end:]...)
	}
	r, parser := reader{source: source, isMDX: isMDX, addresses: map[*byte]string{}}, plainParser
	if isMDX {
		parser = mdxParser
	}
	return r.children(blocks, parser.Parse(text.NewReader(source)), false)
}

// trimLines drops what an editor may change unseen: line ends, and the spaces before them.
func trimLines(text []byte) string {
	out := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		out = append(append(out, bytes.TrimRight(line, " \t\r\n")...), '\n')
	}
	return string(bytes.Trim(out, "\n"))
}

func oneLine(text []byte) string { return string(bytes.Join(bytes.Fields(text), []byte(" "))) }

// frontMatter returns the end of a YAML or TOML header, or 0.
func frontMatter(source []byte) (end int) {
	fence, hasField := "", false
	for line := range bytes.Lines(source) {
		end += len(line)
		switch trimmed := string(bytes.TrimRight(line, " \t\r\n")); {
		case fence == "" && trimmed != "---" && trimmed != "+++":
			return 0
		case fence == "":
			fence = trimmed
		case trimmed == fence, trimmed == "...", hasField && isPartMark([]byte(trimmed)):
			return end
		case !hasField && trimmed != "" && trimmed[0] != '#':
			// Prose between two rules is not a header.
			if at := strings.IndexAny(trimmed, ":=["); at < 0 || strings.Count(trimmed[:at], " ") > 2 {
				return 0
			}
			hasField = true
		}
	}
	return 0
}

type reader struct {
	source []byte
	isMDX  bool
	// The text that is being put together.
	out    []byte
	at     []int32
	links  []Link
	strong int
	hidden int
	struck []int
	markup []string
	box    string
	// isCell is set in a table, where a bar in code is escaped.
	isCell bool
	// paired holds the offsets of the tags of the block in hand that have a partner.
	paired map[int]bool
	// addresses holds each link's target once, however many links use its definition.
	addresses map[*byte]string
}

func (r *reader) children(blocks []Block, parent ast.Node, quoted bool) []Block {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		b := Block{Quoted: quoted, Start: max(n.Pos(), 0)}
		holder := func(kind Kind) { b.Kind, b.Children = kind, r.children(nil, n, quoted) }
		switch n := n.(type) {
		case *ast.Heading:
			b.Kind, b.Level, b.Text = Heading, n.Level, r.inline(n)
		case *ast.Paragraph, *ast.TextBlock, *extast.TableCell:
			b.Text = r.inline(n)
			if r.isMDX && (strings.HasPrefix(b.Plain, "import ") || strings.HasPrefix(b.Plain, "export ")) {
				b.Kind, b.Why, b.Raw = Markup, "code", b.Plain
			} else if strings.HasPrefix(b.Plain, "{/*") && strings.HasSuffix(b.Plain, "*/}") {
				b.Kind, b.Why, b.Raw = Markup, "comment", b.Plain
			}
		case *ast.Blockquote:
			blocks = r.children(blocks, n, true)
			continue
		case *ast.List:
			holder(List)
			if n.IsOrdered() {
				r.number(&b, n.Start)
			}
		case *ast.ListItem:
			if parent.Kind() != ast.KindList {
				blocks = r.children(blocks, n, quoted)
				continue
			}
			holder(Item)
		case *extast.Table:
			holder(Table)
		case *extast.TableHeader, *extast.TableRow:
			holder(Row)
			b.Children = r.surplusCells(b.Children, n)
		case *extast.DefinitionList:
			blocks = r.children(blocks, n, quoted)
			continue
		case *extast.DefinitionTerm:
			b.Kind, b.Text = Entry, r.inline(n)
		case *extast.DefinitionDescription:
			if last := len(blocks) - 1; last >= 0 && blocks[last].Kind == Entry {
				blocks[last].Children = r.children(blocks[last].Children, n, quoted)
				continue
			}
			holder(Item)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			b.Kind, b.Why, b.Raw = Code, "code", r.fenced(n)
		case *ast.ThematicBreak:
			b.Kind, b.Raw = Markup, "---"
		case *directive, *ast.LinkReferenceDefinition:
			b.Kind, b.Raw = Markup, strings.Trim(oneLine(n.Lines().Value(r.source)), ": ")
		case *ast.HTMLBlock:
			blocks = r.html(blocks, n)
			continue
		default:
			continue
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// number gives items their written numbers, or counts on where all have the same.
func (r *reader) number(list *Block, first int) {
	list.IsOrdered = true
	for i := range list.Children {
		item := &list.Children[i]
		for _, c := range bytes.TrimLeft(r.source[min(item.Start, len(r.source)):], " \t") {
			if c < '0' || c > '9' {
				break
			}
			item.Number = item.Number*10 + int(c-'0')
		}
	}
	if !slices.ContainsFunc(list.Children, func(item Block) bool { return item.Number != first }) {
		for i := range list.Children {
			list.Children[i].Number = first + i
		}
	}
}

// fenced returns a block of code between fences, however it was marked.
func (r *reader) fenced(n ast.Node) string {
	info := ""
	if block, ok := n.(*ast.FencedCodeBlock); ok && block.Info != nil {
		info = oneLine(block.Info.Value(r.source))
	}
	code, fence := trimLines(n.Lines().Value(r.source)), "```"
	if strings.Contains(code, fence) {
		fence = "````"
	}
	return fence + info + "\n" + code + "\n" + fence
}

// surplusCells adds what a row holds beyond the header's width, which the parser drops.
func (r *reader) surplusCells(cells []Block, row ast.Node) []Block {
	last := row.LastChild()
	if last == nil || last.Lines().Len() == 0 {
		return cells
	}
	from := last.Lines().At(0).Stop
	rest, _, _ := bytes.Cut(r.source[from:], []byte{'\n'})
	for cell := range bytes.SplitSeq(rest, []byte{'|'}) {
		if len(bytes.TrimSpace(cell)) > 0 {
			r.raw(from, from+len(cell))
			cells = append(cells, Block{Text: r.finish(), Start: from})
		}
		from += len(cell) + 1
	}
	return cells
}
