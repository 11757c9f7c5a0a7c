package match

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// mostTerms bounds the words of a query that count.
const mostTerms = 96

const (
	// An abbreviation, such as conn for connection, and a word of like meaning count for this much of the word.
	abbreviation, synonym = 0.2, 0.3
	// Two words that also stand side by side in the query count for this much of a third.
	pairWeight = 0.4
)

// Query is a text to match against. A term is one of its stems, or a pair of them that are neighbours.
// It is not safe for concurrent use.
type Query struct {
	// stems and words are those of the single terms, which are numbered before the pairs.
	stems, words []string
	pairs        map[[2]int]int
	// weights says how much each term matters. Rank scales it by the term's rarity.
	weights, rarities []float64
	// names holds the identifiers as they are spelled, and whether each looks like code.
	names map[string]bool
	// starts holds the first two letters of each term, to turn most words away without a look-up.
	starts   [32 * 32]bool
	known    map[string]meaning
	synonyms map[string]int
	// asked holds the sorts of secondary code that the text asks for.
	asked sorts
}

// meaning says that a word counts for a share of a term.
type meaning struct {
	term  int
	share float64
}

func start(word string) int {
	return int(word[0]&31)<<5 | int(word[min(1, len(word)-1)]&31)
}

// NewQuery reads a text.
func NewQuery(text string) *Query {
	q := &Query{pairs: map[[2]int]int{}, names: namesIn(text), known: map[string]meaning{},
		synonyms: map[string]int{}, asked: sortsAskedFor(text)}
	all := slices.Collect(Words(text))
	for i := range all {
		all[i] = strings.ToLower(all[i])
	}
	// A text of nothing but common words is taken at its word.
	hasTopic := slices.ContainsFunc(all, func(word string) bool { return !isCommon[word] })
	terms := make([]int, len(all))
	for place, word := range all {
		terms[place] = -1
		if !hasTopic || !isCommon[word] {
			terms[place] = q.addWord(word, place)
		}
	}
	if len(all) > 2 && opensTask[all[0]] {
		q.weights[terms[0]] /= 3
	}
	for place := 1; place < len(terms); place++ {
		pair := [2]int{terms[place-1], terms[place]}
		if _, isKnown := q.pairs[pair]; !isKnown && pair[0] >= 0 && pair[1] >= 0 {
			q.pairs[pair] = len(q.weights)
			q.weights = append(q.weights, pairWeight*weightAt(place))
		}
	}
	for term, stem := range q.stems {
		for _, like := range synonymsOf()[stem] {
			q.synonyms[like], q.starts[start(like)] = term, true
		}
	}
	return q
}

// opensTask holds the verbs that say what to do, and little of where.
var opensTask = setOf("add allow avoid change ensure feat fix handle implement improve make prevent support update use")

// weightAt favours the first words, which say what a task is: the twelfth counts for three quarters, and none for under half.
func weightAt(place int) float64 { return 0.5 + 0.5/(1+float64(place)/12) }

// addWord returns the word's term, or -1 if there are too many.
func (q *Query) addWord(word string, place int) int {
	stem := stemOf(word)
	if term := slices.Index(q.stems, stem); term >= 0 {
		// Each repeat adds less.
		q.weights[term] += 0.5 * weightAt(place) / (1 + q.weights[term]*q.weights[term])
		return term
	}
	if len(q.stems) == mostTerms {
		return -1
	}
	q.stems = append(q.stems, stem)
	q.words = append(q.words, word)
	q.weights = append(q.weights, weightAt(place))
	q.starts[start(word)] = true
	return len(q.stems) - 1
}

var identifier = regexp.MustCompile("([`.]?)([\\pL_][\\pL\\pN_]*)([(`]?)")

func namesIn(text string) map[string]bool {
	names := map[string]bool{}
	for _, parts := range identifier.FindAllStringSubmatch(text, 4*mostTerms) {
		name := parts[2]
		isCompound := len(slices.Collect(Words(name))) > 1
		names[name] = names[name] || isCompound || parts[1] != "" || parts[3] != ""
	}
	return names
}

// NamesCode reports whether the text spells some name as code does.
func (q *Query) NamesCode() bool {
	return slices.Contains(slices.Collect(maps.Values(q.names)), true)
}

func (q *Query) lookUp(word string) meaning {
	if !q.starts[start(word)] && word[0] < utf8.RuneSelf && word[min(1, len(word)-1)] < utf8.RuneSelf {
		return meaning{}
	}
	m, isKnown := q.known[word]
	if !isKnown {
		m = q.meaningOf(strings.ToLower(word))
		q.known[word] = m
	}
	return m
}

func (q *Query) meaningOf(word string) meaning {
	stem := stemOf(word)
	if term := slices.Index(q.stems, stem); term >= 0 {
		return meaning{term, 1}
	}
	for term, own := range q.words {
		if abbreviates(word, own) || abbreviates(own, word) {
			return meaning{term, abbreviation}
		}
	}
	if term, found := q.synonyms[stem]; found {
		return meaning{term, synonym}
	}
	return meaning{}
}

func abbreviates(short, long string) bool {
	return len(short) >= 3 && len(long) >= len(short)+3 && strings.HasPrefix(long, short) && !isCommon[short]
}

// count adds weight to counts for each term that a text holds.
func (q *Query) count(text string, weight float64, counts []float64) {
	var before meaning
	for word := range Words(text) {
		m := q.lookUp(word)
		if m.share > 0 {
			counts[m.term] += weight * m.share
		}
		if m.share > 0 && before.share > 0 {
			if pair, found := q.pairs[[2]int{before.term, m.term}]; found {
				counts[pair] += weight * m.share * before.share
			}
		}
		before = m
	}
}

// Line scores a line of code by the terms that it holds. It is 0 until Rank has found how rare they are.
func (q *Query) Line(text string) (score float64) {
	counts := make([]float64, len(q.weights))
	q.count(text, 1, counts)
	for term, rarity := range q.rarities {
		score += min(counts[term], 1) * rarity * q.weights[term]
	}
	return score
}
