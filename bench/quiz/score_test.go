package quiz

import (
	"testing"

	"github.com/pith/pith/schemas"
)

func TestMarking(t *testing.T) {
	for _, c := range []struct {
		answer       string
		right, wrong []string
	}{
		{`"a/b"`,
			[]string{`1: "a/b"`, `Q1. "a\/b"`, "- **1:** `\"a/b\"`\r\n", `**1**: a/b`, `**1: "a/b"**`, "`1: \"a/b\"`", `1) 'a/b'`, `1: “a/b”.`,
				"Here:\n```\n1:\"a/b\",\n```", "1: 0\n1: \"a/b\"", "1: \"a/b\"\n1. This one was hard."},
			[]string{`1: "$a/b"`, `1: $a`, `1: "A/b"`, `1: "a/b "`, `1: ["a/b"]`, `1: "a/b" or "c"`, `1:`, "1: \"a/b\"\n1: 0"}},
		{`120`, []string{`1: 120.0`, `1: 1.2E+2`, `1: 120.`}, []string{`1: "120"`, `1: '120'`, `1: 12`, `1: -120`, `1: 1e999999999999`}},
		{`9007199254740993`, []string{`1: 9007199254740993`}, []string{`1: 9007199254740992`}},
		{`"12"`, []string{`1: "12"`}, []string{`1: 12`, "1: `12`"}},
		{`true`, []string{`1: **true**`}, []string{`1: "true"`, `1: 1`}},
		{`null`, []string{`1: null`}, []string{`1: absent`, `1: "null"`, `1: -`}},
		{`absent`, []string{`1: absent`, `1: Absent.`}, []string{`1: null`, `1: "absent"`, `1:`}},
		{`"absent"`, []string{`1: "absent"`}, []string{`1: absent`}},
		{`""`, []string{`1: ""`}, []string{`1:`}},
		{`{"a":[1,2],"b":[]}`, []string{`1: { "b": [], "a": [1, 2] }`}, []string{`1: {"a":[2,1],"b":[]}`, `1: {a=[1 2] b=[]}`, `1: {"a":[1,2],"b":{}}`}},
	} {
		key := Key{Questions: []Question{{1, typeLookup, "?", c.answer}}}
		for misses, replies := range [][]string{c.right, c.wrong} {
			for _, reply := range replies {
				if result, err := key.Score(reply); err != nil || len(result.misses) != misses {
					t.Errorf("%q against %s: %d misses, want %d; %v", reply, c.answer, len(result.misses), misses, err)
				}
			}
		}
	}
}

func TestReport(t *testing.T) {
	key := Key{Questions: []Question{{1, typeNull, "A?", "null"}, {2, typeLength, "B?", "3"}, {3, typeLength, "C?", "4"}}}
	result, err := key.Score("1: \x1b[2J\n2: 3\n9: 4\n")
	const want = `type     right  asked   score
length       1      2   50.0%
null         0      1    0.0%
all          1      3   33.3%

Missed 1 (null): A?
  expected null
  given    �[2J

Missed 3 (length): C?
  expected 4
  given    (no answer)
`
	if got := result.Report(); err != nil || got != want {
		t.Errorf("got %s%v", got, err)
	}
}

func TestBadKeys(t *testing.T) {
	for _, file := range [][]byte{
		nil, []byte(`{}`),
		Key{2, 1, []Question{{1, typeID, "?", "1"}}}.File(),
		Key{1, 1, []Question{{2, typeID, "?", "1"}}}.File(),
		Key{1, 1, []Question{{1, "riddle", "?", "1"}}}.File(),
		Key{1, 1, []Question{{1, typeID, "?", ""}}}.File(),
	} {
		if _, err := ReadKey(file); schemas.CodeOf(err) != schemas.CodeBadQuizKey {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func FuzzScore(f *testing.F) {
	f.Add("- **1:** `{\"a\":[1e5,\"x\"]}`.\n1. '")
	key := Key{Questions: []Question{{1, typeID, "?", `"x"`}}}
	f.Fuzz(func(t *testing.T, reply string) {
		if _, err := key.Score(reply); err != nil && schemas.CodeOf(err) != schemas.CodeNoAnswers {
			t.Fatal(err)
		}
		if result, err := key.Score(reply + "\n1: \"x\""); err != nil || len(result.misses) > 0 {
			t.Fatalf("the last answer did not count: %v", err)
		}
	})
}
