package source

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pith/pith/codec/internal/lex"
)

// A rule can name the ASCII characters and the two Unicode line separators.
const nameable = utf8.RuneSelf + 2

const lineSeparator = 0x2028

func nameIndex(r rune) (int, bool) {
	if r&^1 == lineSeparator {
		return utf8.RuneSelf + int(r&1), true
	}
	return int(r), r < utf8.RuneSelf
}

func named(index int) rune {
	if index >= utf8.RuneSelf {
		return lineSeparator + rune(index-utf8.RuneSelf)
	}
	return rune(index)
}

// escapeCensus counts the escapes of a view that are not canonical.
type escapeCensus struct {
	total, slashes, nonASCII int
	// upperLead is how many more have upper-case digits than lower-case ones.
	upperLead int
	byName    [nameable]int
}

func (c *escapeCensus) add(escape []byte, r rune) {
	c.total++
	if len(escape) == 2 {
		c.slashes++
		return
	}
	if index, ok := nameIndex(r); ok {
		c.byName[index]++
	}
	if r >= utf8.RuneSelf && !utf16.IsSurrogate(r) {
		c.nonASCII++
	}
	if bytes.ContainsAny(escape, "ABCDEF") {
		c.upperLead++
	} else if bytes.ContainsAny(escape, "abcdef") {
		c.upperLead--
	}
}

type escapeRules struct {
	ascii, html, slash, upper bool
	byName                    [nameable]bool
}

const htmlCharacters = "<>&\u2028\u2029"

// rules adopts each habit that holds for most of the characters it concerns.
func (c *escapeCensus) rules(canonical []byte) (e escapeRules) {
	if c.total == 0 {
		return e
	}
	uses := func(r rune) int { return bytes.Count(canonical, lex.AppendCanonical(nil, r)) }
	nonASCII := 0
	if c.nonASCII > 0 {
		for _, b := range canonical {
			if b >= 0xc0 {
				nonASCII++
			}
		}
	}
	e.ascii, e.upper = 2*c.nonASCII > nonASCII, c.upperLead > 0
	e.slash = c.slashes > 0 && 2*c.slashes > uses('/')
	for index, count := range c.byName {
		e.byName[index] = count > 0 && 2*count > uses(named(index)) && (index < utf8.RuneSelf || !e.ascii)
	}
	for _, r := range htmlCharacters {
		index, _ := nameIndex(r)
		if e.html = e.html || e.byName[index]; !e.byName[index] && uses(r) > 0 {
			e.html = false
			break
		}
	}
	if e.html {
		for _, r := range htmlCharacters {
			index, _ := nameIndex(r)
			e.byName[index] = true
		}
	}
	return e
}

func (e *escapeRules) appendWords(words []string) []string {
	var names []string
	for index, escaped := range e.byName {
		if escaped && (!e.html || !strings.ContainsRune(htmlCharacters, named(index))) {
			names = append(names, strconv.FormatInt(int64(named(index)), 16))
		}
	}
	for _, rule := range []struct {
		holds bool
		word  string
	}{{e.ascii, "ascii"}, {e.html, "html"}, {len(names) > 0, "escape:" + strings.Join(names, ".")}, {e.slash, "slash"}, {e.upper, "upper"}} {
		if rule.holds {
			words = append(words, rule.word)
		}
	}
	return words
}

// appendPredicted appends a character as the rules would spell it.
func (e *escapeRules) appendPredicted(out []byte, r rune) []byte {
	index, ok := nameIndex(r)
	switch {
	case ok && e.byName[index], e.ascii && r >= utf8.RuneSelf:
		return lex.AppendEscape(out, r, e.upper)
	case r == '/' && e.slash:
		return append(out, `\/`...)
	}
	start := len(out)
	if out = lex.AppendCanonical(out, r); len(out)-start == 6 {
		return lex.AppendEscape(out[:start], r, e.upper)
	}
	return out
}
