package semaprax

import (
	"maps"
	"slices"

	"github.com/pith/pith/graph/internal/document"
)

// closure is an item of "closure_definitions", the only place that has a closure's
// body. Its ID is that of an expression, which no edit survives, so it is no
// node: it is spelled where it is made, as in the source.
type closure struct {
	definition document.Value
	// shown tells whether the body was spelled, by name (false) or by ID (true).
	// A closure is made in one place. Spelling it once keeps a definition that
	// names itself from looping, and one that is named often from multiplying.
	shown map[bool]bool
}

func readClosures(top *document.Rest) map[string]*closure {
	closures := map[string]*closure{}
	for _, definition := range top.List("closure_definitions", document.Object) {
		closures[definition.Str("id")] = &closure{definition: definition, shown: map[bool]bool{}}
	}
	return closures
}

// unshownClosures returns, by ID, the definitions that no expression names.
func (p *program) unshownClosures() *document.Rest {
	left := &document.Rest{}
	for _, id := range slices.Sorted(maps.Keys(p.closures)) {
		if c := p.closures[id]; len(c.shown) == 0 {
			left.Members = append(left.Members, document.Member{Name: id, Value: c.definition})
		}
	}
	return left
}

// closure spells "fn(x: i64) -> i64 { x + rate }".
func (s *scope) closure(rest *document.Rest) string {
	for _, capture := range rest.List("captures", document.Object) {
		// The body knows a captured value by an ID of its own.
		if outer, known := s.values[capture.Get("value").Get("place").Str("root")]; known {
			s.values[capture.Get("binding").Str("id")] = outer
		}
	}
	parameters := each(rest.List("parameters", document.Object), func(v document.Value) string {
		members := document.Open(v)
		p := s.parameter(members)
		s.values[p.id] = value{name: p.name, stable: p.name}
		return p.name + p.annotation(": ") + s.leftover(members)
	})
	text := "fn(" + commas(parameters) + ")"

	c := s.closures[rest.Str("target")]
	if c == nil || c.shown[s.stable] {
		// Contexts, and templates without an instance, come without the definition.
		return text + " { /* the document has no body */ }"
	}
	c.shown[s.stable] = true
	s.findBindings(c.definition.Get("body"), "")
	definition := document.Open(c.definition)
	definition.Drop("id", "creation", "signature", "persistent", "parameters", "result_id", "cleanup", "loans")
	definition.Members = slices.DeleteFunc(definition.Members, func(m document.Member) bool {
		return m.Value.Kind == document.Array && len(m.Value.Items) == 0
	})
	text += parameter{typ: s.takeType(definition, "return_type")}.annotation(" -> ")
	text += " " + s.part(definition, "body", loosest)
	return text + s.leftover(definition)
}
