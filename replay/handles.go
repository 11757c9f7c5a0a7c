package replay

import (
	"github.com/pith/pith/replay/internal/text"
	"github.com/pith/pith/schemas"
)

// Handles tells which strings are references as one text could have them.
type Handles struct {
	entries int
}

// HandlesOf replays a text and returns its handles. Other encodings have none.
func HandlesOf(projection []byte, opts Options) (Handles, error) {
	if _, err := replay(projection, opts); err != nil {
		return Handles{}, err
	}
	if encoding, _ := Recognize(projection); encoding != schemas.Text {
		return Handles{}, nil
	}
	entries, err := text.CountEntries(projection, opts.Key, opts.Limits.Effective())
	return Handles{entries}, err
}

// Join returns the handles that are in h or in other.
func (h Handles) Join(other Handles) Handles {
	// Handles count up from $a with none left out, so the longer list holds the shorter.
	return Handles{max(h.entries, other.entries)}
}

// Refers reports whether value is one of the handles, with or without more pieces after it.
func (h Handles) Refers(value string) bool { return text.IsReference(value, h.entries) }
