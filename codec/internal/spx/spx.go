// Package spx writes the three wires of Semaprax, as docs/semaprax.md describes them.
package spx

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/codec/internal/source"
	"github.com/pith/pith/schemas"
)

const (
	maxBytes   = 16 << 20 // of a view, and of a wire
	maxEntries = 1 << 16
	maxPiece   = 1 << 20
	maxTokens  = 1<<20 - 1
	maxField   = 4096

	// The model text has entries only from these sizes on.
	leastModelView    = 16 << 10
	leastModelLiteral = 16
)

var fieldNames = [...]string{"profile", "root", "source_revision", "source_digest"}

// Writes tells whether an encoding is one of the wires.
func Writes(encoding schemas.Encoding) bool {
	return encoding == schemas.SpxText || encoding == schemas.SpxBinary || encoding == schemas.SpxModelText
}

// Encode returns a view as one of the wires.
func Encode(view []byte, encoding schemas.Encoding, binding schemas.Binding, limits schemas.Limits, minify bool) ([]byte, error) {
	if !minify && len(view) > maxBytes {
		return nil, overLimit("bytes in the view", len(view), maxBytes, maxBytes)
	}
	// This also proves that the view is JSON, which all below relies on.
	minified, err := source.Minify(view, limits)
	switch {
	case err != nil:
		return nil, err
	case minify && len(minified) > maxBytes:
		return nil, overLimit("bytes in the minified view", len(minified), maxBytes, schemas.NoOffset)
	case minify && len(minified) > limits.ViewBytes:
		cause := fmt.Sprintf("the minified view has %d bytes and the limit is %d", len(minified), limits.ViewBytes)
		return nil, &schemas.Error{Code: schemas.CodeViewTooLarge, Cause: cause, Offset: schemas.NoOffset}
	case minify:
		view = minified
	case view[0] >= 0xfe:
		return nil, &schemas.Error{Code: schemas.CodeNotEncodable, Cause: "the view is UTF-16 and Semaprax's wires hold UTF-8 only; minify it or save it as UTF-8"}
	}

	fields := [...]string{binding.Profile, binding.Root, binding.Revision, digest(view)}
	for i, value := range fields {
		if len(value) > maxField {
			return nil, overLimit("bytes in the "+fieldNames[i], len(value), maxField, schemas.NoOffset)
		}
	}
	tokens, literals, err := split(view)
	if err != nil {
		return nil, err
	}
	w := wire{view, fields, tokens, number(literals, func(l *literal) bool {
		return encoding != schemas.SpxModelText || len(view) >= leastModelView && len(l.text) >= leastModelLiteral && l.uses > 1
	})}
	var out []byte
	switch encoding {
	case schemas.SpxText:
		out, err = w.text("SPXCPJv1\n", "~", "~")
	case schemas.SpxModelText:
		out, err = w.text("SEMAPRAX-MODEL-TEXT 2\n", "@", "")
	default:
		out = w.binary()
	}
	if len(out) > maxBytes {
		return nil, overLimit("bytes in the wire", len(out), maxBytes, schemas.NoOffset)
	}
	return out, err
}

// NameCode adds Semaprax's code to a refusal to encode. It passes nil through.
func NameCode(err error) error {
	if refusal, ok := errors.AsType[*schemas.Error](err); ok {
		switch refusal.Code {
		case schemas.CodeSemapraxLimit, schemas.CodeViewTooLarge, schemas.CodeTooDeep, schemas.CodeFieldTooLong:
			refusal.Cause += " (SPX-Z901)"
		default:
			refusal.Cause += " (SPX-Z902)"
		}
	}
	return err
}

func overLimit(what string, count, limit, offset int) error {
	cause := fmt.Sprintf("%d %s are over Semaprax's limit of %d", count, what, limit)
	return &schemas.Error{Code: schemas.CodeSemapraxLimit, Cause: cause, Offset: offset}
}

func digest(view []byte) string {
	hash := sha256.New()
	hash.Write(binary.LittleEndian.AppendUint64([]byte("semaprax.compact-semantic-projection.source-digest.v1\x00"), uint64(len(view))))
	hash.Write(view)
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

type wire struct {
	view    []byte
	fields  [len(fieldNames)]string
	tokens  []token
	entries []*literal
}

// text writes a reference as its index between opener and closer.
func (w wire) text(firstLine, opener, closer string) ([]byte, error) {
	out := append(make([]byte, 0, len(w.view)+256), firstLine...)
	for i, value := range w.fields {
		out = fmt.Appendf(out, "%s %d %s\n", fieldNames[i], len(value), value)
	}
	out = fmt.Appendf(out, "dict %d\n", len(w.entries))
	for _, entry := range w.entries {
		out = append(append(out, entry.text...), '\n')
	}
	out = append(out, "body\n"...)
	for _, t := range w.tokens {
		if t.literal == nil || t.literal.index == inPlace {
			out = append(out, w.view[t.start:t.end]...)
			continue
		}
		if closer == "" && int(t.end) < len(w.view) && lex.IsDigit(w.view[t.end]) {
			const cause = "a number directly after a string would read as part of a reference; put whitespace between them"
			return nil, &schemas.Error{Code: schemas.CodeNotEncodable, Cause: cause, Offset: int(t.end)}
		}
		out = append(strconv.AppendInt(append(out, opener...), int64(t.literal.index), 10), closer...)
	}
	return out, nil
}

func (w wire) binary() []byte {
	out := append(make([]byte, 0, len(w.view)+256), "SPXCPJ\x00\x00\x01\x00\x00\x00"...)
	for _, value := range w.fields {
		out = append(appendInteger(out, len(value)), value...)
	}
	out = appendInteger(out, len(w.entries))
	for _, entry := range w.entries {
		out = append(appendInteger(out, len(entry.text)), entry.text...)
	}
	out = appendInteger(out, len(w.tokens))
	for _, t := range w.tokens {
		if t.literal != nil {
			out = appendInteger(append(out, 1), t.literal.index)
		} else {
			out = append(appendInteger(append(out, 0), int(t.end-t.start)), w.view[t.start:t.end]...)
		}
	}
	return out
}

func appendInteger(out []byte, n int) []byte { return binary.LittleEndian.AppendUint32(out, uint32(n)) }
