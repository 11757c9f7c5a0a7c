package match

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/internal/stem"
)

const (
	other = iota
	lower
	upper
	digit
)

var asciiClass = func() (classes [utf8.RuneSelf]uint8) {
	for c := range classes {
		classes[c] = classOf(rune(c))
	}
	return classes
}()

func classOf(r rune) uint8 {
	switch {
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	}
	return other
}

// Words yields the words and numbers of prose or code. It splits identifiers:
// HTTPServer2 is HTTP, Server and 2.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		begin, before, lastAt := 0, uint8(other), 0
		for at, r := range text {
			var class uint8
			if r < utf8.RuneSelf {
				class = asciiClass[r]
			} else {
				class = classOf(r)
			}
			if class != before {
				end := at
				if before == upper && class == lower {
					end = lastAt
				}
				if before != other && end > begin && !yield(text[begin:end]) {
					return
				}
				begin = end
			}
			before, lastAt = class, at
		}
		if before != other {
			yield(text[begin:])
		}
	}
}

// Stems returns the distinct stems of a text's words, common words aside, in order.
func Stems(text string) (stems []string) {
	for word := range Words(text) {
		if word = strings.ToLower(word); !isCommon[word] {
			stems = append(stems, stemOf(word))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// stemOf also drops the last e of a short word, so that "make" meets "making".
func stemOf(word string) string {
	root := stem.Root(stem.Singular(word))
	if len(root) == len("make") {
		return strings.TrimSuffix(root, "e")
	}
	return root
}

// isCommon holds the words that say nothing of a text's topic.
var isCommon = setOf(`a about again all also am an and any are as at be because been being both but by can could did do
	does doing don e each etc few for from further g had has have having he her here him his how i if in into is it its
	itself just me more most my no nor not now of on only or other our own s same she should so some such t than that the
	their them then there these they this those through to too until very was we were what when where which while who
	whom why will with would you your`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
