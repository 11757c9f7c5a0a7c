package profiles

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
	"github.com/pith/pith/profiles/internal/index"
	"github.com/pith/pith/profiles/internal/prose"
)

// This file turns a selection into a task context, and back. It must not depend on the
// ranking (rank.go, plan.go), so that a view can be made again after the ranking changes.

type task struct {
	*index.Index
	codes *code.Map
	prose *prose.Map
	query Query
	// leads are what the task is about: its roots, or else the best match for its goal.
	leads []int32
	roles map[int32]role
	// focus holds the query's lines, by the root that each belongs to.
	focus map[int32][]int
}

// newTask needs the best match only if the query has no roots.
func newTask(x *index.Index, codes *code.Map, q Query, bestMatch int32) *task {
	t := &task{Index: x, codes: codes, prose: prose.New(x.Graph), query: q, leads: placesOf(x, q.Roots), focus: map[int32][]int{}}
	own := isRoot
	if len(t.leads) == 0 {
		t.leads, own = []int32{bestMatch}, isMatch
	}
	t.roles = rolesAround(x, t.prose, t.leads, own)
	for _, text := range q.Lines {
		if file, line, ok := splitPlace(text); ok {
			root := nodeAt(codes, file, line)
			t.focus[root] = append(t.focus[root], line)
		}
	}
	return t
}

func placesOf(x *index.Index, ids []string) (places []int32) {
	for _, id := range ids {
		place, _ := x.Place(id)
		places = append(places, place)
	}
	return places
}

// code returns a node's code. A root's reaches to the lines that named it, should they be outside its declaration.
func (t *task) code(node int32) code.Code {
	c := t.codes.Of(node)
	if c.IsExact {
		for _, line := range t.focus[node] {
			c.Span = code.Span{First: min(c.Span.First, line), Last: max(c.Span.Last, line)}
			c.Top = min(c.Top, line)
		}
	}
	return c
}

// pick is a node as a task context shows it. With no spans and little detail, it is an entry of the map.
type pick struct {
	node  int32
	level detail
	// spans are the lines of its code that are shown, in order.
	spans []code.Span
}

// selection is the nodes of a task context in order, and the nearest of those left out.
type selection struct {
	picks   []pick
	nearest []int32
}

func (t *task) entry(p pick) entry {
	n, c := &t.Nodes[p.node], t.code(p.node)
	if prose.Is(n) {
		return t.specEntry(p.node)
	}
	e := newEntry(n, p.level)
	e.Role, e.At, e.Body = cmp.Or(t.roles[p.node], isRelated), placeOf(n), ""
	if e.Role == isCallee {
		e.Contracts = newEntry(n, summary).Contracts
	}
	if len(p.spans) == 0 {
		e.Signature = n.Signature
		if p.level == located && e.Role == isRelated {
			e.Signature = ""
		}
		return e
	}
	if p.level < full {
		e.Doc = ""
	}
	if c.IsExact {
		// The lines say all that these would.
		e.At, e.Name, e.Signature, e.Ownership = place(c.File, c.Span.First), "", "", nil
		if p.level == full {
			e.Doc = verbatim(c.Text(code.Span{First: c.Top, Last: c.Span.First - 1}))
		}
	} else if strings.HasPrefix(n.Body, n.Signature) {
		e.Signature = ""
	}
	switch {
	case p.spans[0] != c.Span:
		e.End = c.Span.Last
		for _, span := range p.spans {
			e.Excerpts = append(e.Excerpts, excerpt{span.First, c.Text(span) + "\n"})
		}
	case c.IsExact:
		e.Body = verbatim(c.Text(c.Span))
	default:
		e.Body = n.Body
	}
	return e
}

func (t *task) specEntry(node int32) entry {
	n := &t.Nodes[node]
	e := specEntry(t.prose, n)
	e.Role, e.At = cmp.Or(t.roles[node], isRelated), placeOf(n)
	if slices.Contains(t.leads, node) {
		e.Diagnostics = n.Diagnostics
	} else if n.Kind == graph.Section {
		e.At = ""
	}
	return e
}

func (t *task) view(h head, s selection) content {
	v := nodeList{head: h, Nodes: make([]entry, len(s.picks))}
	v.Omitted = omitted{Nodes: len(t.Nodes) - len(s.picks), Roles: map[role]int{}}
	isShown := make(map[int32]bool, len(s.picks))
	for i, p := range s.picks {
		v.Nodes[i], isShown[p.node] = t.entry(p), true
		if v.Nodes[i].Body == "" && t.Nodes[p.node].Body != "" {
			v.Omitted.Bodies++
		}
	}
	for node, r := range t.roles {
		if !isShown[node] {
			v.Omitted.Roles[r]++
		}
	}
	for _, node := range s.nearest {
		v.Omitted.Nearest = append(v.Omitted.Nearest, t.Nodes[node].ID)
	}
	return v
}

// remakeTask makes a task context from the selection that a view records. It fails if none could have given it.
func remakeTask(r *record, g *graph.Graph, q Query) (content, bool) {
	x := index.New(g)
	seen := map[int32]bool{}
	places := make([]int32, 0, len(r.Nodes))
	for _, id := range slices.Concat(idsOfEntries(r.Nodes), r.Omitted.Nearest) {
		node, found := x.Place(id)
		if !found || seen[node] {
			return nil, false
		}
		places, seen[node] = append(places, node), true
	}
	if len(r.Nodes) == 0 {
		return nil, false
	}
	best := max(slices.IndexFunc(r.Nodes, func(e entry) bool { return e.Role == isMatch }), 0)
	t := newTask(x, code.New(g), q, places[best])
	if slices.ContainsFunc(t.leads, func(lead int32) bool { return !slices.Contains(places[:len(r.Nodes)], lead) }) {
		return nil, false
	}
	s := selection{nearest: places[len(r.Nodes):]}
	for i, e := range r.Nodes {
		p, ok := t.recordedPick(places[i], e)
		if !ok || slices.Contains(t.leads, p.node) && len(p.spans) == 0 && len(t.leastOf(p.node)) > 0 {
			return nil, false
		}
		s.picks = append(s.picks, p)
	}
	return t.view(newHead(g, q, nil), s), true
}

func idsOfEntries(entries []entry) (ids []string) {
	for i := range entries {
		ids = append(ids, entries[i].ID)
	}
	return ids
}

func (t *task) recordedPick(node int32, e entry) (p pick, ok bool) {
	c := t.code(node)
	if p.node = node; prose.Is(&t.Nodes[node]) {
		return p, sameJSON(e, t.entry(p))
	}
	if e.Body != "" {
		p.spans = []code.Span{c.Span}
	}
	for _, x := range e.Excerpts {
		span := code.Span{First: x.Line, Last: x.Line + strings.Count(x.Text, "\n") - 1}
		isInOrder := len(p.spans) == 0 || span.First > p.spans[len(p.spans)-1].Last
		if span.Len() == 0 || !c.Span.Holds(span) || !isInOrder {
			return p, false
		}
		p.spans = append(p.spans, span)
	}
	if len(p.spans) > 0 && c.Lines == nil {
		return p, false
	}
	for p.level = located; p.level <= full; p.level++ {
		if sameJSON(e, t.entry(p)) {
			return p, true
		}
	}
	return p, false
}

// leastOf returns the lines of a lead that any budget shows: that of its name, and those that the query names.
// A line so long that it could not be read is not forced on a budget.
func (t *task) leastOf(lead int32) (spans []code.Span) {
	const longestLine = 500
	c := t.code(lead)
	if c.Lines == nil || prose.Is(&t.Nodes[lead]) {
		return nil
	}
	lines := append([]int{c.Name}, t.focus[lead]...)
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		if c.Span.First <= line && line <= c.Span.Last && len(c.Line(line)) <= longestLine {
			spans = withLine(spans, line)
		}
	}
	return spans
}

// withLine adds a line that follows all of spans.
func withLine(spans []code.Span, line int) []code.Span {
	if last := len(spans) - 1; last >= 0 && spans[last].Last == line-1 {
		spans[last].Last = line
		return spans
	}
	return append(spans, code.Span{First: line, Last: line})
}
