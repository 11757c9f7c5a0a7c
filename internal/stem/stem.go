// Package stem gives the forms of an English word one root: "retries", "retried" and "retrying" all become "retr".
// It only strips endings. Saved graphs hold anchors that are made of its roots, so its answers must not change.
package stem

import "strings"

// Singular returns a lower-case word without the ending of a plural.
func Singular(word string) string {
	has := func(ending string) bool { return len(word) > len(ending)+1 && strings.HasSuffix(word, ending) }
	switch {
	case !has("s"), has("ss"), has("us"), has("sis"):
		return word
	case has("ies") && word != "cookies":
		return word[:len(word)-3] + "y"
	case has("sses"), has("xes"), has("shes"), has("ches") && word != "caches", word == "goes", word == "statuses":
		return word[:len(word)-2]
	}
	return word[:len(word)-1]
}

// Root strips the endings of a lower-case, singular word.
func Root(word string) string {
	for _, ending := range [...]string{"ation", "ing", "ion", "ed", "ly"} {
		if len(word) > len(ending)+2 && strings.HasSuffix(word, ending) {
			word = undouble(word[:len(word)-len(ending)])
			break
		}
	}
	for _, ending := range [...]string{"e", "at", "y", "i"} {
		if len(word) > len(ending)+3 {
			word = strings.TrimSuffix(word, ending)
		}
	}
	return word
}

// undouble turns the "stopp" of "stopped" into "stop", and leaves "call", "pass" and "add".
func undouble(word string) string {
	last := len(word) - 1
	if word[last] == word[last-1] && !strings.ContainsAny(word[last:], "lsd") {
		return word[:last]
	}
	return word
}
