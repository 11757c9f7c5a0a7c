package toolresult

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/pith/pith/schemas"
)

func TestArgumentsThatNameAFile(t *testing.T) {
	for arguments, want := range map[string]bool{
		`{"path":"app/package.json"}`: true, `{"command":"cat a.json"}`: true, `{"uri":"file:///etc/hosts"}`: true,
		`{"command":["git","show","HEAD:tsconfig.JSON"]}`: true, `{"p":"C:\\app\\data.xyz"}`: true, `{"p":".prettierrc"}`: true,
		`{"command":"cd app && head -n 40 /etc/widgets"}`: true, `{"targetFile":"Pipfile"}`: true, `{"file_path":"LOCK"}`: true,
		`{"q":"look at notes.md."}`: true, `jq . "my data.json"`: true, `{"a":{"b":[{"c":"main.go:12"}]}}`: true,
		`{"command":"cat config"}`: true, `{"path":"/etc/app/config"}`: true, `{"cmd":"git show HEAD:Pipfile"}`: true,

		`{"email":"ana@example.rs"}`: false, `{"host":"example.com"}`: false, `{"url":"https://example.com/v1/orders.json"}`: false,
		`{"version":"1.2.3"}`: false, `{"sql":"select orders.total from orders"}`: false, `{"path":"/v1/orders"}`: false,
		`{"repo":"octo/widgets"}`: false, `{"profile":"default","file_id":"f1"}`: false, `{"expression":"10/2.5"}`: false,
		`{"command":"curl https://example.com/x | jq .items | head -n 5"}`: false, `{"a.json":1}`: false, `{"q":"cat food"}`: false, ``: false,
	} {
		if got := (Rule{}).Judge("run", []byte(arguments)) != Free; got != want {
			t.Errorf("%s: got %v", arguments, got)
		}
	}
}

func TestAPathThatMayBeAFolderIsJudgedByItsTool(t *testing.T) {
	for _, c := range []struct {
		tool, arguments string
		want            Verdict
	}{
		{"directory_tree", `{"path":"/home/ana/app"}`, Free},
		{"mcp__fs__list_directory", `{"path":"./src"}`, Free},
		{"search_files", `{"path":"/home/ana/app","pattern":"*"}`, Mentioned},
		{"fetch", `{"path":"/home/ana/app"}`, Whole},
		{"mcp__tree__fetch", `{"path":"/home/ana/app"}`, Whole},
		{"list_lines", `{"path":"/home/ana/app/a.json"}`, Whole},
		{"list_lines", `{"file":"/home/ana/app"}`, Whole},
	} {
		if got := (Rule{}).Judge(c.tool, []byte(c.arguments)); got != c.want {
			t.Errorf("%s %s: got %v, want %v", c.tool, c.arguments, got, c.want)
		}
	}
}

func TestToolsThatReadFiles(t *testing.T) {
	for tool, want := range map[string]bool{
		"read_text_file": true, "readFile": true, "Read": true, "mcp__github__get_file_contents": true, "read_multiple_files": true,
		"cat": true, "fs.read": true, "str_replace_editor": true, "NotebookRead": true, "file-read": true,
		"mcp__acme__Read": true, "mcp__search__read_file": true, "str_replace_based_edit_tool": true,
		"read_graph": false, "get_profile": false, "list_files": false, "get_file_info": false, "get_pull_request_files": false,
		"open_nodes": false, "list_categories": false, "": false,
	} {
		if got := (Rule{}).Always(tool); got != want {
			t.Errorf("%s: got %v", tool, got)
		}
	}
}

func TestPatternsOverrule(t *testing.T) {
	file := []byte(`{"path":"a.json"}`)
	for _, c := range []struct {
		rule Rule
		tool string
		want bool
	}{
		{Rule{Include: []string{"read_*"}}, "read_file", false},
		{Rule{Exclude: []string{"*"}}, "shop/list", true},
		{Rule{Exclude: []string{"*"}, Include: []string{"list"}}, "list", false},
		{Rule{Exclude: []string{"list"}, Include: []string{"*"}}, "list", true},
		{Rule{Exclude: []string{"list"}, Include: []string{"list"}}, "list", true},
	} {
		if c.rule.Always(c.tool) != c.want || (c.rule.Judge(c.tool, file) == Whole) != c.want {
			t.Errorf("%+v on %s: want %v", c.rule, c.tool, c.want)
		}
	}
	if err := (Rule{Include: []string{"a["}}).Check(); schemas.CodeOf(err) != schemas.CodeBadPattern {
		t.Errorf("a malformed pattern gave %v", err)
	}
}

const record = `{"id": 1, "site": "north gate", "state": "free", "size": "medium", "n": [1]}`

func TestSplit(t *testing.T) {
	// Angle brackets mark what must be found.
	for _, marked := range []string{
		"«[1]»", "«R\nR»", "Found one:\n«R».", "```json\n«[R]»\n```", "<a>«R»</a> and <b>«R»</b>", "[INFO] got «R» in 5 ms", "«R»\n[more]",
		"rows = [R];", "f(R)", "[R,\nR,\n", "[R, // why\n R\n]", `{"a": R, oops}`, "see [1, 2] and {x}", "x[R]", "12", "plain", "",
		"def f():\n    return R\n", "def f(): return R", "export default R\n", "a:\n  b: R\n", "--- a\n+++ b\n@@ -1 +1,2 @@\n R\n+x\n",
		"<a>\n  «R»\n  <b>«R»</b>\n</a>",
	} {
		marked = strings.ReplaceAll(marked, "R", record)
		got := ""
		for _, segment := range Split([]byte(strings.NewReplacer("«", "", "»", "").Replace(marked))) {
			if segment.Values > 0 {
				got += "«" + string(segment.Text) + "»"
			} else {
				got += string(segment.Text)
			}
		}
		if got != marked {
			t.Errorf("got %s\nwant %s", got, marked)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("Found:\n" + record + "\n" + record + " [ {")
	f.Add("\ufeff [1]\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		var joined []byte
		for _, segment := range Split([]byte(text)) {
			joined = append(joined, segment.Text...)
			if segment.Values == 1 && !json.Valid(segment.Text) {
				t.Fatalf("%q is not JSON", segment.Text)
			}
		}
		if string(joined) != text && !bytes.Equal(joined, bytes.Trim([]byte(text), " \t\r\n\ufeff")) {
			t.Fatalf("joined: %q", joined)
		}
	})
}
