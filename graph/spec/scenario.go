package spec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
	"github.com/pith/pith/graph/spec/internal/markdown"
)

// A scenario gives a rule for each outcome, with all the conditions before it:
//
//	WHEN the code has expired
//	THEN the door stays shut     WHEN the code has expired THEN the door stays shut
//	AND a light shows            WHEN the code has expired THEN a light shows

// step is an item or a paragraph of a scenario.
type step struct {
	// keyword is in lower case, and empty if the step starts with none.
	keyword string
	first   *markdown.Text
	// rest is what an item holds after its first paragraph.
	rest []markdown.Block
}

func stepOf(blocks []markdown.Block) (s step, ok bool) {
	if len(blocks) == 0 || blocks[0].Kind != markdown.Paragraph || blocks[0].Plain == "" {
		return s, false
	}
	s = step{first: &blocks[0].Text, rest: blocks[1:]}
	word, _, _ := strings.Cut(s.first.Plain, " ")
	if word = strings.TrimRight(word, ":,"); len(word) <= len("given") && isOneOf(word, "given", "when", "if", "while", "then", "and", "but") {
		s.keyword = strings.ToLower(word)
	}
	return s, true
}

func (s step) opens() bool {
	return s.keyword != "" && s.keyword != "then" && s.keyword != "and" && s.keyword != "but"
}

// isScenario reports whether steps are conditions and then outcomes, and not sentences that each have both.
func isScenario(steps []step) bool {
	outcome := slices.IndexFunc(steps, func(s step) bool { return s.keyword == "then" })
	isOther := func(s step) bool {
		return s.keyword == "" || strings.Contains(strings.ToLower(s.first.Plain), " then ")
	}
	return outcome > 0 && steps[0].opens() && !isOther(steps[0]) && !slices.ContainsFunc(steps[:outcome], func(s step) bool { return s.keyword == "" })
}

// listedSteps returns the steps of a list that is a scenario, or nil.
func listedSteps(list *markdown.Block) (steps []step) {
	for i, item := range list.Children {
		s, ok := stepOf(item.Children)
		if !ok || i == 0 && !s.opens() {
			return nil
		}
		steps = append(steps, s)
	}
	if !isScenario(steps) {
		return nil
	}
	return steps
}

// writtenSteps returns the steps of a scenario whose steps are the first paragraphs of blocks, or nil.
func writtenSteps(blocks []markdown.Block) (steps []step) {
	const most = 32
	for i := range blocks[:min(len(blocks), most)] {
		s, ok := stepOf(blocks[i : i+1])
		// Prose too may go on with "Then", but its sentences end.
		if !ok || s.keyword == "" || s.opens() && strings.HasSuffix(s.first.Plain, ".") {
			break
		}
		steps = append(steps, s)
	}
	if !isScenario(steps) {
		return nil
	}
	return steps
}

// passage is prose from several blocks, taken as one sentence.
type passage struct {
	text    string
	source  graph.Position
	targets []string
	// pieces are the texts of the blocks.
	pieces []string
}

// flatten joins a paragraph and what stands under it: "a: b; c".
func (r *reader) flatten(first *markdown.Text, rest []markdown.Block) passage {
	p := passage{source: r.position(first, 0, len(first.Plain))}
	var items []string
	take := func(t *markdown.Text) {
		p.pieces, p.source.Bytes[1] = append(p.pieces, t.Plain), r.position(t, 0, len(t.Plain)).Bytes[1]
		for _, l := range t.Links {
			p.targets = append(p.targets, l.Target)
		}
	}
	number := ""
	var walk func(blocks []markdown.Block, isOrdered bool)
	walk = func(blocks []markdown.Block, isOrdered bool) {
		for i := range blocks {
			block := &blocks[i]
			if isOrdered {
				number = "(" + strconv.Itoa(block.Number) + ") "
			}
			if block.Why != "" {
				continue
			}
			if block.Plain != "" {
				take(&block.Text)
				items, number = append(items, number+strings.TrimRight(block.Plain, ";")), ""
			}
			walk(block.Children, block.IsOrdered)
		}
	}
	take(first)
	walk(rest, false)
	p.text = strings.TrimSpace(first.Plain + " " + strings.ReplaceAll(strings.Join(items, "; "), ":; ", ": "))
	return p
}

// addPassage adds a passage as one statement. Its pieces were once statements, whose IDs it keeps as aliases.
func (r *reader) addPassage(p passage, reading english.Reading, sc scope) *statement {
	r.begin(p.source, p.text)
	s := r.add(r.lexicon.Read(p.text), reading, p.source, sc)
	s.targets, s.formerly = p.targets, p.pieces
	return s
}

// demand reads a text that its author means as a rule, whatever its wording.
func (r *reader) demand(text string) english.Reading {
	reading := r.lexicon.Read(text).Classify(english.Setting{IsLabelled: true})
	if reading.Strength == "" {
		reading = english.Reading{Kind: graph.Requirement, Strength: english.Must}
	}
	// The verb's place is not that in the whole statement, so no conflict is looked for.
	reading.Confidence, reading.Verb = max(reading.Confidence, 0.9), -1
	return reading
}

func (r *reader) scenario(steps []step, sc scope) {
	sc.label = nil
	passages, size := make([]passage, len(steps)), 0
	for i, s := range steps {
		passages[i] = r.flatten(s.first, s.rest)
		size += len(passages[i].text)
	}
	const mostSteps = 64
	if len(steps) > mostSteps || size*len(steps) > mostRepeated*4 {
		r.wholeScenario(passages, sc)
		return
	}
	// All the conditions since the last "Given" hold, but a later "When" follows on an outcome and starts anew.
	var conditions []int
	then, outcomes := "", make([]int, len(steps))
	for i, s := range steps {
		if s.opens() && then != "" {
			conditions = slices.DeleteFunc(conditions, func(at int) bool { return s.keyword == "given" || !isGiven(steps, at) })
			then = ""
		}
		outcome := passages[i]
		words := outcome.text
		if s.keyword != "" {
			keyword, rest, _ := strings.Cut(outcome.text, " ")
			if words = rest; s.keyword == "then" {
				then = keyword
			}
		}
		if then == "" {
			r.skip(outcome.source.Line, outcome.text, "a condition with no outcome")
			conditions, outcomes[i] = append(conditions, i), len(r.section.outcomes)-1
			continue
		}
		outcome.text = ""
		for _, at := range conditions {
			outcome.text += passages[at].text + " "
		}
		outcome.text = strings.TrimSpace(outcome.text + then + " " + words)
		found := r.addPassage(outcome, r.demand(words), sc)
		found.List = -1
		for _, at := range conditions {
			found.sources, found.targets = append(found.sources, passages[at].source), append(found.targets, passages[at].targets...)
			used := &r.section.outcomes[outcomes[at]]
			used.why, used.statements = "", append(used.statements, found)
		}
	}
}

// isGiven reports whether a step is a "Given", or goes on with one.
func isGiven(steps []step, at int) bool {
	for at > 0 && !steps[at].opens() {
		at--
	}
	return steps[at].keyword == "given"
}

// wholeScenario makes one rule of a scenario that is too long for its conditions to be repeated.
func (r *reader) wholeScenario(steps []passage, sc scope) {
	whole := passage{source: steps[0].source}
	texts := make([]string, len(steps))
	for i, s := range steps {
		texts[i], whole.source.Bytes[1] = s.text, s.source.Bytes[1]
	}
	whole.text = strings.Join(texts, " ")
	r.addPassage(whole, r.demand(""), sc)
}

// isCriteria reports whether a heading or caption announces acceptance criteria or scenarios.
func isCriteria(title string) bool {
	title = plainTitle(title)
	return title == "criteria" || strings.HasPrefix(title, "acceptance ") && strings.Count(title, " ") == 1
}

// holdsCriteria reports whether the items of a list are the numbered criteria of the heading's label.
func (r *reader) holdsCriteria(list *markdown.Block, sc scope) bool {
	l := sc.within
	if !list.IsOrdered || sc.isItem || l == nil || !l.isHeading || !l.obliges() || l.isByName {
		return false
	}
	if sc.isCriteria {
		return true
	}
	first, ok := stepOf(list.Children[0].Children)
	if !ok || sc.lead != nil && sc.lead.isDuty || l.section != r.section || strings.Contains(l.name, ".") {
		return false
	}
	p := r.lexicon.Read(first.first.Plain)
	o, isObliged := p.Obligation()
	return isObliged && !o.IsWeak && !p.LacksSubject() || first.keyword == "given"
}

// criteria labels each item as its author cites it, "Requirement 1.2" for the second under "Requirement 1".
func (r *reader) criteria(list *markdown.Block, sc scope) {
	outer := sc.within
	sc.isItem, sc.lead, sc.label = true, nil, nil
	for _, item := range list.Children {
		s, ok := stepOf(item.Children)
		if ok {
			name, _ := cutLabel(s.first.Plain, s.first.Strong)
			ok = name == ""
		}
		if !ok {
			r.blocks(item.Children, sc)
			continue
		}
		inner := sc
		inner.label = r.newLabel(outer.name+"."+strconv.Itoa(item.Number), outer)
		inner.label.isCriterion, inner.within = true, inner.label
		whole := r.flatten(s.first, s.rest)
		reading := r.lexicon.Read(whole.text).Classify(english.Setting{IsLabelled: true})
		if reading.Strength == "" {
			reading = r.demand("")
		}
		r.addPassage(whole, reading, inner)
	}
}
