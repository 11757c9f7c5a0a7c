// Package meaning judges whether two wordings of a statement say the same.
//
// Both are first spelt one way: "shall" as "must", "can't" as "can not", "five secs" as "5 second", and without
// "the". If they are then equal, the change is known to be harmless. Any other change counts, and is named where
// the words allow:
//
//	The gate shall wait five secs.   The gate must wait 5 seconds.   harmless
//	The gate must wait 5 seconds.    The gate must wait 5 minutes.   Number
//	The gate must accept the code.   The gate must reject the code.  Wording
package meaning

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Aspect is a way in which a statement changed.
type Aspect string

// The aspects, in the order in which [Compare] gives them.
const (
	Strength Aspect = "strength"
	// Number covers a number's unit, and the side that it bounds.
	Number   Aspect = "number"
	Negation Aspect = "negation"
	// Scope is a word such as "only", "every" or "before".
	Scope Aspect = "scope"
	Code  Aspect = "code"
	// Wording is any other change that is not known to be harmless. It stands alone.
	Wording Aspect = "wording"
)

// Compare returns what changed between two wordings, and nothing if the change is known to be harmless.
func Compare(before, after string) []Aspect {
	if slices.Equal(spell(before), spell(after)) {
		return nil
	}
	was, now := read(before), read(after)
	var changed []Aspect
	note := func(aspect Aspect, differs bool) {
		if differs {
			changed = append(changed, aspect)
		}
	}
	note(Strength, !slices.Equal(was.strengths, now.strengths))
	note(Number, !slices.Equal(was.quantities, now.quantities))
	note(Negation, !slices.Equal(was.negations, now.negations) || negatesByPrefix(was, now) || negatesByPrefix(now, was))
	note(Scope, !slices.Equal(was.scopes, now.scopes))
	note(Code, !slices.Equal(was.code, now.code))
	note(Wording, len(changed) == 0)
	return changed
}

// reading is the parts of a statement whose change has a name.
type reading struct {
	strengths, scopes, code []string
	quantities              []quantity
	// negations holds, for each, how many strength words stand before it, so that it cannot move to another duty.
	negations     []int
	words, topics map[string]bool
}

type quantity struct{ number, unit, side string }

func read(statement string) reading {
	r := reading{words: map[string]bool{}, topics: map[string]bool{}}
	r.code = slices.Sorted(slices.Values(patterns().code.FindAllString(statement, -1)))
	words := patterns().word.FindAllString(contractions.Replace(strings.ToLower(statement)), -1)
	for i, word := range words {
		r.words[word] = true
		switch {
		case isNumber(word):
			r.quantities = append(r.quantities, quantityAt(words, i))
		case negations[word]:
			r.negations = append(r.negations, len(r.strengths))
		case strengths[word] != "":
			r.strengths = append(r.strengths, strengths[word])
		case sides[word] != "" && slices.ContainsFunc(words[i:min(i+1+reach, len(words))], isNumber):
			// The quantity has it.
		case scopes[word]:
			r.scopes = append(r.scopes, word)
		case utf8.RuneCountInString(word) > 3:
			r.topics[string([]rune(word)[:4])] = true
		}
	}
	return r
}

func isNumber(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return strings.ContainsFunc(word, unicode.IsNumber) || numberWords[word] || unicode.Is(unicode.Sc, first)
}

// A bound or a unit stands at most this many words from its number, as in "more than 3 whole days".
const reach = 2

func quantityAt(words []string, at int) quantity {
	q := quantity{number: words[at]}
	if digits, ok := smallNumbers[q.number]; ok {
		q.number = digits
	}
	for i, word := range words[at+1 : min(at+1+reach, len(words))] {
		if unit := unitOf(word); unit != "" {
			q.unit = unit
			break
		}
		if i == 0 {
			q.unit = strings.TrimSuffix(word, "s")
		}
	}
	for _, word := range words[max(at-reach, 0):at] {
		q.side += sides[word]
	}
	return q
}

// negatesByPrefix reports whether a word of a, such as "valid", is in b only as its opposite.
func negatesByPrefix(a, b reading) bool {
	for word := range b.words {
		for _, prefix := range []string{"un", "in", "im", "ir", "il", "dis", "non", "de"} {
			plain, hasPrefix := strings.CutPrefix(word, prefix)
			if hasPrefix && len(plain) > 3 && a.words[plain] && !a.words[word] {
				return true
			}
		}
	}
	return false
}

// SharesTopic reports whether two wordings have half of their longer words in common, by their first four letters.
func SharesTopic(a, b string) bool {
	inA, inB := read(a).topics, read(b).topics
	shared := 0
	for topic := range inA {
		if inB[topic] {
			shared++
		}
	}
	return 2*shared >= max(len(inA), len(inB))
}
