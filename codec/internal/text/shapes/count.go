package shapes

import (
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/tree"
)

// counter finds how often the text would spell each value and use each shape.
type counter struct {
	*survey
	gains Gains
	// items is a stack of the rows that are being read.
	items []item
}

// count goes from the root down, decides which containers become entries or
// tables, and counts each value's uses. The inside of an entry counts once, and
// so does a default: under f(a b=x), the rows f(1) f(2) use x one time.
func (k *counter) count() {
	t := k.tree
	for i := range k.nodes {
		k.nodes[i].uses = 0
		k.nodes[i].marks &^= isEntry | isTable
	}
	for s := range k.liveShapes() {
		s.uses = 0
		walk(s.fields, func(f *field) { f.supplied, f.present = false, false })
	}
	k.gains = Gains{}
	k.nodes[t.Root].uses = 1
	for id := t.Root; id > tree.None; id-- {
		n := &k.nodes[id]
		if n.uses == 0 || t.Kind(id) < tree.Array {
			continue
		}
		times := n.uses
		if times > 1 && k.costs.MayName(id) {
			if gain := costs.EntryGain(k.spelledCost(id), int(times)); gain > 0 {
				n.marks |= isEntry
				k.gains[notation.Handles] += gain
				times = 1
			}
		}
		if s := k.shapeOf(id); s != nil {
			k.countRow(s, id, times)
			continue
		}
		children := t.Children(id)
		if t.Kind(id) == tree.Object {
			for _, key := range t.Keys(t.List(id)) {
				k.nodes[key].uses += times
			}
		}
		if s := k.tableShape(id, children, times); s != nil {
			n.marks |= isTable
			for _, child := range children {
				k.countRow(s, child, times)
			}
			continue
		}
		for _, child := range children {
			k.nodes[child].uses += times
		}
	}
}

func (k *counter) countRow(s *shape, object tree.ID, times uint32) {
	s.uses += int(times)
	base := len(k.items)
	k.appendItems(s.fields, object, true)
	for _, it := range k.items[base:] {
		k.nodes[it.value].uses += times
	}
	k.items = k.items[:base]
}

// Longer rows span many lines, and only a name shows where each starts.
const longestTableRow = 200 * costs.Token

// tableShape returns the shape of a container's rows if a table is its cheapest
// form. A table cannot use an entry for a whole row.
func (k *counter) tableShape(container tree.ID, children []tree.ID, times uint32) *shape {
	form, rowGain := notation.Tables, costs.ShapeUse-costs.TableRow
	if k.tree.Kind(container) == tree.Object {
		form, rowGain = notation.Maps, costs.ShapeUse-costs.Brackets/2
	}
	if len(children) == 0 || !k.allowed.Has(form) {
		return nil
	}
	s := k.shapeOf(children[0])
	if s == nil || s.width == 0 || len(children) > 1 && k.costs.Spelled(children[len(children)/2]) > longestTableRow {
		return nil
	}
	gain := costs.Brackets - costs.ShapeUse + costs.TableRow
	for _, child := range children {
		if k.nodes[child].cluster != k.nodes[children[0]].cluster {
			return nil
		}
		gain += rowGain
		if k.costs.IsLikelyEntry(child) {
			spelled := k.spelledCost(child)
			gain -= max(0, spelled-k.costs.SharedUse(child, spelled))
		}
	}
	if gain <= 0 {
		return nil
	}
	k.gains[form] += gain * int(times)
	return s
}

// spelledCost is the cost of a container under the chosen shapes.
func (k *counter) spelledCost(id tree.ID) cost {
	if k.costs.IsRefined(id) || k.tree.Kind(id) < tree.Array {
		return k.costs.Spelled(id)
	}
	total := costs.Brackets
	add := func(child tree.ID) {
		if k.costs.IsLikelyEntry(child) {
			total += min(k.costs.Use(child), k.spelledCost(child))
		} else {
			total += k.spelledCost(child)
		}
	}
	if s := k.shapeOf(id); s != nil {
		total = costs.ShapeUse
		base := len(k.items)
		k.appendItems(s.fields, id, false)
		for i := base; i < len(k.items); i++ {
			it := k.items[i]
			add(it.value)
			if it.field.kind != positional {
				total += it.field.labelCost
			}
		}
		k.items = k.items[:base]
	} else {
		for _, child := range k.tree.Children(id) {
			add(child)
		}
		if k.tree.Kind(id) == tree.Object {
			total += k.costs.Labels(k.tree.Keys(k.tree.List(id)))
		}
	}
	k.costs.Refine(id, total)
	return total
}
