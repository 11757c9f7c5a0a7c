package binary

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/pith/pith/codec/internal/tree"
)

const (
	opNull        = 0
	opFalse       = 1
	opTrue        = 2
	opEmptyString = 3
	opEmptyArray  = 4
	opEmptyObject = 5
	opReference   = 6
	opDecimal     = 8
	opDifference  = 16
	opNumberText  = 24
	opUUID        = 25
	opArray       = 26
	opMap         = 27
	opRecord      = 28
	opNewRecord   = 29
	opString      = 32
	opOwnRecord   = 40
	opRecent      = 128

	afterColumn = 1
	afterLast   = 2
	withHex     = 4
	keep        = 64
)

// The streams that columns can have segments in, counted from opsKind.
const (
	ops = iota
	numbers
	texts
	segmented
)

// Shorter values are cheaper to spell again than to refer to.
const (
	shortestKeptString    = 10
	shortestKeptContainer = 24
)

type nodeMarks uint8

const (
	written nodeMarks = 1 << iota
	referred
	isValue
	// isShared must follow isValue, from which a second use shifts it.
	isShared
)

// walker writes a tree's columns. It goes through the tree twice: a rehearsal
// finds which values are referred to later, how large each column is and
// whether its integers are smaller as differences. The performance writes.
type walker struct {
	tree       *tree.Tree
	rehearsing bool
	// needsVersion2 says that an op of that version was written.
	isVersion1, needsVersion2, hasBase64 bool

	columns []*column
	// columnCount grows as a pass meets them, and rehearsedColumns is where the rehearsal left it.
	columnCount, rehearsedColumns int
	shared                        [segmented][]byte
	hex                           []byte

	marks []nodeMarks
	// kept holds each kept value's number, and keyNumber each key's, plus one.
	kept, keyNumber []uint32
	keptCount       uint32
	keyColumns      []*column
	listNumber      []uint32
	listCount       uint32
	isMap           []bool
	last            []byte
}

// fill sets the streams from opsKind to hexKind.
func (w *walker) fill(t *tree.Tree, streams *[kinds][]byte, opts Options) {
	w.isVersion1, w.needsVersion2, w.hasBase64 = opts.IsVersion1, false, false
	w.tree, w.marks, w.kept = t, tree.Zeroed(w.marks, t.Len()), tree.Zeroed(w.kept, t.Len())
	w.findMaps()
	values := []tree.ID{t.Root}
	if t.Values > 1 {
		values = t.Elements(t.Root)
	}
	rehearsed := values
	if opts.IsQuick && len(values) > quickRehearsal {
		rehearsed = values[:max(quickRehearsal, len(values)/16)]
		w.markShared()
	}
	w.pass(true, rehearsed)
	w.placeSegments(len(values) / len(rehearsed))
	w.hex = streams[hexKind]
	w.pass(false, values)
	streams[hexKind] = w.hex
	w.joinSegments(streams)
}

// A quick encoder rehearses only the start of a sequence, but at least so many values.
const quickRehearsal = 256

// markShared stands in for a whole rehearsal: a value that several others hold may be referred to.
func (w *walker) markShared() {
	for id, marks := range w.marks {
		if marks&isShared != 0 && w.tree.Size(tree.ID(id)) >= shortestKeptString {
			w.marks[id] |= referred
		}
	}
}

func (w *walker) pass(rehearsing bool, values []tree.ID) {
	t := w.tree
	w.rehearsing, w.columnCount, w.keptCount, w.listCount, w.last = rehearsing, 0, 0, 0, nil
	w.keyNumber, w.listNumber, w.keyColumns = tree.Zeroed(w.keyNumber, t.Len()), tree.Zeroed(w.listNumber, t.Lists()), w.keyColumns[:0]
	for id := range w.marks {
		w.marks[id] &^= written
	}
	top := w.newColumn()
	w.newColumn()
	for _, id := range values {
		w.value(id, top)
	}
}

// findMaps picks the key lists whose keys are data, such as IDs, rather than names of fields.
func (w *walker) findMaps() {
	t := w.tree
	listUses, keyUses := tree.Zeroed(w.listNumber, t.Lists()), tree.Zeroed(w.keyNumber, t.Len())
	for id := tree.ID(1); id <= t.Root; id++ {
		if t.Kind(id) < tree.Array {
			continue
		}
		for _, child := range t.Children(id) {
			w.marks[child] |= isValue | w.marks[child]&isValue<<1
		}
		if t.Kind(id) == tree.Object {
			listUses[t.List(id)]++
		}
	}
	for list, uses := range listUses {
		for _, key := range t.Keys(tree.List(list)) {
			keyUses[key] += uses
		}
	}
	w.isMap = tree.Zeroed(w.isMap, t.Lists())
	for list := range w.isMap {
		keys, fields := t.Keys(tree.List(list)), 0
		for _, key := range keys {
			if keyUses[key] >= 3 && (w.marks[key]&isValue == 0 || t.Size(key) <= 24) {
				fields++
			}
		}
		w.isMap[list] = 2*fields < len(keys) || 2*fields == len(keys) && listUses[list] == 1
	}
	w.listNumber, w.keyNumber = listUses, keyUses
}

func (w *walker) op(c *column, op byte) {
	if w.rehearsing {
		c.size[ops]++
	} else {
		*c.out[ops] = append(*c.out[ops], op)
	}
}

func varintLen(v uint64) int { return (bits.Len64(v|1) + 6) / 7 }

func zigzag(v int64) uint64 { return uint64(v<<1 ^ v>>63) }

func (w *walker) varint(c *column, stream int, v uint64) {
	if w.rehearsing {
		c.size[stream] += varintLen(v)
	} else {
		*c.out[stream] = binary.AppendUvarint(*c.out[stream], v)
	}
}

func (w *walker) run(c *column, text []byte) {
	if w.rehearsing {
		c.size[texts] += len(text) + 1
	} else {
		*c.out[texts] = append(append(*c.out[texts], text...), 0)
	}
}

func (w *walker) value(id tree.ID, c *column) {
	t := w.tree
	kind, text, shortestKept := t.Kind(id), t.JSON(id), shortestKeptContainer
	switch {
	case kind == tree.Literal:
		w.op(c, constantOp(text[0]))
		return
	case kind == tree.Number:
		if w.decimal(text, c) {
			return
		}
	case len(text) == 2:
		w.op(c, constantOp(text[0]))
		return
	case kind == tree.Folded:
		unfolded := t.Unfold(id)
		w.plain(unfolded, unfolded.Root, c)
		return
	case kind == tree.String:
		shortestKept = shortestKeptString
	}

	marks := w.marks[id]
	if marks&written != 0 {
		if place := c.recall(id); place >= 0 {
			if w.op(c, opRecent+byte(place)); kind == tree.String {
				c.text = text[1 : len(text)-1]
			}
			return
		}
		if len(text) >= shortestKept && (w.rehearsing || marks&referred != 0) {
			w.refer(id, c)
			return
		}
	}
	flag := byte(0)
	if marks&referred != 0 {
		flag = keep
	}
	w.spell(id, c, flag)
	w.marks[id] |= written
	c.remember(id)
	if flag != 0 {
		w.kept[id] = w.keptCount
		w.keptCount++
	}
}

func constantOp(first byte) byte {
	switch first {
	case 'n':
		return opNull
	case 'f':
		return opFalse
	case 't':
		return opTrue
	case '"':
		return opEmptyString
	case '[':
		return opEmptyArray
	default:
		return opEmptyObject
	}
}

// plain writes a value of an unfolded tree, with no references to it or from it.
func (w *walker) plain(t *tree.Tree, id tree.ID, c *column) {
	switch kind, text := t.Kind(id), t.JSON(id); {
	case kind == tree.Number:
		if w.decimal(text, c) {
			return
		}
		w.op(c, opNumberText)
		w.run(c, text)
	case kind == tree.Literal, len(text) == 2:
		w.op(c, constantOp(text[0]))
		return
	case kind == tree.String:
		w.string(t.Content(id), c, 0)
	case kind == tree.Array:
		w.open(c, opArray, len(t.Elements(id)))
		for _, element := range t.Elements(id) {
			w.plain(t, element, c.elements)
		}
	default:
		keys, values := t.Members(id)
		w.open(c, opMap, len(keys))
		for i, key := range keys {
			w.plain(t, key, c.keys)
			w.plain(t, values[i], c.elements)
		}
	}
	c.remember(tree.None)
}

func (w *walker) refer(id tree.ID, c *column) {
	w.marks[id] |= referred
	w.op(c, opReference)
	w.varint(c, numbers, zigzag(int64(w.kept[id])-int64(c.reference)))
	c.reference = w.kept[id]
	c.remember(id)
	if w.tree.Kind(id) == tree.String {
		c.text = w.tree.Content(id)
		w.last = c.text
	}
}

func (w *walker) spell(id tree.ID, c *column, flag byte) {
	t := w.tree
	switch kind := t.Kind(id); {
	case kind == tree.Number:
		w.op(c, opNumberText|flag)
		w.run(c, t.JSON(id))
	case kind == tree.String:
		w.string(t.Content(id), c, flag)
	case kind == tree.Array:
		w.open(c, opArray|flag, len(t.Elements(id)))
		for _, element := range t.Elements(id) {
			w.value(element, c.elements)
		}
	case w.isMap[t.List(id)]:
		keys, values := t.Members(id)
		w.open(c, opMap|flag, len(keys))
		for i, key := range keys {
			w.value(key, c.keys)
			w.value(values[i], c.elements)
		}
	default:
		w.keyList(t.List(id), c, flag)
		keys, values := t.Members(id)
		for i, key := range keys {
			w.value(values[i], w.keyColumns[w.keyNumber[key]-1])
		}
	}
}

func (w *walker) open(c *column, op byte, count int) {
	w.op(c, op)
	w.varint(c, ops, uint64(count))
	if c.elements == nil {
		c.elements = w.newColumn()
	}
	if op&^keep == opMap && c.keys == nil {
		c.keys = w.newColumn()
	}
}

func (w *walker) keyList(list tree.List, c *column, flag byte) {
	if place := slices.Index(c.lists[:c.listsFilled], list); place >= 0 {
		w.op(c, opOwnRecord+byte(place)|flag)
		return
	}
	if c.listsFilled < listsSize {
		c.lists[c.listsFilled] = list
		c.listsFilled++
	}
	if number := w.listNumber[list]; number != 0 {
		w.op(c, opRecord|flag)
		w.varint(c, ops, uint64(number-1))
		return
	}
	w.op(c, opNewRecord|flag)
	w.listCount++
	w.listNumber[list] = w.listCount
	definitions, keys, previous := w.columns[1], w.tree.Keys(list), uint32(1)
	w.varint(definitions, ops, uint64(len(keys)))
	for _, key := range keys {
		if number := w.keyNumber[key]; number != 0 {
			w.varint(definitions, ops, 1+zigzag(int64(number)-int64(previous)))
		} else {
			w.op(definitions, 0)
			w.run(definitions, w.tree.Content(key))
			w.keyColumns = append(w.keyColumns, w.newColumn())
			w.keyNumber[key] = uint32(len(w.keyColumns))
		}
		previous = w.keyNumber[key]
	}
}
