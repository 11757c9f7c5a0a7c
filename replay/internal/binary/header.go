package binary

import (
	"bytes"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

const mostHeaderKeys = 32

type header struct {
	schemas.Header
	values int
	layout string
	// exceptions are those of a packed frame.
	exceptions string
}

// CBOR's major types, as the top bits of an item's first byte.
const (
	majorMask     = 0xe0
	majorUnsigned = 0x00
	majorNegative = 0x20
	majorBytes    = 0x40
	majorText     = 0x60
	majorMap      = 0xa0
)

// items reads the header an item at a time. A CBOR library would give a fault no
// position, would let other encodings pass, and would add a tenth to the WebAssembly build.
type items struct {
	rest []byte
	end  int
}

func (r *items) offset() int { return r.end - len(r.rest) }

func (r *items) take(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		refuse(schemas.CodeBadHeader, r.end, "the header ends early")
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

// peek returns the major type of the next item.
func (r *items) peek() byte {
	ahead := *r
	return ahead.take(1)[0] & majorMask
}

// argument reads an integer, or the length that starts any other item. It must be in its shortest form.
func (r *items) argument(major byte) (value uint64) {
	at := r.offset()
	if r.peek() != major {
		refuse(schemas.CodeBadHeader, at, "an item of the header has the wrong type")
	}
	info := r.take(1)[0] &^ majorMask
	if info < 24 {
		return uint64(info)
	}
	size := uint64(1) << (info - 24)
	for _, b := range r.take(min(size, 8)) {
		value = value<<8 | uint64(b)
	}
	if size > 8 || value < max(24, uint64(1)<<(size/2*8)) {
		refuse(schemas.CodeBadHeader, at, "the header is not in deterministic CBOR")
	}
	return value
}

func (r *items) bytes() []byte { return bytes.Clone(r.take(r.argument(majorBytes))) }

func (r *items) text() string {
	at := r.offset()
	text := r.take(r.argument(majorText))
	if !utf8.Valid(text) {
		refuse(schemas.CodeBadHeader, at, "a text in the header is not UTF-8")
	}
	return string(text)
}

func (r *items) count() uint64 {
	at := r.offset()
	count := r.argument(majorMap)
	if count > mostHeaderKeys {
		refuse(schemas.CodeBadHeader, at, "the header has more than %d keys", mostHeaderKeys)
	}
	return count
}

func (h *header) readFields(r items, limits schemas.Limits) {
	var previous []byte
	required := 0
	for range r.count() {
		at, before := r.offset(), r.rest
		skips, key := r.peek() == majorNegative, uint64(0)
		if skips {
			r.argument(majorNegative)
		} else {
			key = r.argument(majorUnsigned)
		}
		spelled := before[:len(before)-len(r.rest)]
		if bytes.Compare(previous, spelled) >= 0 {
			refuse(schemas.CodeBadHeader, at, "the header's keys are repeated or out of order")
		}
		if previous = spelled; skips {
			r.skip()
			continue
		}
		if h.readField(&r, key, at, limits); key <= 2 {
			required++
		}
	}
	if len(r.rest) > 0 || required < 2 && h.Version == schemas.FirstVersion {
		refuse(schemas.CodeBadHeader, r.offset(), "the header must be one map, which in version 1 holds the size and the digest")
	}
}

func (r *items) skip() {
	switch major := r.peek(); major {
	case majorText:
		r.text()
	case majorUnsigned, majorNegative:
		r.argument(major)
	default:
		r.bytes()
	}
}

func (h *header) readField(r *items, key uint64, at int, limits schemas.Limits) {
	firstKey, lastKey := uint64(1), uint64(7)
	if h.Version == version2 {
		firstKey, lastKey = 3, 9
	}
	if key < firstKey || key > lastKey {
		refuse(schemas.CodeUnknownField, at, "the header has key %d, which this release does not know and may not skip", key)
	}
	switch key {
	case 1:
		size := r.argument(majorUnsigned)
		if size > uint64(limits.ViewBytes) {
			refuse(schemas.CodeViewTooLarge, at, "the view has %d bytes and the limit is %d", size, limits.ViewBytes)
		}
		h.Size = int(size)
	case 2:
		digests := r.bytes()
		if len(digests) == 2*len(h.Digest) {
			h.Base = (*schemas.Digest)(digests[len(h.Digest):])
		} else if len(digests) != len(h.Digest) {
			refuse(schemas.CodeBadHeader, at, "the digest field has %d bytes, not 32 or 64", len(digests))
		}
		copy(h.Digest[:], digests)
	case 3, 4, 5, 7, 9:
		text := r.text()
		if text == "" {
			refuse(schemas.CodeBadHeader, at, "an empty field must be left out of the header")
		}
		if key < 7 && len(text) > limits.FieldBytes {
			refuse(schemas.CodeFieldTooLong, at, "a binding field has %d bytes and the limit is %d", len(text), limits.FieldBytes)
		}
		*[...]*string{3: &h.Profile, 4: &h.Root, 5: &h.Revision, 7: &h.layout, 9: &h.exceptions}[key] = text
	case 6:
		values := r.argument(majorUnsigned)
		if values < 2 || values > uint64(h.Size) {
			refuse(schemas.CodeBadHeader, at, "a view of %d bytes is no sequence of %d values", h.Size, values)
		}
		h.values = int(values)
	case 8:
		base := r.bytes()
		if len(base) != len(h.Digest) {
			refuse(schemas.CodeBadHeader, at, "the base's hash has %d bytes, not 32", len(base))
		}
		h.Base = (*schemas.Digest)(base)
	}
}
