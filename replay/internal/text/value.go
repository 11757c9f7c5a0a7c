package text

import "github.com/pith/pith/schemas"

// value writes the value at p, which lies inside depth arrays and objects.
func (d *decoder) value(p, depth int) int { return d.scannedValue(p, d.skipBare(p), depth) }

// scannedValue is value for a caller that has found the end of the bare
// characters at p.
func (d *decoder) scannedValue(p, bareEnd, depth int) int {
	switch d.src[bareEnd] {
	case '$':
		if bareEnd == p && d.fenceAt(p) == nil {
			if e, end := d.handle(p); !startsPiece(d.src[end]) {
				d.entryValue(e, p, depth)
				return end
			}
		}
		return d.quote(p)
	case '"':
		return d.quote(p)
	case '[':
		return d.array(p, bareEnd, depth+1)
	case '{':
		return d.object(p, bareEnd, depth+1)
	case '(':
		if bareEnd > p {
			return d.record(p, bareEnd, depth+1)
		}
	}
	switch piece := d.src[p:bareEnd]; {
	case len(piece) == 0:
		d.unexpected(p, "a value")
	case isLiteral(piece):
		d.put(p, d.src, spanOf(p, bareEnd))
	case string(piece) == "-":
		if bareEnd == d.end {
			d.unexpected(bareEnd, "a value")
		}
		d.fail(schemas.CodeSyntax, p, "a lone - is not a value; only a row can leave a member out")
	default:
		d.out = append(d.out, '"')
		d.put(p, d.src, spanOf(p, bareEnd))
		d.out = append(d.out, '"')
	}
	return bareEnd
}

// quote writes the string at p with its quotes.
func (d *decoder) quote(p int) int {
	d.out = append(d.out, '"')
	p = d.pieces(p)
	d.out = append(d.out, '"')
	return p
}

// closeWith ends a container. Every element and member is written with a comma
// after it, so the bracket takes the place of the last one.
func (d *decoder) closeWith(bracket byte) {
	if last := &d.out[len(d.out)-1]; *last == ',' {
		*last = bracket
	} else {
		d.out = append(d.out, bracket)
	}
}

// array writes [...] or f[...]. The bracket is at open, after the shape's name if any.
func (d *decoder) array(p, open, depth int) (end int) {
	d.reach(p, depth)
	d.out = append(d.out, '[')
	if open == p {
		end, _ = d.elements(open+1, depth, ',')
	} else {
		end, _ = d.rows(d.shapeNamed(p, open), open+1, depth, ',')
	}
	d.closeWith(']')
	return end
}

// elements writes the values up to a closing bracket, each followed by after.
func (d *decoder) elements(p, depth int, after byte) (end, count int) {
	if d.src[p] == ']' {
		return p + 1, 0
	}
	for ; ; p++ {
		p = d.scannedValue(p, d.skipBare(p), depth)
		d.out = append(d.out, after)
		count++
		if c := d.src[p]; c == ']' {
			return p + 1, count
		} else if c != ' ' && c != '\n' {
			d.unexpected(p, "a space, a line end or ]")
		}
	}
}

// rows is elements for a table.
func (d *decoder) rows(s *shape, p, depth int, after byte) (end, count int) {
	for ; ; p++ {
		p = d.row(s, p, depth+1, true)
		d.out = append(d.out, after)
		count++
		if c := d.src[p]; c == ']' {
			return p + 1, count
		} else if c != '\n' {
			d.unexpected(p, "a space, a line end or ]")
		}
	}
}

// object writes {...} or f{...}. The brace is at open, after the shape's name if any.
func (d *decoder) object(p, open, depth int) int {
	d.reach(p, depth)
	if d.earlier != nil {
		if end, ok := d.recalledObject(p, open, depth); ok {
			return end
		}
	}
	var s *shape
	if open > p {
		s = d.shapeNamed(p, open)
	} else if d.src[open+1] == '}' {
		d.out = append(d.out, '{', '}')
		return open + 2
	}
	d.out = append(d.out, '{')
	for p = open + 1; ; p++ {
		p = d.memberKey(p, s == nil)
		if s == nil {
			p = d.scannedValue(p, d.skipBare(p), depth)
		} else {
			p = d.row(s, p, depth+1, true)
		}
		if c := d.src[p]; c == '}' {
			d.out = append(d.out, '}')
			return p + 1
		} else if c != ' ' && c != '\n' {
			d.unexpected(p, "a space, a line end or }")
		}
		d.out = append(d.out, ',')
	}
}

// memberKey writes the key at p and a colon, and returns the start of the value.
func (d *decoder) memberKey(p int, mayName bool) int {
	if d.earlier != nil && mayName {
		// In key:{...} and key:f(...) the key is the object's name too.
		if end := d.nameEnd(p); end > p && d.src[end] == ':' && (d.src[end+1] == '{' || d.src[d.nameEnd(end+1)] == '(') {
			d.out = append(append(append(d.out, '"'), d.src[p:end]...), '"', ':')
			return p
		}
	}
	p = d.quote(p)
	if d.src[p] != '=' {
		d.unexpected(p, "= after a key")
	}
	d.out = append(d.out, ':')
	return p + 1
}

// record writes f(...).
func (d *decoder) record(p, open, depth int) int {
	if d.earlier != nil {
		if end, ok := d.recalledRecord(p, open, depth); ok {
			return end
		}
	}
	p = d.row(d.shapeNamed(p, open), open+1, depth, d.src[open+1] != ')')
	if d.src[p] != ')' {
		d.unexpected(p, "a space or )")
	}
	return p + 1
}
