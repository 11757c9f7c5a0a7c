package text

import (
	"bytes"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

// Resolve returns the canonical form of what a handle, with or without more
// pieces after it, stands for in a projection that has been replayed.
func Resolve(projection, key []byte, handle string, limits schemas.Limits) (value []byte, err error) {
	err = run(projection, func(d *decoder) {
		if len(handle) < 2 || handle[0] != '$' || !isLetter(handle[1]) || !utf8.ValidString(handle) || strings.Contains(handle, "\x00") {
			failWhole(schemas.CodeBadHandle, "%.80q is not a handle, which is $ and letters", handle)
		}
		d.projection(key, limits)
		value = d.resolve(handle, limits.ViewBytes)
	})
	return value, err
}

// resolve reads handle in place of the text. Every entry is expanded by now, so none needs the text.
func (d *decoder) resolve(handle string, maxBytes int) []byte {
	defer func() {
		thrown := recover()
		if refusal, ok := thrown.(*schemas.Error); ok {
			switch refusal.Code {
			case schemas.CodeSyntax, schemas.CodeTruncated:
				failWhole(schemas.CodeBadHandle, `%.80q is not a handle with a suffix, such as $a.Take or $a"two words"`, handle)
			case schemas.CodeExpansion:
				failWhole(schemas.CodeViewTooLarge, "the value of %.80q is over the limit of %d bytes", handle, maxBytes)
			}
			refusal.Offset = schemas.NoOffset
		}
		if thrown != nil {
			panic(thrown)
		}
	}()
	start := len(d.out)
	d.src, d.end = append(append(d.src[:0], handle...), make([]byte, padding)...), len(handle)
	d.maxBytes = int(min(int64(start)+int64(maxBytes), math.MaxUint32-1024, math.MaxInt-1024))
	if end := d.value(0, 0); end != d.end {
		d.unexpected(end, "the end")
	}
	d.room(d.end, 0)
	return bytes.Clone(d.out[start:])
}
