package render

import (
	"bytes"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/pith/pith/bench/internal/result"
)

// reportNaming puts a name wherever users' text can appear.
func reportNaming(name string) *result.Report {
	cost := func(bytes, tokens int) result.Cost {
		return result.Cost{Bytes: bytes, Tokens: map[string]int{name: tokens}, EncodeSeconds: 2e-4, DecodeSeconds: 2e-5}
	}
	sum := strings.Repeat("ab", 32)
	r := &result.Report{
		Tokenizers: []result.Tokenizer{{Name: name, Fingerprint: sum}},
		Hardware:   result.Hardware{CPU: name},
		Forms: []result.Form{
			{Name: result.PithText, Group: result.Text}, {Name: result.JSON, Group: result.Text},
			{Name: name, Group: result.Text, Check: result.Unchecked, Command: []string{name}},
		},
		Sets: []result.Set{{Name: name + "/", Files: []result.File{
			{Name: "a.json", SHA256: sum, Bytes: 5000, Forms: map[string]result.Cost{result.JSON: cost(4000, 1000), result.PithText: cost(1000, 125), name: {Error: name}},
				Detached: result.Detached{IDs: 2, KeyBytes: 70, Tokens: map[string]int{name: 20}}},
			{Name: name, SHA256: sum, Bytes: 10, Forms: map[string]result.Cost{result.JSON: cost(10, 4), result.PithText: cost(10, 8), name: cost(9, 2)},
				Detached: result.Detached{Tokens: map[string]int{name: 8}}},
		}}},
		Skipped: []result.Skipped{{Path: name, Reason: name}},
	}
	r.Summarise()
	return r
}

func TestTable(t *testing.T) {
	text := string(Table(reportNaming("x"), false))
	for _, want := range []string{`
  file                  JSON  Pith  ratio  bytes   SHA-256
  a.json               1,000   125  0.125  5,000  abababab
  x                        4     8  2.000     10  abababab
  geometric mean of 2               0.500
`, `
  form           tokens  ratio  bytes  ratio  enc MB/s  dec MB/s
  Pith text         133  0.500  1,010  0.500      10.0       100
`, `
  x ‡                 -      -      -      -         -         -
`, `
  file  Pith  best  form   excess
  x/x      8     2   x ‡  +300.0%
`, `
  a.json                 2         70               20  0.020
  geometric mean of 2                                   0.200
`, "\nx failed on x/a.json: x\n", "not checked by replay"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s\nin %s", want, text)
		}
	}
}

func TestTableShowsNoControlCharacter(t *testing.T) {
	r := reportNaming("x")
	r.Sets[0].Name, r.Sets[0].Files[0].Name, r.Skipped[0] = "\x1b/", "\x1b", result.Skipped{Path: "\x1b", Reason: "\x1b"}
	r.Summarise()
	if text := Table(r, true); bytes.ContainsRune(text, 0x1b) {
		t.Errorf("got %q", text)
	}
}

func tagsIn(page []byte) map[string]int {
	tags := map[string]int{}
	for _, tag := range regexp.MustCompile(`<[^\s>]*|\s[\w-]+="`).FindAll(page, -1) {
		tags[string(tag)]++
	}
	return tags
}

func TestNamesStayText(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	formats := map[string]func(*result.Report) []byte{"html": HTML, "svg": SVG, "markdown": func(r *result.Report) []byte {
		var page bytes.Buffer
		if err := markdown.Convert(Markdown(r), &page); err != nil {
			t.Fatal(err)
		}
		return page.Bytes()
	}}
	for format, write := range formats {
		want := tagsIn(write(reportNaming("x")))
		for _, name := range []string{
			`<img src=x onerror=alert(1)>`, `a" onload="b`, `</style></svg>]]>&amp;`, "*a* _b_ `c` ~~d~~", `[a](b) ![c](d) a|b\|c`,
			"# a #", "- a", "1. a", "> a", "http://example.com www.example.com a@example.com", "%s%d",
		} {
			page := write(reportNaming(name))
			if got := tagsIn(page); !maps.Equal(got, want) {
				t.Errorf("%s: %q changes the tags from %v to %v", format, name, want, got)
			}
			if !strings.Contains(html.UnescapeString(string(page)), name) {
				t.Errorf("%s: %q is not shown", format, name)
			}
		}
	}
}

func TestChartIsWellFormedAndToScale(t *testing.T) {
	chart := SVG(reportNaming("<&>"))
	for decoder := xml.NewDecoder(bytes.NewReader(chart)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
	}
	var widths []string
	for _, found := range regexp.MustCompile(`width="([\d.]+)" height="18"`).FindAllSubmatch(chart, -1) {
		widths = append(widths, string(found[1]))
	}
	if want := []string{"80.0", "160.0", "0.0"}; !slices.Equal(widths, want) {
		t.Errorf("the bars are %v wide, want %v", widths, want)
	}
}

func TestPageLoadsNothing(t *testing.T) {
	if found := regexp.MustCompile(`<script|<link|src=|href="[^#]|url\(|@import|NaN|%!`).Find(HTML(reportNaming("x"))); found != nil {
		t.Errorf("the page has %s", found)
	}
}
