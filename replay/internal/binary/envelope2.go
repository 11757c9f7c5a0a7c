package binary

import (
	"encoding/binary"
	"encoding/hex"
	"math"

	"github.com/pith/pith/schemas"
)

const version2 = 2

// The flags of a frame of version 2.
const (
	isPacked = 1 << iota
	namesDictionary
	hasFields
	endsInLineFeed
	unknownFlags
)

const dictionaryIDBytes = 4

// readSecondEnvelope needs the whole frame, once it has seen that its length can be true.
func readSecondEnvelope(data []byte, limits schemas.Limits) (e envelope, needed int) {
	c := cursor{data: data, at: len(magic) + 1}
	length, isThere := c.leadingVarint()
	flagsAt := c.at
	if !isThere || flagsAt == len(data) {
		return e, len(data) + 1
	}
	c.at++
	size, isThere := c.leadingVarint()
	switch {
	case !isThere:
		return e, len(data) + 1
	case size > uint64(limits.ViewBytes):
		refuse(schemas.CodeViewTooLarge, flagsAt+1, "the view has %d bytes and the limit is %d", size, limits.ViewBytes)
	case length > uint64(mostBodyBytes(int(size))+math.MaxUint16):
		refuse(schemas.CodeExpansion, len(magic)+1, "a frame of %d bytes is too long for a view of %d", length, size)
	}
	e.Header = schemas.Header{Encoding: schemas.Binary, Version: version2, Size: int(size)}
	if e.end = flagsAt + int(length); e.end > len(data) {
		return e, e.end
	}
	flags := data[flagsAt]
	if flags >= unknownFlags {
		refuse(schemas.CodeUnknownField, flagsAt, "the frame has a flag that this release does not know")
	}
	e.readAfterSize(&c, flags, limits)
	e.start = c.at
	return e, 0
}

// leadingVarint reports false if the data ends within the varint.
func (c *cursor) leadingVarint() (value uint64, isThere bool) {
	if _, size := binary.Uvarint(c.data[c.at:]); size == 0 {
		return 0, false
	}
	c.origin = c.at
	return c.varint(), true
}

func (e *envelope) readAfterSize(c *cursor, flags byte, limits schemas.Limits) {
	take := func(n uint64) []byte {
		if c.at > e.end || n > uint64(e.end-c.at) {
			refuse(schemas.CodeBadHeader, min(c.at, e.end), "the frame ends within its header")
		}
		return c.take(n)
	}
	e.isPacked, e.shown = flags&isPacked != 0, len(e.Digest)
	if e.isPacked {
		e.shown /= 2
	}
	copy(e.Digest[:], take(uint64(e.shown)))
	if flags&namesDictionary != 0 {
		e.Dictionary = hex.EncodeToString(take(dictionaryIDBytes))
	}
	if flags&hasFields != 0 {
		length, isThere := c.leadingVarint()
		if !isThere || length < 2 || length > math.MaxUint16 {
			refuse(schemas.CodeBadHeader, c.at, "the fields of the header have no possible length")
		}
		fields := take(length)
		e.readFields(items{fields, c.at}, limits)
	}
	if flags&endsInLineFeed != 0 && e.layout != "" || !e.isPacked && (e.Dictionary != "" || e.exceptions != "") {
		refuse(schemas.CodeBadHeader, c.at, "the frame's flags and fields do not go together")
	}
	if flags&endsInLineFeed != 0 {
		e.layout = lineFeedRules
	}
}

const lineFeedRules = "end:n"
