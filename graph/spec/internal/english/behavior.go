package english

// statesBehavior reports whether a sentence with no key word, in a document that has them, still says what
// happens or what to do. verb is its main verb or weak modal.
func (p Phrase) statesBehavior(verb int, isOrder bool) bool {
	if verb < 0 || p.comments(verb) {
		return false
	}
	// action is the verb that carries the meaning, after any modal, "do" or "be".
	action, isLinked := verb, false
	for t := p.At(action); t.Is(Modal|Copula|Negation|Adverb) || t.Lower == "be" || (t.Lower == "do" || t.Lower == "does") && p.word(action+1) == "not"; t = p.At(action) {
		isLinked = isLinked || t.Is(Copula) || t.Lower == "be"
		action++
	}
	t, modal := p.At(action), p.word(verb)
	isConditional, isDescriptive := p.isConditional(), describing[t.Root]
	switch {
	case isOrder:
		return !isDescriptive
	case p.namesDefault(verb):
		return true
	case t.Is(Opinion):
		return false
	case modal == "will", modal == "won't":
		return isConditional || !isDescriptive || reporting[t.Root]
	case p.says(verb, "need", "not"), p.word(verb+1) == "to" && (p.word(verb-1) == "not" || p.says(verb-2, "not", "necessarily")):
		return true
	case t.Lower == "reads" && !isLinked, p.At(verb).Is(Copula) && p.says(action, "determined", "by"):
		return true
	case p.At(verb).Is(Copula) && (p.word(0) == "each" || p.word(0) == "every"):
		return true
	case modal == "may" && t.Lower == "used", isConditional && t.Lower == "used":
		return true
	case isDescriptive:
		return false
	case isLinked:
		return t.Is(Participle) || t.Lower == "able" || isConditional && p.At(0).Is(Subordinator)
	}
	return isConditional || p.At(verb).Is(Modal) || t.Is(Verb|VerbS) && t.Single != "include"
}

// advises reports whether a sentence under an informative heading still tells someone what to do or allows an action.
func (p Phrase) advises(o Obligation) bool {
	if p.isSubordinate(o.At) || p.comments(o.At) {
		return false
	}
	if o.IsWeak {
		return p.word(o.At) == "may" && p.word(o.End) != "be" && p.word(o.End) != "consist" && p.statesBehavior(o.At, false)
	}
	return !p.At(o.At).Is(Participle) && !describing[p.At(o.End).Root]
}

// describing holds the roots of verbs that tell what a thing is for, or where to read of it, and not what it does.
var describing = roots(`allow enable permit provide offer help serve support expose define describe specify document explain illustrate show list
	discuss mean indicate represent identify cover use used need require want wish encounter behave cause result vary differ depend lead
	find found see view consider note refer read design intend base group know known come work exist become look seem apply add determine introduce`)

// reporting holds those of them that promise a result after "will".
var reporting = roots("indicate identify specify list show provide expose result use")

// isConditional reports whether the sentence ties a result to a condition or an event.
func (p Phrase) isConditional() bool {
	switch p.word(0) {
	case "once", "after", "before", "upon", "otherwise":
		return true
	}
	for i, t := range p.Tokens {
		if t.Is(Subordinator) && !t.Aside && (t.Lower == "if" || t.Lower == "when" || t.Lower == "whenever" || t.Lower == "unless" || t.Lower == "until") {
			return !p.At(i - 1).Is(Preposition)
		}
	}
	return false
}

func (p Phrase) namesDefault(verb int) bool {
	for i := range p.Tokens {
		if p.says(i, "by", "default") || p.says(i, "defaults", "to") {
			return true
		}
	}
	return p.At(verb).Is(Copula) && (p.word(verb-1) == "default" || p.word(verb-2) == "default")
}

// comments reports whether the sentence is a note, gives a reason, guesses, or speaks of what is usual.
func (p Phrase) comments(verb int) bool {
	start := p.MainClause()
	switch p.word(start) {
	case "many", "most", "some", "certain", "several", "such", "there", "not", "nothing", "we", "please":
		return true
	case "this", "that":
		if verb == start+1 {
			return true
		}
	}
	switch p.word(0) {
	case "while", "although", "though", "since", "by", "especially", "unlike":
		return p.word(1) != "default"
	}
	for i, t := range p.Tokens {
		switch word := p.word(i); {
		case t.Aside:
		case p.isHedge(i) && word != "was" && word != "were", i < verb && t.Is(Opinion) && p.find(i-2, i, Copula) >= 0, word == "because", word == "example",
			i < 3 && (t.Single == "note" || word == "fact" || word == "many" || word == "most" || word == "effect"):
			return true
		}
	}
	return false
}

// limitsValues reports whether the sentence says which values are allowed, as in "valid values are positive".
func (p Phrase) limitsValues(verb int) bool {
	switch p.word(verb - 2) {
	case "valid", "allowed", "permitted", "legal", "acceptable":
		return p.At(verb-1).Single == "value" && p.At(verb).Is(Copula)
	}
	return false
}
