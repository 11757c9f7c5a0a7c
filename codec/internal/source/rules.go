package source

import (
	"strconv"
	"strings"
)

const longestRuleGap = 256

// place is a kind of gap that a rule predicts.
type place int

const (
	inIndent place = iota
	inObject
	inArray
	inList
	beforeColon
	afterColon
	afterComma
	inBraces
	inBrackets
	atStart
	between
	atEnd
	places
)

var ruleNames = [places]string{"indent", "object", "array", "list", "key", "colon", "comma", "braces", "brackets", "start", "between", "end"}

// indented stands for an opening gap that is a new line, one level further in.
const indented = "indented"

type rules struct {
	mark    byteOrderMark
	crlf    bool
	indents bool
	gaps    [places]string
	escapes escapeRules
}

func defaultRules(values int) *rules {
	r := &rules{}
	for p := range places {
		r.gaps[p] = r.fallback(p, values)
	}
	return r
}

func (r *rules) lineEnd() string {
	if r.crlf {
		return "\r\n"
	}
	return "\n"
}

// fallback returns the gap at a place that has no rule of its own.
func (r *rules) fallback(p place, values int) string {
	switch {
	case p == between, p == atEnd && values > 1:
		return r.lineEnd()
	case p == inList:
		return r.gaps[inArray]
	case r.indents && (p == inObject || p == inArray):
		return indented
	case r.indents && (p == afterColon || p == afterComma):
		return " "
	}
	return ""
}

func (r *rules) spell(values int) string {
	var words []string
	if r.mark != noMark {
		words = append(words, string(r.mark))
	}
	if r.crlf {
		words = append(words, "crlf")
	}
	for p := range places {
		if r.gaps[p] != r.fallback(p, values) || p == inIndent && r.indents {
			words = append(words, ruleNames[p]+":"+string(r.appendGap(nil, []byte(r.gaps[p]))))
		}
	}
	return strings.Join(r.escapes.appendWords(words), ",")
}

func (r *rules) appendGap(out, gap []byte) []byte {
	next := func() (letter byte, size int) {
		switch c := gap[0]; {
		case c == ' ':
			return 's', 1
		case c == '\t':
			return 't', 1
		case c == '\n' && r.crlf:
			return 'l', 1
		case c == '\n':
			return 'n', 1
		case r.crlf && len(gap) > 1 && gap[1] == '\n':
			return 'n', 2
		}
		return 'r', 1
	}
	for len(gap) > 0 {
		letter, _ := next()
		count := 0
		for ; len(gap) > 0; count++ {
			again, size := next()
			if again != letter {
				break
			}
			gap = gap[size:]
		}
		if out = append(out, letter); count > 1 {
			out = strconv.AppendInt(out, int64(count), 10)
		}
	}
	return out
}
