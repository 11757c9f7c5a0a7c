package semaprax

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
)

// scope spells the types and expressions of one node, and links it to what they mention.
type scope struct {
	*program
	node   *graph.Node
	values map[string]value
	// stable spells declarations by ID and parameters by position, which no rename changes.
	stable bool
}

type value struct{ name, stable string }

func newScope(p *program, n *graph.Node, item document.Value) *scope {
	s := &scope{program: p, node: n, values: map[string]value{}}
	s.findBindings(item, "")
	return s
}

func (s *scope) findBindings(v document.Value, member string) {
	if name := v.Str("name"); member == "binding" && name != "" && v.Str("id") != "" {
		s.values[v.Str("id")] = value{name, name}
	}
	for _, item := range v.Items {
		s.findBindings(item, member)
	}
	for _, m := range v.Members {
		s.findBindings(m.Value, m.Name)
	}
}

func (s *scope) byID() *scope {
	return &scope{program: s.program, node: s.node, values: s.values, stable: true}
}

func (s *scope) link(relation graph.Relation, ids ...string) {
	for _, id := range ids {
		if id != "" {
			s.node.Link(relation, id)
		}
	}
}

var plainID = regexp.MustCompile(`^[\w.-]+$`)

func (s *scope) name(id string) string {
	switch {
	case !s.stable:
		return cmp.Or(s.declarations[id].Str("name"), id)
	case plainID.MatchString(id):
		return "@" + id
	}
	return "@" + strconv.Quote(id)
}

// shortName names a field or a case. A context has only its ID, whose last part reads best.
func (s *scope) shortName(id string) string {
	if s.stable || s.declares(id) {
		return s.name(id)
	}
	return id[strings.LastIndexByte(id, '.')+1:]
}

func (s *scope) use(id string) string {
	s.link(graph.Uses, id)
	return s.name(id)
}

func (s *scope) useMember(id string) string {
	s.link(graph.Uses, id)
	return s.shortName(id)
}

func (s *scope) value(id string) string {
	if s.stable {
		return cmp.Or(s.values[id].stable, id)
	}
	return cmp.Or(s.values[id].name, id)
}
