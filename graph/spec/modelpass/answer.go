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
	"github.com/pith/pith/internal/meaning"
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

// sentenceEnd is compiled on first use, so that other commands do not pay for it.
var sentenceEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[.!?]["')\]”’]*\s+\S|[。！？].|\pL{2}[.!?]\p{Lu}`)
})

var changes = map[meaning.Aspect]string{
	meaning.Strength: "the strength word",
	meaning.Number:   "a number, its unit or its bound",
	meaning.Negation: "a negation",
	meaning.Scope:    "a bound",
	meaning.Code:     "a code span",
}

func checkRewording(original, reworded string) error {
	ends := func(text string) int { return len(sentenceEnd().FindAllStringIndex(text, -1)) }
	isHidden := func(r rune) bool { return !unicode.IsGraphic(r) && !strings.ContainsRune(original, r) }
	// The original may have stops of its own, as in "e.g. this".
	if ends(reworded) > ends(original) || strings.ContainsFunc(reworded, isHidden) ||
		!strings.ContainsFunc(reworded, unicode.IsLetter) {
		return errors.New("its rewording is not one sentence")
	}
	changed := meaning.Compare(original, reworded)
	if len(changed) > 0 && changed[0] != meaning.Wording {
		return errors.New("its rewording changes " + changes[changed[0]])
	}
	if len(reworded) > 2*len(original)+40 || !meaning.SharesTopic(original, reworded) {
		return errors.New("its rewording is about something else")
	}
	return nil
}
