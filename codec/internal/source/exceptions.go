package source

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"github.com/pith/pith/codec/internal/lex"
)

// auditor compares a view with what the rules predict and lists the differences.
type auditor struct {
	walker
	*rules
	// offset is the place in the canonical form, and noted that of the last exception.
	offset, noted int
	out           []byte
}

func findExceptions(m *minifier, r *rules) []byte {
	a := auditor{walker: walker{text: m.text}, rules: r}
	for {
		gap, role := a.gap()
		if !a.predicted(gap, role) {
			a.note()
			a.out = r.appendGap(a.out, gap)
		}
		switch role {
		case atEnd:
			return a.out
		case between:
			a.offset++
		default:
		}
		a.pass(gap, role)
		if token := a.token(); token[0] == '"' && m.escapes.total > 0 {
			a.auditString(token)
		} else {
			a.offset += len(token)
		}
	}
}

// note starts an exception at the current offset.
func (a *auditor) note() {
	if len(a.out) > 0 {
		a.out = append(a.out, ' ')
	}
	a.out = strconv.AppendInt(a.out, int64(a.offset-a.noted), 10)
	a.noted = a.offset
}

func (a *auditor) predicted(gap []byte, r role) bool {
	switch r {
	case beforeComma:
		return len(gap) == 0
	case beforeClosing:
		if a.top().breaks {
			return a.isNewLine(gap, a.top().margin, "")
		}
		return bytes.Equal(gap, a.top().opening)
	case afterComma:
		if a.top().hadComma {
			return bytes.Equal(gap, a.top().lastComma)
		}
		if a.top().breaks {
			return bytes.Equal(gap, a.top().opening)
		}
	case inObject, inArray, inList:
		if a.gaps[r] != indented {
			break
		}
		flat := a.flatObject()
		if flat == nil {
			return a.isNewLine(gap, a.margin, a.gaps[inIndent])
		}
		return r == inObject && bytes.Equal(gap, flat.opening) || r != inObject && len(gap) == 0
	default:
	}
	return string(gap) == a.gaps[r]
}

func (a *auditor) isNewLine(gap, margin []byte, level string) bool {
	n := len(a.lineEnd())
	return len(gap) == n+len(margin)+len(level) && string(gap[:n]) == a.lineEnd() &&
		bytes.Equal(gap[n:n+len(margin)], margin) && string(gap[n+len(margin):]) == level
}

func (a *auditor) auditString(token []byte) {
	var room [12]byte
	a.offset++
	for at := 1; at < len(token)-1; {
		c := token[at]
		if c < utf8.RuneSelf && c != '\\' && c != '/' && !a.escapes.byName[c] {
			at++
			a.offset++
			continue
		}
		r, size := utf8.DecodeRune(token[at:])
		end := at + size
		if c == '\\' {
			r, end = lex.Escape(token, at)
		}
		if unit := token[at:end]; !bytes.Equal(unit, a.escapes.appendPredicted(room[:0], r)) {
			a.note()
			if c != '\\' || lex.IsCanonical(unit, r) {
				a.out = append(a.out, 'c')
			} else {
				a.out = append(a.out, bytes.ReplaceAll(unit, []byte(`\`), nil)...)
			}
		}
		at = end
		a.offset += len(lex.AppendCanonical(room[:0], r))
	}
	a.offset++
}
