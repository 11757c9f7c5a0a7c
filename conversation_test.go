package pith_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/schemas"
)

func order(id int, status string) string {
	return fmt.Sprintf(`{"order_id": "W%d", "customer": "ada_lovelace_1815", "status": %q, "currency": "EUR", "channel": "web", `+
		`"address": {"street": "Dorset", "city": "London", "country": "UK", "floor": "second"}, "gift": false, `+
		`"items": [{"sku": "mug", "colour": "blue", "count": %d}, {"sku": "jar", "colour": "red", "count": 2}]}`, id, status, id%5)
}

type fataler interface{ Fatal(...any) }

func converse(t fataler, opts pith.ConversationOptions, results ...string) (all []pith.Shown) {
	conversation, err := pith.NewConversation(opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		shown, err := conversation.Add([]byte(result))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, shown)
	}
	return all
}

func ExampleConversation() {
	conversation, _ := pith.NewConversation(pith.ConversationOptions{NoLegend: true})
	for _, result := range []string{order(11, "paid"), "Cancelled.", order(11, "cancelled")} {
		shown, _ := conversation.Add([]byte(result))
		fmt.Printf("%s\n", shown.Text)
	}
	// Output:
	// pith2 458473524449 {order_id=W11 customer=ada_lovelace_1815 status=paid currency=EUR channel=web address:{street=Dorset city=London country=UK floor=second}
	// gift=false items=[item:{sku=mug colour=blue count=1} item(jar red 2)]}
	// Cancelled.
	// #2 496229723393 {...#1 status=cancelled}
}

// results draws texts that share keys, strings and whole objects, and that imitate the notation.
func results() *rapid.Generator[[]string] {
	word := rapid.SampledFrom([]string{
		"id", "name", "items", "item", "user", "user2", "...", "...user", "a:", "true", "-", "", "two words", "#1", "7", "$a", "é",
		"https://example.com/a/long/path", "https://example.com/a/long/path/more", "https://example.com/a/long/path/more/still",
		"https://example.com/a/other", "#2 123456789012 x", "pith2 000000000000\n", "a\nb\n\"\"\"c\n", "a\n$$\n\"", "--", "(same as #1)",
	})
	return rapid.Custom(func(t *rapid.T) (texts []string) {
		var made []string
		var value func(depth int) string
		quoted := func() string { text, _ := json.Marshal(word.Draw(t, "word")); return string(text) }
		lists := make([][]string, 3)
		for i := range lists {
			for range rapid.IntRange(0, 8).Draw(t, "keys") {
				lists[i] = append(lists[i], quoted())
			}
			lists[i] = append(lists[i], `"a_rather_long_key_that_costs"`, `"another_key_of_some_length"`)
		}
		value = func(depth int) string {
			var parts []string
			switch kind := rapid.IntRange(0, 7-2*depth).Draw(t, "kind"); {
			case kind == 0 && len(made) > 0:
				return rapid.SampledFrom(made).Draw(t, "earlier")
			case kind <= 1 && depth > 0:
				return rapid.SampledFrom([]string{quoted(), quoted(), "1.50", "null", "{}"}).Draw(t, "scalar")
			case kind == 2:
				for range rapid.IntRange(0, 14/(1+3*depth)).Draw(t, "elements") {
					parts = append(parts, value(depth+1))
				}
				return "[" + strings.Join(parts, ",") + "]"
			}
			for _, key := range rapid.SampledFrom(lists).Draw(t, "list") {
				if rapid.IntRange(0, 19).Draw(t, "drop") < 19 {
					parts = append(parts, key+":"+value(depth+1))
				}
			}
			object := "{" + strings.Join(parts, ",") + "}"
			if len(object) < 2000 {
				made = append(made, object)
			}
			return object
		}
		for range rapid.IntRange(1, 8).Draw(t, "results") {
			frame := rapid.SampledFrom([]string{"%s", "%s", "Found:\n```json\n%s\n```", "<r>%s</r> #3 123456789012 ", "%s\n%[1]s", "%.0s#2 123456789012\n{}"})
			texts = append(texts, fmt.Sprintf(frame.Draw(t, "frame"), value(0)))
		}
		return texts
	})
}

func TestAnyResultsReplayAndNoLaterOneChangesAText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := results().Draw(t, "results")
		opts := pith.ConversationOptions{NoLegend: rapid.Bool().Draw(t, "no legend")}
		all, shorter := converse(t, opts, texts...), converse(t, opts, texts[:len(texts)-1]...)
		reader := pith.NewConversationReader(pith.DecodeOptions{})
		for i, shown := range all {
			if plain, err := reader.Read(shown.Text, shown.Digests...); err != nil || string(plain) != texts[i] {
				t.Fatalf("%s\ngives %s, %v\nwant  %s", shown.Text, plain, err, texts[i])
			}
			if i < len(shorter) && !bytes.Equal(shown.Text, shorter[i].Text) {
				t.Fatalf("a later result changed %s to %s", shorter[i].Text, shown.Text)
			}
		}
	})
}

func TestABrokenChainIsRefusedByName(t *testing.T) {
	bound := pith.ConversationOptions{Binding: schemas.Binding{Revision: "monday"}}
	ours := converse(t, bound, order(1, "paid"), order(2, "paid"), order(3, "held"))
	theirs := converse(t, bound, order(4, "paid"), order(5, "paid"))
	altered := pith.Shown{Text: bytes.Replace(ours[0].Text, []byte("London"), []byte("Londom"), 1)}
	misnamed := pith.Shown{Text: ours[0].Text, Digests: ours[1].Digests}
	for code, texts := range map[schemas.Code][]pith.Shown{
		schemas.CodeMissingText:    {ours[0], ours[2]},
		schemas.CodeTextOrder:      {ours[0], ours[1], ours[0]},
		schemas.CodeForeignText:    {ours[0], theirs[1]},
		schemas.CodeDigestMismatch: {altered},
		schemas.CodeWrongDigest:    {misnamed},
		schemas.CodeWrongRevision:  converse(t, pith.ConversationOptions{}, order(1, "paid")),
	} {
		reader := pith.NewConversationReader(pith.DecodeOptions{Revision: new("monday")})
		var err error
		for _, shown := range texts {
			_, err = reader.Read(shown.Text, shown.Digests...)
		}
		if schemas.CodeOf(err) != code {
			t.Errorf("got %v, want %s", err, code)
		}
	}
}

func TestAConversationHasTheLimitsOfAView(t *testing.T) {
	limits := schemas.Limits{ViewBytes: 500}
	all := converse(t, pith.ConversationOptions{Limits: limits}, order(1, "paid"), order(2, "paid"))
	if all[0].Skipped != nil || schemas.CodeOf(all[1].Skipped) != schemas.CodeViewTooLarge || string(all[1].Text) != order(2, "paid") {
		t.Errorf("got %v and %v: %s", all[0].Skipped, all[1].Skipped, all[1].Text)
	}
	reader := pith.NewConversationReader(pith.DecodeOptions{Limits: limits})
	var err error
	for _, shown := range converse(t, pith.ConversationOptions{}, order(1, "paid"), order(2, "paid")) {
		_, err = reader.Read(shown.Text)
	}
	if schemas.CodeOf(err) != schemas.CodeViewTooLarge {
		t.Errorf("the reader gives %v", err)
	}
}

// chat is a request in which each result answers a call with the given arguments.
func chat(arguments string, results ...string) []byte {
	var messages []string
	for i, result := range results {
		quoted, _ := json.Marshal([]string{arguments, result})
		var both []json.RawMessage
		_ = json.Unmarshal(quoted, &both)
		messages = append(messages, fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":"c%d","function":{"name":"get","arguments":%s}}]},`+
			`{"role":"tool", "tool_call_id":"c%[1]d","content":%[3]s}`, i, both[0], both[1]))
	}
	return []byte(`{"seed": 9007199254740993, "messages":[` + strings.Join(messages, ",") + `]}`)
}

func textsOf(messages pith.Messages, of func(pith.ToolResult) []byte) (texts []string) {
	for _, result := range messages.Results {
		texts = append(texts, string(of(result)))
	}
	return texts
}

func TestMessagesPassTheirOwnOutputAndGiveTheResultsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := results().Draw(t, "results")
		once, err := pith.EncodeMessages(chat("{}", texts...), pith.MessagesOptions{})
		if err != nil || !bytes.HasPrefix(once.Request, []byte(`{"seed": 9007199254740993, `)) {
			t.Fatalf("%v: %s", err, once.Request)
		}
		if twice, err := pith.EncodeMessages(once.Request, pith.MessagesOptions{}); err != nil || !bytes.Equal(twice.Request, once.Request) {
			t.Fatalf("%v: a second pass gives\n%s\nafter\n%s", err, twice.Request, once.Request)
		}
		shown := textsOf(once, func(r pith.ToolResult) []byte { return r.Text })
		mixed, err := pith.EncodeMessages(chat("{}", append(shown[:len(shown)-1:len(shown)-1], texts[len(texts)-1])...), pith.MessagesOptions{})
		if err != nil || !slices.Equal(textsOf(mixed, func(r pith.ToolResult) []byte { return r.Text }), shown) {
			t.Fatalf("%v: with the last result new, it gives %s", err, mixed.Request)
		}
		back, err := pith.DecodeMessages(once.Request, pith.MessagesOptions{})
		if got := textsOf(back, func(r pith.ToolResult) []byte { return r.Plain }); err != nil || !slices.Equal(got, texts) {
			t.Fatalf("%v: got %q", err, got)
		}
	})
}

func TestAFilesTextStaysUnlessItsToolIsIncluded(t *testing.T) {
	sealed := string(converse(t, pith.ConversationOptions{}, order(1, "paid"))[0].Text)
	request := chat(`{"path":"app/order.json"}`, order(1, "paid"), sealed)
	for _, rewrite := range []func([]byte, pith.MessagesOptions) (pith.Messages, error){pith.EncodeMessages, pith.DecodeMessages} {
		if got, err := rewrite(request, pith.MessagesOptions{}); err != nil || !bytes.Equal(got.Request, request) {
			t.Errorf("%v: %s", err, got.Request)
		}
	}
	if got, err := pith.EncodeMessages(request, pith.MessagesOptions{Include: []string{"g*"}}); err != nil || string(got.Results[0].Text) != sealed {
		t.Errorf("%v: %s", err, got.Request)
	}
}

func FuzzConversationReader(f *testing.F) {
	texts := converse(f, pith.ConversationOptions{}, order(1, "paid"), order(2, "held"), order(1, "paid"), "#9 123456789012 x")
	for i, shown := range texts {
		f.Add(uint8(i), shown.Text)
	}
	f.Fuzz(func(t *testing.T, after uint8, text []byte) {
		reader, read := pith.NewConversationReader(pith.DecodeOptions{Limits: schemas.Limits{ViewBytes: 1 << 20}}), int(after)%len(texts)
		for _, shown := range texts[:read] {
			_, _ = reader.Read(shown.Text)
		}
		if _, err := reader.Read(text); err == nil {
			return
		} else if schemas.CodeOf(err) == "" {
			t.Fatalf("no code: %v", err)
		}
		if plain, err := reader.Read(texts[read].Text); err != nil || !bytes.Equal(plain, texts[read].Plain) {
			t.Fatalf("a refusal spoilt the conversation: %v", err)
		}
	})
}

func TestResultsThatCannotBeJudged(t *testing.T) {
	output := `[{"type":"function_call_output","call_id":"c","output":"{ \"a\": 1 }"}]`
	if m, err := pith.EncodeMessages([]byte(output), pith.MessagesOptions{}); err != nil || string(m.Request) != output {
		t.Errorf("the result of an unknown call became %s, %v", m.Request, err)
	}
	for _, other := range []string{`[{"role":"tool","content":[{"type":"tool-result"}]}]`, `[{"role":"user","parts":[{"functionResponse":{}}]}]`} {
		if _, err := pith.EncodeMessages([]byte(other), pith.MessagesOptions{}); schemas.CodeOf(err) != schemas.CodeNotMessages {
			t.Errorf("%s: %v", other, err)
		}
	}
}
