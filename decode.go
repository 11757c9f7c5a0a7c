package pith

import (
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// DecodeOptions holds a reader's limits and what it expects of a projection.
// The zero value takes the default limits and expects nothing.
type DecodeOptions = replay.Options

// Decode replays a projection of any encoding. It returns the view only if its
// size, its digest and every expectation in opts hold.
func Decode(projection []byte, opts DecodeOptions) (view []byte, header schemas.Header, err error) {
	return replay.Decode(projection, opts)
}

// Open is [Decode] for an input that may not be a projection. Any other is
// returned as it is, unread, with a nil header.
func Open(input []byte, opts DecodeOptions) (view []byte, header *schemas.Header, err error) {
	if _, isProjection := replay.Recognize(input); !isProjection {
		return input, nil, nil
	}
	view, decoded, err := Decode(input, opts)
	if err != nil {
		return nil, nil, err
	}
	return view, &decoded, nil
}
