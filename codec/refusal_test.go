package codec_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

// Each refusal is placed where before ends.
var refusals = []struct {
	before, rest string
	code         schemas.Code
}{
	{"", "", schemas.CodeEmptyInput},
	{" \n", "", schemas.CodeEmptyInput},
	{"\ufeff", "", schemas.CodeEmptyInput},
	{"", "\x1f\x8b\x08\x00", schemas.CodeCompressed},
	{"", "\x28\xb5\x2f\xfd", schemas.CodeCompressed},
	{`["caf`, "\xe9\"]", schemas.CodeNotUnicode},
	{"", "[\x001\x00]\x00", schemas.CodeNotUnicode},
	{"\xff\xfe\"\x00", "\x3d\xd8\"\x00", schemas.CodeNotUnicode},
	{"\xfe\xff\x001", "\x00", schemas.CodeNotUnicode},
	{"", "pith1 00 2\n--\n--\n{}\n", schemas.CodeIsProjection},
	{"", "```json\n{}\n```", schemas.CodeMarkdownFence},
	{"{\n  ", "// note\n}", schemas.CodeJSONComment},
	{`[1]`, "/* end */", schemas.CodeJSONComment},
	{`[1`, ", ]", schemas.CodeJSONComma},
	{`{"a":1`, ",}", schemas.CodeJSONComma},
	{`{`, "'a':1}", schemas.CodeJSONSingleQuote},
	{`{"a":`, "NaN}", schemas.CodeJSONNotFinite},
	{`[`, "-Infinity]", schemas.CodeJSONNotFinite},
	{`{"a":[1,`, "", schemas.CodeJSONTruncated},
	{`"abc`, "", schemas.CodeJSONTruncated},
	{`["\u00`, "", schemas.CodeJSONTruncated},
	{`[tru`, "", schemas.CodeJSONTruncated},
	{`[1.`, "", schemas.CodeJSONTruncated},
	{`[`, "01]", schemas.CodeJSONSyntax},
	{`[`, "1.]", schemas.CodeJSONSyntax},
	{`true`, "false", schemas.CodeJSONSyntax},
	{`["a`, "\nb\"]", schemas.CodeJSONSyntax},
	{`["`, `\x"]`, schemas.CodeJSONSyntax},
	{`[{"a":1},{"a":1`, `x}]`, schemas.CodeJSONSyntax},
	{"\xff\xfe[\x00", "x\x00", schemas.CodeJSONSyntax},
}

func TestRefusalsHaveCodeAndPosition(t *testing.T) {
	for _, c := range refusals {
		_, err := codec.Encode([]byte(c.before+c.rest), codec.Options{})
		refusal, ok := errors.AsType[*schemas.Error](err)
		if !ok || refusal.Code != c.code || refusal.Offset != len(c.before) || refusal.Line != 1+strings.Count(c.before, "\n") {
			t.Errorf("%q: got %#v, want %s at %d", c.before+c.rest, err, c.code, len(c.before))
		}
	}
}

func TestColumnsCountCharacters(t *testing.T) {
	_, err := codec.Encode([]byte("[\n\"日本語\" x]"), codec.Options{})
	if want := "line 2, column 7: expected ',' or ']', found 'x' [json-syntax]"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, c := range map[string]struct {
		limit int
		build func(n int) (string, codec.Options)
		code  schemas.Code
	}{
		"view": {100, func(n int) (string, codec.Options) {
			return strings.Repeat("1", n), codec.Options{Limits: schemas.Limits{ViewBytes: 100}}
		}, schemas.CodeViewTooLarge},
		"depth":               {10_000, func(n int) (string, codec.Options) { return nested(n), codec.Options{} }, schemas.CodeTooDeep},
		"depth of a sequence": {10_000, func(n int) (string, codec.Options) { return "1 " + nested(n), codec.Options{} }, schemas.CodeTooDeep},
		"depth of a repeated value": {9, func(n int) (string, codec.Options) {
			record := `{"a":` + nested(4) + `}`
			return "[" + record + "," + strings.Repeat("[", n-6) + record + strings.Repeat("]", n-5), codec.Options{Limits: schemas.Limits{Depth: 9}}
		}, schemas.CodeTooDeep},
		"field": {4096, func(n int) (string, codec.Options) {
			return "1", codec.Options{Binding: schemas.Binding{Root: strings.Repeat("r", n)}}
		}, schemas.CodeFieldTooLong},
	} {
		for _, encoding := range exactEncodings {
			t.Run(name+"/"+string(encoding), func(t *testing.T) {
				for n := c.limit - 1; n <= c.limit+1; n++ {
					view, opts := c.build(n)
					if opts.Encoding = encoding; n <= c.limit {
						roundTrip(t, []byte(view), opts)
					} else if _, err := codec.Encode([]byte(view), opts); schemas.CodeOf(err) != c.code {
						t.Errorf("one over the limit: got %v, want %s", err, c.code)
					}
				}
			})
		}
	}
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[schemas.Code]codec.Options{
		schemas.CodeUnknownEncoding: {Encoding: "yaml"},
		schemas.CodeBadBinding:      {Binding: schemas.Binding{Revision: "\xff"}},
	} {
		if _, err := codec.Encode([]byte("1"), opts); schemas.CodeOf(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
