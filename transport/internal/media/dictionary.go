package media

import (
	"slices"
	"strings"

	"github.com/pith/pith/schemas"
)

// A client names each dictionary that it has in an element of Accept. A peer that knows
// no such parameter skips the element, and Vary: Accept keeps caches right.
const dictionaryParameter = "dictionary"

// AcceptBinary returns the elements of Accept that ask for a binary frame, with or without one of some dictionaries.
func AcceptBinary(dictionaries []*schemas.Dictionary) string {
	elements := []string{Binary.Readable()}
	for _, d := range dictionaries {
		if d != nil {
			elements = append(elements, Choice{Binary, Binary.Encoding().NewestRead()}.String()+"; "+dictionaryParameter+"="+d.ID())
		}
	}
	return strings.Join(elements, ", ")
}

// Agree returns the first of our dictionaries that Accept names, or nil.
func Agree(accept []string, ours []*schemas.Dictionary) *schemas.Dictionary {
	if len(ours) == 0 {
		return nil
	}
	var theirs []string
	for r := range ranges(accept) {
		if r.name == Binary.Name() && r.quality > 0 {
			theirs = append(theirs, r.params[dictionaryParameter])
		}
	}
	for _, d := range ours {
		if d != nil && slices.Contains(theirs, d.ID()) {
			return d
		}
	}
	return nil
}

// TakesGzip reports whether the lines of Accept-Encoding allow gzip.
func TakesGzip(lines []string) (takes bool) {
	for r := range ranges(lines) {
		switch r.name {
		case "gzip":
			return r.quality > 0
		case "*":
			takes = r.quality > 0
		}
	}
	return takes
}
