package codec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

// list joins a pattern filled with each of the values into a JSON array.
func list(pattern string, values ...string) string {
	for i, value := range values {
		values[i] = strings.ReplaceAll(pattern, "@", value)
	}
	return "[" + strings.Join(values, ",") + "]"
}

// knownTexts pin what follows the header when there is no legend.
var knownTexts = []struct{ name, view, want string }{
	{
		"quotes only where misread",
		`{"plain":"word","404":"42","":["0042","+5","true","-","--","$a","a b","k=v","1.2.3","é",""],"n":-0.0}`,
		"--\n--\n" + `{plain=word 404="42" ""=["0042" "+5" "true" "-" "--" "$a" "a b" "k=v" 1.2.3 é ""]` + "\nn=-0.0}\n",
	},
	{
		"controls stay escaped",
		"[\"\u0085\u2028\u007f\",\"\\ud83d\",\"\u00a0\"]",
		"--\n--\n" + `["\u0085\u2028\u007f" "\ud83d" "` + "\u00a0\"]\n",
	},
	{
		"table with a default and an override",
		`{"bins":` + strings.Replace(list(`{"number":@,"state":"full"}`, "1", "2", "3", "4", "5", "6"), "full", "empty", 1) + `}`,
		"bin(number state=full)\n--\n--\n{bins=bin[1 state=empty\n2\n3\n4\n5\n6]}\n",
	},
	{
		"absent is not null",
		`[{"number":1,"label":null},{"number":2},{"number":3,"label":"a"},{"number":4,"label":"b"},{"number":5,"label":"c"},{"number":6,"label":"d"}]`,
		"item(number label)\n--\n--\nitem[1 null\n2 -\n3 a\n4 b\n5 c\n6 d]\n",
	},
	{
		"derived field",
		list(`{"name":"@","url":"https://example.com/@/source"}`, "ant", "bee", "cat"),
		"item(name url=https://example.com/${name}/source)\n--\n--\nitem[ant\nbee\ncat]\n",
	},
	{
		"group",
		list(`{"name":"n@","at":{"line":@,"column":1@}}`, "1", "2", "3", "4"),
		"item(name at{line column})\n--\n--\nitem[n1 1 11\nn2 2 12\nn3 3 13\nn4 4 14]\n",
	},
	{
		"map table",
		`{"a":{"width":1,"height":2},"b":{"width":3,"height":4},"c":{"width":5,"height":6},"d":{"width":7,"height":8},"e":{"width":9,"height":0}}`,
		"item(width height)\n--\n--\nitem{a=1 2\nb=3 4\nc=5 6\nd=7 8\ne=9 0}\n",
	},
	{
		"prefix",
		list(`"example.com/shop/stock@"`, "", ".Take", ".Value", ".clamp"),
		"--\n$a example.com/shop/stock\n--\n[$a $a.Take $a.Value $a.clamp]\n",
	},
	{
		"repeated array",
		list(`@`, "[100,200,300,400]", "1", "[100,200,300,400]"),
		"--\n$a [100 200 300 400]\n--\n[$a 1 $a]\n",
	},
	{
		"timestamps are not cut",
		list(`"2026-12-25T08:50:4@Z"`, "1", "2", "3"),
		"--\n--\n[2026-12-25T08:50:41Z 2026-12-25T08:50:42Z 2026-12-25T08:50:43Z]\n",
	},
	{
		"an entry does not end inside brackets",
		list(`"services/billing/internal/ledger/posting(rules.@)"`, "a", "b", "c", "d"),
		"--\n$a services/billing/internal/ledger/posting\n--\n" + `[$a"(rules.a)" $a"(rules.b)" $a"(rules.c)" $a"(rules.d)"]` + "\n",
	},
	{
		"a long run of numbers gets a label",
		list(`{"a":@0,"b":@1,"c":@2,"d":@3,"e":@4,"f":@5,"g":@6,"h":@7}`, "1", "2", "3"),
		"item(a b c d e f g h)\n--\n--\nitem[10 11 12 13 14 15 g=16 17\n20 21 22 23 24 25 g=26 27\n30 31 32 33 34 35 g=36 37]\n",
	},
	{
		"source code is raw",
		`["func f() {\n\tif x {\n\t\treturn \"a\\n\"\n\t}\n}"]`,
		"--\n--\n[\"\"\"func f() {\n\tif x {\n\t\treturn \"a\\n\"\n\t}\n}\"\"\"]\n",
	},
}

func TestKnownTexts(t *testing.T) {
	for _, c := range knownTexts {
		t.Run(c.name, func(t *testing.T) {
			_, got, _ := strings.Cut(string(roundTrip(t, []byte(c.view), codec.Options{NoLegend: true})), "\n")
			if got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestKnownEnvelope(t *testing.T) {
	got := roundTrip(t, []byte("1\n2\n"), codec.Options{Binding: schemas.Binding{Profile: "p", Root: "a b", Revision: "7"}})
	// The digest comes from another SHA-256 program, fed as docs/text-format.md says.
	want := `pith1 8a1b57b924524992a76bb8f0a758c657 4 profile=p root="a b" revision=7 values=2` +
		"\nLegend 1: JSON, bare strings, no commas, = for colon.\n--\n--\n[1 2]\n"
	if string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLegendHoldsOnlyTheClausesInUse(t *testing.T) {
	var values []string
	for i := range 30 {
		values = append(values, fmt.Sprint(i))
	}
	text := string(roundTrip(t, []byte(list(`{"width":@,"height":1@}`, values...)), codec.Options{}))
	clauses := strings.Split(schemas.Legend(), "\n")
	if want := strings.Join([]string{clauses[0], clauses[1], clauses[6]}, " "); strings.Split(text, "\n")[1] != want {
		t.Errorf("got\n%s\nwant the legend\n%s", text, want)
	}
}

func TestNoStringIsThreeLookUpsAway(t *testing.T) {
	var paths []string
	for i := range 625 {
		paths = append(paths, fmt.Sprintf("/first-long-folder/a%d/second-long-folder/b%d/third-long-folder/c%d/fourth-long-folder/d%d", i/125, i/25%5, i/5%5, i%5))
	}
	text := string(roundTrip(t, []byte(list(`"@"`, paths...)), codec.Options{NoLegend: true}))
	baseOf := map[string]string{}
	for line := range strings.Lines(strings.Split(text, "--\n")[1]) {
		if handle, value, _ := strings.Cut(line, " "); value[0] == '$' {
			baseOf[handle], _, _ = strings.Cut(value, "/")
		}
	}
	for handle, base := range baseOf {
		if baseOf[base] != "" {
			t.Errorf("%s needs %s, which needs %s", handle, base, baseOf[base])
		}
	}
	if len(baseOf) == 0 {
		t.Errorf("no entry builds on another:\n%s", text)
	}
}

var knownLayouts = []struct{ name, view, rules, exceptions string }{
	{"final newline", "{}\n", "end:n", ""},
	{"two spaces", "{\n  \"a\": [\n    1,\n    2\n  ],\n  \"b\": {}\n}\n", "indent:s2,end:n", ""},
	{"tabs and CRLF", "[\r\n\t{\r\n\t\t\"a\": 1\r\n\t}\r\n]", "crlf,indent:t", ""},
	{"Python", `{"a": [1, 2], "b": "caf\u00e9"}`, "colon:s,comma:s,ascii", ""},
	{"Jackson", "{\n  \"a\" : [ {\n    \"b\" : [ 1, 2 ]\n  }, {\n    \"b\" : [ ]\n  } ]\n}", "indent:s2,array:s,key:s,brackets:s", ""},
	{"Prettier", "{\n  \"a\": [1, 2],\n  \"b\": [\n    {\n      \"c\": [3]\n    }\n  ]\n}", "indent:s2,list:", ""},
	{"Go", `["\u003cb\u003e\u0026"]`, "html", ""},
	{"PHP", `["a\/b\u00e9"]`, "ascii,slash", ""},
	{".NET", `["\u0027\u002B"]`, "escape:27.2b,upper", ""},
	{"JSON Lines without its last line end", "1\n2", "end:", ""},
	{"one record on one line", "[\n {\n  \"a\": 1\n },\n {\"a\": 2, \"b\": [3]},\n {\n  \"a\": 4\n }\n]", "indent:s", "10"},
	{"one odd escape", `["aaa\u0061"]`, "", "5u0061"},
}

func TestKnownLayouts(t *testing.T) {
	for _, c := range knownLayouts {
		t.Run(c.name, func(t *testing.T) {
			text := strings.TrimSuffix(string(roundTrip(t, []byte(c.view), codec.Options{})), "\n")
			header, _, _ := strings.Cut(text, "\n")
			_, rules, _ := strings.Cut(header, " layout=")
			if _, exceptions, _ := strings.Cut(text, "\nlayout "); rules != c.rules || exceptions != c.exceptions {
				t.Errorf("got rules %q and exceptions %q, want %q and %q", rules, exceptions, c.rules, c.exceptions)
			}
		})
	}
}
