package spec_test

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/profiles"
)

func TestAuthorsStructure(t *testing.T) {
	for text, want := range map[string]string{
		"When it rains" + strings.Repeat(", or hails", 50) + ", hubs MUST NOT:\n\n- log\n":                        "constraint must: When it rains" + strings.Repeat(", or hails", 50) + ", hubs MUST NOT log",
		"#### Scenario: Late\n- **WHEN** it is late\n- **THEN** gates SHALL NOT open\n- **AND** bells ring\n":     "constraint must: WHEN it is late THEN gates SHALL NOT open|requirement must: WHEN it is late THEN bells ring",
		"## Considered Options\n\n* Use a pipe\n\n## Decision Outcome\n\nChosen option: a ring, as it is fast.\n": "context: Use a pipe|requirement must: Chosen option: a ring, as it is fast.",
		"## Non-Goals\n\nHubs MUST fly.\n\n## REMOVED Requirements\n\nHubs SHALL fax.\n":                          "context: Hubs MUST fly.|context: Hubs SHALL fax.",
		"Hubs MUST open and MUST log, unless it is late.":                                                         "requirement must: Hubs MUST open and MUST log, unless it is late.",
		"Hubs MUST wait 2*3*4 ms if a<b and c>d, or 5~6 s, then 7~8 s, in __init__.py.":                           "requirement must: Hubs MUST wait 2*3*4 ms if a<b and c>d, or 5~6 s, then 7~8 s, in __init__.py.",
		"门必须关闭。灯不得亮。":                                                                                             "context: 灯不得亮。|context: 门必须关闭。",
		"## Staff\n\nThe door MUST open.\n\n## Guests\n\nThe door MUST open.\n":                                   "requirement must: The door MUST open.|requirement must: The door MUST open.",
	} {
		if got := strings.Join(readings(build(t, text)), "|"); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestADocumentsStatus(t *testing.T) {
	for top, want := range map[string]string{
		"Status: Rejected (too slow)": "rejected", "Status: rejected orders MUST be kept.": "", "Status: Not accepted": "rejected",
		"Status: Accepted, superseded by ADR 9": "superseded", "Status: Accepted Standard": "accepted", "Status: Superseded by ADR 9": "superseded",
		"## Status\n\nAccepted\n\nSuperseded by [9](9.md)": "superseded", "## Status\n\nAccepted\n\nSupersedes [1](1.md)": "accepted",
	} {
		if got := saying(t, build(t, "# Hubs\n\n"+top+"\n\n## Rules\n\nHubs MUST log.\n"), "log").Status; got != want {
			t.Errorf("%q gives %q", top, got)
		}
	}
}

func TestTasksCiteCriteria(t *testing.T) {
	g := buildFiles(t, spec.File{Name: "requirements.md", Data: []byte(kiro)},
		spec.File{Name: "tasks.md", Data: []byte("# Tasks\n\n- [ ] 1. Wire the printer\n  - _Requirements: 1.2, 2.1_\n")})
	if got := strings.Join(saying(t, g, "printer").Edges[graph.References], ","); got != "Requirement 1.2,Requirement 2.1" {
		t.Errorf("the task refers to %s", got)
	}
}

func TestFaultsOfADocumentAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"- R-1: Hubs MUST log.\n- R-1: Hubs MUST sign.\n": "duplicate-label",
		"```markdown\nHubs MUST log.\n```\n":              "fenced-document",
		"Das Tor muss nicht öffnen und ist zu.\n":         "unknown-kind",
	} {
		if all, _ := json.Marshal(build(t, text)); !strings.Contains(string(all), `"code":"`+want) {
			t.Errorf("%q gives no %s", text, want)
		}
	}
}

func TestAContextKeepsARuleInItsPlace(t *testing.T) {
	g := build(t, "# Doors\n\nA pass is a card that opens doors.\n\n## Night shift\n\nGuards MUST patrol.\n\nR-2: Doors MUST refuse a pass.\n\n"+
		"However, medics may enter.\n\nLamps MUST burn.\n\n## Days\n\nDoors MUST stay open.\n")
	for _, q := range []profiles.Query{{Roots: []string{"R-2"}}, {Goal: "refuse"}} {
		var said []string
		for _, n := range project(t, g, q, profiles.Options{}).Nodes {
			said = append(said, g.Node(n.ID).Statement+strings.TrimPrefix(g.Node(n.ID).Name, "pass"))
		}
		if got := strings.Join(said, "|"); got != "A pass is a card that opens doors.|Night shift|Doors MUST refuse a pass.|However, medics may enter." {
			t.Errorf("%+v shows %s", q, got)
		}
		view, _ := profiles.Project(g, q, profiles.Options{})
		if err := profiles.Verify(view, g, nil); err != nil {
			t.Error(err)
		}
	}
}

func count(t *testing.T, text string) int {
	counter, err := tokens.Load(tokens.Default)
	if err != nil {
		t.Fatal(err)
	}
	return counter.Count([]byte(text))
}

func cost(t *testing.T, g *graph.Graph, q profiles.Query) int {
	view, err := profiles.Project(g, q, profiles.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, _ := pith.Encode(view.JSON, codec.Options{Binding: view.Binding})
	return count(t, string(result.Projection))
}

// authorsIDs finds, with none of the producer's code, what each ID or name of a document stands for.
func authorsIDs(text string) map[string][]string {
	lines, requirement, scenario := map[string][]string{}, "", ""
	heading, item := regexp.MustCompile(`^### (?:(Requirement: .*)|((?:Requirement|User Story) \d+))`), regexp.MustCompile(`^(?:(\d+)\. |- \*\*([A-Z]+-\d+)\*\*: )(.*)`)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") {
			scenario = ""
		}
		if m := heading.FindStringSubmatch(line); m != nil {
			requirement = m[1] + m[2]
			lines[requirement] = nil
		} else if name, ok := strings.CutPrefix(line, "#### Scenario"); ok {
			scenario = "Scenario" + name
		} else if m := item.FindStringSubmatch(line); scenario != "" && line != "" {
			lines[scenario] = append(lines[scenario], regexp.MustCompile(`^(- (\*\*AND\*\*)?|\d+\. )`).ReplaceAllString(line, ""))
		} else if m != nil && m[2] != "" {
			lines[m[2]] = m[3:]
		} else if m != nil && !strings.Contains(requirement, ":") {
			lines[requirement+"."+m[1]] = m[3:]
		}
	}
	return lines
}

func TestStylesComeOutWholeAndCheap(t *testing.T) {
	letters := func(text string) string { return regexp.MustCompile(`[^\pL\pN]+`).ReplaceAllString(text, "") }
	for _, name := range styles[:3] {
		text := string(corpus.Read(t, "spec-styles/"+name))
		g, lines, all, whole, dearest := build(t, text), strings.Split(text, "\n"), authorsIDs(text), 0, 0.0
		for id, wanted := range all {
			if len(g.Named(id)) != 1 {
				t.Logf("%s is no root", id)
				continue
			}
			q, said, shown := profiles.Query{Roots: []string{id}}, "", map[int]bool{}
			for _, entry := range project(t, g, q, profiles.Options{}).Nodes {
				n := g.Node(entry.ID)
				said += letters(n.Statement + n.Body)
				for _, at := range n.Sources {
					for line := range 1 + strings.Count(text[at.Bytes[0]:at.Bytes[1]], "\n") {
						shown[at.Line+line] = true
					}
				}
			}
			markdown := 0
			for line := range shown {
				markdown += count(t, lines[line-1]+"\n")
			}
			spent := cost(t, g, q)
			if dearest = max(dearest, float64(spent)/float64(250+2*markdown)); spent > 250+2*markdown || 2*spent > count(t, text) {
				t.Errorf("%s costs %d tokens, for %d of Markdown", id, spent, markdown)
			}
			whole++
			for _, line := range wanted {
				if !strings.Contains(said, letters(line)) {
					t.Logf("%s lacks %s", id, strconv.Quote(line))
					whole--
					break
				}
			}
		}
		surface := cost(t, g, profiles.Query{Profile: profiles.APISurface})
		t.Logf("%s: %d of %d whole; a context takes at most %.2f of its bound; the surface %d of %d tokens", name, whole, len(all), dearest, surface, count(t, text))
		if 100*whole < 98*len(all) || len(all) < 40 || surface > count(t, text) {
			t.Fail()
		}
	}
}
