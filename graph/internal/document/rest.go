package document

import (
	"encoding/json"
	"slices"
)

// Rest holds the members of an object that have not been taken yet. A member
// of another type than its taker expects stays.
type Rest struct{ Members []Member }

// Open returns all members of v, and leaves v as it is.
func Open(v Value) *Rest { return &Rest{slices.Clone(v.Members)} }

// Peek returns a member without taking it.
func (r *Rest) Peek(name string) Value { return Value{Members: r.Members}.Get(name) }

// Drop takes members of any type.
func (r *Rest) Drop(names ...string) {
	r.Members = slices.DeleteFunc(r.Members, func(m Member) bool { return slices.Contains(names, m.Name) })
}

// Take takes a member if it is of one of the kinds.
func (r *Rest) Take(name string, kinds ...Kind) Value {
	v := r.Peek(name)
	if !slices.Contains(kinds, v.Kind) {
		return Value{}
	}
	r.Drop(name)
	return v
}

// Str takes a string.
func (r *Rest) Str(name string) string { return r.Take(name, String).Text }

// Object takes an object.
func (r *Rest) Object(name string) Value { return r.Take(name, Object) }

// List takes an array whose items are all of one kind.
func (r *Rest) List(name string, kind Kind) []Value {
	if slices.ContainsFunc(r.Peek(name).Items, func(v Value) bool { return v.Kind != kind }) {
		return nil
	}
	return r.Take(name, Array).Items
}

// Strings takes an array of strings.
func (r *Rest) Strings(name string) []string {
	var texts []string
	for _, item := range r.List(name, String) {
		texts = append(texts, item.Text)
	}
	return texts
}

// Keep puts back what is left of a member that was taken and opened.
func (r *Rest) Keep(name string, inner *Rest) {
	if len(inner.Members) > 0 {
		r.Members = append(r.Members, Member{name, Value{Kind: Object, Members: inner.Members}})
	}
}

// Extra returns what is left as an object, or nil if nothing is.
func (r *Rest) Extra() json.RawMessage {
	if len(r.Members) == 0 {
		return nil
	}
	return Value{Kind: Object, Members: r.Members}.JSON()
}
