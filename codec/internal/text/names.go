package text

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/tree"
)

const longestName = 40

// Neutral names say nothing, so they cannot mislead.
var neutralNames = []string{"item", "record", "entry", "object", "element", "row", "part", "unit", "piece", "member", "datum", "thing"}

// namer hands out names that differ in more than case.
type namer struct {
	taken map[string]bool
	// kindWords counts the kinds that hold each word, and owner gives the kind that is just that word.
	kindWords map[string]int
	owner     map[string]string
}

// nameShapes names each shape after its kind or the key that holds it. The most
// used choose first, since they gain most from a short name.
func (p *plan) nameShapes() {
	live := slices.Collect(p.liveShapes())
	if len(live) == 0 {
		return
	}
	slices.SortStableFunc(live, func(a, b *shape) int { return cmp.Compare(b.uses, a.uses) })
	p.findHolders()

	n := namer{make(map[string]bool, len(live)), make(map[string]int, len(live)), make(map[string]string, len(live))}
	for _, s := range live {
		s.kind = p.kindOf(s)
		if lower := strings.ToLower(s.kind); n.owner[lower] == "" {
			n.owner[lower] = s.kind
			for word := range words(s.kind) {
				n.kindWords[word]++
			}
		}
	}
	for i, s := range live {
		for name := range p.candidateNames(s, i, &n) {
			if n.claim(name, s.kind) {
				s.name = name
				break
			}
		}
	}
}

func (n *namer) claim(name, kind string) bool {
	lower := strings.ToLower(name)
	// A word that is one shape's whole kind would mislead as the name of another.
	if owner := n.owner[lower]; n.taken[lower] || !isName(name) || owner != "" && owner != kind {
		return false
	}
	n.taken[lower] = true
	return true
}

// candidateNames yields names for a shape without end, the best first.
func (p *plan) candidateNames(s *shape, number int, n *namer) iter.Seq[string] {
	return func(yield func(string) bool) {
		base := s.kind
		if base == "" {
			base = s.cluster.holder.name(p.tree)
		}
		parts := slices.Collect(words(base))
		if (s.uses < 2*fewestShapeUses || len(parts) == 1) && !yield(base) {
			return
		}
		// One word is one token. It must be the last, or one that no other kind has.
		for i, word := range slices.Backward(parts) {
			if len(word) > 2 && (n.kindWords[word] <= 1 || i == len(parts)-1 && s.kind == "") && !yield(word) {
				return
			}
		}
		if !yield(base) || len(parts) > 1 && !yield(strings.Join(parts[len(parts)-2:], "_")) {
			return
		}
		for _, name := range neutralNames {
			if (s.kind == "" || s.uses > 16*fewestShapeUses) && !yield(name) {
				return
			}
		}
		if !isName(base) || len(base) > longestName/2 {
			base = neutralNames[0]
		}
		for i := len(s.fields) - 1; i >= max(0, len(s.fields)-8); i-- {
			for word := range words(string(p.tree.Content(s.fields[i].key))) {
				if s.fields[i].kind != omitted && !yield(base+"_"+word) {
					return
				}
			}
		}
		for yield(base + strconv.Itoa(number)) {
			number++
		}
	}
}

// kindOf returns the default that tells what a shape's objects are, or "".
func (p *plan) kindOf(s *shape) string {
	best, bestRank := tree.None, 0
	for i := range s.fields {
		f := &s.fields[i]
		// Objects that override it are of another kind.
		if f.kind != defaulted || f.overridden || !p.isKindName(f.value) {
			continue
		}
		rank := 0
		switch string(bytes.Trim(p.tree.Content(f.key), "_@$")) {
		case "type", "Type", "typename", "class":
			rank = 2
		case "kind", "Kind":
			rank = 3
		case "label", "tag", "event", "action", "Action", "op", "method", "role":
			rank = 1
		}
		if rank > 0 && f.key == s.cluster.kindKey {
			rank = 4
		}
		if rank > bestRank {
			best, bestRank = f.value, rank
		}
	}
	if best == tree.None {
		return ""
	}
	return string(p.tree.Content(best))
}

// holder elects the key that most of a cluster's objects stand under.
type holder struct {
	key         tree.ID
	lead, total int
	inList      bool
}

func (h *holder) vote(key tree.ID, inList bool) {
	if h.total++; h.key == key {
		h.lead++
	} else if h.lead--; h.lead < 0 {
		h.key, h.lead, h.inList = key, 1, inList
	}
}

// name returns the key if nearly all objects stand under it, and otherwise "".
func (h *holder) name(t *tree.Tree) string {
	switch {
	case h.total == 0 || 4*h.lead < 3*h.total:
		return ""
	case h.inList:
		return singular(string(t.Content(h.key)))
	}
	return string(t.Content(h.key))
}

func (p *plan) findHolders() {
	t := p.tree
	for id := tree.ID(1); id <= t.Root; id++ {
		if t.Kind(id) != tree.Object {
			continue
		}
		keys, values := t.Members(id)
		for k, value := range values {
			switch {
			case t.Kind(value) < tree.Array, p.nodes[keys[k]].marks&holdsID != 0:
			case t.Kind(value) == tree.Array || p.nodes[value].marks&isTable != 0:
				elements := t.Children(value)
				for _, element := range elements[:min(len(elements), 8)] {
					p.clusters[p.nodes[element].cluster].holder.vote(keys[k], true)
				}
			case p.nodes[id].marks&isTable == 0:
				p.clusters[p.nodes[value].cluster].holder.vote(keys[k], false)
			}
		}
	}
}

func singular(plural string) string {
	for _, ending := range [...][2]string{{"children", "child"}, {"ies", "y"}, {"sses", "ss"}, {"ss", "ss"}, {"us", "us"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(plural, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return plural
}

// words yields the words of an identifier in lower case.
func words(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= min(len(name), 2*longestName); i++ {
			inWord := i < len(name) && lex.IsLetter(name[i])
			if inWord && (i == start || name[i] >= 'a' || name[i-1] < 'a') {
				continue
			}
			if i > start && !yield(strings.ToLower(name[start:i])) {
				return
			}
			if start = i; !inWord {
				start++
			}
		}
	}
}

func isName(name string) bool {
	for i := range len(name) {
		if c := name[i]; !lex.IsLetter(c) && c != '_' && (i == 0 || !lex.IsDigit(c)) {
			return false
		}
	}
	return name != "" && len(name) <= longestName && name != "true" && name != "false" && name != "null"
}
