package profiles

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/code"
	"github.com/pith/pith/profiles/internal/match"
	"github.com/pith/pith/schemas"
)

const candidatesNamed = 8

// resolveRoots returns the full IDs of roots, and the places among them as the graph spells them, both sorted.
func resolveRoots(g *graph.Graph, roots []string) (ids, places []string, err error) {
	codes := sync.OnceValue(func() *code.Map { return code.New(g) })
	for _, root := range roots {
		found := g.Named(root)
		file, line, isPlace := splitPlace(root)
		switch {
		case len(found) == 1:
			ids = append(ids, found[0].ID)
		case isHandle(root):
			return nil, nil, handleAsID(root)
		case len(found) > 1:
			return nil, nil, ambiguous(fmt.Sprintf("%.200q names %d nodes; give one of these IDs", root, len(found)), idsOf(found))
		case isPlace:
			id, at, err := resolvePlace(codes(), file, line)
			if err != nil {
				return nil, nil, err
			}
			ids, places = append(ids, id), append(places, at)
		default:
			return nil, nil, unknownRoot(g, root)
		}
	}
	slices.Sort(ids)
	slices.Sort(places)
	return slices.Compact(ids), slices.Compact(places), nil
}

func handleAsID(text string) error {
	return schemas.Errorf(schemas.CodeHandleAsID, "%.200q is a handle, which means something only inside one projection; "+
		"give the stable ID that it stands for", text)
}

func ambiguous(cause string, ids []string) error {
	return schemas.Errorf(schemas.CodeAmbiguousRoot, "%s: %s", cause, listIDs(ids))
}

func unknownRoot(g *graph.Graph, root string) error {
	cause := fmt.Sprintf("no node has the ID or name %.200q", root)
	near := idsOf(nearest(g, root))
	if len(near) > 0 {
		cause += "; the nearest are: " + listIDs(near)
	}
	return schemas.Errorf(schemas.CodeUnknownRoot, "%s%s%s", cause, syntaxHint(g), skipHint(g))
}

// syntaxHint names the first syntax error, since it may have cost the graph a declaration.
func syntaxHint(g *graph.Graph) string {
	if d, found := g.FirstSyntaxError(); found {
		return fmt.Sprintf("; a syntax error in %.200q, line %d, may hide it", d.File, d.Line)
	}
	return ""
}

// skipHint names what was not read, since what is sought may be there.
func skipHint(g *graph.Graph) string {
	if lines := skipped(g); len(lines) > 0 {
		return "; not read: " + strings.Join(lines, "; ")
	}
	return ""
}

// isHandle reports whether text starts like a handle of Pith's text or a reference of Semaprax's.
func isHandle(text string) bool {
	return len(text) > 1 && (text[0] == '$' && text[1]|0x20 >= 'a' && text[1]|0x20 <= 'z' ||
		(text[0] == '@' || text[0] == '~') && strings.Trim(text[1:], "0123456789~") == "")
}

// nearest returns the nodes whose IDs end most like a text, then those that match its words.
func nearest(g *graph.Graph, text string) []*graph.Node {
	near := misspelt(g, text)
	for _, hit := range match.Rank(g, text) {
		if n := &g.Nodes[hit.Node]; len(near) >= candidatesNamed {
			break
		} else if !slices.Contains(near, n) {
			near = append(near, n)
		}
	}
	return near
}

func misspelt(g *graph.Graph, text string) (near []*graph.Node) {
	const longest = 200
	wanted := strings.ToLower(text[max(0, len(text)-longest):])
	lastPart := func(id string) string { return id[strings.LastIndexAny(id, "./")+1:] }
	type scored struct {
		node     *graph.Node
		distance int
	}
	var found []scored
	name, allowed := lastPart(wanted), 1+len(lastPart(wanted))/4
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if own := lastPart(n.ID); max(len(own)-len(name), len(name)-len(own)) <= allowed && editDistance(strings.ToLower(own), name) <= allowed {
			id := strings.ToLower(n.ID)
			found = append(found, scored{n, editDistance(lastPart(id), name) + editDistance(id[max(0, len(id)-len(wanted)):], wanted)})
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(a.distance, b.distance) })
	for _, f := range found[:min(len(found), candidatesNamed)] {
		near = append(near, f.node)
	}
	return near
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1, max(len(b)+1, 64))
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal = 1 + min(diagonal, row[j], row[j+1])
			}
			diagonal, row[j+1] = row[j+1], diagonal
		}
	}
	return row[len(b)]
}

func idsOf(nodes []*graph.Node) (ids []string) {
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	return ids
}

func listIDs(ids []string) string {
	list := strings.Trim(fmt.Sprintf("%q", ids[:min(len(ids), candidatesNamed)]), "[]")
	if len(ids) > candidatesNamed {
		list += fmt.Sprintf(" and %d more", len(ids)-candidatesNamed)
	}
	return list
}

// Match is a node that a search found.
type Match struct {
	ID   string     `json:"id"`
	Kind graph.Kind `json:"kind"`
	// Summary is its signature or statement, or else its name.
	Summary string `json:"summary,omitempty"`
	// At is its file and line.
	At string `json:"at,omitempty"`
}

// Search returns the best nodes for an ID, a name or some words, up to limit of
// them, and how many match in all. Nodes that text names come first.
func Search(g *graph.Graph, text string, limit int) (matches []Match, total int, err error) {
	found := g.Named(strings.TrimSpace(text))
	if len(found) == 0 && isHandle(text) {
		return nil, 0, handleAsID(text)
	}
	isNamed := make(map[*graph.Node]bool, len(found))
	for _, n := range found {
		isNamed[n] = true
	}
	for _, hit := range match.Rank(g, text) {
		if n := &g.Nodes[hit.Node]; !isNamed[n] {
			found = append(found, n)
		}
	}
	if len(found) == 0 && strings.TrimSpace(text) != "" {
		found = misspelt(g, text)
	}
	if len(found) == 0 {
		return nil, 0, schemas.Errorf(schemas.CodeNoMatch, "no node matches %.200q", text)
	}
	for _, n := range found[:min(len(found), max(limit, 0))] {
		matches = append(matches, Match{n.ID, n.Kind, cmp.Or(n.Signature, n.Statement, n.Name), placeOf(n)})
	}
	return matches, len(found), nil
}
