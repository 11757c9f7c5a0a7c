// Package text expands text projections, as docs/text-format.md specifies.
//
// Expansion is one pass over the body, straight into the output. Declarations
// and entries are only skimmed beforehand. An entry or a default is expanded
// where it is first used, and later uses copy that span of the output.
//
// Methods take a position in the text and return the position after what they
// read. A refusal unwinds to [run] as a panic, which keeps error checks out
// of the inner loops.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pith/pith/replay/internal/grow"
	"github.com/pith/pith/replay/internal/layout"
	"github.com/pith/pith/schemas"
)

var partNames = [...]string{"header", "legend", "shapes", "entries", "body", "layout"}

// Result is an expanded projection whose size and digest are yet to be checked.
type Result struct {
	// View is no longer than Header.Size.
	View []byte
	// Header lacks its Digest, unless the text is sealed.
	Header schemas.Header
	// Digest is the half of the digest that the text shows.
	Digest [16]byte
	// KeyDigest is the whole digest that the key names, if the text is detached.
	KeyDigest schemas.Digest
	// lines counts the lines of each part before the body.
	lines         [4]int
	hasExceptions bool
	// IsSealed says that the text has a seal, which has been checked, in place of a header.
	IsSealed bool
	// IsQuote says that the view is words and not JSON.
	IsQuote bool
}

// span is a range of bytes in one of the decoder's buffers.
type span struct{ start, end uint32 }

func spanOf(start, end int) span { return span{uint32(start), uint32(end)} }

func (s span) of(buf []byte) []byte { return buf[s.start:s.end] }

func (s span) len() int { return int(s.end - s.start) }

type decoder struct {
	scratch
	version int
	// earlier is nil unless the text is sealed.
	earlier  *earlier
	end      int    // the length of the text in src
	out      []byte // the canonical form so far
	maxBytes int    // the bound on out
	maxDepth int
	promised int64 // the bytes of the view that the declared fields need
	deepest  int   // the deepest nesting since the current entry or default began
	chain    int   // how many string entries are being expanded
	longest  int   // the longest chain of entries in the current string entry
	// recent spares most uses of a shape the search by name.
	recent [256]struct {
		word  uint64 // the name's first 8 bytes
		index int
	}
}

// scratch is the memory that one expansion hands on to the next.
type scratch struct {
	src        []byte // the text, then padding
	canonical  []byte // backs out when a layout follows
	entries    []entry
	shapeIndex map[string]int // by name
	ids        []entry        // those of the key
	key        []byte         // the text of ids
	shapes     []shape
	fields     []field // those of all shapes
	template   []byte  // see [field]
	snippets   []byte  // canonical text of keys and of derived fields
	label      []byte  // the label of the field being declared
	sources    []source
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Expand reads a projection for which [Recognize] holds. Only a detached text uses the key.
func Expand(projection, key []byte, limits schemas.Limits) (result Result, err error) {
	err = run(projection, func(d *decoder) { result = d.projection(key, limits) })
	return result, err
}

// run lends read a decoder that has loaded the projection, and catches its refusal.
func run(projection []byte, read func(*decoder)) (err error) {
	plain, err := ToUTF8(projection)
	if err != nil {
		return err
	}
	if len(plain) > math.MaxInt32-padding {
		return &schemas.Error{Code: schemas.CodeViewTooLarge, Cause: "the projection is 2 GiB or more", Offset: schemas.NoOffset}
	}
	d := decoders.Get().(*decoder)
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *schemas.Error:
			if err = thrown; thrown.Offset != schemas.NoOffset {
				d.locate(thrown, projection, plain)
			}
		default:
			panic(thrown)
		}
		*d = decoder{scratch: d.scratch}
		decoders.Put(d)
	}()
	d.entries, d.shapes, d.fields, d.sources = d.entries[:0], d.shapes[:0], d.fields[:0], d.sources[:0]
	d.template, d.snippets, d.ids, d.key = d.template[:0], d.snippets[:0], d.ids[:0], d.key[:0]
	clear(d.shapeIndex)
	d.load(plain)
	read(d)
	return nil
}

func (d *decoder) projection(key []byte, limits schemas.Limits) (result Result) {
	if SealSize(d.src) > 0 {
		return d.alone(limits)
	}
	head, legend := d.header(limits)
	shapes := d.legend(legend)

	// The bound depends on whether there are exceptions. A body's last line can
	// start with the same word, but then it holds a closing bracket or quote.
	lastLine := bytes.LastIndexByte(d.src[:d.end], '\n') + 1
	for lastLine > 0 && d.skipFold(lastLine-1) == lastLine {
		lastLine = bytes.LastIndexByte(d.src[:lastLine-1], '\n') + 1
	}
	laidOut := head.laidOut || d.has(lastLine, "layout ") && !bytes.ContainsAny(d.src[lastLine:d.end], `)]}"$`)
	d.maxDepth, d.maxBytes = limits.Depth, head.Size
	if laidOut {
		d.maxBytes = int(min(2*int64(head.Size)+1, math.MaxInt-1024))
	}
	if head.Detached > 0 {
		result.KeyDigest = d.readKey(key, &head)
	}
	entries := d.declarations(shapes)
	body := d.skimEntries(entries)
	appendixEnd := d.appendix(body, head.bodySize)
	if d.out = d.canonical[:0]; !laidOut || cap(d.out) == 0 {
		d.out = grow.New(head.Size, d.end)
	}
	end := d.body(body, head.values)
	d.room(end, 0)
	exceptions := d.exceptions(d.afterBody(body, end, head.bodySize, appendixEnd))
	d.checkEntries(0)
	if head.bodySize == 0 {
		d.checkEntryOrder()
	}
	d.checkShapes(0)
	d.checkIDs()

	result.View, result.Header, result.Digest = d.out, head.Header, head.digest
	if laidOut || exceptions < d.end {
		d.canonical = d.out
		view, err := head.rules.Apply(d.out, strings.ReplaceAll(string(d.src[exceptions:d.end]), "\n", ""), head.Size, layout.Spare{})
		d.rethrow(err, exceptions)
		result.View = view
	}
	result.lines = d.countLines(legend, shapes, entries, body)
	result.hasExceptions = exceptions < d.end
	return result
}

// countLines counts the lines of the parts that end at these places.
func (d *decoder) countLines(ends ...int) (lines [4]int) {
	start := 0
	for i, end := range ends {
		lines[i] = bytes.Count(d.src[start:end], []byte("\n"))
		start = end
	}
	return lines
}

// body expands the view's one value, or its sequence of the given length.
func (d *decoder) body(p, values int) int {
	if values == 0 {
		return d.value(p, 0)
	}
	var end, count int
	switch open := d.skipBare(p); {
	case p >= d.end:
		d.unexpected(p, "the body")
	case d.src[open] != '[':
		d.fail(schemas.CodeCountMismatch, p, "the header declares %d values, but the body is not a list", values)
	case open == p:
		end, count = d.elements(open+1, 0, '\n')
	default:
		end, count = d.rows(d.shapeNamed(p, open), open+1, 0, '\n')
	}
	if count != values {
		d.fail(schemas.CodeCountMismatch, p, "the header declares %d values, but the body has %d", values, count)
	}
	return end
}

// exceptions reads what follows the body, and returns where the layout
// exceptions start. They run to the end of the text.
func (d *decoder) exceptions(p int) int {
	const opening = "\nlayout "
	start := d.end
	if rest := d.src[p:d.end]; string(rest) == opening || string(rest) == "\nlayout" {
		d.fail(schemas.CodeBadLayout, d.end, "the layout line has no exceptions")
	} else if d.has(p, opening) {
		start = p + len(opening)
		for p = d.lineEnd(start); d.skipFold(p) > p; {
			p = d.lineEnd(p + 1)
		}
	}
	if p < d.end {
		for d.src[p] == '\n' {
			p++
		}
		d.fail(schemas.CodeTrailingBytes, p, "text follows the end of the projection")
	}
	return start
}

// Parts yields the name and the text of each part of the projection that gave r.
func (r Result) Parts(projection []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		rest, _ := ToUTF8(projection) // Expand has checked it
		for i, name := range partNames {
			size := len(rest)
			if i < len(r.lines) {
				size = skipLines(rest, r.lines[i])
			} else if name == "body" && r.hasExceptions {
				size = bytes.LastIndex(rest, []byte("\nlayout ")) + 1
			}
			if !yield(name, rest[:size:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// put writes a span of buf.
func (d *decoder) put(p int, buf []byte, s span) {
	n, size := len(d.out), s.len()
	if size <= grow.Block && n+grow.Block <= min(cap(d.out), d.maxBytes) && int(s.start)+grow.Block <= cap(buf) {
		grow.CopyBlock((*[grow.Block]byte)(d.out[n:n+grow.Block]), (*[grow.Block]byte)(buf[s.start:int(s.start)+grow.Block]))
		d.out = d.out[:n+size]
		return
	}
	d.room(p, size)
	d.out = append(d.out, s.of(buf)...)
}

// room prepares out for n more bytes. Bytes that the text spells out can do
// without it, since the text's length bounds them.
func (d *decoder) room(p, n int) {
	if n > min(cap(d.out), d.maxBytes)-len(d.out) {
		d.grow(p, n)
	}
}

func (d *decoder) grow(p, n int) {
	if n > d.maxBytes-len(d.out) && d.earlier != nil {
		d.fail(schemas.CodeViewTooLarge, p, "the views of the conversation together pass the limit of %d bytes", d.maxBytes)
	}
	if n > d.maxBytes-len(d.out) {
		d.fail(schemas.CodeExpansion, p, "the view grows past the size that the header declares")
	}
	d.out = grow.For(d.out, n, d.maxBytes)
}

// reach notes that arrays and objects nest depth deep at p.
func (d *decoder) reach(p, depth int) {
	if depth > d.deepest {
		d.deepen(p, depth)
	}
}

func (d *decoder) deepen(p, depth int) {
	if depth > d.maxDepth {
		d.fail(schemas.CodeTooDeep, p, "arrays and objects nest deeper than the limit of %d", d.maxDepth)
	}
	d.deepest = depth
}

func (d *decoder) fail(code schemas.Code, p int, format string, args ...any) {
	panic(&schemas.Error{Code: code, Cause: fmt.Sprintf(format, args...), Offset: p})
}

// failUnlessCut is fail for a fault that the end of the text at p would explain.
func (d *decoder) failUnlessCut(code schemas.Code, p int, format string, args ...any) {
	if p >= d.end {
		d.fail(schemas.CodeTruncated, p, "the text ends early; it may have been cut off")
	}
	d.fail(code, p, format, args...)
}

func (d *decoder) unexpected(p int, wanted string) {
	found, _ := utf8.DecodeRune(d.src[p:])
	d.failUnlessCut(schemas.CodeSyntax, p, "expected %s, found %q", wanted, found)
}

// rethrow passes on an error of package layout about the text that starts at p.
func (d *decoder) rethrow(err error, p int) {
	if refusal, ok := errors.AsType[*schemas.Error](err); ok {
		refusal.Offset = p + max(refusal.Offset, 0)
		panic(refusal)
	}
}
