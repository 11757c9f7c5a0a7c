package hf

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2"
)

// A finder reports the byte range of each match in a text, in order.
type finder func(text string, found func(start, end int))

// segments visits the matches in a text and the gaps between them.
func segments(text string, find finder, visit func(start, end int, matches bool)) {
	done := 0
	find(text, func(start, end int) {
		if start > done {
			visit(done, start, false)
		}
		visit(start, end, true)
		done = end
	})
	if done < len(text) {
		visit(done, len(text), false)
	}
}

type pattern struct {
	String string `json:"String"`
	Regex  string `json:"Regex"`
}

func (p pattern) compile() (finder, error) {
	switch {
	case (p.String == "") == (p.Regex == ""):
		return nil, malformed("a pattern needs either a String or a Regex")
	case p.String != "":
		return findString(p.String), nil
	}
	return findRegex(p.Regex)
}

func findString(literal string) finder {
	return func(text string, found func(start, end int)) {
		for at := 0; ; {
			gap := strings.Index(text[at:], literal)
			if gap < 0 {
				return
			}
			at += gap + len(literal)
			found(at-len(literal), at)
		}
	}
}

func findRunes(matches func(rune) bool) finder {
	return func(text string, found func(start, end int)) {
		for at, r := range text {
			if matches(r) {
				found(at, at+utf8.RuneLen(r))
			}
		}
	}
}

func findRegex(source string) (finder, error) {
	translated, err := translate(source)
	if err != nil {
		return nil, err
	}
	regex, err := regexp2.Compile(translated, regexp2.None)
	if err != nil {
		return nil, unsupported("the pattern %.200q", source)
	}
	return func(text string, found func(start, end int)) {
		letters := []rune(text)
		index, offset := 0, 0
		advance := func(to int) int {
			for ; index < to; index++ {
				offset += utf8.RuneLen(letters[index])
			}
			return offset
		}
		lastEnd := -1
		// A search fails only at a timeout, and none is set.
		for match, _ := regex.FindRunesMatch(letters); match != nil; match, _ = regex.FindNextMatch(match) {
			start := advance(match.Index)
			if end := advance(match.Index + match.Length); end != lastEnd {
				found(start, end)
				lastEnd = end
			}
		}
	}, nil
}

// These match, at the start of a text, what both engines read alike.
var (
	sharedEscape = regexp.MustCompile(`^\\(?:[sSdDrntfv]|p\{[LMNPSZC][a-z]?\}|u[[:xdigit:]]{4}|x[0-7][[:xdigit:]]|[ -/:-@\[-^` + "`" + `{-~])`)
	sharedGroup  = regexp.MustCompile(`^\(\?(?:[:=!>]|<[=!])`)
	sharedRepeat = regexp.MustCompile(`^(?:[*+?]\??|\{\d+,\d*\}\??|\{\d+\})`)
	// caselessGroup is a list of words, such as the English contractions.
	caselessGroup = regexp.MustCompile(`^\(\?i:([a-zA-Z'’|]*)\)`)
	// Oniguruma lets one character, such as ß, match these.
	ligature = regexp.MustCompile(`(?i)s[st]|f[fil]`)
)

// translate rewrites a pattern for Oniguruma, which Hugging Face uses, as one
// for regexp2. It refuses whatever the two might read differently.
func translate(source string) (string, error) {
	var out strings.Builder
	inClass, afterRepeat := false, false
	for rest := source; rest != ""; {
		var read, written string
		if inClass {
			read, inClass = classItem(rest), rest[0] != ']'
		} else {
			read, written = item(rest)
			inClass = rest[0] == '['
		}
		isRepeat := !inClass && sharedRepeat.MatchString(rest)
		if read == "" || isRepeat && afterRepeat {
			return "", unsupported("%.12q at byte %d of the pattern %.200q", rest, len(source)-len(rest), source)
		}
		out.WriteString(cmp.Or(written, read))
		rest, afterRepeat = rest[len(read):], isRepeat
	}
	return out.String(), nil
}

// item reads the first item of a pattern, or nothing if it is not supported.
// written is empty where the item stays as it is.
func item(rest string) (read, written string) {
	switch {
	case rest[0] == '\\':
		return sharedEscape.FindString(rest), ""
	case rest[0] == '$':
		return "$", "(?m:$)"
	case rest[0] == '^':
		return "^", `(?:\A|(?<=\n)(?!\z))`
	case strings.HasPrefix(rest, "[]"), strings.HasPrefix(rest, "[^]"):
		return "", ""
	case strings.HasPrefix(rest, "(?"):
		if words := caselessGroup.FindStringSubmatch(rest); words != nil && !ligature.MatchString(words[1]) {
			return words[0], "(?:" + eitherCase(words[1]) + ")"
		}
		return sharedGroup.FindString(rest), ""
	case strings.ContainsAny(rest[:1], "*+?{"):
		return sharedRepeat.FindString(rest), ""
	}
	return firstRune(rest), ""
}

func classItem(rest string) string {
	switch {
	case rest[0] == '\\':
		return sharedEscape.FindString(rest)
	case rest[0] == '[', strings.HasPrefix(rest, "&&"):
		return ""
	}
	return firstRune(rest)
}

func firstRune(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}

// eitherCase spells out Unicode's case folding, of which regexp2 misses ſ.
func eitherCase(words string) string {
	var out strings.Builder
	for _, r := range words {
		if !unicode.IsLetter(r) {
			out.WriteRune(r)
			continue
		}
		out.WriteString("[" + string(r))
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			out.WriteRune(other)
		}
		out.WriteByte(']')
	}
	return out.String()
}
