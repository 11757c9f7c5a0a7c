package agent

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pith/pith/graph/internal/document"
)

// These bound how far a signature looks into a schema. The node's Extra has all of it.
const (
	maxSchemaDepth = 32
	maxReferences  = 256
)

// summary puts a tool's JSON Schema on one line. The properties of an object may
// be spread over $ref, allOf, anyOf and oneOf, so it gathers them from all:
//
//	{"oneOf": [{"properties": {"id": ID}, "required": ["id"]},
//	           {"properties": {"id": ID, "at": AT}, "required": ["id", "at"]}]}
//
// gives "id: ID, at?: AT", since a property is required only if every choice requires it.
type summary struct {
	root document.Value
	// types holds the types that each property is given anywhere.
	types    map[string][]string
	required names
	// requiredBy holds what each reference requires, so that none is gathered twice.
	requiredBy map[string]names
	// followed counts the references that were followed.
	followed int
}

type names map[string]bool

func newSummary(schema document.Value) *summary {
	s := &summary{root: schema, types: map[string][]string{}, requiredBy: map[string]names{}}
	s.required = s.gather(schema, 0)
	return s
}

// gather notes the properties of a schema, and returns those that it requires.
func (s *summary) gather(schema document.Value, depth int) names {
	required := names{}
	if depth > maxSchemaDepth {
		return required
	}
	for _, m := range schema.Get("properties").Members {
		s.types[m.Name] = append(s.types[m.Name], typeOf(m.Value, 0))
	}
	for _, name := range schema.Get("required").Items {
		required[name.Text] = true
	}
	if ref := schema.Str("$ref"); ref != "" {
		maps.Copy(required, s.follow(ref, depth))
	}
	for _, part := range schema.Get("allOf").Items {
		maps.Copy(required, s.gather(part, depth+1))
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		choices := schema.Get(keyword).Items
		votes := map[string]int{}
		for _, choice := range choices {
			for name := range s.gather(choice, depth+1) {
				votes[name]++
				if votes[name] == len(choices) {
					required[name] = true
				}
			}
		}
	}
	return required
}

// follow is gather for a reference.
func (s *summary) follow(ref string, depth int) names {
	s.followed++
	if s.followed > maxReferences {
		return nil
	}
	if _, gathered := s.requiredBy[ref]; !gathered {
		s.requiredBy[ref] = nil // A reference may lead back to itself.
		s.requiredBy[ref] = s.gather(s.resolve(ref), depth+1)
	}
	return s.requiredBy[ref]
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// resolve follows a reference within the schema, such as "#/$defs/Order".
func (s *summary) resolve(ref string) document.Value {
	pointer, isLocal := strings.CutPrefix(ref, "#/")
	if !isLocal {
		return document.Value{}
	}
	schema := s.root
	for name := range strings.SplitSeq(pointer, "/") {
		schema = schema.Get(pointerEscapes.Replace(name))
	}
	return schema
}

// parameters lists the required ones first, and each group by name,
// since the order of a schema's members means nothing.
func (s *summary) parameters() string {
	var needed, optional []string
	for _, name := range slices.Sorted(maps.Keys(s.types)) {
		types := slices.Compact(slices.Sorted(slices.Values(s.types[name])))
		if len(types) > 1 {
			// One part may only describe a property whose type another gives.
			types = slices.DeleteFunc(types, func(typ string) bool { return typ == anyType })
		}
		if typ := strings.Join(types, " | "); s.required[name] {
			needed = append(needed, parameter(name, true, typ))
		} else {
			optional = append(optional, parameter(name, false, typ))
		}
	}
	return strings.Join(append(needed, optional...), ", ")
}

// result spells an object by its properties, and any other value by its type.
func (s *summary) result() string {
	if len(s.types) == 0 && s.root.Str("type") != "object" {
		return typeOf(s.root, 0)
	}
	return "{" + s.parameters() + "}"
}

func parameter(name string, required bool, typ string) string {
	if required {
		return quoteIfOdd(name) + ": " + typ
	}
	return quoteIfOdd(name) + "?: " + typ
}

const anyType = "any"

// typeOf sums a schema up without its properties.
func typeOf(schema document.Value, depth int) string {
	if depth > maxSchemaDepth {
		return anyType
	}
	var choices []string
	for _, value := range schema.Get("enum").Items {
		choices = append(choices, string(value.JSON()))
	}
	if value := schema.Get("const"); value.Kind != document.Absent {
		return string(value.JSON())
	}
	if len(choices) > 0 {
		return strings.Join(choices, " | ")
	}
	if ref := schema.Str("$ref"); ref != "" {
		return quoteIfOdd(ref[strings.LastIndexByte(ref, '/')+1:])
	}
	for _, choice := range slices.Concat(schema.Get("anyOf").Items, schema.Get("oneOf").Items) {
		choices = append(choices, typeOf(choice, depth+1))
	}
	// Choices that only add conditions leave the type to the schema itself.
	if slices.ContainsFunc(choices, func(typ string) bool { return typ != anyType }) {
		return strings.Join(choices, " | ")
	}
	return cmp.Or(namedTypes(schema, depth), typeOfAll(schema.Get("allOf").Items, depth), anyType)
}

// namedTypes spells the keyword "type", which is one name or a list of them.
func namedTypes(schema document.Value, depth int) string {
	array := "array"
	if items := schema.Get("items"); items.Kind == document.Object {
		array = "[" + typeOf(items, depth+1) + "]"
	}
	var choices []string
	for _, name := range slices.Concat(schema.Get("type").Items, []document.Value{schema.Get("type")}) {
		if name.Text == "array" {
			choices = append(choices, array)
			array = "array"
		} else if name.Kind == document.String {
			choices = append(choices, quoteIfOdd(name.Text))
		}
	}
	return strings.Join(choices, " | ")
}

func typeOfAll(parts []document.Value, depth int) string {
	var types []string
	for _, part := range parts {
		if typ := typeOf(part, depth+1); typ != anyType {
			types = append(types, typ)
		}
	}
	return strings.Join(slices.Compact(types), " & ")
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_$./-]+$`) })

// quoteIfOdd keeps a signature one line that no name can reshape.
func quoteIfOdd(name string) string {
	if plainName().MatchString(name) {
		return name
	}
	return string(document.Text(name).JSON())
}
