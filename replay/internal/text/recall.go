package text

import (
	"bytes"

	"github.com/pith/pith/replay/internal/nesting"
	"github.com/pith/pith/schemas"
)

// This file reads the forms by which a sealed text recalls earlier objects.
// After at:{x=1 y=2}, at(3 4) is {x=3 y=4} and {...at y=5} is {x=1 y=5}. All
// views of a conversation stay in the output, so an earlier object is a span of it.

const spread = "..."

// earlier is what the sealed texts so far have made known.
type earlier struct {
	named map[string]*object
	// views holds the view of each text, and nil for quoted words.
	views []*object
	// names lists the keys of named, the oldest first.
	names []string
	// body is that of the text being read.
	body span
	// split counts the bytes of the objects whose members were found.
	split int64
}

// object is a value that can be recalled.
type object struct {
	out        span
	isSequence bool
	// members are found when it is first recalled.
	members []member
}

// member is a span of the output: "key": up to value, and the value up to end.
type member struct{ key, value, end uint32 }

// recalledObject writes f:{...} or {...f}, if the object at p is one of them.
func (d *decoder) recalledObject(p, open, depth int) (end int, ok bool) {
	if open > p {
		if d.src[open-1] != ':' {
			return 0, false
		}
		return d.nameObject(p, open-1, depth), true
	}
	if !d.has(open+1, spread) {
		return 0, false
	}
	// A key may start with dots too.
	name := open + 1 + len(spread)
	end = d.skipBare(name)
	if c := d.src[end]; c != ' ' && c != '\n' && c != '}' {
		return 0, false
	}
	return d.changes(d.membersOf(d.recall(name, end), name), end, depth), true
}

// recalledRecord writes g:f(...), or f(...) where f names an object.
func (d *decoder) recalledRecord(p, open, depth int) (end int, ok bool) {
	if colon := d.nameEnd(p); d.src[colon] == ':' && d.nameEnd(colon+1) == open {
		return d.nameObject(p, colon, depth), true
	}
	if d.earlier.named[string(d.src[p:open])] == nil {
		return 0, false
	}
	d.reach(p, depth)
	return d.values(d.membersOf(d.recall(p, open), p), open+1, depth), true
}

// nameObject writes the object after a colon, and gives it the name before.
func (d *decoder) nameObject(p, colon, depth int) (end int) {
	d.requireBody(p)
	if colon == p || d.nameEnd(p) != colon || colon-p > maxShapeName {
		d.fail(schemas.CodeBadShape, p, "%.60q cannot name an object", d.src[p:colon])
	}
	start := len(d.out)
	switch open := d.skipBare(colon + 1); {
	case d.src[colon+1] == '{':
		end = d.object(open, open, depth)
	case open > colon+1:
		end = d.record(colon+1, open, depth)
	default:
		d.unexpected(open, "an object after its name")
	}
	if d.isTaken(d.src[p:colon]) {
		d.fail(schemas.CodeDuplicateShape, p, "the name %s is given twice", d.src[p:colon])
	}
	name := string(d.src[p:colon])
	d.earlier.named[name] = &object{out: spanOf(start, len(d.out))}
	d.earlier.names = append(d.earlier.names, name)
	return end
}

// requireBody keeps names out of entries and defaults, which are not expanded in the order of the text.
func (d *decoder) requireBody(p int) {
	if p < int(d.earlier.body.start) || p >= int(d.earlier.body.end) {
		d.fail(schemas.CodeSyntax, p, "only the body can name or recall an object")
	}
}

// recall returns what the name or the #number from p to end stands for.
func (d *decoder) recall(p, end int) *object {
	d.requireBody(p)
	found := d.earlier.named[string(d.src[p:end])]
	if d.src[p] == '#' && skipDigits(d.src, p+1) == end {
		if number, _ := d.count(p + 1); 1 <= number && number <= len(d.earlier.views) {
			found = d.earlier.views[number-1]
		}
	}
	if found == nil {
		d.failUnlessCut(schemas.CodeUnknownShape, end, "%.60q names no earlier object or result", d.src[p:end])
	}
	return found
}

// membersOf returns the members of the object that is recalled at p.
func (d *decoder) membersOf(o *object, p int) []member {
	if o.members != nil {
		return o.members
	}
	if o.isSequence || d.out[o.out.start] != '{' || o.out.len() == len("{}") {
		d.fail(schemas.CodeBadRow, p, "what is recalled here is not an object with members")
	}
	// Named objects nest, so splitting them all could be quadratic.
	d.earlier.split += int64(o.out.len())
	if d.earlier.split > maxOverlap*int64(len(d.out)) {
		d.fail(schemas.CodeExpansion, p, "the recalled objects are together over %d times as long as the views", maxOverlap)
	}
	o.members = make([]member, 0, min(o.out.len()/16+1, 64))
	for at := int(o.out.start) + 1; at < int(o.out.end); {
		value := canonicalEnd(d.out, at) + len(":")
		end := canonicalEnd(d.out, value)
		o.members = append(o.members, member{uint32(at), uint32(value), uint32(end)})
		at = end + len(",")
	}
	return o.members
}

// canonicalEnd returns the end of the key or value at p, inside an object in canonical form.
func canonicalEnd(json []byte, p int) int {
	for open := 0; ; p++ {
		switch json[p] {
		case '"':
			for p++; json[p] != '"'; p++ {
				if json[p] == '\\' {
					p++
				}
			}
		case '[', '{':
			open++
		case ']', '}':
			if open == 0 {
				return p
			}
			open--
		case ',', ':':
			if open == 0 {
				return p
			}
		}
	}
}

// values writes an object with the keys of members and the values from p on.
func (d *decoder) values(members []member, p, depth int) int {
	d.out = append(d.out, '{')
	for i, m := range members {
		if i > 0 {
			if c := d.src[p]; c != ' ' && c != '\n' {
				d.failUnlessCut(schemas.CodeBadRow, p, "this row has no value for %.80s", d.out[m.key:m.value-1])
			}
			p++
		}
		d.put(p, d.out, span{m.key, m.value})
		bareEnd := d.skipBare(p)
		if d.src[bareEnd] == '=' {
			if !bytes.Equal(d.src[p:bareEnd], d.out[m.key+1:m.value-2]) {
				d.fail(schemas.CodeBadRow, p, "the next key of this row is %.80s", d.out[m.key:m.value-1])
			}
			p = bareEnd + 1
			bareEnd = d.skipBare(p)
		}
		p = d.scannedValue(p, bareEnd, depth)
		d.out = append(d.out, ',')
	}
	if d.src[p] != ')' {
		d.failUnlessCut(schemas.CodeBadRow, p, "expected ) after one value for each of the %d keys", len(members))
	}
	d.closeWith('}')
	return p + 1
}

// changes writes an object with members, as changed by those from p on.
func (d *decoder) changes(members []member, p, depth int) int {
	d.out = append(d.out, '{')
	for d.src[p] == ' ' || d.src[p] == '\n' {
		change, mark := p+1, len(d.out)
		p = d.memberKey(change, true)
		d.label = append(d.label[:0], d.out[mark:]...)
		d.out = d.out[:mark]

		kept := 0
		for kept < len(members) && !bytes.Equal(d.out[members[kept].key:members[kept].value], d.label) {
			kept++
		}
		d.keep(members[:kept], change, depth)
		isNew := kept == len(members)
		members = members[min(kept+1, len(members)):]

		if d.src[p] == '-' && endsItem[d.src[p+1]] {
			if isNew {
				d.fail(schemas.CodeBadRow, change, "no member that is still to come has this key, so it cannot be dropped")
			}
			p++
			continue
		}
		d.room(p, len(d.label))
		d.out = append(d.out, d.label...)
		p = d.value(p, depth)
		d.out = append(d.out, ',')
	}
	if d.src[p] != '}' {
		d.unexpected(p, "a space, a line end or }")
	}
	d.keep(members, p, depth)
	d.closeWith('}')
	return p + 1
}

// keep copies members into an object that lies depth deep.
func (d *decoder) keep(members []member, p, depth int) {
	for _, m := range members {
		d.reach(p, depth+nesting.Depth(d.out[m.value:m.end]))
		d.put(p, d.out, span{m.key, m.end})
		d.out = append(d.out, ',')
	}
}
