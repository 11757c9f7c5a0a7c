package bench

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

func enterFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRunFindsEachFileOnce(t *testing.T) {
	enterFolderWith(t, map[string]string{
		"d/a.json": "1", "d/m/b.JSONL": "1\n2\n", "d/z.ndjson": "1", "d/bad.json": "[1,]", "named.txt": "1",
		"d/notes.txt": "1", "d/.git/c.json": "1", "d/node_modules/c.json": "1",
	})
	report, err := Run([]string{"d", "./d/a.json", "named.txt"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range report.sets {
		for _, f := range s.files {
			got = append(got, filepath.ToSlash(s.folder+" "+f.path))
		}
	}
	if want := []string{"d d/a.json", "d d/z.ndjson", "d/m d/m/b.JSONL", ". named.txt"}; !slices.Equal(got, want) {
		t.Errorf("measured %q, want %q", got, want)
	}
	if len(report.skipped) != 1 || schemas.CodeOf(report.skipped[0].reason) != schemas.CodeJSONComma {
		t.Errorf("skipped %v", report.skipped)
	}
}

func TestRunRefusals(t *testing.T) {
	enterFolderWith(t, map[string]string{"d/a.json": "1", "d/bad.json": "[1,]", "broken/bad.json": "[1,]", "other/a.txt": "1"})
	for paths, want := range map[string]schemas.Code{
		"d d/bad.json": schemas.CodeJSONComma,
		"broken":       schemas.CodeJSONComma,
		"other":        schemas.CodeEmptyInput,
		"d missing":    schemas.CodeIO,
	} {
		if _, err := Run(strings.Fields(paths), Options{}); schemas.CodeOf(err) != want {
			t.Errorf("%s: %v, want %s", paths, err, want)
		}
	}
	if _, err := Run([]string{"d"}, Options{Tokenizers: []string{"x"}}); schemas.CodeOf(err) != schemas.CodeUnknownTokenizer {
		t.Errorf("unknown tokenizer: %v", err)
	}
}

func TestWhatIsMeasured(t *testing.T) {
	const lines = "{ \"a\": \"\\n\" }\r\n[ 2 ]\r\n"
	enterFolderWith(t, map[string]string{"a.jsonl": lines})
	for _, keepLayout := range []bool{false, true} {
		report, err := Run([]string{"a.jsonl"}, Options{KeepLayout: keepLayout})
		if err != nil {
			t.Fatal(err)
		}
		projection, err := codec.Encode([]byte(lines), codec.Options{Minify: !keepLayout})
		if err != nil {
			t.Fatal(err)
		}
		if costs := report.sets[0].files[0].costs; costs[0].bytes != len(`[{"a":"\n"},[2]]`) || costs[1].bytes != len(projection) {
			t.Errorf("KeepLayout %v: %+v for %s", keepLayout, costs, projection)
		}
	}
}

func TestTable(t *testing.T) {
	report := Report{
		tokenizers: []string{"o200k_base"},
		forms:      forms(),
		sets: []set{{"d", []file{
			{path: "d/a.json", costs: []cost{{4000, []int{1000}}, {1000, []int{125}}}},
			{path: "d/b\n.json", costs: []cost{{10, []int{4}}, {10, []int{8}}}},
		}}},
		skipped: []skipped{{"c.json", errors.New("why")}},
	}
	want := "d" + string(filepath.Separator) +
		`                     JSON tokens  Pith tokens  ratio  JSON bytes  Pith bytes  ratio
  a.json                     1,000          125  0.125       4,000       1,000  0.250
  "b\n.json"                     4            8  2.000          10          10  1.000
  geometric mean of 2                            0.500                          0.500

JSON is minified. Pith encodes the minified file, header and legend included; every row was replayed.
Tokens: o200k_base.
Skipped c.json: why
`
	if got := report.Table(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
