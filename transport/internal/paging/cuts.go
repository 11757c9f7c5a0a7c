package paging

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/internal/splice"
)

// cut is a place where one page may end and the next begin. Each page of JSON is
// made whole again, so cutting {"n":3,"rows":[a,b,c]} before b gives
//
//	{"n":3,"rows":[a]}    and    {"rows":[b,c]}
//
// with the closing `]}`, the opening `{"rows":[` and the place "/rows/1".
type cut struct {
	// end is where the earlier page ends and start where the later begins. A comma may lie between.
	end, start       int
	closing, opening []byte
	place            string
}

// slice returns the text between two cuts.
func slice(text []byte, from, to cut) []byte {
	return slices.Concat(from.opening, text[from.start:to.end], to.closing)
}

// deepestCut bounds the work on nesting that no real result has.
const deepestCut = 64

// cutter lists the cuts of a minified value. It goes into a value only if that is too large for a page.
type cutter struct {
	view []byte
	// grain is about how many bytes lie between two cuts.
	grain int
	fits  func(value []byte) bool
	cuts  []cut
}

// within describes the containers around a value.
type within struct {
	opening, closing []byte
	pointer          jsontext.Pointer
}

func jsonCuts(view []byte, grain int, fits func([]byte) bool) []cut {
	c := cutter{view: view, grain: grain, fits: fits, cuts: []cut{{}}}
	c.divide(0, len(view), within{})
	return append(c.cuts, cut{end: len(view)})
}

func (c *cutter) divide(start, end int, outer within) {
	switch first := c.view[start]; {
	case len(outer.closing) > deepestCut:
	case first == '"':
		c.divideString(start, end, outer)
	case first == '[' || first == '{':
		c.divideContainer(start, end, outer)
	}
}

func (c *cutter) divideContainer(start, end int, outer within) {
	opening := append(slices.Clip(outer.opening), c.view[start])
	closing := slices.Concat(c.view[end-1:end], outer.closing)
	decoder := splice.NewDecoder(c.view[start:end])
	_, _ = decoder.ReadToken()
	for index, itemStart := 0, start+1; itemStart < end-1; index++ {
		var name []byte
		if c.view[start] == '{' {
			name, _ = decoder.ReadValue()
			name = c.view[itemStart : itemStart+len(name)]
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return
		}
		itemEnd := start + int(decoder.InputOffset())
		valueStart := itemEnd - len(value)
		pointer := func() jsontext.Pointer {
			if name == nil {
				return outer.pointer.AppendToken(strconv.Itoa(index))
			}
			return outer.pointer.AppendToken(string(splice.Unquote(name)))
		}
		if index > 0 && itemEnd-c.cuts[len(c.cuts)-1].start > c.grain {
			c.cuts = append(c.cuts, cut{end: itemStart - 1, start: itemStart, closing: closing, opening: opening, place: quotePointer(pointer())})
		}
		if len(value) > c.grain {
			inner := within{opening: slices.Concat(opening, c.view[itemStart:valueStart]), closing: closing, pointer: pointer()}
			if !c.fits(slices.Concat(inner.opening, c.view[valueStart:itemEnd], closing)) {
				c.divide(valueStart, itemEnd, inner)
			}
		}
		itemStart = itemEnd + 1
	}
}

func quotePointer(pointer jsontext.Pointer) string { return string(splice.Quote([]byte(pointer))) }

func (c *cutter) divideString(start, end int, outer within) {
	opening, closing := append(slices.Clip(outer.opening), '"'), slices.Concat([]byte(`"`), outer.closing)
	place := "inside the string at " + quotePointer(outer.pointer)
	lastCut, lastLineEnd := start+1, 0
	for at := start + 1; at < end-1; {
		if at-lastCut >= c.grain*longestLine || at-lastCut >= c.grain && lastLineEnd > lastCut {
			if lastLineEnd > lastCut {
				at = lastLineEnd
			}
			c.cuts = append(c.cuts, cut{end: at, start: at, closing: closing, opening: opening, place: place})
			lastCut = at
		}
		_, size := utf8.DecodeRune(c.view[at:])
		switch {
		case c.view[at] != '\\':
		case c.view[at+1] == 'u':
			size = len(`\u0000`)
		case c.view[at+1] == 'n':
			size, lastLineEnd = 2, at+2
		default:
			size = 2
		}
		at += size
	}
}

// longestLine is the length, in grains, from which a line is cut in its middle.
const longestLine = 8

// textCuts cuts between lines where it can, and otherwise between characters.
func textCuts(text []byte, grain int) []cut {
	cuts, line := []cut{{}}, 1
	for at := 0; len(text)-at > grain; {
		window := text[at:min(at+grain*longestLine, len(text))]
		length := bytes.LastIndexByte(window[:grain], '\n') + 1
		if length == 0 {
			length = bytes.IndexByte(window, '\n') + 1
		}
		inside := ""
		if length == 0 {
			length, inside = len(window), "inside "
		}
		if at+length == len(text) {
			break
		}
		for back := 1; back < utf8.UTFMax && length > 1 && !utf8.RuneStart(text[at+length]); back++ {
			length--
		}
		line += bytes.Count(window[:length], []byte("\n"))
		at += length
		cuts = append(cuts, cut{end: at, start: at, place: fmt.Sprintf("%sline %d", inside, line)})
	}
	return append(cuts, cut{end: len(text)})
}
