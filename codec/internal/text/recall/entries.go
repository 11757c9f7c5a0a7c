package recall

import (
	"bytes"
	"slices"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/dictionary"
)

// entries holds the strings that have handles, in a radix tree: with shop/stock and shop/sales in
// it, the root leads to shop/s, and that to tock and ales. A string finds its longest entry in one walk.
type entries struct {
	root node
	// count is the number of handles, and committed what it was at the last commit.
	count, committed int
	added            []*node
}

type node struct {
	edge     []byte
	children map[byte]*node
	entry    *entry
}

type entry struct {
	text []byte
	// handle counts from 1. It is 0 for an entry that was proposed and is not yet used.
	handle int
	// isBuilt says that the entry starts with another. A third on top would be a look-up too many.
	isBuilt bool
}

// add keeps text, which must not change.
func (e *entries) add(text []byte) *entry {
	n := &e.root
	for rest := text; len(rest) > 0; {
		child := n.children[rest[0]]
		if child == nil {
			child = &node{edge: rest}
		}
		if common := lex.CommonPrefixLen(child.edge, rest); common < len(child.edge) {
			lower := child
			child = &node{edge: lower.edge[:common], children: map[byte]*node{lower.edge[common]: lower}}
			lower.edge = lower.edge[common:]
		}
		if n.children == nil {
			n.children = map[byte]*node{}
		}
		n.children[rest[0]] = child
		n, rest = child, rest[len(child.edge):]
	}
	if n.entry == nil {
		n.entry = &entry{text: text}
		e.added = append(e.added, n)
	}
	return n.entry
}

// longest returns the entry that is text or stands for most of its start, or nil.
// As the base of an entry, it returns one that is shorter and not built itself.
func (e *entries) longest(text []byte, asBase bool) (found *entry) {
	n := &e.root
	for at := 0; at < len(text); {
		if n = n.children[text[at]]; n == nil || !bytes.HasPrefix(text[at:], n.edge) {
			break
		}
		at += len(n.edge)
		switch {
		case n.entry == nil, asBase && (n.entry.isBuilt || at == len(text)):
		case at == len(text) || dictionary.MayCut(text, at):
			found = n.entry
		}
	}
	return found
}

// propose adds entries that get their handles only if they are used.
func (e *entries) propose(texts [][]byte) {
	slices.SortStableFunc(texts, func(a, b []byte) int { return len(a) - len(b) })
	for _, text := range texts {
		if added := e.add(text); added.handle == 0 {
			added.isBuilt = e.longest(text, true) != nil
		}
	}
}

func (e *entries) commit() {
	for _, n := range e.added {
		if n.entry != nil && n.entry.handle == 0 {
			n.entry = nil
		}
	}
	e.added, e.committed = e.added[:0], e.count
}

func (e *entries) rewind() {
	for _, n := range e.added {
		n.entry = nil
	}
	e.count = e.committed
}

// Handles counts those that the conversation had given at the last Commit.
func (m *Memory) Handles() int { return m.entries.committed }

// AddEntry records the next handle, for a text that another writer wrote. Text is empty unless the entry is a string.
func (m *Memory) AddEntry(text string, isBuilt bool) {
	m.entries.count++
	if text == "" {
		return
	}
	if e := m.entries.add([]byte(text)); e.handle == 0 {
		e.handle, e.isBuilt = m.entries.count, isBuilt
	}
}
