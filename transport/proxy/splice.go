package proxy

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// container is a JSON object or array, cut so that a member can be replaced or
// removed while every other byte stays.
type container struct {
	// open ends with the opening bracket; close starts after the last item.
	open, close []byte
	items       []item
}

type item struct {
	name string
	// gap is the space before the comma, and lead all between the comma and the value.
	gap, lead, value []byte
}

func newDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

const space = " \t\r\n"

// cut returns an empty container unless data is one JSON value that opens with bracket.
func cut(data []byte, bracket jsontext.Kind) container {
	decoder := newDecoder(data)
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != bracket {
		return container{}
	}
	at := int(decoder.InputOffset())
	c := container{open: data[:at]}
	for kind := decoder.PeekKind(); kind != '}' && kind != ']'; kind = decoder.PeekKind() {
		var next item
		if bracket == '{' {
			name, err := decoder.ReadToken()
			if err != nil {
				return container{}
			}
			next.name = name.String()
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return container{}
		}
		end := int(decoder.InputOffset())
		next.lead, next.value = data[at:end-len(value)], data[end-len(value):end]
		if len(c.items) > 0 {
			next.gap, next.lead, _ = bytes.Cut(next.lead, []byte(","))
		}
		c.items, at = append(c.items, next), end
	}
	if _, err := decoder.ReadToken(); err != nil || len(bytes.Trim(data[decoder.InputOffset():], space)) > 0 {
		return container{}
	}
	c.close = data[at:]
	return c
}

// get returns a member's value, or nil. Of several with one name it takes the last, as most readers do.
func (c *container) get(name string) []byte {
	if member := c.member(name); member != nil {
		return member.value
	}
	return nil
}

func (c *container) member(name string) *item {
	for i := len(c.items) - 1; i >= 0; i-- {
		if c.items[i].name == name {
			return &c.items[i]
		}
	}
	return nil
}

// set replaces a member's value, or adds the member. The name needs no escapes.
func (c *container) set(name string, value []byte) {
	if member := c.member(name); member != nil {
		member.value = value
		return
	}
	c.items = append(c.items, item{name: name, lead: []byte(`"` + name + `":`), value: value})
}

func (c *container) remove(name string) {
	c.items = slices.DeleteFunc(c.items, func(member item) bool { return member.name == name })
}

// join leaves out the items whose value is nil.
func (c *container) join() []byte {
	pieces := [][]byte{c.open}
	for _, next := range c.items {
		if next.value == nil {
			continue
		}
		if len(pieces) > 1 {
			pieces = append(pieces, next.gap, []byte(","))
		}
		pieces = append(pieces, next.lead, next.value)
	}
	return bytes.Join(append(pieces, c.close), nil)
}

// unquote returns nil for a value that is no string, or that UTF-8 cannot hold.
func unquote(value []byte) []byte {
	text, err := jsontext.AppendUnquote(nil, value)
	if err != nil {
		return nil
	}
	return text
}

func quote(text []byte) []byte {
	// The only error is for bytes that are not UTF-8, which are replaced.
	value, _ := jsontext.AppendQuote(nil, text)
	return value
}

func textBlock(text []byte) []byte {
	return slices.Concat([]byte(`{"type":"text","text":`), quote(text), []byte("}"))
}

// normalize gives one spelling to values that differ only in layout and in the
// order of members, or nil. Numbers keep their digits.
func normalize(data []byte) []byte {
	value := jsontext.Value(bytes.Clone(data))
	if value.Format(jsontext.ReorderRawObjects(true)) != nil {
		return nil
	}
	return value
}
