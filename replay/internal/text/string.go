package text

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

const rawQuotes = `"""`

var rawFence = []byte(rawQuotes)

// pieces writes the content of the string at p, in canonical form.
func (d *decoder) pieces(p int) int {
	for start := p; ; {
		switch c := d.src[p]; {
		case isBare[c]:
			end := d.skipBare(p)
			d.put(p, d.src, spanOf(p, end))
			p = end
		case c == '$':
			if fence := d.fenceAt(p); fence != nil {
				p = d.raw(p, fence)
			} else {
				p = d.entryPiece(p)
			}
		case c == '"':
			if d.has(p, rawQuotes) {
				p = d.raw(p, rawFence)
			} else {
				d.out, p = d.appendQuoted(d.out, p)
			}
			if d.src[p] == '"' {
				d.fail(schemas.CodeSyntax, p, "a quote directly follows a closing quote")
			}
		case p == start:
			d.unexpected(p, "a string")
		default:
			return p
		}
	}
}

// appendSimplePiece appends the content of the bare or quoted piece at p, if
// there is one.
func (d *decoder) appendSimplePiece(dst []byte, p int) ([]byte, int) {
	if d.src[p] == '"' && !d.has(p, rawQuotes) {
		return d.appendQuoted(dst, p)
	}
	end := d.skipBare(p)
	return append(dst, d.src[p:end]...), end
}

func (d *decoder) appendQuoted(dst []byte, p int) ([]byte, int) {
	src := d.src
	p++
	for copied := p; ; {
		p = skipPlain(src, p)
		if src[p] == '"' {
			return append(dst, src[copied:p]...), p + 1
		}
		if src[p] != '\\' {
			d.unclosedQuote(p)
		}
		switch src[p+1] {
		case '"', '\\', 'b', 'f', 'n', 'r', 't':
			p += 2
		case 'u':
			if r, canonical := d.unicodeEscape(p); !canonical {
				dst, copied = utf8.AppendRune(append(dst, src[copied:p]...), r), p+len(`\u0000`)
			}
			p += len(`\u0000`)
		default:
			d.unexpected(p+1, `one of " \ b f n r t u after a backslash`)
		}
	}
}

func (d *decoder) unclosedQuote(p int) {
	if d.src[p] == '\\' {
		p++
	}
	d.unexpected(p, "a closing quote")
}

// unicodeEscape reads the \u escape at p, and tells whether the canonical form keeps it.
func (d *decoder) unicodeEscape(p int) (r rune, canonical bool) {
	for i := p + len(`\u`); i < p+len(`\u0000`); i++ {
		digit := hexValue(d.src[i])
		if digit < 0 {
			d.unexpected(i, "a lower-case hex digit")
		}
		r = r<<4 | rune(digit)
	}
	if 0x7f <= r && r <= 0x9f || r == 0x2028 || r == 0x2029 {
		return r, false
	}
	hasShortEscape := r == '\b' || r == '\f' || r == '\n' || r == '\r' || r == '\t'
	if hasShortEscape || r >= ' ' && !utf16.IsSurrogate(r) {
		d.fail(schemas.CodeSyntax, p, `%q is not written as a \u escape`, r)
	}
	return r, true
}

func (d *decoder) raw(p int, fence []byte) int {
	src, out, end := d.src, d.out, d.closing(p, fence)
	for p += len(fence); ; p++ {
		stop := skipPlainUntil(src, p, end)
		out, p = append(out, src[p:stop]...), stop
		switch c := src[p]; {
		case p == end:
			d.out = out
			return end + len(fence)
		case c == '\n':
			out = append(out, '\\', 'n')
		case c == '\t':
			out = append(out, '\\', 't')
		case c < ' ':
			d.fail(schemas.CodeSyntax, p, "a raw piece cannot hold %q", c)
		default:
			out = append(out, '\\', c)
		}
	}
}
