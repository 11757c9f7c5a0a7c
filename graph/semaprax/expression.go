package semaprax

import (
	"cmp"
	"regexp"
	"slices"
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
	lines := each(rest.List("statements", document.Object), func(v document.Value) string { return s.expression(v) + ";" })
	if tail := rest.Object("tail"); tail.Kind != document.Absent {
		lines = append(lines, s.expression(tail))
	}
	return strings.Join(lines, gap)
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
	part := func(name string, needs int) string { return s.operand(rest.Object(name), needs) }
	list := func(name string) []string { return each(rest.List(name, document.Object), s.expression) }
	binds = tightest
	switch kind := rest.Str("kind"); kind {
	case "int", "bool", "float64", "float32":
		text = rest.Take("value", document.String, document.Number, document.Bool).Text
		if text != "" {
			rest.Drop("bits")
		}
		if kind == "float32" {
			text += "f32"
		}
	case "place":
		place := document.Open(rest.Object("place"))
		text = s.value(place.Str("root"))
		for _, projection := range place.List("projections", document.Object) {
			text += "." + s.expression(projection)
		}
		rest.Keep("place", place)
	case "field":
		text = s.useMember(rest.Str("field"))
	case "project":
		text = part("base", tightest) + "." + s.useMember(rest.Str("field"))
	case "unary":
		text, binds = rest.Str("op")+part("value", tightest), prefix
	case "binary":
		op := rest.Str("op")
		binds = precedence[op]
		left, right := binds, binds+1
		switch binds {
		case loosest:
			left, right = prefix, prefix
		case equality, ordering:
			left, right = ordering+1, ordering+1
		}
		text = part("left", left) + " " + op + " " + part("right", right)
	case "call", "call_instance":
		callee := rest.Str("callee")
		if callee == "" {
			callee = rest.Str("template")
		}
		rest.Drop("instance")
		s.link(graph.Calls, callee)
		text = s.name(callee) + angles(each(rest.List("type_arguments", document.Object), s.typeTree)) + "(" + commas(list("args")) + ")"
	case "block":
		text = "{ " + s.block(rest, " ") + " }"
	case "let":
		text, binds = "let "+s.binding(rest.Object("binding"))+" = "+part("value", loosest), loosest
	case "if":
		text, binds = "if "+part("condition", loosest)+" "+part("then", loosest)+" else "+part("else", loosest), loosest
	case "match":
		if rest.Peek("exhaustive").Text == "true" {
			rest.Drop("exhaustive")
		}
		text, binds = "match "+part("scrutinee", loosest)+" "+braces(list("arms")), loosest
	case "match_arm":
		text = part("pattern", loosest) + " => " + part("value", loosest)
	case "construct_record":
		text = s.use(rest.Str("record")) + " " + braces(s.fields(rest))
	case "update_record":
		s.link(graph.Uses, rest.Str("record"))
		text, binds = part("base", tightest)+" with "+braces(s.fields(rest)), loosest
	case "construct_variant", "variant_pattern":
		text = s.use(rest.Str("variant")) + "::" + s.useMember(rest.Str("case"))
		if fields := s.fields(rest); len(fields) > 0 {
			text += " " + braces(fields)
		}
	case "try_result":
		// These restate what the operator means.
		rest.Drop("evaluation", "source_result_type_id", "source_result_type", "residual_result_type_id", "residual_result_type",
			"result", "ok_case", "ok_field", "err_case", "err_field", "err_exit", "epilogue")
		text = part("operand", tightest) + "?"
	default:
		return "", 0, false
	}
	return text, binds, true
}

func (s *scope) binding(v document.Value) string {
	rest := openExpression(v)
	return cmp.Or(rest.Str("name"), v.Str("id")) + s.leftover(rest)
}

func (s *scope) fields(rest *document.Rest) []string {
	return each(rest.List("fields", document.Object), func(v document.Value) string {
		field := document.Open(v)
		text := s.useMember(field.Str("field")) + ": "
		if binding := field.Object("binding"); binding.Kind != document.Absent {
			text += s.binding(binding)
		} else {
			text += s.expression(field.Object("value"))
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
