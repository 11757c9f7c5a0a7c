package shapes

import (
	"bytes"
	"cmp"
	"iter"
	"slices"

	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	mostFields = 1024
	// Groups may not make a row wider or deeper than a reader can follow.
	widestGroupedRow = 12
	deepestGroup     = 8
)

const (
	positional = plan.Positional
	defaulted  = plan.Defaulted
	derived    = plan.Derived
	group      = plan.Group
	// omitted is a field that no row turned out to have.
	omitted = group + 1
)

// field is a [plan.Field] that is still being weighed.
type field struct {
	key  tree.ID
	kind plan.Kind
	// value is the default; None makes the field optional.
	value tree.ID
	// current is the field's value in the row that was read last.
	current tree.ID
	// supplied says that the last count saw the declaration give the value.
	supplied bool
	// present says that the last count saw a value at all.
	present bool
	// overridden says that some sampled row differs from the default.
	overridden bool
	// numeric says that it holds mostly numbers and booleans.
	numeric bool
	// labelled says that rows name it even though it is positional.
	labelled bool
	// planned is its counterpart in the plan.
	planned *plan.Field

	fields []field   // of a group
	keys   []tree.ID // of a group
	*derivation

	label     []byte
	labelCost cost
}

type shape struct {
	name, kind string
	fields     []field
	cluster    *cluster
	// width counts the positional fields.
	width int
	uses  int
	// saving is what all of its cluster's objects save by it, before the cost of the declaration.
	saving, declaration cost
	gains               Gains
}

// shapeOf returns the shape of an object, or nil. It builds shapes on demand,
// since many clusters end up inside the groups of other shapes.
func (v *survey) shapeOf(id tree.ID) *shape {
	c := v.clusters[v.nodes[id].cluster]
	if !c.settled {
		v.settle(c)
	}
	return c.shape
}

func (v *survey) settle(c *cluster) {
	s := v.buildShape(c, v.allowed.Has(notation.Groups))
	if s == nil {
		s = v.buildShape(c, false)
	}
	if c.settled = true; s.saving > s.declaration {
		c.shape = s
	}
}

// liveShapes yields the shapes that the last count found in use.
func (v *survey) liveShapes() iter.Seq[*shape] {
	return func(yield func(*shape) bool) {
		for _, c := range v.clusters {
			if c.shape != nil && c.shape.uses > 0 && !yield(c.shape) {
				return
			}
		}
	}
}

// walk visits fields in the order of the declaration, the inside of groups included.
func walk(fields []field, visit func(*field)) {
	for i := range fields {
		if visit(&fields[i]); fields[i].kind == group {
			walk(fields[i].fields, visit)
		}
	}
}

// builder chooses the fields of one shape.
//
// It goes through the columns of a sample, and takes the cheapest way to declare
// each: by position, with a default, derived, or spread out as a group. From
// {id=1 unit=kg at={x=2 y=3}} and its like it makes f(id unit=kg at{x y}).
type builder struct {
	*survey
	*shape
	fieldCount int
	// earlier holds the fields so far that a derived field could copy from.
	earlier []origin
}

// buildShape returns nil if groups would give two fields the same label.
func (v *survey) buildShape(c *cluster, withGroups bool) *shape {
	defer v.scratch.release(v.scratch.mark())
	b := builder{survey: v, shape: &shape{cluster: c, declaration: costs.Declare}, fieldCount: len(c.keys)}
	for _, col := range c.columns {
		if v.chooseField(col, c.weight, v.labelCost(col.key)).kind == positional {
			b.width++
		}
	}
	b.saving = c.plain - c.weight*costs.ShapeUse
	depth := 0
	if !withGroups {
		depth = deepestGroup
	}
	b.fields = b.buildFields(c.keys, c.rows, nil, depth)

	b.width = 0
	hasDots := false
	walk(b.fields, func(f *field) {
		if f.kind == positional {
			b.width++
		}
		hasDots = hasDots || bytes.IndexByte(v.tree.Content(f.key), '.') >= 0
	})
	if hasDots && b.fieldCount > len(c.keys) {
		var labels [][]byte
		walk(b.fields, func(f *field) { labels = append(labels, f.label) })
		if slices.SortFunc(labels, bytes.Compare); len(slices.CompactFunc(labels, bytes.Equal)) < len(labels) {
			return nil
		}
	}
	return b.shape
}

func (b *builder) buildFields(keys []tree.ID, rows []row, parent *field, depth int) []field {
	weight := totalWeight(rows)
	fields, all := b.fieldLists.take(len(keys)), b.cells(keys, rows)
	for k := range keys {
		cells := all[k*len(rows) : (k+1)*len(rows)]
		f, col := &fields[k], summarize(keys[k], cells, rows)
		f.key, f.labelCost = col.key, b.survey.labelCost(col.key)
		if parent == nil {
			f.label = b.labels.take(b.tree.Size(f.key))[:0]
		} else {
			f.label = append(append(b.labels.take(len(parent.label) + 1 + b.tree.Size(f.key))[:0], parent.label...), '.')
			f.labelCost += parent.labelCost - costs.Equals
		}
		f.label = notation.AppendKeyPiece(f.label, b.tree.Content(f.key))
		b.declaration += b.costs.Spelled(f.key)

		choice := b.chooseField(col, weight, f.labelCost)
		f.kind, f.value, f.overridden = choice.kind, choice.value, col.topWeight < weight
		b.saving -= choice.cost
		varies, usualKind := col.topWeight < col.present, b.tree.Kind(col.top)
		if varies && usualKind == tree.Object && depth < deepestGroup && b.tryGroup(f, choice, cells, rows, depth) {
			continue
		}
		if varies && usualKind != tree.Literal && b.allowed.Has(notation.Derivations) && b.allowed.Has(notation.Defaults) {
			b.tryDerivation(f, choice, cells, rows)
		}
		if f.kind == defaulted {
			b.shape.gains[notation.Defaults] += (weight-col.present)*costs.Token - choice.cost
		}
		f.numeric = usualKind <= tree.Number
		if col.present > 0 && notation.IsBare(f.label) {
			b.earlier = append(b.earlier, origin{f, cells})
		}
	}
	return fields
}

// tryGroup makes a field a group if its objects are cheaper spread over the row.
func (b *builder) tryGroup(f *field, otherwise fieldChoice, cells []tree.ID, rows []row, depth int) bool {
	keys := b.commonKeys(cells, rows)
	if keys == nil || b.fieldCount+len(keys) > mostFields {
		return false
	}
	inner := b.rows.take(len(rows))
	gain := otherwise.cost - costs.Brackets
	for i, value := range cells {
		switch {
		case rows[i].object == tree.None:
		case plan.Fits(b.tree, value, keys):
			inner[i] = row{value, rows[i].weight}
			gain += rows[i].weight * b.nestedCost(value)
		case value == tree.None:
			gain -= rows[i].weight * (f.labelCost + costs.Token)
		default:
			gain -= rows[i].weight * f.labelCost
		}
	}
	weight, width := totalWeight(inner), 0
	for _, col := range b.columns(keys, inner) {
		choice := b.chooseField(col, weight, f.labelCost+b.costs.Spelled(col.key))
		if gain -= choice.cost + b.costs.Spelled(col.key); choice.kind == positional {
			width++
		}
	}
	if otherwise.kind == positional {
		width--
	}
	if gain <= 0 || 2*weight <= totalWeight(rows) || width > 0 && b.width+width > widestGroupedRow {
		return false
	}
	b.width += width
	b.fieldCount += len(keys)
	b.shape.gains[notation.Groups] += gain
	saving, declaration := b.saving, b.declaration
	f.kind, f.keys = group, keys
	inside := b.shape.gains[notation.Groups] + b.shape.gains[notation.Derivations]
	f.fields = b.buildFields(keys, inner, f, depth+1)
	inside = b.shape.gains[notation.Groups] + b.shape.gains[notation.Derivations] - inside
	b.saving = saving + gain + inside + b.declaration - declaration
	return true
}

// commonKeys returns keys that cover the common key lists of a column's objects.
func (v *survey) commonKeys(cells []tree.ID, rows []row) []tree.ID {
	type tally struct {
		list   tree.List
		weight int
	}
	const listsTried = 12
	lists := make([]tally, 0, listsTried)
	for i, value := range cells {
		if v.tree.Kind(value) != tree.Object {
			continue
		}
		list := v.tree.List(value)
		if at := slices.IndexFunc(lists, func(t tally) bool { return t.list == list }); at >= 0 {
			lists[at].weight += rows[i].weight
		} else if len(lists) < listsTried {
			lists = append(lists, tally{list, rows[i].weight})
		}
	}
	slices.SortStableFunc(lists, func(a, b tally) int { return cmp.Compare(b.weight, a.weight) })
	var keys []tree.ID
	for _, t := range lists {
		own := v.tree.Keys(t.list)
		if !v.declarable(own) {
			continue
		}
		// A list that shares nothing with the others is another kind of object.
		united := v.unite(keys, own)
		if united != nil && (keys == nil || len(united) < len(keys)+len(own) && t.weight > len(united)-len(keys)) {
			keys = united
		}
	}
	return keys
}

// nestedCost is the cost of an object as an item of its own, less its values.
func (v *survey) nestedCost(object tree.ID) cost {
	keys, values := v.tree.Members(object)
	own := v.plainCost(keys)
	if c := v.clusters[v.nodes[object].cluster]; c.weight >= costs.FewestShapeUses {
		own = c.best / c.weight
	}
	if !v.costs.IsLikelyEntry(object) {
		return own
	}
	inside := 0
	for _, value := range values {
		inside += v.costs.Use(value)
	}
	return min(own, v.costs.SharedUse(object, own+inside)-inside)
}
