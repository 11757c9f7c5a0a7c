package english

import (
	"slices"
	"strings"
)

// Strengths of an obligation.
const (
	Must   = "must"
	Should = "should"
	May    = "may"
)

// Obligation is the words that make a sentence a rule.
type Obligation struct {
	// At and End are the range of its tokens.
	At, End  int
	Strength string
	Negated  bool
	// IsKeyword is set for the capitals of RFC 2119.
	IsKeyword bool
	// IsWeak is set for words such as "can" and "will", which often only describe.
	IsWeak bool
}

// obligationAt returns the obligation that starts at a token. Its Strength is empty if none does.
func (p Phrase) obligationAt(i int) Obligation {
	t := p.Tokens[i]
	o := Obligation{At: i, End: i + 1, IsKeyword: t.IsUpper}
	if t.Code || t.Quoted && !p.isInLongQuote(i) || t.IsUpper && p.isMentioned(i) {
		return o
	}
	before := i - 1
	for p.At(before).Is(Adverb) {
		before--
	}
	isPredicate := p.At(before).Is(Copula) || p.word(before) == "it's"
	isDenied := p.At(i-1).Is(Negation) && p.word(i-1) != "no" || p.says(i-2, "not", "necessarily")
	switch t.Lower {
	case "must", "shall", "mustn't", "shan't":
		o.Strength = Must
	case "should", "shouldn't", "ought":
		// "Should the disk fill, ..." is a condition.
		if i > 0 || t.IsUpper || !p.At(1).Is(Determiner) {
			o.Strength = Should
		}
	case "may":
		if t.IsUpper || i == 0 || p.Text[t.Start] == 'm' {
			o.Strength, o.IsWeak = May, !t.IsUpper
		}
	case "can":
		o.Strength, o.IsWeak, o.IsKeyword = May, true, false
	case "cannot", "can't", "will", "won't":
		o.Strength, o.IsWeak, o.IsKeyword = Must, true, false
	case "has", "have", "need", "needs":
		if o.IsKeyword = false; p.word(i+1) == "to" && !p.At(i-1).Is(Determiner|Modal) {
			if o.Strength, o.End = Must, i+2; isDenied {
				o.Strength, o.IsWeak = May, true
			}
		} else if p.says(i, "need", "not") {
			o.Strength, o.End, o.IsWeak = May, i+2, true
		}
		return o
	case "important", "essential":
		if o.IsKeyword = false; isPredicate && !isDenied && p.word(i+1) == "that" {
			o.Strength = Should
		}
		return o
	case "free", "unacceptable", "responsibility":
		// "Is free to", "is unacceptable to", "is the responsibility of", "is your responsibility to".
		switch o.IsKeyword = false; {
		case t.Lower == "responsibility":
			if p.At(i-1).Is(Determiner) && p.At(i-2).Is(Copula) && p.word(i-1) != "a" && p.word(i-1) != "no" {
				o.Strength = Must
			}
		case !isPredicate || isDenied || p.word(i+1) != "to":
		case t.Lower == "free":
			o.Strength = May
		default:
			o.Strength, o.Negated = Must, true
		}
		return o
	case "recommends":
		if o.IsKeyword = false; p.word(i+1) == "that" {
			o.Strength = Should
		}
		return o
	case "required", "mandatory", "recommended", "encouraged", "optional", "allowed", "permitted", "able", "forbidden", "prohibited", "disallowed", "discouraged":
		if !t.IsUpper && !isPredicate {
			return o
		}
		o.IsWeak = t.Lower == "able"
		return p.adjective(o, isDenied)
	default:
		return o
	}
	if o.Negated = t.Class&Negation != 0; p.word(i+1) == "not" && p.word(i+2) != "only" {
		o.Negated, o.End = true, i+2
	}
	if o.Strength == May && (o.Negated || p.word(o.End) == "never") && !o.IsKeyword {
		o.Strength = Must
	}
	return o
}

func (p Phrase) adjective(o Obligation, isDenied bool) Obligation {
	switch p.Tokens[o.At].Lower {
	case "required", "mandatory":
		if o.Strength = Must; isDenied {
			o.Strength = May
		}
	case "recommended", "encouraged":
		o.Strength, o.Negated = Should, isDenied
	case "discouraged":
		o.Strength, o.Negated = Should, true
	case "forbidden", "prohibited", "disallowed":
		o.Strength, o.Negated = Must, true
	default:
		if o.Strength = May; isDenied {
			o.Strength, o.Negated = Must, p.Tokens[o.At].Lower != "optional"
		}
	}
	return o
}

// isMentioned reports whether a key word is spoken of, as in "the word MUST" and "the meaning of OPTIONAL".
func (p Phrase) isMentioned(i int) bool {
	next := p.At(i + 1)
	if next.Lower == "not" {
		next = p.At(i + 2)
	}
	switch p.At(i - 1).Single {
	case "word", "keyword", "term":
		// Not "the term MUST be short".
		return p.word(i-2) == "the" && (next.Is(Copula|VerbS) || next.Lower == "means" || next.Lower == ".")
	case "of":
		return slices.Contains([]string{"definition", "meaning", "sense", "use"}, p.At(i-2).Single) && (next.Lower == "" || next.Is(Mark|Copula|Preposition))
	}
	return false
}

// isInLongQuote tells a rule that is quoted whole from a key word that is only named.
func (p Phrase) isInLongQuote(i int) bool {
	isProse := func(t Token) bool { return t.Quoted && !t.IsUpper && t.Class&Mark == 0 }
	return p.Tokens[i].IsUpper && isProse(p.At(i-1)) && (isProse(p.At(i+1)) || isProse(p.At(i+2)))
}

// isSubordinate reports whether a token stands in a condition, a relative clause or brackets.
func (p Phrase) isSubordinate(i int) bool {
	const reach = 24
	if p.Tokens[i].Aside {
		return true
	}
	for k := i - 1; k >= max(0, i-reach); k-- {
		switch t := p.Tokens[k]; {
		case t.Aside:
		case t.Is(Relative) && t.Lower == "that" && p.At(k-1).Is(Preposition) && p.At(k+1).IsTopic(), t.Is(Subordinator) && p.At(k-1).Is(Article):
			// "To that room" and "a before hook" open no clause.
		case t.Is(Mark) && t.Lower != "/", t.Is(Copula | Modal), p.word(k) == "then":
			return false
		case t.Is(VerbS|Participle) && k < i-1 && p.At(k-1).Is(Relative), t.Is(Verb) && p.At(k-1).Is(Relative):
			// That clause has its verb already.
			return false
		case t.Is(Relative):
			return !p.says(k-1, "note", "that") && k > 0
		case t.Is(Subordinator):
			// A condition at the start may lack its comma.
			return k > 0 || p.find(1, i, VerbS|Participle) < 0
		}
	}
	return false
}

// Obligation returns the sentence's main obligation, if it has one.
func (p Phrase) Obligation() (best Obligation, ok bool) {
	bestRank := 0
	for i := range p.Tokens {
		if p.Tokens[i].Class&(Modal|obliging) == 0 {
			continue
		}
		o := p.obligationAt(i)
		if o.Strength == "" {
			continue
		}
		rank := 1
		switch isSubordinate := p.isSubordinate(i); {
		case o.IsKeyword && p.Tokens[i].Class&Modal != 0 && !isSubordinate:
			rank = 6
		case o.IsKeyword && p.Tokens[i].Class&Modal != 0:
			rank = 5
		case o.IsKeyword:
			rank = 4
		case isSubordinate && (o.IsWeak || o.Strength != Must || p.Tokens[i].Class&Modal == 0):
			continue
		case isSubordinate:
		case !o.IsWeak:
			rank = 3
		default:
			rank = 2
		}
		if rank > bestRank {
			best, bestRank = o, rank
		}
	}
	return best, bestRank > 0
}

// NamesKeywords reports whether the sentence is the notice that explains the words of RFC 2119.
func (p Phrase) NamesKeywords() bool {
	count, explains := 0, false
	for _, t := range p.Tokens {
		if t.IsUpper && t.Class&Modal != 0 {
			count++
		}
		explains = explains || t.Lower == "interpreted" || t.Lower == "2119" || t.Lower == "rfc2119" || t.Single == "keyword"
	}
	return explains && count >= 3
}

// MainVerb returns the first finite verb of the main clause, or -1.
func (p Phrase) MainVerb() int {
	start := p.MainClause()
	for i := start + 1; i < len(p.Tokens); i++ {
		t, before := p.Tokens[i], p.At(i-1)
		isAfterNoun := !before.Is(Determiner|Preposition|Number) || before.Is(Pronoun) && i == start+1
		isPlural := before.Single != before.Lower && before.Lower[len(before.Lower)-2] != '\'' || before.Is(Pronoun|Adverb) ||
			before.Code && p.word(start) != "a" && p.word(start) != "an"
		switch {
		case t.Aside:
		case t.Is(Copula | Modal), isAfterNoun && !p.At(i+1).Is(Copula|Modal) && p.word(i+1) != "of" && (t.Is(VerbS) || t.Is(Verb) && isPlural), t.Single == "consist":
			if !p.isSubordinate(i) {
				return i
			}
		}
	}
	return p.unknownVerb(start)
}

// unknownVerb finds a verb by its place and ending: "the viewer highlights new rows", "admins moderate each room".
func (p Phrase) unknownVerb(start int) int {
	isPlural := func(t Token) bool { return t.Single != t.Lower && !strings.Contains(t.Lower, "'") }
	first := start
	if p.At(first).Is(Determiner) {
		first++
	}
	for i := first + 1; i < min(first+4, len(p.Tokens)-1) && p.At(i-1).IsTopic() && p.At(i).IsTopic() && !p.At(i).Code; i++ {
		t, next := p.Tokens[i], p.Tokens[i+1]
		takesObject := next.Is(Determiner|Number) && !next.Aside
		if isPlural(p.At(i-1)) && !isPlural(t) && !t.Is(Participle) && !strings.HasSuffix(t.Lower, "ing") && takesObject ||
			!isPlural(p.At(i-1)) && isPlural(t) && (takesObject || first > start && next.IsTopic() && !next.Is(Participle)) {
			return i
		}
	}
	return -1
}

// MainClause returns the first token after an opening condition or adverb.
func (p Phrase) MainClause() int {
	if p.says(0, "that", "is", "to", "say", ",") {
		return 5
	}
	if !p.At(0).Is(Subordinator|Preposition|Adverb) && p.word(0) != "given" {
		return 0
	}
	start := 0
	for i, t := range p.Tokens {
		if t.Aside {
			continue
		}
		if start > 0 && t.Is(Modal|Copula) {
			break
		}
		if word := p.word(i); word == "," && start == 0 || word == ":" && start == 0 || word == "then" && i > 0 {
			start = i + 1
		}
	}
	return start
}

// PointsBack reports whether the sentence needs the one before it to be understood.
func (p Phrase) PointsBack() bool {
	first := p.MainClause()
	switch p.word(0) {
	case "otherwise", "instead":
		return true
	}
	switch p.word(first) {
	case "it":
		// Not the empty subject of "it is possible to".
		return !p.At(first+1).Is(Copula) || p.At(first+2).Is(Participle) && !p.At(first+2).Is(Common)
	case "this":
		return !p.isAboutDocument()
	case "they", "these", "those", "such", "its", "their":
		return true
	}
	return false
}

func (p Phrase) isAboutDocument() bool {
	for i := range min(len(p.Tokens), 6) {
		if word := p.word(i); word == "this" || word == "following" {
			switch p.At(i + 1).Single {
			case "document", "doc", "specification", "spec", "section", "chapter", "page", "guide", "table", "diagram", "example", "proposal", "appendix":
				return true
			}
		}
	}
	return false
}
