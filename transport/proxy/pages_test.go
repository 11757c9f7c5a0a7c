package proxy

import (
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/splice"
)

// readPages follows the cursors from a response, and returns the blocks of all pages but their notes.
func readPages(t *testing.T, s *session, response []byte) (blocks []*splice.Container, cursor string) {
	t.Helper()
	counter, _ := tokens.Load(tokens.Default)
	for {
		result := splice.Object(response).Object("result")
		var texts []string
		for _, item := range result.Array("content").Items {
			blocks = append(blocks, splice.Object(item.Value))
			texts = append(texts, blocks[len(blocks)-1].Text("text"))
		}
		note := texts[len(texts)-1]
		if count := counter.Count([]byte(strings.Join(texts, "\n"))); count > s.opts.MaxTokens || !strings.HasPrefix(note, "Part ") || result.Has("structuredContent") {
			t.Fatalf("a page of %d tokens: %.300s", count, response)
		}
		blocks = blocks[:len(blocks)-1]
		_, next, goesOn := strings.Cut(note, "cursor=")
		if !goesOn {
			return blocks, cursor
		}
		cursor = next
		forward, answer := s.fromClient([]byte(callOf("pith_more", `{"cursor":"`+cursor+`"}`)))
		if forward != nil {
			t.Fatal("pith_more reached the server")
		}
		response = answer
	}
}

func TestALargeResultComesInPages(t *testing.T) {
	const image = `{"type":"image","data":"AAAA"}`
	rows := records(300)
	oneABlock, _ := eachInABlock(rows)
	for name, c := range map[string]struct{ result, words, original string }{
		"in a sentence": {content("", said("Found: "+indented(rows)+"\nBye"), image), "Found: \nBye" + image, "Found: " + indented(rows) + "\nBye"},
		"one a block":   {content(structured(`{"result":`+rows+`}`), oneABlock...), "", ""},
		"structured":    {content(structured(rows), said("300 rows")), "300 rows", "300 rows" + rows},
	} {
		s := newSession(Options{MaxTokens: 1000})
		s.fromClient([]byte(call("1", "{}")))
		blocks, cursor := readPages(t, s, s.fromServer([]byte(reply("1", c.result))))
		words := ""
		var elements [][]byte
		for _, b := range blocks {
			view, _, err := pith.Open([]byte(b.Text("text")), pith.DecodeOptions{})
			if err != nil {
				t.Fatal(err)
			}
			for _, item := range splice.Array(view).Items {
				elements, view = append(elements, item.Value), nil
			}
			if words += string(view); !b.Has("text") {
				words += string(b.Join())
			}
		}
		if string(splice.ArrayOf(elements...)) != rows || words != c.words {
			t.Errorf("%s: %d records and the words %q", name, len(elements), words)
		}
		if s.savings.Paged != 1 || s.savings.Shown < 2*s.opts.MaxTokens {
			t.Errorf("%s: the savings leave out later pages: %s", name, s.savings)
		}
		if c.original == "" {
			continue
		}
		_, answer := s.fromClient([]byte(callOf("pith_more", `{"original":true,"cursor":"`+cursor+`"}`)))
		blocks, _ = readPages(t, s, answer)
		original := ""
		for _, b := range blocks {
			original += b.Text("text")
		}
		if original != c.original {
			t.Errorf("%s: the original is %.200q", name, original)
		}
	}
}

func TestAnUnknownCursorGoesOnOnlyToAServerThatPages(t *testing.T) {
	s, line := newSession(Options{}), []byte(callOf("pith_more", `{"cursor":"1-2"}`))
	if forward, answer := s.fromClient(line); forward != nil || !strings.Contains(string(answer), "repeat the call") {
		t.Errorf("got %s", answer)
	}
	list(s, `{}`, `{"name":"pith_more"}`)
	if forward, answer := s.fromClient(line); forward == nil {
		t.Errorf("got %s", answer)
	}
}

func TestPagesAreNotTurnedOffByChance(t *testing.T) {
	const forUser = `{"type":"text","text":"hi","annotations":{"audience":["user"]}}`
	rows := indented(records(300))
	for arguments, text := range map[string]string{
		`{}`:                  strings.Replace(rows, "item7", "Invoice #42 123456789012 paid", 1),
		`{"query":"Node.js"}`: rows,
	} {
		s := newSession(Options{MaxTokens: 1000})
		s.fromClient([]byte(call("1", arguments)))
		response := s.fromServer([]byte(reply("1", content("", said(text), forUser))))
		if !strings.Contains(string(response), forUser) {
			t.Errorf("%s: the first page lacks the user's block", arguments)
		}
		blocks, _ := readPages(t, s, response)
		joined := ""
		for _, b := range blocks {
			if !b.Has("annotations") {
				joined += b.Text("text")
			}
		}
		if isVerbatim := joined == text; isVerbatim != (arguments != "{}") {
			t.Errorf("%s: got %.200s", arguments, joined)
		}
	}
}

func TestAListOfRecordsRepeatsUnderAnyKey(t *testing.T) {
	for list, isRepeat := range map[string]bool{`[{"name":"Ana"},{"name":"Bo"}]`: true, `[4,2]`: false} {
		response := reply("1", content(structured(`{"entities":`+list+`}`), said(list)))
		got := string(testSession(false, call("1", "{}")).fromServer([]byte(response)))
		if strings.Contains(got, "structuredContent") == isRepeat {
			t.Errorf("%s: got %s", list, got)
		}
	}
}

func TestAKeyThatSaysSomethingIsNoWrapper(t *testing.T) {
	response := reply("1", content(structured(`{"deleted_rows":42}`), said("42")))
	if got := testSession(false, call("1", "{}")).fromServer([]byte(response)); string(got) != response {
		t.Errorf("got %s", got)
	}
}
