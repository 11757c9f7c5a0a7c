// Package sentence finds where English sentences end.
package sentence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

var (
	// These stand before what they belong to, and so end no sentence.
	leading = set("mr mrs ms dr prof mt e.g i.e eg ie cf vs viz approx incl excl resp esp a.k.a w.r.t")
	// These may end a sentence, and do if an opener follows.
	trailing = set("etc co corp inc ltd jr sr st al no n° nr p pp fig figs sec sect ch vol ver rev ref eq para art min max dept est jan feb mar apr jun jul aug sep sept oct nov dec")
	openers  = set(`a all an any as at both but by did do does each every for he how however i if in it its no once only otherwise see she
		so some such that the their then there these they this those to today unless we what when where while who why you`)
)

// CodeEnd returns the end of the code span that starts at a backtick, or of the backticks if none does.
func CodeEnd(text string, at int) int {
	fence := "`"
	if strings.HasPrefix(text[at:], "``") {
		fence = "``"
	}
	at += len(fence)
	if size := strings.Index(text[at:], fence); size >= 0 {
		return at + size + len(fence)
	}
	return at
}

// Split returns the ranges of the sentences of a text whose spaces are single.
func Split(text string) (ranges [][2]int) {
	start := 0
	cut := func(end int) {
		piece := strings.TrimRight(text[start:end], " ")
		if trimmed := strings.TrimLeft(piece, " "); trimmed != "" {
			ranges = append(ranges, [2]int{start + len(piece) - len(trimmed), start + len(piece)})
		}
		start = end
	}
	items := listItems(text)
	for i := 0; i < len(text); i++ {
		if len(items) > 0 && i >= items[0][0] {
			cut(max(items[0][0], start))
			i, items = max(i, items[0][1])-1, items[1:]
			continue
		}
		switch text[i] {
		case '`':
			i = CodeEnd(text, i) - 1
		case '(', '[':
			i = asideEnd(text, i, start)
		case '.', '!', '?':
			end := marksEnd(text, i)
			if ends(text, start, i, end) {
				cut(end)
			}
			i = end - 1
		case 0xe3, 0xef:
			if mark, size := utf8.DecodeRuneInString(text[i:]); mark == '。' || mark == '！' || mark == '？' {
				cut(i + size)
			}
		}
	}
	cut(len(text))
	return ranges
}

// asideEnd passes over brackets within a sentence, unless they stay open for long.
func asideEnd(text string, at, start int) int {
	const longest = 400
	closer := byte(')')
	if text[at] == '[' {
		closer = ']'
	}
	if size := strings.IndexByte(text[at:min(len(text), at+longest)], closer); size > 0 && strings.Count(text[at:at+size], "`")%2 == 0 {
		if at-start <= 1 && strings.IndexByte(".!?", text[at+size-1]) >= 0 {
			return at + size - 2
		}
		return at + size
	}
	return at
}

// marksEnd passes over a run of stops, an ellipsis with spaces, and closing quotes.
func marksEnd(text string, at int) int {
	for at < len(text) {
		switch r, size := utf8.DecodeRuneInString(text[at:]); {
		case strings.ContainsRune(`.!?"')]”’»`, r):
			at += size
		case strings.HasPrefix(text[at:], " .") && (at+2 == len(text) || !isWordByte(text[at+2]) && text[at+2] != '/' && text[at+2] != '.'):
			at += 2
		default:
			return at
		}
	}
	return at
}

func isWordByte(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

func ends(text string, start, mark, end int) bool {
	if end >= len(text)-1 || text[end] != ' ' {
		return false
	}
	next, _, _ := strings.Cut(text[end+1:min(len(text), end+40)], " ")
	next = strings.TrimLeft(next, `"'(“‘[`)
	first, _ := utf8.DecodeRuneInString(next)
	marks := text[mark:end]
	if marks[0] != '.' {
		return !unicode.IsLower(first)
	}
	if dots := strings.Count(marks, "."); dots > 1 {
		return unicode.IsUpper(first) && (dots != 3 || marks == "..." && next != "I")
	}
	word := text[start+strings.LastIndexAny(text[start:mark], " (\"")+1 : mark]
	lower := strings.ToLower(word)
	opens := unicode.IsUpper(first) && openers[strings.ToLower(strings.TrimRight(next, ",:"))]
	isInitial := len(word) == 1 && word[0] >= 'A' && word[0] <= 'Z'
	switch {
	case leading[lower] && word != "ms" && word != "MS":
		return false
	case len(word) == 1 && len(next) == 2 && next[1] == '.' && !isInitial && unicode.IsLetter(rune(word[0])):
		// An abbreviation with a space, as the German "z. B.".
		return false
	case lower == "etc", word == "ms", word == "min", word == "sec", word == "max":
		return unicode.IsUpper(first) || first == '`'
	case isInitial:
		// A name has a capital before its initial; "the value X." and "you and I." have none.
		before := strings.TrimRight(text[start:mark-1], " ")
		before = before[strings.LastIndexByte(before, ' ')+1:]
		return opens || unicode.IsUpper(first) && before != "" && unicode.IsLower(rune(before[0])) && before != "by"
	case trailing[lower], isDotted(lower):
		return opens
	case unicode.IsLower(first):
		// Some authors write no capitals, but a stop within quotes belongs to the quotation.
		return marks == "." && (len(word) > 3 || unicode.IsLower(rune(text[start])) || openers[next]) && mark-start > len(word)+1
	}
	return strings.Trim(text[start:mark], " 0123456789.") != ""
}

// isDotted reports whether a word is like "u.s" or "p.m".
func isDotted(word string) bool {
	for i := range len(word) {
		if i%2 == 1 && word[i] != '.' || i%2 == 0 && (word[i] < 'a' || word[i] > 'z') {
			return false
		}
	}
	return len(word) >= 3
}

// listItems returns the markers of a list that is run into one line, as in "1) this 2) that".
func listItems(text string) (markers [][2]int) {
	body := strings.TrimLeft(text, "•⁃◦ ")
	bullet := text[:len(text)-len(body)]
	digits := len(body) - len(strings.TrimLeft(body, "0123456789"))
	size := digits
	if strings.HasPrefix(body, "a") {
		size = 1
	}
	closer, _, _ := strings.Cut(body[size:min(len(body), size+3)], " ")
	if size == 0 || size > 3 || !slices.Contains([]string{".", ")", ".)"}, closer) {
		return nil
	}
	for at, count := 0, []byte(body[:size]); ; count = successor(count) {
		marker := bullet + string(count) + closer + " "
		if at > 0 {
			marker = " " + marker
		}
		found := strings.Index(text[at:], marker)
		if found < 0 {
			return markers
		}
		markers = append(markers, [2]int{at + found, at + found + len(marker)})
		at += found + len(marker)
	}
}

func successor(count []byte) []byte {
	for i := len(count) - 1; i >= 0; i-- {
		if count[i] != '9' {
			count[i]++
			return count
		}
		count[i] = '0'
	}
	return append([]byte{'1'}, count...)
}
