package replay_test

import (
	"fmt"

	"github.com/pith/pith/schemas"
)

// seal puts the header for view, with an empty binding, before the rest of a text.
func seal(view, fields, rest string) []byte {
	digest := schemas.Sum(schemas.Binding{}, []byte(view))
	return fmt.Appendf(nil, "pith1 %x %d%s\n%s", digest[:16], len(view), fields, rest)
}
