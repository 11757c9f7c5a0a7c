package binary

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/pith/pith/replay/internal/grow"
	"github.com/pith/pith/schemas"
)

const (
	opsKind = 1 + iota
	numbersKind
	textKind
	hexKind
	layoutKind
	editsKind
	insertsKind
	kinds
)

var partNames = [kinds]string{"header", "ops", "numbers", "text", "hex", "layout", "edits", "inserts"}

const (
	stored     = 0
	compressed = 1
)

func mostStreamBytes(viewSize int) int64 { return 5*int64(viewSize) + 256 }

// cursor reads a stream or a segment of one.
type cursor struct {
	data []byte
	at   int
	// origin is where its stream starts in the frame. Faults are placed there,
	// since a decompressed byte has no offset of its own.
	origin int
}

func (c *cursor) fail(code schemas.Code, format string, args ...any) {
	refuse(code, c.origin, format, args...)
}

func (c *cursor) ended() { c.fail(schemas.CodeBadStream, "a stream ends early") }

func (c *cursor) byte() byte {
	if c.at >= len(c.data) {
		c.ended()
	}
	c.at++
	return c.data[c.at-1]
}

func (c *cursor) varint() uint64 {
	if c.at < len(c.data) && c.data[c.at] < 0x80 {
		c.at++
		return uint64(c.data[c.at-1])
	}
	return c.longVarint()
}

func (c *cursor) longVarint() uint64 {
	value, size := binary.Uvarint(c.data[c.at:])
	if size == 0 {
		c.ended()
	}
	if size < 0 || c.data[c.at+size-1] == 0 {
		c.fail(schemas.CodeSyntax, "a varint is too large or not in its shortest form")
	}
	c.at += size
	return value
}

func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.data)-c.at) {
		c.ended()
	}
	c.at += int(n)
	return c.data[c.at-int(n) : c.at]
}

// run returns the text up to the next zero byte.
func (c *cursor) run() []byte {
	n := bytes.IndexByte(c.data[c.at:], 0)
	if n < 0 {
		c.ended()
	}
	c.at += n + 1
	return c.data[c.at-n-1 : c.at-1]
}

func (c *cursor) finish() {
	if c.at < len(c.data) {
		c.fail(schemas.CodeBadStream, "%d bytes of a stream are never used", len(c.data)-c.at)
	}
}

// readStreams checks the list of streams, and only then decompresses them.
func (d *decoder) readStreams(frame []byte, e *envelope) (parts [kinds]Part) {
	parts[0] = Part{partNames[0], frame[:e.start]}
	d.streams, d.streamBytes = [kinds]cursor{}, 0
	var sizes [kinds]int // of those that are compressed
	first, last := 0, 0
	for c := (cursor{data: frame[:e.end], at: e.start}); c.at < e.end; {
		c.origin = c.at
		kind, method, dictionary := int(c.byte()), c.byte(), c.byte()
		if kind == 0 || kind >= kinds || method > compressed || dictionary != 0 {
			c.fail(schemas.CodeUnknownStream, "this release knows no stream of kind %d, method %d and dictionary %d", kind, method, dictionary)
		}
		size := c.varint()
		if size > uint64(min(mostStreamBytes(e.Size), 1<<31-1)-int64(d.streamBytes)) {
			c.fail(schemas.CodeExpansion, "a stream of %d bytes is too large for a view of %d", size, e.Size)
		}
		storedSize := size
		if method == compressed {
			storedSize, sizes[kind] = c.varint(), int(size)
		}
		d.streams[kind] = cursor{data: c.take(storedSize), origin: c.origin}
		if kind <= last || size == 0 {
			c.fail(schemas.CodeBadStream, "a stream is out of order or empty")
		}
		if method == compressed {
			checkZstdFrame(d.streams[kind], size)
		}
		if last, d.streamBytes = kind, d.streamBytes+int(size); first == 0 {
			first = kind
		}
		parts[kind] = Part{partNames[kind], frame[c.origin:c.at]}
	}
	isDelta := first == editsKind && e.Base != nil && e.values == 0 && e.layout == ""
	if !isDelta && (first != opsKind || last > layoutKind) {
		refuse(schemas.CodeBadStream, e.start, "the streams are neither columns nor a delta")
	}

	d.unpack(sizes, e, isDelta)
	return parts
}

// zstd is faster with room to write past the end.
const zstdRoom = 64

// unpack decompresses the streams that have a size, once it knows that the frame can afford all of its buffers.
func (d *decoder) unpack(sizes [kinds]int, e *envelope, isDelta bool) {
	total := -sizes[layoutKind]
	for _, size := range sizes {
		total += size
	}
	whole := &cursor{origin: e.start}
	d.allowance = allowanceFor(e.Size)
	switch {
	case isDelta:
		// A view in UTF-16 is checked in UTF-8.
		d.allowance.spend(e.Size+e.Size+e.Size/2, whole)
	case e.layout == "" && len(d.streams[layoutKind].data) == 0:
		d.allowance.spend(e.Size, whole)
	default:
		d.allowance.spend(e.mostCanonical(), whole)
		// Short streams are no reason yet to believe in a large view.
		if d.reusesBuffers = e.Size > largestPooledView && total > e.Size/16; d.reusesBuffers {
			total = max(total, e.mostUTF8())
		} else {
			d.allowance.spend(e.mostUTF8()+grow.Waste(e.mostUTF8()), whole)
		}
	}
	if d.streamBytes <= e.Size/16 {
		d.allowance.spend(grow.Waste(e.mostCanonical()), whole)
	}
	d.allowance.spend(total, whole)
	d.packedExceptions = sizes[layoutKind]
	afterTables := d.allowance
	afterTables.spend(d.packedExceptions, whole)
	if d.unpacked = d.unpacked[:0]; cap(d.unpacked) < total+zstdRoom {
		d.unpacked = make([]byte, 0, total+zstdRoom)
	}
	for kind, size := range sizes {
		switch s, at := &d.streams[kind], len(d.unpacked); {
		case size > 0 && kind == layoutKind:
			// It waits until the columns have been read.
		case size > 0:
			s.data = d.decompress(s, d.unpacked[at:at:at+size+zstdRoom], size)
			d.unpacked = d.unpacked[:at+size]
		case len(s.data) == 0:
			s.origin = e.start
		}
	}
}

// mostUTF8 bounds the view in UTF-8: two bytes of UTF-16 become three at most.
func (h *header) mostUTF8() int {
	if strings.Contains(h.layout, "utf16") {
		return h.Size + h.Size/2
	}
	return h.Size
}

// mostCanonical bounds the canonical form, which adds a line feed to each value of a sequence.
func (h *header) mostCanonical() int { return h.mostUTF8() + min(h.values, h.Size/2+1) + 1 }
