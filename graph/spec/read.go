package spec

import (
	"path"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
	"github.com/pith/pith/graph/spec/internal/link"
	"github.com/pith/pith/graph/spec/internal/markdown"
)

// statement is one occurrence of a sentence, or of a part of one.
type statement struct {
	link.Statement
	section *section
	// parent is the section of its node, or the group of the labelled sentence that it completes.
	parent  *section
	sources []graph.Position
	targets []string
	// refines is the lead-in or the earlier sentence that it depends on.
	refines *statement
	// sentence is the same for the parts of one sentence. key is set if it is not that of the text.
	sentence int
	key      string
	// ownTokens counts the tokens of a lead-in into which alternatives were folded.
	ownTokens int

	// formerly holds the clauses or items that it keeps together.
	formerly []string

	// line is its place among its section's lines, and body the code or table that completes it.
	line   int
	body   []string
	status string
	// label is the one that names its paragraph, and title that label's name in words, if it bears the label.
	label *label
	title string
	// setting tells it from statements that have the same words.
	setting     string
	diagnostics []graph.Diagnostic

	// node is the occurrence that stands for all that are equal to this one.
	node    *statement
	id      string
	isNamed bool
	aliases []string
	index   int
}

// lead is a sentence that introduces a list.
type lead struct {
	english.Phrase
	source graph.Position
	// own is its statement, if it says something alone.
	own      *statement
	isUsed   bool
	isDuty   bool
	outcome  int
	section  *section
	sentence int
}

// scope is what a block inherits from those around it.
type scope struct {
	cue english.Cue
	// subject is what a sentence without one is about, and term what the next sentence defines.
	subject, term string
	// topic is the term of the glossary's entry that holds the block.
	topic string
	lead  *lead
	// label names the block, and within is the nearest label around it.
	label, within *label
	isItem        bool
	// isCell is set where every statement must name the subject.
	isCell   bool
	strength string
	// entry is the name that the next sentence describes, unless that is a rule.
	entry string
	// isExample is set in what a sentence offers as an example.
	isExample bool
	// isCriteria is set under "Acceptance criteria", and isDecision until a record has stated its decision.
	isCriteria, isDecision bool
	status                 string
}

// reader turns the blocks of one document into statements.
type reader struct {
	*builder
	*document
	section *section
}

func (b *builder) read(file File, key string) error {
	d, err := newDocument(file, key)
	if err != nil {
		return err
	}
	d.number, b.documents = len(b.documents), append(b.documents, d)
	d.root = b.addSection(&section{id: key + ".md", title: path.Base(d.name), document: d, source: graph.Position{File: d.name, Line: 1}})
	if b.lexicon.Read(path.Base(key)).Cue() == english.Glossary {
		d.root.cue, d.isGlossary = english.Glossary, true
	}
	r := reader{builder: b, document: d, section: d.root}
	blocks := markdown.Parse(d.text, strings.EqualFold(path.Ext(d.name), ".mdx"))
	if d.root.status = documentStatus(blocks); strings.Contains("/"+d.name, "/changes/archive/") {
		d.root.status = archived
	}
	r.addLine(0, "", "", nil)
	titles, before := 0, len(b.found)
	isHeading := func(block markdown.Block) bool { return block.Kind == markdown.Heading && block.Plain != "" }
	for rest, sc := blocks, (scope{cue: d.root.cue, status: d.root.status}); ; {
		end := slices.IndexFunc(rest, isHeading)
		if end < 0 {
			end = len(rest)
		}
		r.addLines(rest[:end], 0)
		r.body(rest[:end], sc)
		r.section.place(b.found[before:])
		if end == len(rest) {
			break
		}
		heading := &rest[end]
		rest, before = rest[end+1:], len(b.found)
		next := slices.IndexFunc(rest, isHeading)
		sc = r.heading(heading, next < 0 || rest[next].Level <= heading.Level)
		if heading.Level == 1 {
			d.title, titles = r.section, titles+1
		}
	}
	if titles > 1 {
		d.title = nil
	}
	r.noteFence(blocks)
	return nil
}

// noteFence explains a document that is all in a code fence, as a model's answer often is.
func (r *reader) noteFence(blocks []markdown.Block) {
	const mostAround = 2
	if len(blocks) > 1+mostAround || r.section != r.root {
		return
	}
	for _, block := range blocks {
		info, _, _ := strings.Cut(strings.TrimLeft(block.Raw, "`"), "\n")
		if block.Kind == markdown.Code && (len(blocks) == 1 || isOneOf(info, "markdown", "md")) {
			r.root.diagnostics = append(r.root.diagnostics, graph.Diagnostic{
				Code: "fenced-document", File: r.name, Line: r.line(block.Start),
				Message: "the document stands in a code block, so none of its rules is read; remove the fence or the indentation",
			})
		}
	}
}

func (r *reader) heading(block *markdown.Block, isLeaf bool) scope {
	s := r.openSection(r.section, block)
	r.section = s
	r.addLine(0, strings.Repeat("#", block.Level), block.Plain, &block.Text)
	r.addMarkup(0, &block.Text)
	title := r.lexicon.Read(s.title)
	sc := scope{subject: title.AsTerm(), status: s.status, isCriteria: isCriteria(s.title), isDecision: isDecision(s.title)}
	if noun, name, _ := strings.Cut(s.title, ": "); isOneOf(noun, "scenario") && name != "" && len(name) <= longestName {
		s.aliases = append(s.aliases, s.title, name)
	}
	switch own := title.Cue(); {
	case own == english.Glossary:
		s.cue, r.isGlossary = own, r.isGlossary || block.Level == 1
	case s.parent.cue == english.Glossary && isLeaf && (own == english.NoCue || r.isGlossary && title.At(0).Single != "reference"):
		s.cue, sc.term, sc.topic = english.Glossary, sc.subject, sc.subject
	case own != english.NoCue && (block.Level > 1 || own != english.Informative):
		s.cue, sc.subject = own, r.lexicon.Read(shortened(s.parent.title)).AsTerm()
	case s.parent.cue != english.Informative || isLeaf && !title.At(0).Is(english.Number):
		s.cue = s.parent.cue
	}
	sc.cue, s.label = s.cue, s.parent.label
	if name, words, isByName := headingLabel(s.title); name != "" {
		s.label = r.newLabel(name, s.parent.label)
		s.label.title, s.label.isByName = words, isByName
		if s.cue == english.Informative || s.cue == english.Glossary {
			s.cue, sc.cue = english.NoCue, english.NoCue
		}
		s.label.isHeading, sc.label, sc.subject, sc.term = true, s.label, "", ""
	} else if o, ok := title.Obligation(); ok && !o.IsWeak && o.At > 0 && title.Words() > 3 && title.At(o.At).Is(english.Modal) {
		// The heading is itself a rule.
		r.paragraph(&block.Text, scope{cue: s.cue, within: s.label, status: s.status}, nil)
	}
	sc.within = s.label
	return sc
}

func (r *reader) newLabel(name string, outer *label) *label {
	l := &label{name: name, section: r.section, outer: outer}
	r.labels = append(r.labels, l)
	return l
}

// body reads a section. The label of its heading goes to its first quotation, or else to its first prose.
func (r *reader) body(blocks []markdown.Block, sc scope) {
	if sc.label != nil && !sc.label.isStory() {
		states := func(b markdown.Block) bool {
			o, ok := r.lexicon.Read(b.Plain).Obligation()
			return b.Kind == markdown.Paragraph && ok && !o.IsWeak && !isAside(b.Plain)
		}
		isQuotation := func(b markdown.Block) bool { return b.Quoted && !strings.HasPrefix(b.Plain, "[!") }
		if at := slices.IndexFunc(blocks, states); at > 0 && !isQuotation(blocks[0]) {
			before := sc
			before.label = nil
			r.blocks(blocks[:at], before)
			blocks = blocks[at:]
		}
	}
	r.blocks(blocks, sc)
}

func (r *reader) blocks(blocks []markdown.Block, sc scope) {
	for i := 0; i < len(blocks); i++ {
		block, before := &blocks[i], len(r.found)
		switch block.Kind {
		case markdown.Code, markdown.Markup:
			r.pass(block)
		case markdown.Paragraph, markdown.Heading:
			if steps := writtenSteps(blocks[i:]); steps != nil {
				r.scenario(steps, sc)
				i += len(steps) - 1
				break
			}
			var list *markdown.Block
			list, i = r.listAfter(blocks, i)
			if inner := r.paragraph(&block.Text, sc, list); inner.label != sc.label && inner.label != nil && (sc.isItem || len(inner.label.own) == 0) || inner.term != "" && inner.term != sc.term {
				// A label or term on a line of its own is for what follows.
				if sc = inner; sc.label == nil || len(sc.label.own) == 0 {
					continue
				}
			}
		case markdown.List, markdown.Item:
			r.list(block, sc)
		case markdown.Table:
			inner := sc
			inner.isExample = sc.isExample || i > 0 && r.lexicon.Read(blocks[i-1].Plain).IntroducesExample()
			r.table(block.Children, inner)
		case markdown.Entry:
			inner := sc
			if inner.subject = block.Plain; len(block.Plain) > longestCarried {
				r.paragraph(&block.Text, sc, nil)
				inner.subject = ""
			}
			inner.term = inner.subject
			r.blocks(block.Children, inner)
		}
		if len(r.found) > before {
			sc.term, sc.label, sc.lead, sc.isDecision = "", nil, nil, false
		}
	}
}

// pass accounts for a block that is not prose.
func (r *reader) pass(block *markdown.Block) {
	if block.Why != "" {
		r.skip(r.line(block.Start), "", block.Why)
	}
}

// listAfter returns the list that follows a paragraph, perhaps after a comment, and its index.
// If there is none, it returns the paragraph's index.
func (r *reader) listAfter(blocks []markdown.Block, paragraph int) (*markdown.Block, int) {
	next := paragraph + 1
	for next < len(blocks) && blocks[next].Kind == markdown.Markup && blocks[next].Raw != "---" {
		next++
	}
	if next == len(blocks) || blocks[next].Kind != markdown.List {
		return nil, paragraph
	}
	for i := paragraph + 1; i < next; i++ {
		r.pass(&blocks[i])
	}
	return &blocks[next], next
}

// isTasks reports whether a list is work to do, which asks nothing of the system.
func (r *reader) isTasks(list *markdown.Block) bool {
	first, ok := stepOf(list.Children[0].Children)
	if !ok || first.first.Box == "" {
		return false
	}
	for s := r.section; s != nil; s = s.parent {
		if isOneOf(plainTitle(s.title), "tasks", "tasks md", "implementation plan", "implementation tasks", "todo") {
			return true
		}
	}
	return false
}

func (r *reader) list(list *markdown.Block, sc scope) {
	if len(list.Children) == 0 {
		return
	}
	if steps := listedSteps(list); steps != nil && (sc.lead == nil || !sc.lead.isDuty) {
		r.scenario(steps, sc)
		return
	}
	if r.holdsCriteria(list, sc) {
		r.criteria(list, sc)
		return
	}
	if r.isTasks(list) {
		sc.cue = english.Informative
	}
	sc.isItem, sc.term, sc.isCriteria = true, "", false
	for i := range list.Children {
		if item := &list.Children[i]; item.Kind == markdown.Item {
			r.blocks(item.Children, sc)
		} else {
			r.blocks(list.Children[i:i+1], sc)
		}
	}
}

func (r *reader) skip(line int, text, why string) {
	r.section.outcomes = append(r.section.outcomes, outcome{line: line, text: text, why: why})
}

// add records a statement as the outcome of the sentence that was last begun.
func (r *reader) add(p english.Phrase, reading english.Reading, source graph.Position, sc scope) *statement {
	s := &statement{section: r.section, parent: r.section, sources: []graph.Position{source}, sentence: r.sentences}
	if reading.Confidence < 0.9 && p.IsForeign() {
		if !sc.label.obliges() || reading.Strength == "" {
			reading = english.Reading{Kind: graph.Context, Confidence: 0.3, Verb: -1}
		}
		s.diagnostics = []graph.Diagnostic{{
			Code: "unknown-kind", File: source.File, Line: source.Line,
			Message: "the sentence is not in English, so its kind is unknown",
		}}
	}
	if isVoid(sc.status) && reading.Kind != graph.Definition {
		reading = english.Reading{Kind: graph.Context, Confidence: 0.9, Verb: -1}
	}
	s.Phrase, s.Reading, s.Document, s.Section = p, reading, r.number, r.section.number
	s.status, s.label = sc.status, sc.label
	if s.Strength != "" && sc.strength != "" && s.Confidence < 0.8 {
		s.Strength = sc.strength
	}
	for l := sc.within; l != nil && s.Condition == 0; l = l.outer {
		if !l.obliges() {
			s.Condition = l.section.number + 1
		}
	}
	last := &r.section.outcomes[len(r.section.outcomes)-1]
	last.statements, r.found = append(last.statements, s), append(r.found, s)
	if sc.label != nil {
		sc.label.own = append(sc.label.own, s)
	} else if sc.within != nil && s.Strength != "" {
		sc.within.under = append(sc.within.under, s)
	}
	return s
}

func (r *reader) begin(source graph.Position, text string) {
	r.sentences++
	r.skip(source.Line, text, "")
}

func (r *reader) setting(sc scope) english.Setting {
	if sc.isExample && r.isFormal && sc.cue == english.NoCue {
		sc.cue = english.Scenarios
	}
	return english.Setting{
		Cue: sc.cue, IsFormal: r.isFormal, IsItem: sc.isItem, IsPremise: sc.label != nil && !sc.label.obliges(),
		IsLabelled: sc.label.obliges() && len(sc.label.own) == 0 || sc.isDecision,
	}
}
