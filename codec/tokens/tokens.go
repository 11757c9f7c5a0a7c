// Package tokens counts the tokens of a text under OpenAI's vocabularies,
// which are built into the program, and under Hugging Face files: see [Register].
//
// The vocabularies come from tiktoken-go's offline loader, and the tests hold
// every count to tiktoken-go's. Splitting and merging are done here because
// the library's merge is quadratic in the length of a word, and because
// budgets count in loops: see BenchmarkCount and BenchmarkLoad.
package tokens

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pith/pith/codec/tokens/internal/hf"
	"github.com/pith/pith/schemas"
)

// Default is the tokenizer to use where the user names none.
const Default = "o200k_base"

var builtIn = [...]struct {
	name    string
	split   splitter
	once    sync.Once
	counter *Counter
	err     error
}{
	{name: Default, split: splitO200k},
	{name: "cl100k_base", split: splitCl100k},
	{name: "p50k_base", split: splitR50k},
	{name: "r50k_base", split: splitR50k},
}

// Names lists the built-in tokenizers.
func Names() []string {
	names := make([]string, len(builtIn))
	for i := range builtIn {
		names[i] = builtIn[i].name
	}
	return names
}

// Check refuses a name that [Load] does not know, without loading anything.
func Check(name string) error {
	if findRegistered(name) != nil {
		return nil
	}
	_, err := find(name)
	return err
}

func find(name string) (int, error) {
	for i := range builtIn {
		if builtIn[i].name == name {
			return i, nil
		}
	}
	return 0, &schemas.Error{
		Code:   schemas.CodeUnknownTokenizer,
		Cause:  fmt.Sprintf("unknown tokenizer %.80q; choose from %s", name, strings.Join(Names(), ", ")),
		Offset: schemas.NoOffset,
	}
}

// Load returns the counter for a built-in or registered tokenizer. It opens no
// file, so the name may come from anyone. It reads each vocabulary once.
func Load(name string) (*Counter, error) {
	if counter := findRegistered(name); counter != nil {
		return counter, nil
	}
	i, err := find(name)
	if err != nil {
		return nil, err
	}
	tokenizer := &builtIn[i]
	tokenizer.once.Do(func() {
		var words *vocabulary
		if words, tokenizer.err = readVocabulary(name); tokenizer.err == nil {
			tokenizer.counter = &Counter{name: name, fingerprint: sync.OnceValue(words.fingerprint), split: tokenizer.split, words: words}
		}
	})
	return tokenizer.counter, tokenizer.err
}

// Counter counts tokens. It is safe for concurrent use.
type Counter struct {
	name        string
	fingerprint func() string
	// file is nil for a built-in tokenizer, which has the fields below.
	file    *hf.Tokenizer
	split   splitter
	words   *vocabulary
	mergers sync.Pool
}

// Name returns the name that [Load] takes. It is never a path, so it is safe to show and to record.
func (c *Counter) Name() string { return c.name }

// Fingerprint returns the SHA-256 of the vocabulary's file, as 64 hex digits.
func (c *Counter) Fingerprint() string { return c.fingerprint() }

// Count returns the number of tokens in text. Special tokens such as
// <|endoftext|> are ordinary text, and each byte that is not UTF-8 counts as
// U+FFFD does.
func (c *Counter) Count(text []byte) int {
	if !utf8.Valid(text) {
		text = replaceInvalid(text)
	}
	if c.file != nil {
		return c.file.Count(string(text))
	}
	m, ok := c.mergers.Get().(*merger)
	if !ok {
		m = &merger{words: c.words}
	}
	total := 0
	for len(text) > 0 {
		size := c.split(text)
		total += m.count(text[:size])
		text = text[size:]
	}
	m.trim()
	c.mergers.Put(m)
	return total
}

// maxFileWord is the longest word that [Counter.Admit] lets a tokenizer file count.
const maxFileWord = 4 << 20

// Admit refuses a text that would take far more memory to count than to hold. That
// is one with a word, or a run of spaces or signs, of over 4 MiB, and only under a
// tokenizer file, which must hold a word whole at some 40 bytes a letter.
func (c *Counter) Admit(text []byte) error {
	if c.file == nil || len(text) <= maxFileWord {
		return nil
	}
	if !utf8.Valid(text) {
		text = replaceInvalid(text)
	}
	for len(text) > maxFileWord {
		size := splitR50k(text)
		if size > maxFileWord {
			return schemas.Errorf(schemas.CodeWordTooLong,
				"the text has a word of %d bytes, and a tokenizer file counts none over %d; a built-in tokenizer does",
				size, maxFileWord)
		}
		text = text[size:]
	}
	return nil
}

// replaceInvalid differs from bytes.ToValidUTF8, which replaces whole runs.
func replaceInvalid(text []byte) []byte {
	valid := make([]byte, 0, len(text))
	for _, r := range string(text) {
		valid = utf8.AppendRune(valid, r)
	}
	return valid
}
