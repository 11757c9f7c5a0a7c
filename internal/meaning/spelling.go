package meaning

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// patterns are compiled on first use, so that other commands do not pay for them.
var patterns = sync.OnceValue(func() (p struct{ word, code, piece *regexp.Regexp }) {
	p.word = regexp.MustCompile(`[-−+]?\.?\p{N}+(?:[.,:/]\p{N}+)*|\pL[\pL\p{N}]*(?:'\pL+)?|[<>!]=?|[=≤≥≠%\p{Sc}]`)
	p.code = regexp.MustCompile("`[^`]+`")
	// What is in code or in quotes is one piece, and so is compared as it is.
	p.piece = regexp.MustCompile("`[^`]+`|" + `"[^"]*"|\S+`)
	return p
})

var (
	contractions = strings.NewReplacer("can't", "can not", "can’t", "can not", "cannot", "can not",
		"shan't", "shall not", "won't", "will not", "won’t", "will not", "n't", " not", "n’t", " not")
	quotes = strings.NewReplacer("“", `"`, "”", `"`, "’", "'", "‘", "'")

	strengths = map[string]string{
		"must": "must", "shall": "must", "required": "must", "should": "should", "recommended": "should",
		"may": "may", "optional": "may", "can": "can",
	}
	negations = set("not no never none neither nor nothing nobody nowhere without non unless except " +
		"forbidden prohibited disallowed")
	scopes = set("< > <= >= = != ≤ ≥ ≠ least most more less fewer over under above below before after within " +
		"exactly only always all every minimum maximum min max")
	sides = byValue(map[string]string{
		"upper": "most under below within less fewer maximum max < <= ≤",
		"lower": "least over above more minimum min > >= ≥",
	})
	numberWords = set("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen " +
		"sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand " +
		"million billion once twice half double dozen first second third")
	smallNumbers = numbered("zero one two three four five six seven eight nine ten eleven twelve")
	units        = byValue(map[string]string{
		"millisecond": "ms millisecond", "second": "s sec second", "minute": "min minute", "hour": "h hr hour",
		"day": "day", "week": "week", "month": "month", "year": "year", "bit": "bit", "byte": "byte octet",
		"character": "char character", "percent": "% percent",
	})
	// sameWords are the spellings that mean the same wherever they stand. Capitals make a key word another word.
	sameWords = map[string]string{"shall": "must", "SHALL": "MUST", "an": "a"}
)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

func numbered(words string) map[string]string {
	all := map[string]string{}
	for i, word := range strings.Fields(words) {
		all[word] = strconv.Itoa(i)
	}
	return all
}

// byValue maps each of the words of a value to that value's key.
func byValue(groups map[string]string) map[string]string {
	all := map[string]string{}
	for name, words := range groups {
		for word := range strings.FieldsSeq(words) {
			all[word] = name
		}
	}
	return all
}

func unitOf(word string) string {
	if unit, ok := units[word]; ok {
		return unit
	}
	return units[strings.TrimSuffix(word, "s")]
}

// spell returns the words of a statement in the one spelling that all of its harmless variants have.
func spell(statement string) []string {
	statement = strings.TrimSuffix(statement, ".")
	var words []string
	for i, piece := range patterns().piece.FindAllString(statement, -1) {
		if strings.ContainsAny(piece, "`\"") {
			words = append(words, piece)
			continue
		}
		if i == 0 {
			piece = uncapitalised(piece)
		}
		for word := range strings.FieldsSeq(contractions.Replace(quotes.Replace(piece))) {
			isAfterNumber := len(words) > 0 && strings.Trim(words[len(words)-1], "0123456789.") == ""
			switch {
			case word == "the":
				continue
			case sameWords[word] != "":
				word = sameWords[word]
			case smallNumbers[word] != "" && (len(words) == 0 || words[len(words)-1] != "no"):
				word = smallNumbers[word]
			case isAfterNumber && unitOf(word) != "":
				word = unitOf(word)
			}
			words = append(words, word)
		}
	}
	return words
}

// uncapitalised takes from a sentence's first word the capital that only its place gave it.
func uncapitalised(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	if strings.ContainsFunc(word[size:], unicode.IsUpper) {
		return word
	}
	return string(unicode.ToLower(first)) + word[size:]
}
