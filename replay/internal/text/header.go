package text

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/replay/internal/layout"
	"github.com/pith/pith/schemas"
)

const (
	// firstClauses counts the clauses of version 1.
	firstClauses = 10

	maxFieldName      = 32
	maxSkippedFields  = 8
	maxSkippedValue   = 64
	skippedPrefix     = "x-"
	fieldNameBytes    = "abcdefghijklmnopqrstuvwxyz0123456789-"
	skippedValueBytes = fieldNameBytes + "ABCDEFGHIJKLMNOPQRSTUVWXYZ._"
)

var (
	knownFields = []string{"profile", "root", "revision", "values", "layout", "detached", "body"}
	legendLines = strings.Split(schemas.Legend(), "\n")
	// sealedClauses are the clauses that may follow a seal.
	sealedClauses = slices.Concat(legendLines[1:], strings.Split(schemas.ConversationLegend(), "\n"))
)

// header is the first line of a projection.
type header struct {
	schemas.Header
	digest  [16]byte
	values  int // 0 for a single value
	rules   layout.Rules
	laidOut bool
	// bodySize is 0 unless an appendix follows the body.
	bodySize int
}

// header reads the first line and returns the start of the second.
func (d *decoder) header(limits schemas.Limits) (head header, p int) {
	p = d.wordEnd(0)
	switch version := d.src[len(magic):p]; string(version) {
	case "1", "2":
		d.version = int(version[0] - '0')
	default:
		d.fail(schemas.CodeUnknownVersion, len(magic), "the format version is %.20q, but this release reads 1 and 2", version)
	}
	head.Encoding, head.Version = schemas.Text, d.version
	p = d.space(p)
	for i := range 2 * len(head.digest) {
		digit := hexValue(d.src[p])
		if digit < 0 {
			d.failUnlessCut(schemas.CodeBadHeader, p, "the digest must be 32 lower-case hex digits")
		}
		head.digest[i/2] = head.digest[i/2]<<4 | byte(digit)
		p++
	}
	sizeAt := d.space(p)
	if head.Size, p = d.count(sizeAt); head.Size > limits.ViewBytes {
		d.fail(schemas.CodeViewTooLarge, sizeAt, "the view has %.30s bytes, over the limit of %d", d.src[sizeAt:p], limits.ViewBytes)
	}
	p = d.headerFields(&head, p, limits.FieldBytes)
	return head, p
}

func (d *decoder) headerFields(head *header, p, maxBinding int) int {
	var skipped []string
	for next := 0; d.src[p] != '\n'; {
		start := d.space(p)
		p = d.skipAny(start, fieldNameBytes)
		if p == start || p-start > maxFieldName || d.src[p] != '=' {
			d.failUnlessCut(schemas.CodeBadHeader, p, "a header field must be name=value")
		}
		name := string(d.src[start:p])
		p++
		switch index := slices.Index(knownFields, name); {
		case index >= next && (name != "body" || d.version > 1):
			p, next = d.knownField(head, name, p, maxBinding), index+1
		case 0 <= index && index < next || slices.Contains(skipped, name):
			d.fail(schemas.CodeBadHeader, start, "the field %s is repeated or out of order", name)
		case !strings.HasPrefix(name, skippedPrefix):
			d.fail(schemas.CodeUnknownField, start, "the header field %s is unknown; a later release may read it", name)
		case len(skipped) == maxSkippedFields:
			d.fail(schemas.CodeBadHeader, start, "the header has more than %d x- fields", maxSkippedFields)
		default:
			end := d.skipAny(p, skippedValueBytes)
			if end == p || end-p > maxSkippedValue {
				d.failUnlessCut(schemas.CodeBadHeader, p, "the value of %s must be 1 to %d letters, digits, dots, hyphens or underscores", name, maxSkippedValue)
			}
			p, next, skipped = end, len(knownFields), append(skipped, name)
		}
	}
	return p + 1
}

func (d *decoder) knownField(head *header, name string, p, maxBinding int) (end int) {
	switch name {
	case "profile":
		head.Profile, end = d.binding(name, p, maxBinding)
	case "root":
		head.Root, end = d.binding(name, p, maxBinding)
	case "revision":
		head.Revision, end = d.binding(name, p, maxBinding)
	case "values":
		if head.values, end = d.count(p); head.values < 2 {
			d.failUnlessCut(schemas.CodeBadHeader, end, "a sequence has 2 values or more")
		}
	case "layout":
		if end = d.wordEnd(p); end == p || end == d.end {
			d.failUnlessCut(schemas.CodeBadHeader, end, "the layout field must be left out when it is empty")
		}
		rules, err := layout.Parse(string(d.src[p:end]))
		d.rethrow(err, p)
		head.rules, head.laidOut = rules, true
	case "detached":
		if head.Detached, end = d.count(p); head.Detached == 0 {
			d.failUnlessCut(schemas.CodeBadHeader, end, "the detached field must be left out when it is 0")
		}
	case "body":
		if head.bodySize, end = d.count(p); head.bodySize == 0 {
			d.failUnlessCut(schemas.CodeBadHeader, end, "the body field must be left out when there is no appendix")
		}
	}
	return end
}

func (d *decoder) binding(name string, p, limit int) (value string, end int) {
	content, end := d.appendSimplePiece(d.label[:0], p)
	d.label = content
	if len(content) == 0 {
		d.failUnlessCut(schemas.CodeBadHeader, end, "the %s must be one bare or quoted piece that is not empty", name)
	}
	value = string(content)
	if bytes.IndexByte(content, '\\') >= 0 {
		if strings.Contains(strings.ReplaceAll(value, `\\`, "_"), `\ud`) || json.Unmarshal([]byte(`"`+value+`"`), &value) != nil {
			d.fail(schemas.CodeBadHeader, p, "the %s holds a surrogate escape", name)
		}
	}
	if len(value) > limit {
		d.fail(schemas.CodeFieldTooLong, p, "the %s has %d bytes, over the limit of %d", name, len(value), limit)
	}
	return value, end
}

// count reads a decimal number, and caps it at a value over every limit.
func (d *decoder) count(p int) (n, end int) {
	for end = p; isDigit(d.src[end]); end++ {
		n = int(min(int64(n)*10+int64(d.src[end]-'0'), math.MaxInt32))
	}
	if end == p || d.src[p] == '0' && end > p+1 {
		d.failUnlessCut(schemas.CodeBadHeader, p, "expected a number without leading zeros")
	}
	return n, end
}

func (d *decoder) space(p int) int {
	if d.src[p] != ' ' {
		d.failUnlessCut(schemas.CodeBadHeader, p, "expected a space and the next part of the header")
	}
	return p + 1
}

func (d *decoder) wordEnd(p int) int {
	for d.src[p] > ' ' {
		p++
	}
	return p
}

func (d *decoder) skipAny(p int, set string) int {
	for strings.IndexByte(set, d.src[p]) >= 0 {
		p++
	}
	return p
}

// legend reads the legend if there is one.
func (d *decoder) legend(p int) int {
	if !d.has(p, "Legend ") {
		return p
	}
	clauses := legendLines[1:]
	if d.version == 1 {
		clauses = clauses[:firstClauses]
	}
	return d.legendLine(p, legendLines[0], clauses)
}

// legendLine reads an opening, any of clauses in their order, and the line end.
func (d *decoder) legendLine(p int, opening string, clauses []string) int {
	end := d.lineEnd(p)
	if d.has(p, opening) {
		p += len(opening)
		for _, clause := range clauses {
			if d.src[p] == ' ' && d.has(p+1, clause) {
				p += 1 + len(clause)
			}
		}
	}
	if end == d.end {
		d.unexpected(end, "a line end")
	}
	if p != end {
		d.fail(schemas.CodeBadLegend, p, "the legend differs from its fixed wording")
	}
	return end + 1
}

// DeclaredSize returns the size in a text's header, which it does not check otherwise.
func DeclaredSize(text []byte) (size int, ok bool) {
	const digestDigits, enough = 32, 80
	words := bytes.Fields(text[:min(len(text), enough)])
	if len(words) < 3 || !bytes.HasPrefix(text, []byte(magic)) || len(words[1]) != digestDigits {
		return 0, false
	}
	size, err := strconv.Atoi(string(words[2]))
	return size, err == nil && size >= 0
}
