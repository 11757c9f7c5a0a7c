package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func inUTF16(text string) string {
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	return string(wide)
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// savedForms are the ways in which an editor may save a text.
var savedForms = map[string]func(string) string{
	"as written": func(text string) string { return text },
	"Windows":    func(text string) string { return "\ufeff" + withCRLF(text) },
	"UTF-16":     func(text string) string { return inUTF16(withCRLF(text)) },
}

func TestRecognize(t *testing.T) {
	for text, want := range map[string]bool{
		"pith1 ": true, "pith27": true, "\ufeffpith1": true, inUTF16("pith1 x"): true,
		"": false, "pith": false, "pithy": false, " pith1": false, `"pith1"`: false, inUTF16("{}"): false, "\xff\xfe": false,
	} {
		if encoding, ok := replay.Recognize([]byte(text)); ok != want || (encoding == schemas.Text) != want {
			t.Errorf("Recognize(%q) = %q, %v", text, encoding, ok)
		}
	}
}

func TestNearMissesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		" {}": "JSON", inUTF16("[1]"): "JSON", "null\n": "JSON", "-1.5": "JSON",
		"\x1f\x8b\x08": "gzip", "\x28\xb5\x2f\xfd": "zstd", "```\npith1": "fence", "\npith1 ": "whitespace", "caf\xe9": "UTF-8",
	} {
		if err := refusalOf([]byte(text), schemas.Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error = %v, want it to name %s", text, err, want)
		}
	}
}

func TestErrorsPointIntoTheTextAsGiven(t *testing.T) {
	for _, c := range []struct {
		before, after string
		line, column  int
	}{
		{" layout=crlf,", "wide\n--\n--\n1", 1, 55},
		{"\n--\n--\n[é😀 ", "$a]", 4, 5},
		{"\n--\n$a [1\n2 ", "g()]\n--\n$a", 4, 3},
		{"\n--\n$a b\n", "$b a\n--\n[$a $b]", 4, 1},
		{"\nf(a b)\n--\n--\nf[1 2\n3", "\n4 5]", 6, 2},
		{"\n--\n--\n[10]\nlayout 1s ", "1s", 5, 11},
		{"\n--\n--\n[1", "\n\n", 4, 3},
	} {
		before := strings.TrimSuffix(string(claim(99, "", "")), "\n") + c.before
		for name, save := range savedForms {
			err := refusalOf([]byte(save(before+c.after)), schemas.Limits{})
			got, ok := errors.AsType[*schemas.Error](err)
			if !ok || got.Line != c.line || got.Column != c.column || got.Offset != len(save(before)) {
				t.Errorf("%q, %s: got %#v, want %d:%d at byte %d", c.before, name, err, c.line, c.column, len(save(before)))
			}
		}
	}
}

func TestInspect(t *testing.T) {
	const view = `{"a":"x\n--"} `
	opening, _, _ := strings.Cut(schemas.Legend(), "\n")
	for _, parts := range [][]string{
		{string(seal(view, "", "")), opening + "\n", "f(a)\n--\n", "$a \"\"\"x\n--\"\"\"\n--\n", "f($a)\n", "layout 13s\n"},
		{string(seal(`[1,"layout",2]`, "", "")), "", "--\n", "--\n", "[1\nlayout 2]\n", ""},
	} {
		for _, save := range []func(string) string{savedForms["as written"], withCRLF} {
			text := []byte(save(strings.Join(parts, "")))
			header, got, err := replay.Inspect(text, replay.Options{})
			if _, want, _ := replay.Decode(text, replay.Options{}); err != nil || header != want || len(got) != len(parts) {
				t.Fatalf("Inspect(%q) = %+v, %q, %v", text, header, got, err)
			}
			for i, name := range []string{"header", "legend", "shapes", "entries", "body", "layout"} {
				if got[i].Name != name || string(got[i].Data) != save(parts[i]) {
					t.Errorf("part %d = %q, want %s %q", i, got[i], name, save(parts[i]))
				}
			}
		}
	}
	if _, parts, err := replay.Inspect(claim(1, "", "--\n--\n1"), replay.Options{}); parts != nil || schemas.CodeOf(err) != schemas.CodeDigestMismatch {
		t.Errorf("a changed text gives %q, %v", parts, err)
	}
}

func TestViewsOutliveLaterCalls(t *testing.T) {
	views := map[*vector][]byte{}
	for _, v := range textVectors(t) {
		text := v.projection()
		views[&v], _, _ = replay.Decode(text, v.options())
		if !bytes.Equal(text, v.projection()) {
			t.Errorf("%s: the projection was changed", v.Name)
		}
		clear(text)
	}
	for v, view := range views {
		if !bytes.Equal(view, v.view()) {
			t.Errorf("%s: the view became %q", v.Name, view)
		}
	}
}

func TestImportsNothingOfOursButSchemas(t *testing.T) {
	const module = "github.com/pith/pith/"
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./...").Output()
	packages := strings.Fields(string(out))
	if err != nil || !slices.Contains(packages, module+"schemas") {
		t.Fatalf("go list gives %q, %v", packages, err)
	}
	for _, path := range packages {
		if ours, ok := strings.CutPrefix(path, module); ok && ours != "schemas" && !strings.HasPrefix(ours+"/", "replay/") {
			t.Errorf("replay depends on %s", path)
		}
	}
}
