// Package markdown reduces a Markdown text to its blocks of plain prose, and
// remembers where each byte of them came from.
package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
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
	// Unread is not prose. Its Why says what it is.
	Unread
)

// Block is a piece of a document. Block quotes are replaced by what they hold.
type Block struct {
	Kind Kind
	Text
	Level    int
	Quoted   bool
	Why      string
	Start    int
	Children []Block
}

var parser = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.DefinitionList)).Parser()

// deepest bounds the nesting that is followed.
const deepest = 64

// Parse reads UTF-8 text whose lines end in LF or CRLF. MDX may import and export.
func Parse(source []byte, isMDX bool) (blocks []Block) {
	if end := frontMatter(source); end > 0 {
		blocks = append(blocks, Block{Kind: Unread, Why: "front matter"})
		source = append(bytes.Repeat([]byte{'\n'}, end), source[end:]...)
	}
	r := reader{source: source, isMDX: isMDX}
	return r.children(blocks, parser.Parse(text.NewReader(source)), false, 0)
}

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
		case trimmed == fence, trimmed == "...":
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
}

func (r *reader) children(blocks []Block, parent ast.Node, quoted bool, depth int) []Block {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		b := Block{Quoted: quoted, Start: max(n.Pos(), 0)}
		holder := func(kind Kind) { b.Kind, b.Children = kind, r.children(nil, n, quoted, depth+1) }
		if depth > deepest {
			return append(blocks, Block{Kind: Unread, Why: "nested too deeply", Start: b.Start})
		}
		switch n := n.(type) {
		case *ast.Heading:
			b.Kind, b.Level, b.Text = Heading, n.Level, r.inline(n)
		case *ast.Paragraph, *ast.TextBlock, *extast.TableCell:
			b.Text = r.inline(n)
			if r.isMDX && (strings.HasPrefix(b.Plain, "import ") || strings.HasPrefix(b.Plain, "export ")) {
				b.Kind, b.Why = Unread, "code"
			} else if strings.HasPrefix(b.Plain, "{/*") && strings.HasSuffix(b.Plain, "*/}") {
				b.Kind, b.Why = Unread, "comment"
			}
		case *ast.Blockquote:
			blocks = r.children(blocks, n, true, depth+1)
			continue
		case *ast.List:
			holder(List)
		case *ast.ListItem:
			holder(Item)
		case *extast.Table:
			holder(Table)
		case *extast.TableHeader, *extast.TableRow:
			holder(Row)
			b.Children = r.surplusCells(b.Children, n)
		case *extast.DefinitionList:
			blocks = r.children(blocks, n, quoted, depth+1)
			continue
		case *extast.DefinitionTerm:
			b.Kind, b.Text = Entry, r.inline(n)
		case *extast.DefinitionDescription:
			if last := len(blocks) - 1; last >= 0 && blocks[last].Kind == Entry {
				blocks[last].Children = r.children(blocks[last].Children, n, quoted, depth+1)
				continue
			}
			holder(Item)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			b.Kind, b.Why = Unread, "code"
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
