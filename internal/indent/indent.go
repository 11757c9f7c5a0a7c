// Package indent lays out JSON for people, in space that is proportional to the JSON.
package indent

import "strings"

// maxDepth is the deepest level whose items get lines of their own. Without a
// bound, n nested arrays would take n*n spaces.
const maxDepth = 32

var newLine = "\n" + strings.Repeat("  ", maxDepth)

// JSON returns one valid value, given without white space, as encoding/json indents
// it by two spaces, and a line end. What nests deeper than 32 levels stays as it is.
func JSON(compact []byte) []byte {
	out := make([]byte, 0, 2*len(compact))
	depth := 0
	for i := 0; i < len(compact); i++ {
		switch c := compact[i]; {
		case c == '"':
			end := closingQuote(compact, i)
			out = append(out, compact[i:end+1]...)
			i = end
		case isOpening(c):
			depth++
			out = append(out, c)
			if depth <= maxDepth && !isClosing(compact[i+1]) {
				out = append(out, newLine[:1+2*depth]...)
			}
		case isClosing(c):
			depth--
			if depth < maxDepth && !isOpening(compact[i-1]) {
				out = append(out, newLine[:1+2*depth]...)
			}
			out = append(out, c)
		case c == ',' && depth <= maxDepth:
			out = append(append(out, c), newLine[:1+2*depth]...)
		case c == ':' && depth <= maxDepth:
			out = append(out, ": "...)
		default:
			out = append(out, c)
		}
	}
	return append(out, '\n')
}

func isOpening(c byte) bool { return c == '{' || c == '[' }

func isClosing(c byte) bool { return c == '}' || c == ']' }

func closingQuote(text []byte, opening int) int {
	at := opening + 1
	for ; text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}
