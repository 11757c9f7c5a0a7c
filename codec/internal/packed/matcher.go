package packed

import (
	"encoding/binary"
	"math/bits"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	shortestCopy = 4
	patience     = 8
)

// matcher finds earlier stretches of a text by the hash of their first four bytes.
type matcher struct {
	text []byte
	// heads and links chain the offsets that share a hash. Offset 0 ends a chain, so it is never found.
	heads, links []uint32
	shift        int
}

func (m *matcher) reset(text []byte) {
	hashBits := min(bits.Len(uint(len(text)|64)), 16)
	m.text, m.heads, m.shift = text, tree.Zeroed(m.heads, 1<<hashBits), 32-hashBits
	if len(m.links) < len(text) {
		m.links = make([]uint32, len(text))
	}
}

func (m *matcher) head(text []byte) *uint32 {
	return &m.heads[binary.LittleEndian.Uint32(text)*0x9e3779b1>>(m.shift&31)]
}

// index makes the copies that start and end within a range findable.
func (m *matcher) index(start, end int) {
	for at := start; at+shortestCopy <= end; at++ {
		m.add(at)
	}
}

func (m *matcher) add(at int) {
	head := m.head(m.text[at:])
	m.links[at], *head = *head, uint32(at)
}

// longest returns the longest stretch before an offset that rest starts with, if it is longer than least.
func (m *matcher) longest(rest []byte, least, before int) (at, length int) {
	candidate := int(*m.head(rest))
	for candidate >= max(before, 1) {
		candidate = int(m.links[candidate])
	}
	for tries := patience; candidate != 0 && tries > 0 && least < len(rest); tries-- {
		if text := m.text[candidate:]; len(text) > least && text[least] == rest[least] {
			if n := lex.CommonPrefixLen(text, rest); n > least {
				at, length, least = candidate, n, n
			}
		}
		candidate = int(m.links[candidate])
	}
	return at, length
}
