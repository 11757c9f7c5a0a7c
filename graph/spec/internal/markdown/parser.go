package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Goldmark's work grows with the square of a paragraph's marks, of the depth of nesting, and of a table whose
// rows are shorter than its header. Beyond these bounds such markup is read as plain text, so no word is lost.
const (
	mostMarks = 1000
	// deepest counts blocks, of which a level of a list has two.
	deepest = 64
	// spareCells is how many more cells than bytes a table may have.
	spareCells = 1024
)

var (
	plainParser = newParser()
	mdxParser   = newParser(util.Prioritized(indentation{}, 450))
)

func newParser(more ...util.PrioritizedValue) parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithBlockParsers(more...),
		parser.WithBlockParsers(
			util.Prioritized(depthBound{parser.NewParagraphParser()}, 1),
			util.Prioritized(directives{}, 2),
			util.Prioritized(extension.NewDefinitionListParser(), 101),
			util.Prioritized(extension.NewDefinitionDescriptionParser(), 102),
		),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(
			util.Prioritized(markBound{}, -1),
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(extension.NewStrikethroughParser(), 500),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(definitionBound{}, 100),
			util.Prioritized(tableBound{extension.NewTableParagraphTransformer()}, 200),
		),
	)
}

// markBound turns the marks of a paragraph into text once it has had too many.
type markBound struct{}

type markCount struct {
	block ast.Node
	marks int
}

var markCountKey = parser.NewContextKey()

func (markBound) Trigger() []byte { return []byte("*_~[]!<`") }

func (markBound) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	count, _ := context.Get(markCountKey).(*markCount)
	if count == nil || count.block != parent {
		count = &markCount{block: parent}
		context.Set(markCountKey, count)
	}
	count.marks++
	if count.marks <= mostMarks {
		return nil
	}
	line, rest := block.PeekLine()
	size := len(bytes.TrimRight(line, " \t\r\n"))
	block.Advance(size)
	return ast.NewTextSegment(rest.WithStop(rest.Start + size))
}

// depthBound opens a paragraph where a list or quotation would be nested too deeply.
type depthBound struct{ parser.BlockParser }

func (depthBound) Trigger() []byte { return []byte("-+*>:0123456789") }

func (depthBound) CanInterruptParagraph() bool { return true }

func (d depthBound) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	// A list holds nothing but items.
	if len(context.OpenedBlocks()) < deepest || depthOf(parent) < deepest || parent.Kind() == ast.KindList {
		return nil, parser.NoChildren
	}
	return d.BlockParser.Open(parent, reader, context)
}

func depthOf(n ast.Node) (depth int) {
	for ; n != nil; n = n.Parent() {
		depth++
	}
	return depth
}

// tableBound leaves a paragraph as it is if its table would be mostly padding.
type tableBound struct{ parser.ParagraphTransformer }

func (t tableBound) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	lines, width, size := paragraph.Lines(), 0, 0
	for i := range lines.Len() {
		segment := lines.At(i)
		line := segment.Value(reader.Source())
		size += len(line)
		if len(bytes.TrimLeft(line, "|-: \t\r\n")) == 0 {
			width = max(width, bytes.Count(line, []byte("|")))
		}
	}
	if int64(width)*int64(lines.Len()) <= int64(size+spareCells) {
		t.ParagraphTransformer.Transform(paragraph, reader, context)
	}
}

// definitionBound leaves a paragraph as it is if it has more lines than a run of link definitions has.
type definitionBound struct{}

func (definitionBound) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	const mostDefinitions = 5000
	if paragraph.Lines().Len() <= mostDefinitions {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, context)
	}
}

// directive is a line for a site generator: `:::warning`, `{: #id}` or `--- middle`.
type directive struct{ ast.BaseBlock }

var kindDirective = ast.NewNodeKind("Directive")

func (*directive) Kind() ast.NodeKind { return kindDirective }

func (*directive) IsRaw() bool { return true }

func (d *directive) Dump(source []byte, level int) { ast.DumpHelper(d, source, level, nil, nil) }

type directives struct{}

func (directives) Trigger() []byte { return []byte(":{-") }

func (directives) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	line = bytes.TrimSpace(line)
	isAttributes := bytes.HasPrefix(line, []byte("{:")) && bytes.HasSuffix(line, []byte("}"))
	// A line that also holds a sentence stays prose.
	isContainer := bytes.HasPrefix(line, []byte(":::")) && !bytes.HasSuffix(bytes.TrimRight(line, ": "), []byte("."))
	if !isAttributes && !isContainer && !isPartMark(line) {
		return nil, parser.NoChildren
	}
	node := &directive{}
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

// isPartMark reports whether a line starts a part of a kramdown-rfc document.
func isPartMark(line []byte) bool {
	name, found := bytes.CutPrefix(line, []byte("--- "))
	return found && (string(name) == "abstract" || string(name) == "middle" || string(name) == "back" ||
		bytes.HasPrefix(name, []byte("note")))
}

func (directives) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (directives) Close(ast.Node, text.Reader, parser.Context)                 {}
func (directives) CanInterruptParagraph() bool                                 { return true }
func (directives) CanAcceptIndentedLine() bool                                 { return false }

// indentation reads indented lines as any others, since MDX has no indented code. They become an item of no list.
type indentation struct{}

const indentWidth = 4

func (indentation) Trigger() []byte { return nil }

func (i indentation) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if util.IsBlank(line) || depthOf(parent) >= deepest || i.Continue(nil, reader, context) == parser.Close {
		return nil, parser.NoChildren
	}
	return ast.NewListItem(indentWidth), parser.HasChildren
}

func (indentation) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if util.IsBlank(line) {
		reader.AdvanceToEOL()
		return parser.Continue | parser.HasChildren
	}
	size, padding := util.IndentPosition(line, reader.LineOffset(), indentWidth)
	if size < 0 {
		return parser.Close
	}
	reader.AdvanceAndSetPadding(size, padding)
	return parser.Continue | parser.HasChildren
}

func (indentation) Close(ast.Node, text.Reader, parser.Context) {}
func (indentation) CanInterruptParagraph() bool                 { return false }
func (indentation) CanAcceptIndentedLine() bool                 { return true }
