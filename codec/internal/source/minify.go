package source

import (
	"bytes"
	"fmt"

	"github.com/pith/pith/codec/internal/lex"
	"github.com/pith/pith/schemas"
)

// minifier checks JSON text and writes its canonical form.
type minifier struct {
	text     []byte
	mark     byteOrderMark
	maxDepth int

	at      int
	out     []byte
	values  int
	escapes escapeCensus
}

func (m *minifier) run() error {
	if m.skipSpace(); m.at == len(m.text) {
		return m.fail(schemas.CodeEmptyInput, "the input holds no JSON value")
	}
	m.out = make([]byte, 0, len(m.text)+1)
	for m.at < len(m.text) {
		first := m.text[m.at]
		if err := m.value(0); err != nil {
			return err
		}
		// Without this, 01 and truefalse would each be two values.
		if !isDelimited(first) && m.at < len(m.text) && !lex.IsSpace(m.text[m.at]) {
			return m.unexpected("whitespace or the end of the input")
		}
		m.values++
		m.out = append(m.out, '\n')
		m.skipSpace()
	}
	if m.values == 1 {
		m.out = m.out[:len(m.out)-1]
	}
	return nil
}

func isDelimited(first byte) bool { return first == '"' || first == '[' || first == '{' }

func (m *minifier) skipSpace() { m.at = lex.SpaceEnd(m.text, m.at) }

// peek returns the first byte of the next token, or 0 at the end.
func (m *minifier) peek() byte {
	if m.at < len(m.text) && m.text[m.at] > ' ' {
		return m.text[m.at]
	}
	if m.skipSpace(); m.at == len(m.text) {
		return 0
	}
	return m.text[m.at]
}

func (m *minifier) copyByte() {
	m.out = append(m.out, m.text[m.at])
	m.at++
}

func (m *minifier) fail(code schemas.Code, cause string) error {
	return errorAt(m.text, m.mark, m.at, code, cause)
}

func (m *minifier) unexpected(wanted string) error {
	if m.at == len(m.text) {
		return m.fail(schemas.CodeJSONTruncated, "the input ends where "+wanted+" should follow")
	}
	return m.fail(unexpected(m.text[m.at:], wanted, len(m.out) == 0))
}

func (m *minifier) value(depth int) error {
	end := -1
	switch c := m.peek(); {
	case c == '{':
		return m.container('}', depth+1)
	case c == '[':
		return m.container(']', depth+1)
	case c == '"':
		return m.string()
	case c == 't' || c == 'f' || c == 'n':
		end = lex.LiteralEnd(m.text, m.at)
	case c == '-' || lex.IsDigit(c):
		end = lex.NumberEnd(m.text, m.at)
		if end >= 0 && end < len(m.text) && lex.IsDigit(m.text[end]) {
			return m.fail(schemas.CodeJSONSyntax, "a JSON number has no leading zeros")
		}
	}
	if end < 0 {
		return m.badScalar()
	}
	m.out = append(m.out, m.text[m.at:end]...)
	m.at = end
	return nil
}

func (m *minifier) badScalar() error {
	rest := m.text[m.at:]
	if len(rest) == 0 {
		return m.unexpected("a value")
	}
	begins := func(literal string) bool { return bytes.HasPrefix([]byte(literal), rest) }
	if begins("true") || begins("false") || begins("null") ||
		len(rest) < 1024 && lex.NumberEnd(append(bytes.Clone(rest), '0'), 0) > len(rest) {
		m.at = len(m.text)
		return m.unexpected("the rest of a value")
	}
	code, cause := unexpected(rest, "a value", len(m.out) == 0)
	if code == schemas.CodeJSONSyntax && (rest[0] == '-' || lex.IsDigit(rest[0])) {
		cause = "a digit must follow the sign, the point and the exponent of a number"
	}
	return m.fail(code, cause)
}

func (m *minifier) container(closing byte, depth int) error {
	if depth > m.maxDepth {
		return m.fail(schemas.CodeTooDeep, fmt.Sprintf("arrays and objects nest deeper than the limit of %d", m.maxDepth))
	}
	m.copyByte()
	for more := m.peek() != closing; more; {
		if closing == '}' {
			if err := m.key(); err != nil {
				return err
			}
		}
		if err := m.value(depth); err != nil {
			return err
		}
		if more = m.peek() == ','; more {
			comma := m.at
			if m.copyByte(); m.peek() == closing {
				m.at = comma
				return m.fail(schemas.CodeJSONComma, "JSON allows no comma before a closing bracket; remove it")
			}
		}
	}
	if m.peek() != closing {
		return m.unexpected(fmt.Sprintf("',' or '%c'", closing))
	}
	m.copyByte()
	return nil
}

func (m *minifier) key() error {
	if m.peek() != '"' {
		return m.unexpected("a key in double quotes")
	}
	if err := m.string(); err != nil {
		return err
	}
	if m.peek() != ':' {
		return m.unexpected("':'")
	}
	m.copyByte()
	return nil
}

func (m *minifier) string() error {
	copied := m.at
	for m.at++; ; {
		m.at = lex.PlainEnd(m.text, m.at)
		switch {
		case m.at == len(m.text):
			return m.unexpected("the closing quote of a string")
		case m.text[m.at] == '"':
			m.at++
			m.out = append(m.out, m.text[copied:m.at]...)
			return nil
		case m.text[m.at] != '\\':
			return m.fail(schemas.CodeJSONSyntax, fmt.Sprintf("%q must be escaped in a string; is a closing quote missing?", m.text[m.at]))
		}
		r, end := lex.Escape(m.text, m.at)
		if end < 0 {
			return m.badEscape()
		}
		if escape := m.text[m.at:end]; !lex.IsCanonical(escape, r) {
			m.escapes.add(escape, r)
			m.out = lex.AppendCanonical(append(m.out, m.text[copied:m.at]...), r)
			copied = end
		}
		m.at = end
	}
}

func (m *minifier) badEscape() error {
	if rest := m.text[m.at:]; len(rest) < 6 {
		if _, end := lex.Escape([]byte(string(rest)+`\u0000`[len(rest):]), 0); end > 0 {
			m.at = len(m.text)
			return m.unexpected("the rest of an escape")
		}
	}
	return m.fail(schemas.CodeJSONSyntax, `a backslash must start one of \" \\ \/ \b \f \n \r \t, or \u and four hex digits`)
}
