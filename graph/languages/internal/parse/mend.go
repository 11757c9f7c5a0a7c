//go:build cgo

package parse

import "bytes"

// mendSignatures works around a gap in TypeScript's grammar, which takes a generic call signature on a new line for type
// arguments of the line before. It puts a semicolon in place of a space before each, so that no offset changes.
// It returns nil if there is none.
func mendSignatures(text []byte) (mended []byte) {
	offset, endsType := 0, false
	for line := range bytes.Lines(text) {
		code := bytes.TrimSpace(line)
		if indent := bytes.IndexByte(line, '<'); endsType && indent > 0 && code[0] == '<' {
			if mended == nil {
				mended = bytes.Clone(text)
			}
			mended[offset+indent-1] = ';'
		}
		if isComment := len(code) == 0 || code[0] == '/' || code[0] == '*'; !isComment {
			endsType = !bytes.ContainsAny(code[len(code)-1:], "{([<,;:=|&?") && !bytes.HasSuffix(code, []byte("=>"))
		}
		offset += len(line)
	}
	return mended
}
