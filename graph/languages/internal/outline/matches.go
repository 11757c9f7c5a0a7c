package outline

import (
	"cmp"
	"strings"

	"github.com/pith/pith/graph/languages/internal/parse"
)

// A match has heads, which say what was found, and parts, which belong to its heads. In
//
//	(call function: (_) @callee) @call
//
// @call is the head and @callee a part. Matches come in no useful order, so they are only recorded here.

// parts are the captures that describe a head.
type parts struct {
	name, body, typ, value, owner, base, doc, qualifier, parameter Span
	// of is an @object, @callee, @inner or @argument.
	of            Span
	source, alias Span
}

// found is a head with its parts.
type found struct {
	head    string
	node    Span
	pattern int
	parts
}

type mark struct {
	offset int32
	marks  Marks
}

var marksByCapture = map[string]Marks{
	"public": Public, "private": Private, "open": Open, "stub": Stub,
	"test": Runs, "test.named": RunsInTests, "test.only": TestOnly, "item": Item,
}

// What is known of a byte of the text.
const (
	// named is the first byte of an identifier that declares a name or names a member.
	named = 1 << iota
	// ignored bytes mention and declare nothing.
	ignored
	// taken is the first byte of a name that is already bound.
	taken
	// macro is the first byte of a macro's name, which counts with the ! after it.
	macro
)

// reader holds what is needed only while an outline is made.
type reader struct {
	attributeEnding map[int32]Span
	*Outline
	dialect    Dialect
	text       string
	lineStarts []int32
	flags      []byte
	tokens     []token

	drafts                                                    []*draft
	details, locals, imports                                  []found
	mentions                                                  []mention
	marks                                                     []mark
	comments, literals, attributes, blocks, scopes, typeSpans []Span
	draftsAt                                                  map[Span][]*draft
	wrappers                                                  map[Span]Span
	arguments                                                 map[Span][]Span
	// groupEnds has the end of each bracketed group of a macro's tokens, by its start.
	groupEnds   map[int32]int32
	macroTokens []Span
	// expressionAt has the index of each expression by its span, and sameAs the span that another stands for.
	expressionAt map[Span]int32
	sameAs       map[Span]mention
	moduleDocs   []Span
}

func newReader(dialect Dialect, text string) *reader {
	return &reader{
		Outline:   &Outline{},
		dialect:   dialect,
		text:      text,
		flags:     make([]byte, len(text)+1),
		mentions:  make([]mention, 0, len(text)/12),
		draftsAt:  map[Span][]*draft{},
		wrappers:  map[Span]Span{},
		arguments: map[Span][]Span{},
		groupEnds: map[int32]int32{},
		sameAs:    map[Span]mention{},
	}
}

func (p *parts) slot(capture string) *Span {
	switch capture {
	case "name":
		return &p.name
	case "body":
		return &p.body
	case "type":
		return &p.typ
	case "value":
		return &p.value
	case "owner":
		return &p.owner
	case "base":
		return &p.base
	case "doc":
		return &p.doc
	case "qualifier":
		return &p.qualifier
	case "parameter":
		return &p.parameter
	case "object", "callee", "inner", "argument":
		return &p.of
	case "source":
		return &p.source
	case "alias":
		return &p.alias
	}
	return nil
}

// fill takes the parts that p lacks from another match.
func (p *parts) fill(from *parts) {
	p.body = cmp.Or(p.body, from.body)
	p.typ = cmp.Or(p.typ, from.typ)
	p.value = cmp.Or(p.value, from.value)
	p.owner = cmp.Or(p.owner, from.owner)
	p.doc = cmp.Or(p.doc, from.doc)
	p.qualifier = cmp.Or(p.qualifier, from.qualifier)
}

func (r *reader) record(pattern int, captures []parse.Capture) {
	f := found{pattern: pattern}
	heads := make([]parse.Capture, 0, 4)
	for _, capture := range captures {
		if slot := f.slot(capture.Name); slot != nil {
			*slot = capture.Span
		} else {
			heads = append(heads, capture)
		}
	}
	for _, head := range heads {
		f.head, f.node = head.Name, head.Span
		if !r.recordMention(&f) && !r.recordLayout(&f) {
			r.recordDeclaration(&f)
		}
	}
}

func (r *reader) recordLayout(f *found) bool {
	switch f.head {
	case "comment":
		// Some grammars count the line end as part of a comment.
		f.node.End = f.node.Start + int32(len(strings.TrimRight(f.node.Of(r.text), "\n")))
		r.comments = append(r.comments, f.node)
	case "string":
		r.literals = append(r.literals, f.node)
	case "attribute":
		r.attributes = append(r.attributes, f.node)
	case "block":
		r.blocks = append(r.blocks, f.node)
	case "scope":
		r.scopes = append(r.scopes, f.node)
	case "wrapper":
		r.wrappers[f.of] = f.node
	case "ignore":
		for i := f.node.Start; i < f.node.End; i++ {
			r.flags[i] |= ignored
		}
	default:
		return false
	}
	return true
}

func (r *reader) recordDeclaration(f *found) {
	switch f.head {
	case "local", "local.type":
		f.name = cmp.Or(f.name, f.node)
		r.flags[f.name.Start] |= named
		r.locals = append(r.locals, *f)
	case "property", "export":
		r.locals = append(r.locals, *f)
	case "import", "import.default", "import.all", "reexport", "reexport.all":
		r.imports = append(r.imports, *f)
	case "detail":
		r.details = append(r.details, *f)
	case "package":
		r.Package = strings.Join(strings.Fields(f.node.Of(r.text)), "")
	case "module.doc":
		r.moduleDocs = append(r.moduleDocs, f.node)
	default:
		if kind, ok := strings.CutPrefix(f.head, "definition."); ok {
			r.recordDefinition(Kind(kind), f)
		} else if marks := marksByCapture[f.head]; marks != 0 {
			r.marks = append(r.marks, mark{f.node.Start, marks})
		}
	}
}

// recordDefinition joins the matches for one name of one node. The first pattern of the query sets the kind.
func (r *reader) recordDefinition(kind Kind, f *found) {
	for _, d := range r.draftsAt[f.node] {
		if d.name != f.name {
			continue
		}
		if f.pattern < d.pattern {
			d.kind, d.found = kind, *f
		} else if f.pattern == d.pattern {
			d.fill(&f.parts)
		}
		return
	}
	d := &draft{found: *f, kind: kind}
	r.drafts = append(r.drafts, d)
	r.draftsAt[f.node] = append(r.draftsAt[f.node], d)
}

// unquoted returns a name or a source, which may be written as a string.
func (r *reader) unquoted(s Span) string {
	text := s.Of(r.text)
	if len(text) >= 2 && strings.IndexByte("'\"`", text[0]) >= 0 && text[len(text)-1] == text[0] {
		text = text[1 : len(text)-1]
	}
	if strings.ContainsAny(text, "\n\t") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// outerFirst orders spans by their start, and one that holds another before it.
func outerFirst(a, b Span) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
}
