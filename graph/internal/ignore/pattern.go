package ignore

import (
	"regexp"
	"strings"
)

// pattern is a line of a .gitignore file.
type pattern struct {
	// expression matches a path relative to the file's folder, or only the last name if isLoose.
	expression                   *regexp.Regexp
	isLoose, isNegated, isFolder bool
}

// parse reads the lines of a file as gitignore(5) describes them. A malformed pattern matches nothing.
func parse(text string) (patterns []pattern) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = withoutEndingSpace(strings.TrimRight(line, "\r\n"))
		if line == "" || line[0] == '#' {
			continue
		}
		var p pattern
		line, p.isNegated = strings.CutPrefix(line, "!")
		line, p.isFolder = strings.CutSuffix(line, "/")
		p.isLoose = !strings.Contains(line, "/")
		expression, err := regexp.Compile("(?s)^" + translate(strings.TrimPrefix(line, "/")) + "$")
		if err == nil {
			p.expression = expression
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// withoutEndingSpace keeps a space that a backslash protects.
func withoutEndingSpace(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

// globPart splits a name's pattern into escapes, classes, runs of stars and single characters.
var globPart = regexp.MustCompile(`\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\*+|.`)

// nothing is a class without members.
const nothing = `[^\s\S]`

// translate turns a glob into a regular expression: a/**/*.go becomes a/(?:[^/]+/)*[^/]*\.go.
func translate(glob string) string {
	var out strings.Builder
	names := strings.Split(glob, "/")
	for i, name := range names {
		isLast := i == len(names)-1
		isAnyDepth := len(name) > 1 && strings.Trim(name, "*") == ""
		switch {
		case isAnyDepth && isLast:
			out.WriteString(".+")
		case isAnyDepth:
			out.WriteString("(?:[^/]+/)*")
		default:
			out.WriteString(globPart.ReplaceAllStringFunc(name, translatePart))
			if !isLast {
				out.WriteByte('/')
			}
		}
	}
	return out.String()
}

func translatePart(part string) string {
	switch {
	case part == "[" || part == `\`:
		return nothing
	case part == "?":
		return "[^/]"
	case part[0] == '*':
		return "[^/]*"
	case strings.HasPrefix(part, "[!"), strings.HasPrefix(part, "[^"):
		return "[^" + part[2:len(part)-1] + `\x2f]`
	case part[0] == '[':
		return part
	}
	return regexp.QuoteMeta(strings.TrimPrefix(part, `\`))
}
