package bench

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/bench/internal/samples"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

// Tests change the working folder.
var schemaPath, _ = filepath.Abs("../schemas/bench-report.schema.json")

func enterFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// reportOf returns a JSON report that is valid under the schema.
func reportOf(t *testing.T, paths string, opts Options) (report result.Report) {
	t.Helper()
	opts.Format = "json"
	text, err := Run(t.Context(), strings.Fields(paths), opts)
	if err != nil {
		t.Fatal(err)
	}
	schema, schemaErr := jsonschema.NewCompiler().Compile(schemaPath)
	value, valueErr := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err := errors.Join(schemaErr, valueErr, json.Unmarshal(text, &report)); err != nil {
		t.Fatal(err)
	}
	if err := schema.Validate(value); err != nil {
		t.Fatal(err)
	}
	return report
}

func TestRunFindsEachInputOnce(t *testing.T) {
	enterFolderWith(t, map[string]string{
		"d/a.json": "1", "d/m/b.JSONL": "1\n2\n", "d/z.ndjson": "1", "d/bad.json": "[1,]", "named.txt": "1",
		"d/notes.md": "Words.", "d/.git/c.json": "1", "d/node_modules/c.json": "1",
		"spec/a.md": "# A\n\nIt must run.\n", "go.mod": "module m\n", "p/p.go": "package p\n\nfunc F() {}\n", "p/x.json": "1",
	})
	report := reportOf(t, "d ./d/a.json named.txt spec ./p", Options{NoBinary: true, Tokenizers: []string{o200k}})
	var got []string
	for _, s := range report.Sets {
		for _, f := range s.Files {
			got = append(got, s.Name+" "+f.Name)
		}
	}
	want := []string{"d/ a.json", "d/ z.ndjson", "d/m/ b.JSONL", "./ named.txt", "graphs of sources spec", "graphs of sources ./p", "p/ x.json"}
	if !slices.Equal(got, want) {
		t.Errorf("measured %q, want %q", got, want)
	}
	if len(report.Skipped) != 1 || !strings.Contains(report.Skipped[0].Reason, string(schemas.CodeJSONComma)) {
		t.Errorf("skipped %v", report.Skipped)
	}
}

func TestRunRefusals(t *testing.T) {
	enterFolderWith(t, map[string]string{"d/a.json": "1", "d/bad.json": "[1,]", "broken/bad.json": "[1,]", "other/a.txt": "1"})
	for paths, want := range map[string]schemas.Code{
		"d d/bad.json":   schemas.CodeJSONComma,
		"broken":         schemas.CodeJSONComma,
		"other":          schemas.CodeEmptyInput,
		"d missing.json": schemas.CodeIO,
		"d missing.md":   schemas.CodeUnknownSource,
	} {
		if _, err := Run(t.Context(), strings.Fields(paths), Options{NoBinary: true}); schemas.CodeOf(err) != want {
			t.Errorf("%s: %v, want %s", paths, err, want)
		}
	}
	if _, err := Run(t.Context(), []string{"d"}, Options{Tokenizers: []string{"x"}}); schemas.CodeOf(err) != schemas.CodeUnknownTokenizer {
		t.Errorf("unknown tokenizer: %v", err)
	}
	for _, peers := range [][]string{{"cat"}, {"=cat"}, {"a= "}, {"a='cat"}, {"a\nb=cat"}, {"a=cat", "a=cat"}, {"zstd=cat"}, {"Pith text=cat"}} {
		if (Options{Peers: peers}).Check() == nil {
			t.Errorf("the peers %q pass", peers)
		}
	}
}

func TestWhatIsMeasured(t *testing.T) {
	const lines = "{ \"a\": \"\\n\" }\r\n[ 2 ]\r\n"
	enterFolderWith(t, map[string]string{"a.jsonl": lines})
	for _, keepLayout := range []bool{false, true} {
		report := reportOf(t, "a.jsonl", Options{KeepLayout: keepLayout})
		text, textErr := codec.Encode([]byte(lines), codec.Options{Minify: !keepLayout})
		frame, frameErr := codec.Encode([]byte(lines), codec.Options{Encoding: schemas.Binary})
		if err := errors.Join(textErr, frameErr); err != nil {
			t.Fatal(err)
		}
		file := report.Sets[0].Files[0]
		for form, want := range map[string]int{
			result.JSON: len(`[{"a":"\n"},[2]]`), "pretty JSON": len("[\n  {\n    \"a\": \"\\n\"\n  },\n  [\n    2\n  ]\n]"),
			result.PithText: len(text), result.PithBinary: len(frame), "CBOR": len("\x82\xa1\x61a\x61\n\x81\x02"),
		} {
			if got := file.Forms[form]; got.Bytes != want || got.EncodeSeconds == 0 || got.DecodeSeconds == 0 {
				t.Errorf("KeepLayout %v: %s has %+v, want %d bytes", keepLayout, form, got, want)
			}
		}
		if file.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(lines))) || len(file.Forms[result.PithText].Tokens) != 4 {
			t.Errorf("got %+v", file)
		}
		if len(report.Losses) != 5 {
			t.Errorf("a tiny file loses under four tokenizers and in bytes, but the losses are %+v", report.Losses)
		}
	}
}

func TestFilesThatAFormCannotHold(t *testing.T) {
	enterFolderWith(t, map[string]string{
		"a/huge.json": "1e999", "a/plain.json": "1",
		"b/deep.json": strings.Repeat("[", 200) + strings.Repeat("]", 200), "c/long.json": strings.Repeat("1", 1<<20+1),
	})
	small := reportOf(t, "a b", Options{Tokenizers: []string{o200k}})
	long := reportOf(t, "c", Options{Tokenizers: []string{o200k}, NoBinary: true})
	for form, set := range map[string]result.Set{"CBOR": small.Sets[0], "pretty JSON": small.Sets[1], "spx-text": long.Sets[0]} {
		if total := set.Summary.Forms[form]; set.Files[0].Forms[form].Error == "" || total.Failures != 1 || total.ByteRatio != 0 {
			t.Errorf("%s on %s: %+v", form, set.Name, total)
		}
	}
}

func TestTheDefaultTableFitsATerminal(t *testing.T) {
	text, err := Run(t.Context(), nil, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if utf8.RuneCountInString(line) > 81 || strings.HasPrefix(line, "  brotli 11") {
			t.Errorf("too wide or too slow: %s", line)
		}
	}
	if !regexp.MustCompile(`(?m)^  orders.json +835 +\d+ +0\.\d{3} `).Match(text) {
		t.Errorf("no row for a sample in\n%s", text)
	}
}

func TestSamplesAreSmallAndNameNoMachine(t *testing.T) {
	names, _ := fs.Glob(samples.Files(), "*")
	total := 0
	for _, name := range names {
		data, err := fs.ReadFile(samples.Files(), name)
		if path := regexp.MustCompile(`[" ]/(home|Users|root|work|tmp|usr)/`).Find(data); err != nil || path != nil {
			t.Errorf("%s: %v, %s", name, err, path)
		}
		total += len(data)
	}
	if total == 0 || total > 300_000 {
		t.Errorf("the samples have %d bytes", total)
	}
}
