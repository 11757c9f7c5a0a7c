package text

import (
	"bytes"

	"github.com/pith/pith/schemas"
)

const (
	firstSeal    = "pith2"
	sealedLegend = "Legend:"
	sameAs       = "(same as "
	// longestNumber is in digits.
	longestNumber = 9
)

// SealSize returns the length of the seal that data starts with, or 0.
func SealSize(data []byte) int {
	end := len(firstSeal)
	if !bytes.HasPrefix(data, []byte(firstSeal)) {
		if len(data) < 2 || data[0] != '#' || data[1] == '0' {
			return 0
		}
		end = skipDigits(data[:min(len(data), 1+longestNumber)], 1)
		if end == 1 || string(data[:end]) == "#1" {
			return 0
		}
	}
	size := end + 1 + len(schemas.Check{})
	if size >= len(data) || data[end] != ' ' || skipDigits(data[:size], end+1) != size {
		return 0
	}
	if data[size] != ' ' && data[size] != '\n' {
		return 0
	}
	return size
}

// FindSeal returns where the first seal in data starts, or -1.
func FindSeal(data []byte) int {
	// Every seal has a space and twelve digits, and few other things do.
	const checkSize = len(schemas.Check{})
	for last := len("#2 ") + checkSize - 1; last < len(data); last += checkSize {
		first := last + 1
		for first > 0 && last-first < checkSize && isDigit(data[first-1]) {
			first--
		}
		if first > last || first == 0 || data[first-1] != ' ' {
			continue
		}
		for start := max(0, first-2-longestNumber); start < first-1; start++ {
			if size := SealSize(data[start:]); size > 0 && start+size == first+checkSize {
				return start
			}
		}
	}
	return -1
}

// seal is the start of a sealed text.
type seal struct {
	header
	check schemas.Check
	// quoted is the size of the words that the text quotes, or 0 if it holds JSON.
	quoted int
}

// seal reads the seal at start and its fields, and refuses one that does not come next.
func (d *decoder) seal(start int, before schemas.Check, limits schemas.Limits) (s seal, p int) {
	size := SealSize(d.src[start:])
	if size == 0 {
		d.fail(schemas.CodeNotProjection, start, "expected a seal, such as pith2 or #2 and twelve digits")
	}
	p = start + size
	copy(s.check[:], d.src[p-len(s.check):p])
	number, next := 1, len(d.earlier.views)+1
	if d.src[start] == '#' {
		number, _ = d.count(start + 1)
	}
	switch {
	case number > next:
		d.fail(schemas.CodeMissingText, start, "this is text %d, but text %d is missing or comes after it", number, next)
	case number < next:
		d.fail(schemas.CodeTextOrder, start, "this is text %d, but text %d is next: it is repeated, "+
			"out of order or of another conversation", number, next)
	case !s.check.Follows(before):
		d.fail(schemas.CodeForeignText, start, "text %d was not written after this text %d: "+
			"they are of different conversations", number, number-1)
	}

	fields := []string{"profile", "root", "revision", "values", "body"}
	if number > 1 {
		fields = fields[3:]
	}
	for _, name := range fields {
		if d.src[p] == ' ' && d.has(p+1, name) && d.src[p+1+len(name)] == '=' {
			p = d.knownField(&s.header, name, p+len(name)+len(" ="), limits.FieldBytes)
		}
	}
	if field := " quote="; d.has(p, field) && s.values == 0 && s.bodySize == 0 {
		s.quoted, p = d.count(p + len(field))
		if s.quoted == 0 || d.src[p] != '\n' {
			d.failUnlessCut(schemas.CodeBadHeader, p, "the size of a quote is 1 or more, and ends the line")
		}
	}
	return s, p
}
