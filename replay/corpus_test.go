package replay_test

import (
	"bytes"
	"encoding/json"
	"runtime"
	"testing"
	"time"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/replay"
)

type sample struct {
	name             string
	projection, view []byte
}

func encodeCorpus(t testing.TB, opts codec.Options) (samples []sample) {
	t.Helper()
	for _, file := range corpus.Measured(t) {
		projection, err := codec.Encode(file.Data, opts)
		if err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		view, _, err := replay.Decode(projection, replay.Options{})
		if err != nil || !opts.Minify && !bytes.Equal(view, file.Data) {
			t.Fatalf("%s does not replay: %v", file.Name, err)
		}
		samples = append(samples, sample{file.Name, projection, view})
	}
	return samples
}

// BenchmarkDecode times replay and encoding/json on the same views in turn, and
// reports their ratio. Run it with -cpu 1.
func BenchmarkDecode(b *testing.B) {
	for _, form := range []string{"minified", "exact"} {
		b.Run(form, func(b *testing.B) {
			samples := encodeCorpus(b, codec.Options{Minify: form == "minified"})
			var size int
			var values [][]byte
			for _, s := range samples {
				size += len(s.view)
				values = append(values, splitValues(b, s.view)...)
			}
			var ours, theirs time.Duration
			for b.Loop() {
				ours += timed(func() {
					for _, s := range samples {
						if _, _, err := replay.Decode(s.projection, replay.Options{}); err != nil {
							b.Fatal(err)
						}
					}
				})
				theirs += timed(func() {
					for _, value := range values {
						if err := json.Unmarshal(value, new(any)); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
			b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(size*b.N)/1e6/ours.Seconds(), "MB/s")
			b.ReportMetric(ours.Seconds()/theirs.Seconds(), "x-unmarshal")
		})
	}
}

func timed(work func()) time.Duration {
	runtime.GC() // neither side pays for the garbage of the other
	start := time.Now()
	work()
	return time.Since(start)
}

func splitValues(t testing.TB, view []byte) (values [][]byte) {
	for decoder := json.NewDecoder(bytes.NewReader(view)); decoder.More(); {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}
