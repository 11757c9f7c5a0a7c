package text

import "github.com/pith/pith/schemas"

// appendix reads the declarations and entries that follow a body of the given
// size, and returns where they end. A size of 0 says that there are none.
func (d *decoder) appendix(body, size int) int {
	if size == 0 {
		return 0
	}
	if size >= d.end-body {
		d.unexpected(d.end, "the appendix")
	}
	p := body + size
	if d.src[p] != '\n' || !d.atSeparator(p+1) {
		d.failUnlessCut(schemas.CodeBadHeader, p+1, "no appendix follows the %d bytes that the body is said to have", size)
	}
	p = d.entryLines(d.declarations(p + 1 + len(separator)))
	if !d.has(p, "--") {
		d.unexpected(min(p+1, d.end), "an entry or a line of --")
	}
	return p + len("--")
}

// afterBody returns where the text goes on, given where its body was found to end.
func (d *decoder) afterBody(body, end, size, appendixEnd int) int {
	if size == 0 {
		return end
	}
	if end-body != size {
		d.fail(schemas.CodeBadHeader, end, "the body has %d bytes, but is said to have %d", end-body, size)
	}
	return appendixEnd
}
