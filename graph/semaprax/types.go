package semaprax

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
)

// data describes a type or a part of one.
func (s *scope) data(kind string, rest *document.Rest) {
	n := s.node
	head := kind + " " + n.Name + s.typeParameters(rest)
	switch kind {
	case "record":
		n.Signature = head + " " + braces(each(rest.Strings("fields"), s.field))
	case "class":
		if parent := rest.Str("extends"); parent != "" {
			head += " : " + s.use(parent)
		}
		n.Signature = head + " " + braces(each(rest.Strings("fields"), s.field))
		s.link(graph.Uses, rest.Strings("methods")...)
	case "variant":
		n.Signature = head + " " + braces(each(rest.Strings("cases"), s.variantCase))
	case "variant_case":
		n.Signature = s.variantCase(n.ID)
		rest.Strings("fields")
	case "field", "case_field":
		n.Signature = s.field(n.ID)
	case "resource":
		n.Signature = head
		s.link(graph.Uses, rest.Str("drop"))
	case "resource_drop":
		n.Name = cmp.Or(n.Name, "drop")
		n.Signature = strings.TrimSpace("drop " + rest.Str("strategy"))
		s.link(graph.Calls, rest.Str("import"))
	case "interface":
		n.Signature = head
		n.Effects = append(n.Effects, rest.Strings("permits")...)
		s.link(graph.Uses, rest.Strings("imports")...)
	}
	// The owner's signature shows the order, and a type's own type ID follows from its ID.
	rest.Drop("index", "type_id")
}

func (s *scope) field(id string) string {
	return s.shortName(id) + ": " + s.typeID(s.declarations[id].Str("type_id"), 0)
}

func (s *scope) variantCase(id string) string {
	fields := document.Open(s.declarations[id]).Strings("fields")
	if len(fields) == 0 {
		return s.shortName(id)
	}
	return s.shortName(id) + " " + braces(each(fields, s.field))
}

func (s *scope) typeParameters(rest *document.Rest) string {
	left := &document.Rest{}
	names := each(rest.List("type_parameters", document.Object), func(v document.Value) string {
		parameter := document.Open(v)
		parameter.Drop("id", "owner", "index")
		name := parameter.Str("name")
		left.Keep(name, parameter)
		return name
	})
	rest.Keep("type_parameters", left)
	return angles(names)
}

// takeType reads a type that is given as an ID, as a tree or as both.
func (s *scope) takeType(rest *document.Rest, name string) string {
	tree := rest.Take(name, document.Object, document.String)
	if id := rest.Str(name + "_id"); id != "" {
		return s.typeID(id, 0)
	}
	return s.typeTree(tree)
}

func (s *scope) typeTree(v document.Value) string {
	if v.Kind != document.Object {
		return v.Text
	}
	rest := document.Open(v)
	var text string
	switch rest.Str("kind") {
	case "primitive":
		text = rest.Str("name")
	case "nominal":
		text = s.use(rest.Str("declaration")) + angles(each(rest.List("arguments", document.Object), s.typeTree))
	case "type_parameter":
		text = s.typeParameter(rest.Str("owner"), rest.Take("index", document.Number).Text)
	case "function":
		parameters := each(rest.List("parameters", document.Object), s.typeTree)
		text = "fn(" + commas(parameters) + ") -> " + s.typeTree(rest.Object("result"))
	case "fixed_array":
		text = "[" + s.typeTree(rest.Object("element")) + "; " + rest.Take("length", document.Number).Text + "]"
	case "borrowed_slice":
		text = "Slice<" + s.typeTree(rest.Object("element")) + ">"
	case "owned_bytes":
		text = "Bytes"
	default:
		return s.unknown(v)
	}
	return text + s.leftover(rest)
}

// maxTypeDepth bounds the work on a type ID. Deeper arguments stay IDs.
const maxTypeDepth = 64

// typeID spells "nominal:LEN:ID:COUNT:" with length-prefixed arguments after it,
// and "parameter:LEN:OWNER:INDEX". Any other ID, such as "i64", is its own spelling.
func (s *scope) typeID(id string, depth int) string {
	class, tail, _ := strings.Cut(id, ":")
	declaration, tail, ok := cutCounted(tail)
	tail = strings.TrimPrefix(tail, ":")
	if ok && class == "parameter" {
		return s.typeParameter(declaration, tail)
	}
	if !ok || class != "nominal" || depth > maxTypeDepth {
		return id
	}
	var arguments []string
	for _, tail, _ = strings.Cut(tail, ":"); tail != ""; {
		var argument string
		if argument, tail, ok = cutCounted(tail); !ok {
			return id
		}
		arguments = append(arguments, s.typeID(argument, depth+1))
	}
	return s.use(declaration) + angles(arguments)
}

func cutCounted(text string) (value, rest string, ok bool) {
	digits, text, ok := strings.Cut(text, ":")
	length, err := strconv.Atoi(digits)
	if !ok || err != nil || length < 0 || length > len(text) {
		return "", "", false
	}
	return text[:length], text[length:], true
}

func (s *scope) typeParameter(owner, index string) string {
	for _, parameter := range s.declarations[owner].Get("type_parameters").Items {
		if !s.stable && parameter.Get("index").Text == index {
			return parameter.Str("name")
		}
	}
	return "T#" + index
}

func each[T any](items []T, spell func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return texts
}

func commas(texts []string) string { return strings.Join(texts, ", ") }

func braces(texts []string) string {
	if len(texts) == 0 {
		return "{}"
	}
	return "{ " + commas(texts) + " }"
}

func angles(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return "<" + commas(texts) + ">"
}
