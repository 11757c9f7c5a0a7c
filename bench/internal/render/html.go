package render

import (
	_ "embed" // for the style sheets
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/internal/table"
)

var (
	//go:embed page.css
	pageStyle string
	//go:embed chart.css
	chartStyle string
)

// markup builds HTML and SVG. It stands in for html/template, which would slow
// the start of every command.
type markup struct{ strings.Builder }

// add escapes every argument that is a string, so only the format can hold tags.
func (m *markup) add(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(text)
		}
	}
	fmt.Fprintf(m, format+"\n", args...)
}

// HTML writes a full report as one page that loads nothing and runs nothing.
func HTML(r *result.Report) []byte {
	d, m := document{r, true}, &markup{}
	m.add(`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Pith benchmark</title>`)
	m.WriteString("<style>\n" + chartStyle + pageStyle + "</style></head>\n")
	m.add(`<body><main><h1>Pith benchmark</h1><p class="note">%s, %s bytes · %s</p>`, plural(d.All.Files, "file"), count(d.All.Bytes), d.machine())
	d.headline(m)
	sections := d.sections()
	m.add(`<nav>`)
	for i, s := range sections {
		m.add(`<a href="#s%d">%s</a>`, i, shorten(s.title, 40))
	}
	m.add(`</nav>`)

	m.add(`<h2>Tokens by peer</h2><p class="note">%s</p><div class="charts bars">`, d.tokenCaption())
	panels := d.tokenPanels()
	for _, p := range panels {
		m.add(`<svg viewBox="0 0 %d %d" role="img" aria-label="%s">`, panelWidth, p.height(), p.describe())
		p.draw(m, longestBar(panels))
		m.add(`</svg>`)
	}
	m.add(`</div><h2>Size against speed</h2><p class="note">All files, on one core, on logarithmic scales. Lower right is better.</p><div class="charts pairs">`)
	for _, s := range d.scatters() {
		m.add(`<svg viewBox="0 0 %d %d" role="img" aria-label="%s">`, scatterWidth, scatterHeight, s.describe())
		s.draw(m)
		m.add(`</svg>`)
	}
	m.add(`</div>`)

	for i, s := range sections {
		m.add(`<h2 id="s%d">%s</h2>`, i, s.title)
		for _, g := range s.grids {
			g.writeHTML(m)
		}
		for _, note := range s.notes {
			m.add(`<p class="note">%s</p>`, note)
		}
	}
	m.add(`</main></body></html>`)
	return []byte(m.String())
}

func (d document) headline(m *markup) {
	tile := func(figure, meaning string) { m.add(`<div><b>%s</b>%s</div>`, figure, meaning) }
	percent := func(r float64) string { return fmt.Sprintf("%g%%", math.Round(1000*r)/10) }
	losses := func(tokenizer string) string {
		others := func(l result.Loss) bool { return l.Tokenizer != tokenizer }
		return table.Count(len(slices.DeleteFunc(slices.Clone(d.Losses), others))) + " of " + count(d.All.Files)
	}
	m.add(`<div class="tiles">`)
	tile(percent(d.All.Forms[result.PithText].TokenRatios[d.tokenizer()]), "of minified JSON's tokens, as Pith text")
	tile(losses(d.tokenizer()), "files take fewer tokens in another text form")
	if total, ok := d.All.Forms[result.PithBinary]; ok {
		tile(percent(total.ByteRatio), "of the files' bytes, as Pith binary")
		tile(losses(""), "files take fewer bytes in another binary form")
	}
	m.add(`</div>`)
}

func (g grid) writeHTML(m *markup) {
	if g.isDetail {
		m.add(`<details><summary>%s</summary>`, g.caption)
		defer m.add(`</details>`)
	} else if g.caption != "" {
		m.add(`<h3>%s</h3>`, g.caption)
	}
	class := "figures"
	if g.isProse {
		class = "prose"
	}
	m.add(`<div class="scroll"><table class="%s"><thead><tr>`, class)
	for _, title := range g.rows[0] {
		m.add(`<th scope="col">%s</th>`, title)
	}
	m.add(`</tr></thead><tbody>`)
	for _, row := range g.rows[1:] {
		if isOurs(row[0]) || strings.HasPrefix(row[0], meanLabel) {
			m.add(`<tr class="key">`)
		} else {
			m.add(`<tr>`)
		}
		m.add(`<th scope="row">%s</th>`, row[0])
		for _, cell := range row[1:] {
			m.add(`<td>%s</td>`, cell)
		}
		m.add(`</tr>`)
	}
	m.add(`</tbody></table></div>`)
}

func isOurs(form string) bool { return form == result.PithText || form == result.PithBinary }
