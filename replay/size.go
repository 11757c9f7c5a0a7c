package replay

import (
	"github.com/pith/pith/replay/internal/binary"
	"github.com/pith/pith/replay/internal/text"
	"github.com/pith/pith/schemas"
)

// MostViewBytes returns a size that a projection's view cannot pass, without replaying it:
// the size that its header declares, or else the limit. A server can admit work by it.
func MostViewBytes(projection []byte, limits schemas.Limits) int {
	limits = limits.Effective()
	size, declared := binary.DeclaredSize(projection, limits)
	if !declared {
		size, declared = text.DeclaredSize(projection)
	}
	if !declared {
		return limits.ViewBytes
	}
	return min(size, limits.ViewBytes)
}
