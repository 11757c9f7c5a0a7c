package text

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/pith/pith/schemas"
)

const (
	keyMagic = "pithkey"
	maxID    = 256
)

// RecognizeKey reports whether UTF-8 data starts like a key of any version.
func RecognizeKey(data []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimPrefix(data, []byte(bom)), []byte(keyMagic))
	return ok && len(rest) > 0 && isDigit(rest[0])
}

// keyReader goes through the lines of a key.
type keyReader struct {
	rest   []byte
	number int
}

func (k *keyReader) line() []byte {
	line, rest, ended := bytes.Cut(k.rest, []byte("\n"))
	if k.rest, k.number = rest, k.number+1; ended {
		return bytes.TrimSuffix(line, []byte("\r"))
	}
	return line
}

// fail names the line in the cause, since an error's position is one in the text.
func (k *keyReader) fail(code schemas.Code, format string, args ...any) {
	failWhole(code, "line %d of the key: %s", k.number, fmt.Sprintf(format, args...))
}

// failWhole is fail for a fault that has no place in the text.
func failWhole(code schemas.Code, format string, args ...any) {
	panic(&schemas.Error{Code: code, Cause: fmt.Sprintf(format, args...), Offset: schemas.NoOffset})
}

// readKey takes in the IDs of a detached text, and returns the digest that the key names.
func (d *decoder) readKey(key []byte, head *header) schemas.Digest {
	if key == nil {
		failWhole(schemas.CodeMissingKey, "the text is detached: it replays only with the key that holds its opaque IDs")
	}
	plain, err := ToUTF8(key)
	if err != nil || !RecognizeKey(plain) {
		failWhole(schemas.CodeBadKey, "what was given as the key is none: a key is text that starts with %q and a version", keyMagic)
	}
	k := keyReader{rest: bytes.TrimPrefix(plain, []byte(bom))}
	digest, count := k.header()
	switch {
	case !bytes.HasPrefix(digest[:], head.digest[:]):
		failWhole(schemas.CodeWrongKey, "the key is for the view with the digest %s, but the text's starts with %x", digest, head.digest)
	case count != head.Detached:
		failWhole(schemas.CodeWrongKey, "the key declares %d IDs and the text %d, so they were not written together", count, head.Detached)
	}
	var previous []byte
	for i := range count {
		id := k.id(i)
		if bytes.Compare(previous, id) >= 0 {
			k.fail(schemas.CodeBadKey, "the IDs are not in strictly ascending order")
		}
		// Every ID has to appear in the view.
		if len(d.key)+len(id) > d.maxBytes {
			k.fail(schemas.CodeExpansion, "the IDs are together longer than the size that the text declares")
		}
		d.ids = append(d.ids, entry{lazy{text: spanOf(len(d.key), len(d.key)+len(id))}, detachedEntry})
		d.key, previous = append(d.key, id...), id
	}
	for len(k.rest) > 0 {
		if len(k.line()) > 0 {
			k.fail(schemas.CodeBadKey, "text follows the last ID")
		}
	}
	return digest
}

func (k *keyReader) header() (digest schemas.Digest, count int) {
	version, rest, _ := bytes.Cut(k.line()[len(keyMagic):], []byte(" "))
	if string(version) != "1" {
		k.fail(schemas.CodeUnknownVersion, "the version is %.20q, but this release reads version 1 only", version)
	}
	digits, number, _ := bytes.Cut(rest, []byte(" "))
	if len(digits) != 2*len(digest) || digest.UnmarshalText(digits) != nil || digest.String() != string(digits) {
		k.fail(schemas.CodeBadKey, "the digest must be 64 lower-case hex digits")
	}
	count, err := strconv.Atoi(string(number[:min(len(number), 11)]))
	if err != nil || count < 0 || count > math.MaxInt32 || strconv.Itoa(count) != string(number) {
		k.fail(schemas.CodeBadKey, "the line must end in the number of IDs")
	}
	return digest, count
}

func (k *keyReader) id(index int) []byte {
	handle := handleFrom('A', index)
	id, ok := bytes.CutPrefix(k.line(), []byte(handle+" "))
	if !ok {
		k.fail(schemas.CodeBadKey, "expected %s, a space and its ID; the key may have been cut off", handle)
	}
	if len(id) == 0 || len(id) > maxID || bytes.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }) {
		k.fail(schemas.CodeBadKey, "an ID is 1 to %d visible ASCII characters, with no quote or backslash", maxID)
	}
	return id
}

// detachedHandle returns the ID of the handle from p to end, which has no entry in the text.
func (d *decoder) detachedHandle(p, end int) *entry {
	if end == p+1 {
		d.unexpected(end, "a letter after $")
	}
	index := int64(0)
	for _, c := range d.src[p+1 : end] {
		if index = index*26 + int64(c-'A') + 1; c > 'Z' || index > int64(len(d.ids)) {
			d.fail(schemas.CodeUnknownHandle, p, "%.40s has no entry", d.src[p:end])
		}
	}
	return &d.ids[index-1]
}

// expandID writes an ID at its first use.
func (d *decoder) expandID(e *entry, p int) {
	start := len(d.out)
	d.put(p, d.key, e.text)
	e.state, e.out = expanded, spanOf(start, len(d.out))
}

// checkIDs runs after the body.
func (d *decoder) checkIDs() {
	for i := range d.ids {
		if d.ids[i].state != expanded {
			failWhole(schemas.CodeUnusedEntry, "the text never uses %s of its key", handleFrom('A', i))
		}
	}
}
