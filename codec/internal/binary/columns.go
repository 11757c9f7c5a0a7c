package binary

import (
	"encoding/binary"
	"slices"

	"github.com/pith/pith/codec/internal/tree"
)

const (
	mostColumns = 4096
	recentSize  = 64
	listsSize   = 24
)

// A column's bytes in a stream get a segment of their own from this size on.
// Below it, the table entry costs more than the company of like bytes saves.
var ownSegmentFrom = [segmented]int{100, 30, 600}

// column is the state that the decoder keeps too, and what the rehearsal learnt.
type column struct {
	columnState
	elements, keys *column

	// out is where each stream's bytes go, and size about how many there will be.
	out  [segmented]*[]byte
	own  [segmented][]byte
	size [segmented]int
	// deltaLead is how many bits its integers save as differences.
	deltaLead int
	survey    strideSurvey
	// stride is how far back its numbers look, or 0 if they are not strided.
	stride int
}

type columnState struct {
	integer   int64
	earlier   [longestStride]int64
	reference uint32
	text      []byte
	// recent is a ring whose front is at head.
	recent      [recentSize]tree.ID
	head        uint8
	lists       [listsSize]tree.List
	listsFilled int
}

func (c *column) remember(id tree.ID) {
	c.head--
	c.recent[c.head%recentSize] = id
}

// recall moves a value to the front of recent and returns its old place, or -1.
func (c *column) recall(id tree.ID) int {
	for place := range uint8(recentSize) {
		switch c.recent[(c.head+place)%recentSize] {
		case id:
			for i := place; i > 0; i-- {
				c.recent[(c.head+i)%recentSize] = c.recent[(c.head+i-1)%recentSize]
			}
			c.recent[c.head%recentSize] = id
			return int(place)
		case tree.None:
			return -1
		}
	}
	return -1
}

// newColumn returns the next column. The performance meets them in the same order as the rehearsal.
func (w *walker) newColumn() *column {
	if w.columnCount == mostColumns {
		return w.columns[0]
	}
	if w.columnCount == len(w.columns) {
		w.columns = append(w.columns, new(column))
	}
	c := w.columns[w.columnCount]
	w.columnCount++
	c.columnState, c.elements, c.keys = columnState{}, nil, nil
	if w.rehearsing || w.columnCount > w.rehearsedColumns {
		for s := range segmented {
			c.out[s], c.own[s] = &w.shared[s], c.own[s][:0]
		}
		c.size, c.deltaLead, c.survey, c.stride = [segmented]int{}, 0, strideSurvey{}, 0
	} else if c.survey.count > 0 {
		c.stride = c.survey.best()
	}
	return c
}

// placeSegments sends the bytes of each large column to a buffer of its own. The rehearsal has seen one part in share.
func (w *walker) placeSegments(share int) {
	w.rehearsedColumns = w.columnCount
	for s := range segmented {
		w.shared[s] = w.shared[s][:0]
		for _, c := range w.columns[:w.columnCount] {
			if c.out[s], c.own[s] = &w.shared[s], c.own[s][:0]; share*c.size[s] >= ownSegmentFrom[s] {
				c.out[s], c.own[s] = &c.own[s], slices.Grow(c.own[s], share*c.size[s])
			}
		}
	}
}

// joinSegments writes the segment table, and each stream's segments and shared rest.
func (w *walker) joinSegments(streams *[kinds][]byte) {
	columns := w.columns[:w.columnCount]
	var total [segmented]int
	for s := range segmented {
		list, count, previous := make([]byte, 0, 256), 0, 0
		for number, c := range columns {
			if size := len(c.own[s]); size > 0 {
				list = binary.AppendUvarint(binary.AppendUvarint(list, uint64(number-previous)), uint64(size))
				count, previous, total[s] = count+1, number, total[s]+size
			}
		}
		streams[opsKind] = append(binary.AppendUvarint(streams[opsKind], uint64(count)), list...)
	}
	for s := range segmented {
		stream := slices.Grow(streams[opsKind+s], total[s]+len(w.shared[s]))
		for _, c := range columns {
			stream = append(stream, c.own[s]...)
		}
		streams[opsKind+s] = append(stream, w.shared[s]...)
	}
}
