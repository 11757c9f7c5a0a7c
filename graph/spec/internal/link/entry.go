package link

import (
	"slices"
	"strings"

	"github.com/pith/pith/graph"
)

// entries links a row or item that describes a name to the statements of its document that spell that name
// exactly, as a whole span of code or as an identifier. A name that the document describes twice holds only in its section.
func entries(all []Statement) (edges []Edge) {
	type key struct {
		document int
		name     string
	}
	named := map[key][]int{}
	for i := range all {
		if s := &all[i]; s.Kind == graph.Definition && s.IsEntry && strings.Trim(s.Term, "0123456789.") != "" {
			named[key{s.Document, s.Term}] = append(named[key{s.Document, s.Term}], i)
		}
	}
	if len(named) == 0 {
		return nil
	}
	for i := range all {
		s := &all[i]
		if s.Kind == graph.Context {
			continue
		}
		use := func(name string, isCode bool) {
			const mostRivals = 64
			rivals := named[key{s.Document, name}]
			if len(rivals) == 0 || len(rivals) > mostRivals || name == s.Term {
				return
			}
			// One entry's plain word, such as a default of `none`, is seldom another entry.
			if s.IsEntry && !isIdentifier(name) || !isCode && !isIdentifier(name) {
				return
			}
			at := slices.IndexFunc(rivals, func(k int) bool { return len(rivals) == 1 || all[k].Section == s.Section })
			if at >= 0 && rivals[at] != i {
				edges = append(edges, Edge{rivals[at], i, graph.Defines})
			}
		}
		isCode := false
		for span := range strings.SplitSeq(s.Text, "`") {
			if isCode {
				use(span, true)
			}
			isCode = !isCode
		}
		for _, t := range s.Tokens {
			if word := s.Text[t.Start:t.End]; !t.Code && isIdentifier(word) {
				use(word, false)
			}
		}
	}
	return edges
}

// isIdentifier reports whether a name is spelt as no English word is: snake_case or camelCase.
func isIdentifier(name string) bool {
	for i := 1; i < len(name); i++ {
		if c, before := name[i], name[i-1]; c == '_' || c >= 'A' && c <= 'Z' && before >= 'a' && before <= 'z' {
			return true
		}
	}
	return false
}
