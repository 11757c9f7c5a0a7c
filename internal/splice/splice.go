// Package splice changes a part of a JSON text while every other byte stays:
// large integers, unknown members, escapes and whitespace.
package splice

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Container is a JSON object or array, cut into its items.
type Container struct {
	// open ends with the opening bracket; close starts after the last item.
	open, close []byte
	Items       []Item
}

// Item is an element of an array, or a member of an object.
type Item struct {
	Name string
	// Value is nil for an item that [Container.Join] is to leave out.
	Value []byte
	// gap is the space before the comma, and lead all between the comma and the value.
	gap, lead []byte
}

// NewDecoder reads data in place, and takes all that Pith takes for JSON.
func NewDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Space holds the characters that JSON takes for whitespace.
const Space = " \t\r\n"

// Object cuts data. The result is empty, and not [Container.Valid], unless data is one object.
func Object(data []byte) *Container { return cut(data, '{') }

// Array is [Object] for an array.
func Array(data []byte) *Container { return cut(data, '[') }

func cut(data []byte, bracket jsontext.Kind) *Container {
	if start := bytes.TrimLeft(data, Space); len(start) == 0 || start[0] != byte(bracket) {
		return &Container{}
	}
	decoder := NewDecoder(data)
	if _, err := decoder.ReadToken(); err != nil {
		return &Container{}
	}
	at := int(decoder.InputOffset())
	c := &Container{open: data[:at]}
	for kind := decoder.PeekKind(); kind != '}' && kind != ']'; kind = decoder.PeekKind() {
		var next Item
		if bracket == '{' {
			name, err := decoder.ReadToken()
			if err != nil {
				return &Container{}
			}
			next.Name = name.String()
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return &Container{}
		}
		end := int(decoder.InputOffset())
		next.lead, next.Value = data[at:end-len(value)], data[end-len(value):end]
		if len(c.Items) > 0 {
			next.gap, next.lead, _ = bytes.Cut(next.lead, []byte(","))
		}
		c.Items, at = append(c.Items, next), end
	}
	if _, err := decoder.ReadToken(); err != nil || len(bytes.Trim(data[decoder.InputOffset():], Space)) > 0 {
		return &Container{}
	}
	c.close = data[at:]
	return c
}

// Valid reports whether what was cut was a container of the kind asked for.
func (c *Container) Valid() bool { return c.open != nil }

// Get returns a member's value, or nil. Of several with one name it takes the last, as most readers do.
func (c *Container) Get(name string) []byte {
	if member := c.member(name); member != nil {
		return member.Value
	}
	return nil
}

// Has reports whether a member is there and is not null.
func (c *Container) Has(name string) bool {
	value := c.Get(name)
	return value != nil && string(value) != "null"
}

// Text returns the content of a member that is a string, and otherwise "".
func (c *Container) Text(name string) string { return string(Unquote(c.Get(name))) }

// Object cuts a member's value. Changes to it reach c only through [Container.Set].
func (c *Container) Object(name string) *Container { return Object(c.Get(name)) }

// Array is [Container.Object] for an array.
func (c *Container) Array(name string) *Container { return Array(c.Get(name)) }

func (c *Container) member(name string) *Item {
	for i := len(c.Items) - 1; i >= 0; i-- {
		if c.Items[i].Name == name {
			return &c.Items[i]
		}
	}
	return nil
}

// Set replaces a member's value, or adds the member.
func (c *Container) Set(name string, value []byte) {
	if member := c.member(name); member != nil {
		member.Value = value
		return
	}
	c.Items = append(c.Items, Item{Name: name, lead: append(Quote([]byte(name)), ':'), Value: value})
}

// Append adds an element to an array.
func (c *Container) Append(value []byte) { c.Items = append(c.Items, Item{Value: value}) }

// Remove takes out every member of a name.
func (c *Container) Remove(name string) {
	c.Items = slices.DeleteFunc(c.Items, func(member Item) bool { return member.Name == name })
}

// Join returns the container's text.
func (c *Container) Join() []byte {
	pieces := [][]byte{c.open}
	for _, next := range c.Items {
		if next.Value == nil {
			continue
		}
		if len(pieces) > 1 {
			pieces = append(pieces, next.gap, []byte(","))
		}
		pieces = append(pieces, next.lead, next.Value)
	}
	return bytes.Join(append(pieces, c.close), nil)
}
