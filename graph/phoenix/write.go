package phoenix

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
	"github.com/pith/pith/internal/indent"
	"github.com/pith/pith/schemas"
)

// Write returns a graph as Phoenix's JSON, and a note for each sort of thing that
// the format cannot hold. What [Read] read is written with the content that it had.
// A graph with nodes, none of which the format can hold, is refused.
func Write(g *graph.Graph) (text []byte, notes []string, err error) {
	w := writer{lost: losses{}, restored: map[string]bool{}, nodes: map[string]bool{}, provenance: map[string]bool{}}
	for _, origin := range g.Origins {
		if origin.Producer == producer {
			if err := w.restore(g, origin); err != nil {
				return nil, nil, err
			}
		}
	}
	var converted []document.Member
	for _, n := range convert(g, w.restored, w.lost) {
		if w.nodes[n.ID] {
			w.lost.add("nodes left out because a Phoenix source has their canon_id", n.ID)
			continue
		}
		converted = append(converted, member(n.ID, spell(n)))
	}
	w.add(converted, provenanceOf(converted))
	if len(w.nodes) == 0 && len(g.Nodes) > 0 {
		return nil, nil, document.Refuse(schemas.CodeNotEncodable, "Phoenix's format holds only the statements of specifications, and this graph has none")
	}
	file := object(member(nodesKey, object(w.nodeMembers...)), member(provenanceKey, object(w.provenanceMembers...)))
	file.Members = append(file.Members, w.unknown.Members...)
	return indent.JSON(file.JSON()), w.lost.notes(), nil
}

type writer struct {
	nodeMembers, provenanceMembers []document.Member
	unknown                        document.Value
	// restored holds IDs of the graph, and the others hold keys of the output.
	restored, nodes, provenance map[string]bool
	lost                        losses
}

// add keeps the first of each key, since two files may hold the same node.
func (w *writer) add(nodes []document.Member, provenance document.Value) {
	for _, m := range nodes {
		if !w.nodes[m.Name] {
			w.nodes[m.Name], w.nodeMembers = true, append(w.nodeMembers, m)
		}
	}
	for _, m := range provenance.Members {
		if !w.provenance[m.Name] {
			w.provenance[m.Name], w.provenanceMembers = true, append(w.provenanceMembers, m)
		}
	}
}

func (w *writer) restore(g *graph.Graph, origin graph.Origin) error {
	misfit := document.Refuse(schemas.CodeBadGraph, "the extra of the origin %s does not fit the graph's nodes", producer)
	var form fileForm
	if json.Unmarshal(origin.Extra, &form) != nil {
		return misfit
	}
	var nodes []document.Member
	for _, f := range form.Nodes {
		n := g.Node(f.ID)
		if n == nil {
			return misfit
		}
		written, fits := f.restore(spell(n))
		if !fits {
			return misfit
		}
		w.restored[f.ID], nodes = true, append(nodes, member(f.ID, written))
	}
	provenance := provenanceOf(nodes)
	if kept, err := document.Parse(form.Provenance); err == nil {
		provenance = kept
	}
	w.add(nodes, provenance)

	unknown, _ := document.Parse(form.Members) // Without any there are no members.
	for _, m := range unknown.Members {
		if first := w.unknown.Get(m.Name); first.Kind == document.Absent {
			w.unknown.Members = append(w.unknown.Members, m)
		} else if !same(first, m.Value) {
			w.lost.add("top-level members left out because another source gives them another value", m.Name)
		}
	}
	return nil
}

// losses counts what the format cannot hold, by its description.
type losses map[string]loss

type loss struct {
	count   int
	example string
}

func (l losses) add(what, example string) {
	if first, ok := l[what]; ok {
		example = min(example, first.example)
	}
	l[what] = loss{l[what].count + 1, example}
}

func (l losses) notes() (notes []string) {
	for _, what := range slices.Sorted(maps.Keys(l)) {
		notes = append(notes, fmt.Sprintf("%s: %d, such as %.100q", what, l[what].count, l[what].example))
	}
	return notes
}
