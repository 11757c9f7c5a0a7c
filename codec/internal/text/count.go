package text

import "github.com/pith/pith/codec/internal/tree"

// count goes from the root down, decides which containers become entries or
// tables, and counts each value's uses. The inside of an entry counts once.
func (p *plan) count() {
	t := p.tree
	for i := range p.nodes {
		p.nodes[i].uses = 0
		p.nodes[i].marks &^= isEntry | isTable
	}
	for s := range p.liveShapes() {
		s.uses = 0
		walk(s.fields, func(f *field) { f.supplied, f.present = false, false })
	}
	p.gains = [clauses]cost{}
	p.nodes[t.Root].uses = 1
	for id := t.Root; id > tree.None; id-- {
		n := &p.nodes[id]
		if n.uses == 0 || t.Kind(id) < tree.Array {
			continue
		}
		times := n.uses
		if times > 1 && p.mayName(id) {
			if gain := entryGain(p.spelledCost(id), int(times)); gain > 0 {
				n.marks |= isEntry
				p.gains[handles] += gain
				times = 1
			}
		}
		if s := p.shapeOf(id); s != nil {
			p.countRow(s, id, times)
			continue
		}
		children := t.Children(id)
		if t.Kind(id) == tree.Object {
			for _, key := range t.Keys(t.List(id)) {
				p.nodes[key].uses += times
			}
		}
		if s := p.tableShape(id, children, times); s != nil {
			n.marks |= isTable
			for _, child := range children {
				p.countRow(s, child, times)
			}
			continue
		}
		for _, child := range children {
			p.nodes[child].uses += times
		}
	}
}

func (p *plan) countRow(s *shape, object tree.ID, times uint32) {
	s.uses += int(times)
	base := len(p.items)
	p.appendItems(s.fields, object, true)
	for _, it := range p.items[base:] {
		p.nodes[it.value].uses += times
	}
	p.items = p.items[:base]
}

// Longer rows span many lines, and only a name shows where each starts.
const longestTableRow = 200 * token

// tableShape returns the shape of a container's rows if a table is its cheapest
// form. A table cannot use an entry for a whole row.
func (p *plan) tableShape(container tree.ID, children []tree.ID, times uint32) *shape {
	form, rowGain := tables, shapeUseCost-tableRowCost
	if p.tree.Kind(container) == tree.Object {
		form, rowGain = maps, shapeUseCost-bracketsCost/2
	}
	if len(children) == 0 || !p.allowed.has(form) {
		return nil
	}
	s := p.shapeOf(children[0])
	if s == nil || s.width == 0 || len(children) > 1 && cost(p.nodes[children[len(children)/2]].spelled) > longestTableRow {
		return nil
	}
	gain := bracketsCost - shapeUseCost + tableRowCost
	for _, child := range children {
		n := &p.nodes[child]
		if n.cluster != p.nodes[children[0]].cluster {
			return nil
		}
		if gain += rowGain; n.marks&likelyEntry != 0 {
			spelled := p.spelledCost(child)
			gain -= max(0, spelled-p.sharedCost(child, spelled))
		}
	}
	if gain <= 0 {
		return nil
	}
	p.gains[form] += gain * int(times)
	return s
}
