package binary

import (
	"runtime/debug"

	"github.com/pith/pith/schemas"
)

// A frame, good or bad, may cost its reader four times its view's size, and a constant.
//
// Two buffers take turns. One holds the decompressed columns, and then the view with its layout.
// The other holds the canonical form, and then the view in UTF-16. What is left is first for the
// tables of kept values, keys and key lists, which grow by pages so that they leave no garbage,
// and then for the layout's exceptions.
const (
	memoryFactor   = 4
	memoryConstant = 16 << 20
	entryBytes     = 8
	pageEntries    = 1 << 10
	sharedSlab     = 8 * pageEntries
)

// allowance is the number of bytes that a frame may still ask for.
type allowance int64

func allowanceFor(viewSize int) allowance { return memoryFactor*allowance(viewSize) + memoryConstant }

func (a *allowance) spend(bytes int, at *cursor) {
	if *a -= allowance(bytes); *a < 0 {
		at.fail(schemas.CodeExpansion, "the frame needs more memory than %d times the size of its view", memoryFactor)
	}
}

// table is a list that grows by pages, and keeps them from one frame to the next.
type table[T span | member | keyList] struct {
	pages []*[pageEntries]T
	count int
}

func (t *table[T]) at(i int) T { return t.pages[i/pageEntries][i%pageEntries] }

func (t *table[T]) add(entry T, d *decoder) {
	if t.count%pageEntries == 0 {
		d.allowance.spend(entryBytes*pageEntries, d.place)
		if t.count/pageEntries == len(t.pages) {
			t.pages = append(t.pages, new([pageEntries]T))
		}
	}
	t.pages[t.count/pageEntries][t.count%pageEntries] = entry
	t.count++
}

// keyList is a range of one of the decoder's slabs of members. An end of 0 means the whole slab.
type keyList struct {
	slab       uint32
	start, end uint16
}

func (d *decoder) membersOf(list keyList) []member {
	if list.end == 0 {
		return d.slabs[list.slab]
	}
	return d.slabs[list.slab][list.start:list.end]
}

// dropTables gives their memory back, for the rare frame that could not afford its exceptions beside them.
func (d *decoder) dropTables() {
	d.kept, d.keys, d.lists, d.slabs = table[span]{}, table[member]{}, table[keyList]{}, nil
	debug.FreeOSMemory()
}

// newKeyList makes room for count members in a row. Short lists share a slab.
func (d *decoder) newKeyList(count int) keyList {
	if count > sharedSlab/16 {
		d.allowance.spend(count*entryBytes, d.place)
		d.slabs = append(d.slabs, make([]member, count))
		return keyList{slab: uint32(len(d.slabs) - 1)}
	}
	if int(d.shared.end)+count > sharedSlab {
		d.allowance.spend(sharedSlab*entryBytes, d.place)
		d.shared = keyList{slab: uint32(len(d.slabs))}
		d.slabs = append(d.slabs, make([]member, sharedSlab))
	}
	d.shared.start, d.shared.end = d.shared.end, d.shared.end+uint16(count)
	return d.shared
}
