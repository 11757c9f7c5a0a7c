package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/internal/table"
)

const (
	panelWidth = 320
	barsTop    = 34
	barPitch   = 26
	barsLeft   = 112
	barsWidth  = 160
	// With more sets than this, one panel shows all files.
	mostPanels = 6
)

// panel is the token ratios of one set, as bars.
type panel struct {
	title string
	files int
	bars  []bar
}

type bar struct {
	name  string
	ratio float64
}

func (d document) tokenCaption() string {
	return "Tokens relative to minified JSON (" + shorten(table.Name(d.tokenizer()), 24) + ", geometric mean). Shorter is better."
}

func (d document) tokenPanels() (panels []panel) {
	sets := d.Sets
	if len(sets) > mostPanels {
		sets = []result.Set{{Name: "all sets", Summary: d.All}}
	}
	for _, set := range sets {
		p := panel{title: table.Name(cmp.Or(strings.TrimSuffix(set.Name, "/"), "/")), files: set.Summary.Files}
		for _, form := range d.In(result.Text) {
			p.bars = append(p.bars, bar{form.Name, set.Summary.Forms[form.Name].TokenRatios[d.tokenizer()]})
		}
		// A form without a figure comes last.
		slices.SortStableFunc(p.bars, func(a, b bar) int { return cmp.Compare(cmp.Or(a.ratio, math.Inf(1)), cmp.Or(b.ratio, math.Inf(1))) })
		panels = append(panels, p)
	}
	return panels
}

func longestBar(panels []panel) (longest float64) {
	for _, p := range panels {
		for _, b := range p.bars {
			longest = max(longest, b.ratio)
		}
	}
	return longest
}

func (p panel) height() int { return barsTop + barPitch*len(p.bars) + 6 }

func (p panel) describe() string {
	var parts []string
	for _, b := range p.bars {
		parts = append(parts, b.name+" "+ratio(b.ratio))
	}
	return p.title + ": " + strings.Join(parts, ", ") + "."
}

func tone(form string) string {
	if isOurs(form) {
		return "ours"
	}
	return "peer"
}

func (p panel) draw(m *markup, longest float64) {
	m.add(`<text class="heading" x="8" y="20">%s <tspan class="faint">%s</tspan></text>`, shorten(p.title, 26), plural(p.files, "file"))
	for i, b := range p.bars {
		y, width, figure := barsTop+i*barPitch, barsWidth*b.ratio/longest, fmt.Sprintf("%.2f", b.ratio)
		if b.ratio == 0 {
			figure = "not measured"
		}
		m.add(`<g class="%s"><title>%s</title><text x="%d" y="%d" text-anchor="end">%s</text>`, tone(b.name), b.name, barsLeft-8, y+14, shorten(b.name, 14))
		m.add(`<rect x="%d" y="%d" width="%.1f" height="18" rx="3"/>`, barsLeft, y, width)
		m.add(`<text x="%.1f" y="%d">%s</text></g>`, barsLeft+width+6, y+14, figure)
	}
}

// SVG writes the chart of tokens by peer. It brings its own background, since
// an image cannot know the colour of the page around it.
func SVG(r *result.Report) []byte {
	const margin, top, perRow = 12, 40, 3
	d, m := document{r, true}, &markup{}
	panels := d.tokenPanels()
	var descriptions []string
	for _, p := range panels {
		descriptions = append(descriptions, p.describe())
	}
	width := 2*margin + max(panelWidth*min(len(panels), perRow), 600)
	height := top + margin + panels[0].height()*((len(panels)+perRow-1)/perRow)
	m.add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`, width, height)
	m.add(`<title>%s</title><desc>%s</desc>`, d.tokenCaption(), strings.Join(descriptions, " "))
	m.WriteString("<style>\n" + chartStyle + "</style>\n")
	m.add(`<rect class="card" x="0.5" y="0.5" width="%d" height="%d" rx="8"/>`, width-1, height-1)
	m.add(`<text class="faint" x="%d" y="28">%s</text>`, margin+8, d.tokenCaption())
	for i, p := range panels {
		m.add(`<g transform="translate(%d %d)">`, margin+i%perRow*panelWidth, top+i/perRow*p.height())
		p.draw(m, longestBar(panels))
		m.add(`</g>`)
	}
	m.add(`</svg>`)
	return []byte(m.String())
}
