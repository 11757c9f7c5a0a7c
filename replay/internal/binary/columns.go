package binary

import (
	"github.com/klauspost/compress/zstd"

	"github.com/pith/pith/replay/internal/grow"
	"github.com/pith/pith/schemas"
)

const (
	mostColumns = 4096
	recentSize  = 64
	listsSize   = 24
	segmented   = 3
)

// span is a range of the output.
type span struct{ start, end uint32 }

type column struct {
	ops, numbers, text *cursor
	elements, keys     *column
	number             uint16
	columnState
	// recent is a ring whose front is at head.
	recent [recentSize]span
	lists  [listsSize]keyList
}

type columnState struct {
	integer, reference        int64
	earlier                   [4]int64
	string                    span
	head, filled, listsFilled uint8
}

// member is a key of a record.
type member struct {
	// start is where its content starts in the text stream, and size its length up to longKey.
	start        uint32
	size, column uint16
}

const longKey = 1<<16 - 1

type segment struct {
	cursor
	column int
}

type decoder struct {
	zstd        *zstd.Decoder
	streams     [kinds]cursor
	streamBytes int
	isVersion1  bool
	unpacked    []byte // backs the streams of columns or of a delta
	canonical   []byte // backs out when a layout follows

	out      []byte
	maxBytes int
	// place is the stream that faults of the whole expansion are reported at.
	place *cursor

	columns     []*column
	columnCount int
	segments    [segmented][]segment
	// claimed counts the segments that have found their column.
	claimed [segmented]int

	// reusesBuffers says that unpacked has room for the view.
	reusesBuffers bool
	// packedExceptions is the size of the layout stream if that is compressed.
	packedExceptions int
	allowance        allowance
	last             span
	kept             table[span]
	keys             table[member]
	lists            table[keyList]
	slabs            [][]member
	// shared is the latest key list in the slab that short ones share.
	shared keyList
}

// expand reads the columns into out.
func (d *decoder) expand(out []byte, maxBytes, values, maxDepth int) {
	d.out, d.maxBytes, d.place = out, maxBytes, &d.streams[opsKind]
	d.columnCount, d.claimed, d.last = 0, [segmented]int{}, span{}
	d.kept.count, d.keys.count, d.lists.count = 0, 0, 0
	if d.slabs == nil {
		d.slabs = [][]member{make([]member, sharedSlab)}
	}
	clear(d.slabs[1:])
	d.slabs, d.shared = d.slabs[:1], keyList{}
	d.readSegments()
	top := d.newColumn()
	d.newColumn()
	for range max(values, 1) {
		if d.value(top, maxDepth); values > 0 {
			d.writeByte('\n')
		}
	}
	if len(d.out) > maxBytes {
		d.overflow()
	}
	for s, segments := range d.segments {
		for i := range segments {
			segments[i].finish()
		}
		d.streams[opsKind+s].finish()
	}
	d.streams[hexKind].finish()
}

func (d *decoder) readSegments() {
	table := &d.streams[opsKind]
	for s := range d.segments {
		d.segments[s] = d.segments[s][:0]
		number := uint64(0)
		for i := range table.varint() {
			distance, length := table.varint(), table.varint()
			if number += distance; distance >= mostColumns || number >= mostColumns || i > 0 && distance == 0 || length == 0 || length > uint64(d.streamBytes) {
				table.fail(schemas.CodeBadStream, "the segment table is malformed")
			}
			d.segments[s] = append(d.segments[s], segment{cursor{at: int(length)}, int(number)})
		}
	}
	for s, segments := range d.segments {
		stream := &d.streams[opsKind+s]
		for i := range segments {
			segments[i].cursor = cursor{data: stream.take(uint64(segments[i].at)), origin: stream.origin}
		}
	}
}

func (d *decoder) newColumn() *column {
	if d.columnCount == mostColumns {
		return d.columns[0]
	}
	if d.columnCount == len(d.columns) {
		d.columns = append(d.columns, new(column))
	}
	c := d.columns[d.columnCount]
	c.ops, c.numbers, c.text = d.cursorFor(0), d.cursorFor(1), d.cursorFor(2)
	c.elements, c.keys, c.columnState, c.number = nil, nil, columnState{}, uint16(d.columnCount)
	d.columnCount++
	return c
}

func (d *decoder) cursorFor(s int) *cursor {
	if next := d.claimed[s]; next < len(d.segments[s]) && d.segments[s][next].column == d.columnCount {
		d.claimed[s]++
		return &d.segments[s][next].cursor
	}
	return &d.streams[opsKind+s]
}

func (d *decoder) overflow() {
	d.place.fail(schemas.CodeExpansion, "the view grows past its declared size")
}

// makeRoom is called when out lacks room for n bytes. The spare capacity of out
// may let it pass the bound a little, so its final length is checked too.
func (d *decoder) makeRoom(n int) {
	if n > d.maxBytes-len(d.out) {
		d.overflow()
	}
	d.out = grow.For(d.out, n, d.maxBytes)
}

func (d *decoder) writeByte(b byte) {
	if len(d.out) == cap(d.out) {
		d.makeRoom(1)
	}
	d.out = append(d.out, b)
}

// write appends text, which may be a part of out.
func (d *decoder) write(text []byte) {
	at := len(d.out)
	if len(text) <= grow.Block && cap(text) >= grow.Block && cap(d.out)-at >= grow.Block {
		grow.CopyBlock((*[grow.Block]byte)(d.out[at:at+grow.Block]), (*[grow.Block]byte)(text[:grow.Block]))
		d.out = d.out[:at+len(text)]
		return
	}
	if len(text) > cap(d.out)-at {
		d.makeRoom(len(text))
	}
	d.out = append(d.out, text...)
}

const shortText = 32

// copyShort is [grow.CopyBlock] for shortText bytes.
func copyShort(dst, src []byte) {
	*(*[16]byte)(dst) = *(*[16]byte)(src)
	*(*[16]byte)(dst[16:]) = *(*[16]byte)(src[16:])
}
