package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/bench/internal/measure"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/schemas"
)

func converse(tb testing.TB, results [][]byte) (all []pith.Shown) {
	tb.Helper()
	conversation, err := pith.NewConversation(pith.ConversationOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	for _, result := range results {
		shown, err := conversation.Add(result)
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, shown)
	}
	return all
}

func TestConversationTargets(t *testing.T) {
	for set, target := range map[string]struct{ together, alone float64 }{
		"airline": {0.74, 0.90}, "retail": {0.70, 0.97}, "github": {0.32, 0.51},
	} {
		for _, tokenizer := range []string{o200k, cl100k} {
			counter, err := tokens.Load(tokenizer)
			if err != nil {
				t.Fatal(err)
			}
			var plain, together, alone float64
			for i, results := range corpus.Conversations(t, set) {
				saved := 0
				for _, shown := range converse(t, results) {
					minified, text := counter.Count(shown.Plain), counter.Count(shown.Text)
					_, cheapest, notJSON := pith.Cheapest(shown.Plain, counter, schemas.Limits{})
					if notJSON != nil {
						cheapest = minified
					}
					plain, together, alone = plain+float64(minified), together+float64(text), alone+float64(cheapest)
					if saved += minified - text; saved < 0 && tokenizer == o200k {
						t.Errorf("%s %d costs %d more than minified JSON, up to %s", set, i, -saved, shown.Text)
					}
				}
				if saved < 0 {
					t.Errorf("%s %d under %s costs %d more than minified JSON", set, i, tokenizer, -saved)
				}
			}
			t.Logf("%s, %s: together %.3f, alone %.3f", set, tokenizer, together/plain, alone/plain)
			if tokenizer == o200k && (together/plain > target.together || alone/plain > target.alone) {
				t.Errorf("%s misses its targets of %v", set, target)
			}
		}
	}
}

// medianTimes returns the median processor time of each job over the rounds of a benchmark, on one core.
func medianTimes(b *testing.B, jobs ...func()) []float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	times := make([][]float64, len(jobs))
	for b.Loop() {
		for i, job := range jobs {
			seconds, _ := measure.TimePerRun(20*time.Millisecond, func() error { job(); return nil })
			times[i] = append(times[i], seconds)
		}
	}
	b.ReportMetric(0, "ns/op")
	medians := make([]float64, len(jobs))
	for i := range jobs {
		medians[i] = median(times[i])
	}
	return medians
}

// BenchmarkConversations reports the time of whole conversations, with the replay check and without, against json.Unmarshal of their results.
func BenchmarkConversations(b *testing.B) {
	for _, set := range []string{"airline", "retail", "github"} {
		b.Run(set, func(b *testing.B) {
			all := corpus.Conversations(b, set)
			results := slices.Concat(all...)
			times := medianTimes(b, func() {
				for _, result := range results {
					var value any
					_ = json.Unmarshal(result, &value) // some are no JSON
				}
			}, func() {
				for _, results := range all {
					converse(b, results)
				}
			}, func() {
				for _, results := range all {
					unchecked, _ := codec.NewConversation(codec.ConversationOptions{})
					for _, result := range results {
						_, _ = unchecked.Add(result) // likewise
					}
				}
			})
			b.ReportMetric(times[1]/times[0], "checked")
			b.ReportMetric(times[2]/times[0], "unchecked")
		})
	}
}

// BenchmarkLongConversations reports the time for a result in a conversation of 1,000 against that in one of 10.
func BenchmarkLongConversations(b *testing.B) {
	results := make([][]byte, 1000)
	for i := range results {
		results[i] = fmt.Appendf(nil, `{"order_id":"W%d","user":{"name":"user%d","url":"https://shop.example/users/%d"},`+
			`"items":[{"sku":%d,"count":1},{"sku":%d,"count":2}],"status":"pending"}`, i*7919, i%37, i%37, i*31, i*17)
	}
	times := medianTimes(b, func() {
		for ten := range slices.Chunk(results, 10) {
			converse(b, ten)
		}
	}, func() { converse(b, results) })
	b.ReportMetric(times[1]/times[0], "of-short")
}

func TestNoConversationCostsMoreThanItsJSON(t *testing.T) {
	counter, err := tokens.Load(o200k)
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	fillers := []string{"paid", "Stoneware mug, 350 ml", strings.Repeat("-", 64), strings.Repeat("=", 40), "a" + strings.Repeat(" ", 70), "https://example.com/v1/orders"}
	for range 300 {
		results, filler, keys, rows := make([][]byte, 8), fillers[r.IntN(len(fillers))], 1+r.IntN(6), 1+r.IntN(6)
		for i := range results {
			records := make([]map[string]string, rows)
			for row := range records {
				records[row] = map[string]string{"id": fmt.Sprint(r.IntN(1000))}
				for _, key := range []string{"rule", "status", "note", "owner", "link", "title"}[:keys] {
					records[row][key] = []string{filler, fillers[r.IntN(2)]}[r.IntN(2)]
				}
			}
			results[i], _ = json.Marshal(records)
		}
		saved := 0
		for _, shown := range converse(t, results) {
			if saved += counter.Count(shown.Plain) - counter.Count(shown.Text); saved < 0 {
				t.Fatalf("it costs %d more, up to %s", -saved, shown.Text)
			}
		}
	}
}
