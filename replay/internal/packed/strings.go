package packed

import (
	"strings"

	"github.com/pith/pith/replay/internal/canonical"
	"github.com/pith/pith/schemas"
)

// The pieces of a string, after the 256 that are bytes.
const (
	pieceEnd = 256 + iota
	pieceCopy
	pieceGuidePrefix
	pieceLastPrefix
	pieceGuideSuffix
	pieceUUID
	pieceRun
)

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters  = "abcdefghijklmnopqrstuvwxyz"
)

var alphabets = [...]string{
	digits, digits + "abcdef", digits + "ABCDEF", digits + capitals, capitals + letters + digits + "+/", capitals + letters + digits + "-_",
}

// codeFollowing has the code for the piece after each byte, unless capitals or digits come in a row.
var codeFollowing = func() (codes [256]uint8) {
	for b := range codes {
		code := codeOtherMark
		switch mark := strings.IndexByte(marks, byte(b)); {
		case mark >= 0:
			code = codeMarks + mark
		case b >= 0xe0:
			code = codeLongLead
		case b >= 0xc0:
			code = codeShortLead
		case b >= 0x80:
			code = codeTrail
		case b >= 'a' && b <= 'z':
			code = codeLetters + b - 'a'
		case b >= 'A' && b <= 'Z':
			code = codeCapital
		case b >= '0' && b <= '9':
			code = codeDigit
		}
		codes[b] = uint8(code)
	}
	return codes
}()

func (d *decoder) quoted(column, guide uint32, code int) {
	d.writeByte('"')
	start := len(d.out)
	if d.pieces(column, guide, code); !canonical.IsContent(d.out[start:]) {
		d.fail(schemas.CodeSyntax, "a string is not in canonical form")
	}
	d.writeByte('"')
}

// pieces reads the content of a string. Only its first piece is read by the column's own codes.
func (d *decoder) pieces(column, guide uint32, code int) {
	for own := d.codesOf(column); ; own = (ownCodes{}) {
		piece := d.symbol(own.pieces, d.general[code])
		switch {
		case piece < pieceEnd:
			d.writeByte(byte(piece))
			switch next := int(codeFollowing[piece]); {
			case next == codeCapital && (code == codeCapital || code == codeCapitals):
				code = codeCapitals
			case next == codeDigit && code >= codeDigit && code <= codeThirdDigit:
				code = min(code+1, codeThirdDigit)
			default:
				code = next
			}
		case piece == pieceEnd:
			return
		case piece == pieceGuideSuffix:
			content, n := d.part(guide, own, codeSuffix)
			d.write(content[len(content)-n:])
			return
		case piece >= pieceUUID:
			d.run(piece, own)
			code = codeAfterRun
		default:
			d.copy(piece, guide, own)
			code = codeAfterCopy
		}
	}
}

// part returns the content of an entry, which is empty if that is no string, and a length within it.
func (d *decoder) part(number uint32, own ownCodes, code int) (content []byte, length int) {
	if d.entry(number).code/births == kindString {
		text := d.textOf(number)
		content = text[1 : len(text)-1]
	}
	n := d.integer(own.integers, d.general[code])
	if n > uint64(len(content)) {
		d.fail(schemas.CodeSyntax, "a prefix or suffix is longer than the string that it comes from")
	}
	return content, int(n)
}

func (d *decoder) copy(piece int, guide uint32, own ownCodes) {
	switch piece {
	case pieceGuidePrefix:
		content, n := d.part(guide, own, codePrefix)
		d.write(content[:n])
	case pieceLastPrefix:
		content, n := d.part(d.lastString, own, codeTrim)
		d.write(content[:len(content)-n])
	default:
		const shortestCopy = 4
		length := shortestCopy + d.integer(nil, d.general[codeCopyLength])
		d.copyBack(length, 1+d.integer(nil, d.general[codeDistance]))
	}
}

// copyBack takes the dictionary's text to stand just before the output.
func (d *decoder) copyBack(length, distance uint64) {
	d.need(length)
	if written := uint64(len(d.out)); distance > written {
		if distance -= written; distance > uint64(len(d.text)) || length > distance {
			d.fail(schemas.CodeBadReference, "a copy starts before the dictionary's text, or runs past its end")
		}
		d.write(d.text[len(d.text)-int(distance):][:length])
		return
	}
	// A copy may run into its own result.
	for from, end := len(d.out)-int(distance), len(d.out)+int(length); len(d.out) < end; {
		d.write(d.out[from:min(len(d.out), from+end-len(d.out))])
	}
}

func (d *decoder) run(piece int, own ownCodes) {
	if piece == pieceUUID {
		for _, form := range []byte("xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") {
			if form == 'x' {
				form = alphabets[1][d.plain(4)]
			}
			d.writeByte(form)
		}
		return
	}
	if piece >= pieceRun+len(alphabets) {
		d.fail(schemas.CodeSyntax, "a string has a piece of no known kind")
	}
	alphabet := alphabets[piece-pieceRun]
	for range 1 + d.integer(own.integers, d.general[codeRunLength]) {
		d.writeByte(alphabet[d.below(len(alphabet))])
	}
}
