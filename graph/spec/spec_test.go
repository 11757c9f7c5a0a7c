package spec_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/schemas"
)

func buildFiles(tb testing.TB, files ...spec.File) *graph.Graph {
	tb.Helper()
	g, _, err := spec.Build(tb.Context(), files, spec.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func build(tb testing.TB, text string) *graph.Graph {
	tb.Helper()
	return buildFiles(tb, spec.File{Name: "doc.md", Data: []byte(text)})
}

func shop(tb testing.TB) (files []spec.File) {
	for _, name := range []string{"glossary.md", "orders.md"} {
		data, err := os.ReadFile("testdata/shop/" + name)
		if err != nil {
			tb.Fatal(err)
		}
		files = append(files, spec.File{Name: name, Data: data})
	}
	return files
}

// readings returns "kind strength: statement" for each statement, sorted.
func readings(g *graph.Graph) (lines []string) {
	for _, n := range g.Nodes {
		if n.Statement != "" {
			lines = append(lines, strings.TrimSpace(string(n.Kind)+" "+n.Strength)+": "+n.Statement)
		}
	}
	slices.Sort(lines)
	return lines
}

func ids(g *graph.Graph) (all []string) {
	for _, n := range g.Nodes {
		all = append(all, n.ID)
	}
	return all
}

func saying(tb testing.TB, g *graph.Graph, words string) *graph.Node {
	tb.Helper()
	at := slices.IndexFunc(g.Nodes, func(n graph.Node) bool { return strings.Contains(n.Statement, words) })
	if at < 0 {
		tb.Fatalf("no statement holds %q in %q", words, readings(g))
	}
	return &g.Nodes[at]
}

func TestKinds(t *testing.T) {
	for sentence, want := range map[string]string{
		"The server SHOULD log each request.":                        "requirement should",
		"The server must not log tokens.":                            "constraint must",
		"No client may write to the log.":                            "constraint must",
		"Only owners can delete a project.":                          "constraint must",
		"Users can rename a project.":                                "requirement may",
		"Names are limited to 40 characters.":                        "constraint must",
		"A password must have at least 12 characters.":               "constraint must",
		"If the token is not valid, the server must reject it.":      "requirement must",
		"If more than 5 attempts fail, the server must lock it.":     "requirement must",
		"The balance is always positive.":                            "invariant must",
		"Keys must never leave the device.":                          "invariant must",
		"Compression is NOT RECOMMENDED.":                            "constraint should",
		"Sharing accounts is prohibited.":                            "constraint must",
		"The client does not have to retry.":                         "requirement may",
		"The viewer highlights new rows.":                            "requirement must",
		"Admins moderate each room.":                                 "requirement must",
		"Admins are able to ban members.":                            "requirement may",
		"Receipts are immutable.":                                    "invariant must",
		"The gateway limits logins to 5 a minute.":                   "constraint must",
		"A small service for teams.":                                 "context",
		"Passwords are hashed with a salt.":                          "requirement must",
		"When a job fails, the scheduler notifies its owner.":        "requirement must",
		"A lease is a lock that expires.":                            "definition",
		`"Tenant" means a paying organization.`:                      "definition",
		"This document describes the billing service.":               "context",
		"For example, a user might open two tabs.":                   "context",
		"What should happen on a leap day?":                          "context",
		"The word `MUST` is a key word.":                             "definition",
		"Given a full cart, when I pay, then an order is confirmed.": "requirement must",
	} {
		if got := readings(build(t, sentence)); !slices.Equal(got, []string{want + ": " + sentence}) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestStructures(t *testing.T) {
	for text, want := range map[string][]string{
		"If it rains, the roof MUST close and the fan MUST NOT run.":     {"constraint must: If it rains, the fan MUST NOT run.", "requirement must: If it rains, the roof MUST close."},
		"Lines are split by commas, and MUST NOT be empty.":              {"constraint must: Lines MUST NOT be empty.", "requirement must: Lines are split by commas."},
		"The hub MUST reply or MUST close.":                              {"requirement must: The hub MUST reply or MUST close."},
		"The hub must not store the key and send a copy.":                {"constraint must: The hub must not store the key and send a copy."},
		"The hub must:\n\n1. Sign each reply\n2. not retry":              {"constraint must: The hub must not retry", "requirement must: The hub must sign each reply"},
		"The hub must not:\n- store keys\n- log keys":                    {"constraint must: The hub must not log keys", "constraint must: The hub must not store keys"},
		"The mode must be one of:\n- fast\n- safe":                       {"constraint must: The mode must be one of: fast; safe"},
		"## `size`\n\n- MUST be even":                                    {"requirement must: size MUST be even"},
		"| a | b |\n|-|-|\n| `x` | MUST be odd | MAY be long |":          {"requirement may: `x` MAY be long", "requirement must: `x` MUST be odd"},
		"<Warning>\nHubs **MUST** sign.\n</Warning>":                     {"requirement must: Hubs MUST sign."},
		"> [!NOTE]\n> Hubs MUST keep a &lt; b \\* 2.":                    {"requirement must: Hubs MUST keep a < b * 2."},
		"---\nt: A MUST b\n---\n<!-- C MUST d -->\n\n    E MUST f\n":     nil,
		"<pre>\nG MUST h\n</pre>\n\n~~I MUST j.~~\n\n```\nK MUST l\n```": nil,
	} {
		if got := readings(build(t, text)); !slices.Equal(got, want) {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	g := buildFiles(t, shop(t)...)
	for id, want := range map[string]string{
		"REQ-12":          "A refund MUST name its order and MUST NOT exceed the price of its SKU.",
		"REQ-13":          "Refunds are paid to the original card, as REQ-12 allows.",
		"FR-1":            "Search by title",
		"Requirement 4.1": "A receipt must show the refund window.",
	} {
		if n := g.Node(id); n == nil || n.Statement != want {
			t.Errorf("%s is %+v, want %q", id, n, want)
		}
	}
	g = buildFiles(t, spec.File{Name: "a.md", Data: []byte("R-1: Hubs must sign.\n\nUTF-8: Hubs must use it.")}, spec.File{Name: "b.md", Data: []byte("R-1: Hubs must log.\n\nR-2: Hubs must sign.")})
	if n := g.Node("R-2"); n == nil || len(n.Sources) != 1 || g.Node("a:R-1") == nil || g.Node("b:R-1") == nil || g.Node("UTF-8") != nil {
		t.Errorf("IDs %q, R-2 %+v", ids(g), n)
	}
}

func TestLinks(t *testing.T) {
	g := buildFiles(t, shop(t)...)
	for _, c := range []struct {
		from     string
		relation graph.Relation
		to       string
	}{
		{"Cart – the items", graph.Defines, "apply one coupon"},
		{"Coupon: A code", graph.Defines, "list every coupon"},
		{"Refund window: The time", graph.Defines, "A receipt must"},
		{"SKU: Identifier", graph.Defines, "MUST NOT exceed"},
		{"The clerk", graph.Refines, "original card"},
	} {
		if !slices.Contains(saying(t, g, c.from).Edges[c.relation], saying(t, g, c.to).ID) {
			t.Errorf("no link: %v", c)
		}
	}
	if got := append(g.Node("REQ-13").Edges[graph.References], g.Node("FR-2").Edges[graph.References]...); !slices.Equal(got, []string{"REQ-12", "glossary.md"}) {
		t.Errorf("references: %q", got)
	}
}

func TestConflicts(t *testing.T) {
	for text, want := range map[string]bool{
		"Logs must be kept for 30 days. Logs must be kept for 90 days.":                   true,
		"Logs must be kept for 1 day. Logs must be kept for 24 hours.":                    false,
		"The hub must store keys. The hub must not store keys.":                           true,
		"The hub stores keys. The hub never stores keys.":                                 true,
		"The hub must store keys. The vault must not store keys.":                         false,
		"The hub may store keys. The hub should not store keys.":                          false,
		"A name must be at least 3 bytes. A name must be at most 9 bytes.":                false,
		"A name must be at least 30 bytes. A name must be at most 9 bytes.":               true,
		"The format must be `json`. The format must be `xml`.":                            true,
		"The hub must support version 1. The hub must support version 2.":                 false,
		"Tier 1 must wait 5 seconds. Tier 2 must wait 9 seconds.":                         false,
		"The hub must wait 5 seconds if it is idle. The hub must wait 9 seconds if busy.": false,
	} {
		g, edges, diagnostics := build(t, text), 0, 0
		for _, n := range g.Nodes {
			edges, diagnostics = edges+len(n.Edges[graph.Conflicts]), diagnostics+len(n.Diagnostics)
		}
		if len(readings(g)) != 2 || (edges == 2) != want || diagnostics*2 != edges {
			t.Errorf("%q: %d edges and %d diagnostics, want a conflict: %v", text, edges, diagnostics, want)
		}
	}
}

func TestDifferentStatementsAreNotMerged(t *testing.T) {
	for _, text := range []string{
		"It must be unique.\n\n# B\n\nIt must be unique.", "# a\n- MUST be set\n# b\n- MUST be set",
		"Size must be < 5. Size must be > 5.", "Size must be -5. Size must be 5.", "Size must be 5 MB. Size must be 5 Mb.", "Hubs must send `Key`. Hubs must send `key`.",
	} {
		if got := readings(build(t, text)); len(got) != 2 {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestEncodingsAndOrderChangeOnlyBytes(t *testing.T) {
	const sentence = "Größe 😀 must be\nsmall."
	inUTF16 := func(text string) (data []byte) {
		for _, unit := range utf16.Encode([]rune(text)) {
			data = binary.LittleEndian.AppendUint16(data, unit)
		}
		return data
	}
	files := append(shop(t), spec.File{Name: "z.md", Data: []byte("# É\n\nSo 😀 there. " + sentence + "\n")})
	want := buildFiles(t, files...).Revision
	for name, c := range map[string]struct {
		mark   string
		encode func(string) []byte
	}{
		"BOM":    {"\ufeff", func(s string) []byte { return []byte(s) }},
		"CRLF":   {"", func(s string) []byte { return []byte(strings.ReplaceAll(s, "\n", "\r\n")) }},
		"CR":     {"", func(s string) []byte { return []byte(strings.ReplaceAll(s, "\n", "\r")) }},
		"UTF-16": {"\ufeff", inUTF16},
	} {
		var other []spec.File
		for _, f := range slices.Backward(files) {
			other = append(other, spec.File{Name: f.Name, Data: c.encode(c.mark + string(f.Data))})
		}
		g := buildFiles(t, other...)
		at := saying(t, g, "Größe").Sources[0]
		if got := other[0].Data[at.Bytes[0]:at.Bytes[1]]; g.Revision != want || at.Line != 3 || !slices.Equal(got, c.encode(sentence)) {
			t.Errorf("%s: revision %s, want %s; line %d holds %q", name, g.Revision, want, at.Line, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, files := range map[schemas.Code][]spec.File{
		schemas.CodeNotUnicode: {{Name: "a.md", Data: []byte("caf\xe9")}},
		schemas.CodeBadSource:  {{Name: "a.md"}, {Name: "a.md"}},
	} {
		if _, _, err := spec.Build(t.Context(), files, spec.Options{}); schemas.CodeOf(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRevise(t *testing.T) {
	files := []spec.File{{Name: "doc.md", Data: []byte("# H\n\nHubs MUST sign. Hubs store keys.")}}
	var asked []spec.Sentence
	g, _, err := spec.Build(t.Context(), files, spec.Options{Revise: func(_ context.Context, sentences []spec.Sentence) ([]spec.Revision, error) {
		asked = sentences
		return []spec.Revision{{Kind: graph.Invariant, Statement: "Hubs always store keys."}}, nil
	}})
	if err != nil || !slices.Equal(asked, []spec.Sentence{{"Hubs store keys.", "H", graph.Requirement, "must"}}) {
		t.Fatalf("asked %v, error %v", asked, err)
	}
	if n := saying(t, g, "always"); n.Kind != graph.Invariant || !slices.Equal(ids(g), ids(buildFiles(t, files...))) {
		t.Errorf("revised node %+v among %q", n, ids(g))
	}
	failure := errors.New("failed")
	if _, _, err := spec.Build(t.Context(), files, spec.Options{Revise: func(context.Context, []spec.Sentence) ([]spec.Revision, error) { return nil, failure }}); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func FuzzBuild(f *testing.F) {
	for _, file := range shop(f) {
		f.Add(file.Data)
	}
	for _, text := range []string{"# R-1\n# R-1\nR-1: a must b and must c", "<p><code>a</code> MUST <!-- b", "a must:\n- b must:\n  - c\n-\n", "|a|\n|-|\n|b|c MUST d|", "t\n: d\n\n1) a 2) b", "*a* <http://b> `` ` `` &amp; \"c MUST d e\""} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g, coverage, err := spec.Build(t.Context(), []spec.File{{Name: "doc.md", Data: data}}, spec.Options{})
		if schemas.CodeOf(err) == schemas.CodeNotUnicode {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if err := checkWhole(g, coverage, len(data)); err != nil {
			t.Fatal(err)
		}
	})
}

// checkWhole checks what holds for any text: links and sources lead somewhere, and coverage accounts for everything.
func checkWhole(g *graph.Graph, coverage spec.Coverage, size int) error {
	covered := map[string]bool{}
	for _, clause := range coverage.Clauses {
		for _, o := range clause.Outcomes {
			if (len(o.Nodes) == 0) == (o.Reason == "") {
				return fmt.Errorf("an outcome needs either nodes or a reason: %+v", o)
			}
			for _, id := range o.Nodes {
				if covered[id] = true; g.Node(id) == nil {
					return fmt.Errorf("coverage names %q", id)
				}
			}
		}
	}
	for _, n := range g.Nodes {
		if n.Kind != graph.Section && (!covered[n.ID] || n.Statement == "" || g.Node(n.Parent) == nil) {
			return fmt.Errorf("a stray node: %+v", n)
		}
		for _, at := range n.Sources {
			if at.Bytes[0] < 0 || at.Bytes[0] > at.Bytes[1] || at.Bytes[1] > size {
				return fmt.Errorf("a source outside the file: %+v", n)
			}
		}
		for _, targets := range n.Edges {
			if slices.ContainsFunc(targets, func(id string) bool { return id == n.ID || g.Node(id) == nil }) {
				return fmt.Errorf("a link to itself or nowhere: %+v", n)
			}
		}
	}
	return nil
}
