package hf

import (
	"slices"
	"strings"
)

const (
	memoPieces     = 1 << 15
	memoPieceBytes = 64
	// keptScratch is the longest piece whose scratch space stays in the pool.
	keptScratch = 1 << 16
)

// merger counts the tokens of pieces for one goroutine at a time.
type merger struct {
	*model
	memo  map[string]int
	parts []part
	queue queue
}

// part is a token in a linked list. One that was merged away has noToken.
type part struct{ token, previous, next int32 }

func (m *merger) count(piece string) int {
	if piece == "" {
		return 0
	}
	if len(piece) > memoPieceBytes {
		return m.merge(piece)
	}
	count, known := m.memo[piece]
	if !known {
		if len(m.memo) == memoPieces {
			clear(m.memo)
		}
		count = m.merge(piece)
		m.memo[strings.Clone(piece)] = count
	}
	return count
}

// merge applies the earliest rule, leftmost first, until none applies, in O(n log n).
func (m *merger) merge(piece string) int {
	if m.byteLevel {
		piece = spellBytes(piece)
	}
	if m.ignoreMerges && m.id(piece) != noToken {
		return 1
	}
	m.fill(piece)
	count := len(m.parts)
	for at := range m.parts {
		m.offer(int32(at))
	}
	for len(m.queue) > 0 {
		rank, at := m.queue.pop()
		joined, ok := m.ruleAt(at)
		if !ok || joined.rank != rank {
			continue // A neighbour was merged since the offer.
		}
		left := &m.parts[at]
		right := &m.parts[left.next]
		left.token, left.next, right.token = joined.token, right.next, noToken
		if int(left.next) < len(m.parts) {
			m.parts[left.next].previous = at
		}
		m.offer(left.previous)
		m.offer(at)
		count--
	}
	return count
}

// fill makes a part of each character. One that the vocabulary lacks becomes
// its bytes, or else the unknown token, or else nothing.
func (m *merger) fill(piece string) {
	m.parts = m.parts[:0]
	add := func(token int32) {
		at := int32(len(m.parts))
		m.parts = append(m.parts, part{token, at - 1, at + 1})
	}
	// As in Hugging Face's library, only a known character ends a run of unknown ones.
	unknownOwed := false
	for _, r := range piece {
		letter := string(r)
		switch token := m.id(letter); {
		case token != noToken:
			if unknownOwed {
				add(m.unknown)
			}
			unknownOwed = false
			add(token)
		case !slices.ContainsFunc([]byte(letter), func(b byte) bool { return m.fallback[b] == noToken }):
			for _, b := range []byte(letter) {
				add(m.fallback[b])
			}
		case m.unknown != noToken:
			if unknownOwed && !m.fuseUnknown {
				add(m.unknown)
			}
			unknownOwed = true
		}
	}
	if unknownOwed {
		add(m.unknown)
	}
}

// ruleAt returns the rule that joins a part to the next.
func (m *merger) ruleAt(at int32) (rule, bool) {
	if at < 0 || m.parts[at].token == noToken || int(m.parts[at].next) == len(m.parts) {
		return rule{}, false
	}
	found, ok := m.rules[pair{m.parts[at].token, m.parts[m.parts[at].next].token}]
	return found, ok
}

func (m *merger) offer(at int32) {
	if found, ok := m.ruleAt(at); ok {
		m.queue.push(found.rank, at)
	}
}

func (m *merger) trim() {
	if cap(m.parts) > keptScratch {
		m.parts, m.queue = nil, nil
	}
}

// queue is a heap of rank<<32|position. container/heap would allocate for each entry.
type queue []uint64

func (q *queue) push(rank, at int32) {
	heap := append(*q, uint64(rank)<<32|uint64(at))
	for i := len(heap) - 1; i > 0 && heap[i] < heap[(i-1)/2]; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
	*q = heap
}

func (q *queue) pop() (rank, at int32) {
	heap, last := *q, len(*q)-1
	least := heap[0]
	heap[0], heap = heap[last], heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && heap[child+1] < heap[child] {
			child++
		}
		if heap[i] <= heap[child] {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	*q = heap
	return int32(least >> 32), int32(uint32(least))
}
