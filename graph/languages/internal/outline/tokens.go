package outline

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sort"
	"strings"
)

// Signatures and fingerprints are made from tokens, so that layout cannot change them. The query says
// where the comments and strings are, and the rest splits into words and punctuation in any language.

// The lengths in bytes at which a signature is cut.
const (
	maxSignature = 400
	maxValue     = 120
)

type class uint8

const (
	word class = iota
	punctuation
	literal
	attribute
)

type token struct {
	Span
	class class
	// depth counts the @block captures around it, which is how indentation counts in Python.
	depth int16
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

func (r *reader) tokenize() {
	for _, spans := range [][]Span{r.comments, r.literals, r.attributes, r.blocks} {
		slices.SortFunc(spans, outerFirst)
	}
	comments, literals, text := r.comments, r.literals, r.text
	r.tokens = make([]token, 0, len(text)/5)
	for at := int32(0); int(at) < len(text); {
		if c := text[at]; c <= ' ' || c == '\\' {
			at++
			continue
		}
		comments, literals = skipBefore(comments, at), skipBefore(literals, at)
		t := token{Span: Span{Start: at, End: at + 1}, class: punctuation}
		switch {
		case len(comments) > 0 && comments[0].Start == at:
			at = max(comments[0].End, t.End)
			continue
		case len(literals) > 0 && literals[0].Start == at:
			t.class, t.End = literal, max(literals[0].End, t.End)
		case isWordByte(text[at]):
			for t.class = word; int(t.End) < len(text) && isWordByte(text[t.End]); {
				t.End++
			}
		default:
			t.End = at + operatorLength(text[at:])
		}
		r.tokens, at = append(r.tokens, t), t.End
	}
	for _, block := range r.blocks {
		for tokens := r.tokensIn(block); len(tokens) > 0; tokens = tokens[1:] {
			tokens[0].depth++
		}
	}
	for _, span := range r.attributes {
		for tokens := r.tokensIn(span); len(tokens) > 0; tokens = tokens[1:] {
			tokens[0].class = attribute
		}
	}
}

func skipBefore(spans []Span, offset int32) []Span {
	for len(spans) > 0 && spans[0].Start < offset {
		spans = spans[1:]
	}
	return spans
}

// operatorLength joins the punctuation that a signature must not split.
func operatorLength(text string) int32 {
	if strings.HasPrefix(text, "...") || strings.HasPrefix(text, "===") || strings.HasPrefix(text, "!==") {
		return 3
	}
	switch text[:min(2, len(text))] {
	case "::", "->", "=>", "==", "!=", "<=", "&&", "||", "??", "++", "--":
		return 2
	}
	return 1
}

func (r *reader) tokensIn(s Span) []token {
	first := sort.Search(len(r.tokens), func(i int) bool { return r.tokens[i].Start >= s.Start })
	rest := r.tokens[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Start >= s.End })]
}

// isStyle reports whether a formatter may add or remove the first of some tokens, as it does a trailing comma.
func (r *reader) isStyle(tokens []token) bool {
	switch r.text[tokens[0].Start] {
	case ',':
		return len(tokens) == 1 || strings.IndexByte(")]}>", r.text[tokens[1].Start]) >= 0
	case ';':
		return r.dialect.Loose && tokens[0].depth == 0
	}
	return false
}

// spelling returns a token, with double quotes where the kind of quote means nothing.
func (r *reader) spelling(t token) string {
	text := t.Of(r.text)
	if !r.dialect.Loose || len(text) < 2 || text[len(text)-1] != '\'' || strings.Contains(text, `"`) {
		return text
	}
	if prefix, quoted, _ := strings.Cut(text, "'"); strings.Count(quoted, "'") == 1 {
		return prefix + `"` + quoted[:len(quoted)-1] + `"`
	}
	return text
}

// fingerprint digests the tokens of a span, but for the definition's name and the spans apart.
func (r *reader) fingerprint(d *draft, span Span, apart []Span) string {
	all := r.tokensIn(span)
	data := make([]byte, 0, 2*(span.End-span.Start)/3+8)
	for _, t := range r.tokensIn(d.prefix) {
		data = append(append(data, t.Of(r.text)...), 0)
	}
	name := d.name.Of(r.text)
	for tokens := all; len(tokens) > 0; tokens = tokens[1:] {
		t := tokens[0]
		for len(apart) > 0 && apart[0].End <= t.Start {
			apart = apart[1:]
		}
		if len(apart) > 0 && apart[0].Start <= t.Start || r.isStyle(tokens) {
			continue
		}
		// A bare mention of the name is recursion, and changes with it.
		if t.Of(r.text) != name || t.Start > 0 && r.text[t.Start-1] == '.' {
			data = append(data, r.spelling(t)...)
		}
		data = append(data, 0, byte(t.depth-all[0].depth))
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

func (r *reader) signature(d *draft) string {
	if d.name.IsEmpty() {
		return ""
	}
	head, limit := d.span, maxSignature
	if d.kind == Test || d.kind == Suite {
		return r.spell(limit, Span{Start: head.Start, End: d.name.End}) + ")"
	}
	if !d.body.IsEmpty() {
		head.End = d.body.Start
	} else if d.kind.IsValue() {
		limit = maxValue
	}
	return strings.TrimRight(strings.TrimSuffix(r.spell(limit, d.prefix, head), " =>"), ":; =")
}

// spell writes the tokens of some spans on one line, without attributes and with spaces of its own.
func (r *reader) spell(limit int, spans ...Span) string {
	var line []byte
	previous := ""
	for _, span := range spans {
		for tokens := r.tokensIn(span); len(tokens) > 0; tokens = tokens[1:] {
			text := r.spelling(tokens[0])
			isSeparator := text == ";" && len(tokens) > 1 && r.text[tokens[1].Start] != '}'
			isLeadingBar := text == "|" && (previous == "=" || previous == ":")
			if tokens[0].class == attribute || isLeadingBar || r.isStyle(tokens) && !isSeparator {
				continue
			}
			if previous != "" && isSpaced(previous, text) {
				line = append(line, ' ')
			}
			if tokens[0].class == literal && strings.Contains(text, "\n") {
				text = strings.Join(strings.Fields(text), " ")
			}
			if line, previous = append(line, text...), text; len(line) > limit {
				return strings.ToValidUTF8(string(line[:limit]), "") + "…"
			}
		}
	}
	return string(line)
}

// isSpaced reports whether a space stands between two tokens.
func isSpaced(left, right string) bool {
	isInfix := func(text string) bool {
		switch text {
		case "=", "=>", "->", "|", "+", "==", "===", "!=", "!==", "<=", "&&", "||", "??":
			return true
		}
		return false
	}
	isOperand := func(c byte) bool { return isWordByte(c) || c == '"' || c == '\'' || c == '`' }
	last, first := left[len(left)-1], right[0]
	switch {
	case left == "{" || right == "}":
		return left != "{" || right != "}"
	case isInfix(left) || isInfix(right) || left == "," || left == ":" || left == ";":
		return true
	case left == "'":
		return false
	case first == '{' || first == '@' || first == '#' || first == '&':
		return strings.IndexByte("([<&.", last) < 0
	case left == "..." || last == '?':
		return isWordByte(first) && last == '?'
	}
	return isOperand(first) && (isOperand(last) || strings.IndexByte(")]}>", last) >= 0)
}
