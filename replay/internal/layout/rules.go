// Package layout turns a canonical form back into its view, as docs/layout.md
// specifies. Its errors are [*schemas.Error] values whose Offset counts in the
// rules or the exceptions that were passed in.
package layout

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/schemas"
)

const maxRuleGap = 256

// The gap rules, in the order in which they are written.
const (
	indent = iota
	object
	array
	list
	key
	colon
	comma
	braces
	brackets
	start
	between
	end
	gapRules
)

var (
	marks    = []string{"bom", "utf16le", "utf16be"}
	gapNames = []string{"indent", "object", "array", "list", "key", "colon", "comma", "braces", "brackets", "start", "between", "end"}
	order    = slices.Concat(marks, []string{"crlf"}, gapNames, []string{"ascii", "html", "escape", "slash", "upper"})
)

// Rules predict a view's layout. The zero value predicts the canonical form.
type Rules struct {
	mark string // one of marks, or ""
	crlf bool
	gaps [gapRules][]byte
	has  [gapRules]bool

	escaped                           [utf8.RuneSelf]bool
	ascii, slash, upper               bool
	lineSeparator, paragraphSeparator bool // U+2028 and U+2029 are escaped
	rewritesStrings                   bool
}

// Parse reads rules separated by commas. The empty string holds none.
func Parse(text string) (Rules, error) {
	var rules Rules
	if text == "" {
		return rules, nil
	}
	offset, next := 0, 0
	for rule := range strings.SplitSeq(text, ",") {
		name, value, hasValue := strings.Cut(rule, ":")
		index := slices.Index(order, name)
		switch {
		case index < 0:
			return Rules{}, refuse(offset, "the layout rule %.40q is unknown", name)
		case index < next:
			return Rules{}, refuse(offset, "the layout rule %s is repeated or out of order", name)
		case hasValue != (name == "escape" || slices.Contains(gapNames, name)) || !rules.set(name, value):
			return Rules{}, refuse(offset, "the layout rule %.40q is malformed", rule)
		}
		offset, next = offset+len(rule)+1, max(index+1, len(marks))
	}
	return rules, nil
}

func (r *Rules) set(name, value string) (ok bool) {
	if i := slices.Index(gapNames, name); i >= 0 {
		size, ok := r.gapSize(value)
		if ok = ok && size <= maxRuleGap; ok {
			r.gaps[i], r.has[i] = r.appendGap(nil, value), true
		}
		return ok
	}
	switch name {
	case "bom", "utf16le", "utf16be":
		r.mark = name
		return true
	case "crlf":
		r.crlf = true
		return true
	}
	r.rewritesStrings = true
	switch name {
	case "ascii":
		r.ascii = true
	case "html":
		return r.setEscaped("26.3c.3e.2028.2029")
	case "escape":
		return r.setEscaped(value)
	case "slash":
		r.slash = true
	case "upper":
		r.upper = true
	}
	return true
}

func (r *Rules) setEscaped(points string) bool {
	previous := int64(-1)
	for digits := range strings.SplitSeq(points, ".") {
		point, err := strconv.ParseInt(digits, 16, 32)
		switch {
		case err != nil || point <= previous || strconv.FormatInt(point, 16) != digits:
			return false
		case point < utf8.RuneSelf:
			r.escaped[point] = true
		case point == 0x2028:
			r.lineSeparator = true
		case point == 0x2029:
			r.paragraphSeparator = true
		default:
			return false
		}
		previous = point
	}
	return true
}

// gapSize checks the spelling of a gap, and returns its length in bytes.
func (r *Rules) gapSize(spelling string) (size int64, ok bool) {
	for spelling != "" {
		unit, count, rest := r.cutRun(spelling)
		if count == 0 {
			return 0, false
		}
		size, spelling = size+int64(len(unit))*int64(count), rest
	}
	return size, true
}

// appendGap appends a gap whose spelling gapSize has accepted.
func (r *Rules) appendGap(dst []byte, spelling string) []byte {
	for spelling != "" {
		unit, count, rest := r.cutRun(spelling)
		for range count {
			dst = append(dst, unit...)
		}
		spelling = rest
	}
	return dst
}

// cutRun reads a letter and its repeat count. The count is 0 if either is wrong.
func (r *Rules) cutRun(spelling string) (unit string, count int, rest string) {
	switch spelling[0] {
	case 's':
		unit = " "
	case 't':
		unit = "\t"
	case 'n':
		unit = r.lineEnd()
	case 'l':
		unit = "\n"
	case 'r':
		unit = "\r"
	default:
		return "", 0, ""
	}
	count, rest, ok := cutNumber(spelling[1:])
	switch {
	case len(rest) == len(spelling)-1:
		return unit, 1, rest
	case !ok || count < 2:
		return "", 0, ""
	}
	return unit, count, rest
}

func (r *Rules) lineEnd() string {
	if r.crlf {
		return "\r\n"
	}
	return "\n"
}

// cutNumber reads a decimal number without leading zeros, and caps it at a
// value over every limit.
func cutNumber(text string) (n int, rest string, ok bool) {
	i := 0
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		n = int(min(int64(n)*10+int64(text[i]-'0'), math.MaxInt32))
	}
	return n, text[i:], i == 1 || i > 1 && text[0] != '0'
}

func refuse(offset int, format string, args ...any) *schemas.Error {
	return &schemas.Error{Code: schemas.CodeBadLayout, Cause: fmt.Sprintf(format, args...), Offset: offset}
}
