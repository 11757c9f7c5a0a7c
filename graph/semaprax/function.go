package semaprax

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
	"github.com/pith/pith/graph/logic"
)

type parameter struct{ id, name, mode, typ string }

// outline is a function's header, from a graph's node or from a context's fact.
type outline struct {
	parameters        []parameter
	result            parameter
	requires, ensures []document.Value
}

func (s *scope) function(rest *document.Rest) {
	n := s.node
	if template := rest.Str("template"); template != "" {
		rest.Drop("instance")
		n.Parent = template
		n.Name = cmp.Or(n.Name, s.use(template)+angles(each(rest.List("type_arguments", document.Object), s.typeTree)))
		n.Effects = append(n.Effects, document.Open(s.declarations[template]).Strings("effects")...)
	}
	o := s.outline(rest)
	s.addFacts(&o, rest)

	var parameters []string
	for i, p := range o.parameters {
		position := strconv.Itoa(i + 1)
		p.name = cmp.Or(p.name, "arg"+position)
		s.values[p.id] = value{name: p.name, stable: "#" + position}
		parameters = append(parameters, p.name+p.annotation(": "))
		if p.mode != "" {
			n.Ownership = append(n.Ownership, graph.Ownership{Name: p.name, Mode: p.mode})
		}
	}
	s.values[o.result.id] = value{name: "result", stable: "#result"}
	delete(s.values, "")
	if o.result.mode != "" && o.result.mode != "value" {
		n.Ownership = append(n.Ownership, graph.Ownership{Name: "result", Mode: o.result.mode})
	}
	n.Signature = "fn " + n.Name + s.typeParameters(rest) + "(" + commas(parameters) + ")" + o.result.annotation(" -> ")

	s.contracts("requires", o.requires)
	s.contracts("ensures", o.ensures)
	if body := rest.Object("body"); body.Kind != document.Absent {
		n.Body = s.body(body)
		sum := sha256.Sum256([]byte(s.byID().body(body)))
		n.Fingerprint = hex.EncodeToString(sum[:8])
	}
	rest.Drop("cleanup")
}

func (p parameter) annotation(lead string) string {
	switch {
	case p.typ == "":
		return ""
	case p.mode == "" || p.mode == "value":
		return lead + p.typ
	}
	return lead + p.mode + " " + p.typ
}

func (s *scope) parameter(rest *document.Rest) parameter {
	return parameter{id: rest.Str("id"), name: rest.Str("name"), mode: rest.Str("ownership_mode"), typ: s.takeType(rest, "type")}
}

func (s *scope) outline(rest *document.Rest) outline {
	o := outline{requires: rest.List("requires_graph", document.Object), ensures: rest.List("ensures_graph", document.Object)}
	for _, list := range []string{"params", "parameters"} {
		left := &document.Rest{}
		for _, item := range rest.List(list, document.Object) {
			members := document.Open(item)
			o.parameters = append(o.parameters, s.parameter(members))
			left.Keep(item.Str("name"), members)
		}
		rest.Keep(list, left)
	}
	result := document.Open(rest.Object("result"))
	o.result = s.parameter(result)
	rest.Keep("result", result)
	o.result.id = cmp.Or(rest.Str("result_id"), o.result.id)
	o.result.typ = cmp.Or(s.takeType(rest, "return_type"), o.result.typ)
	return o
}

// addFacts reads the members of a context, each of which a filter may have left out.
func (s *scope) addFacts(o *outline, rest *document.Rest) {
	contracts := document.Open(rest.Object("contracts"))
	o.requires = append(o.requires, contracts.List("requires", document.Object)...)
	o.ensures = append(o.ensures, contracts.List("ensures", document.Object)...)
	rest.Keep("contracts", contracts)

	for _, name := range []string{"ownership", "types"} {
		facet, left := document.Open(rest.Object(name)), &document.Rest{}
		for i, item := range facet.List("parameters", document.Object) {
			if i == len(o.parameters) {
				o.parameters = append(o.parameters, parameter{})
			}
			p, members := &o.parameters[i], document.Open(item)
			p.id, p.name = cmp.Or(members.Str("id"), p.id), cmp.Or(members.Str("name"), p.name)
			p.mode, p.typ = cmp.Or(members.Str("mode"), p.mode), cmp.Or(s.takeType(members, "type"), p.typ)
			left.Keep("arg"+strconv.Itoa(i+1), members)
		}
		facet.Keep("parameters", left)
		if result := facet.Str("result"); name == "types" {
			o.result.typ = cmp.Or(s.typeID(result, 0), o.result.typ)
		} else {
			o.result.mode = cmp.Or(result, o.result.mode)
		}
		s.stubDeclarations(facet)
		facet.Drop("facts")
		rest.Keep(name, facet)
	}

	index := document.Open(rest.Object("reference_index"))
	s.stubDeclarations(index)
	// Without the facets above, only the IDs' form tells the parameters.
	own := "declaration:" + strconv.Itoa(len(s.node.ID)) + ":" + s.node.ID + ":value:"
	for values := index.Strings("values"); ; {
		position := strconv.Itoa(len(o.parameters))
		id := own + "param:" + strconv.Itoa(len(position)) + ":" + position
		if !slices.Contains(values, id) {
			break
		}
		o.parameters = append(o.parameters, parameter{id: id})
	}
	o.result.id = cmp.Or(o.result.id, own+"result:0:")
	rest.Keep("reference_index", index)

	for _, caller := range rest.Strings("called_by") {
		if caller != "" && !s.declares(caller) {
			s.stubCaller(caller)
		}
	}
}

func (s *scope) stubCaller(id string) {
	at, known := s.callers[id]
	if !known {
		at = len(s.stubs)
		s.callers[id] = at
		s.stubs = append(s.stubs, graph.Node{ID: id, Kind: graph.Function, External: true})
	}
	s.stubs[at].Link(graph.Calls, s.node.ID)
}

// stubDeclarations records the types that a context outlines without their names.
func (s *scope) stubDeclarations(rest *document.Rest) {
	for _, item := range rest.List("declarations", document.Object) {
		members := document.Open(item)
		stub := graph.Node{ID: members.Str("id"), Name: members.Str("name"), External: true}
		if stub.ID == "" {
			continue
		}
		setKind(&stub, cmp.Or(members.Str("kind"), "declaration"))
		stub.Extra = members.Extra()
		s.link(graph.Uses, stub.ID)
		s.stubs = append(s.stubs, stub)
		for _, field := range item.Get("fields").Items {
			if id := field.Str("id"); id != "" {
				s.stubs = append(s.stubs, graph.Node{ID: id, Kind: graph.Field, Parent: stub.ID, External: true})
			}
		}
	}
}

func (s *scope) contracts(kind string, conditions []document.Value) {
	for _, condition := range conditions {
		// A condition over the budget keeps its text and has no key.
		canonical, _ := logic.Canonicalize(s.byID().formula(condition), logic.Options{})
		s.node.Contracts = append(s.node.Contracts, graph.Contract{Kind: kind, Text: s.expression(condition), Key: canonical.Key})
	}
}

// formula keeps the connectives of a condition and makes an atom of all else,
// even of a connective with an unknown member, which might change its meaning.
func (s *scope) formula(v document.Value) logic.Formula {
	rest := openExpression(v)
	has := func(names ...string) bool {
		return len(rest.Members) == len(names) && !slices.ContainsFunc(names, func(name string) bool { return v.Get(name).Kind == document.Absent })
	}
	part := func(name string) logic.Formula { return s.formula(v.Get(name)) }
	switch kind := rest.Str("kind") + rest.Str("op"); {
	case kind == "binary&&" && has("left", "right"):
		return logic.And(part("left"), part("right"))
	case kind == "binary||" && has("left", "right"):
		return logic.Or(part("left"), part("right"))
	case kind == "unary!" && has("value"):
		return logic.Not(part("value"))
	case kind == "bool" && has("value") && v.Get("value").Kind == document.Bool:
		return logic.Const(v.Get("value").Text == "true")
	case kind == "block" && has("statements", "tail") && len(v.Get("statements").Items) == 0:
		return part("tail")
	case kind == "if" && has("condition", "then", "else"):
		condition := part("condition")
		return logic.Or(logic.And(condition, part("then")), logic.And(logic.Not(condition), part("else")))
	}
	return logic.Atom(s.expression(v))
}
