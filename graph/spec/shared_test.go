package spec_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/graph/spec/internal/sentence"
	"github.com/pith/pith/internal/corpus"
)

var (
	openFeature = []string{"openfeature/01-flag-evaluation.md", "openfeature/02-providers.md", "openfeature/03-evaluation-context.md", "openfeature/glossary.md"}
	others      = []string{"cloudevents.md", "mcp-transports.md", "oci-distribution.md", "otel-env-vars.md", "semver.md"}
)

func shared(tb testing.TB, names ...string) (files []spec.File) {
	for _, name := range names {
		files = append(files, spec.File{Name: name, Data: corpus.Read(tb, "specs/"+name)})
	}
	return files
}

func sharedJSON[T any](t *testing.T, name string) (value T) {
	if err := json.Unmarshal(corpus.Read(t, "specs/"+name), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestHardCases(t *testing.T) {
	g := buildFiles(t, shared(t, "hard-cases.md")...)
	got := map[string][]string{}
	for _, n := range g.Nodes {
		if n.Statement != "" && n.Kind != graph.Context {
			section := g.Node(n.Parent).Name
			got[section] = append(got[section], strings.TrimSpace(string(n.Kind)+" "+n.Strength))
			slices.Sort(got[section])
		}
	}
	for section, want := range map[string]string{
		"Retention": "requirement must,requirement must", "Direction": "requirement must,requirement must", "Passwords": "constraint should,requirement must",
		"Wrapped": "constraint must,requirement must", "Prose": "definition,invariant must,requirement must,requirement must",
		"Table": "constraint must,requirement may", "Code": "", "Repeated": "",
	} {
		if strings.Join(got[section], ",") != want {
			t.Errorf("%s: got %q, want %s", section, got[section], want)
		}
	}
	for _, words := range []string{"A release number MUST NOT", "A release number MUST take", "`title` MUST", "`due` MAY"} {
		saying(t, g, words)
	}
	if !slices.Equal(saying(t, g, "30 days").Edges[graph.Conflicts], []string{saying(t, g, "90 days").ID}) {
		t.Error("the two periods do not conflict")
	}
	if n := saying(t, g, "A task is"); n.Name != "task" || len(n.Edges[graph.Defines]) != 2 || len(saying(t, g, "The vault").Sources) != 2 {
		t.Errorf("the definition is %+v, the repeated rule %+v", n, saying(t, g, "The vault"))
	}
}

func TestOpenFeature(t *testing.T) {
	g := buildFiles(t, shared(t, openFeature...)...)
	rules, found := sharedJSON[[]struct{ ID, Keyword string }](t, "openfeature/rules.json"), 0
	for _, rule := range rules {
		strength, _, _ := strings.Cut(strings.ToLower(rule.Keyword), " ")
		if slices.ContainsFunc(g.Nodes, func(n graph.Node) bool {
			return n.Strength == strength && (n.ID == rule.ID || n.ID == rule.ID+"/a" || slices.Contains(n.Aliases, rule.ID))
		}) {
			found++
		} else {
			t.Logf("missed %v", rule)
		}
	}
	terms := map[string]bool{}
	for _, n := range g.Nodes {
		if n.Kind == graph.Definition && n.Sources[0].File == "openfeature/glossary.md" && n.Name == g.Node(n.Parent).Name {
			terms[n.Name] = true
		}
	}
	if t.Logf("%d of %d rules, %d terms", found, len(rules), len(terms)); found*100 < len(rules)*98 || len(terms) < 28 {
		t.Fail()
	}
}

func TestSentenceBoundaries(t *testing.T) {
	cases, right := sharedJSON[[]struct {
		Text      string
		Sentences []string
	}](t, "sentences.json"), 0
	unwrap := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, c := range cases {
		var got []string
		for _, span := range sentence.Split(unwrap(c.Text)) {
			got = append(got, unwrap(c.Text)[span[0]:span[1]])
		}
		if slices.EqualFunc(got, c.Sentences, func(a, b string) bool { return a == unwrap(b) }) {
			right++
		} else {
			t.Logf("wrong: %q", got)
		}
	}
	if t.Logf("%d of %d", right, len(cases)); right < 44 {
		t.Fail()
	}
}

func TestKeywordsCodeAndRanges(t *testing.T) {
	keyword := regexp.MustCompile("[^\"`\\w](MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)\\b")
	mention := regexp.MustCompile(`definition of [A-Z]+$`)
	fence, word := regexp.MustCompile("(?ms)^ *```.*?^ *```"), regexp.MustCompile(`[a-z]{3,}`)
	for _, file := range shared(t, slices.Concat(openFeature, others)...) {
		g, text := buildFiles(t, file), string(file.Data)
		inRule, inCode := make([]bool, len(text)), make([]bool, len(text))
		for _, span := range fence.FindAllStringIndex(text, -1) {
			copy(inCode[span[0]:], slices.Repeat([]bool{true}, span[1]-span[0]))
		}
		for _, n := range g.Nodes {
			for _, at := range n.Sources {
				if n.Kind == graph.Section {
					continue
				}
				held := text[at.Bytes[0]:at.Bytes[1]]
				if n.Strength != "" || strings.Contains(held, "interpreted as") {
					copy(inRule[at.Bytes[0]:], slices.Repeat([]bool{true}, len(held)))
				}
				if inCode[at.Bytes[0]] || at.Line != 1+strings.Count(text[:at.Bytes[0]], "\n") {
					t.Errorf("%s:%d: code, or the wrong line: %s", file.Name, at.Line, n.Statement)
				}
			}
			// What a statement has from a lead-in, heading or column stands before its own words.
			if words := word.FindAllString(n.Statement, -1); len(words) > 3 && !strings.Contains(n.Statement, ": ") && !strings.Contains(n.Statement, " is ") {
				if at := n.Sources[0]; !strings.Contains(strings.ToLower(text[at.Bytes[0]:at.Bytes[1]]), words[len(words)-1]) {
					t.Errorf("%s:%d does not hold %q", file.Name, at.Line, n.Statement)
				}
			}
		}
		for _, span := range keyword.FindAllStringIndex(text, -1) {
			if line := text[strings.LastIndexByte(text[:span[1]], '\n')+1 : span[1]]; !inRule[span[1]-1] && !inCode[span[1]-1] && line[0] != '#' && !mention.MatchString(line) && !strings.Contains(line, "](#") {
				t.Errorf("%s: in no rule: %q", file.Name, line)
			}
		}
	}
}
