package quiz

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// What a careful reader can do without tools.
const (
	maxSteps         = 7
	maxIndex         = 4
	maxCount         = 30
	maxSelectorBytes = 100
)

// place is an array or object that a path leads to.
type place struct {
	*value
	path  string
	steps int
	// family is shared by like records: those held under one key.
	family string
	// selector is the member whose value path gives away, and otherPath, if
	// there is one, a way here that does not.
	selector, otherPath string
}

// places lists at and all that can be reached from it. An object with a
// repeated key has no one meaning, so no path enters it.
func places(found []place, at place) []place {
	if at.isScalar() || at.steps >= maxSteps || at.repeatsKey() {
		return found
	}
	found = append(found, at)
	if at.isArray() {
		for _, element := range elements(at) {
			found = places(found, element)
		}
		return found
	}
	isMap := len(at.children) > 3 && !slices.ContainsFunc(at.children, func(v *value) bool { return !v.isObject() })
	for i, key := range at.keys {
		if !legible(key) {
			continue
		}
		next := place{value: at.children[i], path: at.path + keyStep(key), steps: at.steps + 1, family: key}
		if isMap {
			next.family = at.family + ".*"
		}
		if inner, ok := strings.CutPrefix(at.selector, keyStep(key)); ok && strings.HasPrefix(inner, ".") {
			next.selector = inner
		}
		found = places(found, next)
	}
	return found
}

// elements gives a path to each element that a unique member or a small index picks out.
func elements(array place) []place {
	traits := make([][]trait, len(array.children))
	holders := make(map[string]int)
	for i, element := range array.children {
		traits[i] = traitsOf(element)
		for _, t := range traits[i] {
			holders[t.identity()]++
		}
	}
	var found []place
	for i, element := range array.children {
		next := place{value: element, steps: array.steps + 1, family: array.family + "[]"}
		var paths []string
		for _, t := range traits[i] {
			if len(array.children) > 1 && len(paths) < 2 && holders[t.identity()] == 1 && t.identifies() {
				paths = append(paths, fmt.Sprintf("%s[%s == %s]", array.path, t.path, t.raw))
				next.selector = cmp.Or(next.selector, t.path)
			}
		}
		if i <= maxIndex {
			paths = append(paths, fmt.Sprintf("%s[%d]", array.path, i))
		}
		if len(paths) > 1 {
			next.otherPath = paths[1]
		}
		if len(paths) > 0 {
			next.path = paths[0]
			found = append(found, next)
		}
	}
	return found
}

// trait is a scalar member of a record, or of an object directly inside it.
type trait struct {
	*value
	key, path string
	nested    bool
}

func (t trait) identity() string { return t.path + " " + t.meaning() }

func (t trait) identifies() bool {
	return t.short(maxSelectorBytes) && legible(t.path) &&
		(t.isString() && t.text != "" && !t.nested || t.rank() < unnamedRank && (t.isString() || t.isNumber()))
}

const unnamedRank = 4

// rank puts the members that people name a record by first.
func (t trait) rank() int {
	rank := slices.Index([]string{"id", "name"}, strings.ToLower(strings.TrimLeft(t.key, "@_$")))
	switch {
	case rank < 0:
		return unnamedRank
	case t.nested:
		return rank + 2
	}
	return rank
}

func traitsOf(record *value) []trait {
	var traits []trait
	for i, key := range record.keys {
		member := record.children[i]
		if member.isScalar() {
			traits = append(traits, trait{member, key, keyStep(key), false})
		}
		for j, inner := range member.keys {
			if member.children[j].isScalar() {
				traits = append(traits, trait{member.children[j], inner, keyStep(key) + keyStep(inner), true})
			}
		}
	}
	slices.SortStableFunc(traits, func(a, b trait) int { return a.rank() - b.rank() })
	return traits
}

var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func keyStep(key string) string {
	if plainKey.MatchString(key) {
		return "." + key
	}
	return "." + quote(key)
}

// legible is false for text that cannot be copied by eye. The replacement
// character is what a lone surrogate decodes to.
func legible(text string) bool {
	return len(text) <= maxIDBytes && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsPrint(r) || r == unicode.ReplacementChar
	})
}

// short reports whether v can be written out in a question or an answer.
func (v *value) short(maxBytes int) bool {
	return len(v.raw) <= maxBytes && legible(string(v.raw)) && !strings.Contains(string(v.raw), `\u`) && !v.repeatsKey() &&
		!slices.ContainsFunc(v.children, func(child *value) bool { return !child.short(maxBytes) })
}
