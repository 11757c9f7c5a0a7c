// Package hf counts tokens as Hugging Face's tokenizers library does for a BPE
// tokenizer.json. It refuses every part of a file that it cannot follow exactly.
package hf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	// Added tokens are found in the text as it is, or after it is normalized.
	rawTokens, normalTokens addedTokens
	normalizers             []normalizer
	steps                   []step
	model                   *model
	mergers                 sync.Pool
}

type file struct {
	Version      json.RawMessage `json:"version"`
	AddedTokens  []addedToken    `json:"added_tokens"`
	Normalizer   json.RawMessage `json:"normalizer"`
	PreTokenizer json.RawMessage `json:"pre_tokenizer"`
	Model        json.RawMessage `json:"model"`

	// These shape a model's batch or output, and not the tokens of a text.
	Truncation    json.RawMessage `json:"truncation"`
	Padding       json.RawMessage `json:"padding"`
	PostProcessor json.RawMessage `json:"post_processor"`
	Decoder       json.RawMessage `json:"decoder"`
}

// Parse reads a tokenizer.json. Errors are of type [*schemas.Error].
func Parse(data []byte) (*Tokenizer, error) {
	var f file
	err := decode("the file", data, &f)
	switch {
	case schemas.CodeOf(err) == schemas.CodeBadTokenizer:
		return nil, err
	case !utf8.Valid(data):
		return nil, malformed("the file is not UTF-8")
	case absent(f.Model):
		return nil, malformed("the file has no model, so it is not a tokenizer.json")
	case err != nil:
		return nil, err
	case !absent(f.Version) && string(f.Version) != `"1.0"`:
		return nil, unsupported("version %.20q", bytes.Trim(f.Version, `"`))
	}
	t := &Tokenizer{}
	if t.model, err = parseModel(f.Model); err != nil {
		return nil, err
	}
	if err := t.addNormalizer(f.Normalizer, 0); err != nil {
		return nil, err
	}
	if err := t.addPreTokenizer(f.PreTokenizer, 0); err != nil {
		return nil, err
	}
	if err := t.addTokens(f.AddedTokens); err != nil {
		return nil, err
	}
	return t, t.model.checkUnknown()
}

// Count returns the number of tokens in a text that is valid UTF-8.
func (t *Tokenizer) Count(text string) int {
	m, ok := t.mergers.Get().(*merger)
	if !ok {
		m = &merger{model: t.model, memo: map[string]int{}}
	}
	total := 0
	emit := func(piece string, _ bool) { total += m.count(piece) }
	for i := len(t.steps) - 1; i >= 0; i-- {
		cut, next := t.steps[i], emit
		emit = func(piece string, first bool) {
			if piece != "" {
				cut(piece, first, next)
			}
		}
	}
	found := t.rawTokens.split(text, func(raw string, first bool) {
		inner := t.normalTokens.split(t.normalize(raw), func(normal string, alsoFirst bool) {
			emit(normal, first && alsoFirst)
		})
		total += inner
	})
	m.trim()
	t.mergers.Put(m)
	return total + found
}

// maxNesting bounds Sequences within Sequences.
const maxNesting = 16

func absent(raw json.RawMessage) bool { return len(raw) == 0 || string(raw) == "null" }

// typed is in every part of the file that names its type.
type typed struct {
	Type string `json:"type"`
}

func typeOf(part string, raw json.RawMessage) (string, error) {
	var t typed
	if json.Unmarshal(raw, &t) != nil || t.Type == "" {
		return "", malformed("a %s names no type", part)
	}
	return t.Type, nil
}

// decode refuses fields that it does not know, since they could change a count.
// It still fills in the others.
func decode[T any](part string, raw []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		if rest := bytes.TrimSpace(raw[decoder.InputOffset():]); len(rest) > 0 {
			return malformed("%s has more text after its JSON value", part)
		}
		return nil
	}
	if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return unsupported("the field %.80s in %s", field, part)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field != "" {
			part = fmt.Sprintf("%.80q in %s", wrong.Field, part)
		}
		return malformed("%s cannot be a JSON %.40s", part, wrong.Value)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return malformed("%s is not JSON: %v at byte %d", part, err, syntax.Offset-1)
	}
	return malformed("%s ends before its JSON value does", part)
}

func malformed(format string, args ...any) error {
	return &schemas.Error{Code: schemas.CodeBadTokenizer, Cause: fmt.Sprintf(format, args...), Offset: schemas.NoOffset}
}

func unsupported(format string, args ...any) error {
	return &schemas.Error{
		Code:   schemas.CodeUnsupportedTokenizer,
		Cause:  "Pith does not implement " + fmt.Sprintf(format, args...),
		Offset: schemas.NoOffset,
	}
}
