package semaprax

import (
	"cmp"
	"regexp"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
	"github.com/pith/pith/schemas"
)

var projectSchema = regexp.MustCompile(`^semaprax\.(project|workspace)-(semantic-graph|semantic-context|agent-context)\.`)

// The context that the command prints has arrays for objects. These are their columns.
var (
	nodeColumns = []string{"id", "kind", "declaration_kind", "path", "module"}
	edgeColumns = []string{"kind", "caller", "target"}
)

// project is the graph or a context of several files. It says which module holds
// each declaration and what depends on what, but has no names, signatures or bodies.
type project struct {
	nodes []graph.Node
	// declarations and modules hold places in nodes. A module and a declaration may share a name.
	declarations, modules map[string]int
}

func readProject(doc document.Value) (*graph.Graph, error) {
	top := document.Open(doc)
	list := "nodes"
	if doc.Get("declarations").Kind != document.Absent {
		list = "declarations"
	}
	items, err := takeRows(top, list, nodeColumns, "id", "kind")
	if err != nil {
		return nil, err
	}
	edges, err := takeRows(top, "edges", edgeColumns, edgeColumns...)
	if err != nil {
		return nil, err
	}
	p := &project{declarations: map[string]int{}, modules: map[string]int{}}
	for _, item := range items {
		if kind := item.Str("kind"); kind != "module" && kind != "capability" {
			p.declare(item)
		}
	}
	// Modules come second, since their IDs give way to those of declarations.
	for _, item := range append(top.List("modules", document.Object), items...) {
		p.place(item)
	}
	for _, edge := range edges {
		p.link(edge.Str("kind"), edge.Str("caller"), edge.Str("target"))
	}
	origin := graph.Origin{Producer: producer, Revision: top.Str("project_revision")}
	if origin.Revision == "" {
		origin.Revision = top.Str("workspace_revision")
	}
	origin.Extra = top.Extra()
	return graph.New([]graph.Origin{origin}, withMentioned(p.nodes))
}

// takeRows takes a list whose items are objects, or arrays that start with the
// columns. It returns objects, each of which has the needed members.
func takeRows(top *document.Rest, list string, columns []string, needed ...string) ([]document.Value, error) {
	written := top.Take(list, document.Array)
	if written.Kind == document.Absent {
		return nil, document.Refuse(schemas.CodeBadSource, "the Semaprax document has no array %q", list)
	}
	rows := make([]document.Value, len(written.Items))
	for i, item := range written.Items {
		rows[i] = document.Value{Kind: document.Object, Members: item.Members}
		for column, cell := range item.Items[:min(len(item.Items), len(columns))] {
			rows[i].Members = append(rows[i].Members, document.Member{Name: columns[column], Value: cell})
		}
		for _, name := range needed {
			if rows[i].Str(name) == "" {
				return nil, document.Refuse(schemas.CodeBadSource, "%s[%d] lacks a string %q", list, i, name)
			}
		}
	}
	return rows, nil
}

func (p *project) declare(item document.Value) {
	n := graph.Node{ID: item.Str("id"), Parent: item.Str("owner")}
	n.External = item.Str("identity_origin") == "compiler_owned"
	n.Exported = !n.External
	setKind(&n, cmp.Or(item.Str("declaration_kind"), item.Str("kind")))
	p.declarations[n.ID] = len(p.nodes)
	p.nodes = append(p.nodes, n)
}

// place gives a declaration or a module its file, and a declaration its module.
func (p *project) place(item document.Value) {
	name := item.Str("module")
	if name == "" {
		return
	}
	module := p.module(name)
	var sources []graph.Position
	if path := item.Str("path"); path != "" {
		sources = []graph.Position{{File: path}}
		p.nodes[module].Sources = sources
	}
	if at, declared := p.declarations[item.Str("id")]; declared && item.Str("kind") != "module" {
		p.nodes[at].Parent = cmp.Or(p.nodes[at].Parent, p.nodes[module].ID)
		p.nodes[at].Sources = sources
	}
}

// module returns the place of a module's node, which it adds if need be.
func (p *project) module(name string) int {
	if at, known := p.modules[name]; known {
		return at
	}
	id := moduleID(name, func(id string) bool {
		_, declared := p.declarations[id]
		return declared
	})
	p.modules[name] = len(p.nodes)
	p.nodes = append(p.nodes, graph.Node{
		ID: id, Kind: graph.Package, Name: name, Signature: "module " + name, Exported: true,
	})
	return len(p.nodes) - 1
}

// declaration returns the place of a declaration's node, and adds an external one if need be.
func (p *project) declaration(id string) int {
	if _, known := p.declarations[id]; !known {
		p.declarations[id] = len(p.nodes)
		p.nodes = append(p.nodes, graph.Node{ID: id, Kind: "declaration", External: true})
	}
	return p.declarations[id]
}

func (p *project) link(kind, from, to string) {
	var at int
	switch kind {
	case "function_import", "type_import", "capability_authority":
		at = p.module(from)
	default:
		at = p.declaration(from)
	}
	switch n := &p.nodes[at]; kind {
	case "effect_requirement", "capability_authority":
		n.Effects = append(n.Effects, to)
	case "call":
		n.Link(graph.Calls, to)
	default:
		n.Link(graph.Uses, to)
	}
}
