package binary

import "encoding/base64"

const (
	opBase64 = 30
	// A shorter run is more likely an ID, whose prefix the next one shares.
	shortestBase64 = 256
)

var isBase64 = func() (is [256]bool) {
	for _, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
		is[c] = true
	}
	return is
}()

// base64In finds a run of whole groups of Base64 that holds the middle of a string and most of the rest, as in a data: URL.
func base64In(content []byte) (start, end int) {
	start, end = len(content)/2, len(content)/2
	for start > 0 && isBase64[content[start-1]] {
		start--
	}
	for end < len(content) && isBase64[content[end]] {
		end++
	}
	// The letters of an escape before it, as in \n or \u001b, are no part of it.
	if start > 0 && end-start >= shortestBase64 && content[start-1] == '\\' {
		if start++; content[start-1] == 'u' {
			start += len("001b")
		}
	}
	end -= (end - start) % 4
	if end-start < max(shortestBase64, len(content)/2) || !hasBothCases(content[start:start+shortestBase64]) {
		return 0, 0
	}
	return start, end
}

// hasBothCases tells Base64 from hex digits and from runs of one letter, which are cheaper as they are.
func hasBothCases(text []byte) bool {
	var upper, lower bool
	for _, c := range text {
		upper, lower = upper || c-'A' < 26, lower || c-'a' < 26
	}
	return upper && lower
}

// base64 writes a string with its run of Base64 as bytes, if it has one. That way it
// blurs no statistics of the text, and text that is itself in Base64 compresses as text.
func (w *walker) base64(content []byte, c *column, flag byte) bool {
	if w.isVersion1 || len(content) < shortestBase64 {
		return false
	}
	start, end := base64In(content)
	if end == 0 {
		return false
	}
	w.op(c, opBase64|flag)
	w.run(c, content[:start])
	w.varint(c, ops, uint64(end-start)/4)
	w.run(c, content[end:])
	if !w.rehearsing {
		// The characters have been checked.
		w.hex, _ = base64.StdEncoding.AppendDecode(w.hex, content[start:end])
	}
	w.needsVersion2, w.hasBase64 = true, true
	return true
}
