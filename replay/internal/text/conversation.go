package text

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/schemas"
)

// Conversation expands sealed texts in their order.
//
// It is one decoder whose buffers are never emptied: each text is appended to
// its source and each view to its output. So shapes, entries and named objects,
// which are spans of those, stay in force at no cost.
type Conversation struct {
	decoder decoder
	chain   chain
}

// chain is what ties a text to those before it.
type chain struct {
	limits  schemas.Limits
	binding schemas.Binding
	check   schemas.Check
}

// NewConversation returns a conversation before its first text.
func NewConversation(limits schemas.Limits) *Conversation {
	c := &Conversation{chain: chain{limits: limits}}
	c.decoder.startConversation(limits)
	return c
}

func (d *decoder) startConversation(limits schemas.Limits) {
	d.version, d.maxDepth, d.maxBytes = 2, limits.Depth, limits.ViewBytes
	d.earlier = &earlier{named: map[string]*object{}}
}

// Next expands the text that data starts with, and returns its size. The result
// has its whole digest, and its view is valid until the next call. After an error the conversation is as it was before.
func (c *Conversation) Next(data []byte) (result Result, size int, err error) {
	// Where the text ends is not known, and copying all that follows it for each
	// of many texts would be quadratic. A text that is cut off is always refused.
	for window := 16 << 10; ; window *= 8 {
		window = min(window, len(data))
		result, size, err = c.read(data[:window])
		if err == nil || window == len(data) {
			return result, size, err
		}
	}
}

func (c *Conversation) read(data []byte) (result Result, size int, err error) {
	d, before := &c.decoder, c.Mark()
	start := len(d.src)
	if len(data) > math.MaxInt32-padding-start {
		return Result{}, 0, schemas.Errorf(schemas.CodeViewTooLarge, "the texts are together 2 GiB or more")
	}
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *schemas.Error:
			if thrown.Offset != schemas.NoOffset {
				thrown.Offset = min(max(thrown.Offset-start, 0), len(data))
				thrown.Line, thrown.Column = lineAndColumn(data[:thrown.Offset])
			}
			c.Rewind(before)
			result, size, err = Result{}, 0, thrown
		default:
			panic(thrown)
		}
	}()
	if start == 0 {
		// A conversation grows, and each step of its buffers would be a copy.
		const likelyTexts = 6
		d.src = slices.Grow(d.src, min(likelyTexts*len(data), len(data)+16<<10)+padding)
		d.out = slices.Grow(d.out, min(2*likelyTexts*len(data), 2*len(data)+32<<10, d.maxBytes))
	}
	d.src = append(append(d.src, data...), make([]byte, padding)...)
	d.end = start + len(data)
	result, end := d.sealed(start, &c.chain)
	d.src = d.src[:end]
	return result, end - start, nil
}

// Mark is a point that a conversation can go back to.
type Mark struct {
	chain                                                               chain
	src, out, entries, shapes, fields, template, snippets, views, names int
	promised, split                                                     int64
}

// Mark returns the present point.
func (c *Conversation) Mark() Mark {
	d := &c.decoder
	return Mark{
		chain: c.chain, src: len(d.src), out: len(d.out), entries: len(d.entries), shapes: len(d.shapes),
		fields: len(d.fields), template: len(d.template), snippets: len(d.snippets),
		views: len(d.earlier.views), names: len(d.earlier.names), promised: d.promised, split: d.earlier.split,
	}
}

// Rewind forgets the texts that were read since a mark.
func (c *Conversation) Rewind(m Mark) {
	d, e := &c.decoder, c.decoder.earlier
	for _, s := range d.shapes[m.shapes:] {
		delete(d.shapeIndex, string(s.name.of(d.src)))
	}
	for _, name := range e.names[m.names:] {
		delete(e.named, name)
	}
	clear(d.recent[:])
	c.chain, d.promised, e.split = m.chain, m.promised, m.split
	d.src, d.out, d.entries, d.shapes = d.src[:m.src], d.out[:m.out], d.entries[:m.entries], d.shapes[:m.shapes]
	d.fields, d.template, d.snippets = d.fields[:m.fields], d.template[:m.template], d.snippets[:m.snippets]
	e.views, e.names = e.views[:m.views], e.names[:m.names]
	d.sources, d.deepest, d.chain, d.longest = d.sources[:0], 0, 0, 0
}

// alone expands a projection that is the first text of a conversation, and nothing more.
func (d *decoder) alone(limits schemas.Limits) Result {
	d.startConversation(limits)
	result, end := d.sealed(0, &chain{limits: limits})
	if d.earlier.views[0] == nil {
		d.fail(schemas.CodeNotProjection, 0, "the text quotes words, and holds no view")
	}
	if end < d.end {
		d.fail(schemas.CodeTrailingBytes, end, "text follows the end of the projection")
	}
	return result
}

// sealed expands and checks the sealed text at start.
func (d *decoder) sealed(start int, c *chain) (result Result, end int) {
	s, p := d.seal(start, c.check, c.limits)
	if len(d.earlier.views) == 0 {
		c.binding = s.Binding
	}
	var view *object
	if s.quoted > 0 {
		if s.quoted >= d.end-p {
			d.unexpected(d.end, "the end of the quote")
		}
		end = p + 1 + s.quoted
		result.View = d.src[p+1 : end]
	} else {
		view, end = d.sealedView(&s, p, &result)
		result.View = view.out.of(d.out)
		if _, err := ToUTF8(d.src[start:end]); err != nil {
			d.rethrow(err, start)
		}
	}
	result.IsSealed, result.IsQuote = true, view == nil
	result.Header = schemas.Header{
		Encoding: schemas.Text, Version: d.version, Digest: schemas.Sum(c.binding, result.View),
		Size: len(result.View), Binding: c.binding,
	}
	if c.check.Next(result.Header.Digest, view == nil) != s.check {
		d.fail(schemas.CodeDigestMismatch, start, "text %d does not have the check in its seal: "+
			"it, or a text before it, was changed after it was written", len(d.earlier.views)+1)
	}
	c.check = s.check
	d.earlier.views = append(d.earlier.views, view)
	return result, end
}

// sealedView expands what follows a seal and its fields.
func (d *decoder) sealedView(s *seal, p int, result *Result) (view *object, end int) {
	firstShape, firstEntry := len(d.shapes), len(d.entries)
	shapes := p + 1
	switch {
	case d.src[p] == ' ' && d.has(p+1, sealedLegend+" "):
		shapes = d.legendLine(p+1, sealedLegend, sealedClauses)
	case d.src[p] != ' ' && d.src[p] != '\n':
		d.failUnlessCut(schemas.CodeBadHeader, p, "expected a space or a line end after the seal")
	}
	entries := shapes
	if d.atSeparator(shapes) {
		entries = d.declarations(shapes + len(separator))
	}
	body := d.entryLines(entries)
	if len(d.earlier.views) == 0 {
		result.lines = d.countLines(shapes, shapes, entries, body)
	}
	appendixEnd := d.appendix(body, s.bodySize)
	d.earlier.body = spanOf(body, body+cmp.Or(s.bodySize, d.end-body))

	view, end = d.sealedBody(body, s.values)
	d.checkEntries(firstEntry)
	d.checkShapes(firstShape)
	return view, d.afterBody(body, end, s.bodySize, appendixEnd)
}

// sealedBody expands a body, which ends in a bracket so that words can follow it.
func (d *decoder) sealedBody(p, values int) (view *object, end int) {
	start := len(d.out)
	if d.has(p, sameAs+"#") && values == 0 {
		end = d.skipBare(p + len(sameAs))
		same := d.recall(p+len(sameAs), end)
		if d.src[end] != ')' {
			d.unexpected(end, ")")
		}
		d.put(p, d.out, same.out)
		return &object{out: spanOf(start, len(d.out)), isSequence: same.isSequence}, end + 1
	}
	if open := d.skipBare(p); strings.IndexByte("([{", d.src[open]) < 0 {
		d.unexpected(open, "an array or an object")
	}
	end = d.body(p, values)
	d.room(end, 0)
	return &object{out: spanOf(start, len(d.out)), isSequence: values > 0}, end
}
