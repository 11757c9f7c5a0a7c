package recall

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/tree"
)

const (
	// Beyond these bounds an object is written plainly, which keeps the work linear.
	mostMembers = 256
	deepest     = 32
	// candidatesTried is how many of the latest objects with the same keys are compared.
	candidatesTried = 4
	mostLookups     = 2

	rowCost = 3 * costs.Token / 2
	// A spread costs more than its tokens: its reader has to look values up.
	spreadCost = 6 * costs.Token
	// An object this costly is named even if nothing yet says that it will come again.
	worthAName = 50 * costs.Token
)

// form is how one object is written.
type form struct {
	// base is nil for an object that is written with its keys. Otherwise it gives the keys or, for a spread, the members.
	base     *object
	isSpread bool
	// steps are those of a spread.
	steps []step
	name  string
}

// step is one change of a spread: it writes the object's own member at an index, or drops a key.
type step struct {
	member  int
	dropped []byte
}

// keyList is what is known of a list of keys of the view.
type keyList struct {
	hash, firstKeys uint64
	uses            int
	isKnown         bool
	// isPlain says that its objects cannot recall others, nor be recalled.
	isPlain bool
}

// place is where a value stands: under a key, or in a list under that key.
type place struct {
	key    tree.ID
	inList bool
	depth  int
}

// chooser goes through a view in the order of its text, and picks the form of each object.
type chooser struct {
	*Memory
	tree    *tree.Tree
	costs   *costs.Estimate
	allowed notation.Clauses
	// number is that of the text.
	number int

	forms []form
	// uses counts how often the text spells each string.
	uses  []uint32
	lists []keyList
	// steps is scratch for the spread that is being weighed.
	steps []step
	gains [notation.ClauseCount]costs.Cost
}

func (c *chooser) choose() {
	t := c.tree
	c.forms, c.gains = c.forms[:0], [notation.ClauseCount]costs.Cost{}
	c.uses, c.lists = tree.Zeroed(c.uses, t.Len()), tree.Zeroed(c.lists, t.Lists())
	for id := tree.ID(1); id <= t.Root; id++ {
		if t.Kind(id) == tree.Object {
			c.lists[t.List(id)].uses += c.costs.Expected(id)
		}
	}
	c.value(t.Root, place{})
}

func (c *chooser) value(id tree.ID, at place) {
	switch c.tree.Kind(id) {
	case tree.String:
		c.uses[id]++
	case tree.Array:
		for _, element := range c.tree.Elements(id) {
			c.value(element, place{at.key, true, at.depth + 1})
		}
	case tree.Object:
		c.object(id, at)
	}
}

func (c *chooser) keyList(id tree.ID) *keyList {
	list := &c.lists[c.tree.List(id)]
	if list.isKnown {
		return list
	}
	keys := c.tree.Keys(c.tree.List(id))
	list.isKnown, list.isPlain = true, len(keys) == 0 || len(keys) > mostMembers
	for i := 0; i < len(keys) && !list.isPlain; i++ {
		list.hash = combine(list.hash, maphash.Bytes(seed, c.tree.Content(keys[i])))
		list.isPlain = slices.Contains(keys[:i], keys[i])
		if i < 2 {
			list.firstKeys = combine(list.hash, byFirstKeys)
		}
	}
	return list
}

func (c *chooser) cluesOf(id tree.ID, list *keyList) clues {
	const enough = 64
	keys, values := c.tree.Members(id)
	first := c.tree.JSON(values[0])
	member := combine(maphash.Bytes(seed, c.tree.Content(keys[0])), maphash.Bytes(seed, first[:min(len(first), enough)]))
	return clues{byKeys: list.hash, byFirstMember: member, byFirstKeys: list.firstKeys}
}

func (c *chooser) object(id tree.ID, at place) {
	keys, values := c.tree.Members(id)
	list := c.keyList(id)
	var f form
	var shown *object
	if !list.isPlain && at.depth <= deepest {
		found := c.cluesOf(id, list)
		var model *object
		f, model = c.cheapest(id, at, found)
		f.name = c.nameFor(id, at, &f, model)
		if f.name != "" || at.depth == 0 {
			shown = c.shown(&f, model, found)
			shown.holder = c.holderAt(at)
		}
	}
	c.forms = append(c.forms, f)

	inner := func(i int) place {
		// The keys of a map are data, and say nothing of what their values are.
		if c.tree.Kind(values[i]) == tree.Object && isData(c.tree.Content(keys[i])) {
			return place{at.key, true, at.depth + 1}
		}
		return place{keys[i], false, at.depth + 1}
	}
	if f.isSpread {
		for _, s := range f.steps {
			if s.dropped == nil {
				c.value(values[s.member], inner(s.member))
			}
		}
	} else {
		for i, value := range values {
			c.value(value, inner(i))
		}
	}
	if shown != nil {
		c.remember(c.tree, id, shown)
	}
}

func isData(key []byte) bool {
	digits := 0
	for _, c := range key {
		if c-'0' < 10 {
			digits++
		}
	}
	return digits > 2 || !notation.IsName(string(key))
}

// shown describes an object for later ones to recall.
func (c *chooser) shown(f *form, model *object, found clues) *object {
	o := &object{name: f.name, model: model, text: c.number, clues: found}
	switch {
	case f.isSpread:
		o.lookups = f.base.lookups + 1
	case f.base == nil && f.name != "":
		o.model = o
	}
	if o.name == "" {
		o.name = "#" + strconv.Itoa(c.number)
	}
	return o
}

// cheapest weighs the three forms of an object. It also returns a model with the same keys, if there is one.
func (c *chooser) cheapest(id tree.ID, at place, found clues) (best form, model *object) {
	keys, values := c.tree.Members(id)
	labels, contents := 0, 0
	for i, key := range keys {
		labels += c.costs.Spelled(key) + costs.Equals
		contents += c.costs.Use(values[i])
	}
	candidates := make([]*object, 0, candidatesTried+clueCount)
	for o, tried := c.latest[found[byKeys]], 0; o != nil && tried < candidatesTried; o, tried = o.older[byKeys], tried+1 {
		candidates = append(candidates, o)
		if model == nil && o.model != nil && c.hasKeys(o.model, keys) && !c.misleads(o.model, at) {
			model = o.model
		}
	}
	for _, o := range [...]*object{model, c.latest[found[byFirstMember]], c.latest[found[byFirstKeys]]} {
		if o != nil && !slices.Contains(candidates, o) {
			candidates = append(candidates, o)
		}
	}

	least := labels + contents
	if cost := rowCost + contents; model != nil && cost < least && c.allowed.Has(notation.Rows) {
		best, least = form{base: model}, cost
	}
	otherwise := least
	for _, o := range candidates {
		if o.lookups >= mostLookups || c.misleads(o, at) || !c.allowed.Has(notation.Spreads) || o.name == "#1" && !c.allowed.Has(notation.FirstResult) {
			continue
		}
		if steps, cost := c.spread(id, o, least); cost < least {
			best, least = form{base: o, isSpread: true, steps: slices.Clone(steps)}, cost
		}
	}
	if !best.isSpread {
		c.gains[notation.Rows] += labels + contents - least
		return best, model
	}
	c.gains[notation.Spreads] += otherwise - least
	if slices.ContainsFunc(best.steps, func(s step) bool { return s.dropped != nil }) {
		c.gains[notation.Drops] += otherwise - least
	}
	if best.base.name == "#1" {
		c.gains[notation.FirstResult] += otherwise - least
	}
	return best, model
}

func (c *chooser) holderAt(at place) []byte {
	if at.inList || at.key == tree.None {
		return nil
	}
	return c.tree.Content(at.key)
}

// misleads reports whether recalling an object would suggest the wrong thing, as prices=seats(90 200) does.
// Many keys in common are no chance: the two are then things of one sort, such as an owner and an author.
func (c *chooser) misleads(o *object, at place) bool {
	const manyKeys = 5
	holder := c.holderAt(at)
	return len(o.members) < manyKeys && o.holder != nil && holder != nil && !bytes.Equal(holder, o.holder)
}

func (c *chooser) hasKeys(o *object, keys []tree.ID) bool {
	return slices.EqualFunc(o.members, keys, func(m member, key tree.ID) bool { return bytes.Equal(o.key(m), c.tree.Content(key)) })
}

// spread returns the changes that turn base into an object, and their cost. It gives up at limit.
// The steps are valid until the next call.
//
// It walks both lists of members in order. A member of the base that is passed over is dropped,
// and a key that the rest of the base lacks can only come after all of that.
func (c *chooser) spread(id tree.ID, base *object, limit costs.Cost) (steps []step, cost costs.Cost) {
	keys, values := c.tree.Members(id)
	rest, steps := base.members, c.steps[:0]
	cost = spreadCost * (1 + base.lookups)
	drop := func(count int) {
		for _, m := range rest[:count] {
			steps = append(steps, step{dropped: base.key(m)})
			if cost += costs.Text(base.key(m)) + 4*costs.Token; !c.allowed.Has(notation.Drops) {
				cost = limit
			}
		}
		rest = rest[count:]
	}
	for i := 0; i < len(keys) && cost < limit; i++ {
		key := c.tree.Content(keys[i])
		isSame := false
		if at := slices.IndexFunc(rest, func(m member) bool { return bytes.Equal(base.key(m), key) }); at < 0 {
			drop(len(rest))
		} else {
			drop(at)
			isSame, rest = bytes.Equal(base.value(rest[0]), c.tree.JSON(values[i])), rest[1:]
		}
		if !isSame {
			steps = append(steps, step{member: i})
			cost += c.costs.Spelled(keys[i]) + costs.Equals + c.costs.Use(values[i])
		}
	}
	if cost < limit {
		drop(len(rest))
	}
	c.steps = steps
	return steps, cost
}

// nameFor gives an object a name if that is free of charge or likely to pay, and otherwise returns "".
func (c *chooser) nameFor(id tree.ID, at place, f *form, model *object) string {
	var base string
	if at.key != tree.None {
		base = string(c.tree.Content(at.key))
	}
	isRow := f.base != nil && !f.isSpread
	// In key:{...} the name costs nothing.
	if !at.inList && !isRow && notation.IsName(base) && !c.IsTaken(base) {
		c.Take(base)
		return base
	}
	list, keys := c.keyList(id), c.tree.Keys(c.tree.List(id))
	// Where a key has already held other keys, they probably vary.
	isLikelyToReturn := c.number > 1 && len(keys) > 2 && !c.IsTaken(base)
	hasFuture := c.allowed.Has(notation.Rows) && list.uses > 1 || c.seenLists[list.hash] || isLikelyToReturn
	isFirstOfItsSort := model == nil && f.base == nil && len(keys) > 1 && hasFuture
	isLarge := at.depth > 0 && c.costs.Spelled(id) >= worthAName && (!f.isSpread || len(f.steps) > len(keys)/3) &&
		(c.number > 1 || c.costs.Expected(id) > 1)
	if !isFirstOfItsSort && !isLarge {
		return ""
	}
	switch stem, isID := strings.CutSuffix(string(c.tree.Content(keys[0])), "_id"); {
	case model != nil && base == "":
		base = model.name
	case isID && base == "":
		base = stem
	case at.depth == 0:
		// Its number serves better than a name that says nothing.
		return ""
	case at.inList:
		base = notation.Singular(base)
	}
	return c.takeLike(base)
}

// observe notes the lists of keys of a view, as a hint of what later ones will repeat.
func (c *chooser) observe() {
	for i := range c.lists {
		if list := &c.lists[i]; list.isKnown {
			c.seenLists[list.hash] = true
		}
	}
}
