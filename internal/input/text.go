package input

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

// Text returns a file as a model would be given it: in UTF-8, with no byte
// order mark.
func Text(data []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return fromUTF16(data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return fromUTF16(data, binary.BigEndian)
	case utf8.Valid(data):
		return bytes.TrimPrefix(data, []byte("\ufeff")), nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			return nil, notText(at)
		}
		at += size
	}
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	text := make([]byte, 0, len(data)/2)
	for at := 2; at < len(data); at += 2 {
		if at+2 > len(data) {
			return nil, notText(at)
		}
		r := rune(order.Uint16(data[at:]))
		if utf16.IsSurrogate(r) {
			if at+4 > len(data) {
				return nil, notText(at)
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[at+2:]))); r == utf8.RuneError {
				return nil, notText(at)
			}
			at += 2
		}
		text = utf8.AppendRune(text, r)
	}
	return text, nil
}

func notText(offset int) error {
	return &schemas.Error{
		Code:   schemas.CodeNotUnicode,
		Cause:  "the input is not text in UTF-8, or in UTF-16 with a byte order mark",
		Offset: offset,
	}
}
