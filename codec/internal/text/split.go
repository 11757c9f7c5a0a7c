package text

import (
	"cmp"
	"slices"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	kindColumnsTried = 3
	mostKinds        = 256
)

// appendKinds appends a cluster, or its parts: it divides the objects of one key list by the value of a member that
// tells their kind, if each kind is cheaper with defaults of its own.
func (p *plan) appendKinds(pieces []*cluster, whole *cluster) []*cluster {
	objects := whole.objects
	if len(objects) < 2*fewestShapeUses {
		return append(pieces, whole)
	}
	// Mixed kinds cannot be a table.
	bestGain, bestColumn, tried := 0, -1, 0
	for _, r := range whole.rows {
		if p.nodes[r.object].marks&inUniformList != 0 {
			bestGain += r.weight * (shapeUseCost - tableRowCost)
		}
	}
	for k, c := range whole.columns {
		if c.topWeight == c.present || !p.isKindName(c.top) || tried == kindColumnsTried {
			continue
		}
		gain, plausible := p.splitGain(whole, k)
		if plausible {
			tried++
		}
		if gain > bestGain {
			bestGain, bestColumn = gain, k
		}
	}
	if bestColumn < 0 {
		return append(pieces, whole)
	}

	var parts [][]tree.ID
	partOf := map[tree.ID]int{}
	for _, id := range objects {
		kind := p.tree.Children(id)[bestColumn]
		part, ok := partOf[kind]
		if !ok {
			if part = min(len(parts), mostKinds); part == len(parts) {
				parts, partOf[kind] = append(parts, nil), part
			}
		}
		parts[part] = append(parts[part], id)
	}
	for _, part := range parts {
		piece := p.newCluster(part)
		piece.kindKey = whole.keys[bestColumn]
		pieces = append(pieces, piece)
	}
	return pieces
}

// isKindName reports whether a value could name a kind of record.
func (p *plan) isKindName(id tree.ID) bool {
	return p.nodes[id].marks&isBareString != 0 && p.tree.Size(id) <= 50 && lex.IsLetter(p.tree.Content(id)[0])
}

// splitGain is what splitting on a column saves. The column is not plausible if
// its values hardly repeat.
func (p *plan) splitGain(whole *cluster, k int) (gain cost, plausible bool) {
	kindOf := func(r row) tree.ID { return p.tree.Children(r.object)[k] }
	rows := append(p.rows.take(len(whole.rows))[:0], whole.rows...)
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(kindOf(a), kindOf(b)), cmp.Compare(a.object, b.object)) })
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && kindOf(rows[n]) == kindOf(rows[0]) {
			n++
		}
		if n >= fewestShapeUses {
			plausible = true
			gain += max(0, p.costWithin(whole, rows[:n])-splitCost-p.shapeCost(p.columns(whole.keys, rows[:n]), totalWeight(rows[:n])))
		}
		rows = rows[n:]
	}
	return gain, plausible
}

// costWithin is the cost of some rows under the shape of the whole cluster.
func (p *plan) costWithin(whole *cluster, rows []row) cost {
	total := totalWeight(rows) * shapeUseCost
	for k, c := range whole.columns {
		label := p.labelCost(c.key)
		if p.chooseField(c, whole.weight, label).kind != defaulted {
			continue
		}
		for _, r := range rows {
			if p.tree.Children(r.object)[k] == c.top {
				total -= r.weight * p.useCost(c.top)
			} else {
				total += r.weight * label
			}
		}
	}
	return total
}
