package spec

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec/internal/english"
	"github.com/pith/pith/graph/spec/internal/markdown"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

type document struct {
	name string
	// key starts the IDs of the document's nodes. It is the file's stem, unless another file has that stem too.
	key, stem, path string
	number          int
	text            []byte
	// lines holds the offset in text of each line, and inFile each offset of text in a UTF-16 file.
	lines  []int
	inFile []int32
	shift  int

	isFormal, isGlossary bool
	// title is the section of the only heading of the first level, if there is one.
	root, title *section
	anchors     map[string]*section
	repeats     map[string]int
	linksTo     map[int]bool
}

type section struct {
	id, title   string
	number      int
	level       int
	parent      *section
	document    *document
	source      graph.Position
	cue         english.Cue
	label       *label
	aliases     []string
	outcomes    []outcome
	status      string
	lines       []line
	diagnostics []graph.Diagnostic
}

// bare returns a file's name as IDs have it.
func bare(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsPrint(r) || strings.ContainsRune(",#:", r) {
			return '-'
		}
		return r
	}, strings.TrimSuffix(name, path.Ext(name)))
}

// documentKeys names each file by its stem, so that it has the same IDs alone and in a folder. Files that
// share a stem all take their paths, so that adding one cannot hand it the IDs of another.
func documentKeys(files []File) []string {
	keys, holders := make([]string, len(files)), map[string]int{}
	for i, file := range files {
		keys[i] = bare(path.Base(file.Name))
		holders[keys[i]]++
	}
	for i, file := range files {
		if holders[keys[i]] > 1 {
			keys[i] = bare(path.Dir(file.Name)+"/.") + keys[i]
		}
	}
	clear(holders)
	for _, key := range keys {
		holders[key]++
	}
	for i, file := range files {
		if holders[keys[i]] > 1 {
			keys[i] += "~" + digits(file.Name, shortHash)
		}
	}
	return keys
}

func newDocument(file File, key string) (*document, error) {
	text, err := input.Text(file.Data)
	if err != nil {
		return nil, err
	}
	if zero := bytes.IndexByte(text, 0); zero >= 0 && bytes.Count(text, []byte{0}) > len(text)/8 {
		return nil, &schemas.Error{
			Code: schemas.CodeNotUnicode, Offset: zero,
			Cause: "the file is full of zero bytes, as UTF-16 without a byte order mark is; save it as UTF-8",
		}
	}
	d := &document{
		name: file.Name, key: key, stem: bare(path.Base(file.Name)), path: bare(file.Name), text: text, lines: []int{0},
		anchors: map[string]*section{}, repeats: map[string]int{}, linksTo: map[int]bool{},
	}
	if d.shift = len(file.Data) - len(text); len(file.Data) > 0 && file.Data[0] >= 0xfe {
		d.inFile = make([]int32, 0, len(text)+1)
		at := int32(2)
		for _, r := range string(text) {
			for range utf8.RuneLen(r) {
				d.inFile = append(d.inFile, at)
			}
			if at += 2; r > 0xffff {
				at += 2
			}
		}
		d.inFile = append(d.inFile, at)
	}
	isCopy := false
	for i, c := range text {
		if c == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
			// The parser does not know a lone carriage return as a line end.
			if !isCopy {
				d.text, isCopy = bytes.Clone(text), true
			}
			d.text[i], c = '\n', '\n'
		}
		if c == '\n' {
			d.lines = append(d.lines, i+1)
		}
	}
	d.isFormal = isFormal(d.text)
	return d, nil
}

// isFormal reports whether a document marks its rules with capitals: it says so, or it mostly does so.
func isFormal(text []byte) bool {
	count := func(words ...string) (n int) {
		for _, word := range words {
			n += bytes.Count(text, []byte(word))
		}
		return n
	}
	const many = 10
	upper := count("MUST", "SHALL", "SHOULD")
	return upper >= 3 && count("2119", "BCP 14") > 0 || upper >= many && upper > count("must", "shall")
}

func (d *document) line(offset int) int {
	line, _ := slices.BinarySearch(d.lines, offset+1)
	return line
}

func (d *document) position(t *markdown.Text, start, end int) graph.Position {
	span := t.Range(d.text, start, end)
	p := graph.Position{File: d.name, Line: d.line(span[0]), Bytes: [2]int{span[0] + d.shift, span[1] + d.shift}}
	if d.inFile != nil {
		p.Bytes = [2]int{int(d.inFile[span[0]]), int(d.inFile[span[1]])}
	}
	return p
}

// slug returns the anchor that GitHub gives a heading.
func slug(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', r == '_', unicode.IsLetter(r), unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

func (b *builder) addSection(s *section) *section {
	s.id, s.number = b.claim(s.id), len(b.sections)
	if d := s.document; d.key != d.stem {
		s.aliases = append(s.aliases, d.stem+s.id[len(d.key):])
	}
	b.sections = append(b.sections, s)
	return s
}

// openSection starts the section of a heading that follows another section.
func (b *builder) openSection(after *section, heading *markdown.Block) *section {
	d, parent := after.document, after
	for parent.level >= heading.Level {
		parent = parent.parent
	}
	title, anchor := heading.Plain, ""
	if before, custom, ok := strings.Cut(title, " {#"); ok && strings.HasSuffix(custom, "}") {
		title, anchor = before, strings.TrimSuffix(custom, "}")
	}
	// A section's number is left out of its ID, since it changes when another is put before it.
	name := slug(title)
	if number, rest, ok := strings.Cut(title, " "); ok && strings.Trim(number, "0123456789.") == "" {
		name = slug(rest)
	}
	if len(name) > longestName {
		name = strings.ToValidUTF8(name[:longestName/2], "") + "-" + digits(name, shortHash)
	}
	id := d.key + ".md#" + name
	if _, above, ok := strings.Cut(parent.id, "#"); b.taken[id] && ok {
		id = d.key + ".md#" + above[strings.LastIndexByte(above, '/')+1:] + "/" + name
	}
	if d.repeats[id]++; d.repeats[id] > 1 {
		id += "~" + strconv.Itoa(d.repeats[id])
	}
	s := b.addSection(&section{
		id: id, title: title, level: heading.Level, parent: parent, document: d, status: statusUnder(title, parent.status),
		source: d.position(&heading.Text, 0, len(heading.Plain)),
	})
	if anchor == "" {
		anchor = slug(title)
		if d.repeats["#"+anchor]++; d.repeats["#"+anchor] > 1 {
			anchor += "-" + strconv.Itoa(d.repeats["#"+anchor]-1)
		}
	}
	d.anchors[strings.ToLower(anchor)] = s
	return s
}
