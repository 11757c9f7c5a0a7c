package replay

import (
	"github.com/pith/pith/replay/internal/spx"
	"github.com/pith/pith/schemas"
)

// expandSemaprax shows none of our digest: the wire has its own, which the reader checks.
func expandSemaprax(wire []byte, limits schemas.Limits) (replayed, error) {
	result, err := spx.Expand(wire, limits)
	parts := func() []Part {
		return []Part{{Name: "header", Data: result.Head}, {Name: "entries", Data: result.Entries}, {Name: "body", Data: result.Body}}
	}
	return replayed{view: result.View, header: result.Header, parts: parts}, err
}

// inWordsOf adds Semaprax's code to a refusal, if the projection is one of its wires.
func inWordsOf(projection []byte, err error) error {
	if spx.Recognize(projection) == "" {
		return err
	}
	return spx.NameCode(err)
}
