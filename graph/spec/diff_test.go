package spec_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/profiles"
)

// diffOf gives a word for each item of a diff, such as "added" or "meaning-changed order", and its affected callers.
func diffOf(t *testing.T, before, after *graph.Graph) (items []string) {
	t.Helper()
	projected, err := profiles.Project(after, profiles.Query{}, profiles.Options{Against: before})
	if err != nil {
		t.Fatal(err)
	}
	var v struct {
		view
		Callers []string `json:"affected_callers"`
	}
	if err := json.Unmarshal(projected.JSON, &v); err != nil {
		t.Fatal(err)
	}
	for _, c := range v.Changed {
		items = append(items, strings.Join(append([]string{c.Class}, c.Meaning...), " "))
	}
	for word, count := range map[string]int{"renamed": len(v.Renamed), "added": len(v.Added), "removed": len(v.Removed)} {
		items = append(items, slices.Repeat([]string{word}, count)...)
	}
	slices.Sort(items)
	return append(items, v.Callers...)
}

func TestAChangeOfPlaceIsAChangeOfMeaning(t *testing.T) {
	const changed = "meaning-changed "
	for _, c := range []struct{ before, after, want string }{
		{"## Staff\n\nThey MUST enter.\n\nGates MUST shut.\n\n## Guests\n", "## Staff\n\nThey MUST enter.\n\n## Guests\n\nGates MUST shut.\n", changed + "section"},
		{"Hubs MUST, in order:\n\n1. sign\n2. send\n", "Hubs MUST, in order:\n\n1. send\n2. sign\n", changed + "order"},
		{"Hubs MUST answer:\n\n```\n403\n```\n", "Hubs MUST answer:\n\n```\n200\n```\n", changed + "block"},
		{"Status: Draft\n\nHubs MUST log.\n", "Status: Final\n\nHubs MUST log.\n", changed + "status text"},
		{"Hubs MUST send `a  b`.\n", "Hubs MUST send `a b`.\n", changed + "text"},
		{"Hubs MUST [log](a.md).\n", "Hubs MUST [log](b.md).\n", changed + "text"},
		{"## A\n\nHubs MUST log.\n\n## B\n\nHubs MUST sign.\n", "## B\n\nHubs MUST sign.\n\n## A\n\nHubs MUST log.\n", changed + "order"},
		{"## Staff\n\nGates MUST open.\n", "## Guests\n\nGates MUST open.\n", changed + "heading"},
		{"|Role|Read|\n|-|-|\n|Guest|✅|\n", "|Role|Read|\n|-|-|\n|Guest|❌|\n", changed + "wording"},
		{"### Requirement 1\n\n1. THE hub SHALL sign\n2. THE hub SHALL send\n", "### Requirement 1\n\n1. THE gate SHALL beep\n2. THE hub SHALL sign\n3. THE hub SHALL send\n", "added,renamed,renamed"},
		{"Hubs MUST log\neach call.\n", "Hubs **MUST**\r\nlog _each_ call.\r\n", ""},
	} {
		if got := strings.Join(diffOf(t, build(t, c.before), build(t, c.after)), ","); got != c.want {
			t.Errorf("%q: got %q, want %q", c.after, got, c.want)
		}
	}
}

func claiming(t *testing.T, rules *graph.Graph, ids ...string) *graph.Graph {
	t.Helper()
	var nodes []graph.Node
	for _, id := range ids {
		nodes = append(nodes, graph.Node{ID: "for " + id, Kind: graph.Function, Edges: map[graph.Relation][]string{graph.Fulfills: {id}}})
	}
	code, err := graph.New(nil, nodes)
	if err == nil {
		code, err = graph.Merge(rules, code)
	}
	if err != nil {
		t.Fatal(err)
	}
	return code
}

const kiro = "### Requirement 1\n\n**User Story:** As a clerk, I want receipts, so that I can file them.\n\n#### Acceptance Criteria\n\n" +
	"1. THE till SHALL keep receipts for 3 days\n2. THE till SHALL print\n\n### Requirement 2\n\n1. THE door SHALL shut\n"

func TestClaimsOnARuleOrItsParentAreAffected(t *testing.T) {
	claims := []string{"Requirement 1", "Requirement 1.1", "Requirement 1.2", "Requirement 2"}
	before := claiming(t, build(t, kiro), claims...)
	for edit, want := range map[[2]string]string{
		{"3 days", "30 days"}: "for Requirement 1,for Requirement 1.1",
		{"1. THE door", "1. THE lid SHALL open\n2. THE door"}: "for Requirement 2",
		{"2. THE till", "2. THE lid SHALL open\n3. THE till"}: "for Requirement 1,for Requirement 1.2",
	} {
		items := diffOf(t, before, claiming(t, build(t, strings.Replace(kiro, edit[0], edit[1], 1)), claims...))
		if got := strings.Join(slices.DeleteFunc(items, func(item string) bool { return !strings.HasPrefix(item, "for ") }), ","); got != want {
			t.Errorf("%q affects %s", edit, got)
		}
	}
	if open := spec.Unclaimed(claiming(t, build(t, kiro), "1.1", "1.2")); len(open) != 1 || open[0].ID != "Requirement 2.1" {
		t.Errorf("unclaimed: %+v", open)
	}
}

func TestAClaimCoversConditionsAndExceptions(t *testing.T) {
	const text = "Lamps MUST burn.\n\nWhile a till is frozen:\n\nR-1: Tills MUST refuse cash.\n\nR-2: Tills MUST beep. This holds for an hour.\n\n" +
		"Bells MUST ring.\n\nR-3: Doors MUST shut.\n\nHowever, medics may enter.\n"
	before := claiming(t, build(t, text), "R-1", "R-2", "R-3")
	for word, want := range map[string]string{"frozen": "for R-1,for R-2", "hour": "for R-2", "medics": "for R-3", "Lamps": "", "Bells": ""} {
		items := diffOf(t, before, claiming(t, build(t, strings.Replace(text, word, "other", 1)), "R-1", "R-2", "R-3"))
		if got := strings.Join(slices.DeleteFunc(items, func(item string) bool { return !strings.HasPrefix(item, "for ") }), ","); got != want {
			t.Errorf("a change of %q affects %q", word, got)
		}
	}
	for root, word := range map[string]string{"for R-2": "frozen", "for R-3": "medics", "R-1": "frozen"} {
		view, err := profiles.Project(before, profiles.Query{Roots: []string{root}}, profiles.Options{})
		if err != nil || !strings.Contains(string(view.JSON), word) {
			t.Errorf("the context of %q lacks %q: %v", root, word, err)
		}
	}
}

func TestAClaimByPathHoldsUnderAnySource(t *testing.T) {
	for name, want := range map[string]bool{"docs/login/spec.md": true, "login/spec.md": true, "spec.md": false, "old/login/spec.md": false} {
		g := claiming(t, buildFiles(t, spec.File{Name: name, Data: []byte("FR-1: The kiosk MUST check a code.")}), "docs/login/spec:FR-1", "login/spec:FR-1")
		if long, short := g.Node("for docs/login/spec:FR-1"), g.Node("for login/spec:FR-1"); (len(long.Diagnostics) == 0) != want || want && len(short.Diagnostics) > 0 {
			t.Errorf("%s: %v, %v", name, long.Diagnostics, short.Diagnostics)
		}
	}
}

func TestAnArchivedChangeHasNoRules(t *testing.T) {
	const rule = "### Requirement: Session Expiry\n\nSessions SHALL expire.\n"
	g := claiming(t, buildFiles(t, spec.File{Name: "specs/auth/spec.md", Data: []byte(rule)},
		spec.File{Name: "changes/archive/1/specs/auth/spec.md", Data: []byte("## ADDED Requirements\n\n" + rule)}), "Requirement: Session Expiry")
	if open, faults := spec.Unclaimed(g), g.Node("for Requirement: Session Expiry").Diagnostics; len(open)+len(faults) > 0 {
		t.Errorf("unclaimed: %+v; diagnostics: %v", open, faults)
	}
}

func TestAddingAFileMovesNoClaim(t *testing.T) {
	login := spec.File{Name: "login/spec.md", Data: []byte("FR-1: The kiosk MUST check a code.")}
	for _, id := range []string{"FR-1", "spec:FR-1", "login/spec:FR-1"} {
		g := claiming(t, buildFiles(t, login, spec.File{Name: "spec.md", Data: []byte("FR-1: The pager MUST ring.")}), id)
		code := g.Node("for " + id)
		if rule := g.Node(code.Edges[graph.Fulfills][0]); rule == nil && len(code.Diagnostics) == 0 || rule != nil && !strings.Contains(rule.Statement, "kiosk") {
			t.Errorf("the claim on %s leads to %+v", id, rule)
		}
	}
}

var (
	blockBreak = regexp.MustCompile(`\n\n+`)
	mutable    = regexp.MustCompile(`\b([a-z]{4,}|[0-9]+|Draft|[Aa]ccepted)\b`)
	stepNumber = regexp.MustCompile(`(?m)^[ >]*[0-9]+[.)] `)
)

// mutate changes what a document says, or returns it as it is.
func mutate(random *rand.Rand, text string) (mutated, how string) {
	pieces, joint := blockBreak.Split(strings.TrimSpace(text), -1), "\n\n"
	if random.IntN(2) == 0 {
		pieces, joint = strings.Split(strings.TrimSpace(text), "\n"), "\n"
	}
	a, b := random.IntN(len(pieces)), random.IntN(len(pieces))
	// Some lines are only layout, and an item's number follows from its place.
	content := func(piece string) string { return strings.Trim(stepNumber.ReplaceAllString(piece, ""), " |-:>=*`") }
	switch kind := random.IntN(4); {
	case kind < 2:
		words := mutable.FindAllStringIndex(text, -1)
		at := words[random.IntN(len(words))]
		if start := strings.LastIndexByte(text[:at[0]], '\n') + 1; len(stepNumber.FindString(text[start:min(at[1]+2, len(text))])) > at[0]-start {
			return text, ""
		}
		return text[:at[0]] + []string{"zebra", "7777"}[kind] + text[at[1]:], fmt.Sprintf("changing the end of %q", text[max(0, at[0]-40):at[1]])
	case content(pieces[a]) == "" || content(pieces[b]) == "" || content(pieces[a]) == content(pieces[b]):
		return text, ""
	case kind == 2:
		how = fmt.Sprintf("swapping %q and %q", pieces[a], pieces[b])
		pieces[a], pieces[b] = pieces[b], pieces[a]
	default:
		how = fmt.Sprintf("deleting %q", pieces[a])
		pieces = slices.Delete(pieces, a, a+1)
	}
	return strings.Join(pieces, joint) + "\n", how
}

func checkMutations(t *testing.T, text string, rounds int) {
	before, random := build(t, text), rand.New(rand.NewPCG(1, uint64(len(text))))
	for range rounds {
		mutated, how := mutate(random, text)
		if how == "" {
			continue
		}
		after := build(t, mutated)
		if items := diffOf(t, before, after); len(items) == 0 || slices.Contains(items, "reworded") || after.Revision == before.Revision {
			t.Errorf("%s gives %q", how, items)
		}
	}
	bold := regexp.MustCompile(`\*\*(\w[^*\n]*\w)\*\*`).ReplaceAllString(text, "__${1}__")
	wrapped := regexp.MustCompile(`(?m)^([A-Z][a-z]+ [a-z]+) ([a-z]{3}[^|\n]*\.)$`).ReplaceAllString(text, "$1\n$2")
	for _, same := range []string{strings.ReplaceAll(text, "\n", "\r\n"), bold, wrapped} {
		if items := diffOf(t, before, build(t, same)); len(items) > 0 {
			t.Errorf("a change of layout gives %q", items)
		}
	}
}

func TestNoMutationGoesUnseen(t *testing.T) {
	checkMutations(t, string(shop(t)[1].Data)+"\n"+kiro, 200)
}

var styles = []string{"kiro/new/requirements.md", "openspec/new/spec.md", "speckit/new/spec.md", "adr/0008.md"}

func TestNoMutationOfRealDocumentsGoesUnseen(t *testing.T) {
	for _, name := range styles {
		t.Run(name, func(t *testing.T) { checkMutations(t, string(corpus.Read(t, "spec-styles/"+name)), 150) })
	}
	for _, file := range shared(t, slices.Concat(openFeature, others)...) {
		t.Run(file.Name, func(t *testing.T) { checkMutations(t, string(file.Data), 15) })
	}
}
