package notation

import (
	"strings"

	"github.com/pith/pith/codec/internal/lex"
)

// LongestName is the size of the longest name of a shape or an object.
const LongestName = 40

// IsName reports whether a word can name a shape or an object.
func IsName(name string) bool {
	for i := range len(name) {
		if c := name[i]; !lex.IsLetter(c) && c != '_' && (i == 0 || !lex.IsDigit(c)) {
			return false
		}
	}
	return name != "" && len(name) <= LongestName && name != "true" && name != "false" && name != "null"
}

// Singular turns the key of a list into a name for its elements.
func Singular(plural string) string {
	for _, ending := range [...][2]string{
		{"children", "child"}, {"ies", "y"}, {"sses", "ss"}, {"ss", "ss"}, {"uses", "us"}, {"us", "us"}, {"s", ""},
	} {
		if stem, ok := strings.CutSuffix(plural, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return plural
}
