package hf

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/pith/pith/schemas"
)

// build writes a file. Each of top and model is empty or ends with a comma.
func build(top, model, merges string, tokens ...string) string {
	vocabulary := map[string]int{}
	for id, token := range tokens {
		vocabulary[token] = id
	}
	written, _ := json.Marshal(vocabulary)
	return fmt.Sprintf(`{%s"model":{%s"vocab":%s,"merges":[%s]}}`, top, model, written, merges)
}

func with(top string) string { return build(top+",", `"unk_token":"?",`, "", "?") }

func splitBy(regex, behavior string) string {
	return fmt.Sprintf(`{"type":"Split","pattern":{"Regex":%q},"behavior":%q,"invert":false}`, regex, behavior)
}

func parse(tb testing.TB, file string) *Tokenizer {
	tb.Helper()
	tokenizer, err := Parse([]byte(file))
	if err != nil {
		tb.Fatalf("%s: %v", file, err)
	}
	return tokenizer
}

const (
	metaspace = `"pre_tokenizer":{"type":"Metaspace","replacement":"▁","prepend_scheme":"first","split":false},`
	llama2    = `"normalizer":{"type":"Sequence","normalizers":[{"type":"Prepend","prepend":"▁"},{"type":"Replace","pattern":{"String":" "},"content":"▁"}]},`
	byteLevel = `"pre_tokenizer":{"type":"ByteLevel","add_prefix_space":false,"trim_offsets":true},`
	added     = `"added_tokens":[{"content":"<s>","special":true},{"content":"<t>"},{"content":"<t>>"},{"content":"<w>","lstrip":true,"rstrip":true},{"content":"n n","normalized":true}],`
	unknown   = `"unk_token":"?",`
)

var knownCounts = map[string]struct {
	file   string
	counts map[string]int
}{
	"rules apply in order": {build("", "", `"b c","a b","ab c"`, "a", "b", "c", "ab", "bc", "abc"), map[string]int{"": 0, "ab": 1, "abc": 2, "axb": 1}},
	"merges as pairs":      {build("", "", `["a"," "],["a ","b"]`, "a", " ", "b", "a ", "a b"), map[string]int{"a b": 1, " b": 2}},
	"leftmost first":       {build("", "", `"#version: 0.2","a a","aa b"`, "a", "b", "aa", "aab"), map[string]int{"aab": 1, "aaab": 3}},
	"a stale offer":        {build("", "", `"b c","a b","bc d","a bc","bcd e"`, "a", "b", "c", "d", "e", "bc", "ab", "bcd", "abc", "bcde"), map[string]int{"abcde": 2}},
	"a long run":           {build(byteLevel, "", `"a a","aa aa"`, "a", "aa", "aaaa"), map[string]int{strings.Repeat("a", 200_003): 50_002}},
	"ignore_merges":        {build("", `"ignore_merges":true,`, "", "a", "b", "ab"), map[string]int{"ab": 1, "aba": 3}},
	"unknown":              {build("", unknown, "", "?", "a"), map[string]int{"xyaz": 4}},
	"fuse_unk":             {build("", unknown+`"fuse_unk":true,`, "", "?", "a"), map[string]int{"xyaz": 3}},
	"byte_fallback":        {build("", unknown+`"byte_fallback":true,`, "", "?", "<0xC3>", "<0xA9>"), map[string]int{"é": 2, "è": 1}},
	"bytes":                {build(byteLevel, "", `"Ġ Ã","Ċ Ċ"`, "Ġ", "Ã", "©", "Ń", "Â", "Ċ", "ĠÃ", "ĊĊ"), map[string]int{"é é": 4, "\u00ad": 2, "\n\n": 1, "\n\né": 4}},
	"Llama 2":              {build(llama2+added, unknown, `"▁ a"`, "?", "▁", "a", "▁a"), map[string]int{"": 0, "a a": 2, " a": 2, "b<t>b": 5, "n n": 1}},
	"Mistral":              {build(metaspace+added, unknown, `"▁ a"`, "?", "▁", "a", "▁a"), map[string]int{"a a": 2, " a": 1, "b<t>b": 4, "<t>b": 2}},
	"added tokens":         {build(added, unknown, "", "?"), map[string]int{"<s>": 3, "<t>": 1, "<t>>": 1, "a <t> b": 5, "a  <w>  b": 3}},
}

func TestCounts(t *testing.T) {
	for name, known := range knownCounts {
		tokenizer := parse(t, known.file)
		for text, want := range known.counts {
			if got := tokenizer.Count(text); got != want {
				t.Errorf("%s: Count(%.40q) = %d, want %d", name, text, got, want)
			}
		}
	}
}

var knownPieces = []struct{ step, text, want string }{
	{splitBy("-", "Isolated"), "-a--b", "-|a|-|-|b"},
	{splitBy("-", "Removed"), "-a--b", "a|b"},
	{splitBy("-", "Contiguous"), "-a--b", "-|a|--|b"},
	{splitBy("-", "MergedWithPrevious"), "-a--b", "-|a-|-|b"},
	{splitBy("-", "MergedWithNext"), "-a--b-", "-a|-|-b|-"},
	{`{"type":"Split","pattern":{"String":"."},"behavior":"Removed","invert":true}`, "a.b.", ".|."},
	{splitBy(`\s+(?!\S)|\s+`, "Isolated"), "😀 \u0085 b\ufeff", "😀| \u0085| |b\ufeff"},
	{splitBy(`(?i:'s|'ll)`, "Isolated"), "a'Sb'ſc'lLd", "a|'S|b|'ſ|c|'lL|d"},
	{splitBy(`^a|b$`, "Isolated"), "aabb\naabb", "a|ab|b|\n|a|ab|b"},
	{splitBy(`(?=(\d{3})+(?!\d))`, "Isolated"), "1234567", "1|234|567"},
	{`{"type":"Digits","individual_digits":true}`, "a12½b", "a|1|2|½|b"},
	{`{"type":"Digits","individual_digits":false}`, "a12½b", "a|12½|b"},
	{`{"type":"Punctuation"}`, "a$¿€b", "a|$|¿|€b"},
	{`{"type":"WhitespaceSplit"}`, " a \tb", "a|b"},
	{`{"type":"Metaspace","replacement":"_","add_prefix_space":true}`, "a  b", "_a|_|_b"},
	{`{"type":"Metaspace","replacement":"_","prepend_scheme":"never"}`, "a b", "a|_b"},
	{`{"type":"ByteLevel","add_prefix_space":true}`, "it's  1", " it|'s| | 1"},
	// The second byte of ò is spelled ², which is a digit.
	{`{"type":"Sequence","pretokenizers":[{"type":"ByteLevel"},{"type":"Digits"}]}`, "a òb", "a|ĠÃ|²|b"},
}

func TestPieces(t *testing.T) {
	for _, known := range knownPieces {
		pieces := []string{known.text}
		for _, cut := range parse(t, with(`"pre_tokenizer":`+known.step)).steps {
			var next []string
			for _, piece := range pieces {
				cut(piece, true, func(piece string, _ bool) { next = append(next, piece) })
			}
			pieces = slices.DeleteFunc(next, func(piece string) bool { return piece == "" })
		}
		if got := strings.Join(pieces, "|"); got != known.want {
			t.Errorf("%s cuts %q as %q, want %q", known.step, known.text, got, known.want)
		}
	}
}

var knownNormalForms = []struct{ kind, text, want string }{
	{`"NFC"`, "xe\u0301\u1100\u1161\u11a8ﬁ", "xé각ﬁ"},
	{`"NFC"`, "a" + strings.Repeat("\u0301", 40) + "\u0323", "ạ" + strings.Repeat("\u0301", 40)},
	{`"NFC"`, "\U00010041\u0301", "\U00010041\u0301"},
	{`"NFD"`, "éﬁ", "e\u0301ﬁ"},
	{`"NFKC"`, "e\u0301ﬁ", "éfi"},
	{`"NFKD"`, "éﬁ", "e\u0301fi"},
	{`"Lowercase"`, "AİΣ", "ai\u0307σ"},
	{`"StripAccents"`, "e\u0301é", "eé"},
	{`"Strip","strip_left":true,"strip_right":false`, " a ", "a "},
	{`"Strip","strip_left":false,"strip_right":true`, " a ", " a"},
	{`"Replace","pattern":{"Regex":" {2,}"},"content":"$0"`, "a b   c", "a b$0c"},
}

func TestNormalizers(t *testing.T) {
	for _, known := range knownNormalForms {
		if got := parse(t, with(`"normalizer":{"type":`+known.kind+`}`)).normalize(known.text); got != known.want {
			t.Errorf("%s of %+q is %+q, want %+q", known.kind, known.text, got, known.want)
		}
	}
}

func TestShortTextsNormalizeAsInPackageNorm(t *testing.T) {
	letter := rapid.RuneFrom([]rune("ae<éạÅ각가ﬁ\u0301\u0323\u0338\u0344\u0307\u1100\u1161\u11a8\u0958\u0b47\u0b3e"))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(letter, 0, 12, -1).Draw(t, "text")
		for name, form := range map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD} {
			if got, want := plainNormalizers[name](text), form.String(text); got != want {
				t.Fatalf("%s gives %+q, want %+q", name, got, want)
			}
		}
	})
}

func TestRefusalsNameTheirCause(t *testing.T) {
	regex := func(source string) string { return with(`"pre_tokenizer":` + splitBy(source, "Isolated")) }
	for code, files := range map[schemas.Code]map[string]string{
		schemas.CodeUnsupportedTokenizer: {
			"Unigram":                   `{"model":{"type":"Unigram","unk_id":0,"vocab":[["a",0]]}}`,
			"dropout":                   build("", `"dropout":0.1,`, "", "a"),
			"continuing_subword_prefix": build("", `"continuing_subword_prefix":"##",`, "", "a"),
			"end_of_word_suffix":        build("", `"end_of_word_suffix":"</w>",`, "", "a"),
			`"novel" in the model`:      build("", `"novel":1,`, "", "a"),
			`"novel" in the file`:       with(`"novel":1`),
			`"novel" in the normalizer`: with(`"normalizer":{"type":"NFC","novel":1}`),
			`version "2.0"`:             with(`"version":"2.0"`),
			"Precompiled":               with(`"normalizer":{"type":"Sequence","normalizers":[{"type":"Precompiled"}]}`),
			"UnicodeScripts":            with(`"pre_tokenizer":{"type":"UnicodeScripts"}`),
			"nested":                    with(`"normalizer":` + strings.Repeat(`{"type":"Sequence","normalizers":[`, 17) + strings.Repeat("]}", 17)),
			"single_word":               with(`"added_tokens":[{"content":"a","single_word":true}]`),
			"Sideways":                  with(`"pre_tokenizer":` + splitBy("a", "Sideways")),
			`"first"`:                   with(metaspace + `"normalizer":{"type":"NFC"}`),
			`"\\w" at byte 1`:           regex(`a\w`),
			`"\\p{Han}"`:                regex(`\p{Han}`),
			`"+" at byte 6`:             regex(`a{1,3}+`),
			`"&&b]"`:                    regex(`[a&&b]`),
			`"[:alpha:]]"`:              regex(`[[:alpha:]]`),
			`"(?i:ss)"`:                 regex(`(?i:ss)`),
			`"(a"`:                      regex(`(a`),
		},
		schemas.CodeBadTokenizer: {
			"ends before":     `{"model":`,
			"at byte 0":       "version https://git-lfs",
			"no model":        `{"bos_token":"<s>"}`,
			"more text":       with(`"version":"1.0"`) + "{}",
			"not UTF-8":       with("\"decoder\":\"\xff\""),
			"JSON array":      `[]`,
			"needs a vocab":   `{"model":{"type":"BPE"}}`,
			"negative":        `{"model":{"vocab":{"a":-1},"merges":[]}}`,
			"not a pair":      build("", "", `"a a a"`, "a"),
			"the vocab lacks": build("", "", `"a a"`, "a"),
			"unk_token":       build("", unknown, "", "a"),
			"names no type":   with(`"normalizer":{}`),
			"String or":       with(`"normalizer":{"type":"Replace"}`),
		},
	} {
		for cause, file := range files {
			if _, err := Parse([]byte(file)); schemas.CodeOf(err) != code || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: got %v, want %s with %s", file, err, code, cause)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, known := range knownCounts {
		f.Add(known.file, "a <w> b<t>é")
	}
	for _, known := range knownPieces {
		f.Add(with(`"pre_tokenizer":`+known.step), known.text)
	}
	for _, known := range knownNormalForms {
		f.Add(with(`"normalizer":{"type":`+known.kind+`}`), known.text)
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		tokenizer, err := Parse([]byte(file))
		if err != nil {
			if code := schemas.CodeOf(err); code != schemas.CodeBadTokenizer && code != schemas.CodeUnsupportedTokenizer {
				t.Fatalf("the error has no code of ours: %v", err)
			}
			return
		}
		// A short text bounds the backtracking of any pattern.
		if text = text[:min(len(text), 16)]; utf8.ValidString(text) {
			if first, again := tokenizer.Count(text), tokenizer.Count(text); first != again || tokenizer.Count("") != 0 {
				t.Fatalf("%d tokens, then %d, and %d in no text", first, again, tokenizer.Count(""))
			}
		}
	})
}
