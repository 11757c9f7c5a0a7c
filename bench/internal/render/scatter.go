package render

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/bench/internal/result"
)

const (
	scatterWidth, scatterHeight = 420, 310
	plotLeft, plotRight         = 48, 404
	plotTop, plotBottom         = 36, 266
)

// scatter plots size against speed, both on logarithmic scales.
type scatter struct {
	title, unit string
	points      []point
	// beyond names the points that are left off.
	beyond []string
}

type point struct {
	name        string
	speed, size float64
}

// scatters leaves out outside encoders, whose speed is mostly that of starting a process.
func (d document) scatters() (all []scatter) {
	for _, group := range []result.Group{result.Text, result.Binary} {
		name, unit := "Text", "tokens / minified JSON's"
		if group == result.Binary {
			name, unit = "Binary", "bytes / the file's"
		}
		encode, decode := scatter{title: name + ", encoding", unit: unit}, scatter{title: name + ", decoding", unit: unit}
		for _, form := range d.In(group) {
			total := d.All.Forms[form.Name]
			size := total.ByteRatio
			if group == result.Text {
				size = total.TokenRatios[d.tokenizer()]
			}
			if size > 0 && total.EncodeSpeed > 0 && total.DecodeSpeed > 0 {
				encode.points = append(encode.points, point{label(form), total.EncodeSpeed, size})
				decode.points = append(decode.points, point{label(form), total.DecodeSpeed, size})
			}
		}
		if encode.points != nil {
			all = append(all, encode.closeUp(group), decode.closeUp(group))
		}
	}
	return all
}

// closeUp leaves off binary forms that do not compress, beside which the rest would be one blot.
func (s scatter) closeUp(group result.Group) scatter {
	if group != result.Binary {
		return s
	}
	ours := s.points[0].size
	s.points = slices.DeleteFunc(s.points, func(p point) bool {
		isBeyond := p.size > 3*ours
		if isBeyond {
			s.beyond = append(s.beyond, fmt.Sprintf("%s %.2f", p.name, p.size))
		}
		return isBeyond
	})
	return s
}

func (s scatter) describe() string {
	var parts []string
	for _, p := range s.points {
		parts = append(parts, fmt.Sprintf("%s %s at %s MB/s", p.name, ratio(p.size), speed(p.speed)))
	}
	return s.title + ": " + strings.Join(parts, ", ") + "."
}

// scale maps values from low to high onto coordinates.
type scale struct{ low, high, from, to float64 }

func newScale(values []float64, from, to float64) scale {
	low, high := slices.Min(values), slices.Max(values)
	room := max(math.Pow(high/low, 0.12), 1.2)
	return scale{low / room, high * room, from, to}
}

func (s scale) at(value float64) int {
	return int(math.Round(s.from + (s.to-s.from)*math.Log(value/s.low)/math.Log(s.high/s.low)))
}

func (s scale) ticks() (ticks []float64) {
	steps := []float64{1, 2, 5}
	if span := s.high / s.low; span > 300 {
		steps = steps[:1]
	} else if span < 8 {
		steps = []float64{1, 1.5, 2, 3, 4, 6, 8}
	}
	for exponent := int(math.Floor(math.Log10(s.low))); math.Pow10(exponent) <= s.high; exponent++ {
		for _, step := range steps {
			if tick := step * math.Pow10(exponent); s.low <= tick && tick <= s.high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

func (s scatter) draw(m *markup) {
	var speeds, sizes []float64
	for _, p := range s.points {
		speeds, sizes = append(speeds, p.speed), append(sizes, p.size)
	}
	x, y := newScale(speeds, plotLeft, plotRight), newScale(sizes, plotBottom, plotTop)
	m.add(`<text class="heading" x="8" y="20">%s <tspan class="faint">%s</tspan></text>`, s.title, s.unit)
	for _, tick := range x.ticks() {
		m.add(`<path class="grid" d="M%d %dV%d"/>`, x.at(tick), plotTop, plotBottom)
		m.add(`<text class="faint" x="%d" y="%d" text-anchor="middle">%s</text>`, x.at(tick), plotBottom+17, strconv.FormatFloat(tick, 'f', -1, 32))
	}
	for _, tick := range y.ticks() {
		m.add(`<path class="grid" d="M%d %dH%d"/>`, plotLeft, y.at(tick), plotRight)
		m.add(`<text class="faint" x="%d" y="%d" text-anchor="end">%s</text>`, plotLeft-6, y.at(tick)+4, strconv.FormatFloat(tick, 'f', -1, 32))
	}
	m.add(`<text class="faint" x="%d" y="%d" text-anchor="end">MB/s</text>`, plotRight, plotBottom+36)
	if s.beyond != nil {
		m.add(`<text class="faint" x="8" y="%d">Above: %s</text>`, plotBottom+36, shorten(strings.Join(s.beyond, ", "), 44))
	}

	var taken []image.Rectangle
	for _, p := range s.points {
		taken = append(taken, image.Rect(-6, -6, 6, 6).Add(image.Pt(x.at(p.speed), y.at(p.size))))
	}
	for _, p := range s.points {
		dot := image.Pt(x.at(p.speed), y.at(p.size))
		box, isNear := place(dot, 15*utf8.RuneCountInString(p.name)/2, taken)
		taken = append(taken, box)
		m.add(`<g class="%s"><title>%s: %s at %s MB/s</title>`, tone(p.name), p.name, ratio(p.size), speed(p.speed))
		if !isNear {
			m.add(`<path class="leader" d="M%d %dL%d %d"/>`, dot.X, dot.Y, min(max(dot.X, box.Min.X), box.Max.X), min(max(dot.Y, box.Min.Y), box.Max.Y))
		}
		// The width is a guess, so a label hangs from the end that is next to its dot.
		anchor, at := "middle", (box.Min.X+box.Max.X)/2
		if box.Min.X > dot.X {
			anchor, at = "start", box.Min.X
		} else if box.Max.X < dot.X {
			anchor, at = "end", box.Max.X
		}
		m.add(`<circle cx="%d" cy="%d" r="5"/><text x="%d" y="%d" text-anchor="%s">%s</text></g>`, dot.X, dot.Y, at, box.Max.Y-3, anchor, p.name)
	}
}

// place finds the nearest free room for a dot's label.
func place(dot image.Point, width int, taken []image.Rectangle) (box image.Rectangle, isNear bool) {
	const height, nearest = 14, 8
	plot := image.Rect(plotLeft, plotTop-8, scatterWidth-4, plotBottom)
	at := func(x, y int) image.Rectangle { return image.Rect(x, y, x+width, y+height).Add(dot) }
	for gap := nearest; gap < 100; gap += 9 {
		right, left, above, below := gap, -gap-width, -gap-height, gap
		for _, box := range []image.Rectangle{
			at(right, -height/2), at(left, -height/2), at(-width/2, above), at(-width/2, below),
			at(right, above), at(right, below), at(left, above), at(left, below),
		} {
			if box.In(plot) && !slices.ContainsFunc(taken, box.Overlaps) {
				return box, gap == nearest
			}
		}
	}
	return at(nearest, -height/2), true
}
