package modelpass

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/pith/pith/graph"
)

// question is a sentence as the rules read it. It is all that the model is told, and the lock's key.
type question struct {
	Statement string     `json:"statement"`
	Heading   string     `json:"heading"`
	Kind      graph.Kind `json:"kind"`
	Strength  string     `json:"strength"`
}

// answer is the model's reading. An empty statement keeps the wording.
type answer struct {
	Kind      graph.Kind `json:"kind"`
	Strength  string     `json:"strength,omitempty"`
	Statement string     `json:"statement,omitempty"`
}

func isObligation(kind graph.Kind) bool {
	return kind == graph.Requirement || kind == graph.Constraint || kind == graph.Invariant
}

// parseAnswer allows for the code fence and the reasoning that models put around JSON.
// Its errors, and those of check, never quote the model.
func parseAnswer(content string, q question) (answer, error) {
	if _, after, ok := strings.Cut(content, "</think>"); ok && !json.Valid([]byte(content)) {
		content = after
	}
	content = strings.TrimPrefix(strings.Trim(strings.TrimSpace(content), "`"), "json")
	var a answer
	if json.Unmarshal([]byte(content), &a) != nil {
		return a, errors.New("it is not the JSON object that was asked for")
	}
	a.Kind = graph.Kind(strings.ToLower(strings.TrimSpace(string(a.Kind))))
	a.Strength, a.Statement = strings.ToLower(strings.TrimSpace(a.Strength)), strings.TrimSpace(a.Statement)
	if a.Statement == q.Statement {
		a.Statement = ""
	}
	if !isObligation(a.Kind) {
		a.Strength = ""
	} else if a.Strength == "" {
		a.Strength = q.Strength
	}
	return a, a.check(q)
}

func (a answer) checkWords() error {
	switch {
	case !isObligation(a.Kind) && a.Kind != graph.Definition && a.Kind != graph.Context:
		return errors.New("it has no known kind")
	case !slices.Contains([]string{"", "must", "should", "may"}, a.Strength):
		return errors.New("it has an unknown strength")
	}
	return nil
}

func (a answer) check(q question) error {
	if err := a.checkWords(); err != nil {
		return err
	}
	if isObligation(a.Kind) && q.Strength != "" && a.Strength != q.Strength {
		return errors.New("it changes the strength")
	}
	if a.Statement == "" {
		return nil
	}
	return checkRewording(q.Statement, a.Statement)
}

// patterns are compiled on first use, so that other commands do not pay for them.
var patterns = sync.OnceValue(func() (p struct{ token, code, sentenceEnd *regexp.Regexp }) {
	p.token = regexp.MustCompile(`[-−+]?\.?\p{N}+(?:[.,:/]\p{N}+)*|\pL[\pL\p{N}]*(?:'\pL+)?|[<>!]=?|[=≤≥≠%\p{Sc}]`)
	p.code = regexp.MustCompile("`[^`]+`")
	p.sentenceEnd = regexp.MustCompile(`[.!?]["')\]”’]*\s+\S|[。！？].|\pL{2}[.!?]\p{Lu}`)
	return p
})

const (
	numberWords = " zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen" +
		" seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion" +
		" once twice half double dozen first second third "
	negations = " not no never none neither nor nothing nobody nowhere without non unless except" +
		" forbidden prohibited disallowed "
	bounds = " < > <= >= = != ≤ ≥ ≠ least most more less fewer over under above below before after within exactly" +
		" only always all every minimum maximum min max "
)

func isIn(set, word string) bool { return strings.Contains(set, " "+word+" ") }

func strengthOf(word string) string {
	switch word {
	case "must", "shall", "required":
		return "must"
	case "should", "recommended":
		return "should"
	case "may", "optional":
		return "may"
	case "can":
		return word
	}
	return ""
}

// meaning is what a rewording has to leave as it is.
type meaning struct {
	numbers, strengths, bounds, code []string
	// polarity is the negations and strength words in order, so that a "not" cannot move to another obligation.
	polarity []string
	stems    map[string]bool
}

func meaningOf(sentence string) meaning {
	m := meaning{code: slices.Sorted(slices.Values(patterns().code.FindAllString(sentence, -1))), stems: map[string]bool{}}
	spelledOut := strings.NewReplacer("n’t", " not", "can't", "can not", "can’t", "can not", "cannot", "can not",
		"shan't", "shall not", "n't", " not").Replace(strings.ToLower(sentence))
	words := patterns().token.FindAllString(spelledOut, -1)
	for i, word := range words {
		switch runes := []rune(word); {
		case strings.ContainsFunc(word, unicode.IsNumber), isIn(numberWords, word), unicode.Is(unicode.Sc, runes[0]):
			// The next word is the unit.
			m.numbers = append(m.numbers, strings.TrimSuffix(strings.Join(words[i:min(i+2, len(words))], " "), "s"))
		case isIn(negations, word):
			m.polarity = append(m.polarity, "not")
		case strengthOf(word) != "":
			m.strengths, m.polarity = append(m.strengths, strengthOf(word)), append(m.polarity, strengthOf(word))
		case isIn(bounds, word):
			m.bounds = append(m.bounds, word)
		case len(runes) > 3:
			m.stems[string(runes[:4])] = true
		}
	}
	return m
}

func checkRewording(original, reworded string) error {
	was, now := meaningOf(original), meaningOf(reworded)
	ends := func(text string) int { return len(patterns().sentenceEnd.FindAllStringIndex(text, -1)) }
	isHidden := func(r rune) bool { return !unicode.IsGraphic(r) && !strings.ContainsRune(original, r) }
	shared := 0
	for stem := range now.stems {
		if was.stems[stem] {
			shared++
		}
	}
	switch {
	// The original may have stops of its own, as in "e.g. this".
	case ends(reworded) > ends(original), strings.ContainsFunc(reworded, isHidden), !strings.ContainsFunc(reworded, unicode.IsLetter):
		return errors.New("its rewording is not one sentence")
	case !slices.Equal(was.numbers, now.numbers):
		return errors.New("its rewording changes a number or its unit")
	case !slices.Equal(was.strengths, now.strengths):
		return errors.New("its rewording changes the strength word")
	case !slices.Equal(was.polarity, now.polarity), negatedByPrefix(original, reworded), negatedByPrefix(reworded, original):
		return errors.New("its rewording changes a negation")
	case !slices.Equal(was.bounds, now.bounds):
		return errors.New("its rewording changes a bound")
	case !slices.Equal(was.code, now.code):
		return errors.New("its rewording changes a code span")
	case len(reworded) > 2*len(original)+40, 2*shared < max(len(was.stems), len(now.stems)):
		return errors.New("its rewording is about something else")
	}
	return nil
}

// negatedByPrefix reports whether a word of a, such as "valid", is in b only as its opposite.
func negatedByPrefix(a, b string) bool {
	inA, inB := patterns().token.FindAllString(strings.ToLower(a), -1), patterns().token.FindAllString(strings.ToLower(b), -1)
	for _, word := range inB {
		for _, prefix := range []string{"un", "in", "im", "ir", "il", "dis", "non", "de"} {
			if plain, ok := strings.CutPrefix(word, prefix); ok && len(plain) > 3 && slices.Contains(inA, plain) && !slices.Contains(inA, word) {
				return true
			}
		}
	}
	return false
}
