package hf

import (
	"slices"
	"strings"
	"unicode"
)

type addedToken struct {
	ID         int    `json:"id"`
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word"`
	StripLeft  bool   `json:"lstrip"`
	StripRight bool   `json:"rstrip"`
	Normalized bool   `json:"normalized"`
	Special    bool   `json:"special"`
}

// addedTokens lists tokens by their first byte, the longest first.
type addedTokens [256][]addedToken

// addTokens leaves special tokens out, so that their text is ordinary. The
// others are vocabulary: some models keep their runs of white space here.
func (t *Tokenizer) addTokens(all []addedToken) error {
	for _, token := range all {
		if token.Special {
			continue
		}
		if token.SingleWord {
			return unsupported("single_word, which the added token %.80q has", token.Content)
		}
		set := &t.rawTokens
		if token.Normalized {
			set, token.Content = &t.normalTokens, t.normalize(token.Content)
		}
		if token.Content != "" {
			set[token.Content[0]] = append(set[token.Content[0]], token)
		}
	}
	for _, set := range []*addedTokens{&t.rawTokens, &t.normalTokens} {
		for _, list := range set {
			slices.SortStableFunc(list, func(a, b addedToken) int { return len(b.Content) - len(a.Content) })
		}
	}
	return nil
}

// split counts the added tokens in text and emits what lies between them.
func (a *addedTokens) split(text string, emit sink) (found int) {
	done := 0
	for at := 0; at < len(text); {
		token := a.longest(text[at:])
		if token == nil {
			at++
			continue
		}
		before := text[min(done, at):at]
		if token.StripLeft {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		if before != "" {
			emit(before, done == 0)
		}
		found++
		// The search goes on from the token's own end, even inside stripped space.
		at += len(token.Content)
		if !token.StripRight {
			done = at
		} else if at > done {
			done = len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
		}
	}
	if done < len(text) {
		emit(text[done:], done == 0)
	}
	return found
}

func (a *addedTokens) longest(text string) *addedToken {
	list := a[text[0]]
	for i := range list {
		if strings.HasPrefix(text, list[i].Content) {
			return &list[i]
		}
	}
	return nil
}
