package stream

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Boundary returns a late place in data where one value has ended and the next has not begun, or 0.
// A wrong guess costs bytes and loses none, since what is not whole values is kept as it is.
func Boundary(data []byte) int {
	// A long array may have an element at the start of each line.
	if first := jsontext.NewDecoder(bytes.NewBuffer(data), lenient...); errors.Is(first.SkipValue(), io.ErrUnexpectedEOF) {
		return 0
	}
	// Within an indented value, a line starts with space or with a closing bracket.
	for end := len(data) - 1; end > 0; {
		if end = bytes.LastIndexByte(data[:end], '\n'); end >= 0 && !bytes.ContainsAny(data[end+1:end+2], " \t\r\n}],") {
			return end + 1
		}
	}
	decoder, end := jsontext.NewDecoder(bytes.NewBuffer(data), lenient...), 0
	for decoder.SkipValue() == nil {
		end = int(decoder.InputOffset())
	}
	return end
}

// Whole returns how much of data is whole lines that end no value halfway, or whole values.
func Whole(data []byte) int {
	at := Boundary(data)
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data[at:]), lenient...)
	var err error
	for err == nil {
		err = decoder.SkipValue()
	}
	if bytes.HasSuffix(data, []byte("\n")) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return len(data)
	}
	return at
}

// separate parts the lines that hold whole values from all others.
func separate(plain []byte) (view, rest []byte) {
	decoder, placed := new(jsontext.Decoder), 0
	for len(plain) > 0 {
		good, bad := nextFault(decoder, plain)
		if view = append(view, plain[:good]...); bad > good {
			rest, placed = appendRun(rest, len(view)-placed, plain[good:bad]), len(view)
		}
		plain = plain[bad:]
	}
	return view, rest
}

// nextFault returns where the lines of whole values end, and where to go on after the lines that follow those.
func nextFault(decoder *jsontext.Decoder, text []byte) (good, bad int) {
	decoder.Reset(bytes.NewBuffer(text), lenient...)
	for {
		value, err := decoder.ReadValue()
		end := int(decoder.InputOffset())
		if err == nil && utf8.Valid(value) {
			if after := bytes.TrimLeft(text[end:], " \t\r"); len(after) == 0 || after[0] == '\n' {
				good = len(text) - max(len(after)-1, 0)
			}
			continue
		}
		if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			end = min(max(int(fault.ByteOffset), good), len(text))
		} else if err != nil {
			return good, len(text)
		}
		// A later line that shows the fault may itself be sound, as the one after a cut-off value is.
		if start := bytes.LastIndexByte(text[:end], '\n') + 1; start > good && err != nil {
			return good, start
		}
		if length := bytes.IndexByte(text[end:], '\n'); length >= 0 {
			return good, end + length + 1
		}
		return good, len(text)
	}
}
