package shapes

import (
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/plan"
	"github.com/pith/pith/codec/internal/tree"
)

// item is a value that a row has to state. None is an absent member.
type item struct {
	field *field
	value tree.ID
}

// appendItems pushes the items of an object's row. While counting it also notes
// which parts of the declaration are needed.
func (k *counter) appendItems(fields []field, object tree.ID, counting bool) {
	keys, values := k.tree.Members(object)
	next := 0
	for i := range fields {
		f, value := &fields[i], tree.None
		if next < len(keys) && keys[next] == f.key {
			value = values[next]
			next++
			f.present = f.present || counting
		}
		f.current = value
		supplied := false
		switch f.kind {
		case positional:
		case omitted:
			continue
		case defaulted:
			if supplied = value == f.value; supplied && counting && !f.supplied {
				k.nodes[value].uses++
			}
		case derived:
			supplied = f.Gives(k.tree, f.from.current, value)
		case group:
			if supplied = plan.Fits(k.tree, value, f.keys); supplied {
				k.appendItems(f.fields, value, counting)
			} else {
				walk(f.fields, func(inner *field) { inner.current = tree.None })
			}
		}
		if supplied {
			f.supplied = f.supplied || counting
		} else {
			k.items = append(k.items, item{f, value})
		}
	}
}

func (s *shape) gain() cost { return s.saving*s.uses/s.cluster.weight - s.declaration }

// dropIdleShapes removes the shapes that the last count found too rare to pay,
// and reports whether that changes the counts.
func (k *counter) dropIdleShapes() (changed bool) {
	for s := range k.liveShapes() {
		if s.uses < costs.FewestShapeUses || s.gain() <= 0 {
			s.cluster.shape, changed = nil, true
		}
	}
	return changed
}

// Longer runs of bare numbers and booleans make a reader lose its place.
const longestUnlabelledRun = 6

// finishShapes takes out of the declarations whatever no row needs, which a
// reader would refuse. The values that the text spells stay the same.
func (k *counter) finishShapes() {
	k.exposeContraryFlags()
	for s := range k.liveShapes() {
		run := 0
		walk(s.fields, func(f *field) {
			if !f.present {
				f.kind = omitted
			} else if !f.supplied {
				f.kind = positional
			}
			if f.kind != positional {
				return
			}
			if run++; !f.numeric {
				run = 0
			} else if run > longestUnlabelledRun {
				f.labelled, run = true, 0
			}
		})
	}
}

// exposeContraryFlags finds keys whose default is true in one shape and false in another, which
// a reader would mix up. The shapes with the rarer value then state it in each row.
func (k *counter) exposeContraryFlags() {
	eachFlag := func(visit func(s *shape, f *field, isTrue bool)) {
		for s := range k.liveShapes() {
			walk(s.fields, func(f *field) {
				if f.kind == defaulted && f.supplied && f.value != tree.None && k.tree.Kind(f.value) == tree.Literal {
					if first := k.tree.JSON(f.value)[0]; first != 'n' {
						visit(s, f, first == 't')
					}
				}
			})
		}
	}
	type tally struct{ asTrue, asFalse int }
	uses := map[tree.ID]tally{}
	eachFlag(func(s *shape, f *field, isTrue bool) {
		t := uses[f.key]
		if isTrue {
			t.asTrue += s.uses
		} else {
			t.asFalse += s.uses
		}
		uses[f.key] = t
	})
	eachFlag(func(_ *shape, f *field, isTrue bool) {
		if t := uses[f.key]; isTrue != (t.asTrue > t.asFalse) {
			f.kind, f.labelled = positional, true
		}
	})
}
