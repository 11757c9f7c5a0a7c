package packed

import "github.com/pith/pith/codec/internal/tree"

const (
	// Up to nearRecent, a place among a column's entries is cheaper than the column's own symbol.
	nearRecent, farRecent = 2, 16
	// A shorter value is cheaper to spell than to address from afar.
	shortestAddressed = 5
)

// copy writes a value as the address of an equal entry, if that pays, and returns the entry.
func (e *Encoder) copy(at spot, id tree.ID) (source uint32, isGuide bool) {
	value, size := e.valueOf(id), e.tree.Size(id)
	if e.entry(at.guide).value == value {
		e.op(at, opCopy+atGuide)
		return at.guide, true
	}
	latest, rank := e.nodes[id].entry, farRecent
	if latest != 0 && size > 1 {
		source, rank = e.recent(at.column, value)
	}
	if rank >= nearRecent && !e.isInFrame(value) {
		if short := e.model.copies[place{at.column, value}]; e.shortcut(at, short, 0) {
			return short.entry, false
		}
	}
	switch {
	case rank < farRecent:
		e.op(at, opCopy+atRecent)
		e.integer(noColumn, codeRecent, uint64(rank))
		return source, false
	case size < shortestAddressed:
	case latest != 0:
		return e.address(at, opCopy, latest), false
	case !e.isInFrame(value):
		return e.address(at, opCopy, value), false
	}
	return 0, false
}

// recent looks for a value among the frame's last entries in a column. Its rank is farRecent if it is not there.
func (e *Encoder) recent(column, value uint32) (number uint32, rank int) {
	number = e.latest[column]
	for rank := 0; rank < farRecent && e.isInFrame(number); rank++ {
		if e.entry(number).value == value {
			return number, rank
		}
		number = e.entry(number).earlier
	}
	return 0, farRecent
}

// shortcut writes a column's own symbol for an entry, if it has one.
func (e *Encoder) shortcut(at spot, short shortcut, action int) bool {
	if short.entry == 0 || !e.isVisible(short.entry) {
		return false
	}
	if e.tally != nil {
		e.tally.own[ownSymbol{at.column, ownOps, firstEntrySymbol + 2*int(short.entry) + action}]++
	}
	e.bits.word(short.word)
	return true
}

func (e *Encoder) address(at spot, action int, number uint32) uint32 {
	if e.isInFrame(number) {
		e.op(at, action+atBack)
		// The last entry is the one that is being written.
		e.integer(noColumn, codeBack, uint64(e.entryCount()-2-number))
	} else {
		e.op(at, action+atFar)
		e.bits.below(int(number-1), len(e.model.entries)-1)
	}
	return number
}

// like writes the address of a record with the same keys, if there is one, and returns it.
func (e *Encoder) like(at spot, id tree.ID) uint32 {
	list := e.listOf(e.tree.List(id))
	if list == 0 {
		return 0
	}
	latest := e.latest[at.column]
	isLikeGuide, isLikeLatest := e.entry(at.guide).list == list, e.entry(latest).list == list
	switch inFrame := e.lists[e.tree.List(id)].entry; {
	case isLikeLatest && latest != at.guide && (!isLikeGuide || e.shared(id, latest) > e.shared(id, at.guide)):
		e.op(at, opLike+atRecent)
		e.integer(noColumn, codeRecent, 0)
		return latest
	case isLikeGuide:
		e.op(at, opLike+atGuide)
		return at.guide
	case inFrame != 0:
		return e.address(at, opLike, inFrame)
	case e.isInFrame(list):
		return 0
	}
	if short := e.model.likes[place{at.column, list}]; e.shortcut(at, short, 1) {
		return short.entry
	}
	return e.address(at, opLike, list)
}

// shared counts the members that a record has in common with an entry of the same keys.
func (e *Encoder) shared(id tree.ID, template uint32) (count int) {
	member := e.entry(template).origin + 1
	for _, value := range e.tree.Children(id) {
		if e.entry(member).value == e.valueOf(value) {
			count++
		}
		member = e.entry(member).next
	}
	return count
}
