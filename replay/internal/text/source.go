package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pith/pith/replay/internal/grow"
	"github.com/pith/pith/schemas"
)

const (
	magic = "pith"
	bom   = "\ufeff"
	// padding is the number of zero bytes after the text. No token holds a zero
	// byte, so scanners stop there and may look ahead without a length check.
	padding = grow.Block
)

// Recognize reports whether data starts like a text projection of any version.
func Recognize(data []byte) bool {
	if order := utf16Order(data); order != nil {
		data, _ = fromUTF16(data[:min(len(data), 2+2*len(magic)+2)], order)
	}
	rest, ok := bytes.CutPrefix(bytes.TrimPrefix(data, []byte(bom)), []byte(magic))
	return ok && len(rest) > 0 && isDigit(rest[0])
}

// ToUTF8 returns data as valid UTF-8, with its byte order mark if it has one.
func ToUTF8(data []byte) ([]byte, error) {
	if order := utf16Order(data); order != nil {
		plain, read := fromUTF16(data, order)
		if read < len(data) {
			return nil, notUnicode("UTF-16", plain, read)
		}
		return plain, nil
	}
	if utf8.Valid(data) {
		return data, nil
	}
	for valid := 0; ; {
		r, size := utf8.DecodeRune(data[valid:])
		if r == utf8.RuneError && size <= 1 {
			return nil, notUnicode("UTF-8", data[:valid], valid)
		}
		valid += size
	}
}

func notUnicode(encoding string, before []byte, offset int) error {
	line, column := lineAndColumn(bytes.TrimPrefix(before, []byte(bom)))
	return &schemas.Error{Code: schemas.CodeNotUnicode, Cause: "the input is not valid " + encoding, Line: line, Column: column, Offset: offset}
}

func utf16Order(data []byte) binary.ByteOrder {
	switch string(data[:min(len(data), 2)]) {
	case "\xff\xfe":
		return binary.LittleEndian
	case "\xfe\xff":
		return binary.BigEndian
	}
	return nil
}

// fromUTF16 converts data up to its first fault, and tells how far it read.
func fromUTF16(data []byte, order binary.ByteOrder) (plain []byte, read int) {
	plain = make([]byte, 0, len(data)/2+len(bom))
	for read+2 <= len(data) {
		r, size := rune(order.Uint16(data[read:])), 2
		if utf16.IsSurrogate(r) {
			if read+4 > len(data) {
				break
			}
			if r, size = utf16.DecodeRune(r, rune(order.Uint16(data[read+2:]))), 4; r == utf8.RuneError {
				break
			}
		}
		plain, read = utf8.AppendRune(plain, r), read+size
	}
	return plain, read
}

// load takes a copy of plain without what an editor may have added.
func (d *decoder) load(plain []byte) {
	rest := bytes.TrimPrefix(plain, []byte(bom))
	src := d.src[:0]
	if cap(src) < len(rest)+padding {
		src = make([]byte, 0, len(rest)+padding)
	}
	for {
		cr := bytes.IndexByte(rest, '\r')
		if cr < 0 {
			break
		}
		src = append(src, rest[:cr]...)
		if rest = rest[cr+1:]; len(rest) == 0 || rest[0] != '\n' {
			src = append(src, '\r')
		}
	}
	d.src = bytes.TrimRight(append(src, rest...), "\n")
	d.end = len(d.src)
	d.src = append(d.src, make([]byte, padding)...)
}

// locate turns the offset of refusal, which counts in the loaded text, into a
// position in the projection as it was given.
func (d *decoder) locate(refusal *schemas.Error, projection, plain []byte) {
	before := d.src[:min(refusal.Offset, d.end)]
	refusal.Line, refusal.Column = lineAndColumn(before)
	offset := len(before) - (bytes.LastIndexByte(before, '\n') + 1)
	if refusal.Line > 1 {
		offset += skipLines(plain, refusal.Line-1)
	} else if bytes.HasPrefix(plain, []byte(bom)) {
		offset += len(bom)
	}
	refusal.Offset = offset
	if utf16Order(projection) != nil {
		refusal.Offset = 0
		for _, r := range string(plain[:offset]) {
			refusal.Offset += 2 * utf16.RuneLen(r)
		}
	}
}

func lineAndColumn(before []byte) (line, column int) {
	return 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
}

// skipLines returns the length of the first count lines of plain.
func skipLines(plain []byte, count int) (offset int) {
	for line := range bytes.Lines(plain) {
		if count--; count < 0 {
			break
		}
		offset += len(line)
	}
	return offset
}

// Shift turns a position in the part of data from start on into one in all of it.
func Shift(err error, data []byte, start int) error {
	if refusal, ok := errors.AsType[*schemas.Error](err); ok && refusal.Offset != schemas.NoOffset {
		refusal.Offset += start
		refusal.Line, refusal.Column = lineAndColumn(data[:refusal.Offset])
	}
	return err
}
