package shapes

import (
	"cmp"
	"slices"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	kindColumnsTried = 3
	mostKinds        = 256
)

// appendKinds appends a cluster, or its parts: it divides the objects of one key
// list by the value of a member that tells their kind, if each kind is cheaper
// with defaults of its own. Where every cat has legs=4 and every hen legs=2,
// cat(name) and hen(name) beat animal(kind name legs).
func (cl *clusterer) appendKinds(pieces []*cluster, whole *cluster) []*cluster {
	objects := whole.objects
	if len(objects) < 2*costs.FewestShapeUses {
		return append(pieces, whole)
	}
	// Mixed kinds cannot be a table.
	bestGain, bestColumn, tried := 0, -1, 0
	for _, r := range whole.rows {
		if cl.nodes[r.object].marks&inUniformList != 0 {
			bestGain += r.weight * (costs.ShapeUse - costs.TableRow)
		}
	}
	for k, c := range whole.columns {
		if c.topWeight == c.present || !cl.isKindName(c.top) || tried == kindColumnsTried {
			continue
		}
		gain, plausible := cl.splitGain(whole, k)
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
		kind := cl.tree.Children(id)[bestColumn]
		part, ok := partOf[kind]
		if !ok {
			if part = min(len(parts), mostKinds); part == len(parts) {
				parts, partOf[kind] = append(parts, nil), part
			}
		}
		parts[part] = append(parts[part], id)
	}
	for _, part := range parts {
		piece := cl.newCluster(part)
		piece.kindKey = whole.keys[bestColumn]
		pieces = append(pieces, piece)
	}
	return pieces
}

// isKindName reports whether a value could name a kind of record.
func (v *survey) isKindName(id tree.ID) bool {
	return v.costs.IsBareString(id) && v.tree.Size(id) <= 50 && lex.IsLetter(v.tree.Content(id)[0])
}

// splitGain is what splitting on a column saves. The column is not plausible if
// its values hardly repeat.
func (cl *clusterer) splitGain(whole *cluster, k int) (gain cost, plausible bool) {
	kindOf := func(r row) tree.ID { return cl.tree.Children(r.object)[k] }
	rows := append(cl.rows.take(len(whole.rows))[:0], whole.rows...)
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(kindOf(a), kindOf(b)), cmp.Compare(a.object, b.object))
	})
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && kindOf(rows[n]) == kindOf(rows[0]) {
			n++
		}
		if n >= costs.FewestShapeUses {
			plausible = true
			apart := costs.Split + cl.shapeCost(cl.columns(whole.keys, rows[:n]), totalWeight(rows[:n]))
			gain += max(0, cl.costWithin(whole, rows[:n])-apart)
		}
		rows = rows[n:]
	}
	return gain, plausible
}

// costWithin is the cost of some rows under the shape of the whole cluster.
func (cl *clusterer) costWithin(whole *cluster, rows []row) cost {
	total := totalWeight(rows) * costs.ShapeUse
	for k, c := range whole.columns {
		label := cl.labelCost(c.key)
		if cl.chooseField(c, whole.weight, label).kind != defaulted {
			continue
		}
		for _, r := range rows {
			if cl.tree.Children(r.object)[k] == c.top {
				total -= r.weight * cl.costs.Use(c.top)
			} else {
				total += r.weight * label
			}
		}
	}
	return total
}
