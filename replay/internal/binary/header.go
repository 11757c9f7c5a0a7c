package binary

import (
	"bytes"
	"sync"

	"github.com/fxamacker/cbor/v2"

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

var strictCBOR = sync.OnceValue(func() cbor.DecMode {
	mode, err := cbor.DecOptions{IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden}.DecMode()
	if err != nil {
		panic(err) // The options are constant.
	}
	return mode
})

// items reads the header an item at a time, which gives each fault a position
// and lets it check the deterministic encoding, as the library does not.
type items struct {
	rest []byte
	end  int
}

func (r *items) offset() int { return r.end - len(r.rest) }

// peek returns the major type of the next item, whose argument must be in its shortest form.
func (r *items) peek() byte {
	if len(r.rest) == 0 {
		refuse(schemas.CodeBadHeader, r.end, "the header ends early")
	}
	if info := r.rest[0] &^ majorMask; info >= 24 && len(r.rest) > 1 {
		upperHalf := r.rest[1:min(1+1<<(min(info, 27)-24)/2, len(r.rest))]
		if info == 24 && r.rest[1] < 24 || info > 24 && len(bytes.Trim(upperHalf, "\x00")) == 0 {
			refuse(schemas.CodeBadHeader, r.offset(), "the header is not in deterministic CBOR")
		}
	}
	return r.rest[0] & majorMask
}

func next[T uint64 | int64 | string | []byte | cbor.RawMessage](r *items, major byte) (value T) {
	if r.peek() != major {
		refuse(schemas.CodeBadHeader, r.offset(), "an item of the header has the wrong type")
	}
	rest, err := strictCBOR().UnmarshalFirst(r.rest, &value)
	if err != nil {
		refuse(schemas.CodeBadHeader, r.offset(), "the header is malformed: %v", err)
	}
	r.rest = rest
	return value
}

func (r *items) count() int {
	if r.peek() != majorMap || r.rest[0] > majorMap+24 || len(r.rest) < 2 {
		refuse(schemas.CodeBadHeader, r.offset(), "the header is not a small CBOR map")
	}
	count := int(r.rest[0] - majorMap)
	if r.rest = r.rest[1:]; count == 24 {
		count, r.rest = int(r.rest[0]), r.rest[1:]
	}
	if count > mostHeaderKeys {
		refuse(schemas.CodeBadHeader, preamble, "the header has more than %d keys", mostHeaderKeys)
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
			next[cbor.RawMessage](&r, majorNegative)
		} else {
			key = next[uint64](&r, majorUnsigned)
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
	if major := r.peek(); major == majorText {
		next[string](r, major)
	} else {
		next[cbor.RawMessage](r, min(major, majorBytes))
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
		size := next[uint64](r, majorUnsigned)
		if size > uint64(limits.ViewBytes) {
			refuse(schemas.CodeViewTooLarge, at, "the view has %d bytes and the limit is %d", size, limits.ViewBytes)
		}
		h.Size = int(size)
	case 2:
		digests := next[[]byte](r, majorBytes)
		if len(digests) == 2*len(h.Digest) {
			h.Base = (*schemas.Digest)(digests[len(h.Digest):])
		} else if len(digests) != len(h.Digest) {
			refuse(schemas.CodeBadHeader, at, "the digest field has %d bytes, not 32 or 64", len(digests))
		}
		copy(h.Digest[:], digests)
	case 3, 4, 5, 7, 9:
		text := next[string](r, majorText)
		if text == "" {
			refuse(schemas.CodeBadHeader, at, "an empty field must be left out of the header")
		}
		if key < 7 && len(text) > limits.FieldBytes {
			refuse(schemas.CodeFieldTooLong, at, "a binding field has %d bytes and the limit is %d", len(text), limits.FieldBytes)
		}
		*[...]*string{3: &h.Profile, 4: &h.Root, 5: &h.Revision, 7: &h.layout, 9: &h.exceptions}[key] = text
	case 6:
		values := next[uint64](r, majorUnsigned)
		if values < 2 || values > uint64(h.Size) {
			refuse(schemas.CodeBadHeader, at, "a view of %d bytes is no sequence of %d values", h.Size, values)
		}
		h.values = int(values)
	case 8:
		base := next[[]byte](r, majorBytes)
		if len(base) != len(h.Digest) {
			refuse(schemas.CodeBadHeader, at, "the base's hash has %d bytes, not 32", len(base))
		}
		h.Base = (*schemas.Digest)(base)
	}
}
