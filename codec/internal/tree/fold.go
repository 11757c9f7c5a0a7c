package tree

// A node costs the encoders some 45 bytes, so a view of very many tiny distinct
// containers, such as deep nesting, would take over twenty times its size. Past
// a budget of nodes, containers are checked but kept as text, and written without
// shapes, entries or columns of their own.
const (
	freeNodes    = 1 << 17
	bytesPerNode = 9
	// A larger container is taken apart in any case, since it may hold most of the view.
	longestFold = 1 << 17
)

// fold returns None if the container at an offset is to be parsed as usual.
func (p *Parser) fold(at, room int) (ID, int) {
	if p.isPlain || at < p.noFoldBefore {
		return None, at
	}
	if p.unfolder == nil {
		p.unfolder = &Parser{isPlain: true}
	}
	p.unfolder.reset(p.Text[at:min(at+longestFold, len(p.Text))])
	id, size := p.unfolder.value(0, 0, room)
	if id == None {
		// Trying again at each level inside it would be quadratic.
		p.noFoldBefore = at + longestFold/4
	}
	if id == None || size == len("[]") {
		return None, at
	}
	id = p.internScalar(Folded, at, at+size)
	p.firstFolded = min(p.firstFolded, id)
	return id, at + size
}

// Unfold returns a folded node as a tree in which nothing is interned. It is
// valid until the next call.
func (t *Tree) Unfold(id ID) *Tree {
	p := t.unfolder
	p.reset(t.JSON(id))
	p.Root, _ = p.value(0, 0, len(p.Text))
	return &p.Tree
}

// IsUnique reports whether no other node can have the same value. Once one
// container is folded, an equal one may have been taken apart.
func (t *Tree) IsUnique(id ID) bool { return id < t.firstFolded || t.kinds[id] < Folded }
