package diff

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/logic"
	"github.com/pith/pith/profiles/internal/prose"
)

// Field is a change to one field: Old and New for text, Removed and Added for sets.
type Field struct {
	Field string `json:"field"`
	// Line is where Old and New start in a body, of which they hold only the lines that differ.
	Line    int      `json:"line,omitempty"`
	Old     string   `json:"old,omitempty"`
	New     string   `json:"new,omitempty"`
	Removed []string `json:"removed,omitempty"`
	Added   []string `json:"added,omitempty"`
}

type fieldList []Field

func (l *fieldList) text(name, old, now string) {
	if old != now {
		*l = append(*l, Field{Field: name, Old: old, New: now})
	}
}

func (l *fieldList) set(name string, old, now []string) {
	if slices.Equal(old, now) {
		return
	}
	old, now = slices.Sorted(slices.Values(old)), slices.Sorted(slices.Values(now))
	if f := (Field{Field: name, Removed: without(old, now), Added: without(now, old)}); len(f.Removed)+len(f.Added) > 0 {
		*l = append(*l, f)
	}
}

func each[T any](items []T, text func(T) string) (texts []string) {
	for _, item := range items {
		texts = append(texts, text(item))
	}
	return texts
}

func sameWords(a, b string) bool { return a == b || slices.Equal(strings.Fields(a), strings.Fields(b)) }

// These are the edges that a source states. The others are inferred from the
// rest of the graph, and would make one edit look like many.
var statedRelations = []graph.Relation{graph.Calls, graph.Uses, graph.Imports, graph.Implements, graph.Fulfills, graph.References}

func compareFields(old, now *graph.Node, newID func(string) string) []Field {
	var l fieldList
	l.text("kind", string(old.Kind), string(now.Kind))
	l.text("name", old.Name, now.Name)
	l.text("exported", strconv.FormatBool(old.Exported), strconv.FormatBool(now.Exported))
	l.text("test_only", strconv.FormatBool(old.TestOnly), strconv.FormatBool(now.TestOnly))
	l.text("signature", old.Signature, now.Signature)
	l.text("statement", old.Statement, now.Statement)
	l.text("strength", old.Strength, now.Strength)
	if !sameWords(old.Doc, now.Doc) {
		l.text("doc", old.Doc, now.Doc)
	}
	hasFingerprints := old.Fingerprint != "" && now.Fingerprint != ""
	if old.Body != now.Body && (old.Fingerprint != now.Fingerprint || prose.Is(now) || !hasFingerprints && !sameWords(old.Body, now.Body)) {
		l = append(l, compareBodies(old.Body, now.Body))
	}
	l.set("effects", old.Effects, now.Effects)
	ownership := func(o graph.Ownership) string { return o.Name + ": " + o.Mode }
	l.set("ownership", each(old.Ownership, ownership), each(now.Ownership, ownership))
	for _, relation := range statedRelations {
		l.set(string(relation), each(old.Edges[relation], newID), now.Edges[relation])
	}
	l.extra(old.Extra, now.Extra)
	if newID(old.Parent) != now.Parent {
		l.text("parent", old.Parent, now.Parent)
	}
	// A statement's conflicts change with the text around it, and its tags with its words.
	if !prose.Is(now) || len(l) > 0 && now.Statement != "" {
		diagnostic := func(d graph.Diagnostic) string { return d.Code + ": " + d.Message }
		l.set("diagnostics", each(old.Diagnostics, diagnostic), each(now.Diagnostics, diagnostic))
	}
	if !prose.Is(now) {
		l.set("tags", old.Tags, now.Tags)
	}
	return l
}

func (l *fieldList) extra(old, now json.RawMessage) {
	if string(old) == string(now) {
		return
	}
	// A graph's extras are objects or empty, and an empty one leaves its map empty.
	var sides [2]map[string]json.RawMessage
	_, _ = json.Unmarshal(old, &sides[0]), json.Unmarshal(now, &sides[1])
	names := slices.AppendSeq(slices.Collect(maps.Keys(sides[0])), maps.Keys(sides[1]))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		l.text("extra."+name, string(sides[0][name]), string(sides[1][name]))
	}
}

func compareBodies(old, now string) Field {
	a, b := strings.Split(old, "\n"), strings.Split(now, "\n")
	line := 1
	for ; len(a) > 0 && len(b) > 0 && a[0] == b[0]; line++ {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return Field{Field: "body", Line: line, Old: strings.Join(a, "\n"), New: strings.Join(b, "\n")}
}

// Condition is a change to all of a node's contracts of one kind, taken together.
type Condition struct {
	Kind string `json:"kind"`
	// Class is "equivalent", "strengthened", "weakened", "changed" or "refused".
	Class string   `json:"class"`
	Old   []string `json:"old,omitempty"`
	New   []string `json:"new,omitempty"`
}

func compareConditions(old, now *graph.Node) (changes []Condition) {
	if slices.Equal(old.Contracts, now.Contracts) {
		return nil
	}
	kinds := each(slices.Concat(old.Contracts, now.Contracts), func(c graph.Contract) string { return c.Kind })
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		isOther := func(c graph.Contract) bool { return c.Kind != kind }
		a, b := slices.DeleteFunc(slices.Clone(old.Contracts), isOther), slices.DeleteFunc(slices.Clone(now.Contracts), isOther)
		if text := func(c graph.Contract) string { return c.Text }; !slices.Equal(a, b) {
			changes = append(changes, Condition{kind, classify(a, b), each(a, text), each(b, text)})
		}
	}
	return changes
}

func classify(old, now []graph.Contract) string {
	var sides [2]logic.Formula
	for side, contracts := range [...][]graph.Contract{old, now} {
		var parts []logic.Formula
		for _, c := range contracts {
			part, err := logic.ParseKey(c.Key)
			if err != nil {
				return "refused"
			}
			parts = append(parts, part)
		}
		sides[side] = logic.And(parts...)
	}
	weaker, stronger := logic.Entails(sides[0], sides[1], logic.Options{}).Verdict, logic.Entails(sides[1], sides[0], logic.Options{}).Verdict
	switch {
	case weaker == logic.VerdictRefused || stronger == logic.VerdictRefused:
		return "refused"
	case weaker == logic.VerdictEntailed && stronger == logic.VerdictEntailed:
		return "equivalent"
	case weaker == logic.VerdictEntailed:
		return "weakened"
	case stronger == logic.VerdictEntailed:
		return "strengthened"
	}
	return "changed"
}
