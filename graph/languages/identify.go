package languages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/directive"
	"github.com/pith/pith/graph/languages/internal/outline"
)

// A file's ID is its path, and a definition's is its holder's and its name: shop/cart.py:Cart.add. Namesakes are told
// apart by what they say and never by where they stand, so that reordering changes no ID.

func (s *symbol) report(code, message string) {
	s.faults = append(s.faults, graph.Diagnostic{Code: code, Message: message, File: s.file.name, Line: int(s.Line)})
}

// readDirectives sets the pin, and returns the requirements that the symbol claims.
func (s *symbol) readDirectives() (claims []string) {
	code := s.file.syntax.code + "-directive"
	for _, line := range s.Directives {
		switch words := strings.Fields(line); {
		case len(words) > 1 && words[0] == "pith:implements":
			claims = append(claims, directive.ClaimedIDs(strings.Join(words[1:], " "))...)
		case len(words) != 2 || words[0] != "pith:id":
			s.report(code, fmt.Sprintf("%q is neither pith:id NAME nor pith:implements ID", line))
		case s.parent == nil || s.pin != "" || strings.Contains(words[1], "#"):
			s.report(code, "pith:id is ignored: it gives one definition one name, without a #")
		default:
			s.pin = words[1]
		}
	}
	return claims
}

// container returns the innermost symbol around s that has a node.
func (s *symbol) container() *symbol {
	holder := s.parent
	for holder != nil && holder.Kind == outline.Anonymous {
		holder = holder.parent
	}
	return holder
}

// ownerName is the name of what s is added to, as its own file spells it, or "".
func (s *symbol) ownerName() string {
	extension := s.extension()
	if extension == nil {
		return ""
	}
	if e := s.file.Expressions[extension.Owner]; e.Op == outline.Name || e.Op == outline.Member {
		return e.Name.Of(s.file.text)
	}
	return ""
}

func (s *symbol) naturalID() string {
	holder, name := s.container(), s.Name
	if owner := s.ownerName(); owner != "" {
		name = owner + "." + name
	}
	if holder == nil {
		return s.file.name
	}
	s.within = strings.TrimPrefix(holder.within+"."+name, ".")
	switch {
	case s.owner != nil && s.owner.pin != "":
		return s.owner.pin + "." + s.Name
	case holder.parent == nil:
		return holder.id + ":" + name
	}
	return holder.id + "." + name
}

// identify gives IDs to symbols, of which each comes after its container.
func identify(symbols []*symbol) {
	// A level holds the symbols whose IDs have equally many parts, and so could be equal.
	var levels [][]*symbol
	depths := make(map[*symbol]int, len(symbols))
	for _, s := range symbols {
		if holder := s.container(); holder != nil {
			depths[s] = depths[holder] + 1
		}
		if s.ownerName() != "" {
			depths[s]++
		}
		for len(levels) <= depths[s] {
			levels = append(levels, nil)
		}
		levels[depths[s]] = append(levels[depths[s]], s)
	}
	for !assignIDs(levels, len(symbols)) {
	}
}

// assignIDs reports false if pins clash, after dropping them.
func assignIDs(levels [][]*symbol, count int) bool {
	holders := make(map[string]*symbol, count)
	var clashing []*symbol
	for _, level := range levels {
		namesakes := make(map[string][]*symbol, len(level))
		for _, s := range level {
			if s.id = s.naturalID(); s.pin == "" {
				namesakes[s.id] = append(namesakes[s.id], s)
			} else {
				s.id = s.pin
			}
		}
		for _, group := range namesakes {
			if len(group) > 1 {
				tellApart(group)
			}
		}
		repeats := map[string]int{}
		for _, s := range level {
			if holder := holders[s.id]; holder != nil && (s.pin != "" || holder.pin != "") {
				clashing = append(clashing, s, holder)
				continue
			}
			for id := s.id; holders[s.id] != nil; {
				repeats[id]++
				s.id = fmt.Sprintf("%s#%d", id, repeats[id]+1)
			}
			holders[s.id] = s
		}
	}
	for _, s := range clashing {
		if s.pin != "" {
			s.report("duplicate-id", fmt.Sprintf("pith:id is ignored: another definition has the ID %q", s.pin))
			s.pin = ""
		}
	}
	return len(clashing) == 0
}

// tellApart leaves the plain ID to the main one of some namesakes, if there is
// one, and gives each other the first of its suffixes that no other shares.
func tellApart(group []*symbol) {
	best := slices.MaxFunc(group, func(a, b *symbol) int { return cmp.Compare(a.rank(), b.rank()) })
	if !slices.ContainsFunc(group, func(s *symbol) bool { return s != best && s.rank() == best.rank() }) {
		group = slices.DeleteFunc(group, func(s *symbol) bool { return s == best })
	}
	uses := map[string]int{}
	for _, s := range group {
		for _, suffix := range s.suffixes() {
			uses[suffix]++
		}
	}
	for _, s := range group {
		suffixes := s.suffixes()
		unique := slices.IndexFunc(suffixes, func(suffix string) bool { return uses[suffix] == 1 })
		if unique < 0 {
			unique = len(suffixes) - 1
		}
		s.id += suffixes[unique]
	}
}

func (s *symbol) rank() int {
	switch {
	case s.Kind.HasMembers():
		return 3
	case s.Marks&outline.Stub != 0 || s.qualifier() != "":
		return 1
	case s.Kind.IsCallable():
		return 2
	}
	return 0
}

func (s *symbol) suffixes() (suffixes []string) {
	const digits = 6
	switch {
	case s.file.language.overloads && s.Kind.IsCallable():
		suffixes = append(suffixes, "("+strings.Join(s.Parameters, ",")+")")
	case s.qualifier() != "":
		suffixes = append(suffixes, "#"+s.qualifier())
	case !s.Kind.IsCallable():
		suffixes = append(suffixes, "#"+string(s.nodeKind()))
	}
	return slices.Compact(append(suffixes, "#"+s.HeadPrint[:digits], "#"+s.Fingerprint[:digits]))
}
