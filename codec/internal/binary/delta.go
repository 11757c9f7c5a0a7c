package binary

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/pith/pith/codec/internal/lex"
)

const (
	// Up to this many bytes of base and view every position is indexed; beyond it, evenly spread ones.
	denselyIndexed = 1 << 20
	// nearby is how far from the end of the last long copy the next is sought first.
	nearby    = 1024
	longCopy  = 256
	probeSize = 24
	// In a sparse index, this many bytes without a copy of fairCopy bytes make a drought.
	drought, fairCopy = 16 << 10, 64
)

// differ finds the copies that build a view from a base and from its own earlier bytes.
type differ struct {
	base, view []byte
	// heads and links chain the indexed addresses that share a hash, as index numbers plus one.
	heads, links []uint32
	stride       int
	// hashed is how many bytes the index compares, and patience how many candidates it offers.
	hashed, patience int
	// previous is where the last copy's source ended. Anchor and anchorAt are
	// where the last long one ended in the base and in the view.
	previous, anchor, anchorAt int
	// fairAt is where in the view the last fair copy ended.
	fairAt int
}

type match struct{ address, length, gain int }

// diff returns the edits and inserts streams that turn base into view.
func diff(base, view []byte) (edits, inserts []byte) {
	d := newDiffer(base, view)
	pending := 0
	for at := 0; at < len(view); {
		m := d.best(at)
		if m.gain <= 0 {
			// Stepping faster through bytes that match nothing keeps unrelated views cheap.
			at += 1 + (at-pending)>>10*2
			continue
		}
		for m.length < longCopy {
			next := d.best(at + 1)
			if next.gain <= m.gain+1 {
				break
			}
			at, m = at+1, next
		}
		for at > pending && m.address > 0 && m.address != len(base) && d.from(m.address - 1)[0] == view[at-1] {
			at, m.address, m.length = at-1, m.address-1, m.length+1
		}
		inserts = append(inserts, view[pending:at]...)
		edits = binary.AppendUvarint(binary.AppendUvarint(edits, uint64(at-pending)), uint64(m.length))
		edits = binary.AppendUvarint(edits, zigzag(int64(m.address-d.previous)))
		if at += m.length; m.length >= fairCopy {
			d.fairAt = at
		}
		if pending, d.previous = at, m.address+m.length; m.length >= longCopy && m.address < len(base) {
			d.anchor, d.anchorAt = d.previous, at
		}
	}
	if pending < len(view) {
		inserts = append(inserts, view[pending:]...)
		edits = append(binary.AppendUvarint(edits, uint64(len(view)-pending)), 0)
	}
	return edits, inserts
}

func newDiffer(base, view []byte) *differ {
	total := len(base) + len(view)
	d := &differ{base: base, view: view, stride: 1, hashed: 8, patience: 128}
	if total > denselyIndexed {
		d.stride, d.hashed, d.patience = min(total/denselyIndexed+3, 32), 32, 8
	}
	count := total/d.stride + 1
	d.heads, d.links = make([]uint32, 1<<bits.Len(uint(count/2))), make([]uint32, 0, count)
	return d
}

// from returns the bytes from an address to the end of the base or of the view.
func (d *differ) from(address int) []byte {
	if address < len(d.base) {
		return d.base[address:]
	}
	return d.view[address-len(d.base):]
}

func (d *differ) head(text []byte) *uint32 {
	var hash uint64
	for i := 0; i < d.hashed; i += 8 {
		hash = (bits.RotateLeft64(hash, 23) ^ binary.LittleEndian.Uint64(text[i:])) * 0x9e3779b97f4a7c15
	}
	return &d.heads[hash>>32&uint64(len(d.heads)-1)]
}

func (d *differ) indexUpTo(end int) {
	for address := len(d.links) * d.stride; address < end; address += d.stride {
		if text := d.from(address); len(text) < d.hashed {
			d.links = append(d.links, 0)
		} else {
			head := d.head(text)
			d.links = append(d.links, *head)
			*head = uint32(len(d.links))
		}
	}
}

// rests reports whether to do without the index, whose every use misses the cache.
// In a drought, short bursts are enough to find where long copies resume.
func (d *differ) rests(at int) bool {
	const burst, period = 64, 2053
	return d.stride > 1 && at-d.fairAt > drought && at%period >= burst
}

// best returns the copy at a place in the view that saves most.
func (d *differ) best(at int) (best match) {
	rest := d.view[at:]
	try := func(address int) {
		if address >= len(d.base)+at {
			return
		}
		text := d.from(address)
		if best.length > 0 && (best.length > len(text) || text[best.length-1] != rest[best.length-1]) {
			return
		}
		length := lex.CommonPrefixLen(text, rest)
		// New bytes compress too, so a copy must be somewhat longer than its own three integers.
		if gain := length - 4 - 2*varintLen(zigzag(int64(address-d.previous))); gain > best.gain {
			best = match{address, length, gain}
		}
	}
	// After a changed value, the base goes on at about the place where it left off.
	try(d.anchor + at - d.anchorAt)
	try(d.previous)
	if at-d.anchorAt < nearby && len(rest) >= probeSize {
		start, end := d.anchor, min(d.anchor+nearby+probeSize, len(d.base))
		for range 4 {
			found := bytes.Index(d.base[start:end], rest[:probeSize])
			if found < 0 {
				break
			}
			try(start + found)
			start += found + 1
		}
	}
	if len(rest) < d.hashed || best.length >= 16*longCopy || d.rests(at) {
		return best
	}
	d.indexUpTo(len(d.base) + at)
	for number, tries := *d.head(rest), d.patience; number != 0 && tries > 0; number, tries = d.links[number-1], tries-1 {
		try(int(number-1) * d.stride)
	}
	return best
}
