package text

import (
	"slices"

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
func (p *plan) sample(objects []tree.ID) []row {
	stride := (len(objects) + sampleSize - 1) / sampleSize
	rows := p.rows.take(min(len(objects), sampleSize))[:0]
	for start := 0; start < len(objects); start += stride {
		stretch := min(stride, len(objects)-start)
		id := objects[start+int(uint32(start)*0x9e3779b1>>16)%stretch]
		rows = append(rows, row{id, p.timesSpelled(id) * stretch})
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
func (p *plan) cells(keys []tree.ID, rows []row) []tree.ID {
	all := p.scratch.take(len(keys) * len(rows))
	for i, r := range rows {
		if r.object == tree.None {
			continue
		}
		own, values := p.tree.Members(r.object)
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

func (p *plan) columns(keys []tree.ID, rows []row) []column {
	defer p.scratch.release(p.scratch.mark())
	columns, all := p.summaries.take(len(keys)), p.cells(keys, rows)
	for k, key := range keys {
		columns[k] = summarize(key, all[k*len(rows):(k+1)*len(rows)], rows)
	}
	return columns
}

// fieldChoice is the cheapest way to declare a column. All costs of fields and
// shapes leave out the values themselves, which every way has to pay for, so a
// default has a negative cost.
type fieldChoice struct {
	kind fieldKind
	// value is the default; None makes the field optional.
	value tree.ID
	cost  cost
}

func (p *plan) chooseField(c column, weight int, label cost) fieldChoice {
	absent := weight - c.present
	best := fieldChoice{positional, tree.None, absent * absentCost}
	if !p.allowed.has(defaults) {
		return best
	}
	if optional := token + c.present*label; optional < best.cost {
		best = fieldChoice{defaulted, tree.None, optional}
	}
	// A default that fails half of the time would mislead, whatever it saves.
	if 2*c.topWeight > weight {
		overrides := (c.present-c.topWeight)*label + absent*(label+absentCost)
		if with := equalsCost + (1-c.topWeight)*p.useCost(c.top) + overrides; with < best.cost {
			best = fieldChoice{defaulted, c.top, with}
		}
	}
	return best
}

func (p *plan) labelCost(key tree.ID) cost { return cost(p.nodes[key].spelled) + equalsCost }

// shapeCost is the cost of declaring columns as a shape and using it weight times.
func (p *plan) shapeCost(columns []column, weight int) cost {
	total := declareCost + weight*shapeUseCost
	for _, c := range columns {
		total += cost(p.nodes[c.key].spelled) + p.chooseField(c, weight, p.labelCost(c.key)).cost
	}
	return total
}

// plainCost is the cost of writing one object with its keys.
func (p *plan) plainCost(keys []tree.ID) cost { return bracketsCost + p.labelsCost(keys) }

// unite returns keys that hold both lists in their own orders, or nil if the two
// disagree about the order. Neither may repeat a key.
func (p *plan) unite(a, b []tree.ID) []tree.ID {
	if isSubsequence(b, a) {
		return a
	}
	p.setMark(a, true)
	defer p.setMark(a, false)
	out, pending := p.ids.take(len(a) + len(b))[:0], 0
	for i, key := range b {
		if p.nodes[key].marks&seen == 0 {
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

func (p *plan) setMark(keys []tree.ID, on bool) {
	for _, key := range keys {
		if p.nodes[key].marks &^= seen; on {
			p.nodes[key].marks |= seen
		}
	}
}

// declarable reports whether a list can be the keys of a shape or a group.
func (p *plan) declarable(keys []tree.ID) bool {
	if len(keys) == 0 || len(keys) > mostFields {
		return false
	}
	defer p.setMark(keys, false)
	for _, key := range keys {
		// A declaration has no place for a handle as a key.
		if p.nodes[key].marks&(seen|holdsID) != 0 {
			return false
		}
		p.nodes[key].marks |= seen
	}
	return true
}

// isSubsequence reports whether all of keys stand in all, in the same order.
func isSubsequence(keys, all []tree.ID) bool {
	for _, key := range all {
		if len(keys) > 0 && keys[0] == key {
			keys = keys[1:]
		}
	}
	return len(keys) == 0
}
