package text

import (
	"math"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/tree"
)

// cost estimates tokens, in sixteenths. It is an integer so that every platform
// makes the same choices. The figures follow what byte-pair vocabularies share:
// a word with its leading space is one token, digits go in threes and never
// take a space, and adjacent punctuation tends to merge.
type cost = int

const (
	token cost = 16

	handleCost   = 17 * token / 8
	entryCost    = 5 * token / 2 // the handle and line end of an entry
	equalsCost   = token / 2
	bracketsCost = 5 * token / 4
	quotesCost   = 3 * token / 2
	shapeUseCost = 2 * token
	tableRowCost = 3 * token / 4

	// These are more than the tokens that they take, since each also taxes the reader.
	declareCost = 5 * token
	splitCost   = 10 * token
	absentCost  = 3 * token / 2
	cutCost     = token / 2
)

// Shorter strings are easier to read in place than to look up.
const shortestEntry = 12

const (
	classSpace = iota
	classLower
	classUpper
	classDigit
	classMark
	classLead // the first byte of a character outside ASCII
	classTail
)

var classOf = func() (classes [256]uint8) {
	for i := range classes {
		switch c := byte(i); {
		case c == ' ':
			classes[i] = classSpace
		case lex.IsDigit(c):
			classes[i] = classDigit
		case lex.IsLetter(c) && c >= 'a':
			classes[i] = classLower
		case lex.IsLetter(c):
			classes[i] = classUpper
		case c >= 0xc0:
			classes[i] = classLead
		case c >= 0x80:
			classes[i] = classTail
		default:
			classes[i] = classMark
		}
	}
	return classes
}()

// stepCost is what a byte adds, by the class before it and its own.
var stepCost = [8][8]uint8{
	classSpace: {1, 13, 14, 32, 16, 10, 0},
	classLower: {0, 1, 14, 16, 15, 10, 0},
	classUpper: {0, 1, 4, 16, 15, 10, 0},
	classDigit: {0, 16, 16, 4, 16, 10, 0},
	classMark:  {0, 4, 8, 16, 3, 10, 0},
	classLead:  {0, 0, 0, 0, 0, 0, 2},
	classTail:  {0, 8, 14, 16, 16, 6, 3},
}

// textCost estimates a run of text after a space.
func textCost(text []byte) cost {
	total, _ := weighText(text)
	return total
}

// byteTraits holds a byte's class, and above that what it needs, so that one pass finds both.
var byteTraits = func() (traits [256]uint8) {
	for c := range traits {
		traits[c] = classOf[c] | byteNeeds[c]<<3
	}
	return traits
}()

func weighText(text []byte) (total cost, needs uint8) {
	before := uint8(classSpace)
	for ; len(text) >= 4; text = text[4:] {
		a, b, c, d := byteTraits[text[0]], byteTraits[text[1]], byteTraits[text[2]], byteTraits[text[3]]
		total += int(stepCost[before&7][a&7] + stepCost[a&7][b&7] + stepCost[b&7][c&7] + stepCost[c&7][d&7])
		before, needs = d, needs|a|b|c|d
	}
	for _, c := range text {
		traits := byteTraits[c]
		total += int(stepCost[before&7][traits&7])
		before, needs = traits, needs|traits
	}
	return total, needs >> 3
}

func (p *plan) leafCost(id tree.ID) cost {
	switch t, n := p.tree, &p.nodes[id]; t.Kind(id) {
	case tree.Literal:
		return token
	case tree.String:
		content := t.Content(id)
		total, needs := weighText(content)
		switch {
		case n.marks&holdsID != 0:
			return detachedCost(content)
		case !isBareWith(content, needs):
			return total + quotesCost
		case !isMisreadable(content):
			n.marks |= isBareString
		}
		return max(total, token)
	default:
		return textCost(t.JSON(id))
	}
}

func saturate(c cost) uint16 { return uint16(min(c, math.MaxUint16)) }

// entryGain is what naming a value saves over spelling it at each use.
func entryGain(spelled cost, uses int) cost {
	return uses*(spelled-handleCost) - spelled - entryCost
}

// estimate gives each node a first cost, before any shape is known, and finds
// how often each container would be spelled out.
func (p *plan) estimate() {
	t := p.tree
	listUses := make([]uint32, t.Lists())
	for id := t.Root; id > tree.None; id-- {
		if t.Kind(id) < tree.Array {
			continue
		}
		for _, child := range t.Children(id) {
			p.nodes[child].uses++
		}
		if t.Kind(id) == tree.Object {
			listUses[t.List(id)]++
		}
	}
	for list, uses := range listUses {
		for _, key := range t.Keys(tree.List(list)) {
			p.nodes[key].uses += uses
		}
	}
	for id := tree.ID(1); id <= t.Root; id++ {
		spelled := token
		if t.Kind(id) < tree.Array {
			spelled = p.leafCost(id)
		} else if children := t.Children(id); len(children) > 0 {
			spelled = bracketsCost
			for _, child := range children {
				spelled += p.useCost(child)
			}
			if t.Kind(id) == tree.Object {
				spelled += token
				if listUses[t.List(id)] < fewestShapeUses {
					spelled += p.labelsCost(t.Keys(t.List(id)))
				}
			}
		}
		n := &p.nodes[id]
		if n.spelled = saturate(spelled); entryGain(spelled, int(n.uses)) > 0 && p.mayName(id) {
			n.marks |= likelyEntry
		}
	}
	p.nodes[t.Root].expected = 1
	for id := t.Root; id > tree.None; id-- {
		if t.Kind(id) < tree.Array {
			continue
		}
		n := &p.nodes[id]
		if entryGain(cost(n.spelled), int(n.expected)) > 0 && p.mayName(id) {
			n.marks |= likelyEntry
		}
		times := p.timesSpelled(id)
		for _, child := range t.Children(id) {
			p.nodes[child].expected = saturate(int(p.nodes[child].expected) + times)
		}
	}
}

// timesSpelled returns how often the first estimate expects a container to be written out.
func (p *plan) timesSpelled(id tree.ID) int {
	if p.nodes[id].marks&likelyEntry != 0 {
		return 1
	}
	return int(p.nodes[id].expected)
}

// sharedCost is the cost of one use of a likely entry with its share of the entry.
func (p *plan) sharedCost(id tree.ID, spelled cost) cost {
	return handleCost + (spelled+entryCost)/int(max(p.nodes[id].expected, 1))
}

// mayName reports whether a value is long enough to become an entry.
func (p *plan) mayName(id tree.ID) bool {
	return p.allowed.has(handles) && p.tree.Size(id) >= shortestEntry+2 && p.tree.IsUnique(id)
}

// useCost is what one more use of a value costs.
func (p *plan) useCost(id tree.ID) cost {
	n := &p.nodes[id]
	if n.marks&likelyEntry != 0 {
		return handleCost
	}
	return cost(n.spelled)
}

func (p *plan) labelsCost(keys []tree.ID) (total cost) {
	for _, key := range keys {
		total += p.useCost(key) + equalsCost
	}
	return total
}

// spelledCost is the cost of a container under the chosen shapes.
func (p *plan) spelledCost(id tree.ID) cost {
	n := &p.nodes[id]
	if n.marks&refined != 0 || p.tree.Kind(id) < tree.Array {
		return cost(n.spelled)
	}
	total := bracketsCost
	add := func(child tree.ID) {
		if c := &p.nodes[child]; c.marks&likelyEntry != 0 {
			total += min(p.useCost(child), p.spelledCost(child))
		} else {
			total += p.spelledCost(child)
		}
	}
	if s := p.shapeOf(id); s != nil {
		total = shapeUseCost
		base := len(p.items)
		p.appendItems(s.fields, id, false)
		for i := base; i < len(p.items); i++ {
			it := p.items[i]
			if add(it.value); it.field.kind != positional {
				total += it.field.labelCost
			}
		}
		p.items = p.items[:base]
	} else {
		for _, child := range p.tree.Children(id) {
			add(child)
		}
		if p.tree.Kind(id) == tree.Object {
			total += p.labelsCost(p.tree.Keys(p.tree.List(id)))
		}
	}
	n.spelled, n.marks = saturate(total), n.marks|refined
	return total
}
