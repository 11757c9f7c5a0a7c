package english

import (
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/graph/spec/internal/sentence"
)

// Token is a word or a mark in a text.
type Token struct {
	*Word
	Start, End int32
	// Code and Quoted words are mentioned and not used. Aside ones stand in brackets.
	Code, Quoted, Aside bool
}

// Is reports whether the sentence itself uses the token in one of some classes.
func (t Token) Is(class Class) bool { return t.Class&class != 0 && !t.Code && !t.Quoted }

// IsTopic reports whether the token says what the sentence is about.
func (t Token) IsTopic() bool { return t.Class&(Common|Number) == 0 }

// Phrase is a text and its tokens. Backticks and quotation marks are no tokens.
type Phrase struct {
	Text   string
	Tokens []Token
}

var nothing = Token{Word: &Word{}}

// At returns a token, or an empty one beyond either end.
func (p Phrase) At(i int) Token {
	if i < 0 || i >= len(p.Tokens) {
		return nothing
	}
	return p.Tokens[i]
}

// word returns a token in lower case, or "" if it is only mentioned.
func (p Phrase) word(i int) string {
	if uint(i) < uint(len(p.Tokens)) {
		if t := &p.Tokens[i]; !t.Code && !t.Quoted {
			return t.Lower
		}
	}
	return ""
}

// says reports whether some words follow one another from i on.
func (p Phrase) says(i int, words ...string) bool {
	for k, word := range words {
		if p.word(i+k) != word {
			return false
		}
	}
	return true
}

// find returns the first token of a class outside brackets in a range, or -1.
func (p Phrase) find(from, to int, class Class) int {
	for i := max(from, 0); i < min(to, len(p.Tokens)); i++ {
		if p.Tokens[i].Is(class) && !p.Tokens[i].Aside {
			return i
		}
	}
	return -1
}

// Words counts the tokens that are not marks.
func (p Phrase) Words() (n int) {
	for _, t := range p.Tokens {
		if t.Class&Mark == 0 {
			n++
		}
	}
	return n
}

// runeSize returns the size of the letter or digit at i, or 0.
func runeSize(text string, i int) int {
	if i >= len(text) {
		return 0
	}
	if c := text[i]; c < utf8.RuneSelf {
		if c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' {
			return 1
		}
		return 0
	}
	if r, size := utf8.DecodeRuneInString(text[i:]); unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
		return size
	}
	return 0
}

func isDigit(text string, i int) bool { return i < len(text) && text[i] >= '0' && text[i] <= '9' }

func wordEnd(text string, i int) int {
	for i < len(text) {
		size := runeSize(text, i)
		switch c := text[i]; {
		case size > 0:
			i += size
		case (c == '.' || c == '\'' || c == '-') && runeSize(text, i+1) > 0, c == ',' && isDigit(text, i-1) && isDigit(text, i+3) && isDigit(text, i+2) && isDigit(text, i+1):
			i++
		case c == 0xe2 && i+3 < len(text) && text[i:i+3] == "’" && runeSize(text, i+3) > 0:
			i += 3
		default:
			return i
		}
	}
	return i
}

// Read cuts a text into tokens.
func (l *Lexicon) Read(text string) Phrase {
	tokens := make([]Token, 0, len(text)/5+2)
	codeEnd, depth, quote := 0, 0, -1
	for i := 0; i < len(text); {
		isCode := i < codeEnd
		end := i + runeSize(text, i)
		if end > i {
			end = wordEnd(text, end)
		} else {
			r, size := utf8.DecodeRuneInString(text[i:])
			end = i + size
			switch {
			case r == '`' && !isCode:
				codeEnd = sentence.CodeEnd(text, i)
				fallthrough
			case r == ' ', r == '`':
				i = end
				continue
			case isCode:
			case r == '"', r == '“', r == '”':
				// Words count as quoted only once the quotation closes.
				if quote >= 0 {
					for k := quote; k < len(tokens); k++ {
						tokens[k].Quoted = true
					}
					quote = -1
				} else if i == 0 || runeSize(text, i-1) == 0 {
					quote = len(tokens)
				}
				i = end
				continue
			case r == '(':
				depth++
			}
		}
		tokens = append(tokens, Token{Word: l.word(text[i:end]), Start: int32(i), End: int32(end), Code: isCode, Aside: depth > 0})
		if text[i] == ')' && !isCode && depth > 0 {
			depth--
		}
		i = end
	}
	return Phrase{text, tokens}
}

// AppendKey appends what is left of a statement without its markup, its last stop,
// and the capitals that carry no meaning. Equal keys are one statement.
func (p Phrase) AppendKey(key []byte) []byte {
	for i, t := range p.Tokens {
		switch {
		case i == len(p.Tokens)-1 && !t.Code && (t.Lower == "." || t.Lower == ";" || t.Lower == "," || t.Lower == ":"):
			return key
		case !t.Code && (t.Class&Common != 0 && (len(t.Lower) > 1 || i == 0) || i == 0 && !t.IsUpper):
			key = append(key, t.Lower...)
		default:
			key = append(key, p.Text[t.Start:t.End]...)
		}
		key = append(key, ' ')
	}
	return key
}
