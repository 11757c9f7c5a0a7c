package english

import (
	"slices"

	"github.com/pith/pith/graph"
)

// Cue is what a heading or a lead-in says of the text under it.
type Cue uint8

// Cues.
const (
	NoCue Cue = iota
	Informative
	// Scenarios tell stories, which in a formal document are no rules.
	Scenarios
	Requirements
	Constraints
	Invariants
	Glossary
)

// Cue reads a heading.
func (p Phrase) Cue() Cue {
	words, cue := p.Words(), NoCue
	for i, t := range p.Tokens {
		isShort := words <= 4
		switch t.Single {
		case "glossary", "terminology", "vocabulary", "nomenclature":
			return Glossary
		case "definition", "term", "word", "concept":
			before := p.At(i - 1)
			if t.Lower != t.Single && p.word(i+1) != "of" && p.word(i+2) != "conditions" &&
				(!before.IsTopic() || i == 0 || slices.Contains([]string{"key", "defined", "domain", "core"}, before.Lower)) {
				return Glossary
			}
		case "non-goal", "non-normative", "informative", "example", "faq", "rationale", "changelog", "acknowledgement", "acknowledgment":
			return Informative
		case "overview", "introduction", "background", "motivation", "abstract", "summary", "purpose", "history", "historical", "about", "reference", "note", "why",
			"question", "alternative", "license", "convention", "scope", "problem", "future", "goal", "risk", "assumption", "context":
			if isShort && (t.Single != "context" && t.Single != "note" && t.Single != "history" || words == 1 || p.At(0).Is(Number) && words == 2) {
				cue = Informative
			}
		case "case", "scenario":
			if cue == NoCue && t.Lower != t.Single && (t.Single != "case" || p.word(i-1) == "use") {
				cue = Scenarios
			}
		case "invariant":
			return Invariants
		case "constraint", "limit", "limitation", "restriction":
			if t.Lower != t.Single {
				cue = Constraints
			}
		case "requirement", "criteria", "rule", "feature", "story", "behavior", "behaviour", "capability":
			if cue == NoCue && (t.Lower != t.Single || t.Single == "criteria" || t.Single[0] == 'b') {
				cue = Requirements
			}
		}
	}
	if p.At(len(p.Tokens)-1).Lower == "?" {
		return Informative
	}
	return cue
}

// Setting is what surrounds a sentence.
type Setting struct {
	Cue Cue
	// IsFormal is set in a document that marks its rules with capitals, where other prose mostly explains.
	IsFormal bool
	// IsLabelled is set where the author has given the sentence a requirement's label.
	IsLabelled bool
	// IsPremise is set where the label is that of a condition, which asks for nothing.
	IsPremise bool
	// IsItem is set in a list, where a bare description is more often meant as a rule.
	IsItem bool
}

// Reading is what a sentence is.
type Reading struct {
	Kind       graph.Kind
	Strength   string
	Confidence float64
	// Term is what a definition defines.
	Term string
	// IsEntry is set where the term is only a name in a table or list, and may be a common word elsewhere.
	IsEntry bool
	// Elaborates is set for a definition that adds to an earlier one of its term.
	Elaborates bool
	// Verb and Predicate are the tokens where the obligation or verb starts and ends. Verb is -1 if there is none.
	Verb, Predicate int
	Negated         bool
}

// Classify types a sentence.
func (p Phrase) Classify(s Setting) Reading {
	o, isObliged := p.Obligation()
	context := Reading{Kind: graph.Context, Confidence: 0.8, Verb: -1}
	switch {
	case p.NamesKeywords():
		context.Confidence = 0.95
		return context
	case isObliged && o.IsKeyword:
		return p.rule(o, 0.95)
	case p.word(len(p.Tokens)-1) == "?":
		return context
	case p.isStory():
		return Reading{Kind: graph.Requirement, Strength: Must, Confidence: 0.8, Verb: -1}
	}
	if (!isObliged || o.IsWeak || p.isSubordinate(o.At) || p.glosses(o)) && !s.IsLabelled {
		if term, confidence := p.definedTerm(s); term != "" {
			return Reading{Kind: graph.Definition, Confidence: confidence, Term: term, IsEntry: confidence == byRole, Verb: -1}
		}
	}
	mayBehave := s.IsFormal && !s.IsPremise && s.Cue != Scenarios && s.Cue != Glossary
	isAsked := s.IsLabelled || !s.IsFormal && s.Cue >= Requirements && s.Cue != Glossary
	explains := !s.IsLabelled && (s.Cue == Informative || p.explains() && (!isObliged || p.word(o.At) != "recommends"))
	if context.Confidence = 0.55; isObliged {
		switch {
		case !o.IsWeak && !s.IsFormal && !explains:
			return p.rule(o, 0.85)
		case !o.IsWeak && (!explains || o.Strength == Must && p.At(o.At).Is(Modal) && !p.isSubordinate(o.At)):
			return p.rule(o, 0.65)
		case s.IsFormal && s.Cue == Informative && !p.explains() && p.advises(o):
			return p.rule(o, Implied)
		case explains, s.Cue == Glossary:
			return context
		}
		r := p.rule(o, 0.6)
		switch {
		case isAsked, !s.IsFormal && !p.isGuess(o), s.IsFormal && r.Kind != graph.Requirement && s.Cue != Scenarios && !p.comments(o.At):
			return r
		case mayBehave && p.statesBehavior(o.At, false), mayBehave && p.IsOrder() && p.statesBehavior(p.MainClause(), true):
			r.Confidence = Implied
			return r
		}
		return context
	}
	verb := p.MainVerb()
	isOrder := p.IsOrder() && (verb < 0 || p.At(p.MainClause()+1).Is(Determiner|Verb))
	if isOrder {
		verb = p.MainClause()
	}
	if explains || verb < 0 && !isAsked && (s.IsFormal || !s.IsItem || !p.IsLimit()) {
		context.Confidence = 0.8
		return context
	}
	o = Obligation{At: verb, End: verb, Strength: Must}
	if p.At(verb).Is(Negation) || p.word(verb+1) == "not" && p.At(verb).Is(Common) {
		o.Negated = true
	}
	r := p.rule(o, 0.55)
	switch {
	case r.Kind == graph.Invariant:
		r.Confidence = 0.75
	case isAsked && s.Cue == Invariants:
		r.Kind, r.Confidence = graph.Invariant, 0.75
	case isAsked && s.Cue == Constraints:
		r.Kind, r.Confidence = graph.Constraint, 0.65
	case isAsked:
		r.Confidence = 0.7
	case s.Cue != Glossary && p.limitsValues(verb):
		r.Kind = graph.Constraint
	case mayBehave && p.statesBehavior(verb, isOrder):
		// "If it is full, the frame is not sent" tells an outcome, and forbids nothing.
		if r.Confidence = Implied; o.Negated && p.word(0) == "if" && p.isPassive(verb) {
			r.Kind = graph.Requirement
		}
	case s.IsFormal, s.Cue == Glossary:
		return context
	case p.At(verb).Is(Copula) && (p.word(verb+1) == "immutable" || p.word(verb+1) == "append-only"):
		r.Kind = graph.Invariant
	case r.Kind == graph.Constraint && (!o.Negated || !p.At(verb).Is(Copula) || p.isPassive(verb) || s.IsItem):
	case p.At(verb).Is(Copula) && (s.IsItem && p.At(verb+1).IsTopic() || slices.Contains(properties, p.word(verb+1))):
	case p.At(verb).Is(Copula) && !p.isPassive(verb) && p.find(verb, verb+3, Number) < 0:
		return context
	}
	return r
}

// Implied is the confidence of a rule that has no key word in a document that uses them.
const Implied = 0.5

// isGuess tells "this can be difficult" from a permission.
func (p Phrase) isGuess(o Obligation) bool {
	return p.word(o.End) == "be" && p.At(o.End+1).Is(Opinion)
}

// properties are what a specification asks of a thing by saying that it is so.
var properties = []string{"unique", "idempotent", "atomic", "read-only", "case-sensitive", "case-insensitive", "valid", "visible", "available"}

func (p Phrase) isPassive(verb int) bool {
	for verb++; p.At(verb).Is(Adverb); verb++ {
	}
	return p.At(verb).Is(Participle) && p.word(verb) != "designed" && p.word(verb) != "intended" && p.word(verb) != "described"
}

// IsOrder reports whether the main clause starts with a plain verb, as an order does.
func (p Phrase) IsOrder() bool {
	first := p.MainClause()
	if word := p.word(first); word == "never" || word == "always" || word == "don't" {
		return true
	}
	return p.At(first).Is(Verb) && p.word(first) != "see" && len(p.Tokens) > first+1 && !p.At(first+1).Is(Mark|Copula|Modal)
}

// isStory reports whether the sentence is a user story or a scenario.
func (p Phrase) isStory() bool {
	for i := range p.Tokens {
		if p.word(i) == "then" && p.word(0) == "given" {
			return true
		}
		if p.word(i) == "as" && p.At(i+1).Is(Article) && (i == 0 || p.word(i-1) == ":") {
			return slices.ContainsFunc(p.Tokens[i:], func(t Token) bool { return t.Lower == "i" || t.Lower == "i'd" })
		}
	}
	return false
}

// explains reports whether the wording is that of an example, a reason or a remark on the document.
func (p Phrase) explains() bool {
	switch p.word(0) {
	case "see", "e.g", "example", "examples", "rationale", "why", "we", "i", "our", "here", "because", "thus", "hence":
		return true
	case "for":
		if word := p.word(1); word == "example" || word == "instance" || word == "more" || word == "details" {
			return true
		}
	case "this", "that":
		if p.At(1).Is(VerbS|Copula) && !p.says(1, "is", "to", "say") || p.word(1) == "means" || p.word(1) == "helps" {
			return true
		}
	}
	hedge := p.find(0, len(p.Tokens), Hedge)
	return p.isAboutDocument() || hedge >= 0 && p.isHedge(hedge) && !p.isSubordinate(hedge) && p.find(0, hedge, Modal) < 0
}

// isHedge tells "previously it was" from "previously added hooks".
func (p Phrase) isHedge(i int) bool {
	return p.Tokens[i].Is(Hedge) && (p.word(i) != "previously" || !p.At(i+1).Is(Participle) || !p.At(i+2).IsTopic())
}

// rule types a sentence by its main clause.
func (p Phrase) rule(o Obligation, confidence float64) Reading {
	r := Reading{Kind: graph.Requirement, Strength: o.Strength, Confidence: confidence, Verb: o.At, Predicate: o.End, Negated: o.Negated}
	subject := p.MainClause()
	if subject > o.At {
		subject = 0
	}
	restricts := p.word(subject) == "only" || p.word(0) == "only"
	if p.At(subject).Is(Negation) && p.word(subject) != "not" && subject < o.At || p.word(o.End) == "not" && !o.Negated && o.At == o.End {
		r.Negated = true
	}
	end := len(p.Tokens)
	for i := max(o.End, 0); i < end; i++ {
		if t := p.Tokens[i]; !t.Aside && (t.Is(Subordinator) || t.Is(Relative) && i > o.End+1 || p.word(i) == "so" || p.word(i) == ";" || p.says(i, "in", "order", "to")) {
			end = i
		}
	}
	isBounded := o.Strength != May && o.End > o.At && p.closesSet(o.End)
	if word := p.word(o.End); o.Strength != May && (word == "avoid" || word == "refrain") {
		restricts = true
	}
	for i := subject; i < end; i++ {
		if p.Tokens[i].Aside {
			continue
		}
		isNear := i >= o.At-2 && i <= o.End+2
		switch word := p.word(i); {
		case (word == "always" || word == "never") && isNear, p.says(i, "at", "all", "times"), p.says(i, "at", "no", "time"):
			r.Kind, r.Negated = graph.Invariant, r.Negated || word == "never"
		case word == "only" && p.word(i-1) != "not" && i >= o.At-1, word == "no" && i > o.At && isNear && !slices.Contains([]string{"longer", "effect", "meaning", "impact", "bearing"}, p.word(i+1)) && !p.says(i+1, "defined", "meaning"):
			restricts = true
		case o.Strength == May && p.Bound(i) == AtLeast:
			// Leave to have more sets no bound.
		case p.Bound(i) != Exactly && (i >= o.At || i <= subject+1), word == "exactly" && p.At(i+1).Is(Number):
			isBounded = true
		}
	}
	if r.Kind != graph.Invariant && (r.Negated || restricts || isBounded) {
		r.Kind = graph.Constraint
	}
	// "May only" and "no one may" leave no choice.
	if o.Strength == May && !o.IsKeyword && (r.Negated || restricts) {
		r.Strength = Must
	}
	return r
}
