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

// Verdict says what may become of the result of one call.
type Verdict int

const (
	// Free is for a result that may shrink.
	Free Verdict = iota
	// Mentioned is for a call that only mentions a file, as a search for Node.js does.
	// Its result keeps every byte, but a long one may come in pages.
	Mentioned
	// Whole is for a result that stays as it is, however long.
	Whole
)

// Judge decides for one call. Its arguments are JSON or free text.
func (r Rule) Judge(tool string, arguments []byte) Verdict {
	if verbatim, decided := r.Overrules(tool); decided && !verbatim {
		return Free
	}
	if r.Always(tool) {
		return Whole
	}
	if !json.Valid(arguments) {
		return judgeArgument(tool, "command", string(arguments))
	}
	verdict := Free
	for text, place := range splice.Strings(arguments) {
		verdict = max(verdict, judgeArgument(tool, place().LastToken(), text))
	}
	return verdict
}

func judgeArgument(tool, key, text string) Verdict {
	name, verdict := words(key), Free
	switch {
	case text != "" && isKeyOfFile(key), hasAny(name, "command", "cmd", "script") && commandPattern().MatchString(text):
		return Whole
	case namesFile(text):
		verdict = Whole
	case localPattern().MatchString(text):
		verdict = judgeFileOrFolder(tool)
	}
	if hasAny(name, "q", "query", "search", "term", "terms", "keyword", "keywords", "topic", "title", "repo", "repository", "package") {
		return min(verdict, Mentioned)
	}
	return verdict
}

// judgeFileOrFolder decides for a path without an extension, where only the tool tells which it is.
func judgeFileOrFolder(tool string) Verdict {
	parts := strings.Split(tool, "__")
	switch name := words(parts[len(parts)-1]); {
	case hasAny(name, "list", "ls", "tree"):
		return Free
	case hasAny(name, "search", "find", "glob", "grep"):
		return Mentioned
	}
	return Whole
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
	// Clients put the server's name first, as in mcp__search__read_file.
	if at := strings.LastIndex(tool, "__"); at >= 0 && readsFiles(tool[at+2:]) {
		return true
	}
	name := words(tool)
	switch {
	case len(name) == 0:
		return false
	case hasAny(name[len(name)-1:], "cat", "readfile", "readfiles", "editor"), hasAny(name, "str") && hasAny(name, "replace"):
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
