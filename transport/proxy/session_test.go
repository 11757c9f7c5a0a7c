package proxy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/internal/toolresult"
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

func quoted(text string) string { return string(splice.Quote([]byte(text))) }
func said(text string) string   { return string(textBlock([]byte(text))) }

func projected(view string) string {
	turn, err := codec.Seal([]byte(view), codec.ConversationOptions{})
	if err != nil || turn.Text == nil {
		panic(fmt.Sprintf("no projection of %.80s: %v", view, err))
	}
	return string(turn.Text)
}

func content(more string, blocks ...string) string {
	return `{"content":[` + strings.Join(blocks, ",") + `]` + more + `}`
}

func structured(value string) string { return `,"structuredContent":` + value }

func call(id, arguments string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"t","arguments":` + arguments + `}}`
}

func reply(id, result string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"result":` + result + `}`
}

func testSession(keep bool, requests ...string) *session {
	s := newSession(Options{KeepStructured: keep})
	for _, request := range requests {
		s.fromClient([]byte(request))
	}
	return s
}

// eachInABlock gives the elements of an array as Python's servers do.
func eachInABlock(array string) (blocks []string, lines string) {
	for _, item := range splice.Array([]byte(array)).Items {
		blocks, lines = append(blocks, said(indented(string(item.Value)))), lines+string(item.Value)+"\n"
	}
	return blocks, lines
}

func TestResults(t *testing.T) {
	rows, same := records(40), ""
	pretty, object := indented(rows), `{"n":40,"rows":`+rows+`}`
	list, lines := eachInABlock(rows)
	inner := projected(`[` + strings.Repeat(`{"note":`+quoted("see\n"+indented(records(1))+"\nthere")+`},`, 9) + `0]`)
	for name, c := range map[string]struct {
		keep         bool
		result, want string
	}{
		"pretty":       {false, content("", said(pretty)), content("", said(projected(rows)))},
		"two blocks":   {false, content("", said("Found:"), said(rows)), content("", said("Found:"), said(projected(rows)))},
		"error":        {false, content(`,"isError":true`, said(rows)), content(`,"isError":true`, said(projected(rows)))},
		"small":        {false, content("", said(`{ "a": 1 }`)), content("", said(`{"a":1}`))},
		"legend costs": {false, content("", said(records(1))), same},
		"prose":        {false, content("", said("see "+rows+". Bye")), content("", said("see "+projected(rows)+". Bye"))},
		"fenced":       {false, content("", said("```json\n"+pretty+"\n```")), content("", said("```json\n"+projected(rows)+"\n```"))},
		"code":         {false, content("", said("rows = "+pretty+";")), same},
		"one a block":  {false, content("", list...), content("", said(projected(lines)))},
		"two small":    {false, content("", said(`{ "a": 1 }`), said(`[ 2 ]`)), content("", said(`{"a":1}`), said(`[2]`))},
		"projection":   {false, content("", said(inner)), same},
		"cut short":    {false, content("", said(pretty[:len(pretty)-1])), same},
		"surrogate":    {false, content("", strings.Replace(said(rows), "item1", `\ud800`, 1)), same},
		"not text":     {false, content("", `{"type":"later","text":`+quoted(rows)+`}`), same},
		"for the user": {false, content("", `{"type":"text","annotations":{"audience":["user"]},"text":`+quoted(rows)+`}`), same},
		"unfinished":   {false, content(`,"resultType":"input_required"`, said(rows)), same},
		"no object":    {false, rows, same},
		"embedded UI":  {false, content(structured(object), said(object), `{"type":"resource","resource":{"uri":"ui://map"}}`), same},

		"repeated":       {false, content(structured(`{"rows":`+rows+`,"n":40}`), said(object)), content("", said(projected(object)))},
		"repeated small": {false, content(structured(`{"a":1}`), said(`{"a":1}`)), content("", said(`{"a":1}`))},
		"wrapped":        {false, content(structured(`{"result":`+rows+`}`), said(pretty)), content("", said(projected(rows)))},
		"wrapped string": {false, content(structured(`{"result":`+quoted(rows)+`}`), said(rows)), content("", said(projected(rows)))},
		"wrapped list":   {false, content(structured(`{"result":`+rows+`}`), list...), content("", said(projected(lines)))},
		"kept":           {true, content(structured(object), said(object)), content(structured(object), said(projected(object)))},
		"says another":   {false, content(structured(`{"next":7}`), said(rows)), content(structured(`{"next":7}`), said(projected(rows)))},
		"last digit differs": {false, content(structured(strings.Replace(object, "099300", "099301", 1)), said(object)),
			content(structured(strings.Replace(object, "099300", "099301", 1)), said(projected(object)))},
		"summary":    {false, content(structured(object), said("40 rows")), same},
		"no content": {false, `{"structuredContent":` + object + `}`, content("", said(projected(object)))},
		"kept alone": {true, content(structured(object)), same},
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
	result := `{"content":[` + said(records(40)) + `]}`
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
	if len(s.pending) != 0 || s.savings.Projected != 3 || s.savings.Shown >= s.savings.Sent {
		t.Errorf("pending %v, %s", s.pending, s.savings)
	}
}

// FuzzRewrite checks with encoding/json that a line loses nothing.
func FuzzRewrite(f *testing.F) {
	rows := indented(records(8))
	f.Add(reply("1", `{"content":[`+said(rows)+`],"structuredContent":{"r":`+records(8)+`},"x":1e999}`))
	f.Add(reply("1", `{"content":[`+said("hi")+`],"structuredContent":{"r":`+records(12)+`}}`))
	f.Add("[" + reply("1", `{"content":[`+said(rows)+`]}`) + " , " + reply("2", `{"tools":[{"outputSchema":{},"a":1}]}`) + "]\n")
	f.Add("[" + call("1", `{"a":["$a.b"]}`) + "," + call("2", "null") + "]")
	f.Add(reply("1", `{"content":[{"type":"image","data":"AA=="},{"type":"text","text":`+quoted(rows)+`,"annotations":{"priority":1}}]}`))
	f.Add(reply("1", `{"content":[`+said(records(1))+`]}`))
	f.Add("log line\n")
	f.Fuzz(func(t *testing.T, line string) {
		s := testSession(false)
		s.guard.noteShown([]byte(projected(records(40))), schemas.Limits{})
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
	switch {
	case bytes.Equal(before, after):
	case after == nil && (name == "structuredContent" || name == "outputSchema"):
	case json.Unmarshal(before, &oldMembers) == nil && json.Unmarshal(after, &newMembers) == nil:
		for name, value := range oldMembers {
			checkKept(t, name, value, newMembers[name])
		}
	case name == "content" && json.Unmarshal(before, &oldItems) == nil && json.Unmarshal(after, &newItems) == nil:
		if was, is := allSaid(oldItems), allSaid(newItems); len(oldItems) > 0 && was != is {
			t.Fatalf("%q became %q", was, is)
		}
		if was, is := allButText(oldItems), allButText(newItems); len(oldItems) > 0 && !slices.Equal(was, is) {
			t.Fatalf("the blocks %q became %q", was, is)
		}
		if was, is := tokensOf(t, oldItems), tokensOf(t, newItems); len(oldItems) > 0 && is > was {
			t.Fatalf("%d tokens became %d: %s", was, is, after)
		}
	case json.Unmarshal(before, &oldItems) == nil && json.Unmarshal(after, &newItems) == nil && len(newItems) >= len(oldItems):
		for i, value := range oldItems {
			checkKept(t, "", value, newItems[i])
		}
	default:
		t.Fatalf("%s: %s became %s", name, before, after)
	}
}

// allButText returns each block less its text. Neighbours that are then alike count once, since records are joined.
func allButText(blocks []json.RawMessage) (rest []string) {
	for _, raw := range blocks {
		if members := splice.Object(raw); members.Text("type") == "text" && members.Has("text") {
			members.Set("text", []byte(`""`))
			if frame := string(members.Join()); len(rest) == 0 || rest[len(rest)-1] != frame {
				rest = append(rest, frame)
			}
		} else {
			rest = append(rest, string(raw))
		}
	}
	return rest
}

func tokensOf(t *testing.T, blocks []json.RawMessage) (count int) {
	counter, err := tokens.Load(tokens.Default)
	if err != nil {
		t.Fatal(err)
	}
	for _, raw := range blocks {
		count += counter.Count(splice.Unquote(splice.Object(raw).Get("text")))
	}
	return count
}

// allSaid joins the texts of blocks, replayed and minified, without their line ends.
func allSaid(blocks []json.RawMessage) (all string) {
	for _, raw := range blocks {
		text := splice.Unquote(splice.Object(raw).Get("text"))
		if view, err := pith.NewConversationReader(pith.DecodeOptions{}).Read(text); err == nil {
			text = view
		}
		for _, segment := range toolresult.Split(text) {
			all += strings.ReplaceAll(string(segment.Minified(schemas.Limits{})), "\n", "")
		}
	}
	return all
}
