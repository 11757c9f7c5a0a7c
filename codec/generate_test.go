package codec_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode/utf16"

	"pgregory.net/rapid"
)

// Strings that the notation could mistake for its own syntax, as JSON spells them.
var awkwardStrings = []string{
	"", " ", "-", "--", "$a", "$b/x", "${id}", "$", "f(1)", "f[", "k=v", "=", "a.b", "true", "null", "12", "-0.5e3", "0042",
	"pith1 0123456789abcdef0123456789abcdef 2", "Legend 1: JSON", "layout 3s", `\"\"\"`, `\"`, `\\`, `\n--\n`, `a\nb\nc\td\n`,
	`{\"k\":\"v\",\"l\":\"w\"}`, `\r\n`, `\u0000`, `\u001f`, "\u007f", "\u0085", "\u00a0", "\u2028", "\ufeff", "é", "日本語", "🚀",
	`\ud83d`, `\ude80x`, "<a>&", "/", "example.com/shop/stock", "example.com/shop/stock/internal", ".Take", ":15:", "2026-12-25T08:50:41Z",
	"0123456789abcdef0123456789abcdef", "0123456789ABCDEF", "c16e571b-9f71-e740-fda5-018a37c10f17", "0x2e7a6898",
}

var numbers = []string{
	"0", "-0", "1", "7", "-3", "2.0", "19.90", "4E2", "3e-9", "-0.0", "0.05", "1543549826259342", "9223372036854775807",
	"-9223372036854775808", "999999999999999999", "340282366920938463463374607431768211455",
}

var keys = []string{"id", "kind", "type", "name", "url", "a", "b", "a.b", "$ref", "", "x y", "12", "-", "example.com/shop/stock"}

// generator makes canonical JSON with the repetition that shapes and entries feed on.
type generator struct {
	*rand.Rand
	made []string
}

func (g *generator) pick(from []string) string { return from[g.IntN(len(from))] }

func (g *generator) content() string {
	var content string
	for range 1 + g.IntN(3)*g.IntN(2) {
		next := g.pick(awkwardStrings)
		// Two halves of a pair would be one character, which is spelled differently.
		if !strings.HasSuffix(content, `\ud83d`) {
			content += next
		}
	}
	return content
}

func (g *generator) value(depth int) string {
	var value string
	switch choice := g.IntN(6 + 2*min(depth, 3)); {
	case choice == 0:
		value = g.pick([]string{"true", "false", "null", "[]", "{}"})
	case choice == 1:
		value = g.pick(numbers)
	case choice == 2:
		value = fmt.Sprint(g.IntN(2000) - 200)
	case choice == 3 && len(g.made) > 0:
		return g.pick(g.made)
	case choice < 6:
		value = `"` + g.content() + `"`
	default:
		value = g.container(depth - 1)
	}
	if len(value) < 200 {
		g.made = append(g.made, value)
	}
	return value
}

func (g *generator) container(depth int) string {
	element, count := func() string { return g.value(depth) }, g.IntN(5)
	if g.IntN(2) == 0 {
		element, count = g.records(depth), g.IntN(14)
	}
	parts, isObject := make([]string, count), g.IntN(3) == 0
	for i := range parts {
		if parts[i] = element(); isObject {
			parts[i] = `"` + g.pick([]string{g.pick(keys), g.content()}) + `":` + parts[i]
		}
	}
	if isObject {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// records returns a source of objects that mostly follow one pattern.
func (g *generator) records(depth int) func() string {
	type member struct {
		key   string
		value func(previous string) string
	}
	members := make([]member, 1+g.IntN(5))
	for i := range members {
		members[i].key = g.pick(keys)
		switch usual := g.value(0); g.IntN(6 + min(depth, 1)) {
		case 0, 1:
			members[i].value = func(string) string { return usual }
		case 2:
			members[i].value = func(previous string) string { return previous }
		case 3:
			before, after := g.pick([]string{"", "https://example.com/", "a b "}), g.pick([]string{"", "/x", `\n`})
			members[i].value = func(previous string) string {
				if previous[0] == '[' || previous[0] == '{' {
					return previous
				}
				return `"` + before + strings.TrimSuffix(strings.TrimPrefix(previous, `"`), `"`) + after + `"`
			}
		case 4, 5:
			members[i].value = func(string) string { return g.value(depth - 1) }
		default:
			inner := g.records(depth - 1)
			members[i].value = func(string) string { return inner() }
		}
	}
	return func() string {
		var parts []string
		previous := "1"
		for _, m := range members {
			switch g.IntN(14) {
			case 0:
				continue
			case 1:
				previous = g.value(0)
			default:
				previous = m.value(previous)
			}
			parts = append(parts, `"`+m.key+`":`+previous)
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
}

func (g *generator) canonical() string {
	if g.IntN(4) > 0 {
		return g.value(4)
	}
	next, text := g.records(2), ""
	for range 2 + g.IntN(10) {
		text += g.pick([]string{next(), next(), next(), g.value(1)}) + "\n"
	}
	return text
}

// layOut respells canonical JSON in one style, with slips.
func (g *generator) layOut(canonical string) []byte {
	lineEnd, level, pad := g.pick([]string{"\n", "\r\n"}), g.pick([]string{"", "", "  ", "\t", "    "}), g.pick([]string{"", " "})
	escaped, format, slipOdds := g.pick([]string{"", "/", "<>&", "é🚀日本語\u2028", "a'"}), g.pick([]string{`\u%04x`, `\u%04X`}), 1+g.IntN(3)*100
	slips := func() bool { return slipOdds > 1 && g.IntN(slipOdds/10) == 0 }
	var out strings.Builder
	depth, inString, inEscape := 0, false, 0
	gap := func(breaks bool, otherwise string) {
		switch {
		case slips():
			out.WriteString(g.pick([]string{"", " ", "\n", "\r", "\t \r\n  ", "\n\n"}))
		case breaks && level != "":
			out.WriteString(lineEnd + strings.Repeat(level, depth))
		default:
			out.WriteString(otherwise)
		}
	}
	gap(false, "")
	for i, r := range canonical {
		switch {
		case inEscape > 0:
			inEscape--
		case r == '\\':
			if inEscape = 1; canonical[i+1] == 'u' {
				inEscape = 5
			}
		case r == '"':
			inString = !inString
		case inString && r == '/' && escaped == "/" && !slips():
			out.WriteByte('\\')
		case inString && strings.ContainsRune(escaped, r) != slips():
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, format, unit)
			}
			continue
		case inString:
		case r == '\n':
			out.WriteString(lineEnd)
			gap(false, "")
			continue
		case r == ']' || r == '}':
			depth--
			gap(canonical[i-1] != byte(r)-2, "")
		case r == ',' || r == ':':
			gap(false, "")
		}
		switch out.WriteRune(r); {
		case inString:
		case r == '[' || r == '{':
			depth++
			gap(canonical[i+1] != byte(r)+2, "")
		case r == ',' || r == ':':
			gap(r == ',', pad)
		}
	}
	gap(false, g.pick([]string{"", lineEnd}))
	return g.transcode(out.String())
}

func (g *generator) transcode(text string) []byte {
	var order binary.AppendByteOrder
	switch g.IntN(8) {
	case 0:
		return []byte("\ufeff" + text)
	case 1:
		order = binary.LittleEndian
	case 2:
		order = binary.BigEndian
	default:
		return []byte(text)
	}
	var out []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		out = order.AppendUint16(out, unit)
	}
	return out
}

func newGenerator(t *rapid.T) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))}
}
