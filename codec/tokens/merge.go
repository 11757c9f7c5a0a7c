package tokens

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	memoBits = 13
	// A memo key is two words, and its last byte holds the piece's length.
	memoPieceBytes = 15
	// keptScratch is the longest piece whose scratch space stays in the pool.
	keptScratch = 1 << 16
	// firstWindow is how much of a long piece is merged at a time: many times the longest token.
	firstWindow = 1 << 13
)

// merger counts the tokens of pieces for one goroutine at a time.
type merger struct {
	words *vocabulary
	memo  [1 << memoBits]struct {
		low, high uint64
		count     int
	}
	// The parts of a piece are a linked list of byte offsets.
	next, previous []int32
	// tree is a tournament over rank<<32|offset of each part joined to the
	// next, so tree[1] is the leftmost pair of the lowest rank.
	tree []uint64
}

func (m *merger) count(piece []byte) int {
	if len(piece) == 1 {
		return 1
	}
	if len(piece) > memoPieceBytes {
		return m.merge(piece)
	}
	var key [memoPieceBytes + 1]byte
	copy(key[:], piece)
	low := binary.LittleEndian.Uint64(key[:])
	high := binary.LittleEndian.Uint64(key[8:]) | uint64(len(piece))<<56
	const mix = 0x9e3779b97f4a7c15
	known := &m.memo[(low*mix^high)*mix>>(64-memoBits)]
	if known.low != low || known.high != high {
		known.low, known.high, known.count = low, high, m.merge(piece)
	}
	return known.count
}

// merge returns the number of tokens in a piece.
func (m *merger) merge(piece []byte) int {
	if m.words.rank(piece) != noRank {
		return 1
	}
	for window := firstWindow; window < len(piece); window *= 2 {
		if count, exact := m.joinInWindows(piece, window); exact {
			return count
		}
	}
	return m.join(piece)
}

// joinInWindows counts as [merger.join] does, which takes 24 bytes for each byte
// of a piece, in the space of one window.
//
// Whether merging ever crosses the border of two tokens depends on those two
// alone. So a row of tokens is the right one if each pair of neighbours came out
// of some merge side by side. Each window therefore drops its last eighth, whose
// tokens may be wrong, and the next starts with the last token that was kept:
//
//	[ab|cd|ef|g]
//	      [ef|gh|ij|k]
//
// If "ef" comes out again, the rows fit. If not, the count is not exact.
func (m *merger) joinInWindows(piece []byte, window int) (count int, exact bool) {
	var joined []byte
	parts, overlap := 0, 0
	for {
		// A run of one character gives the same window again and again.
		if text := piece[:min(window, len(piece))]; !bytes.Equal(text, joined) {
			parts, joined = m.join(text), text
		}
		if overlap > 0 && int(m.next[0]) != overlap {
			return 0, false
		}
		if len(piece) <= window {
			return count + parts, true
		}
		last := 0
		for int(m.next[last]) <= window-window/8 {
			last = int(m.next[last])
			count++
		}
		if last == 0 {
			return 0, false
		}
		overlap = int(m.next[last]) - last
		piece = piece[last:]
	}
}

// join merges the neighbours of lowest rank until none form a token, in
// O(n log n), and returns the number of parts left.
func (m *merger) join(piece []byte) int {
	size := len(piece)
	m.next = slices.Grow(m.next[:0], size)[:size]
	m.previous = slices.Grow(m.previous[:0], size)[:size]
	m.tree = slices.Grow(m.tree[:0], 2*size)[:2*size]
	for at := range size {
		m.next[at], m.previous[at] = int32(at+1), int32(at-1)
	}
	for at := range size {
		m.tree[size+at] = m.pair(piece, int32(at))
	}
	for node := size - 1; node > 0; node-- {
		m.tree[node] = min(m.tree[2*node], m.tree[2*node+1])
	}

	parts := size
	for ; m.tree[1]>>32 != noRank; parts-- {
		left := int32(uint32(m.tree[1]))
		right := m.next[left]
		m.next[left] = m.next[right]
		if after := m.next[right]; int(after) < size {
			m.previous[after] = left
		}
		m.set(right, noRank<<32)
		m.set(left, m.pair(piece, left))
		if before := m.previous[left]; before >= 0 {
			m.set(before, m.pair(piece, before))
		}
	}
	return parts
}

// pair returns the tree's leaf for the part that starts at left.
func (m *merger) pair(piece []byte, left int32) uint64 {
	right := m.next[left]
	if int(right) == len(piece) {
		return noRank << 32
	}
	return uint64(m.words.rank(piece[left:m.next[right]]))<<32 | uint64(left)
}

func (m *merger) set(at int32, leaf uint64) {
	node := len(m.next) + int(at)
	for ; node > 0 && m.tree[node] != leaf; node /= 2 {
		m.tree[node] = leaf
		leaf = min(leaf, m.tree[node^1])
	}
}

func (m *merger) trim() {
	if cap(m.next) > keptScratch {
		m.next, m.previous, m.tree = nil, nil, nil
	}
}
