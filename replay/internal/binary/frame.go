// Package binary expands the frames of docs/binary-format.md.
//
// A refusal unwinds to the exported function as a panic, which keeps error
// checks out of the inner loops.
package binary

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/pith/pith/replay/internal/grow"
	"github.com/pith/pith/replay/internal/layout"
	"github.com/pith/pith/schemas"
)

const (
	magic = "\x89PTH"
	// preamble is the magic, the version and the length of the header.
	preamble = len(magic) + 3
)

// Recognize reports whether data starts like a frame of any version.
func Recognize(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// Part is a named stretch of a frame.
type Part struct {
	Name string
	Data []byte
}

// Result is an expanded frame whose size and digest are yet to be checked.
type Result struct {
	// View is no longer than Header.Size.
	View []byte
	// Header holds the digest that the frame claims, as far as its first Shown bytes.
	Header schemas.Header
	Shown  int
	// Parts are the header and the streams, by kind. Those that the frame lacks are empty.
	Parts   [kinds]Part
	IsDelta bool
}

func refuse(code schemas.Code, offset int, format string, args ...any) {
	panic(&schemas.Error{Code: code, Cause: fmt.Sprintf(format, args...), Offset: offset})
}

// catch turns a refusal into an error. It must be deferred directly.
func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case *schemas.Error:
		*err = thrown
	default:
		panic(thrown)
	}
}

// envelope is what precedes the streams of a frame.
type envelope struct {
	header
	// The streams lie between these offsets.
	start, end int
	// shown is how many bytes of the digest it has.
	shown    int
	isPacked bool
}

// Extent returns the length of the frame that data starts with. If data ends
// before that is known, it returns a length that is more than len(data) and no
// more than the frame's. Sizes beyond the limits are refused.
func Extent(data []byte, limits schemas.Limits) (length int, err error) {
	defer catch(&err)
	e, needed := readEnvelope(data, limits)
	return max(e.end, needed), nil
}

// DeclaredSize returns the size of a frame's view, if its envelope can be read.
func DeclaredSize(frame []byte, limits schemas.Limits) (size int, ok bool) {
	var err error
	defer catch(&err)
	e, needed := readEnvelope(frame, limits)
	return e.Size, needed == 0
}

// readEnvelope returns how many bytes it needs if data is too short.
func readEnvelope(data []byte, limits schemas.Limits) (e envelope, needed int) {
	if start := data[:min(len(data), len(magic))]; !bytes.HasPrefix([]byte(magic), start) {
		refuse(schemas.CodeNotProjection, 0, "the bytes %x do not start a binary frame", start)
	}
	if len(data) > len(magic) && data[len(magic)] == version2 {
		return readSecondEnvelope(data, limits)
	}
	if len(data) > len(magic) && data[len(magic)] != schemas.FirstVersion {
		refuse(schemas.CodeUnknownVersion, len(magic), "the frame has version %d, and this release reads none after %d", data[len(magic)], version2)
	}
	if len(data) < preamble {
		return e, preamble
	}
	headerEnd := preamble + int(binary.BigEndian.Uint16(data[preamble-2:]))
	if len(data) <= headerEnd {
		return e, headerEnd + 1
	}
	length, size := binary.Uvarint(data[headerEnd:])
	if size == 0 {
		return e, len(data) + 1
	}
	e.Encoding, e.Version, e.shown = schemas.Binary, schemas.FirstVersion, len(e.Digest)
	e.readFields(items{data[preamble:headerEnd], headerEnd}, limits)
	if size < 0 || size > 1 && data[headerEnd+size-1] == 0 {
		refuse(schemas.CodeSyntax, headerEnd, "the length of the streams is not a shortest varint")
	}
	if length > uint64(mostBodyBytes(e.Size)) {
		refuse(schemas.CodeExpansion, headerEnd, "%d bytes of streams are too many for a view of %d", length, e.Size)
	}
	e.start = headerEnd + size
	e.end = e.start + int(length)
	return e, 0
}

// mostBodyBytes lets stored bytes pass the decompressed ones by the streams' own headers.
func mostBodyBytes(viewSize int) int64 {
	return min(mostStreamBytes(viewSize)+int64(viewSize)/64+1024, 1<<31-1<<20)
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// The memory for larger views is not kept for the next call.
const largestPooledView = 8 << 20

// Expand reads exactly one frame. Base is the base view, or nil.
func Expand(frame, base []byte, dictionaries []*schemas.Dictionary, limits schemas.Limits) (result Result, err error) {
	defer catch(&err)
	e, needed := readEnvelope(frame, limits)
	switch {
	case max(e.end, needed) > len(frame):
		refuse(schemas.CodeTruncated, len(frame), "the frame ends early")
	case e.end < len(frame) && Recognize(frame[e.end:]):
		refuse(schemas.CodeTrailingBytes, e.end, "another frame follows, where only one is expected")
	case e.end < len(frame):
		refuse(schemas.CodeTrailingBytes, e.end, "%d bytes follow the frame", len(frame)-e.end)
	}
	if checkBase(e.Base, base); e.isPacked {
		return expandPacked(frame, &e, dictionaries, limits), nil
	}
	// Block copies run past the ends of texts. They must neither read the caller's
	// other bytes nor hand out what earlier calls left behind.
	frame, base = slices.Clip(frame), slices.Clip(base)

	d := decoders.Get().(*decoder)
	if e.Size <= largestPooledView {
		defer d.release()
	}
	d.isVersion1 = e.Version == schemas.FirstVersion
	parts := d.readStreams(frame, &e)
	if len(d.streams[editsKind].data) > 0 {
		return Result{slices.Clip(d.patch(base, e.Size)), e.Header, e.shown, parts, true}, nil
	}
	return Result{slices.Clip(d.view(&e, limits)), e.Header, e.shown, parts, false}, nil
}

func (d *decoder) release() {
	d.out, d.streams = nil, [kinds]cursor{}
	decoders.Put(d)
}

func checkBase(named *schemas.Digest, base []byte) {
	if named == nil {
		return
	}
	if base == nil {
		refuse(schemas.CodeMissingBase, schemas.NoOffset, "the frame is a delta; give it the base view whose SHA-256 is %s", named)
	}
	if hash := sha256.Sum256(base); hash != *named {
		refuse(schemas.CodeWrongBase, schemas.NoOffset, "the delta needs the base view whose SHA-256 is %s, and the one given has %x", named, hash)
	}
}

// view expands the columns and applies the layout.
func (d *decoder) view(e *envelope, limits schemas.Limits) []byte {
	exceptions := &d.streams[layoutKind]
	if e.layout == "" && len(exceptions.data) == 0 {
		d.expand(grow.New(e.Size, d.streamBytes), e.Size, e.values, limits.Depth)
		return d.out
	}
	rules, err := layout.Parse(e.layout)
	refuseLayout(err, preamble)
	if cap(d.canonical) == 0 {
		d.canonical = grow.New(e.mostCanonical(), d.streamBytes/8)
	}
	d.expand(d.canonical[:0], e.mostCanonical(), e.values, limits.Depth)
	d.canonical = d.out
	if size := d.packedExceptions; size > 0 {
		if allowance(size) > d.allowance {
			d.dropTables()
		}
		exceptions.data = d.decompress(exceptions, make([]byte, 0, size+zstdRoom), size)
	}
	var spare layout.Spare
	if d.reusesBuffers {
		spare.UTF8 = d.unpacked
	}
	if e.Size > largestPooledView {
		spare.UTF16 = d.canonical
	}
	// The exceptions may be too large to copy, and nothing writes to them.
	view, err := rules.Apply(d.canonical, unsafe.String(unsafe.SliceData(exceptions.data), len(exceptions.data)), e.Size, spare)
	refuseLayout(err, max(preamble, exceptions.origin))
	return view
}

func refuseLayout(err error, offset int) {
	if refusal, ok := errors.AsType[*schemas.Error](err); ok {
		refuse(refusal.Code, offset, "%s", refusal.Cause)
	}
}
