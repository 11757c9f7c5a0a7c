package spec

import (
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
	"github.com/pith/pith/graph/spec/internal/markdown"
	"github.com/pith/pith/graph/spec/internal/sentence"
)

// A lead-in or subject of up to longestCarried bytes is repeated in any number of statements.
// A longer lead-in is repeated while that takes mostRepeated bytes, and is otherwise one statement with its list.
const longestCarried, mostRepeated = 400, 32 << 10

// canLead reports whether a lead-in, with what it takes from those above it, is short enough for each item.
func (r *reader) canLead(p english.Phrase, list *markdown.Block, sc scope) bool {
	p, _ = r.complete(p, sc)
	if len(p.Text) <= longestCarried {
		return true
	}
	return len(p.Text) <= mostRepeated/countBlocks(list)
}

func countBlocks(block *markdown.Block) int {
	count := 1
	for i := range block.Children {
		count += countBlocks(&block.Children[i])
	}
	return count
}

// isAside reports whether a paragraph's caption says that it gives a reason or advice, and no rule.
func isAside(paragraph string) bool {
	end, _ := english.Caption(paragraph)
	return end > 0 && isOneOf(paragraph[:end], "why", "why this priority", "rationale", "reason", "independent test")
}

// listCaption reads a paragraph that only says what sort of list follows, and reports whether it is one.
func (r *reader) listCaption(t *markdown.Text, sc scope, list *markdown.Block) bool {
	status := statusUnder(t.Plain, sc.status)
	if list == nil || status == sc.status && !isCriteria(t.Plain) {
		return false
	}
	r.skip(r.position(t, 0, len(t.Plain)).Line, t.Plain, "caption")
	sc.status, sc.lead, sc.isCriteria = status, nil, isCriteria(t.Plain)
	if sc.isCriteria {
		sc.cue = english.Requirements
	}
	r.list(list, sc)
	return true
}

// paragraph reads prose and the list that follows it, if any. It returns the scope as the prose left it.
func (r *reader) paragraph(t *markdown.Text, sc scope, list *markdown.Block) scope {
	for _, at := range t.Struck {
		r.skip(r.line(at), "", "struck out")
	}
	if r.listCaption(t, sc, list) {
		return sc
	}
	if isAside(t.Plain) {
		sc.cue, sc.label, sc.isDecision = english.Informative, nil, false
	}
	start := r.opening(t, &sc)
	if start > 0 && start == len(t.Plain) {
		r.skip(r.position(t, 0, start).Line, t.Plain, "caption")
	}
	if sc.term != "" {
		sc.topic = sc.term
	}
	inner := sc
	inner.lead, inner.entry, inner.isDecision = nil, "", false
	var previous *statement
	ranges := sentence.Split(t.Plain[start:])
	for i, span := range ranges {
		from, to := start+span[0], start+span[1]
		text, source := t.Plain[from:to], r.position(t, from, to)
		p := r.lexicon.Read(text)
		isLead := list != nil && i == len(ranges)-1 && (strings.HasSuffix(text, ":") || p.IsOpen())
		if why := r.whyNot(t, p, from, to, sc); why != "" && !isLead {
			r.skip(source.Line, text, why)
			continue
		}
		r.begin(source, text)
		before := len(r.found)
		switch {
		case isLead && p.OffersChoice() && r.fold(p, source, list, sc):
			list = nil
		case isLead && !r.canLead(p, list, sc):
			r.wholeList(t, from, list, sc)
			list = nil
		case isLead:
			inner.lead, inner.cue = r.leadIn(p, source, sc)
			inner.isExample = sc.isExample || p.IntroducesExample()
		default:
			r.addSentence(p, source, sc)
		}
		for _, s := range r.found[before:] {
			for _, l := range t.LinksIn(from, to) {
				s.targets = append(s.targets, l.Target)
			}
			if s.PointsBack() {
				if s.IsLocal = true; s.refines == nil {
					s.refines = previous
				}
			}
			previous = s
		}
		sc.term, sc.entry, sc.lead, sc.isDecision = "", "", nil, false
	}
	if list != nil {
		if inner.lead == nil && len(ranges) > 0 && sc.label != nil && len(sc.label.own) > 0 {
			inner.label = nil
		}
		r.list(list, inner)
		r.settle(inner.lead)
	}
	return sc
}

// opening reads the alert, label or term that starts a paragraph, and returns where its sentences start.
func (r *reader) opening(t *markdown.Text, sc *scope) (start int) {
	if end := strings.IndexByte(t.Plain, ']'); strings.HasPrefix(t.Plain, "[!") && end > 0 {
		start = len(t.Plain) - len(strings.TrimLeft(t.Plain[end+1:], " "))
	}
	if name, rest := cutLabel(t.Plain[start:], t.Strong); name != "" && !sc.isCell && !isAllLinks(t, 0, len(t.Plain)) {
		sc.label = r.newLabel(name, sc.within)
		sc.within = sc.label
		return start + rest
	}
	end, rest := english.Caption(t.Plain)
	isUnmarked := false
	if strong := strings.TrimRight(t.Plain[:t.Strong], ".: "); sc.cue == english.Glossary && strong != "" && (end == 0 || end > t.Strong+20) {
		// A term in bold needs no mark after it, unless it is the subject of its sentence.
		after := strings.TrimLeft(t.Plain[t.Strong:], ".: ")
		if next := r.lexicon.Read(after).At(0); after == "" || isUpper(after[0]) || next.Is(english.Article) {
			end, rest, isUnmarked = len(strong), len(t.Plain)-len(after), true
		}
	}
	if end == 0 || start > 0 || sc.isCell || sc.label != nil {
		return start
	}
	caption, body := r.lexicon.Read(t.Plain[:end]), r.lexicon.Read(t.Plain[rest:min(len(t.Plain), rest+longestCarried)])
	term := caption.AsTerm()
	o, isObliged := body.Obligation()
	// Only the first sentence describes the caption.
	isLater := isObliged && strings.Contains(body.Text[:body.Tokens[o.At].Start], ". ")
	mayDescribe := (!isObliged || o.IsWeak || isLater) && sc.cue != english.Informative && !sc.isExample && (sc.lead == nil || !sc.lead.isDuty)
	if mayDescribe && caption.Words() == 1 && caption.NamesDescription() && sc.subject != "" && r.section.level > 1 && sc.term == "" && sc.cue == english.NoCue && !caption.At(0).Code {
		sc.entry = strings.ReplaceAll(sc.subject, "`", "")
		return 0
	}
	if term == "" || caption.IsRemark() && !caption.At(0).Code {
		return 0
	}
	isNounPhrase := body.At(0).Is(english.Article) && body.MainVerb() < 0 && (!isObliged || o.IsWeak) && body.Words() > 2
	switch {
	case sc.cue == english.Glossary, isNounPhrase && (sc.lead == nil || !sc.lead.isDuty && (sc.lead.own == nil || !sc.lead.own.isStated())) && (sc.isItem || t.Strong > 0):
		sc.subject, sc.term = t.Plain[:end], term
		if isUnmarked {
			return rest
		}
	case sc.isItem:
		sc.subject = t.Plain[:end]
		isName := caption.At(0).Code && caption.At(len(caption.Tokens)-1).Code
		isAsked := !r.isFormal && (sc.cue >= english.Requirements || isObliged && !isLater)
		if mayDescribe && !isAsked && !caption.NamesRecord() && (body.At(0).Is(english.Article) || !body.IsLimit()) && !isAllLinks(t, 0, end) && (isName || r.isFormal && caption.MainVerb() < 0) {
			sc.entry = strings.Trim(term, `"`)
		}
	}
	return 0
}

func isAllLinks(t *markdown.Text, from, to int) bool {
	if len(t.Links) == 0 {
		return false
	}
	for _, l := range t.LinksIn(from, to) {
		if strings.Trim(t.Plain[from:max(from, l.Start)], " ,.|·-0123456789") != "" {
			break
		}
		from = min(max(from, l.End), to)
	}
	return strings.Trim(t.Plain[from:to], " .") == ""
}

// whyNot returns the reason that a sentence gives no node, or "".
func (r *reader) whyNot(t *markdown.Text, p english.Phrase, from, to int, sc scope) string {
	_, isObliged := p.Obligation()
	isCarried := sc.lead != nil || sc.term != "" || sc.label != nil
	switch {
	case p.Words() == 0:
		return "no words"
	case isObliged, p.IsForeign() && !isAllLinks(t, from, to):
		return ""
	case !isCarried && isAllLinks(t, from, to):
		return "only links"
	case (sc.lead == nil || !sc.lead.isDuty) && !slices.ContainsFunc(p.Tokens, func(t english.Token) bool { return !t.Code && t.Class&english.Mark == 0 }):
		return "code"
	case !isCarried && p.Words() < 3 && p.MainVerb() < 0 && (!sc.isItem || sc.cue < english.Requirements) || !isCarried && p.Text == "Table of Contents":
		return "fragment"
	}
	return ""
}

// complete gives a sentence the lead-in or the subject that it lacks. It reports whether it used the lead-in.
func (r *reader) complete(p english.Phrase, sc scope) (_ english.Phrase, isLed bool) {
	o, isObliged := p.Obligation()
	if l := sc.lead; l != nil {
		isFull := isObliged && !o.IsWeak && !p.LacksSubject()
		isClause := p.MainVerb() >= 0 && !p.IsOrder() && (p.At(0).Is(english.Determiner) || isUpper(p.Text[0]))
		isCondition := l.At(0).Is(english.Subordinator) && l.MainClause() >= len(l.Tokens)-1
		if isCondition || l.IsOpen() && (l.isDuty || !isFull) || !isFull && (!isClause || l.isDuty) && (!p.LacksSubject() || l.MainVerb() < 0) {
			head, item := l.Text, strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(p.Text, " and"), " or"), ",;")
			if l.IsOpen() && !p.At(0).Is(english.Subordinator) || p.LacksSubject() && !isCondition {
				head = strings.TrimRight(head, ": ")
				if first := p.At(0); first.Is(english.Verb|english.Common) && !first.IsUpper && first.Start == 0 && isUpper(p.Text[0]) {
					item = strings.ToLower(item[:1]) + item[1:]
				}
			}
			return r.lexicon.Read(head + " " + item), true
		}
	}
	switch lacks := isObliged && p.LacksSubject(); {
	case sc.subject == "" || len(sc.subject) > longestCarried:
	case lacks && o.At == 0 && p.At(0).Is(english.Modal):
		return r.lexicon.Read(sc.subject + " " + p.Text), false
	case lacks && o.At == 0:
		return r.lexicon.Read(sc.subject + " is " + p.Text), false
	case lacks, sc.isCell, sc.term != "" && !r.opensWith(p, sc.term):
		return r.lexicon.Read(sc.subject + ": " + p.Text), false
	}
	return p, false
}

// opensWith reports whether a sentence has a term as its subject or caption.
func (r *reader) opensWith(p english.Phrase, term string) bool {
	name, at := r.lexicon.Read(term), 0
	if p.At(0).Is(english.Article) && !name.At(0).Is(english.Article) {
		at++
	}
	for i, t := range name.Tokens {
		if p.At(at+i).Single != t.Single {
			return false
		}
	}
	next := p.At(at + len(name.Tokens))
	return next.Is(english.Mark|english.Copula|english.VerbS) || next.Lower == "means" || next.Single == "represent" || next.Single == "refer" || next.Single == "describe"
}

// addSentence adds the nodes of one sentence.
func (r *reader) addSentence(p english.Phrase, source graph.Position, sc scope) {
	setting := r.setting(sc)
	p, isLed := r.complete(p, sc)
	o, isObliged := p.Obligation()
	parts := []english.Phrase{p}
	var clauses []string
	if isObliged && (sc.term == "" || o.IsKeyword) && (!o.IsWeak || !r.isFormal) {
		clauses = p.Parts()
	}
	// What its author has labelled stays whole, and so does a lead-in.
	if clauses != nil && sc.label == nil && !strings.HasSuffix(p.Text, ":") {
		var apart []english.Phrase
		for _, text := range clauses {
			apart = append(apart, r.lexicon.Read(text))
		}
		if p.PartsStandAlone(apart) {
			parts, clauses = apart, nil
		}
	}
	setting.IsLabelled = setting.IsLabelled || strings.HasPrefix(p.Text, "Chosen option") ||
		strings.HasPrefix(p.Text, "We will ") && isDecision(r.section.title)
	for i, part := range parts {
		// What is joined to an obligation is part of the rule.
		if len(parts) > 1 && !o.IsWeak && sc.cue != english.Informative {
			setting.IsFormal = false
		}
		reading := part.Classify(setting)
		if sc.term != "" && i == 0 && (reading.Confidence < 0.9 || reading.Kind == graph.Definition) {
			reading = english.Reading{Kind: graph.Definition, Confidence: 0.9, Term: sc.term, Verb: -1}
		} else if sc.entry != "" && i == 0 && reading.Confidence < 0.9 {
			reading = entry(sc.entry)
		} else if r.elaborates(part, reading, sc, isLed) {
			reading = english.Reading{Kind: graph.Definition, Confidence: 0.6, Term: sc.topic, Elaborates: true, Verb: -1}
		} else if isLed && reading.Kind == graph.Definition && sc.lead.own != nil {
			reading = english.Reading{Kind: graph.Context, Confidence: 0.6, Verb: -1}
		}
		s := r.add(part, reading, source, sc)
		s.formerly = clauses
		if s.IsLocal = part.LacksSubject(); len(parts) > 1 {
			s.List = r.sentences
		}
		if l := sc.lead; l != nil {
			if s.refines = l.own; isLed {
				s.List, l.isUsed = l.sentence, true
			}
			if isLed && l.own == nil {
				s.sources, s.sentence = append(s.sources, l.source), l.sentence
				carried := &l.section.outcomes[l.outcome]
				carried.statements = append(carried.statements, s)
			}
		}
	}
}

// elaborates reports whether a sentence that is no rule goes on with the definition in a glossary's entry.
func (r *reader) elaborates(p english.Phrase, reading english.Reading, sc scope, isLed bool) bool {
	if sc.topic == "" || sc.cue != english.Glossary || sc.label != nil || sc.isExample || reading.Strength != "" {
		return false
	}
	if isLed {
		return sc.lead.own != nil && sc.lead.own.Term == sc.topic
	}
	return reading.Kind == graph.Context && p.SaysMoreOf(r.lexicon.Read(sc.topic))
}

// entry is the reading of a row or item that gives a name and says what it is.
func entry(name string) english.Reading {
	return english.Reading{Kind: graph.Definition, Confidence: 0.65, Term: name, IsEntry: true, Verb: -1}
}

// isStated reports whether the statement is a rule by more than implication.
func (s *statement) isStated() bool { return s.Strength != "" && s.Confidence > english.Implied }

// leadIn reads a sentence that introduces a list, and returns it with the cue for the items.
func (r *reader) leadIn(p english.Phrase, source graph.Position, sc scope) (*lead, english.Cue) {
	_, isObliged := p.Obligation()
	cue, at := sc.cue, len(r.section.outcomes)-1
	if own := p.Cue(); own != english.NoCue && !isObliged && (p.Words() <= 3 || own == english.Glossary) {
		if cue = own; p.Words() <= 3 {
			r.section.outcomes[at].why = "caption"
			return nil, cue
		}
	}
	l := &lead{source: source, outcome: at, section: r.section, sentence: r.sentences}
	l.Phrase, _ = r.complete(p, sc)
	if p.IsOpen() || p.MainVerb() < 0 && !isObliged && sc.term == "" {
		l.isDuty = isObliged || sc.lead != nil && sc.lead.isDuty
		return l, cue
	}
	r.addSentence(p, source, sc)
	l.own = r.found[len(r.found)-1]
	if l.Phrase, l.isDuty = l.own.Phrase, l.own.isStated() && isObliged; cue == english.Glossary && sc.term == "" {
		return nil, cue
	}
	return l, cue
}

// settle accounts for a lead-in that no item needed.
func (r *reader) settle(l *lead) {
	if l == nil || l.own != nil || l.isUsed {
		return
	}
	if l.section.outcomes[l.outcome].why = "caption"; l.isDuty {
		l.section.outcomes[l.outcome].why = "its list is empty"
	}
}

// wholeList makes one statement of the lead-in that starts at an offset of a paragraph, and its list.
func (r *reader) wholeList(t *markdown.Text, from int, list *markdown.Block, sc scope) {
	whole := r.flatten(t, []markdown.Block{*list})
	source := r.position(t, from, len(t.Plain))
	source.Bytes[1] = whole.source.Bytes[1]
	p, _ := r.complete(r.lexicon.Read(whole.text[from:]), sc)
	r.add(p, p.Classify(r.setting(sc)), source, sc).targets = whole.targets
}

// fold makes one statement of a lead-in and the alternatives that it lists, if those are simple.
func (r *reader) fold(p english.Phrase, source graph.Position, list *markdown.Block, sc scope) bool {
	if _, ok := p.Obligation(); !ok || len(list.Children) == 0 {
		return false
	}
	var items []string
	for _, item := range list.Children {
		if len(item.Children) != 1 || item.Children[0].Kind != markdown.Paragraph || item.Children[0].Plain == "" {
			return false
		}
		t := &item.Children[0].Text
		if o, ok := r.lexicon.Read(t.Plain).Obligation(); ok && !o.IsWeak {
			return false
		}
		items = append(items, strings.TrimRight(strings.TrimSuffix(t.Plain, " or"), ",;."))
		source.Bytes[1] = r.position(t, 0, len(t.Plain)).Bytes[1]
	}
	head, _ := r.complete(p, sc)
	whole := r.lexicon.Read(head.Text + " " + strings.Join(items, "; "))
	s := r.add(whole, head.Classify(r.setting(sc)), source, sc)
	slices.Sort(items)
	s.ownTokens = len(head.Tokens)
	s.key = string(r.lexicon.Read(head.Text + " " + strings.Join(items, "; ")).AppendKey(nil))
	r.section.outcomes[len(r.section.outcomes)-1].text = whole.Text
	return true
}
