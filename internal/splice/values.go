package splice

import (
	"bytes"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Unquote returns nil for a value that is no string, or that UTF-8 cannot hold.
func Unquote(value []byte) []byte {
	if len(value) == 0 || value[0] != '"' {
		return nil
	}
	text, err := jsontext.AppendUnquote(make([]byte, 0, len(value)), value)
	if err != nil {
		return nil
	}
	return text
}

// Quote returns text as a JSON string. Bytes that are not UTF-8 are replaced.
func Quote(text []byte) []byte {
	value, _ := jsontext.AppendQuote(nil, text)
	return value
}

// ArrayOf returns the array of some values.
func ArrayOf(values ...[]byte) []byte {
	return slices.Concat([]byte("["), bytes.Join(values, []byte(",")), []byte("]"))
}

// Normalize gives one spelling to values that differ only in layout and in the
// order of members, or nil. Numbers keep their digits.
func Normalize(data []byte) []byte {
	value := jsontext.Value(bytes.Clone(data))
	if value.Format(jsontext.ReorderRawObjects(true)) != nil {
		return nil
	}
	return value
}

// Strings yields each string value of data, at any depth, until data ends or
// stops being JSON. The function that comes with it gives the string's place.
func Strings(data []byte) iter.Seq2[string, func() jsontext.Pointer] {
	return func(yield func(string, func() jsontext.Pointer) bool) {
		decoder := NewDecoder(data)
		for {
			token, err := decoder.ReadToken()
			if err != nil {
				return
			}
			within, read := decoder.StackIndex(decoder.StackDepth())
			isKey := within == '{' && read%2 == 1
			if token.Kind() == '"' && !isKey && !yield(token.String(), decoder.StackPointer) {
				return
			}
		}
	}
}
