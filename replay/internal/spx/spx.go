// Package spx reads the three wires of Semaprax, as docs/semaprax.md describes
// them. It accepts only the one wire that a view and its binding give.
package spx

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

const (
	textMagic   = "SPXCPJv"
	binaryMagic = "SPXCPJ\x00\x00"
	modelMagic  = "SEMAPRAX-MODEL-TEXT "

	digestDomain = "semaprax.compact-semantic-projection.source-digest.v1\x00"

	wireLimit    = 16 << 20
	viewLimit    = 16 << 20
	entryLimit   = 65_536
	pieceLimit   = 1 << 20
	tokenLimit   = 1_048_575
	fieldLimit   = 4096
	modelView    = 16_384
	modelLiteral = 16
)

// Recognize tells from its first bytes which wire data is, or returns "".
func Recognize(data []byte) schemas.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte(textMagic)):
		return schemas.SpxText
	case bytes.HasPrefix(data, []byte(binaryMagic)):
		return schemas.SpxBinary
	case bytes.HasPrefix(data, []byte(modelMagic)):
		return schemas.SpxModelText
	}
	return ""
}

// Result is a wire whose own digest holds. Header.Digest is not set.
type Result struct {
	View   []byte
	Header schemas.Header
	// Head, Entries and Body, joined, are the wire.
	Head, Entries, Body []byte
}

type entry struct {
	text     []byte
	at, uses int
}

// reader keeps the first fault. After one, reads give nothing and loops end.
type reader struct {
	wire   []byte
	at     int
	limits schemas.Limits
	err    *schemas.Error

	header            schemas.Header
	digest            string
	entriesAt, bodyAt int
	entries           []entry
	view              []byte
	tokens            int
}

// Expand reads a wire that [Recognize] knows.
func Expand(wire []byte, limits schemas.Limits) (Result, error) {
	r := &reader{wire: wire, limits: limits, header: schemas.Header{Encoding: Recognize(wire)}}
	switch {
	case !r.within(len(wire), wireLimit, schemas.NoOffset, "bytes in the wire"):
	case r.header.Encoding == schemas.SpxBinary:
		r.binaryWire()
	default:
		r.textWire()
	}
	if r.err == nil {
		r.checkDigest()
	}
	for _, e := range r.entries {
		if e.uses == 0 {
			r.fail(schemas.CodeUnusedEntry, e.at, "the body never uses this entry")
		}
	}
	if r.err == nil {
		r.err = CheckJSON(r.view, limits.Depth)
	}
	if r.err != nil {
		return Result{}, r.placed()
	}
	r.header.Size = len(r.view)
	return Result{r.view, r.header, wire[:r.entriesAt], wire[r.entriesAt:r.bodyAt], wire[r.bodyAt:]}, nil
}

// NameCode adds Semaprax's code to a refusal of a wire. It passes nil through.
func NameCode(err error) error {
	refusal, ok := errors.AsType[*schemas.Error](err)
	if !ok {
		return err
	}
	number := 903
	switch refusal.Code {
	case schemas.CodeBadDigest: // the caller's fault, not the wire's
		return err
	case schemas.CodeSemapraxLimit, schemas.CodeViewTooLarge, schemas.CodeTooDeep, schemas.CodeFieldTooLong:
		number = 901
	case schemas.CodeUnknownVersion:
		number = 904
	case schemas.CodeEntryOrder, schemas.CodeDuplicateEntry:
		number = 905
	case schemas.CodeUnknownHandle:
		number = 906
	case schemas.CodeDigestMismatch, schemas.CodeWrongDigest:
		number = 907
	case schemas.CodeWrongProfile, schemas.CodeWrongRoot, schemas.CodeWrongRevision:
		number = 908
	}
	refusal.Cause += fmt.Sprintf(" (SPX-Z%d)", number)
	return err
}

func (r *reader) fail(code schemas.Code, at int, format string, args ...any) {
	if r.err == nil {
		r.err = &schemas.Error{Code: code, Cause: fmt.Sprintf(format, args...), Offset: at}
	}
}

// placed gives the fault a line and a column, if the wire is text.
func (r *reader) placed() error {
	if r.header.Encoding != schemas.SpxBinary && r.err.Offset >= 0 {
		before := r.wire[:r.err.Offset]
		r.err.Line = bytes.Count(before, []byte{'\n'}) + 1
		r.err.Column = utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	}
	return r.err
}

func (r *reader) within(count, limit, at int, what string) bool {
	if count > limit {
		r.fail(schemas.CodeSemapraxLimit, at, "there are more %s than Semaprax's limit of %d", what, limit)
	}
	return r.err == nil
}

func (r *reader) truncated() { r.fail(schemas.CodeTruncated, len(r.wire), "the wire ends early") }

func (r *reader) take(n int) []byte {
	if n > len(r.wire)-r.at {
		r.truncated()
	}
	if r.err != nil {
		return nil
	}
	r.at += n
	return r.wire[r.at-n : r.at]
}

// fields reads the four fields with a function that returns the value of one.
func (r *reader) fields(read func(name string) []byte) {
	for _, field := range [...]struct {
		name  string
		value *string
	}{{"profile", &r.header.Profile}, {"root", &r.header.Root}, {"source_revision", &r.header.Revision}} {
		at := r.at
		value := read(field.name)
		if len(value) > r.limits.FieldBytes {
			r.fail(schemas.CodeFieldTooLong, at, "the %s has %d bytes, over the limit of %d", field.name, len(value), r.limits.FieldBytes)
		}
		if !utf8.Valid(value) {
			r.fail(schemas.CodeBadHeader, at, "the %s is not UTF-8", field.name)
		}
		*field.value = string(value)
	}
	r.digest = string(read("source_digest"))
	r.entriesAt = r.at
}

func (r *reader) addEntry(text []byte, at int) {
	if !r.within(len(text), pieceLimit, at, "bytes in an entry") {
		return
	}
	if stringEnd(text, 0) != len(text) {
		r.fail(schemas.CodeSyntax, at, "an entry must be one JSON string")
	}
	if n := len(r.entries); n > 0 {
		switch bytes.Compare(r.entries[n-1].text, text) {
		case 0:
			r.fail(schemas.CodeDuplicateEntry, at, "this entry repeats the one before")
		case 1:
			r.fail(schemas.CodeEntryOrder, at, "this entry sorts before the one before")
		}
	}
	r.entries = append(r.entries, entry{text: text, at: at})
}

// emit adds one token to the view.
func (r *reader) emit(piece []byte, at int) {
	r.tokens++
	size := len(r.view) + len(piece)
	r.within(r.tokens, tokenLimit, at, "body tokens")
	r.within(len(piece), pieceLimit, at, "bytes in a string or raw span")
	r.within(size, viewLimit, at, "bytes in the view")
	if size > r.limits.ViewBytes {
		r.fail(schemas.CodeViewTooLarge, at, "the view is larger than the limit of %d bytes", r.limits.ViewBytes)
	}
	if r.err == nil {
		r.view = append(r.view, piece...)
	}
}

func (r *reader) raw(span []byte, at int) {
	if quote := bytes.IndexByte(span, '"'); quote >= 0 {
		r.fail(schemas.CodeNotCanonical, at+quote, "a string stands in the body, but every string must be an entry")
	}
	r.emit(span, at)
}

func (r *reader) reference(index, at int) {
	if index >= len(r.entries) {
		r.fail(schemas.CodeUnknownHandle, at, "this index is beyond the %d entries", len(r.entries))
		return
	}
	r.entries[index].uses++
	r.emit(r.entries[index].text, at)
}

func (r *reader) checkDigest() {
	hash := sha256.New()
	hash.Write([]byte(digestDomain))
	hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(r.view))))
	hash.Write(r.view)
	if r.digest != "sha256:"+hex.EncodeToString(hash.Sum(nil)) {
		r.fail(schemas.CodeDigestMismatch, schemas.NoOffset, "the view does not have the wire's source_digest: the wire was cut or changed, if only in its line ends")
	}
}
