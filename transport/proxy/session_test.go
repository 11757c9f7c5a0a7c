package proxy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// records is an array whose projection has the one handle $a, and pays from about ten records on.
func records(n int) string {
	var rows []string
	for i := range n {
		rows = append(rows, fmt.Sprintf(`{"id":900719925474099%d,"name":"item%d","price":1.50,"links":["https://example.com/some/long/path/%c"],"open":true}`, 300+i, i, 0x3b1+i))
	}
	return "[" + strings.Join(rows, ",") + "]"
}

func indented(view string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(view), "", "  ")
	return out.String()
}

func quoted(text string) string { return string(quote([]byte(text))) }
func block(text string) string  { return string(textBlock([]byte(text))) }

func projected(view string) string {
	projection, err := codec.Encode([]byte(view), codec.Options{})
	if err != nil {
		panic(err)
	}
	return string(projection)
}

func call(id, arguments string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"t","arguments":` + arguments + `}}`
}

func reply(id, result string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"result":` + result + `}`
}

func testSession(keep bool, requests ...string) *session {
	s := newSession(Options{Tokenizer: tokens.Default, KeepStructured: keep})
	for _, request := range requests {
		s.fromClient([]byte(request))
	}
	return s
}

func TestResults(t *testing.T) {
	rows, same := records(40), ""
	pretty, object := indented(rows), `{"n":40,"rows":`+rows+`}`
	content := func(more string, blocks ...string) string {
		return `{"content":[` + strings.Join(blocks, ",") + `]` + more + `}`
	}
	structured := func(value string) string { return `,"structuredContent":` + value }
	for name, c := range map[string]struct {
		keep         bool
		result, want string
	}{
		"pretty":       {false, content("", block(pretty)), content("", block(projected(pretty)))},
		"two blocks":   {false, content("", block("Found:"), block(rows)), content("", block("Found:"), block(projected(rows)))},
		"error":        {false, content(`,"isError":true`, block(rows)), content(`,"isError":true`, block(projected(rows)))},
		"small":        {false, content(structured(`{"a":1}`), block(`{"a": 1}`)), same},
		"legend costs": {false, content("", block(records(3))), same},
		"prose":        {false, content("", block("see "+rows)), same},
		"cut short":    {false, content("", block(rows[:len(rows)-1])), same},
		"surrogate":    {false, content("", strings.Replace(block(rows), "item1", `\ud800`, 1)), same},
		"not text":     {false, content("", `{"type":"later","text":`+quoted(rows)+`}`), same},
		"for the user": {false, content("", `{"type":"text","annotations":{"audience":["user"]},"text":`+quoted(rows)+`}`), same},
		"unfinished":   {false, content(`,"resultType":"input_required"`, block(rows)), same},
		"no object":    {false, rows, same},

		"repeated":       {false, content(structured(`{"rows":`+rows+`,"n":40}`), block(object)), content("", block(projected(object)))},
		"wrapped":        {false, content(structured(`{"result":`+rows+`}`), block(pretty)), content("", block(projected(pretty)))},
		"wrapped string": {false, content(structured(`{"result":`+quoted(rows)+`}`), block(rows)), content("", block(projected(rows)))},
		"kept":           {true, content(structured(object), block(object)), content(structured(object), block(projected(object)))},
		"says another":   {false, content(structured(`{"next":7}`), block(rows)), content(structured(`{"next":7}`), block(projected(rows)))},
		"last digit differs": {false, content(structured(strings.Replace(object, "099300", "099301", 1)), block(object)),
			content("", block(projected(object)), block(projected(strings.Replace(object, "099300", "099301", 1))))},
		"summary":    {false, content(structured(object), block("40 rows")), content("", block("40 rows"), block(projected(object)))},
		"no content": {false, `{"structuredContent":` + object + `}`, content("", block(projected(object)))},
		"kept alone": {true, content(structured(object)), same},
		// The projection beats the indented text, but not the member that some clients show instead.
		"beats only one": {false, content(structured(records(3)), block(indented(records(3)))), same},
		"beats the text": {false, content("", block(indented(records(3)))), content("", block(projected(indented(records(3)))))},
	} {
		if c.want == same {
			c.want = c.result
		}
		got := testSession(c.keep, call("1", "{}")).fromServer([]byte(reply("1", c.result)))
		if want := reply("1", c.want); string(got) != want {
			t.Errorf("%s:\n got %.700s\nwant %.700s", name, got, want)
		}
	}
}

func TestOnlyTheTextChanges(t *testing.T) {
	const frame = ` { "x" : 1e400 ,"result": {"structuredContent":%s , "_meta":{"n":18446744073709551617,"s":"\u00e9\/"} ,` +
		`"c\u006fntent":[ {"text": %s, "type":"text","z":-0.0} ,{"type":"image"}]}, "id":9007199254740993 }` + "\r\n"
	rows := records(40)
	want := strings.Replace(fmt.Sprintf(frame, "", quoted(projected(rows))), `"structuredContent": ,`, "", 1)
	s := testSession(false, call("9007199254740993", "{}"))
	if got := s.fromServer(fmt.Appendf(nil, frame, rows, quoted(rows))); string(got) != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestOnlyAnswersToCallsChange(t *testing.T) {
	result := `{"content":[` + block(records(40)) + `]}`
	s := testSession(false, call("9007199254740993", "{}"), call(`"\u0061"`, "{}"), call("2.0", "{}"), call("3", "{}"),
		`{"id":4,"method":"prompts/get"}`, `{"method":"notifications/cancelled","params":{"requestId":3}}`)
	for _, c := range []struct {
		line    string
		changes bool
	}{
		{reply("9007199254740992", result), false},
		{reply(`"2"`, result), false},
		{reply("3", result), false},
		{reply("4", result), false},
		{`{"id":2,"method":"sampling/createMessage","result":` + result + `}`, false},
		{reply("2", result) + "x", false},
		{"starting up\xff\n", false},
		{"[ ]\n", false},
		{reply("2", result), true},
		{reply("2", result), false},
		{"[1, " + reply(`"a"`, result) + " ]\n", true},
		{reply("9007199254740993", result), true},
	} {
		if got := s.fromServer([]byte(c.line)); (string(got) != c.line) != c.changes {
			t.Errorf("%.60s gave %.100s", c.line, got)
		}
	}
	if len(s.pending) != 0 || s.savings.Projected != 3 || s.savings.After >= s.savings.Before {
		t.Errorf("pending %v, %s", s.pending, s.savings)
	}
}

func TestOutputSchemasGoUnlessKept(t *testing.T) {
	list := reply("1", `{"tools":[{"outputSchema":{},"name":"a"}, {"name":"b","inputSchema":{"outputSchema":1},"outputSchema":{}},7],"nextCursor":"c"}`)
	for keep, want := range map[bool]string{
		true:  list,
		false: reply("1", `{"tools":[{"name":"a"}, {"name":"b","inputSchema":{"outputSchema":1}},7],"nextCursor":"c"}`),
	} {
		if got := testSession(keep, `{"id":1,"method":"tools/list"}`).fromServer([]byte(list)); string(got) != want {
			t.Errorf("keep=%v gave %s", keep, got)
		}
	}
}

func TestShownHandlesAreRefused(t *testing.T) {
	s := testSession(false)
	if _, answer := s.fromClient([]byte(call("1", `{"x":"$a"}`))); answer != nil {
		t.Fatalf("a handle that was never shown got %s", answer)
	}
	s.fromServer([]byte(reply("1", `{"content":[`+block(records(40))+`]}`)))
	for arguments, refused := range map[string]bool{
		`{"x":"$a"}`: true, `{"x":"\u0024a"}`: true, `{"x":"$a/b.c"}`: true, `{"x":"$a14"}`: true, `{"x":"$a\"two words\""}`: true,
		`{"x":"$a/$b"}`: true, `{"x":[1,{"y":["$a"]}]}`: true,
		`{"x":"$b"}`: false, `{"x":"$aa"}`: false, `{"x":"$HOME"}`: false, `{"x":"$A"}`: false, `{"x":"$aB"}`: false, `{"x":"$"}`: false,
		`{"x":"$a + 1"}`: false, `{"x":"echo $a"}`: false, `{"x":"$a=1"}`: false, `{"$a":1}`: false, `{"x":"$1"}`: false,
		`{"x":"$` + strings.Repeat("z", 99) + `"}`: false,
	} {
		line := call("18446744073709551617", arguments) + "\n"
		forward, answer := s.fromClient([]byte(line))
		if !refused && (string(forward) != line || answer != nil) {
			t.Errorf("%s was not forwarded: %s", arguments, answer)
		}
		if refused && (forward != nil || !json.Valid(answer) || !bytes.Contains(answer, []byte(`"id":18446744073709551617,`)) ||
			!bytes.Contains(answer, []byte(`"isError":true`)) || !bytes.Contains(answer, []byte("in full"))) {
			t.Errorf("%s was not refused: %s", arguments, answer)
		}
	}

	good, bad := call("5", "{}"), call("6", `{"x":"$a"}`)
	forward, answer := s.fromClient([]byte("[" + bad + "," + good + "]\n"))
	if string(forward) != "["+good+"]\n" || len(cut(answer, '[').items) != 1 {
		t.Errorf("a batch gave %s and %s", forward, answer)
	}
	if forward, _ = s.fromClient([]byte("[" + bad + "]\n")); forward != nil {
		t.Errorf("an empty batch was forwarded: %s", forward)
	}
}

// FuzzShown holds the count of handles to the decoder's.
func FuzzShown(f *testing.F) {
	f.Add("a line of some length\n$b \"x\"\nand\nmore\nlines", "another [long string")
	f.Fuzz(func(t *testing.T, a, b string) {
		view := fmt.Sprintf(`[%[1]s,%[1]s,%[1]s,[%[2]s,%[1]s],[%[2]s,%[1]s],[%[2]s,%[1]s],%[2]s]`, quoted(a), quoted(b))
		text := []byte(projected(view))
		_, header, _ := replay.Decode(text, replay.Options{})
		handles, err := replay.HandlesOf(text, replay.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, handle := range []string{"$a", "$b", "$c", "$d", "$e"} {
			_, err := replay.Resolve(text, handle, replay.Options{Digest: header.Digest.String(), Revision: new("")})
			if handles.Refers(handle) == (schemas.CodeOf(err) == schemas.CodeUnknownHandle) {
				t.Fatalf("%s: %v in\n%s", handle, err, text)
			}
		}
	})
}

// FuzzRewrite checks with encoding/json that a line loses nothing.
func FuzzRewrite(f *testing.F) {
	rows := indented(records(8))
	f.Add(reply("1", `{"content":[`+block(rows)+`],"structuredContent":{"r":`+records(8)+`},"x":1e999}`))
	f.Add(reply("1", `{"content":[`+block("hi")+`],"structuredContent":{"r":`+records(12)+`}}`))
	f.Add("[" + reply("1", `{"content":[`+block(rows)+`]}`) + " , " + reply("2", `{"tools":[{"outputSchema":{},"a":1}]}`) + "]\n")
	f.Add("[" + call("1", `{"a":["$a.b"]}`) + "," + call("2", "null") + "]")
	f.Add("log line\n")
	f.Fuzz(func(t *testing.T, line string) {
		for _, c := range []container{cut([]byte(line), '{'), cut([]byte(line), '[')} {
			if c.open != nil && string(c.join()) != line {
				t.Fatalf("cut and joined: %q", c.join())
			}
		}
		s := testSession(false)
		s.shown, _ = replay.HandlesOf([]byte(projected(records(40))), replay.Options{})
		forward, answer := s.fromClient([]byte(line))
		if answer == nil && string(forward) != line || answer != nil && (!json.Valid(answer) || forward != nil && !json.Valid(forward)) {
			t.Fatalf("from the client: %q and %q", forward, answer)
		}

		got := testSession(false, call("1", "{}"), `{"id":2,"method":"tools/list"}`).fromServer([]byte(line))
		if string(got) == line {
			return
		}
		if !json.Valid([]byte(line)) || !json.Valid(got) || bytes.Count(got, []byte("\n")) > strings.Count(line, "\n") {
			t.Fatalf("from the server: %q", got)
		}
		checkKept(t, "", []byte(line), got)
	})
}

// checkKept fails unless after differs from before only as the proxy may make it.
func checkKept(t *testing.T, name string, before, after json.RawMessage) {
	t.Helper()
	var oldMembers, newMembers map[string]json.RawMessage
	var oldItems, newItems []json.RawMessage
	var oldText, newText string
	switch {
	case bytes.Equal(before, after):
	case after == nil && (name == "structuredContent" || name == "outputSchema"):
	case json.Unmarshal(before, &oldMembers) == nil && json.Unmarshal(after, &newMembers) == nil:
		for name, value := range oldMembers {
			checkKept(t, name, value, newMembers[name])
		}
	case json.Unmarshal(before, &oldItems) == nil && json.Unmarshal(after, &newItems) == nil && len(newItems) >= len(oldItems):
		for i, value := range oldItems {
			checkKept(t, "", value, newItems[i])
		}
	case name == "text" && json.Unmarshal(before, &oldText) == nil && json.Unmarshal(after, &newText) == nil:
		counter, _ := tokens.Load(tokens.Default)
		view, _, err := replay.Decode([]byte(newText), replay.Options{})
		if err != nil || string(view) != oldText || counter.Count([]byte(newText)) >= counter.Count(view) {
			t.Fatalf("%q became %q: %v", oldText, newText, err)
		}
	default:
		t.Fatalf("%s: %s became %s", name, before, after)
	}
}
