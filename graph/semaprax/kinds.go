package semaprax

import (
	"cmp"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
)

// Each function of this file spells one family of kinds. It takes the members
// that it understands, and none if the kind is not of its family.

var literalSuffixes = map[string]string{"float32": "f32", "int32": "i32", "uint8": "u8", "usize": "usize"}

func (s *scope) literal(kind string, rest *document.Rest) (text string, known bool) {
	switch kind {
	case "int", "int32", "uint8", "usize", "bool", "float64", "float32":
		text = rest.Take("value", document.String, document.Number, document.Bool).Text
		if text != "" {
			rest.Drop("bits")
		}
		return text + literalSuffixes[kind], true
	case "char", "string":
		value := rest.Take("value", document.String, document.Number)
		return cmp.Or(rest.Str("display"), string(value.JSON())), true
	case "array_u8":
		length := rest.Take("length", document.Number).Text
		byteText := func(v document.Value) string { return v.Text + "u8" }
		if rest.Str("form") == "repeat" {
			return "[" + byteText(rest.Take("value", document.Number)) + "; " + length + "]", true
		}
		return "[" + commas(each(rest.List("values", document.Number), byteText)) + "]", true
	}
	return "", false
}

// access spells what reads or builds a value.
func (s *scope) access(kind string, rest *document.Rest) (text string, known bool) {
	switch kind {
	case "place":
		return s.place(rest), true
	case "field":
		return s.useMember(rest.Str("field")), true
	case "variant_field":
		return s.useMember(rest.Str("case")) + "." + s.useMember(rest.Str("field")), true
	case "project":
		return s.part(rest, "base", tightest) + "." + s.useMember(rest.Str("field")), true
	case "upcast":
		// The source has no word for it.
		return s.part(rest, "source", tightest), true
	case "construct_record":
		return s.record(rest), true
	case "construct_variant":
		return s.variant(rest), true
	case "function_reference":
		return s.use(rest.Str("target")), true
	case "try_result", "try_option":
		// These restate what the operator means.
		rest.Drop("evaluation", "epilogue",
			"source_result_type_id", "source_result_type", "residual_result_type_id", "residual_result_type",
			"result", "ok_case", "ok_field", "err_case", "err_field", "err_exit",
			"source_option_type_id", "source_option_type", "residual_option_type_id", "residual_option_type",
			"option", "some_case", "some_field", "none_case", "none_exit")
		return s.part(rest, "operand", tightest) + "?", true
	}
	return "", false
}

func (s *scope) place(rest *document.Rest) string {
	place := document.Open(rest.Object("place"))
	steps := append([]string{s.value(place.Str("root"))}, s.parts(place, "projections")...)
	rest.Keep("place", place)
	return strings.Join(steps, ".")
}

func (s *scope) record(rest *document.Rest) string {
	name := s.use(rest.Str("record"))
	// The type has the arguments of a generic record.
	rest.Drop("record_type_id")
	return cmp.Or(s.typeTree(rest.Object("record_type")), name) + " " + braces(s.fields(rest))
}

func (s *scope) variant(rest *document.Rest) string {
	text := s.use(rest.Str("variant")) + "::" + s.useMember(rest.Str("case"))
	if fields := s.fields(rest); len(fields) > 0 {
		text += " " + braces(fields)
	}
	return text
}

func (s *scope) call(kind string, rest *document.Rest) (text string, known bool) {
	switch kind {
	case "call", "call_instance":
		rest.Drop("instance")
		text = s.callee(cmp.Or(rest.Str("callee"), rest.Str("template")))
		text += angles(each(rest.List("type_arguments", document.Object), s.typeTree))
	case "native_rust_import_call":
		rest.Drop("result")
		text = s.callee(rest.Str("import"))
	case "host_command_call":
		text = rest.Str("operation")
	case "invoke":
		// The candidates are all values of the right type, so they change with other functions.
		for _, id := range rest.Strings("candidate_targets") {
			if s.declares(id) {
				s.link(graph.Calls, id)
			}
		}
		text = s.part(rest, "callable", tightest)
	case "byte_view":
		return rest.Str("operation") + "(" + s.place(rest) + ")", true
	case "byte_range":
		rest.Drop("status_domain", "status_codes")
		argument := func(name string) string { return s.part(rest, name, loosest) }
		return rest.Str("operation") + "(" + commas(each([]string{"source", "start", "end"}, argument)) + ")", true
	default:
		return "", false
	}
	return text + "(" + commas(s.parts(rest, "args")) + ")", true
}

func (s *scope) callee(id string) string {
	s.link(graph.Calls, id)
	return s.name(id)
}

// pattern knows the kinds of a graph, and those of a context, which lack the suffix.
func (s *scope) pattern(kind string, rest *document.Rest) (text string, known bool) {
	switch strings.TrimSuffix(kind, "_pattern") {
	case "wildcard":
		return "_", true
	case "literal":
		rest.Drop("type")
		return rest.Str("value"), true
	case "or":
		return strings.Join(s.parts(rest, "alternatives"), " | "), true
	case "binding":
		return s.binding(rest, "binding"), true
	case "variant":
		return s.variant(rest), true
	case "record":
		return s.record(rest), true
	}
	return "", false
}

// control spells statements, and the expressions that need parentheses as an operand.
func (s *scope) control(kind string, rest *document.Rest) (text string, known bool) {
	part := func(name string) string { return s.part(rest, name, loosest) }
	switch kind {
	case "let":
		text = "let "
		if rest.Take("mutable", document.Bool).Text == "true" {
			text += "mut "
		}
		return text + s.binding(rest, "binding") + " = " + part("value"), true
	case "assign":
		text = s.binding(rest, "target")
		if field := rest.Str("field"); field != "" {
			text += "." + s.useMember(field)
		}
		return text + " = " + part("value"), true
	case "while":
		return "while " + part("condition") + " " + part("body"), true
	case "unsafe":
		return "@audit(" + string(document.Text(rest.Str("audit")).JSON()) + ") unsafe " + part("body"), true
	case "if":
		return "if " + part("condition") + " " + part("then") + " else " + part("else"), true
	case "match":
		// This follows from the arms.
		rest.Take("exhaustive", document.Bool)
		text = "match "
		if mode := rest.Str("scrutinee_mode"); mode != "" && mode != "value" {
			text += mode + " "
		}
		return text + part("scrutinee") + " " + braces(each(rest.List("arms", document.Object), s.arm)), true
	case "guard":
		return "if " + part("condition"), true
	case "update_record":
		s.link(graph.Uses, rest.Str("record"))
		return s.part(rest, "base", tightest) + " with " + braces(s.fields(rest)), true
	case "closure":
		return s.closure(rest), true
	}
	return "", false
}

func (s *scope) arm(v document.Value) string {
	rest := openExpression(v)
	// A context gives its arms no kind.
	if kind := rest.Str("kind"); kind != "" && kind != "match_arm" {
		return s.unknown(v)
	}
	text := s.part(rest, "pattern", loosest)
	if guard := rest.Object("guard"); guard.Kind != document.Absent {
		text += " " + s.expression(guard)
	}
	text += " => " + s.part(rest, "value", loosest)
	return text + s.leftover(rest)
}
