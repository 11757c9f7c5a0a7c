// Package recall writes a small result in one pass, by recalling what the earlier
// texts of its conversation have shown.
//
// A small result has too little in itself to earn declarations. So the first object
// of its sort is written in full, under a name, and serves as the declaration:
//
//	seat:{row=4 letter=C class=economy}   is named as it is shown,
//	seat(9 A business)                    takes its keys, and
//	{...seat letter=D}                    takes its values too.
//
// forms.go picks the form of each object, entries.go the handles of long strings, and write.go spells them.
package recall

import (
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/tree"
)

// Memory is what the texts of a conversation have shown. Its zero value is empty.
type Memory struct {
	// latest leads, for each clue, to the objects that have it, the newest first.
	latest map[uint64]*object
	// names holds, for each name that is taken, the number that a namesake should try next.
	names   map[string]int
	entries entries
	// seenLists holds the hashes of the lists of keys that results have had.
	seenLists map[uint64]bool

	// What was added since the last Commit.
	newObjects []*object
	newNames   []string
}

// An object is found again by its list of keys, by its first member, or by its first keys.
const (
	byKeys = iota
	byFirstMember
	byFirstKeys
	clueCount
)

type clues [clueCount]uint64

// object is one that a text has shown under a name, or as a whole result.
type object struct {
	name string
	// holder is the key that it stood under, and nil for an element of a list.
	holder []byte
	// view is the text that its members are spans of. The memory owns it.
	view    []byte
	members []member
	// model is the named object that shows these keys, which may be this one. It is nil if there is none.
	model *object
	// lookups counts the other objects that a reader has to find to know its values.
	lookups int
	// text is the number of the text that showed it.
	text  int
	clues clues
	older [clueCount]*object
}

type member struct{ key, value [2]uint32 }

// key returns the content of a member's key.
func (o *object) key(m member) []byte { return o.view[m.key[0]+1 : m.key[1]-1] }

func (o *object) value(m member) []byte { return o.view[m.value[0]:m.value[1]] }

// Hashes only say where to look: what they find is compared, or merely counted.
var seed = maphash.MakeSeed()

func combine(a, b uint64) uint64 { return (a^b)*0x9e3779b97f4a7c15 + a>>29 }

func (m *Memory) init() {
	const usualClues = 28
	if m.latest == nil {
		m.latest, m.names, m.seenLists = make(map[uint64]*object, usualClues), map[string]int{}, map[uint64]bool{}
	}
}

func (m *Memory) remember(t *tree.Tree, id tree.ID, o *object) {
	keys, values := t.Members(id)
	o.view, o.members = t.Text, make([]member, len(keys))
	for i, key := range keys {
		kept := &o.members[i]
		kept.key[0], kept.key[1] = t.Span(key)
		kept.value[0], kept.value[1] = t.Span(values[i])
	}
	for kind, clue := range o.clues {
		o.older[kind], m.latest[clue] = m.latest[clue], o
	}
	m.newObjects = append(m.newObjects, o)
}

// IsTaken reports whether a text has given a name.
func (m *Memory) IsTaken(name string) bool { return m.names[name] != 0 }

// WasTaken is IsTaken as of the last Commit.
func (m *Memory) WasTaken(name string) bool {
	return m.IsTaken(name) && !slices.Contains(m.newNames, name)
}

// Take marks a name as given.
func (m *Memory) Take(name string) {
	m.init()
	m.names[name] = 2
	m.newNames = append(m.newNames, name)
}

// takeLike gives base as a name, with a number after it if it is taken.
func (m *Memory) takeLike(base string) string {
	if !notation.IsName(base) || len(base) > notation.LongestName/2 {
		base = "item"
	}
	name := base
	for number := m.names[base]; m.IsTaken(name); number++ {
		name = base + strconv.Itoa(number)
		// Starting from this number again, and not from the next, keeps it free after a Rewind.
		m.names[base] = number
	}
	m.Take(name)
	return name
}

// Commit makes all that was added part of the conversation.
func (m *Memory) Commit() {
	m.newObjects, m.newNames = m.newObjects[:0], m.newNames[:0]
	m.entries.commit()
}

// Rewind forgets all that was added since the last Commit.
func (m *Memory) Rewind() {
	for i := len(m.newObjects) - 1; i >= 0; i-- {
		o := m.newObjects[i]
		for kind := clueCount - 1; kind >= 0; kind-- {
			m.latest[o.clues[kind]] = o.older[kind]
		}
	}
	for _, name := range m.newNames {
		delete(m.names, name)
	}
	m.entries.rewind()
	m.Commit()
}
