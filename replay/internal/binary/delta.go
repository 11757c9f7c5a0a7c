package binary

import (
	"github.com/pith/pith/replay/internal/grow"
	"github.com/pith/pith/schemas"
)

// patch applies a delta's edits to its base.
func (d *decoder) patch(base []byte, size int) []byte {
	edits, inserts := &d.streams[editsKind], &d.streams[insertsKind]
	d.out, d.maxBytes, d.place = grow.New(size, len(base)/16+d.streamBytes), size, edits
	for previous := int64(0); edits.at < len(edits.data); {
		inserted, length := inserts.take(edits.varint()), edits.varint()
		d.write(inserted)
		if length == 0 {
			if len(inserted) == 0 || edits.at < len(edits.data) {
				edits.fail(schemas.CodeBadStream, "only the last step of a delta may copy nothing, and it must insert something")
			}
			break
		}
		if len(d.out) > size || length > uint64(size-len(d.out)) {
			d.overflow()
		}
		address := previous + unzigzag(edits.varint())
		previous = address + int64(length)
		inBase := address < int64(len(base))
		if address < 0 || address >= int64(len(base))+int64(len(d.out)) || inBase && previous > int64(len(base)) {
			edits.fail(schemas.CodeBadReference, "a copy of %d bytes from address %d is out of range", length, address)
		}
		if inBase {
			d.write(base[address:previous])
			continue
		}
		// What has been copied can be copied again, so an overlap doubles each round.
		from := int(address - int64(len(base)))
		for end := len(d.out) + int(length); len(d.out) < end; {
			d.write(d.out[from:min(len(d.out), from+end-len(d.out))])
		}
	}
	inserts.finish()
	if len(d.out) > size {
		d.overflow()
	}
	return d.out
}
