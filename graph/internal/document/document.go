// Package document reads JSON whose shape is only partly known, and keeps track
// of the members that a producer has not understood, so that none is lost.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

// Kind is a JSON type.
type Kind int

// The zero Kind is that of a value that is not there.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// Value is a JSON value with its members' order and its numbers' spelling.
type Value struct {
	Kind Kind
	// Text is a string's content, or another scalar's spelling.
	Text    string
	Items   []Value
	Members []Member
}

// Member is one name and value of an object.
type Member struct {
	Name  string
	Value Value
}

// Parse reads one value in UTF-8.
func Parse(text []byte) (Value, error) {
	// This also bounds the depth.
	if err := Check(text); err != nil {
		return Value{}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return parse(decoder, text)
}

func parse(decoder *json.Decoder, text []byte) (Value, error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case nil:
		return Value{Kind: Null, Text: "null"}, err
	case bool:
		return Value{Kind: Bool, Text: fmt.Sprint(token)}, nil
	case json.Number:
		return Value{Kind: Number, Text: string(token)}, nil
	case string:
		return Text(token), nil
	}
	v := Value{Kind: Array}
	if token == json.Delim('{') {
		v.Kind = Object
	}
	seen := map[string]bool{}
	for decoder.More() {
		at := int(decoder.InputOffset())
		item, err := parse(decoder, text)
		if err != nil {
			return Value{}, err
		}
		if v.Kind == Array {
			v.Items = append(v.Items, item)
			continue
		}
		if seen[item.Text] {
			return Value{}, ErrorAt(text, at+bytes.IndexByte(text[at:], '"'), schemas.CodeBadSource, fmt.Sprintf("the object has a second member %.80q", item.Text))
		}
		seen[item.Text] = true
		value, err := parse(decoder, text)
		if err != nil {
			return Value{}, err
		}
		v.Members = append(v.Members, Member{item.Text, value})
	}
	_, err = decoder.Token()
	return v, err
}

// Check refuses a text that is not one JSON value, with a line and a column.
func Check(text []byte) error {
	if json.Valid(text) {
		return nil
	}
	// The added space tells a fault in the last byte from an early end.
	err := json.Unmarshal(append(text[:len(text):len(text)], ' '), &struct{}{})
	at := len(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at = min(at, int(syntax.Offset)-1)
	}
	code, cause := schemas.CodeJSONSyntax, "this is not JSON: "+err.Error()
	switch before, rest := bytes.TrimSpace(text[:at]), text[at:]; {
	case len(rest) == 0:
		code, cause = schemas.CodeJSONTruncated, "the JSON ends inside a value"
	case strings.Contains(cause, "exceeded max depth"):
		code, cause = schemas.CodeTooDeep, "arrays and objects nest deeper than 10000"
	case bytes.HasPrefix(rest, []byte("//")), bytes.HasPrefix(rest, []byte("/*")):
		code, cause = schemas.CodeJSONComment, "JSON has no comments"
	case bytes.HasPrefix(rest, []byte("NaN")), bytes.HasPrefix(rest, []byte("Infinity")):
		code, cause = schemas.CodeJSONNotFinite, "JSON has no NaN or Infinity"
	case json.Valid(before) && (rest[0] == '{' || rest[0] == '['):
		code, cause = schemas.CodeUnknownSource, "a source is one JSON value, and another starts here"
	case rest[0] == '\'':
		code, cause = schemas.CodeJSONSingleQuote, "JSON strings take double quotes"
	case (rest[0] == '}' || rest[0] == ']') && bytes.HasSuffix(before, []byte(",")):
		code, cause, at = schemas.CodeJSONComma, "a comma stands before a closing bracket", bytes.LastIndexByte(text[:at], ',')
	}
	return ErrorAt(text, at, code, cause)
}

// ErrorAt returns an error with the line and column of a byte.
func ErrorAt(text []byte, at int, code schemas.Code, cause string) error {
	before := text[:at]
	return &schemas.Error{
		Code: code, Cause: cause, Offset: at,
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
	}
}

// Refuse returns an error that has no position.
func Refuse(code schemas.Code, format string, args ...any) error {
	return &schemas.Error{Code: code, Cause: fmt.Sprintf(format, args...), Offset: schemas.NoOffset}
}

// Text returns a string value.
func Text(text string) Value { return Value{Kind: String, Text: text} }

// Get returns a member's value, which is Absent if v has no such member.
func (v Value) Get(name string) Value {
	for _, m := range v.Members {
		if m.Name == name {
			return m.Value
		}
	}
	return Value{}
}

// Str returns a member that is a string, or "".
func (v Value) Str(name string) string {
	if member := v.Get(name); member.Kind == String {
		return member.Text
	}
	return ""
}

// JSON returns the value without whitespace.
func (v Value) JSON() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	v.write(&out, encoder)
	return out.Bytes()
}

func (v Value) write(out *bytes.Buffer, encoder *json.Encoder) {
	switch v.Kind {
	case Absent:
		out.WriteString("null")
	case String:
		_ = encoder.Encode(v.Text) // A buffer takes any string.
		out.Truncate(out.Len() - len("\n"))
	case Array:
		out.WriteByte('[')
		for i, item := range v.Items {
			if i > 0 {
				out.WriteByte(',')
			}
			item.write(out, encoder)
		}
		out.WriteByte(']')
	case Object:
		out.WriteByte('{')
		for i, m := range v.Members {
			if i > 0 {
				out.WriteByte(',')
			}
			Text(m.Name).write(out, encoder)
			out.WriteByte(':')
			m.Value.write(out, encoder)
		}
		out.WriteByte('}')
	default:
		out.WriteString(v.Text)
	}
}

// ToolListID is the ID of the agent that holds the tools of a list, which has no name of its own.
const ToolListID = "mcp"
