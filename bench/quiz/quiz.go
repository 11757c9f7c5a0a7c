// Package quiz tests how well a language model reads projections: it asks the
// same questions over JSON and over its projection, and scores the answers.
// docs/reading-test.md is its manual.
package quiz

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

// Document is one view in both of its forms.
type Document struct {
	root       *value
	projection []byte
	// turn is the document's place in its conversation, from 1, or 0 if it stands alone.
	turn int
}

// Load reads a view. A sequence of values counts as one array.
func Load(view []byte, limits schemas.Limits) (Document, error) {
	result, err := pith.Encode(view, codec.Options{Minify: true, Limits: limits})
	if err != nil {
		return Document{}, err
	}
	minified := result.View
	if lines, isSequence := bytes.CutSuffix(minified, []byte("\n")); isSequence {
		minified = fmt.Appendf(nil, "[%s]", bytes.ReplaceAll(lines, []byte("\n"), []byte(",")))
	}
	values, err := parse(minified)
	if err != nil {
		return Document{}, schemas.Errorf(schemas.CodeJSONSyntax, "%v", err)
	}
	return Document{root: values[0], projection: result.Projection}, nil
}

// LoadConversation gives a document for each of the results of tools that is one JSON object or array.
func LoadConversation(results [][]byte, limits schemas.Limits) (documents []Document, err error) {
	conversation, err := pith.NewConversation(pith.ConversationOptions{Limits: limits})
	if err != nil {
		return nil, err
	}
	for _, result := range results {
		if root := parseOne(string(result)); root == nil || root.isScalar() {
			continue
		}
		shown, err := conversation.Add(result)
		if err != nil {
			return nil, err
		}
		documents = append(documents, Document{parseOne(string(shown.Plain)), shown.Text, len(documents) + 1})
	}
	return documents, nil
}

// Quiz is two prompts with the same questions, and their answers.
type Quiz struct {
	JSONPrompt, PithPrompt []byte
	Key                    Key
}

// New draws count questions, or as many as the documents allow. The questions
// depend on the JSON and the seed, and not on the projections.
func New(documents []Document, seed uint64, count int) (Quiz, error) {
	var surveys []survey
	var plain, projected []string
	for i, document := range documents {
		surveys = append(surveys, surveyOf(label(i), document.root))
		plain = append(plain, wrap(document.root.raw))
		projected = append(projected, string(document.projection))
	}
	for start, end := 0, 1; end <= len(documents); end++ {
		if end == len(documents) || documents[end].turn <= 1 {
			if end-start > 1 {
				surveys[start].askWhich(documents, start, end)
			}
			start = end
		}
	}
	questions := draw(surveys, seed, count)
	if len(questions) == 0 {
		return Quiz{}, schemas.Errorf(schemas.CodeNoQuestions, "the input has no short member or small array to ask about")
	}
	return Quiz{prompt(documents, plain, questions), prompt(documents, projected, questions), Key{keyVersion, seed, questions}}, nil
}

func label(index int) string { return fmt.Sprintf("doc%d", index+1) }

const instructions = `# Questions

A path starts at a document and names a part of its JSON value:

- .key or ."key" is a member of an object.
- [0] is the first element of an array, [1] the second.
- [.key == value] is the one element of an array that has that value there.

Answer by reading, without tools. Write one line for each question and nothing else: its number, a colon, and the
answer as JSON, with strings in double quotes and in full. If the object has no such member, write absent, which is not
the same as null. The lines look like this:

901: "some text"
902: 12
903: ["a",true]
904: null
905: absent

`

func prompt(documents []Document, forms []string, questions []Question) []byte {
	text := []byte("Read the documents, then answer the questions after them. Each document holds one JSON value.\n\n")
	for i, document := range forms {
		if documents[i].turn == 1 {
			text = append(text, "A new conversation starts here. Its documents are the results of tools, in order.\n\n"...)
		}
		if folded := fold(document); folded != document {
			document = folded
			text = append(text, "In the next document, a line that ends in "+foldMark+" goes on in the next line; the mark and that line break are not data.\n\n"...)
		}
		fence := strings.Repeat("`", max(3, longestRun(document, '`')+1))
		text = fmt.Appendf(text, "# %s\n\n%s\n%s\n%[2]s\n\n", label(i), fence, strings.TrimRight(document, "\n"))
	}
	text = append(text, instructions...)
	for _, q := range questions {
		text = fmt.Appendf(text, "Q%d. %s\n", q.Number, q.Text)
	}
	return text
}

func longestRun(text string, of byte) (longest int) {
	run := 0
	for i := range len(text) {
		if run++; text[i] != of {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// lineBytes is where a line of JSON starts to look for its end.
const lineBytes = 500

// wrap breaks minified JSON after commas, because viewers cut long lines short.
func wrap(minified []byte) string {
	var wrapped strings.Builder
	lineStart, inString, escaped := 0, false, false
	for i, c := range minified {
		wrapped.WriteByte(c)
		switch {
		case escaped:
			escaped = false
		case c == '\\':
			escaped = true
		case c == '"':
			inString = !inString
		case c == ',' && !inString && i-lineStart >= lineBytes:
			wrapped.WriteByte('\n')
			lineStart = i
		}
	}
	return wrapped.String()
}

const (
	maxLineBytes = 1800
	foldMark     = "↩"
)

// fold breaks the lines that are still too long, after a space where it can.
// It needs a mark, because a line break has a meaning in a projection.
func fold(document string) string {
	var folded strings.Builder
	for line := range strings.Lines(document) {
		for len(line) > maxLineBytes {
			end := maxLineBytes - len(foldMark)
			if space := strings.LastIndexByte(line[:end], ' '); space > end/2 {
				end = space + 1
			}
			for !utf8.RuneStart(line[end]) {
				end--
			}
			folded.WriteString(line[:end] + foldMark + "\n")
			line = line[end:]
		}
		folded.WriteString(line)
	}
	return folded.String()
}
