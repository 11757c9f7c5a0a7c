// Package source splits a view into its canonical form and its layout, and
// explains why input that is no view is refused.
package source

import (
	"bytes"
	"fmt"
	"sync"
	"unicode/utf8"

	"github.com/pith/pith/codec/internal/tree"
	"github.com/pith/pith/schemas"
)

// Layout is what turns the canonical form back into the view, spelled as
// docs/layout.md says.
type Layout struct {
	Rules string
	// Exceptions are separated by spaces.
	Exceptions []byte
}

// Source is a view that was read.
type Source struct {
	// View is the input, or its canonical form if layout was to be dropped.
	View   []byte
	Tree   *tree.Tree
	Layout Layout
}

// IsLarge reports whether a view is worth spreading over several cores.
func (s Source) IsLarge() bool { return len(s.View) >= 256<<10 }

// StartDigest returns a function that gives the view's digest, which for a large
// view is computed meanwhile. The view may change only after that function has returned.
func (s Source) StartDigest(binding schemas.Binding) func() schemas.Digest {
	digest := sync.OnceValue(func() schemas.Digest { return schemas.Sum(binding, s.View) })
	if s.IsLarge() {
		go digest()
	}
	return digest
}

// Read parses a view. The result aliases the view and the parser's memory.
func Read(parser *tree.Parser, view []byte, limits schemas.Limits, dropLayout bool) (Source, error) {
	text, mark, err := decodeText(view, limits)
	if err != nil {
		return Source{}, err
	}
	// Most views that programs pass around are canonical but for their last line end.
	values := bytes.TrimRight(text, " \t\r\n")
	if t := parser.Parse(values, limits.Depth); t != nil && len(text)-len(values) <= longestRuleGap {
		if dropLayout {
			return minified(t, text, limits)
		}
		r := defaultRules(t.Values)
		r.mark, r.gaps[atEnd] = mark, string(text[len(values):])
		return Source{View: view, Tree: t, Layout: Layout{Rules: r.spell(t.Values)}}, nil
	}

	m := minifier{text: text, mark: mark, maxDepth: limits.Depth}
	if err := m.run(); err != nil {
		return Source{}, err
	}
	t := parser.Parse(bytes.TrimSuffix(m.out, []byte("\n")), limits.Depth)
	if t == nil {
		return Source{}, errUnparsed
	}
	if dropLayout {
		return minified(t, m.out, limits)
	}
	r := inferRules(&m)
	return Source{View: view, Tree: t, Layout: Layout{r.spell(t.Values), findExceptions(&m, r)}}, nil
}

// ReadMinified is Read with the layout dropped, for a caller that keeps the view: it is in memory of its own.
func ReadMinified(parser *tree.Parser, view []byte, limits schemas.Limits) (Source, error) {
	if utf8.Valid(view) && checkSize(view, limits) == nil {
		if t := parser.Parse(view, limits.Depth); t != nil && t.Values == 1 {
			t.Text = bytes.Clone(view)
			return Source{View: t.Text, Tree: t}, nil
		}
	}
	own, err := Minify(view, limits)
	if err != nil {
		return Source{}, err
	}
	t := parser.Parse(bytes.TrimSuffix(own, []byte("\n")), limits.Depth)
	if t == nil {
		return Source{}, errUnparsed
	}
	return Source{View: own, Tree: t}, checkSize(own, limits)
}

var errUnparsed = schemas.Errorf(schemas.CodeSelfCheck, "the canonical form of the view does not parse")

// minified makes the canonical form the view. Text starts with the tree's text.
func minified(t *tree.Tree, text []byte, limits schemas.Limits) (Source, error) {
	view, n := t.Text, len(t.Text)
	if t.Values > 1 {
		if view = text[:min(n+1, len(text))]; view[len(view)-1] != '\n' {
			view = append(text[:n:n], '\n')
		}
	}
	return Source{View: view, Tree: t}, checkSize(view, limits)
}

// Minify returns the canonical form of a view in memory of its own.
func Minify(view []byte, limits schemas.Limits) ([]byte, error) {
	text, mark, err := decodeText(view, limits)
	if err != nil {
		return nil, err
	}
	m := minifier{text: text, mark: mark, maxDepth: limits.Depth}
	if err := m.run(); err != nil {
		return nil, err
	}
	return m.out, nil
}

func checkSize(view []byte, limits schemas.Limits) error {
	if len(view) > limits.ViewBytes {
		cause := fmt.Sprintf("the view has %d bytes and the limit is %d", len(view), limits.ViewBytes)
		return &schemas.Error{Code: schemas.CodeViewTooLarge, Cause: cause, Offset: limits.ViewBytes}
	}
	return nil
}

// errorAt places a refusal at an offset of the decoded text.
func errorAt(text []byte, mark byteOrderMark, at int, code schemas.Code, cause string) error {
	before := text[:at]
	return &schemas.Error{
		Code: code, Cause: cause,
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
		Offset: mark.encodedLen(before),
	}
}
