// Package toolresult holds what a model's request and the MCP proxy both need to
// know of a tool's result: whether it may be changed, and where its JSON is.
package toolresult

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
)

// Rule says which results stay as they are. An agent edits a file by quoting what
// it read, so by default those are the results that may hold a file's text.
type Rule struct {
	// Exclude and Include are patterns of tools' names, with * and ? as in a shell.
	Exclude, Include []string
}

// Check refuses a malformed pattern.
func (r Rule) Check() error {
	for _, pattern := range slices.Concat(r.Exclude, r.Include) {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return schemas.Errorf(schemas.CodeBadPattern, "%.80q is not a pattern of tools' names, such as read_*", pattern)
		}
	}
	return nil
}

// Overrules reports whether a pattern decides for a tool, and if so, whether its
// results stay. Of two patterns the one that spells out more wins, and else Exclude.
func (r Rule) Overrules(tool string) (verbatim, decided bool) {
	excluded, included := bestMatch(r.Exclude, tool), bestMatch(r.Include, tool)
	return excluded >= included, max(excluded, included) >= 0
}

// bestMatch returns how many characters the closest pattern spells out, or -1 if none matches.
func bestMatch(patterns []string, tool string) int {
	// A slash in a tool's name is a character like any other.
	plain := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	best := -1
	for _, pattern := range patterns {
		if matches, _ := path.Match(plain(pattern), plain(tool)); matches {
			best = max(best, len(pattern)-strings.Count(pattern, "*")-strings.Count(pattern, "?"))
		}
	}
	return best
}

// Always reports whether every result of a tool stays, whatever its arguments.
func (r Rule) Always(tool string) bool {
	if verbatim, decided := r.Overrules(tool); decided {
		return verbatim
	}
	return readsFiles(tool)
}

// Verbatim reports whether the result of one call stays. Its arguments are JSON or free text.
func (r Rule) Verbatim(tool string, arguments []byte) bool {
	if verbatim, decided := r.Overrules(tool); decided {
		return verbatim
	}
	if readsFiles(tool) {
		return true
	}
	if !json.Valid(arguments) {
		return namesFile(string(arguments))
	}
	for text, place := range splice.Strings(arguments) {
		if namesFile(text) || text != "" && isKeyOfFile(place().LastToken()) {
			return true
		}
	}
	return false
}

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`) })

// words splits read_text_file and readTextFile alike.
func words(name string) []string {
	found := wordPattern().FindAllString(name, -1)
	for i, word := range found {
		found[i] = strings.ToLower(word)
	}
	return found
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func readsFiles(tool string) bool {
	name := words(tool)
	switch {
	case len(name) == 0:
		return false
	case hasAny(name[len(name)-1:], "cat", "readfile", "readfiles", "editor"):
		return true
	case len(name) == 1:
		return hasAny(name, "read", "view", "open")
	case hasAny(name, "fs", "filesystem") && hasAny(name, "read"):
		return true
	case hasAny(name, "list", "search", "find", "info", "metadata", "stat", "stats", "tree"):
		return false
	case hasAny(name, "file") && hasAny(name, "get", "show", "load", "fetch", "download"):
		return true
	}
	return hasAny(name, "file", "files", "notebook") && hasAny(name, "read", "view", "open", "cat", "content", "contents")
}

// isKeyOfFile holds for file, fileName and target_file, and not for file_id or profile.
func isKeyOfFile(key string) bool {
	name := words(key)
	if n := len(name); n > 1 && hasAny(name[n-1:], "name", "path") {
		name = name[:n-1]
	}
	return len(name) > 0 && hasAny(name[len(name)-1:], "file", "filename", "filepath")
}
