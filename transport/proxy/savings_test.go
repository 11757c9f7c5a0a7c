package proxy

import (
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
)

// costs passes one text through, and counts what the savings should say of it.
func costs(s *session, text []byte) (sent, minified, shown int) {
	counter, _ := tokens.Load(tokens.Default)
	s.fromClient([]byte(call("1", "{}")))
	result := splice.Object(s.fromServer([]byte(reply("1", content("", said(string(text))))))).Object("result")
	view, err := codec.Minify(text, schemas.Limits{})
	if err != nil {
		view = text
	}
	return counter.Count(text), counter.Count(view), counter.Count([]byte(splice.Object(result.Array("content").Items[0].Value).Text("text")))
}

func TestSavingsAreWhatTheClientGot(t *testing.T) {
	s, want := newSession(Options{}), Savings{Results: 3, Projected: 1}
	for _, text := range []string{indented(records(40)), indented(records(1)), "no rows"} {
		sent, minified, shown := costs(s, []byte(text))
		want.add(Savings{Sent: sent, Minified: minified, Shown: shown})
	}
	if s.savings != want || want.Shown >= want.Minified || want.Minified >= want.Sent {
		t.Errorf("got %s\nwant %s", s.savings, want)
	}
	const wording = "projected 1 of 2 tool results: 50 tokens, which is 25.0% of the 200 that the server sent and 50.0% of 100 as minified JSON; paged: 1"
	if got := (Savings{Results: 2, Projected: 1, Paged: 1, Sent: 200, Minified: 100, Shown: 50}).String(); got != wording {
		t.Errorf("got %s", got)
	}
}

func TestRecordedResultsCostNoMoreThanMinifiedJSON(t *testing.T) {
	for set, most := range map[string]float64{"airline": 0.90, "retail": 0.97, "github": 0.51} {
		s, allMinified, allShown := newSession(Options{}), 0, 0
		for _, file := range corpus.Files(t, "conversations") {
			if !strings.HasPrefix(file.Name, "conversations/"+set) {
				continue
			}
			for line := range strings.Lines(string(file.Data)) {
				_, minified, shown := costs(s, splice.Unquote([]byte(strings.TrimSpace(line))))
				if allMinified, allShown = allMinified+minified, allShown+shown; shown > minified {
					t.Errorf("%s: %d tokens for %d minified", file.Name, shown, minified)
				}
			}
		}
		ratio := float64(allShown) / float64(allMinified)
		if t.Logf("%s: %.3f of minified JSON", set, ratio); !(ratio <= most) {
			t.Errorf("%s is over %.2f", set, most)
		}
	}
}
