package toolresult

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
)

// Segment is a stretch of a result's text.
type Segment struct {
	Text []byte
	// Values counts the JSON objects or arrays that Text is. It is 0 for words.
	Values int
}

// Minified returns JSON without its whitespace, several values one to a line.
// Words, and JSON over the limits, come as they are.
func (s Segment) Minified(limits schemas.Limits) []byte {
	if s.Values == 0 {
		return s.Text
	}
	view, err := codec.Minify(s.Text, limits)
	if err != nil {
		return s.Text
	}
	return bytes.TrimSuffix(view, []byte("\n"))
}

// LeastEmbedded is the size under which JSON is taken for a part of its sentence.
const LeastEmbedded = 64

// Split cuts a text into JSON and the words around it. Joined, the segments give
// the text, but for the whitespace around a text that is all JSON.
//
// JSON counts where it stands on its own: after a sentence, in a fence or in tags.
// In `rows = [{"id": 1}];` or a diff it is a part of code, and in a broken array a part of
// that array, so these stay words. Values with only whitespace between them, as in
// JSON Lines, make one segment.
func Split(text []byte) []Segment {
	if bytes.HasPrefix(text, []byte("@@ -")) || bytes.Contains(text, []byte("\n@@ -")) {
		return []Segment{{Text: text}}
	}
	var segments []Segment
	wordsStart, lineStart, scanned := 0, 0, 0
	firstWord := len(text) - len(bytes.TrimLeft(text, blank))
	for at := 0; ; {
		next := bytes.IndexAny(text[at:], "{[")
		if next < 0 {
			break
		}
		start := at + next
		if end := bytes.LastIndexByte(text[scanned:start], '\n'); end >= 0 {
			lineStart = scanned + end + 1
		}
		if scanned = start; !mayPrecede(text[:start]) || startsCode(text[lineStart:start]) {
			at = start + 1
			continue
		}
		length, values, read := readValues(text[start:])
		end := start + length
		at = start + max(read, 1)
		if values == 0 {
			continue
		}
		found := Segment{Text: text[start:end], Values: values}
		if start == firstWord && len(bytes.TrimLeft(text[end:], blank)) == 0 {
			return []Segment{found}
		}
		if length < LeastEmbedded || !mayFollow(text[end:]) || !bytes.Contains(found.Text, []byte(`":`)) {
			continue
		}
		if start > wordsStart {
			segments = append(segments, Segment{Text: text[wordsStart:start]})
		}
		segments, wordsStart = append(segments, found), end
	}
	if wordsStart < len(text) {
		segments = append(segments, Segment{Text: text[wordsStart:]})
	}
	return segments
}

// IsEnclosed reports whether a text starts and ends as a JSON object or array does.
func IsEnclosed(text []byte) bool {
	text = bytes.Trim(text, splice.Space)
	// A closing bracket comes two after its opening one.
	return len(text) > 1 && (text[0] == '{' || text[0] == '[') && text[len(text)-1] == text[0]+2
}

const (
	byteOrderMark = "\ufeff"
	blank         = splice.Space + byteOrderMark
)

// readValues measures the objects and arrays that text starts with. It also tells
// how far it read: looking for JSON in that stretch again would take quadratic time.
func readValues(text []byte) (length, values, read int) {
	decoder := splice.NewDecoder(text)
	for kind := decoder.PeekKind(); kind == '{' || kind == '['; kind = decoder.PeekKind() {
		if _, err := decoder.ReadValue(); err != nil {
			if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				return length, values, max(length, min(int(fault.ByteOffset), len(text)))
			}
			return length, values, len(text)
		}
		length = int(decoder.InputOffset())
		values++
	}
	return length, values, length
}

func mayPrecede(before []byte) bool {
	words := bytes.TrimRight(before, splice.Space)
	if len(words) == 0 || string(words) == byteOrderMark {
		return true
	}
	last := words[len(words)-1]
	if strings.IndexByte(`=(,[{`, last) >= 0 || bytes.HasSuffix(words, []byte(`":`)) || bytes.HasSuffix(words, []byte("=>")) {
		return false
	}
	return len(words) < len(before) || strings.IndexByte(":>`", last) >= 0
}

// keywords may stand before a value in code, and hardly do in a sentence.
var keywords = strings.Fields("return yield await throw raise default else in or and not assert print puts echo")

// startsCode judges the start of a line: words that are indented, or that end with a keyword.
func startsCode(line []byte) bool {
	words := bytes.TrimRight(line, splice.Space)
	if len(words) == 0 || words[len(words)-1] == '>' {
		return false
	}
	if words[0] == ' ' || words[0] == '\t' {
		return true
	}
	const longestKeyword = 8
	tail := words[max(0, len(words)-longestKeyword):]
	return slices.Contains(keywords, string(tail[bytes.LastIndexAny(tail, " \t:")+1:]))
}

func mayFollow(after []byte) bool {
	words := bytes.TrimLeft(after, splice.Space)
	if len(words) == 0 {
		return true
	}
	if strings.IndexByte(",;)]}", words[0]) >= 0 {
		return false
	}
	return len(words) < len(after) || strings.IndexByte(".<`", words[0]) >= 0
}
