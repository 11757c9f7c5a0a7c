package layout

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pith/pith/replay/internal/grow"
	"github.com/pith/pith/schemas"
)

// gap is whitespace that a rule gives or that the output already holds.
type gap struct {
	text []byte
	// margin is the offset in text after its last LF, or 0 if it does not break.
	margin int
}

func gapOf(text []byte) gap { return gap{text, bytes.LastIndexByte(text, '\n') + 1} }

func (g gap) breaks() bool { return g.margin != 0 }

// container is an open array or object.
type container struct {
	opening gap
	comma   gap    // the prediction for the next comma
	margin  []byte // as it was at the opening bracket
	// enclosing is the opening gap of the nearest object, this one included.
	enclosing gap
	inObject  bool
}

type writer struct {
	*Rules
	in, out  []byte
	maxBytes int

	predicted [gapRules]gap
	margin    []byte
	mayChange [256]bool // the bytes at which a unit in a string needs a closer look

	exceptions  string
	unread      int    // the offset in exceptions of the one after the next
	due         int    // the next exception's offset in the canonical form
	dueAt       int    // its offset in exceptions
	replacement string // its replacement
}

// Spare is memory that [Rules.Apply] may write the view to, in place of new memory.
type Spare struct {
	UTF8 []byte
	// UTF16 is used once the canonical form has been read, so it may be that form's memory.
	UTF16 []byte
}

// Apply returns the view for a canonical form. Exceptions are
// separated by single spaces, without the word "layout". The view is refused if
// it grows past size, but may be shorter.
//
// Bytes that are not a canonical form cause no panic, but may yield no JSON.
func (r *Rules) Apply(canonical []byte, exceptions string, size int, spare Spare) (view []byte, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *schemas.Error:
			view, err = nil, thrown
		default:
			panic(thrown)
		}
	}()
	w := writer{Rules: r, in: canonical, maxBytes: size, exceptions: exceptions}
	wide := strings.HasPrefix(r.mark, "utf16")
	if wide {
		w.maxBytes += size / 2 // 3 bytes of UTF-8 become 2 at best
	}
	if w.out = spare.UTF8[:0]; w.out == nil {
		w.out = grow.New(w.maxBytes, len(canonical))
	}
	if r.mark != "" {
		w.out = append(w.out, "\ufeff"...)
	}
	w.predict()
	w.nextException()
	w.tokens()
	if w.due != math.MaxInt {
		w.misplaced()
	}
	w.room(0)
	if wide {
		return toUTF16(w.out, r.mark == "utf16be", size, spare.UTF16), nil
	}
	return w.out, nil
}

// predict sets the gap of each rule, or what stands in for a missing one.
func (w *writer) predict() {
	isSequence := bytes.HasSuffix(w.in, []byte("\n"))
	copy(w.mayChange[:], w.escaped[:])
	for c := utf8.RuneSelf; c < len(w.mayChange); c++ {
		w.mayChange[c] = true
	}
	w.mayChange['\\'], w.mayChange['/'] = true, w.slash || w.escaped['/']
	store := make([]byte, 0, 2*grow.Block) // with room after each gap for a block copy
	for rule, text := range w.gaps {
		switch {
		case w.has[rule]:
		case (rule == colon || rule == comma) && w.has[indent]:
			text = []byte(" ")
		case rule == between || rule == end && isSequence:
			text = []byte(w.lineEnd())
		}
		from := len(store)
		store = append(store, text...)
		w.predicted[rule] = gapOf(store[from:])
	}
}

// tokens writes the canonical form with a gap before each token and one at the end.
func (w *writer) tokens() {
	in, spaceAfterColon := w.in, string(w.predicted[colon].text) == " "
	stack := make([]container, 1, 32) // the first stands for the outside
	top := &stack[0]
	w.gap(0, w.predicted[start])
	for i := 0; i < len(in); {
		// Single bytes are appended without a check, which must not go on until the buffer doubles.
		if len(w.out) > w.maxBytes {
			panic(tooLong())
		}
		c := in[i]
		switch c {
		case '"':
			i = w.string(i)
		case ':':
			w.out = append(w.out, c)
			if i++; w.due <= i || !spaceAfterColon {
				w.gap(i, w.predicted[colon])
			} else {
				w.out = append(w.out, ' ')
			}
			continue
		case ',':
			w.out = append(w.out, c)
			if i++; w.due <= i {
				top.comma = w.exceptionalGap(i)
			} else {
				w.write(&top.comma)
			}
			continue
		case '[', '{':
			w.out = append(w.out, c)
			if i++; i < len(in) && in[i] != c+2 { // ] and } are two past [ and {
				stack = append(stack, container{enclosing: top.enclosing, inObject: top.inObject})
				top = &stack[len(stack)-1]
				w.open(top, i)
				continue
			}
			if c == '{' {
				w.gap(i, w.predicted[braces])
			} else {
				w.gap(i, w.predicted[brackets])
			}
			w.out = append(w.out, c+2)
			i++
		case ']', '}':
			w.out = append(w.out, c)
			if i++; len(stack) > 1 {
				stack = stack[:len(stack)-1]
				top = &stack[len(stack)-1]
			}
		case '\n':
			i++
			continue
		default:
			from := i
			for i++; i < len(in) && !endsLiteral[in[i]]; {
				i++
			}
			w.put(in[from:i])
		}

		// A key or a value has ended, so the next byte tells which gap is due.
		switch {
		case i >= len(in):
			w.gap(i, w.predicted[end])
		case in[i] == ',':
			if w.due <= i {
				w.gap(i, gap{})
			}
		case in[i] == ':':
			if w.due <= i || w.has[key] {
				w.gap(i, w.predicted[key])
			}
		case in[i] == '\n':
			w.afterValue(i)
		case top.opening.breaks():
			w.line(i, top.margin, gap{})
		default:
			w.gap(i, top.opening)
		}
	}
}

var endsLiteral = [256]bool{',': true, ']': true, '}': true, '\n': true}

// open writes the opening gap of top, whose first token is at i.
func (w *writer) open(top *container, i int) {
	isObject := w.in[i-1] == '{'
	rule := array
	if isObject {
		rule = object
	} else if first := w.in[i]; w.has[list] && first != '[' && first != '{' {
		rule = list
	}
	top.margin = w.margin
	switch {
	case w.has[rule] || !w.has[indent]:
		top.opening = w.gap(i, w.predicted[rule])
	case !top.inObject || top.enclosing.breaks():
		top.opening = w.line(i, w.margin, w.predicted[indent])
	case isObject:
		top.opening = w.gap(i, top.enclosing)
	default:
		top.opening = w.gap(i, gap{})
	}
	if top.comma = w.predicted[comma]; top.opening.breaks() {
		top.comma = top.opening
	}
	if isObject {
		top.enclosing, top.inObject = top.opening, true
	}
}

// afterValue writes the gap that takes the place of a sequence's LF at i.
func (w *writer) afterValue(i int) {
	if i == len(w.in)-1 {
		w.gap(i, w.predicted[end])
		return
	}
	at := schemas.NoOffset
	if w.due == i {
		at = w.dueAt
	}
	if g, last := w.gap(i, w.predicted[between]), w.in[i-1]; len(g.text) == 0 && last != '"' && last != ']' && last != '}' {
		panic(refuse(at, "the layout leaves no gap after a number or literal in a sequence"))
	}
}

// gap writes the gap at offset i, which is g unless an exception replaces it,
// and returns what it wrote.
func (w *writer) gap(i int, g gap) gap {
	if w.due <= i {
		return w.exceptionalGap(i)
	}
	w.write(&g)
	return g
}

func (w *writer) write(g *gap) {
	if g.breaks() {
		w.margin = g.text[g.margin:]
	}
	w.put(g.text)
}

// put writes text, which may be part of the output.
func (w *writer) put(text []byte) {
	n := len(w.out)
	if len(text) <= grow.Block && cap(text) >= grow.Block && n+grow.Block <= min(cap(w.out), w.maxBytes) {
		grow.CopyBlock((*[grow.Block]byte)(w.out[n:n+grow.Block]), (*[grow.Block]byte)(text[:grow.Block]))
		w.out = w.out[:n+len(text)]
		return
	}
	w.room(len(text))
	w.out = append(w.out, text...)
}

// line is gap for a prediction made of the line end, a margin and a level of indentation.
func (w *writer) line(i int, margin []byte, level gap) gap {
	if w.due <= i {
		return w.exceptionalGap(i)
	}
	from := len(w.out)
	if w.crlf {
		w.out = append(w.out, '\r')
	}
	w.out = append(w.out, '\n')
	g := gap{margin: len(w.out) - from}
	w.put(margin)
	if len(level.text) > 0 {
		w.put(level.text)
	}
	g.text = w.out[from:]
	if level.breaks() {
		g.margin += len(margin) + level.margin
	}
	w.margin = g.text[g.margin:]
	return g
}

// room prepares out for n more bytes. Single bytes can do without it, since the
// length of the canonical form bounds their number.
func (w *writer) room(n int) {
	if n > min(cap(w.out), w.maxBytes)-len(w.out) {
		w.grow(int64(n))
	}
}

func (w *writer) grow(n int64) {
	if n > int64(w.maxBytes-len(w.out)) {
		panic(tooLong())
	}
	if int(n) > cap(w.out)-len(w.out) {
		w.out = grow.For(w.out, int(n), w.maxBytes)
	}
}

func tooLong() *schemas.Error {
	return &schemas.Error{Code: schemas.CodeExpansion, Cause: "with its layout, the view grows past the size that the header declares", Offset: schemas.NoOffset}
}

func toUTF16(text []byte, bigEndian bool, size int, spare []byte) []byte {
	var order binary.AppendByteOrder = binary.LittleEndian
	if bigEndian {
		order = binary.BigEndian
	}
	view := spare[:0]
	if cap(view) < min(size, 2*len(text))+4 {
		view = make([]byte, 0, min(size, 2*len(text))+4)
	}
	for len(text) > 0 {
		r, n := utf8.DecodeRune(text)
		if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
			view, r = order.AppendUint16(view, uint16(high)), low
		}
		if view, text = order.AppendUint16(view, uint16(r)), text[n:]; len(view) > size {
			panic(tooLong())
		}
	}
	return view
}
