// Package semaprax makes a graph of the JSON that "semaprax graph" and
// "semaprax context" print. docs/graph.md says what becomes of each member.
package semaprax

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
	"github.com/pith/pith/schemas"
)

const producer = "semaprax/1"

// program is what the declarations of one document know of each other.
type program struct {
	declarations map[string]document.Value
	closures     map[string]*closure
	// module is the ID of the node that holds the declarations.
	module string
	// stubs stand for what the document only mentions.
	stubs []graph.Node
	// callers has the place in stubs of each function that a context names only as a caller.
	callers map[string]int
}

// matchMode finds the second "ownership_mode" that the compiler gives "match own x",
// which Parse would refuse. Its new name is as long, so errors keep their places.
var matchMode = regexp.MustCompile(`("kind"\s*:\s*"match"\s*,\s*)"ownership_mode"`)

// Read returns the graph of a Semaprax graph or context of any version, given in UTF-8.
func Read(text []byte) (*graph.Graph, error) {
	doc, err := document.Parse(matchMode.ReplaceAll(text, []byte(`${1}"scrutinee_mode"`)))
	if err != nil {
		return nil, err
	}
	var list string
	switch schema := doc.Str("schema"); {
	case strings.HasPrefix(schema, "semaprax.graph."):
		list = "nodes"
	case strings.HasPrefix(schema, "semaprax.agent-context."):
		list = "facts"
	case projectSchema.MatchString(schema):
		return readProject(doc)
	default:
		return nil, document.Refuse(schemas.CodeUnknownSource,
			"the schema %.80q is not that of `semaprax graph` or `semaprax context`", schema)
	}
	top := document.Open(doc)
	items := top.Take(list, document.Array)
	if items.Kind == document.Absent {
		return nil, document.Refuse(schemas.CodeBadSource, "the Semaprax document has no array %q", list)
	}
	p := &program{declarations: map[string]document.Value{}, closures: readClosures(top), callers: map[string]int{}}
	var declared []document.Value
	places := map[string]int{}
	for i, item := range items.Items {
		id, kind := item.Str("id"), item.Str("kind")
		if id == "" || kind == "" {
			return nil, document.Refuse(schemas.CodeBadSource, "%s[%d] lacks a string \"id\" or \"kind\"", list, i)
		}
		if earlier := p.declarations[id]; isOutlineOf(earlier, item) {
			item.Members = append(item.Members, document.Member{Name: "owner", Value: earlier.Get("owner")})
			declared[places[id]] = item
		} else {
			places[id] = len(declared)
			declared = append(declared, item)
		}
		p.declarations[id] = item
	}

	var nodes []graph.Node
	if name := top.Str("module"); name != "" {
		p.module = moduleID(name, p.declares)
		// A context does not describe its module, so it gives way to a graph that does.
		nodes = append(nodes, graph.Node{
			ID: p.module, Kind: graph.Package, Name: name, Signature: "module " + name,
			Effects: top.Strings("permits"), Exported: list == "nodes", External: list == "facts",
		})
	}
	for _, item := range declared {
		nodes = append(nodes, p.node(item))
	}
	top.Keep("closure_definitions", p.unshownClosures())
	top.Drop("type_facts")
	origin := graph.Origin{Producer: producer, Revision: top.Str("revision")}
	origin.Extra = top.Extra()
	return graph.New([]graph.Origin{origin}, withMentioned(append(nodes, p.stubs...)))
}

// moduleID returns a module's name, made longer while a declaration has it as its ID.
func moduleID(name string, declared func(id string) bool) string {
	for declared(name) {
		name = "module:" + name
	}
	return name
}

// isOutlineOf reports whether a is a method as its class lists it, and b the same method in full.
func isOutlineOf(a, b document.Value) bool {
	has := func(v document.Value, name string) bool { return v.Get(name).Kind != document.Absent }
	return a.Str("kind") == "function" && b.Str("kind") == "function" &&
		has(a, "owner") && !has(a, "body") && has(b, "body")
}

func (p *program) declares(id string) bool { return p.declarations[id].Kind != document.Absent }

// withMentioned adds an external node for each ID that would lead nowhere.
func withMentioned(nodes []graph.Node) []graph.Node {
	known := map[string]bool{"": true}
	for i := range nodes {
		known[nodes[i].ID] = true
	}
	held := nodes
	add := func(kind graph.Kind, ids ...string) {
		for _, id := range ids {
			if !known[id] {
				known[id] = true
				nodes = append(nodes, graph.Node{ID: id, Kind: kind, External: true})
			}
		}
	}
	for i := range held {
		add(graph.Function, held[i].Edges[graph.Calls]...)
	}
	for i := range held {
		add("declaration", held[i].Parent)
		add("declaration", held[i].Edges[graph.Uses]...)
	}
	return nodes
}

var kinds = map[string]graph.Kind{
	"function": graph.Function, "function_template": graph.Function, "function_instance": graph.Function,
	"import": graph.Function, "resource_drop": graph.Method,
	"record": graph.Type, "variant": graph.Type, "resource": graph.Type, "interface": graph.Type,
	"class": graph.Type, "field": graph.Field, "case_field": graph.Field, "variant_case": graph.Field,
}

func setKind(n *graph.Node, kind string) {
	if n.Kind = kinds[kind]; n.Kind == "" {
		n.Kind = graph.Kind(kind)
	} else if string(n.Kind) != kind {
		n.Tags = []string{kind}
	}
}

func (p *program) node(item document.Value) graph.Node {
	rest := document.Open(item)
	n := graph.Node{ID: rest.Str("id"), Name: rest.Str("name"), Parent: rest.Str("owner")}
	kind := rest.Str("kind")
	setKind(&n, kind)
	if origin := item.Str("identity_origin"); origin == "explicit" || origin == "compiler_owned" {
		n.External = origin == "compiler_owned"
		rest.Drop("identity_origin")
	}
	if item.Get("persistent").Text == "true" {
		rest.Drop("persistent")
	}
	n.Exported = !n.External && kind != "function_instance"
	if n.Parent == "" && !n.External {
		n.Parent = p.module
	}
	n.Effects = rest.Strings("effects")

	s := newScope(p, &n, item)
	s.link(graph.Calls, rest.Strings("calls")...)
	switch {
	case kinds[kind] == graph.Type || kinds[kind] == graph.Field || kind == "resource_drop":
		s.data(kind, rest)
	// A later kind that has a function's members is read like one.
	case kinds[kind] == graph.Function || item.Get("params").Kind == document.Array:
		s.function(rest)
	}
	n.Extra = rest.Extra()
	if n.Edges != nil {
		n.Edges[graph.Uses] = slices.DeleteFunc(n.Edges[graph.Uses], func(id string) bool { return id == n.ID })
	}
	return n
}
