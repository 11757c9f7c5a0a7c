package middleware

import (
	"strings"

	"github.com/pith/pith/transport/internal/media"
)

// A projection's entity tag is the JSON's with a mark. It is weak, because
// another release may write other bytes, so the mark keeps the JSON's strength.
const (
	strongMark = `-pith1"`
	weakMark   = `-pith1w"`
)

// markTag returns the projection's tag, or false if tag is not an entity tag.
func markTag(tag string) (string, bool) {
	quoted, weak := strings.CutPrefix(tag, "W/")
	if len(quoted) < 2 || quoted[0] != '"' || strings.IndexByte(quoted[1:], '"') != len(quoted)-2 || strings.Contains(quoted, `\`) {
		return "", false
	}
	if weak {
		return "W/" + quoted[:len(quoted)-1] + weakMark, true
	}
	return "W/" + quoted[:len(quoted)-1] + strongMark, true
}

// unmarkTag returns the JSON's tag, or tag itself and false if it has no mark.
func unmarkTag(tag string) (string, bool) {
	quoted := strings.TrimPrefix(tag, "W/")
	if open, ok := strings.CutSuffix(quoted, strongMark); ok {
		return open + `"`, true
	}
	if open, ok := strings.CutSuffix(quoted, weakMark); ok {
		return "W/" + open + `"`, true
	}
	return tag, false
}

// unmarkTags returns the JSON's tags for the marked ones of a list, and the rest.
func unmarkTags(lines []string) (unmarked, rest []string) {
	for element := range media.Elements(lines) {
		if tag, wasMarked := unmarkTag(element); wasMarked {
			unmarked = append(unmarked, tag)
		} else {
			rest = append(rest, tag)
		}
	}
	return unmarked, rest
}

// sameTag is the weak comparison, which If-None-Match uses.
func sameTag(a, b string) bool { return strings.TrimPrefix(a, "W/") == strings.TrimPrefix(b, "W/") }
