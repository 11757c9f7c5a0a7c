package proxy

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/pith/pith/internal/splice"
)

// afterAResult returns a session that has shown the one handle $a, in the text that it also returns.
func afterAResult(t *testing.T, view string) (*session, string) {
	t.Helper()
	s := testSession(false, call("1", "{}"))
	result := splice.Object(s.fromServer([]byte(reply("1", content("", said(view)))))).Object("result")
	text := splice.Object(result.Array("content").Items[0].Value).Text("text")
	if !strings.Contains(text, "$a") || strings.Contains(text, "$b") {
		t.Fatalf("the text has other handles:\n%s", text)
	}
	return s, text
}

func TestShownHandlesAreRefusedOnce(t *testing.T) {
	if _, answer := testSession(false).fromClient([]byte(call("1", `{"x":"$a"}`))); answer != nil {
		t.Fatalf("a handle that was never shown got %s", answer)
	}
	for arguments, refused := range map[string]bool{
		`{"x":"$a"}`: true, `{"x":"\u0024a"}`: true, `{"x":"$a/b.c"}`: true, `{"x":"$a14"}`: true, `{"x":"$a\"two words\""}`: true,
		`{"x":"$a/$a"}`: true, `{"x":"$a/$b"}`: true, `{"x":[1,{"y":["$a"]}]}`: true, `{"x":"$aα"}`: true,
		`{"x":"$b"}`: false, `{"x":"$aa"}`: false, `{"x":"$HOME"}`: false, `{"x":"$A"}`: false, `{"x":"$aB"}`: false, `{"x":"$"}`: false,
		`{"x":"$a + 1"}`: false, `{"x":"echo $a"}`: false, `{"x":"$a=1"}`: false, `{"$a":1}`: false, `{"x":"$1"}`: false,
		`{"x":"$a++"}`: false, `{"x":"$a--"}`: false, `{"x":"$a->b"}`: false, `{"x":"$a;"}`: false, `{"x":"$a*2"}`: false,
		`{"x":"$` + strings.Repeat("z", 99) + `"}`: false,
	} {
		s, _ := afterAResult(t, records(40))
		line := call("18446744073709551617", arguments) + "\n"
		forward, answer := s.fromClient([]byte(line))
		if refused {
			if forward != nil || !json.Valid(answer) || !bytes.Contains(answer, []byte(`"id":18446744073709551617,`)) ||
				!bytes.Contains(answer, []byte(`"isError":true`)) || !bytes.Contains(answer, []byte("in full")) || !bytes.Contains(answer, []byte("same call again")) {
				t.Errorf("%s was not refused: %s", arguments, answer)
			}
			forward, answer = s.fromClient([]byte(line))
		}
		if string(forward) != line || answer != nil {
			t.Errorf("%s was not forwarded as it is: %s", arguments, answer)
		}
	}
}

func TestAReferenceThatReadsLikeCodeIsRefusedIfATextHadIt(t *testing.T) {
	s, text := afterAResult(t, strings.Replace(records(40), "path/α", "path/1+2", 1))
	if _, answer := s.fromClient([]byte(call("2", `{"x":"$a/1+2"}`))); answer == nil {
		t.Errorf("forwarded after\n%s", text)
	}
}

func TestRefusalsInABatch(t *testing.T) {
	s, _ := afterAResult(t, records(40))
	good := call("5", "{}")
	forward, answer := s.fromClient([]byte("[" + call("6", `{"x":"$a"}`) + "," + good + "]\n"))
	if string(forward) != "["+good+"]\n" || len(splice.Array(answer).Items) != 1 {
		t.Errorf("a batch gave %s and %s", forward, answer)
	}
	if forward, _ = s.fromClient([]byte("[" + call("7", `{"y":"$a"}`) + "]\n")); forward != nil {
		t.Errorf("an empty batch was forwarded: %s", forward)
	}
}

func TestACallThatHoldsAProjectionIsNotForwarded(t *testing.T) {
	s, text := afterAResult(t, records(40))
	for content, refusals := range map[string]int{
		text: 3,
		"// notes\n" + strings.Replace(text, "item7", "edited", 1): 3,
		projected(records(41)):                     1,
		"pith1 " + strings.Repeat("0f", 16) + " 2": 1,
		"pith2 is a version, see #2 1234":          0,
	} {
		for try := range 3 {
			forward, answer := s.fromClient([]byte(callOf("write_file", `{"path":"a.json","content":`+quoted(content)+`}`)))
			if refused := forward == nil && bytes.Contains(answer, []byte("projection-in-call")); refused != (try < refusals) {
				t.Errorf("try %d of %.40q got %s", try+1, content, answer)
			}
		}
	}
}
