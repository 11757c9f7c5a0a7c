package spx

import (
	"bytes"
	"math"

	"github.com/pith/pith/schemas"
)

func (r *reader) textWire() {
	body := r.textBody
	r.at, r.header.Version = len(textMagic), 1
	if r.header.Encoding == schemas.SpxModelText {
		r.at, r.header.Version, body = len(modelMagic), 2, r.modelBody
	}
	if at := r.at; r.decimal(schemas.CodeBadHeader) != r.header.Version {
		r.fail(schemas.CodeUnknownVersion, at, "this release reads %s version %d only", r.header.Encoding, r.header.Version)
	}
	r.expect("\n", schemas.CodeBadHeader)
	r.fields(func(name string) []byte {
		size := r.labelled(name, fieldLimit, "bytes in a field")
		r.expect(" ", schemas.CodeBadHeader)
		value := r.take(size)
		r.expect("\n", schemas.CodeBadHeader)
		return value
	})
	count := r.labelled("dict", entryLimit, "entries")
	r.expect("\n", schemas.CodeBadHeader)
	for ; count > 0 && r.err == nil; count-- {
		at := r.at
		r.addEntry(r.until("\n", true), at)
		r.expect("\n", schemas.CodeSyntax)
	}
	r.bodyAt = r.at
	r.expect("body\n", schemas.CodeSyntax)
	body()
}

func (r *reader) textBody() {
	for r.err == nil && r.at < len(r.wire) {
		at := r.at
		if r.wire[at] != '~' {
			r.raw(r.until("~", false), at)
			continue
		}
		r.at++
		index := r.decimal(schemas.CodeSyntax)
		r.expect("~", schemas.CodeSyntax)
		r.reference(index, at)
	}
}

func (r *reader) modelBody() {
	// inPlace holds every literal seen that is not an entry.
	inPlace := make(map[string]bool)
	repeatAt := -1
	for r.err == nil && r.at < len(r.wire) {
		switch at := r.at; r.wire[at] {
		case '@':
			r.at++
			r.reference(r.decimal(schemas.CodeSyntax), at)
		case '"':
			end := stringEnd(r.wire, at)
			if end < 0 {
				r.fail(schemas.CodeSyntax, at, "this JSON string is malformed or has no end")
				return
			}
			text := r.take(end - at)
			if !inPlace[string(text)] {
				inPlace[string(text)] = true
			} else if len(text) >= modelLiteral && repeatAt < 0 {
				repeatAt = at
			}
			r.within(len(inPlace)+len(r.entries), entryLimit, at, "distinct strings")
			r.emit(text, at)
		default:
			r.emit(r.until(`@"`, false), at)
		}
	}

	// Damage is the likelier cause of a broken rule, so it is named first.
	r.checkDigest()
	if len(r.view) >= modelView && repeatAt >= 0 {
		r.fail(schemas.CodeNotCanonical, repeatAt, "this repeated string must be an entry")
	}
	for _, e := range r.entries {
		if e.uses > 0 && (len(r.view) < modelView || len(e.text) < modelLiteral || e.uses == 1 || inPlace[string(e.text)]) {
			r.fail(schemas.CodeNotCanonical, e.at, "an entry must have %d bytes or more and replace all of two or more uses, in a view of %d bytes or more", modelLiteral, modelView)
		}
	}
}

// until reads up to the first of some bytes, or if none is needed, to the end.
func (r *reader) until(stops string, needed bool) []byte {
	n := bytes.IndexAny(r.wire[r.at:], stops)
	if n < 0 {
		if n = len(r.wire) - r.at; needed {
			r.truncated()
		}
	}
	return r.take(n)
}

func (r *reader) expect(text string, code schemas.Code) {
	for i := range len(text) {
		switch at := r.at + i; {
		case at == len(r.wire):
			r.truncated()
			return
		case r.wire[at] == '\r' && text[i] == '\n':
			r.fail(code, at, "this line ends in CRLF, but a wire must keep its line feeds as they were written")
			return
		case r.wire[at] != text[i]:
			r.fail(code, at, "expected %q", text)
			return
		}
	}
	r.take(len(text))
}

// labelled reads a name, a space and a number.
func (r *reader) labelled(name string, limit int, what string) int {
	r.expect(name+" ", schemas.CodeBadHeader)
	at := r.at
	n := r.decimal(schemas.CodeBadHeader)
	r.within(n, limit, at, what)
	return n
}

// decimal caps its result at a value over every limit.
func (r *reader) decimal(code schemas.Code) int {
	start := r.at
	digits := r.take(digitsEnd(r.wire, start) - start)
	switch {
	case start == len(r.wire):
		r.truncated()
	case len(digits) == 0, len(digits) > 1 && digits[0] == '0':
		r.fail(code, start, "expected a number without leading zeros")
	}
	var n int64
	for _, digit := range digits {
		n = min(n*10+int64(digit-'0'), math.MaxInt32)
	}
	return int(n)
}
