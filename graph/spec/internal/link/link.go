// Package link finds the few links between statements that their words justify.
package link

import (
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
)

// Statement is a node as the links see it.
type Statement struct {
	english.Phrase
	english.Reading
	// Name is the term of a definition.
	Name english.Phrase
	// Document and Section number the place of the first source.
	Document, Section int
	// List is the same, and not 0, for statements that come from one sentence or lead-in.
	List int
	// Condition is the same, and not 0, for statements that hold under one labelled condition.
	Condition int
	// IsLocal is set for a statement whose subject stands in another.
	IsLocal bool
}

// Edge joins two statements by their indexes.
type Edge struct {
	From, To int
	Relation graph.Relation
}

type term struct {
	// in holds the first definition in each document.
	in    map[int]int
	first []int
	// again holds the first of the later definitions in each section.
	again map[int]int
	// varies holds the documents that have such later definitions.
	varies map[int]bool
}

// Definitions links each definition to the rules and definitions that use its term, longest term first.
// A statement takes its own document's definition, or else the only one that reaches it.
func Definitions(all []Statement, reaches func(definer, user int) bool) (edges []Edge) {
	// The terms are a trie, whose nodes are numbered from 1.
	steps, terms := map[[2]int32]int32{}, map[int32]*term{}
	for i := range all {
		if all[i].Kind != graph.Definition || all[i].IsEntry || all[i].Elaborates || len(all[i].Name.Tokens) == 0 {
			continue
		}
		node := int32(0)
		for _, t := range all[i].Name.Tokens {
			step := [2]int32{node, t.Lemma}
			if steps[step] == 0 {
				steps[step] = int32(len(steps) + 1)
			}
			node = steps[step]
		}
		if terms[node] == nil {
			terms[node] = &term{in: map[int]int{}}
		}
		if _, ok := terms[node].in[all[i].Document]; !ok {
			terms[node].in[all[i].Document], terms[node].first = i, append(terms[node].first, i)
		} else {
			terms[node].redefine(all, i)
		}
	}
	for i := range all {
		s := &all[i]
		for at := 0; at < len(s.Tokens) && s.Kind != graph.Context && !s.IsEntry; at++ {
			var found *term
			end := at
			for k, node := at, int32(0); k < len(s.Tokens); k++ {
				if node = steps[[2]int32{node, s.Tokens[k].Lemma}]; node == 0 {
					break
				}
				if terms[node] != nil {
					found, end = terms[node], k
				}
			}
			if found == nil || end == at && isVerb(s, at) {
				continue
			}
			at = end
			definition := found.choose(all, s, reaches)
			if definition < 0 || definition == i {
				continue
			}
			edges = append(edges, Edge{definition, i, graph.Defines})
			if relation := bearing(s.Kind); relation != "" && end == s.Verb-1 {
				edges = append(edges, Edge{i, definition, relation})
			}
		}
	}
	return append(edges, entries(all)...)
}

// isVerb reports whether a word that is also a term is no noun here, as in "must flag" and "subject to".
func isVerb(s *Statement, at int) bool {
	return !s.Tokens[at].Code && (s.At(at-1).Is(english.Modal) || s.At(at-1).Lower == "not" || s.Tokens[at].Lower == "subject" && s.At(at+1).Lower == "to")
}

// redefine notes a definition of a term that its document has defined before. A placeholder
// in code often means something else in each section, while a word keeps its first meaning.
func (t *term) redefine(all []Statement, i int) {
	s := &all[i]
	if _, ok := t.again[s.Section]; ok || s.Section == all[t.in[s.Document]].Section || s.Name.Tokens[0].Class&english.Mark == 0 {
		return
	}
	if t.again == nil {
		t.again, t.varies = map[int]int{}, map[int]bool{}
	}
	t.again[s.Section], t.varies[s.Document] = i, true
}

func (t *term) choose(all []Statement, user *Statement, reaches func(definer, user int) bool) int {
	const mostRivals = 8
	if own, ok := t.again[user.Section]; ok {
		return own
	}
	if own, ok := t.in[user.Document]; ok {
		if t.varies[user.Document] && all[own].Section != user.Section {
			return -1
		}
		return own
	}
	if len(t.first) > mostRivals {
		return -1
	}
	near := slices.DeleteFunc(slices.Clone(t.first), func(i int) bool { return !reaches(all[i].Document, user.Document) })
	if len(near) != 1 {
		return -1
	}
	return near[0]
}

// bearing is the relation of a rule to the thing that it is about.
func bearing(kind graph.Kind) graph.Relation {
	switch kind {
	case graph.Constraint:
		return graph.Constrains
	case graph.Invariant:
		return graph.InvariantOf
	}
	return ""
}
