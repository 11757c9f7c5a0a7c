package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/store"
	"github.com/pith/pith/schemas"
)

// Producer is the [graph.Producer] of Go code. Its graph also depends on what the code imports,
// so it checks for changes itself, and returns the same pointer while there are none.
type Producer struct {
	// Dir and Build are those of [Options].
	Dir   string
	Build graph.Build
	// IsResident makes it keep syntax and types in memory, in place of the
	// cache on disk, so that a load after an edit redoes only what that can affect.
	IsResident bool

	memory   *memory
	sessions map[store.Key]*session
	// merged was made from parts and skipped.
	parts   []part
	skipped []graph.Skip
	merged  *graph.Graph
}

// part is the graph of one query.
type part struct {
	graph *graph.Graph
	// nested names the go.mod of a module that was only found inside a source.
	nested string
}

// Claims takes Go files, and those that make modules and workspaces of them.
func (*Producer) Claims(name string) bool {
	name = path.Base(name)
	return isGoFile(name) || name == "go.mod" || name == "go.work"
}

// Enters follows the go command's wildcard, for which a folder named vendor may be a package but holds none.
func (*Producer) Enters(folder string) bool {
	name := path.Base(folder)
	return !isSkipped(name) && name != "node_modules" && path.Base(path.Dir(folder)) != "vendor"
}

// Load returns the graph of the input's sources, which are the patterns of [Load].
func (p *Producer) Load(ctx context.Context, in graph.Input) (*graph.Graph, error) {
	planned, err := p.plan(ctx, in)
	if err != nil {
		return nil, err
	}
	if p.memory == nil {
		p.memory = newMemory()
	}
	sessions := map[store.Key]*session{}
	var parts []part
	for _, q := range planned.queries {
		key := q.key()
		sessions[key] = cmp.Or(p.sessions[key], &session{memory: p.memory, isResident: p.IsResident})
		g, err := sessions[key].load(ctx, q, in.CacheDir)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			parts = append(parts, part{g, q.nested})
		case q.nested != "":
			planned.leaveOut(q.nested, q.dir, err)
		default:
			return nil, err
		}
	}
	p.sessions = sessions
	p.forget()
	if !slices.ContainsFunc(parts, func(p part) bool { return len(p.graph.Nodes) > 0 }) {
		return nil, planned.nothingFound(in.Sources)
	}
	if !slices.Equal(parts, p.parts) || !slices.Equal(planned.skipped, p.skipped) {
		merged, err := merge(parts, planned.skipped)
		if err != nil {
			return nil, err
		}
		p.parts, p.skipped, p.merged = parts, planned.skipped, merged
	}
	return p.merged, nil
}

// forget drops the syntax and types that no session needs again.
func (p *Producer) forget() {
	var needed []*work
	for _, s := range p.sessions {
		if !p.IsResident {
			s.listing, s.work = nil, nil
		}
		if s.work != nil {
			needed = append(needed, s.work)
		}
	}
	p.memory.keepOnly(needed)
}

// merge leaves out a nested module that repeats the IDs of another, as copies of one example do.
func merge(parts []part, skipped []graph.Skip) (*graph.Graph, error) {
	if len(parts) == 1 && len(skipped) == 0 {
		return parts[0].graph, nil
	}
	skipped = slices.Clone(skipped)
	var graphs []*graph.Graph
	taken := map[string]bool{}
	for _, p := range parts {
		clash := slices.IndexFunc(p.graph.Nodes, func(n graph.Node) bool { return !n.External && taken[n.ID] })
		if clash >= 0 && p.nested != "" {
			reason := fmt.Sprintf("another module also has %.200q", p.graph.Nodes[clash].ID)
			skipped = append(skipped, graph.Skip{Path: p.nested, Reason: reason})
			continue
		}
		graphs = append(graphs, p.graph)
		for i := range p.graph.Nodes {
			if n := &p.graph.Nodes[i]; !n.External {
				taken[n.ID] = true
			}
		}
	}
	if len(skipped) > 0 {
		origin := graph.Origin{Producer: producer, Build: graph.BuildOf(graphs[0].Origins), Skipped: skipped}
		graphs = append(graphs, &graph.Graph{Origins: []graph.Origin{origin}})
	}
	return graph.Merge(graphs...)
}

// causeOf returns an error's words without its code.
func causeOf(err error) string {
	if refusal, ok := errors.AsType[*schemas.Error](err); ok {
		return refusal.Cause
	}
	return err.Error()
}
