package tree

import (
	"math"
	"slices"

	"github.com/pith/pith/codec/internal/lex"
)

// guess remembers what stood at one place of a record the last time. Most keys
// and many values repeat there, and comparing is cheaper than scanning and hashing.
type guess struct {
	key, value ID
	list       List
}

const (
	guessBits = 10
	// Comparing longer values at every level of a deep view would be quadratic.
	longestGuess = 2048
)

// Parser builds trees, and reuses its memory from one to the next.
type Parser struct {
	Tree
	seen, seenLists      table
	openValues, openKeys []ID
	guesses              [1 << guessBits]guess

	// A plain parser interns nothing and guesses nothing.
	isPlain      bool
	noGuess      guess
	noFoldBefore int
}

// Parse reads valid UTF-8 in canonical form, less the LF after the last value
// of a sequence. It returns nil for anything else, and leaves finding the reason
// to the caller. The tree is valid until the next call.
func (p *Parser) Parse(text []byte, maxDepth int) *Tree {
	p.reset(text)
	for at := 0; ; at++ {
		id, end := p.value(at, 0, maxDepth)
		if id == None || end < len(text) && text[end] != '\n' {
			return nil
		}
		p.openValues = append(p.openValues, id)
		if at = end; at == len(text) {
			break
		}
	}
	p.Root, p.Values = p.openValues[0], len(p.openValues)
	if p.Values > 1 {
		p.Root = p.addContainer(Array, ID(p.Values), p.openValues, 0, len(text))
	}
	return &p.Tree
}

// Trim drops the memory that only parsing needs, for views so large that it matters.
func (p *Parser) Trim() {
	p.seen, p.seenLists, p.openValues, p.openKeys = table{}, table{}, nil, nil
}

func (p *Parser) reset(text []byte) {
	p.Tree = Tree{
		Text: text, kinds: append(p.kinds[:0], Literal), nodes: append(p.nodes[:0], node{}),
		links: p.links[:0], lists: p.lists[:0], keys: p.keys[:0], firstFolded: math.MaxUint32, unfolder: p.unfolder,
	}
	p.lists = append(p.lists, keyRange{})
	p.openValues, p.openKeys, p.noFoldBefore = p.openValues[:0], p.openKeys[:0], 0
	if p.isPlain {
		return
	}
	p.seen.reset(min(len(text)/24+32, 1<<19))
	p.seenLists.reset(255)
	clear(p.guesses[:])
}

// value reads the value at an offset and returns where it ends. Place is a hash
// of the keys that lead to it, and room is the nesting that is still allowed.
func (p *Parser) value(at int, place uint32, room int) (ID, int) {
	text := p.Text
	if at >= len(text) {
		return None, at
	}
	var kind Kind
	var end int
	switch text[at] {
	case '{', '[':
		if len(p.nodes) > freeNodes+at/bytesPerNode {
			if id, end := p.fold(at, room); id != None {
				return id, end
			}
		}
		if text[at] == '{' {
			return p.object(at, place, room-1)
		}
		return p.array(at, place, room-1)
	case '"':
		kind, end = String, lex.CanonicalStringEnd(text, at)
	case 't', 'f', 'n':
		kind, end = Literal, lex.LiteralEnd(text, at)
	default:
		kind, end = Number, lex.NumberEnd(text, at)
	}
	if end < 0 {
		return None, at
	}
	return p.internScalar(kind, at, end), end
}

func (p *Parser) array(start int, place uint32, room int) (ID, int) {
	text, at, base, known := p.Text, start+1, len(p.openValues), len(p.nodes)
	if room < 0 || at >= len(text) {
		return None, at
	}
	for more := text[at] != ']'; more; {
		id, end := p.value(at, place, room)
		if id == None || end >= len(text) {
			return None, at
		}
		p.openValues = append(roomy(p, p.openValues, 1, end), id)
		if at, more = end, text[end] == ','; more {
			at++
		}
	}
	if text[at] != ']' {
		return None, at
	}
	elements := p.openValues[base:]
	p.openValues = p.openValues[:base]
	return p.internContainer(Array, ID(len(elements)), nil, elements, known, start, at+1), at + 1
}

func (p *Parser) object(start int, place uint32, room int) (ID, int) {
	text, at := p.Text, start+1
	valueBase, keyBase, known := len(p.openValues), len(p.openKeys), len(p.nodes)
	if room < 0 || at >= len(text) {
		return None, at
	}
	last := p.guessAt(place)
	for more := text[at] != '}'; more; {
		key := last.key
		end := p.repeats(key, at)
		if end < 0 {
			if at >= len(text) || text[at] != '"' {
				return None, at
			}
			if end = lex.CanonicalStringEnd(text, at); end < 0 {
				return None, at
			}
			key = p.internScalar(String, at, end)
			last.key = key
		}
		if text[min(end, len(text)-1)] != ':' {
			return None, at
		}
		at = end + 1
		place = (place + uint32(key)) * 0x9e3779b1
		last = p.guessAt(place)

		value := last.value
		end = p.repeats(value, at)
		// A number may go on, and a container may nest too deep for this place.
		if end < 0 || text[end] != ',' && text[end] != '}' || end-at > 2*room {
			if value, end = p.value(at, uint32(key)*0x85ebca6b, room); value == None || end >= len(text) {
				return None, at
			}
			if end-at <= longestGuess {
				last.value = value
			}
		}
		p.openKeys = append(roomy(p, p.openKeys, 1, end), key)
		p.openValues = append(roomy(p, p.openValues, 1, end), value)
		if at, more = end, text[end] == ','; more {
			at++
		}
	}
	if text[at] != '}' {
		return None, at
	}
	keys, values := p.openKeys[keyBase:], p.openValues[valueBase:]
	p.openKeys, p.openValues = p.openKeys[:keyBase], p.openValues[:valueBase]
	if !slices.Equal(p.Keys(last.list), keys) {
		last.list = p.internList(keys, at)
	}
	return p.internContainer(Object, ID(last.list), keys, values, known, start, at+1), at + 1
}

func (p *Parser) guessAt(place uint32) *guess {
	if p.isPlain {
		p.noGuess = guess{}
		return &p.noGuess
	}
	return &p.guesses[place>>(32-guessBits)]
}

// repeats returns where a node's text ends if it stands at an offset with at
// least one byte after it, and otherwise -1.
func (p *Parser) repeats(id ID, at int) int {
	n := &p.nodes[id]
	end := at + int(n.end-n.start)
	if id == None || end >= len(p.Text) || string(p.Text[at:end]) != string(p.Text[n.start:n.end]) {
		return -1
	}
	return end
}
