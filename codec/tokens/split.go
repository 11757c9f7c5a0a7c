package tokens

import (
	"unicode"
	"unicode/utf8"
)

// A splitter returns the length of the first piece of a text that is valid
// UTF-8 and not empty. No token spans two pieces. Each splitter does what the
// regular expression in its comment does.
type splitter func(text []byte) int

// class is a set of kinds of character. The end of the text has none.
type class uint8

const (
	upper    class = 1 << iota // Lu, Lt
	lower                      // Ll
	caseless                   // Lm, Lo
	mark                       // M
	number                     // N
	lineEnd                    // CR, LF
	blank                      // other white space
	other

	letter = upper | lower | caseless
	space  = lineEnd | blank
	symbol = mark | other
	// leader may stand before a word in its piece.
	leader = blank | symbol
)

var asciiClass = func() (table [utf8.RuneSelf]class) {
	for i := range table {
		table[i] = classify(rune(i))
	}
	return table
}()

func classify(r rune) class {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r), unicode.IsTitle(r):
		return upper
	case unicode.IsLetter(r):
		return caseless
	case unicode.IsMark(r):
		return mark
	case unicode.IsNumber(r):
		return number
	case r == '\r', r == '\n':
		return lineEnd
	case unicode.IsSpace(r):
		return blank
	default:
		return other
	}
}

// peek returns the class of the character at an offset, and where it ends.
func peek(text []byte, at int) (class, int) {
	if at >= len(text) {
		return 0, at
	}
	if b := text[at]; b < utf8.RuneSelf {
		return asciiClass[b], at + 1
	}
	r, size := utf8.DecodeRune(text[at:])
	return classify(r), at + size
}

// skip returns the end of the run of characters in set that starts at an offset.
func skip(text []byte, at int, set class) int {
	for at < len(text) {
		if b := text[at]; b < utf8.RuneSelf {
			if asciiClass[b]&set == 0 {
				break
			}
			at++
			continue
		}
		kind, end := peek(text, at)
		if kind&set == 0 {
			break
		}
		at = end
	}
	return at
}

// splitO200k has U for [\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}], W for
// [\p{Ll}\p{Lm}\p{Lo}\p{M}] and C for a contraction in either case:
//
//	[^\r\n\p{L}\p{N}]?U*W+C? | [^\r\n\p{L}\p{N}]?U+W*C? | \p{N}{1,3} |
//	 ?[^\s\p{L}\p{N}]+[\r\n/]* | \s*[\r\n]+ | \s+(?!\S) | \s+
func splitO200k(text []byte) int {
	first, second := peek(text, 0)
	if first == number {
		return threeDigits(text, second)
	}
	if first != lineEnd {
		start := 0
		if first&leader != 0 {
			start = second
		}
		end, endsLower := casedWord(text, start)
		if first == mark && !endsLower {
			// The first alternative wins, with the mark as the whole word.
			end = second
		}
		if end > start || first == mark {
			return end + contraction(text[end:], true)
		}
	}
	if end := spacedRun(text, symbol); end > 0 {
		for end < len(text) && (text[end] == '\r' || text[end] == '\n' || text[end] == '/') {
			end++
		}
		return end
	}
	return linesOrSpaces(text)
}

// casedWord matches U*W+, and then reports true, or else U*.
func casedWord(text []byte, at int) (end int, endsLower bool) {
	lastCaseless := 0
	for {
		kind, next := peek(text, at)
		switch {
		case kind == lower:
			return skip(text, next, lower|caseless|mark), true
		case kind&(caseless|mark) != 0:
			lastCaseless = next
		case kind == upper:
		case lastCaseless > 0:
			return lastCaseless, true
		default:
			return at, false
		}
		at = next
	}
}

// splitCl100k has C for a contraction in either case:
//
//	C | [^\r\n\p{L}\p{N}]?\p{L}+ | \p{N}{1,3} | ?[^\s\p{L}\p{N}]+[\r\n]* |
//	\s*[\r\n]+ | \s+(?!\S) | \s+
func splitCl100k(text []byte) int {
	if end := contraction(text, true); end > 0 {
		return end
	}
	first, second := peek(text, 0)
	if first == number {
		return threeDigits(text, second)
	}
	if first != lineEnd {
		if end := skip(text, second, letter); end > second || first&letter != 0 {
			return end
		}
	}
	if end := spacedRun(text, symbol); end > 0 {
		return skip(text, end, lineEnd)
	}
	return linesOrSpaces(text)
}

// splitR50k has C for a contraction in lower case:
//
//	C | ?\p{L}+ | ?\p{N}+ | ?[^\s\p{L}\p{N}]+ | \s+(?!\S) | \s+
func splitR50k(text []byte) int {
	if end := contraction(text, false); end > 0 {
		return end
	}
	for _, set := range [...]class{letter, number, symbol} {
		if end := spacedRun(text, set); end > 0 {
			return end
		}
	}
	return spaces(text, skip(text, 0, space))
}

// contraction matches 's|'t|'re|'ve|'m|'ll|'d, or returns 0.
func contraction(text []byte, eitherCase bool) int {
	if len(text) < 2 || text[0] != '\'' {
		return 0
	}
	var letters [2]byte
	copy(letters[:], text[1:])
	if eitherCase {
		letters[0] |= 'a' - 'A'
		letters[1] |= 'a' - 'A'
	}
	switch letters[0] {
	case 's', 't', 'm', 'd':
		return 2
	}
	switch string(letters[:]) {
	case "re", "ve", "ll":
		return 3
	}
	return 0
}

// threeDigits matches up to two more digits after the first.
func threeDigits(text []byte, at int) int {
	for range 2 {
		kind, next := peek(text, at)
		if kind != number {
			break
		}
		at = next
	}
	return at
}

// spacedRun matches an optional space and a run of set, or returns 0.
func spacedRun(text []byte, set class) int {
	start := 0
	if text[0] == ' ' {
		start = 1
	}
	if end := skip(text, start, set); end > start {
		return end
	}
	return 0
}

// linesOrSpaces matches \s*[\r\n]+|\s+(?!\S)|\s+.
func linesOrSpaces(text []byte) int {
	run := skip(text, 0, space)
	for end := run; end > 0; end-- {
		if text[end-1] == '\r' || text[end-1] == '\n' {
			return end
		}
	}
	return spaces(text, run)
}

// spaces matches \s+(?!\S)|\s+, given the length of the run of white space.
func spaces(text []byte, run int) int {
	if _, last := utf8.DecodeLastRune(text[:run]); run < len(text) && run > last {
		return run - last
	}
	return run
}
