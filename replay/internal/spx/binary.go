package spx

import (
	"encoding/binary"
	"math"

	"github.com/pith/pith/schemas"
)

const rawTag, referenceTag = 0, 1

func (r *reader) binaryWire() {
	r.at, r.header.Version = len(binaryMagic), 1
	if r.integer() != r.header.Version {
		r.fail(schemas.CodeUnknownVersion, len(binaryMagic), "this release reads spx-binary version 1 only")
	}
	r.fields(func(string) []byte { return r.take(r.bounded(fieldLimit, "bytes in a field")) })
	for n := r.bounded(entryLimit, "entries"); n > 0 && r.err == nil; n-- {
		at := r.at
		r.addEntry(r.take(r.bounded(pieceLimit, "bytes in an entry")), at)
	}
	r.bodyAt = r.at
	afterSpan := false
	for n := r.bounded(tokenLimit, "body tokens"); n > 0 && r.err == nil; n-- {
		at := r.at
		tag := r.take(1)
		if r.err != nil {
			return
		}
		switch tag[0] {
		case rawTag:
			span := r.take(r.bounded(pieceLimit, "bytes in a raw span"))
			if afterSpan || len(span) == 0 {
				r.fail(schemas.CodeNotCanonical, at, "a raw span is empty or follows another")
			}
			r.raw(span, r.at-len(span))
		case referenceTag:
			r.reference(r.integer(), at)
		default:
			r.fail(schemas.CodeSyntax, at, "a token starts with the byte 0 or 1, not %d", tag[0])
		}
		afterSpan = tag[0] == rawTag
	}
	if r.at < len(r.wire) {
		r.fail(schemas.CodeTrailingBytes, r.at, "something follows the last token")
	}
}

// integer caps its result at a value over every limit.
func (r *reader) integer() int {
	if word := r.take(4); r.err == nil {
		return int(min(binary.LittleEndian.Uint32(word), math.MaxInt32))
	}
	return 0
}

func (r *reader) bounded(limit int, what string) int {
	at := r.at
	n := r.integer()
	r.within(n, limit, at, what)
	return n
}
