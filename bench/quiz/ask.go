package quiz

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	typeLookup  = "lookup"
	typeNested  = "nested"
	typeLength  = "length"
	typeMatches = "matches"
	typeUsual   = "usual"
	typeUnusual = "unusual"
	typeAbsent  = "absent"
	typeNull    = "null"
	typeID      = "id"
	typeFilter  = "filter"
	typeReverse = "reverse"
)

var types = []string{typeLookup, typeNested, typeLength, typeMatches, typeUsual, typeUnusual, typeAbsent, typeNull, typeID, typeFilter, typeReverse}

// absent is the answer about a member that is not there.
const absent = "absent"

const (
	maxShallowSteps = 3
	maxAnswerBytes  = 80
	minIDBytes      = 12
	maxIDBytes      = 200
	minUsualHolders = 3
	// maxFamilyKeys keeps the search for absent members linear.
	maxFamilyKeys = 64
)

var idKey = regexp.MustCompile(`(^|[^A-Za-z])(?i:(u?u|gu)?id|ref|digest|hash|sha|revision)$|[a-z](Id|ID|Ref)$`)

// pool holds the possible questions of one type about one document by topic,
// the key they ask about, so that a frequent key does not crowd out the rest.
type pool struct {
	topics    []string
	questions map[string][]Question
}

// survey is every question that one document allows, by type.
type survey map[string]*pool

func (s survey) add(questionType, topic, text, answer string) {
	p := s[questionType]
	if p.questions[topic] == nil {
		p.topics = append(p.topics, topic)
	}
	p.questions[topic] = append(p.questions[topic], Question{Type: questionType, Text: text, Answer: answer})
}

func surveyOf(label string, root *value) survey {
	s := make(survey)
	for _, questionType := range types {
		s[questionType] = &pool{questions: make(map[string][]Question)}
	}
	all := places(nil, place{value: root, path: label})
	families := familiesOf(all)
	for _, at := range all {
		if at.isArray() {
			s.askCounts(at)
		} else {
			s.askMembers(at, families[at.family])
		}
	}
	return s
}

// family is what like records have in common.
type family struct {
	// keys are those that several records have.
	keys    []string
	holders map[string]int
	tally   map[[2]string]int
	// commonest is the most frequent short value of each key.
	commonest map[string]string
}

func familiesOf(all []place) map[string]*family {
	families := make(map[string]*family)
	for _, at := range all {
		f := families[at.family]
		if f == nil {
			f = &family{holders: map[string]int{}, tally: map[[2]string]int{}, commonest: map[string]string{}}
			families[at.family] = f
		}
		for i, key := range at.keys {
			if f.holders[key]++; f.holders[key] == 2 && len(f.keys) < maxFamilyKeys && legible(key) {
				f.keys = append(f.keys, key)
			}
			if member := at.children[i]; len(member.raw) <= maxAnswerBytes {
				pair := [2]string{key, string(member.raw)}
				if f.tally[pair]++; f.tally[pair] > f.tally[[2]string{key, f.commonest[key]}] {
					f.commonest[key] = pair[1]
				}
			}
		}
	}
	return families
}

// usual returns the value that most holders of a key give it, or "".
func (f *family) usual(key string) string {
	if n := f.tally[[2]string{key, f.commonest[key]}]; n >= minUsualHolders && 2*n > f.holders[key] {
		return f.commonest[key]
	}
	return ""
}

// askMembers words every question alike, so that the wording hints at no answer.
func (s survey) askMembers(record place, like *family) {
	ask := func(questionType, path, key, answer string) {
		s.add(questionType, key, "What is the value of "+path+keyStep(key)+"?", answer)
	}
	for i, key := range record.keys {
		member, path := record.children[i], record.path
		if record.selector == keyStep(key) {
			path = record.otherPath
		}
		if path == "" || !legible(key) || !member.short(maxIDBytes) {
			continue
		}
		answer, usual := string(member.raw), like.usual(key)
		switch {
		case member.isNull():
			ask(typeNull, path, key, answer)
		case answer == usual:
			ask(typeUsual, path, key, answer)
		case len(member.text) >= minIDBytes && !strings.Contains(member.text, " ") && (idKey.MatchString(key) || path != record.path):
			ask(typeID, path, key, answer)
		case len(answer) > maxAnswerBytes:
		case usual != "":
			ask(typeUnusual, path, key, answer)
		case !member.isScalar():
		case record.steps < maxShallowSteps:
			ask(typeLookup, path, key, answer)
		default:
			ask(typeNested, path, key, answer)
		}
	}
	for _, key := range like.keys {
		if record.member(key) == nil {
			ask(typeAbsent, record.path, key, absent)
		}
	}
}

func (s survey) askCounts(array place) {
	length := len(array.children)
	if length < 2 || length > maxCount {
		return
	}
	s.add(typeLength, array.family, "How many elements does "+array.path+" have?", strconv.Itoa(length))
	if length < 3 || slices.ContainsFunc(array.children, (*value).repeatsKey) {
		return
	}
	var firsts []trait
	matches := make(map[string]int)
	for _, element := range array.children {
		for _, t := range traitsOf(element) {
			if t.nested {
				continue
			}
			// Whether an absent member equals null is open to opinion.
			if matches[t.identity()]++; matches[t.identity()] == 2 && !t.isNull() && t.short(maxAnswerBytes) && legible(t.key) {
				firsts = append(firsts, t)
			}
		}
	}
	for _, t := range firsts {
		text := fmt.Sprintf("How many elements of %s have %s == %s?", array.path, t.path, t.raw)
		s.add(typeMatches, t.key, text, strconv.Itoa(matches[t.identity()]))
		s.askFilter(array, t)
	}
}

// askFilter asks for another member of each element that has a trait.
func (s survey) askFilter(array place, wanted trait) {
	const mostMatches = 6
	var matching []*value
	for _, element := range array.children {
		if own := element.member(wanted.key); own != nil && own.meaning() == wanted.meaning() {
			matching = append(matching, element)
		}
	}
	for _, key := range matching[0].keys {
		var answers []string
		for _, element := range matching {
			if member := element.member(key); member != nil && member.isScalar() && member.short(maxAnswerBytes) {
				answers = append(answers, string(member.raw))
			}
		}
		if len(answers) == len(matching) && len(answers) <= mostMatches && answers[0] != answers[1] && legible(key) {
			text := fmt.Sprintf("What is %s of each element of %s that has %s == %s? Give an array, in their order.",
				keyStep(key), array.path, wanted.path, wanted.raw)
			s.add(typeFilter, wanted.key, text, "["+strings.Join(answers, ",")+"]")
			return
		}
	}
}

// askWhich asks which documents of one conversation have a value, where others have another.
func (s survey) askWhich(documents []Document, start, end int) {
	var firsts []trait
	numbers, holders := map[string][]string{}, map[string]int{}
	for i := start; i < end; i++ {
		if documents[i].root.repeatsKey() {
			return
		}
		for _, t := range traitsOf(documents[i].root) {
			if numbers[t.identity()] == nil && !t.isNull() && t.short(maxAnswerBytes) && legible(t.path) {
				firsts = append(firsts, t)
			}
			numbers[t.identity()] = append(numbers[t.identity()], strconv.Itoa(i+1))
			holders[t.path]++
		}
	}
	for _, t := range firsts {
		if having := numbers[t.identity()]; len(having) < holders[t.path] {
			text := fmt.Sprintf("Which of %s to %s have %s == %s? Give an array of their numbers, in order.",
				label(start), label(end-1), t.path, t.raw)
			s.add(typeReverse, t.key, text, "["+strings.Join(having, ",")+"]")
		}
	}
}
