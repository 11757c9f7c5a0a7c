package english

import "strings"

// A sentence with more parts or a longer subject than this stays whole, which bounds what is repeated.
const mostParts, longestSubject = 12, 400

// span returns the text of a range of tokens, with the backticks and quotes around it.
func (p Phrase) span(from, to int) string {
	start, end := 0, len(p.Text)
	if from > 0 {
		start = int(p.Tokens[from-1].End)
		start += max(strings.IndexByte(p.Text[start:p.Tokens[from].Start], ' '), 0)
	}
	if to < len(p.Tokens) {
		if end = int(p.Tokens[to].Start); to > 0 {
			if space := strings.LastIndexByte(p.Text[p.Tokens[to-1].End:end], ' '); space >= 0 {
				end = int(p.Tokens[to-1].End) + space
			}
		}
	}
	return strings.TrimSpace(p.Text[start:max(start, end)])
}

func join(a, b string) string {
	if a == "" {
		return b
	}
	return a + " " + b
}

// Parts splits a compound obligation, giving each part its subject. It returns nil for a simple sentence.
// Alternatives, which "or" joins, stay together.
func (p Phrase) Parts() (parts []string) {
	first := p.find(0, len(p.Tokens), Modal)
	for first >= 0 && !p.Tokens[first].IsUpper && p.isSubordinate(first) {
		first = p.find(first+1, len(p.Tokens), Modal)
	}
	if first < 0 || len(p.Text) > 8*longestSubject || p.NamesKeywords() {
		return nil
	}
	if verb := p.MainVerb(); verb > 0 && verb < first && p.word(first-1) == "and" {
		first = verb
	}
	// The part in hand is carried, then the tokens from start on.
	carried, start, modal := "", 0, first
	subject, condition := p.span(0, first), ""
	if clause := p.MainClause(); clause > 0 && clause <= first {
		condition = p.span(0, clause)
	}
	for i := first + 2; i < len(p.Tokens)-2; i++ {
		word := p.word(i)
		if p.Tokens[i].Aside || word != "and" && word != "but" && word != ";" && word != "," {
			continue
		}
		next := i + 1
		for word := p.word(next); word == "and" || word == "but" || word == "also"; word = p.word(next) {
			next++
		}
		var carry string
		switch own := p.ownModal(i, next); {
		case p.At(next).Is(Modal) && p.find(modal+1, i, Modal) < 0 && (p.At(next).IsUpper || p.find(modal, i, Relative) < 0 || p.word(i) == ","):
			carry, modal = subject, next
		case own > 0:
			if word != ";" && !p.At(next).Is(Subordinator) {
				carry = condition
			}
			subject, modal = join(carry, p.span(next, own)), own
		case p.continuesVerbs(modal, i, next):
			carry = join(subject, p.span(modal, modal+1))
		default:
			continue
		}
		parts = append(parts, strings.TrimRight(join(carried, p.span(start, i)), ",; ")+".")
		if carried, start, i = carry, next, max(next, modal); len(parts) >= mostParts || len(carry) > longestSubject {
			return nil
		}
	}
	if parts == nil {
		return nil
	}
	return append(parts, join(carried, p.span(start, len(p.Tokens))))
}

// PartsStandAlone reports whether each of the [Phrase.Parts] of a sentence is true without the others. It is
// in doubt where a later part has a condition, which may govern the earlier ones too, or points back to them.
func (p Phrase) PartsStandAlone(parts []Phrase) bool {
	opening := p.MainClause()
	if opening == 0 && p.At(0).Is(Subordinator) {
		return false
	}
	for i := opening; i < len(p.Tokens); i++ {
		word := p.word(i)
		isDash := word == "—" || word == "–" || word == ":" || word == "-" && p.Tokens[i].Start > p.At(i-1).End
		isCondition := p.Tokens[i].Is(Subordinator) && word != "where" || word == "otherwise" || word == "provided"
		if !p.Tokens[i].Aside && (isDash || isCondition) {
			return false
		}
	}
	for _, part := range parts[1:] {
		for i := part.MainClause(); i < len(part.Tokens); i++ {
			switch part.word(i) {
			case "it", "them", "they", "this", "these", "those", "such", "so", "then", "instead":
				return false
			}
		}
	}
	last := parts[len(parts)-1]
	modal := last.find(last.MainClause(), len(last.Tokens), Modal)
	return last.find(max(modal, last.MainClause()), len(last.Tokens), Subordinator) < 0
}

// ownModal returns the modal of a full clause that starts after a conjunction, or -1.
func (p Phrase) ownModal(conjunction, start int) int {
	const longest = 10
	modal := p.find(start+1, start+longest, Modal)
	isJoined := p.word(conjunction) == ";" || start > conjunction+1 || p.word(conjunction) != "," && (p.At(start).Is(Determiner|Pronoun) || p.At(modal).IsUpper)
	if modal < 0 || !isJoined || p.obligationAt(modal).IsWeak && p.word(conjunction) != ";" && p.word(modal) != "may" {
		return -1
	}
	for i := start; i < modal; i++ {
		if word := p.word(i); !p.Tokens[i].Aside && (p.Tokens[i].Is(Relative|Subordinator|Copula) || word == "and" || word == "but" || word == "or" || word == "," || word == ";") {
			return -1
		}
	}
	return modal
}

// continuesVerbs reports whether a second verb shares a modal, as in "must check the token and log the result".
// A negation or a condition may bear on both verbs, and so keeps them together.
func (p Phrase) continuesVerbs(modal, conjunction, verb int) bool {
	if !p.At(modal).Is(Modal) || p.At(modal).Is(Negation) || !p.At(modal+1).Is(Verb) || conjunction < modal+3 || p.At(conjunction-1).Is(Verb) && p.word(conjunction-2) == "," ||
		!p.At(verb).Is(Verb) || !p.At(verb+1).Is(Determiner) || p.word(conjunction) == "but" || p.find(modal, len(p.Tokens), Subordinator|Relative) >= 0 {
		return false
	}
	for i := modal; i < len(p.Tokens); i++ {
		if p.word(i) == "or" || p.word(i) == "to" && p.At(i+1).Is(Verb) && i < conjunction {
			return false
		}
	}
	return true
}

// IsOpen reports whether a lead-in breaks off, so that it says nothing without its list.
func (p Phrase) IsOpen() bool {
	last := len(p.Tokens) - 1
	if p.word(last) == ":" {
		last--
	}
	word := p.word(last)
	return p.At(last).Is(Modal|Preposition|Subordinator|Copula|Relative) || word == "not" || word == "be" || word == "either" || word == "never" || word == "always" ||
		p.At(last).Is(Verb|Adverb) && (p.At(last-1).Is(Modal) || p.word(last-1) == "not")
}

// OffersChoice reports whether a lead-in's items are alternatives, of which none is asked for alone.
func (p Phrase) OffersChoice() bool {
	for i := range p.Tokens {
		if p.word(i) == "either" || p.says(i, "one", "of") || p.says(i, "or", "more", "of") {
			return true
		}
	}
	return false
}

// LacksSubject reports whether the sentence starts with its obligation, as in "MUST be unique".
func (p Phrase) LacksSubject() bool {
	o, ok := p.Obligation()
	return ok && o.At == p.MainClause() && (p.At(o.At).Is(Modal) || p.At(o.At+1).Word == nothing.Word || p.At(o.At+1).Is(Mark|Subordinator))
}
