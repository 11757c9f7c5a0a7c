package diff

import (
	"slices"
	"strings"

	"github.com/pith/pith/graph"
)

const (
	numberWords = " zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen" +
		" seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion once twice "
	negationWords = " not no never cannot none neither without forbidden prohibited "

	upperBounds = " most under below within less fewer up maximum max < <= ≤ "
	lowerBounds = " least over above more greater minimum min > >= ≥ "
	// A bound stands at most this many words before its number, as in "more than 3".
	boundReach = 2
)

// Each line holds the spellings of one unit.
var units = []string{
	" ms millisecond ", " s sec second ", " min minute ", " h hr hour ", " day ", " week ", " month ", " year ",
	" bit ", " byte octet ", " kb kilobyte ", " kib ", " mb megabyte ", " mib ", " gb gigabyte ", " gib ", " tb terabyte ", " tib ",
	" character char ", " percent % ",
}

func isIn(set, word string) bool { return strings.Contains(set, " "+word+" ") }

// quantity is a number with its unit and the side that it bounds, where the words around it tell.
type quantity struct{ number, unit, bound string }

// agrees gives the benefit of the doubt where only one side names a unit or a bound.
func (q quantity) agrees(other quantity) bool {
	fits := func(a, b string) bool { return a == b || a == "" || b == "" }
	return q.number == other.number && fits(q.unit, other.unit) && fits(q.bound, other.bound)
}

func quantityAt(words []string, at int) quantity {
	q := quantity{number: words[at]}
	for _, unit := range units {
		if at+1 < len(words) && (isIn(unit, words[at+1]) || isIn(unit, strings.TrimSuffix(words[at+1], "s"))) {
			q.unit = unit
		}
	}
	for i := max(at-boundReach, 0); i < at; i++ {
		isUpper := isIn(upperBounds, words[i])
		if !isUpper && !isIn(lowerBounds, words[i]) {
			continue
		}
		// "No more than" bounds from above.
		if q.bound = "lower"; isUpper != (i > 0 && isIn(" no not ", words[i-1])) {
			q.bound = "upper"
		}
	}
	return q
}

func readMeaning(statement string) (quantities []quantity, negations int) {
	words := each(strings.Fields(strings.ToLower(statement)), func(word string) string { return strings.Trim(word, ".,;:()\"'`") })
	for i, word := range words {
		first, _, _ := strings.Cut(word, "-")
		switch {
		case strings.ContainsAny(word, "0123456789"), isIn(numberWords, first):
			quantities = append(quantities, quantityAt(words, i))
		case strings.HasSuffix(word, "n't"), strings.HasSuffix(word, "n’t"), isIn(negationWords, word):
			negations++
		}
	}
	return quantities, negations
}

// changeOfMeaning names what a rewording changed, of strength, numbers and negation.
func changeOfMeaning(old, now *graph.Node) (what []string) {
	oldQuantities, oldNegations := readMeaning(old.Statement)
	newQuantities, newNegations := readMeaning(now.Statement)
	if old.Strength != now.Strength {
		what = append(what, "strength")
	}
	if !slices.EqualFunc(oldQuantities, newQuantities, quantity.agrees) {
		what = append(what, "number")
	}
	if oldNegations != newNegations {
		what = append(what, "negation")
	}
	return what
}
