package packed

import (
	"encoding/binary"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/tree"
	"github.com/pith/pith/schemas"
)

// Encoder packs views, and reuses its memory from one to the next.
type Encoder struct {
	model *model
	tree  *tree.Tree
	bits  bitWriter
	// tally is nil except in training.
	tally *tally
	// visible counts the dictionary's entries that may be used. Training hides a sample from itself.
	visible uint32

	// entries follow those of the dictionary.
	entries []entry
	// latest is the frame's last entry in each column, or 0. It is all zeros between calls.
	latest []uint32
	nodes  []nodeState
	lists  []listState
	keys   int
	// at is the offset in the view of what is written next.
	at         int
	lastString uint32

	strings matcher
	costs   []int32
	columns []byte
}

type nodeState struct {
	value uint32
	// entry is the latest that has this value, and key the number of this key plus one.
	entry, key uint32
}

type listState struct {
	// number is 0 until all keys have numbers, and entry is the latest record with these keys.
	number, entry uint32
}

// Encode appends the packed body of a tree of at most [MostViewBytes].
func (e *Encoder) Encode(out []byte, t *tree.Tree, dictionary *schemas.Dictionary) []byte {
	m := schemas.Prepare(dictionary, newModel)
	return e.encode(out, t, m, uint32(len(m.entries)))
}

func (e *Encoder) encode(out []byte, t *tree.Tree, m *model, visible uint32) []byte {
	e.model, e.tree, e.visible, e.bits = m, t, visible, bitWriter{out: out}
	e.entries, e.keys, e.at, e.lastString = e.entries[:0], len(m.keyEntries), 0, 0
	e.nodes, e.lists = tree.Zeroed(e.nodes, t.Len()), tree.Zeroed(e.lists, t.Lists())
	if columns := len(m.latest) + 3*t.Len(); len(e.latest) < columns {
		e.latest = make([]uint32, 2*columns)
	}
	e.strings.reset(t.Text)
	if t.Values == 1 {
		e.value(t.Root, 0, 0)
	} else {
		e.elements(t.Elements(t.Root), 0, 0)
	}
	for i := range e.entries {
		e.latest[e.entries[i].column] = 0
	}
	e.model = nil
	return e.bits.finish()
}

func (e *Encoder) entry(number uint32) *entry {
	if known := uint32(len(e.model.entries)); number >= known {
		return &e.entries[number-known]
	}
	return &e.model.entries[number]
}

func (e *Encoder) entryCount() uint32 { return uint32(len(e.model.entries) + len(e.entries)) }

func (e *Encoder) isInFrame(number uint32) bool { return number >= uint32(len(e.model.entries)) }

func (e *Encoder) isVisible(number uint32) bool { return number < e.visible || e.isInFrame(number) }

func (e *Encoder) isInColumn(number, column uint32) bool {
	return number < e.entryCount() && e.entry(number).column == column && e.isVisible(number)
}

func (e *Encoder) latestIn(column uint32) uint32 {
	switch {
	case e.latest[column] != 0 || column >= uint32(len(e.model.latest)):
		return e.latest[column]
	case e.tally != nil:
		return e.tally.latest[column]
	}
	return e.model.latest[column]
}

// valueOf returns a node's value number, which is an entry of the dictionary if that has the value.
func (e *Encoder) valueOf(id tree.ID) uint32 {
	node := &e.nodes[id]
	if node.value != 0 {
		return node.value
	}
	if text := e.tree.JSON(id); len(text) <= e.model.longestValue {
		node.value = e.model.values[string(text)]
	}
	if node.value == 0 || node.value >= e.visible {
		node.value = uint32(len(e.model.entries)) + uint32(id)
	}
	return node.value
}

// A copy this long says where in the samples we are, so the next guide is what followed it there.
const shortestTelling = 6

// value writes one value, and returns the guide that it suggests for the next.
func (e *Encoder) value(id tree.ID, column, suggested uint32) uint32 {
	guide := suggested
	if !e.isInColumn(guide, column) {
		guide = e.latestIn(column)
	}
	text, number, start := e.tree.JSON(id), e.entryCount(), e.at
	kind, base := kindOf(text), uint32(len(e.model.text))
	done := entry{
		start: base + uint32(start), end: base + uint32(start+len(text)), column: column,
		origin: number, value: e.valueOf(id), code: kind * births,
	}
	e.entries = append(e.entries, entry{column: noColumn})
	at := spot{column: column, guide: guide, code: codeNoGuide}
	if guide != 0 {
		at.code = int(e.entry(guide).code)
	}

	followed := guide
	if kind <= kindTrue {
		e.op(at, opNull+int(kind))
	} else if kind >= kindString && len(text) == 2 {
		e.op(at, opEmptyString+int(kind-kindString))
	} else if source, isGuide := e.copy(at, id); source != 0 {
		from := e.entry(source)
		done.origin, done.list = from.origin, from.list
		done.code += bornCopied
		if isGuide {
			done.code = kind*births + bornOfGuide
		} else if from.column == column && len(text) >= shortestTelling {
			followed = source
		}
	} else if template := e.spell(at, id, &done); template != 0 && e.entry(template).column == column {
		followed = template
	}

	if kind == kindString {
		e.lastString = number
	}
	e.at = start + len(text)
	done.next, done.earlier = e.entryCount(), e.latestIn(column)
	*e.entry(number) = done
	e.latest[column], e.nodes[id].entry = number, number
	return e.entry(followed).next
}

// spot is where a value stands: its column, its guide and the general code for its op.
type spot struct {
	column, guide uint32
	code          int
}

func (e *Encoder) op(at spot, op int) { e.symbol(at.column, ownOps, at.code, op) }

// spell writes a value that is no copy. It returns the record whose keys it took, or 0.
func (e *Encoder) spell(at spot, id tree.ID, done *entry) (template uint32) {
	t := e.tree
	firstGuide, elements := e.entry(at.guide).origin+1, at.column/3*3+1
	switch kind := t.Kind(id); {
	case kind == tree.String:
		e.op(at, opString)
		e.string(e.at+1, t.Size(id)-2, at, codeValueStart)
	case kind == tree.Number:
		e.number(at, t.JSON(id))
	case kind == tree.Array:
		e.op(at, opArray)
		e.integer(at.column, codeCount, uint64(len(t.Elements(id))-1))
		e.at++
		e.elements(t.Elements(id), elements, firstGuide)
	case isMap(t, id):
		keys, values := t.Members(id)
		e.op(at, opMap)
		e.integer(at.column, codeCount, uint64(len(keys)-1))
		for i, key := range keys {
			e.at++
			firstGuide = e.value(key, elements+1, firstGuide)
			e.at++
			firstGuide = e.value(values[i], elements, firstGuide)
		}
	default:
		if template = e.like(at, id); template != 0 {
			e.recordLike(id, template)
		} else {
			e.op(at, opRecord)
			e.newRecord(id, firstGuide)
		}
		done.list = e.listOf(t.List(id))
		e.lists[t.List(id)].entry = done.origin
	}
	return template
}

func (e *Encoder) elements(ids []tree.ID, column, suggested uint32) {
	for _, id := range ids {
		suggested = e.value(id, column, suggested)
		e.at++
	}
}

// isMap reports whether the keys of an object are data, such as IDs, and not the names of fields.
func isMap(t *tree.Tree, id tree.ID) bool {
	keys, values := t.Members(id)
	isUniform := len(keys) >= 6
	for i := 0; isUniform && i < len(values); i++ {
		isUniform = t.Kind(values[i]) == tree.Object && t.List(values[i]) == t.List(values[0])
	}
	return isUniform || looksLikeData(t.Content(keys[0])) && looksLikeData(t.Content(keys[len(keys)-1]))
}

func looksLikeData(key []byte) bool {
	digits := 0
	for _, c := range key {
		if lex.IsDigit(c) {
			digits++
		}
	}
	return digits >= 4 || digits > 0 && digits == len(key)
}

func (e *Encoder) number(at spot, text []byte) {
	value, scale, ok := lex.Decimal(text)
	if !ok {
		e.op(at, opNumberText)
		e.string(e.at, len(text), at, codeValueStart)
		return
	}
	op := opDecimal + 2*min(scale, wideScale)
	if text[0] == '-' {
		op++
	}
	e.op(at, op)
	code := codeFraction
	if scale == 0 {
		code = codeInteger
	} else if scale >= wideScale {
		e.bits.put(uint64(scale-wideScale), 4)
	}
	e.integer(at.column, code, uint64(max(value, -value)))
}

// keyOf returns the number of a key, if it has one yet.
func (e *Encoder) keyOf(id tree.ID) (uint32, bool) {
	node := &e.nodes[id]
	if node.key == 0 {
		if key, ok := e.model.keys[string(e.tree.JSON(id))]; ok {
			node.key = key + 1
		}
	}
	return node.key - 1, node.key != 0
}

func (e *Encoder) listOf(list tree.List) uint32 {
	state := &e.lists[list]
	if state.number != 0 {
		return state.number
	}
	e.columns = e.columns[:0]
	for _, id := range e.tree.Keys(list) {
		key, ok := e.keyOf(id)
		if !ok {
			return 0
		}
		e.columns = binary.AppendUvarint(e.columns, uint64(3*(1+key)))
	}
	state.number = e.model.lists[string(e.columns)]
	if state.number == 0 || state.number >= e.visible {
		state.number = uint32(len(e.model.entries)) + uint32(list)
	}
	return state.number
}

func (e *Encoder) recordLike(id tree.ID, template uint32) {
	keys, values := e.tree.Members(id)
	member := e.entry(template).origin + 1
	suggested := member
	for i, key := range keys {
		column, next := e.entry(member).column, e.entry(member).next
		if !e.isInColumn(suggested, column) {
			suggested = member
		}
		e.at += 1 + e.tree.Size(key) + 1
		suggested, member = e.value(values[i], column, suggested), next
	}
}

func (e *Encoder) newRecord(id tree.ID, suggested uint32) {
	keys, values := e.tree.Members(id)
	expected := uint32(0)
	for i, keyID := range keys {
		key, isKnown := e.keyOf(keyID)
		// In training, a key that only this sample or a later one has costs what a new one would.
		isHidden := e.tally != nil && isKnown && e.latestIn(3*(1+key)) == 0
		switch {
		case !isKnown || isHidden:
			e.general(codeKey, keyNew)
			e.string(e.at+2, e.tree.Size(keyID)-2, spot{column: noColumn}, codeKeyStart)
		case key == expected:
			e.general(codeKey, keyNext)
		default:
			e.general(codeKey, keyKnown)
			e.bits.below(int(key), e.keys)
		}
		if !isKnown {
			key = uint32(e.keys)
			e.keys++
			e.nodes[keyID].key = key + 1
		}
		e.at += 1 + e.tree.Size(keyID) + 1
		suggested, expected = e.value(values[i], 3*(1+key), suggested), key+1
	}
	e.general(codeKey, keyEnd)
}
