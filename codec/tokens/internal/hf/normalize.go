package hf

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type normalizer func(text string) string

var plainNormalizers = map[string]normalizer{
	"NFC":  unicodeForm{norm.NFC, norm.NFD}.normalize,
	"NFD":  unicodeForm{norm.NFD, norm.NFD}.normalize,
	"NFKC": unicodeForm{norm.NFKC, norm.NFKD}.normalize,
	"NFKD": unicodeForm{norm.NFKD, norm.NFKD}.normalize,
	// Go would lose the dot of İ, the one letter whose lower case is two characters.
	"Lowercase": func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) },
	"StripAccents": func(text string) string {
		return strings.Join(strings.FieldsFunc(text, unicode.IsMark), "")
	},
}

func (t *Tokenizer) normalize(text string) string {
	for _, change := range t.normalizers {
		if text != "" {
			text = change(text)
		}
	}
	return text
}

func (t *Tokenizer) addNormalizer(raw json.RawMessage, depth int) error {
	if absent(raw) {
		return nil
	}
	kind, err := typeOf("normalizer", raw)
	if err != nil {
		return err
	}
	part, change := "the normalizer "+kind, plainNormalizers[kind]
	switch {
	case change != nil:
		err = decode(part, raw, &typed{})
	case kind == "Prepend":
		var f struct {
			typed
			Prepend string `json:"prepend"`
		}
		err = decode(part, raw, &f)
		change = func(text string) string { return f.Prepend + text }
	case kind == "Strip":
		change, err = parseStrip(part, raw)
	case kind == "Replace":
		change, err = parseReplace(part, raw)
	case kind == "Sequence" && depth == maxNesting:
		return unsupported("a Sequence nested %d deep", depth)
	case kind == "Sequence":
		var f struct {
			typed
			Normalizers []json.RawMessage `json:"normalizers"`
		}
		err = decode(part, raw, &f)
		for i := 0; err == nil && i < len(f.Normalizers); i++ {
			err = t.addNormalizer(f.Normalizers[i], depth+1)
		}
		return err
	default:
		return unsupported("the normalizer %.80q", kind)
	}
	t.normalizers = append(t.normalizers, change)
	return err
}

func parseStrip(part string, raw json.RawMessage) (normalizer, error) {
	var f struct {
		typed
		Left  bool `json:"strip_left"`
		Right bool `json:"strip_right"`
	}
	return func(text string) string {
		if f.Left {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		if f.Right {
			text = strings.TrimRightFunc(text, unicode.IsSpace)
		}
		return text
	}, decode(part, raw, &f)
}

func parseReplace(part string, raw json.RawMessage) (normalizer, error) {
	var f struct {
		typed
		Pattern pattern `json:"pattern"`
		Content string  `json:"content"`
	}
	if err := decode(part, raw, &f); err != nil {
		return nil, err
	}
	find, err := f.Pattern.compile()
	return func(text string) string {
		var out strings.Builder
		segments(text, find, func(start, end int, matches bool) {
			if matches {
				out.WriteString(f.Content)
			} else {
				out.WriteString(text[start:end])
			}
		})
		return out.String()
	}, err
}

// unicodeForm takes only tables from package norm, whose own result is
// stream-safe: it has a joiner added after every 30 marks.
type unicodeForm struct{ whole, decomposed norm.Form }

func (f unicodeForm) normalize(text string) string {
	var out strings.Builder
	for {
		normal := f.whole.QuickSpanString(text)
		if normal == len(text) {
			return out.String() + text
		}
		// Nothing joins an ASCII character from the left.
		end := normal + 1
		for end < len(text) && text[end] >= utf8.RuneSelf {
			end++
		}
		letters := f.decompose(text[normal:end])
		if f.whole != f.decomposed {
			letters = compose(letters)
		}
		out.WriteString(text[:normal])
		out.WriteString(string(letters))
		text = text[end:]
	}
}

func combiningClass(r rune) uint8 { return norm.NFD.PropertiesString(string(r)).CCC() }

func (f unicodeForm) decompose(text string) []rune {
	var letters []rune
	for _, r := range text {
		letters = append(letters, []rune(f.decomposed.String(string(r)))...)
	}
	for start := 0; start < len(letters); start++ {
		end := start
		for end < len(letters) && combiningClass(letters[end]) != 0 {
			end++
		}
		slices.SortStableFunc(letters[start:end], func(a, b rune) int { return cmp.Compare(combiningClass(a), combiningClass(b)) })
		start = end
	}
	return letters
}

func compose(letters []rune) []rune {
	out, starter := letters[:0], -1
	for _, r := range letters {
		class, last := combiningClass(r), len(out)-1
		if starter >= 0 && (starter == last || combiningClass(out[last]) < class) {
			both := string([]rune{out[starter], r})
			joined := norm.NFC.String(both)
			// Package norm also joins letters whose low 16 bits alone form a pair.
			if one, size := utf8.DecodeRuneInString(joined); size == len(joined) && norm.NFD.String(joined) == norm.NFD.String(both) {
				out[starter] = one
				continue
			}
		}
		if class == 0 {
			starter = len(out)
		}
		out = append(out, r)
	}
	return out
}
