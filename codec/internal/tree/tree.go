// Package tree holds a view in canonical form as interned nodes in flat
// slices: equal values are one node, so comparing values is comparing IDs.
package tree

// ID numbers a node. A container's ID is greater than those of its children,
// so a descending loop meets every node after all that hold it.
type ID uint32

// None is the ID of no node.
const None ID = 0

// List numbers a distinct list of object keys.
type List uint32

// Kind is the type of a node.
type Kind uint8

// The kinds of node. Literal is true, false or null.
const (
	Literal Kind = iota
	Number
	String
	// Folded is a container that is kept as text; see [Tree.Unfold].
	Folded
	Array
	Object
)

type node struct {
	start, end uint32
	// A container's links start here: its length or key list, then its children.
	links uint32
}

type keyRange struct{ first, count uint32 }

// Tree is a parsed view. It aliases the bytes that it was parsed from.
type Tree struct {
	Text []byte
	Root ID
	// Values counts the top-level values. If there are several, Root is an
	// array of them whose text has no brackets.
	Values int

	kinds []Kind
	nodes []node
	links []ID
	lists []keyRange
	keys  []ID

	firstFolded ID
	unfolder    *Parser
}

// Len returns one more than the greatest ID.
func (t *Tree) Len() int { return len(t.nodes) }

// Lists returns the number of distinct key lists.
func (t *Tree) Lists() int { return len(t.lists) }

// Kind returns the type of a node.
func (t *Tree) Kind(id ID) Kind { return t.kinds[id] }

// JSON returns the canonical form of a node.
func (t *Tree) JSON(id ID) []byte {
	n := &t.nodes[id]
	return t.Text[n.start:n.end]
}

// Span returns where a node's canonical form first stands in Text.
func (t *Tree) Span(id ID) (start, end uint32) { return t.nodes[id].start, t.nodes[id].end }

// Size returns the length of a node's canonical form.
func (t *Tree) Size(id ID) int { return int(t.nodes[id].end - t.nodes[id].start) }

// Content returns a string without its quotes, escapes as they are spelled.
func (t *Tree) Content(id ID) []byte {
	n := &t.nodes[id]
	return t.Text[n.start+1 : n.end-1]
}

// Elements returns the children of an array.
func (t *Tree) Elements(id ID) []ID {
	at := t.nodes[id].links
	return t.links[at+1 : at+1+uint32(t.links[at])]
}

// List returns the key list of an object.
func (t *Tree) List(id ID) List { return List(t.links[t.nodes[id].links]) }

// Keys returns the keys of a list, which are string nodes.
func (t *Tree) Keys(list List) []ID {
	r := t.lists[list]
	return t.keys[r.first : r.first+r.count]
}

// Members returns the keys and the values of an object.
func (t *Tree) Members(id ID) (keys, values []ID) {
	at := t.nodes[id].links
	r := t.lists[t.links[at]]
	return t.keys[r.first : r.first+r.count], t.links[at+1 : at+1+r.count]
}

// Children returns the elements of an array or the values of an object.
func (t *Tree) Children(id ID) []ID {
	if t.kinds[id] == Array {
		return t.Elements(id)
	}
	_, values := t.Members(id)
	return values
}

// Zeroed returns n zero elements, such as one for each node, in the memory of s if they fit.
func Zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+min(n, 1<<12))
	}
	clear(s[:n])
	return s[:n]
}
