// Package codec turns a JSON view into a projection.
//
// Encoding is exact and deterministic: package replay gives back the very bytes
// of the view, and one release always writes the same projection for the same
// view and options. No vocabulary is loaded; token costs are estimated.
package codec

import (
	"sync"
	"unicode/utf8"

	"github.com/pith/pith/codec/internal/binary"
	"github.com/pith/pith/codec/internal/source"
	"github.com/pith/pith/codec/internal/spx"
	"github.com/pith/pith/codec/internal/text"
	"github.com/pith/pith/codec/internal/tree"
	"github.com/pith/pith/schemas"
)

// Options says how to encode. The zero value gives a text with a legend and an empty binding.
type Options struct {
	// Encoding is [schemas.Text] if empty.
	Encoding schemas.Encoding
	Binding  schemas.Binding
	Limits   schemas.Limits
	// Minify makes the result of [Minify] the view, so no layout is recorded.
	Minify bool
	// NoLegend leaves the legend out of a text, for callers who show the model [schemas.Legend] once.
	NoLegend bool
	// Base, if not nil, is an earlier view that the reader has. The result is then a
	// delta, which replays only with those very bytes. It needs [schemas.Binary].
	Base []byte
	// MaxVersion is the newest version of the encoding that the reader knows, or 0 for
	// no bound. Within it, the lowest version that can say what is needed is written.
	MaxVersion int
	// Dictionary, if not nil, serves a binary frame of a small view, which then replays only with it.
	// A view that it does not help is written without it.
	Dictionary *schemas.Dictionary
	// Quick makes a large binary frame a few percent larger, in about half the time and on one core.
	Quick bool
}

// workspace is the memory that one call works in.
type workspace struct {
	parser tree.Parser
	text   text.Encoder
	binary binary.Encoder
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// The memory for larger views is not kept for the next call.
const largestPooledView = 8 << 20

// Encode returns the projection of a view: one JSON value or a sequence of them,
// in UTF-8 or in UTF-16 with a byte order mark. Errors are of type
// [*schemas.Error]. Encode is safe for concurrent use.
func Encode(view []byte, opts Options) ([]byte, error) {
	if opts.Base != nil && opts.Encoding != schemas.Binary {
		return nil, schemas.Errorf(schemas.CodeUnknownEncoding, "only the binary encoding has deltas")
	}
	if spx.Writes(opts.Encoding) {
		return encodeSemaprax(view, opts)
	}
	if opts.Encoding != "" && opts.Encoding != schemas.Text && opts.Encoding != schemas.Binary {
		return nil, schemas.Errorf(schemas.CodeUnknownEncoding, "there is no encoding %q", opts.Encoding)
	}
	w := workspaces.Get().(*workspace)
	defer w.release(view)
	src, err := w.read(view, opts)
	if err != nil {
		return nil, err
	}
	if opts.Encoding == schemas.Binary {
		return w.binary.Encode(src, binary.Options{
			Binding: opts.Binding, Base: opts.Base, Dictionary: opts.Dictionary,
			IsVersion1: opts.MaxVersion == schemas.FirstVersion, IsQuick: opts.Quick,
		})
	}
	return w.text.Encode(src, opts.forText()), nil
}

func (o Options) forText() text.Options {
	return text.Options{Binding: o.Binding, NoLegend: o.NoLegend, IsVersion1: o.MaxVersion == schemas.FirstVersion}
}

// read checks the binding and parses the view. The result lives in w.
func (w *workspace) read(view []byte, opts Options) (source.Source, error) {
	limits := opts.Limits.Effective()
	if err := checkBinding(opts.Binding, limits); err != nil {
		return source.Source{}, err
	}
	src, err := source.Read(&w.parser, view, limits, opts.Minify)
	if len(view) > largestPooledView {
		w.parser.Trim()
	}
	return src, err
}

func (w *workspace) release(view []byte) {
	if len(view) <= largestPooledView {
		workspaces.Put(w)
	}
}

// Minify returns the canonical form of a view: UTF-8 with no whitespace and the
// shortest escapes, and with key order, duplicate keys and number spelling
// intact. Each value of a sequence is followed by a line feed.
func Minify(view []byte, limits schemas.Limits) ([]byte, error) {
	return source.Minify(view, limits.Effective())
}

func checkBinding(binding schemas.Binding, limits schemas.Limits) error {
	for _, field := range [...][2]string{{"profile", binding.Profile}, {"root", binding.Root}, {"revision", binding.Revision}} {
		name, value := field[0], field[1]
		if len(value) > limits.FieldBytes {
			return schemas.Errorf(schemas.CodeFieldTooLong, "the %s has %d bytes and the limit is %d", name, len(value), limits.FieldBytes)
		}
		if !utf8.ValidString(value) {
			return schemas.Errorf(schemas.CodeBadBinding, "the %s is not UTF-8", name)
		}
	}
	return nil
}
