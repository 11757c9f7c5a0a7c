package english

import "slices"

// Side says how a number limits a value.
type Side uint8

// Sides.
const (
	Exactly Side = iota
	AtMost
	AtLeast
	Between
)

// Bound returns the limit that the word at i sets on a number nearby.
func (p Phrase) Bound(i int) Side {
	counts := func(reach int) bool {
		for k := i + 1; k <= i+reach; k++ {
			if p.At(k).Class&Number != 0 {
				return true
			}
		}
		return false
	}
	side, holds := AtMost, false
	switch word := p.word(i); word {
	case "most":
		holds = p.word(i-1) == "at"
	case "least":
		side, holds = AtLeast, p.word(i-1) == "at" && counts(2)
	case "maximum", "max", "limit", "limits", "rate-limit", "rate-limits", "rate-limited", "caps":
		// "This limit" was set elsewhere.
		holds = counts(7) && !slices.Contains([]string{"this", "that", "these", "those", "such"}, p.word(i-1))
	case "minimum", "min":
		side, holds = AtLeast, counts(7)
	case "limited", "restricted", "capped":
		holds = p.word(i+1) == "to" || p.word(i+1) == "at"
	case "within", "under", "below", "<", "≤":
		holds = counts(2)
	case "up":
		holds = p.word(i+1) == "to" && counts(2)
	case "less", "fewer", "shorter", "smaller", "lower":
		holds = p.word(i+1) == "than" && counts(5) || p.isOrEqual(i) || p.word(i-1) == "or" && p.find(i-3, i, Number) >= 0
	case "more", "greater", "longer", "larger", "higher", "later":
		side, holds = AtLeast, p.word(i+1) == "than" && counts(5) || p.isOrEqual(i)
		if p.word(i-1) == "no" {
			side = AtMost
		}
	case "exceed", "exceeds", "above", ">", "≥":
		side, holds = AtLeast, counts(2) && p.word(i-1) != "-"
	case "between", "range":
		side, holds = Between, counts(2)
	}
	if !holds {
		return Exactly
	}
	return side
}

func (p Phrase) isOrEqual(i int) bool {
	return p.says(i+1, "or", "equal") || p.says(i+1, "than", "or", "equal")
}

// IsLimit reports whether a column's name and a cell, or the cell alone, start by setting a bound.
func (p Phrase) IsLimit() bool {
	for i := range min(len(p.Tokens), 5) {
		if p.Bound(i) != Exactly {
			return true
		}
	}
	return false
}

// closesSet reports whether the predicate at i lists all that its subject may be: values, characters or a pattern.
func (p Phrase) closesSet(i int) bool {
	for p.At(i).Is(Adverb) {
		i++
	}
	names := func(nouns ...string) bool {
		const reach = 8
		return slices.ContainsFunc(p.Tokens[i:min(i+reach, len(p.Tokens))], func(t Token) bool { return !t.Code && slices.Contains(nouns, t.Single) })
	}
	switch p.word(i) {
	case "be":
		if p.says(i+1, "one", "of") || p.says(i+1, "of", "one", "of") {
			return true
		}
		return (p.says(i+1, "composed", "of") || p.says(i+1, "made", "up", "of")) && names(characters...)
	case "consist", "comprise":
		return names(characters...)
	case "match":
		return names("regex", "regexp", "pattern") || names("regular") && names("expression")
	}
	return false
}

var characters = []string{"character", "letter", "digit", "alphanumeric", "ascii"}
