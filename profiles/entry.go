package profiles

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/internal/prose"
)

// detail is how much of a node a view shows.
type detail int

const (
	// located is a name and a place.
	located detail = iota
	brief
	summary
	full
)

// entry is a node as a view shows it.
type entry struct {
	ID        string     `json:"id"`
	Kind      graph.Kind `json:"kind"`
	Role      role       `json:"role,omitempty"`
	Distance  *int       `json:"distance,omitempty"`
	Name      string     `json:"name,omitempty"`
	Signature string     `json:"signature,omitempty"`
	Strength  string     `json:"strength,omitempty"`
	Statement string     `json:"statement,omitempty"`
	Status    string     `json:"status,omitempty"`
	// Step is a statement's turn in an ordered list.
	Step        int                         `json:"step,omitempty"`
	At          string                      `json:"at,omitempty"`
	Doc         string                      `json:"doc,omitempty"`
	Contracts   []graph.Contract            `json:"contracts,omitempty"`
	Effects     []string                    `json:"effects,omitempty"`
	Ownership   []graph.Ownership           `json:"ownership,omitempty"`
	Diagnostics []graph.Diagnostic          `json:"diagnostics,omitempty"`
	Edges       map[graph.Relation][]string `json:"edges,omitempty"`
	Extra       json.RawMessage             `json:"extra,omitempty"`
	Body        string                      `json:"body,omitempty"`
	// Excerpts stand in for a body that is not shown whole. It ends on the line End.
	End      int       `json:"end,omitempty"`
	Excerpts []excerpt `json:"excerpts,omitempty"`
}

// excerpt is some lines of a file.
type excerpt struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// place words a file and a line as editors and compilers do.
func place(file string, line int) string {
	if file == "" || line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func placeOf(n *graph.Node) string {
	if len(n.Sources) == 0 {
		return ""
	}
	return place(n.Sources[0].File, n.Sources[0].Line)
}

// verbatim gives a single line its line end, since a text shows a string without escapes or handles only if it has one.
func verbatim(lines string) string {
	if lines == "" || strings.Contains(lines, "\n") {
		return lines
	}
	return lines + "\n"
}

func newEntry(n *graph.Node, level detail) entry {
	e := entry{ID: n.ID, Kind: n.Kind, Signature: n.Signature, Strength: n.Strength, Statement: n.Statement, Status: n.Status}
	if n.Signature == "" && n.Statement == "" && !strings.HasSuffix(n.ID, n.Name) {
		e.Name = n.Name
	}
	if level >= summary {
		e.At, e.Doc, e.Effects = placeOf(n), firstSentence(n.Doc), n.Effects
		for _, c := range n.Contracts {
			e.Contracts = append(e.Contracts, graph.Contract{Kind: c.Kind, Text: c.Text})
		}
	}
	if level == full {
		e.Doc, e.Diagnostics, e.Body = n.Doc, n.Diagnostics, n.Body
		if n.Kind == graph.Tool || n.Kind == graph.Agent {
			e.Extra = n.Extra
		}
		if strings.HasPrefix(n.Body, n.Signature) {
			e.Signature = ""
		} else {
			e.Ownership = n.Ownership
		}
	}
	return e
}

// specEntry shows a statement with its turn and what completes it, or a section by its name.
func specEntry(m *prose.Map, n *graph.Node) entry {
	e := newEntry(n, brief)
	if at := m.Place(n); at.Section != nil {
		line := at.Section.Lines[at.Line]
		// A criterion has its number in its ID.
		if step, err := strconv.Atoi(strings.TrimSuffix(line.Mark, ".")); err == nil && line.Label != n.ID {
			e.Step = step
		}
	}
	e.Body = verbatim(n.Body)
	return e
}

// firstSentence returns a doc up to its first full stop or paragraph break, on one line.
func firstSentence(doc string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(doc), "\n\n")
	words := strings.Fields(paragraph)
	for i, word := range words {
		isInitial := len(word) == 2 && word[0] >= 'A' && word[0] <= 'Z' && i+1 < len(words) && i > 0 && len(words[i-1]) == 2
		switch strings.ToLower(strings.TrimLeft(word, "(")) {
		case "e.g.", "i.e.", "vs.", "cf.":
		default:
			if strings.HasSuffix(word, ".") && !strings.HasSuffix(word, "..") && !isInitial {
				return strings.Join(words[:i+1], " ")
			}
		}
	}
	return strings.Join(words, " ")
}

// omitted says what a view leaves out.
type omitted struct {
	// Nodes counts the nodes, or the items of a diff, that the view would otherwise hold.
	Nodes int `json:"nodes"`
	// BeyondDepth counts those of Nodes that an agent context's depth cut off.
	BeyondDepth int `json:"beyond_depth,omitempty"`
	// Roles counts those of Nodes that are direct neighbours of a task's roots.
	Roles map[role]int `json:"roles,omitempty"`
	// Bodies counts the nodes that have a body but are shown without it, or with excerpts of it.
	Bodies int `json:"bodies,omitempty"`
	// Hunks, Callers and Tests count those that a diff leaves out. Callers and Tests are part of Nodes.
	Hunks   int      `json:"hunks,omitempty"`
	Callers int      `json:"callers,omitempty"`
	Tests   int      `json:"tests,omitempty"`
	Nearest []string `json:"nearest,omitempty"`
}

// omit counts the rest of a list and names its first few.
func omit[T any](rest []T, listed int, id func(T) string) omitted {
	o := omitted{Nodes: len(rest)}
	for _, item := range rest[:min(listed, len(rest))] {
		o.Nearest = append(o.Nearest, id(item))
	}
	return o
}

// nodeList is the view of every profile but full-graph and candidate-diff.
type nodeList struct {
	head
	Nodes   []entry `json:"nodes"`
	Omitted omitted `json:"omitted"`
}
