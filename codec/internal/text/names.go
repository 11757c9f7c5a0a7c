package text

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/tree"
)

const longestName = 40

// Neutral names say nothing, so they cannot mislead.
var neutralNames = []string{"item", "record", "entry", "object", "element", "row", "part", "unit", "piece", "member", "datum", "thing"}

// nameShapes names each shape after its kind or the key that holds it. The most
// used choose first, since they gain most from a short name.
func (p *plan) nameShapes() {
	var live []*shape
	for _, s := range p.shapes {
		if s != nil {
			live = append(live, s)
		}
	}
	if len(live) == 0 {
		return
	}
	slices.SortStableFunc(live, func(a, b *shape) int { return cmp.Compare(b.uses, a.uses) })
	holders := p.findHolders()

	// A word that is one shape's whole kind would mislead as the name of another.
	kinds, owner, wordUses := make([]string, len(live)), map[string]string{}, map[string]int{}
	for i, s := range live {
		kinds[i] = p.kindOf(s)
		owner[strings.ToLower(kinds[i])] = kinds[i]
		for _, word := range splitWords(kinds[i]) {
			wordUses[word]++
		}
	}
	taken := map[string]bool{"true": true, "false": true, "null": true, "layout": true, "legend": true}
	for i, s := range live {
		offer := func(name string) {
			lower := strings.ToLower(name)
			if kind, owned := owner[lower]; s.name == "" && isName(name) && !taken[lower] && (!owned || kind == kinds[i]) {
				s.name, taken[lower] = name, true
			}
		}
		base := cmp.Or(kinds[i], holders[s])
		words := splitWords(base)
		if s.uses < 2*fewestShapeUses || len(words) == 1 {
			offer(base)
		}
		slices.Reverse(words)
		slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(wordUses[a], wordUses[b]) })
		for _, word := range words {
			if len(word) > 2 {
				offer(word)
			}
		}
		offer(base)
		if kinds[i] == "" || s.uses > 16*fewestShapeUses {
			for _, name := range neutralNames {
				offer(name)
			}
		}
		if !isName(base) || len(base) > longestName/2 {
			base = neutralNames[0]
		}
		for _, f := range slices.Backward(s.fields) {
			for _, word := range splitWords(string(p.tree.Content(f.key))) {
				if f.kind != omitted {
					offer(base + "_" + word)
				}
			}
		}
		offer(base + strconv.Itoa(i))
		for n := i; s.name == ""; n += len(live) {
			offer("shape" + strconv.Itoa(n))
		}
	}
}

// kindOf returns the default that tells what a shape's objects are, or "".
func (p *plan) kindOf(s *shape) string {
	best, bestRank := "", 0
	for _, f := range s.fields {
		if f.kind != defaulted || !p.isKindName(f.value) {
			continue
		}
		rank := 0
		switch strings.ToLower(strings.Trim(string(p.tree.Content(f.key)), "_@$")) {
		case "type", "typename", "class", "tag", "event", "action", "op":
			rank = 1
		case "kind":
			rank = 2
		}
		if f.key == s.cluster.kindKey {
			rank = 3
		}
		// Objects that override it are of another kind.
		if rank > bestRank && !f.overridden {
			best, bestRank = string(p.tree.Content(f.value)), rank
		}
	}
	return best
}

// findHolders returns, for shapes whose objects nearly all stand under one key, that key.
func (p *plan) findHolders() map[*shape]string {
	t := p.tree
	type tally struct {
		key          tree.ID
		lead, total  int
		insideOfList bool
	}
	tallies := make([]tally, len(p.shapes))
	vote := func(object, key tree.ID, insideOfList bool) {
		v := &tallies[p.nodes[object].cluster]
		if v.total++; v.key == key {
			v.lead++
		} else if v.lead--; v.lead < 0 {
			v.key, v.lead, v.insideOfList = key, 1, insideOfList
		}
	}
	for id := tree.ID(1); id <= t.Root; id++ {
		if t.Kind(id) != tree.Object {
			continue
		}
		keys, values := t.Members(id)
		for k, value := range values {
			switch {
			case t.Kind(value) < tree.Array:
			case t.Kind(value) == tree.Array || p.nodes[value].marks&isTable != 0:
				elements := t.Children(value)
				for _, element := range elements[:min(len(elements), sampleSize)] {
					vote(element, keys[k], true)
				}
			case p.nodes[id].marks&isTable == 0:
				vote(value, keys[k], false)
			}
		}
	}
	holders := map[*shape]string{}
	for index, v := range tallies {
		if s := p.shapes[index]; s != nil && v.total > 0 && 4*v.lead >= 3*v.total {
			if holders[s] = string(t.Content(v.key)); v.insideOfList {
				holders[s] = singular(holders[s])
			}
		}
	}
	return holders
}

func singular(plural string) string {
	for _, ending := range [...][2]string{{"children", "child"}, {"ies", "y"}, {"sses", "ss"}, {"ss", "ss"}, {"us", "us"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(plural, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return plural
}

// splitWords returns the words of an identifier in lower case.
func splitWords(name string) (words []string) {
	start := 0
	for i := 0; i <= min(len(name), 2*longestName); i++ {
		inWord := i < len(name) && lex.IsLetter(name[i])
		if !inWord || i > start && name[i] < 'a' && name[i-1] >= 'a' {
			if i > start {
				words = append(words, strings.ToLower(name[start:i]))
			}
			if start = i; !inWord {
				start++
			}
		}
	}
	return words
}

func isName(name string) bool {
	for i := range len(name) {
		if c := name[i]; !lex.IsLetter(c) && c != '_' && (i == 0 || !lex.IsDigit(c)) {
			return false
		}
	}
	return name != "" && len(name) <= longestName
}
