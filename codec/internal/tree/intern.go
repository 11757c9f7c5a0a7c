package tree

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Random seeds keep crafted input from colliding. They never reach the output,
// because IDs follow the order of first appearance.
var (
	seed         = maphash.MakeSeed()
	seedA, seedB = rand.Uint64(), rand.Uint64() | 1
)

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^seedA, b^seedB)
	return hi ^ lo
}

func hashBytes(b []byte) uint32 {
	var x, y uint64
	switch n := len(b); {
	case n > 16:
		return uint32(maphash.Bytes(seed, b))
	case n >= 8:
		x, y = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	case n >= 4:
		x, y = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	default:
		x = uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16
	}
	return uint32(mix(mix(x, y), uint64(len(b))))
}

func hashIDs(head ID, ids []ID) uint32 {
	h := uint64(head)
	for ; len(ids) >= 2; ids = ids[2:] {
		h = mix(h, uint64(ids[0])<<32|uint64(ids[1]))
	}
	if len(ids) == 1 {
		h = mix(h, uint64(ids[0]))
	}
	return uint32(mix(h, 0))
}

// table is an open-addressed set of numbers from 1 up, found by hash.
type table struct {
	slots []slot
	used  int
}

type slot struct{ hash, value uint32 }

func (t *table) reset(size int) {
	size = 1 << bits.Len(uint(size))
	t.slots = slices.Grow(t.slots[:0], size)[:size]
	clear(t.slots)
	t.used = 0
}

func (t *table) mask() uint32 { return uint32(len(t.slots) - 1) }

// fill puts a value into the free slot that a search ended on.
func (t *table) fill(at, hash, value uint32) {
	t.slots[at] = slot{hash, value}
	if t.used++; t.used > len(t.slots)/4*3 {
		t.grow()
	}
}

func (t *table) grow() {
	old := t.slots
	if size := 2 * len(old); size <= cap(old) {
		old = slices.Clone(old)
		t.slots = t.slots[:size]
		clear(t.slots)
	} else {
		t.slots = make([]slot, size)
	}
	mask := t.mask()
	for _, s := range old {
		if s.value == 0 {
			continue
		}
		at := s.hash & mask
		for t.slots[at].value != 0 {
			at = (at + 1) & mask
		}
		t.slots[at] = s
	}
}

// roomy returns s with room for n more elements. It grows s to the size that the
// rest of the text will likely need: growing in small steps leaves several times
// as much garbage.
func roomy[T any](p *Parser, s []T, n, at int) []T {
	if len(s)+n > cap(s) {
		return grown(s, n, at, len(p.Text))
	}
	return s
}

func grown[T any](s []T, n, at, size int) []T {
	needed := int64(len(s) + n)
	likely := needed * int64(size) / int64(at+1) * 9 / 8
	return append(make([]T, 0, max(min(likely, 16*needed), needed*5/4, 64)), s...)
}

func (p *Parser) add(kind Kind, n node) ID {
	p.kinds = append(roomy(p, p.kinds, 1, int(n.end)), kind)
	p.nodes = append(roomy(p, p.nodes, 1, int(n.end)), n)
	return ID(len(p.nodes) - 1)
}

func (p *Parser) internScalar(kind Kind, start, end int) ID {
	if p.isPlain {
		return p.add(kind, node{start: uint32(start), end: uint32(end)})
	}
	text := p.Text[start:end]
	hash, mask := hashBytes(text), p.seen.mask()
	for at := hash & mask; ; at = (at + 1) & mask {
		s := p.seen.slots[at]
		if s.value == 0 {
			id := p.add(kind, node{start: uint32(start), end: uint32(end)})
			p.seen.fill(at, hash, uint32(id))
			return id
		}
		if s.hash == hash && string(p.JSON(ID(s.value))) == string(text) {
			return ID(s.value)
		}
	}
}

// internContainer takes head as the length of an array or the list of an object,
// and known as the number of nodes there were at its start.
//
// A container with a new child is new, and gets the ID after that child's. That
// finds it again, so most containers need no hash and no slot.
func (p *Parser) internContainer(kind Kind, head ID, keys, children []ID, known, start, end int) ID {
	if len(p.nodes) > known || p.isPlain {
		return p.addContainer(kind, head, children, start, end)
	}
	newest := None
	for _, id := range children {
		newest = max(newest, id)
	}
	for _, id := range keys {
		newest = max(newest, id)
	}
	if int(newest)+1 < len(p.nodes) && p.isContainer(newest+1, kind, head, children) {
		return newest + 1
	}
	hash, mask := hashIDs(head<<1|ID(kind&1), children), p.seen.mask()
	for at := hash & mask; ; at = (at + 1) & mask {
		s := p.seen.slots[at]
		if s.value == 0 {
			id := p.addContainer(kind, head, children, start, end)
			p.seen.fill(at, hash, uint32(id))
			return id
		}
		if s.hash == hash && p.isContainer(ID(s.value), kind, head, children) {
			return ID(s.value)
		}
	}
}

func (p *Parser) isContainer(id ID, kind Kind, head ID, children []ID) bool {
	links := p.links[p.nodes[id].links:]
	return p.kinds[id] == kind && links[0] == head && slices.Equal(links[1:1+len(children)], children)
}

func (p *Parser) addContainer(kind Kind, head ID, children []ID, start, end int) ID {
	id := p.add(kind, node{uint32(start), uint32(end), uint32(len(p.links))})
	p.links = append(append(roomy(p, p.links, 1+len(children), end), head), children...)
	return id
}

// internList takes at as the offset that parsing has reached.
func (p *Parser) internList(keys []ID, at int) List {
	if len(keys) == 0 {
		return 0
	}
	if !p.isPlain {
		hash, mask := hashIDs(0, keys), p.seenLists.mask()
		slot := hash & mask
		for ; p.seenLists.slots[slot].value != 0; slot = (slot + 1) & mask {
			if s := p.seenLists.slots[slot]; s.hash == hash && slices.Equal(p.Keys(List(s.value)), keys) {
				return List(s.value)
			}
		}
		p.seenLists.fill(slot, hash, uint32(len(p.lists)))
	}
	p.lists = append(roomy(p, p.lists, 1, at), keyRange{uint32(len(p.keys)), uint32(len(keys))})
	p.keys = append(roomy(p, p.keys, len(keys), at), keys...)
	return List(len(p.lists) - 1)
}
