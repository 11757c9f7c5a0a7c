package shapes

import (
	"bytes"
	"slices"

	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/tree"
)

// row is an object, or None, that stands for weight objects of the text.
type row struct {
	object tree.ID
	weight int
}

func totalWeight(rows []row) (weight int) {
	for _, r := range rows {
		if r.object != tree.None {
			weight += r.weight
		}
	}
	return weight
}

// Choices made on this many objects of a kind hardly differ from those made on all.
const sampleSize = 32

// sample picks one object from each of at most sampleSize stretches. The place
// in the stretch varies, so that data with a period is not misjudged.
func (v *survey) sample(objects []tree.ID) []row {
	stride := (len(objects) + sampleSize - 1) / sampleSize
	rows := v.rows.take(min(len(objects), sampleSize))[:0]
	for start := 0; start < len(objects); start += stride {
		stretch := min(stride, len(objects)-start)
		id := objects[start+int(uint32(start)*0x9e3779b1>>16)%stretch]
		rows = append(rows, row{id, v.costs.TimesSpelled(id) * stretch})
	}
	return rows
}

// column sums up the values of one key.
type column struct {
	key tree.ID
	// top is the value of most rows, if there is such a value.
	top                tree.ID
	present, topWeight int
}

// summarize finds the usual value by majority vote: each row adds its weight to the
// leader or takes it away, so in a b a c a the value a is left.
func summarize(key tree.ID, cells []tree.ID, rows []row) column {
	c, lead := column{key: key}, 0
	for i, value := range cells {
		if value == tree.None {
			continue
		}
		c.present += rows[i].weight
		if value == c.top {
			lead += rows[i].weight
		} else if lead -= rows[i].weight; lead < 0 {
			c.top, lead = value, -lead
		}
	}
	if lead == c.present {
		c.topWeight = lead
		return c
	}
	for i, value := range cells {
		if value == c.top && value != tree.None {
			c.topWeight += rows[i].weight
		}
	}
	return c
}

func (c column) merged(other column) column {
	c.present += other.present
	if c.top == other.top {
		c.topWeight += other.topWeight
	} else if other.topWeight > c.topWeight {
		c.top, c.topWeight = other.top, other.topWeight
	}
	return c
}

// cells returns, key after key, its value in each row. The keys of every row's
// object must be among keys, in the same order.
func (v *survey) cells(keys []tree.ID, rows []row) []tree.ID {
	all := v.scratch.take(len(keys) * len(rows))
	for i, r := range rows {
		if r.object == tree.None {
			continue
		}
		own, values := v.tree.Members(r.object)
		at := 0
		for k, key := range own {
			for keys[at] != key {
				at++
			}
			all[at*len(rows)+i] = values[k]
		}
	}
	return all
}

func (v *survey) columns(keys []tree.ID, rows []row) []column {
	defer v.scratch.release(v.scratch.mark())
	columns, all := v.summaries.take(len(keys)), v.cells(keys, rows)
	for k, key := range keys {
		columns[k] = summarize(key, all[k*len(rows):(k+1)*len(rows)], rows)
	}
	return columns
}

// fieldChoice is the cheapest way to declare a column. All costs of fields and
// shapes leave out the values themselves, which every way has to pay for, so a
// default has a negative cost.
type fieldChoice struct {
	kind plan.Kind
	// value is the default; None makes the field optional.
	value tree.ID
	cost  cost
}

func (v *survey) chooseField(c column, weight int, label cost) fieldChoice {
	absent := weight - c.present
	best := fieldChoice{positional, tree.None, absent * costs.Absent}
	if !v.allowed.Has(notation.Defaults) {
		return best
	}
	if optional := costs.Token + c.present*label; optional < best.cost {
		best = fieldChoice{defaulted, tree.None, optional}
	}
	// A default that often fails hides data in the declaration, whatever it saves.
	if 3*c.topWeight > 2*weight {
		overrides := (c.present-c.topWeight)*label + absent*(label+costs.Absent)
		if with := costs.Equals + (1-c.topWeight)*v.costs.Use(c.top) + overrides; with < best.cost {
			best = fieldChoice{defaulted, c.top, with}
		}
	}
	return best
}

func (v *survey) labelCost(key tree.ID) cost { return v.costs.Spelled(key) + costs.Equals }

// shapeCost is the cost of declaring columns as a shape and using it weight times.
func (v *survey) shapeCost(columns []column, weight int) cost {
	total := costs.Declare + weight*costs.ShapeUse
	for _, c := range columns {
		total += v.costs.Spelled(c.key) + v.chooseField(c, weight, v.labelCost(c.key)).cost
	}
	return total
}

// plainCost is the cost of writing one object with its keys.
func (v *survey) plainCost(keys []tree.ID) cost { return costs.Brackets + v.costs.Labels(keys) }

// unite returns keys that hold both lists in their own orders, or nil if the two
// disagree about the order. Neither may repeat a key.
func (v *survey) unite(a, b []tree.ID) []tree.ID {
	if plan.IsSubsequence(b, a) {
		return a
	}
	if len(a) > 0 && v.holdsData(b) {
		return nil
	}
	v.setMark(a, true)
	defer v.setMark(a, false)
	out, pending := v.ids.take(len(a) + len(b))[:0], 0
	for i, key := range b {
		if v.nodes[key].marks&seen == 0 {
			continue
		}
		at := slices.Index(a, key)
		if at < 0 {
			return nil
		}
		out = append(append(append(out, a[:at]...), b[pending:i]...), key)
		a, pending = a[at+1:], i+1
	}
	return append(append(out, a...), b[pending:]...)
}

// holdsData reports whether keys look like data, such as the names of packages. As optional
// fields they would hide in a declaration.
func (v *survey) holdsData(keys []tree.ID) bool {
	unlikeFields := 0
	for _, key := range keys {
		if text := v.tree.Content(key); bytes.IndexByte(text, '-') >= 0 || bytes.IndexByte(text, '/') >= 0 {
			unlikeFields++
		}
	}
	return 3*unlikeFields > len(keys)
}

func (v *survey) setMark(keys []tree.ID, on bool) {
	for _, key := range keys {
		if v.nodes[key].marks &^= seen; on {
			v.nodes[key].marks |= seen
		}
	}
}

// declarable reports whether a list can be the keys of a shape or a group.
func (v *survey) declarable(keys []tree.ID) bool {
	if len(keys) == 0 || len(keys) > mostFields {
		return false
	}
	defer v.setMark(keys, false)
	for _, key := range keys {
		// A declaration has no place for a handle as a key.
		if v.nodes[key].marks&seen != 0 || v.costs.HoldsID(key) {
			return false
		}
		v.nodes[key].marks |= seen
	}
	return true
}
