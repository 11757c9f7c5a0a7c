package semaprax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
)

// openExpression leaves out what the compiler derives for every expression.
func openExpression(v document.Value) *document.Rest {
	rest := document.Open(v)
	rest.Drop("id", "type_id", "ownership_mode")
	return rest
}

// How tightly an expression binds. An operator of a later version is loosest.
const (
	loosest  = 0
	equality = 3
	ordering = 4
	prefix   = 7
	tightest = 8
)

var precedence = map[string]int{
	"||": 1, "&&": 2, "==": equality, "!=": equality, "<": ordering, "<=": ordering, ">": ordering, ">=": ordering,
	"+": 5, "-": 5, "*": 6, "/": 6, "%": 6,
}

// body spells the outermost block without braces, one statement a line.
func (s *scope) body(v document.Value) string {
	rest := openExpression(v)
	if rest.Str("kind") != "block" {
		return s.expression(v)
	}
	return s.block(rest, "\n") + s.leftover(rest)
}

func (s *scope) block(rest *document.Rest, gap string) string {
	lines := each(rest.List("statements", document.Object), s.statement)
	if tail := rest.Object("tail"); tail.Kind != document.Absent {
		lines = append(lines, s.expression(tail))
	}
	return strings.Join(lines, gap)
}

func (s *scope) statement(v document.Value) string {
	if kind := v.Str("kind"); kind == "while" || kind == "unsafe" {
		return s.expression(v)
	}
	return s.expression(v) + ";"
}

func (s *scope) expression(v document.Value) string { return s.operand(v, loosest) }

// operand adds parentheses if v binds less tightly than its place needs.
func (s *scope) operand(v document.Value, needs int) string {
	rest := openExpression(v)
	text, binds, known := s.spell(rest)
	if !known {
		return s.unknown(v)
	}
	if len(rest.Members) > 0 {
		text, binds = text+s.leftover(rest), loosest
	}
	if binds < needs {
		return "(" + text + ")"
	}
	return text
}

// spell covers statements and patterns too.
func (s *scope) spell(rest *document.Rest) (text string, binds int, known bool) {
	kind := rest.Str("kind")
	for _, spellTight := range []func(string, *document.Rest) (string, bool){s.literal, s.access, s.call, s.pattern} {
		if text, known := spellTight(kind, rest); known {
			return text, tightest, true
		}
	}
	switch kind {
	case "unary":
		return rest.Str("op") + s.part(rest, "value", tightest), prefix, true
	case "binary":
		text, binds := s.binary(rest)
		return text, binds, true
	case "block":
		return "{ " + s.block(rest, " ") + " }", tightest, true
	}
	text, known = s.control(kind, rest)
	return text, loosest, known
}

// part takes a member that is an expression.
func (s *scope) part(rest *document.Rest, name string, needs int) string {
	return s.operand(rest.Object(name), needs)
}

// parts takes a member that is a list of expressions.
func (s *scope) parts(rest *document.Rest, name string) []string {
	return each(rest.List(name, document.Object), s.expression)
}

func (s *scope) binary(rest *document.Rest) (text string, binds int) {
	op := rest.Str("op")
	binds = precedence[op]
	left, right := binds, binds+1
	switch binds {
	case loosest:
		left, right = prefix, prefix
	case equality, ordering:
		left, right = ordering+1, ordering+1
	}
	return s.part(rest, "left", left) + " " + op + " " + s.part(rest, "right", right), binds
}

// binding takes a variable: an object in a graph, and mostly a bare ID in a context.
func (s *scope) binding(from *document.Rest, name string) string {
	v := from.Take(name, document.Object, document.String)
	if v.Kind == document.String {
		return s.value(v.Text)
	}
	rest := openExpression(v)
	rest.Drop("type")
	return cmp.Or(rest.Str("name"), v.Str("id")) + s.leftover(rest)
}

func (s *scope) fields(rest *document.Rest) []string {
	return each(rest.List("fields", document.Object), func(v document.Value) string {
		field := openExpression(v)
		text := s.useMember(field.Str("field")) + ": "
		switch {
		case v.Get("binding").Kind != document.Absent:
			text += s.binding(field, "binding")
		case v.Get("pattern").Kind != document.Absent:
			text += s.part(field, "pattern", loosest)
		default:
			text += s.part(field, "value", loosest)
		}
		return text + s.leftover(field)
	})
}

// unknown spells a kind of a later version as kind(member: value, ...).
func (s *scope) unknown(v document.Value) string {
	rest := openExpression(v)
	return rest.Str("kind") + "(" + s.members(rest) + ")"
}

// leftover spells the members of a later version as a comment.
func (s *scope) leftover(rest *document.Rest) string {
	if len(rest.Members) == 0 {
		return ""
	}
	return " /* " + s.members(rest) + " */"
}

func (s *scope) members(rest *document.Rest) string {
	slices.SortFunc(rest.Members, func(a, b document.Member) int { return cmp.Compare(a.Name, b.Name) })
	return commas(each(rest.Members, func(m document.Member) string {
		if id := m.Value.Text; m.Name == "callee" && m.Value.Kind == document.String {
			s.link(graph.Calls, id)
			return "callee: " + s.name(id)
		}
		// The content of a literal is no mention, even if it looks like an ID.
		if m.Name == "value" && m.Value.Kind == document.String {
			return "value: " + string(m.Value.JSON())
		}
		return m.Name + ": " + s.anything(m.Value)
	}))
}

func (s *scope) anything(v document.Value) string {
	switch {
	case v.Kind == document.Object:
		return s.expression(v)
	case v.Kind == document.Array:
		return "[" + commas(each(v.Items, s.anything)) + "]"
	case v.Kind == document.String && s.declares(v.Text):
		return s.use(v.Text)
	case v.Kind == document.String && s.values[v.Text] != value{}:
		return s.value(v.Text)
	}
	return string(v.JSON())
}
