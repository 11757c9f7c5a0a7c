package shapes

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	// These bounds keep clustering linear on views with very many key lists.
	mostKeyLists   = 4096
	mostClusters   = 1 << 14
	clustersPerKey = 12
	mergesTried    = 2
)

// cluster is a set of objects that could share one declaration.
type cluster struct {
	keys    []tree.ID
	columns []column
	// objects are its own, and merged leads to the clusters that joined it.
	objects []tree.ID
	merged  *cluster
	rows    []row
	weight  int
	// kindKey is the key on which it was split from others, if it was.
	kindKey tree.ID
	// plain is the cost of its objects without a shape, and best the lower of that and the cost with one.
	plain, best cost
	constants   uint64
	// shared is scratch: how many keys it has in common with the cluster being placed.
	shared int
	// likeness is scratch: how well that cluster would suit it.
	likeness int

	// shape is nil if its objects are written with their keys.
	shape   *shape
	settled bool
	holder  holder
	// planned is one more than the index of its shape in the plan.
	planned uint16
}

// clusterer sorts a view's objects into clusters.
type clusterer struct {
	*survey
	pieces arena[cluster]
	// byKey is indexed through holderIndex, which has a place for each node. Its first element stays empty.
	byKey       []keyHolders
	holderIndex []uint32
}

func (cl *clusterer) newCluster(objects []tree.ID) *cluster {
	c := &cl.pieces.take(1)[0]
	c.keys, c.objects, c.rows = cl.tree.Keys(cl.tree.List(objects[0])), objects, cl.sample(objects)
	c.columns, c.weight = cl.columns(c.keys, c.rows), totalWeight(c.rows)
	c.plain, c.constants = c.weight*cl.plainCost(c.keys), constantsOf(c.columns)
	c.best = min(c.plain, cl.shapeCost(c.columns, c.weight))
	return c
}

// findClusters starts from the objects of each key list, splits them by kind
// where that pays, and then merges those that are cheaper together.
//
// Of {kind=cat lives=9}, {kind=dog tricks=2} and {kind=dog tricks=1 age=3}, each
// key list is one piece. The last two merge, with age optional, if one
// declaration costs less than two. Only clusters that share keys are compared.
func (cl *clusterer) findClusters() {
	var pieces []*cluster
	for _, objects := range cl.objectsByList() {
		if len(pieces) < mostClusters {
			pieces = cl.appendKinds(pieces, cl.newCluster(objects))
		}
	}
	slices.SortStableFunc(pieces, func(a, b *cluster) int { return cmp.Compare(b.weight, a.weight) })

	cl.clusters = append(make([]*cluster, 0, len(pieces)+1), &cluster{})
	cl.byKey = append(cl.byKey[:0], keyHolders{})
	cl.holderIndex = tree.Zeroed(cl.holderIndex, cl.tree.Len())
	for _, piece := range pieces {
		home, known := cl.merge(piece)
		if home == piece {
			cl.clusters = append(cl.clusters, piece)
		}
		cl.setMark(known, true)
		for _, key := range piece.keys {
			if cl.nodes[key].marks&seen != 0 {
				continue
			}
			holders := cl.holdersOf(key)
			// The heaviest clusters stay, and the last place goes to the newest.
			holders.count = min(holders.count+1, clustersPerKey)
			holders.clusters[holders.count-1] = home
		}
		cl.setMark(known, false)
	}
	for index, c := range cl.clusters[1:] {
		for ; c != nil; c = c.merged {
			for _, id := range c.objects {
				cl.nodes[id].cluster = uint16(index + 1)
			}
		}
	}
}

// keyHolders lists some of the clusters that have a key.
type keyHolders struct {
	count    int
	clusters [clustersPerKey]*cluster
}

// holdersOf returns the list of a key, which it starts if need be.
func (cl *clusterer) holdersOf(key tree.ID) *keyHolders {
	if cl.holderIndex[key] == 0 {
		cl.holderIndex[key] = uint32(len(cl.byKey))
		cl.byKey = append(cl.byKey, keyHolders{})
	}
	return &cl.byKey[cl.holderIndex[key]]
}

// objectsByList returns the objects of each key list that could be declared, the most common first.
func (cl *clusterer) objectsByList() [][]tree.ID {
	t := cl.tree
	counts := make([]uint32, t.Lists())
	for id := tree.ID(1); id <= t.Root; id++ {
		if t.Kind(id) == tree.Object {
			counts[t.List(id)]++
		}
		if t.Kind(id) >= tree.Array {
			cl.noteSiblings(id)
		}
	}
	var lists []tree.List
	for list, count := range counts {
		if keys := t.Keys(tree.List(list)); count > 0 && cl.worthDeclaring(keys, int(count)) && cl.declarable(keys) {
			lists = append(lists, tree.List(list))
		}
	}
	slices.SortFunc(lists, func(a, b tree.List) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	buckets := make([][]tree.ID, min(len(lists), mostKeyLists))
	bucketOf := make([]uint16, t.Lists())
	for i := range buckets {
		buckets[i], bucketOf[lists[i]] = cl.ids.take(int(counts[lists[i]]))[:0], uint16(i+1)
	}
	for id := tree.ID(1); id <= t.Root; id++ {
		if t.Kind(id) == tree.Object {
			if b := bucketOf[t.List(id)]; b > 0 {
				buckets[b-1] = append(buckets[b-1], id)
			}
		}
	}
	return buckets
}

// worthDeclaring rules out maps keyed by long IDs, whose keys are cheap only as handles.
func (cl *clusterer) worthDeclaring(keys []tree.ID, objects int) bool {
	spelled := 0
	for _, key := range keys {
		spelled += cl.costs.Spelled(key)
	}
	return spelled < 3*objects*cl.costs.Labels(keys) && (objects > 1 || len(keys) <= 128)
}

// noteSiblings marks the objects of a container that holds nothing else: they
// are a table if they share a shape.
func (cl *clusterer) noteSiblings(container tree.ID) {
	t := cl.tree
	children := t.Children(container)
	if len(children) < 2 || t.Kind(container) == tree.Object && len(children) < 4 {
		return
	}
	mark := inUniformList
	for _, child := range children {
		if t.Kind(child) != tree.Object {
			return
		}
		if t.List(child) != t.List(children[0]) {
			mark = inMixedList
		}
	}
	for _, child := range children {
		cl.nodes[child].marks |= mark
	}
}

// tableBonus is the likely gain from tables if a piece joins a cluster: both
// stand in lists of mixed key lists, and one's keys hold the other's.
func (cl *clusterer) tableBonus(c, piece *cluster, united []tree.ID) cost {
	if cl.nodes[c.objects[0]].marks&cl.nodes[piece.objects[0]].marks&inMixedList == 0 ||
		c.kindKey != piece.kindKey || len(united) > max(len(c.keys), len(piece.keys)) {
		return 0
	}
	return piece.weight * (costs.ShapeUse - costs.TableRow)
}

// merge adds piece to the cluster where it saves most, and returns that cluster
// and the keys that it had before. It returns piece if it is best left alone.
func (cl *clusterer) merge(piece *cluster) (home *cluster, known []tree.ID) {
	near := make([]*cluster, 0, 64)
	for _, key := range piece.keys {
		holders := &cl.byKey[cl.holderIndex[key]]
		for _, c := range holders.clusters[:holders.count] {
			c.shared++
			if c.shared == 1 {
				near = append(near, c)
			}
		}
	}
	// Clusters that agree on constant values come first: they are of the same kind.
	for _, c := range near {
		c.likeness = 4*c.shared - len(c.keys) + 4*bits.OnesCount64(c.constants&piece.constants)
		c.shared = 0
	}
	for rank := range min(mergesTried, len(near)) {
		for i := rank + 1; i < len(near); i++ {
			if near[i].likeness > near[rank].likeness {
				near[rank], near[i] = near[i], near[rank]
			}
		}
	}

	var best cluster
	home, bestGain := piece, 0
	for _, c := range near[:min(mergesTried, len(near))] {
		keys := cl.unite(c.keys, piece.keys)
		// Lists that differ in most of their keys are different things, whatever a merge would save.
		common := len(c.keys) + len(piece.keys) - len(keys)
		if keys == nil || len(keys) > mostFields || 2*common < min(len(c.keys), len(piece.keys)) {
			continue
		}
		both := cluster{keys: keys, weight: c.weight + piece.weight, plain: c.plain + piece.plain}
		both.columns = cl.mergeColumns(keys, c.columns, piece.columns)
		both.best = cl.shapeCost(both.columns, both.weight)
		if gain := c.best + piece.best - both.best + cl.tableBonus(c, piece, keys); gain > bestGain {
			best, home, bestGain = both, c, gain
		}
	}
	if home == piece {
		return piece, nil
	}
	known, best.kindKey = home.keys, home.kindKey
	best.objects, best.rows = home.objects, append(home.rows, piece.rows...)
	best.merged, piece.merged = piece, home.merged
	best.constants = constantsOf(best.columns)
	*home = best
	return home, known
}

// constantsOf gives each constant member of some columns a bit, by its key and value.
func constantsOf(columns []column) (set uint64) {
	for _, c := range columns {
		if c.topWeight == c.present {
			set |= 1 << ((uint32(c.key)*31 + uint32(c.top)) * 0x9e3779b1 >> 26)
		}
	}
	return set
}

func (cl *clusterer) mergeColumns(keys []tree.ID, a, b []column) []column {
	out := cl.summaries.take(len(keys))
	for i, key := range keys {
		out[i].key = key
		if len(a) > 0 && a[0].key == key {
			out[i], a = a[0], a[1:]
		}
		if len(b) > 0 && b[0].key == key {
			out[i], b = out[i].merged(b[0]), b[1:]
		}
	}
	return out
}
