package source

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

// byteOrderMark is the name of the layout rule for a view's text encoding.
type byteOrderMark string

const (
	noMark      byteOrderMark = ""
	markUTF8    byteOrderMark = "bom"
	markUTF16LE byteOrderMark = "utf16le"
	markUTF16BE byteOrderMark = "utf16be"
)

// encodedLen returns how many bytes of the view the start of its text took.
func (m byteOrderMark) encodedLen(text []byte) int {
	switch m {
	case noMark:
		return len(text)
	case markUTF8:
		return 3 + len(text)
	default:
		size := 2
		for _, r := range string(text) {
			size += 2 * utf16.RuneLen(r)
		}
		return size
	}
}

// decodeText returns a view as valid UTF-8 without its byte order mark.
func decodeText(view []byte, limits schemas.Limits) (text []byte, mark byteOrderMark, err error) {
	if err := checkSize(view, limits); err != nil {
		return nil, noMark, err
	}
	if code, cause := wrongFile(view); code != "" {
		return nil, noMark, errorAt(view, noMark, 0, code, cause)
	}
	switch text = view; {
	case bytes.HasPrefix(view, []byte("\xff\xfe")):
		return decodeUTF16(view[2:], markUTF16LE, binary.LittleEndian)
	case bytes.HasPrefix(view, []byte("\xfe\xff")):
		return decodeUTF16(view[2:], markUTF16BE, binary.BigEndian)
	case bytes.HasPrefix(view, []byte("\xef\xbb\xbf")):
		text, mark = view[3:], markUTF8
	}
	if utf8.Valid(text) {
		return text, mark, nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			cause := fmt.Sprintf("byte 0x%02x is not UTF-8; save the file as UTF-8", text[at])
			return nil, mark, errorAt(text, mark, at, schemas.CodeNotUnicode, cause)
		}
		at += size
	}
}

func decodeUTF16(units []byte, mark byteOrderMark, order binary.ByteOrder) ([]byte, byteOrderMark, error) {
	text := make([]byte, 0, len(units)/2)
	for len(units) > 0 {
		if len(units) == 1 {
			return nil, mark, errorAt(text, mark, len(text), schemas.CodeNotUnicode, "the UTF-16 text ends in the middle of a character")
		}
		r := rune(order.Uint16(units))
		if units = units[2:]; utf16.IsSurrogate(r) {
			if len(units) >= 2 {
				r, units = utf16.DecodeRune(r, rune(order.Uint16(units))), units[2:]
			}
			if r <= 0xffff {
				return nil, mark, errorAt(text, mark, len(text), schemas.CodeNotUnicode, "the UTF-16 text holds half of a surrogate pair")
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text, mark, nil
}
