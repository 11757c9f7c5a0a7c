package text

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pith/pith/schemas"
)

// CountEntries returns how many handles a projection that has been replayed defines.
func CountEntries(projection, key []byte, limits schemas.Limits) (count int, err error) {
	err = run(projection, func(d *decoder) {
		d.projection(key, limits)
		count = len(d.entries)
	})
	return count, err
}

// suffix matches the bare, handle, raw and quoted pieces of docs/text-format.md.
var suffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:[^\x00-\x20\x7f"$=\\()\[\]{}]|\$[A-Za-z]|""".*?"""|"(?:[^"\\]|\\.)*")*$`)
})

// IsReference reports whether text is one of the first count handles, with or without a suffix.
func IsReference(text string, count int) bool {
	name, ok := strings.CutPrefix(text, "$")
	if !ok {
		return false
	}
	rest := strings.TrimLeftFunc(name, func(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' })
	number := 0
	for _, letter := range name[:len(name)-len(rest)] {
		if number = number*26 + int(letter-'a') + 1; letter < 'a' || number > count {
			return false
		}
	}
	return number > 0 && suffix().MatchString(rest)
}
