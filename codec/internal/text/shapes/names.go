package shapes

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/text/costs"
	"github.com/pith/pith/codec/internal/text/notation"
	"github.com/pith/pith/codec/internal/tree"
)

// namer hands out names that differ in more than case.
type namer struct {
	*survey
	taken map[string]bool
	// isTaken, if not nil, knows the names of earlier texts.
	isTaken func(string) bool
	// kindWords counts the kinds that hold each word, and owner gives the kind that is just that word.
	kindWords map[string]int
	owner     map[string]string
}

// nameShapes names each shape after its kind or the key that holds it. The most
// used choose first, since they gain most from a short name. Objects with kind=Pod
// give Pod, and those in a list under "containers" give container.
func nameShapes(v *survey, isTaken func(string) bool) {
	live := slices.Collect(v.liveShapes())
	if len(live) == 0 {
		return
	}
	slices.SortStableFunc(live, func(a, b *shape) int { return cmp.Compare(b.uses, a.uses) })
	n := namer{survey: v, isTaken: isTaken, taken: map[string]bool{}, kindWords: map[string]int{}, owner: map[string]string{}}
	n.findHolders()
	for _, s := range live {
		s.kind = n.kindOf(s)
		if lower := strings.ToLower(s.kind); n.owner[lower] == "" {
			n.owner[lower] = s.kind
			for word := range words(s.kind) {
				n.kindWords[word]++
			}
		}
	}
	for _, s := range live {
		for name := range n.candidateNames(s) {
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
	if owner := n.owner[lower]; n.taken[lower] || !notation.IsName(name) || owner != "" && owner != kind {
		return false
	}
	if n.isTaken != nil && n.isTaken(name) {
		return false
	}
	n.taken[lower] = true
	return true
}

// candidateNames yields names for a shape without end, the best first. Each says what the objects
// are or, failing that, what they start with: a word picked for being short would mislead.
func (n *namer) candidateNames(s *shape) iter.Seq[string] {
	return func(yield func(string) bool) {
		base := cmp.Or(s.kind, s.cluster.holder.name(n.tree))
		parts := slices.Collect(words(base))
		if (s.uses < 2*costs.FewestShapeUses || len(parts) == 1) && !yield(base) {
			return
		}
		// One word is one token. Of a key it must be the last, and of a kind one that no other kind has.
		for i, word := range slices.Backward(parts) {
			isTelling := s.kind != "" && n.kindWords[word] <= 1 || s.kind == "" && i == len(parts)-1
			if len(word) > 2 && isTelling && !yield(word) {
				return
			}
		}
		if !yield(base) || len(parts) > 1 && !yield(strings.Join(parts[len(parts)-2:], "_")) {
			return
		}
		if !notation.IsName(base) || len(base) > notation.LongestName/2 {
			if base = "item"; !yield(base) || !yield(n.leadingKeys(s)) {
				return
			}
		}
		// Large numbers come soon, so that very many namesakes do not take quadratic time.
		for number := 2; yield(base + strconv.Itoa(number)); {
			number += 1 + number/16*len(n.taken)
		}
	}
}

// leadingKeys joins the last words of a shape's first two keys, as in name_value.
func (n *namer) leadingKeys(s *shape) string {
	var last []string
	for _, f := range s.fields[:min(len(s.fields), 2)] {
		if parts := slices.Collect(words(string(n.tree.Content(f.key)))); f.kind != omitted && len(parts) > 0 {
			last = append(last, parts[len(parts)-1])
		}
	}
	return strings.Join(last, "_")
}

// kindOf returns the default that tells what a shape's objects are, or "".
func (n *namer) kindOf(s *shape) string {
	best, bestRank := tree.None, 0
	for i := range s.fields {
		f := &s.fields[i]
		// Objects that override it are of another kind.
		if f.kind != defaulted || f.overridden || !n.isKindName(f.value) {
			continue
		}
		rank := 0
		switch string(bytes.Trim(n.tree.Content(f.key), "_@$")) {
		case "type", "Type", "typename", "class":
			rank = 2
		case "kind", "Kind":
			rank = 3
		case "label", "tag", "event", "action", "Action", "op", "method", "role":
			rank = 1
		}
		if f.key == s.cluster.kindKey {
			rank = 4
		}
		if rank > bestRank {
			best, bestRank = f.value, rank
		}
	}
	if best == tree.None {
		return ""
	}
	return string(n.tree.Content(best))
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
		return notation.Singular(string(t.Content(h.key)))
	}
	return string(t.Content(h.key))
}

func (n *namer) findHolders() {
	t := n.tree
	for id := tree.ID(1); id <= t.Root; id++ {
		if t.Kind(id) != tree.Object {
			continue
		}
		keys, values := t.Members(id)
		for k, value := range values {
			switch {
			case t.Kind(value) < tree.Array, n.costs.HoldsID(keys[k]):
			case t.Kind(value) == tree.Array || n.nodes[value].marks&isTable != 0:
				elements := t.Children(value)
				for _, element := range elements[:min(len(elements), 8)] {
					n.clusters[n.nodes[element].cluster].holder.vote(keys[k], true)
				}
			case n.nodes[id].marks&isTable == 0:
				n.clusters[n.nodes[value].cluster].holder.vote(keys[k], false)
			}
		}
	}
}

// words yields the words of an identifier in lower case.
func words(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= min(len(name), 2*notation.LongestName); i++ {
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
