package english

import (
	"slices"
	"strings"
)

const longestTerm = 5

// byRole is the confidence of a definition that only says what a thing is for.
const byRole = 0.55

var unquote = strings.NewReplacer("`", "", `"`, "", "“", "", "”", "")

// term returns the tokens of a range as a name, or "" if they are more than a short noun phrase.
func (p Phrase) term(from, to int) string {
	if p.At(from).Is(Article) {
		from++
	}
	if p.says(from, "term") && to > from+1 {
		from++
	}
	for i := from; i < to; i++ {
		if p.Tokens[i].Aside {
			to = i
		}
	}
	if to <= from || to-from > longestTerm || p.Tokens[from].Is(Number) {
		return ""
	}
	for i := from; i < to; i++ {
		if p.Tokens[i].Is(Common) && (p.word(i) != "of" || i == from) {
			return ""
		}
	}
	return unquote.Replace(p.Text[p.Tokens[from].Start:p.Tokens[to-1].End])
}

// AsTerm returns the whole phrase as a name, without a section number or brackets, or "" if it is not one.
func (p Phrase) AsTerm() string {
	from, to := 0, len(p.Tokens)
	for p.At(from).Is(Number | Mark) {
		from++
	}
	for to > from && (p.Tokens[to-1].Is(Mark) || p.Tokens[to-1].Aside) {
		to--
	}
	if to == from || to-from > longestTerm+2 || p.find(from, to, Copula|Modal|Relative|Pronoun) >= 0 {
		return ""
	}
	return strings.ReplaceAll(p.Text[p.Tokens[from].Start:p.Tokens[to-1].End], "`", "")
}

// definedTerm returns the term that the sentence's own wording defines, or "".
func (p Phrase) definedTerm(s Setting) (term string, confidence float64) {
	start := p.MainClause()
	if p.At(0).Is(Subordinator) {
		return "", 0
	}
	if p.says(0, "here", ",") {
		start = 2
	}
	if term = p.quotedTerm(); term != "" {
		return term, 0.7
	}
	for i := start + 1; i < min(len(p.Tokens), start+longestTerm+10); i++ {
		t := p.Tokens[i]
		switch word := p.word(i); {
		case t.Aside:
		case word == "means" && p.word(i+1) != "of", word == "denotes", p.says(i, "refers", "to"), p.says(i, "refer", "to"), p.says(i, "stands", "for"),
			t.Is(Copula) && p.says(i+1, "defined", "as"), p.says(i, "shall", "mean"):
			return p.term(start, i), 0.9
		case word == "represents", word == "represent":
			return p.term(start, i), 0.6
		case p.At(i-1).Quoted && (p.says(i, "consists", "of") || p.says(i, "is", "one") && p.At(i+2).Is(Relative|Subordinator)):
			return p.term(start, i), 0.8
		case s.IsFormal && s.Cue != Informative && p.givesRole(start, i):
			return p.roleName(start, i), byRole
		case s.IsFormal && p.says(i, "uniquely", "identifies"):
			return p.roleName(start, i), byRole
		case word == "is" || word == "are":
			if term = p.term(start, i); term != "" && p.namesClass(start, i, s) {
				if s.IsFormal && s.Cue != Glossary && p.says(i, "are", "the") && !p.At(i-1).Code && !p.At(i-1).Quoted {
					// Such a passing account must not displace the glossary's.
					return term, byRole
				}
				return term, 0.8
			}
			return p.calledTerm(), 0.7
		}
	}
	return p.calledTerm(), 0.7
}

// quotedTerm returns the name in `The "size" of a frame is ...` and `We call this a "burst"`.
func (p Phrase) quotedTerm() string {
	isCalled := p.says(0, "we", "call")
	if !isCalled && (p.word(0) != "the" || !p.At(1).Quoted) {
		return ""
	}
	from := slices.IndexFunc(p.Tokens, func(t Token) bool { return t.Quoted })
	to := from
	for p.At(to).Quoted && p.At(to).Class&Mark == 0 {
		to++
	}
	verb := p.find(to, to+longestTerm, Copula)
	if to == from || to-from > longestTerm || !isCalled && (p.word(to) != "of" || verb < 0 || !p.At(verb+1).Is(Determiner)) {
		return ""
	}
	return p.Text[p.Tokens[from].Start:p.Tokens[to-1].End]
}

// givesRole reports whether the verb at i says what its subject is for, as in "`ttl` specifies the lifetime".
func (p Phrase) givesRole(start, i int) bool {
	switch p.word(i) {
	case "is":
		return p.word(i+1) == "for" || p.word(start) == "a" && p.says(i+1, "responsible", "for")
	case "defines", "provides", "exposes", "offers":
		at := i + 1
		if p.At(at).Is(Article) || p.word(at) == "further" {
			at++
		}
		noun, next := p.word(at), p.word(at+1)
		return (noun == "means" || noun == "mechanism" || noun == "way") && (next == "of" || next == "for" || next == "to")
	case "identifies", "indicates", "specifies":
		return p.At(i-1).Code || p.At(start).Is(Article) && p.word(start) != "the"
	}
	return false
}

// roleName returns the name in a subject: its code, as in "the hub's `stop` function", or else all of it.
func (p Phrase) roleName(start, verb int) string {
	from := verb - 1
	for from > start && p.At(from-1).Code {
		from--
	}
	if from < verb-1 && !p.At(verb-1).Code && verb-start <= longestTerm+2 && p.find(start+1, from, Common) < 0 {
		return unquote.Replace(p.Text[p.Tokens[from].Start:p.Tokens[verb-2].End])
	}
	return p.term(start, verb)
}

// glosses reports whether the obligation only describes a name, as in "`<n>` is the size the hub should use".
func (p Phrase) glosses(o Obligation) bool {
	copula := p.find(0, o.At, Copula)
	return copula > 0 && !p.At(0).Is(Subordinator) && p.At(copula-1).Code && p.word(copula+1) == "the" && p.At(o.At).Is(Modal) &&
		p.find(copula+2, o.At, Article) >= 0 && p.find(copula, o.At, Mark|Subordinator) < 0 &&
		!slices.ContainsFunc(p.Tokens[copula:o.At], func(t Token) bool { return t.Lower == "and" || t.Lower == "but" || t.Lower == "so" })
}

// SaysMoreOf reports whether a later sentence of a glossary's entry says more of what the term is.
func (p Phrase) SaysMoreOf(term Phrase) bool {
	verb := p.MainVerb()
	if verb < 1 || verb > longestTerm || p.explains() || p.comments(verb) || p.At(verb).Is(Modal) && p.word(verb) != "will" {
		return false
	}
	switch p.word(verb + 1) {
	case "defined", "described", "specified", "explained", "listed":
		// It only says where to read on.
		return false
	}
	return verb == 1 && (p.word(0) == "it" || p.word(0) == "they") ||
		p.At(verb-1).Single == term.At(len(term.Tokens)-1).Single && p.find(0, verb, Preposition|Mark) < 0
}

// namesClass tells "a task is a unit of work" from "the default is the first one" and "speed is a concern".
func (p Phrase) namesClass(start, copula int, s Setting) bool {
	subject, next := p.At(copula-1), p.At(copula+1)
	isMarked := subject.Quoted || subject.Code || s.Cue == Glossary
	switch subject.Single {
	case "goal", "purpose", "aim", "reason", "result", "problem", "example", "default", "idea", "exception", "intent", "intention", "following":
		return false
	}
	isExplained := len(p.Tokens)-copula > 4
	switch {
	case next.Is(Negation | Participle | Adverb | Preposition | Number), p.word(copula+2) == "same":
		return false
	case next.Is(Article) && p.At(copula+2).Is(Opinion) && !isMarked && (p.word(start) == "the" || !p.At(start).Is(Article) && s.IsFormal):
		return false
	case p.says(copula, "are", "the") && start == copula-1 && subject.Single != subject.Lower:
		// "Relays are the link between hubs", but not "Relays are the best choice".
		return isExplained && !p.At(copula+2).Is(Opinion|Common) && p.find(copula+3, copula+6, Relative|Preposition) >= 0
	case p.word(copula) == "are":
		return isMarked && isExplained || !next.Is(Common) && p.word(start) != "the" && p.At(copula+1).Single != next.Lower && p.At(copula+2).Is(Relative|Preposition)
	case p.At(start).Is(Article) && p.word(start) != "the":
		return next.Is(Determiner|Relative) || strings.HasPrefix(next.Lower, "some") || strings.HasPrefix(next.Lower, "any")
	case p.word(start) == "the":
		return next.Is(Article) && isExplained && (isMarked || p.find(copula, len(p.Tokens), Relative|Preposition) >= 0)
	}
	return next.Is(Article) && (isExplained || isMarked)
}

// calledTerm returns the name at the end of "... is called a lease".
func (p Phrase) calledTerm() string {
	end := len(p.Tokens)
	for p.At(end - 1).Is(Mark) {
		end--
	}
	for i := max(1, end-longestTerm-8); i < end; i++ {
		switch {
		case !p.At(i - 1).Is(Copula):
		case p.says(i, "called"), p.says(i, "termed"):
			if t := p.At(i + 1); t.Is(Article) || t.Quoted {
				return p.term(i+1, end)
			}
		case p.says(i, "known", "as"):
			return p.term(i+2, end)
		case p.says(i, "referred", "to", "as"):
			if stop := p.find(i+4, end, Preposition); stop >= 0 && p.word(stop) != "of" {
				end = stop
			}
			return p.term(i+3, end)
		}
	}
	return ""
}

// Caption splits "Term: text" and "Term — text". It returns the offsets of the end of the term and the start of the text.
func Caption(text string) (end, rest int) {
	const longest = 60
	for i := 1; i < min(len(text), longest); i++ {
		for _, separator := range [...]string{": ", " - ", " – ", " — ", "—", " -- "} {
			if text[i] == separator[0] && strings.HasPrefix(text[i:], separator) && strings.Count(text[:i], "`")%2 == 0 {
				return i, i + len(separator)
			}
		}
	}
	return 0, 0
}

// IsRemark reports whether a caption names the sort of text that follows, and not a thing.
func (p Phrase) IsRemark() bool {
	switch p.At(0).Single {
	case "note", "warning", "tip", "important", "caution", "example", "rationale", "description", "status", "see", "type", "default", "e.g", "constraint", "summary", "goal", "why":
		return p.Words() == 1
	}
	return p.At(0).Is(Common)
}

// NamesDescription reports whether a column's name or a caption announces what a thing is.
func (p Phrase) NamesDescription() bool {
	switch p.At(len(p.Tokens) - 1).Single {
	case "description", "meaning", "definition", "purpose", "explanation", "semantic", "type":
		return len(p.Tokens) <= 2
	}
	return p.says(0, "what", "it")
}

// NamesRecord reports whether a column's name or a caption belongs to a citation or a history.
func (p Phrase) NamesRecord() bool {
	switch p.At(0).Single {
	case "title", "author", "date", "revision", "version", "owner", "editor", "reviewer", "created", "updated", "contact", "example":
		return len(p.Tokens) == 1 && !p.Tokens[0].Code
	}
	return false
}

// IntroducesExample reports whether what follows the sentence is only an illustration.
func (p Phrase) IntroducesExample() bool {
	return strings.HasSuffix(p.Text, ":") && slices.ContainsFunc(p.Tokens, func(t Token) bool { return t.Single == "example" || t.Lower == "e.g" || t.Lower == "instance" })
}

// Subject returns the sentence's subject if that is short enough to be a term, or "".
func (p Phrase) Subject() string { return p.term(p.MainClause(), p.MainVerb()) }
