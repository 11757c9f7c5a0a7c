package bench

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/schemas"
)

// peersOf reads a peers.tsv by its first column and its header.
func peersOf(tb testing.TB, folder string) map[string]map[string]float64 {
	lines := strings.Split(strings.TrimSpace(string(corpus.Read(tb, folder+"/peers.tsv"))), "\n")
	rows := map[string]map[string]float64{}
	for _, line := range lines[1:] {
		cells := strings.Fields(line)
		rows[cells[0]] = map[string]float64{}
		for i, column := range strings.Fields(lines[0]) {
			rows[cells[0]][column], _ = strconv.ParseFloat(cells[i], 64)
		}
	}
	return rows
}

// messageSet returns the messages to test on, and a dictionary that has not seen them.
func messageSet(tb testing.TB, name string) ([][]byte, *pith.Dictionary) {
	trained, err := pith.Train([][]byte{corpus.Read(tb, "messages/"+name+".train.jsonl")})
	if err != nil {
		tb.Fatal(err)
	}
	return bytes.Split(bytes.TrimSpace(corpus.Read(tb, "messages/"+name+".test.jsonl")), []byte("\n")), trained.Dictionary
}

func framesOf(tb testing.TB, views [][]byte, opts pith.Options) (frames [][]byte, mean float64) {
	opts.Encoding = schemas.Binary
	for _, view := range views {
		result, err := pith.Encode(view, opts)
		if err != nil {
			tb.Fatal(err)
		}
		frames, mean = append(frames, result.Projection), mean+float64(len(result.Projection))/float64(len(views))
	}
	return frames, mean
}

func TestMessageSizeTargets(t *testing.T) {
	for name, peers := range peersOf(t, "messages") {
		messages, dictionary := messageSet(t, name)
		_, without := framesOf(t, messages, pith.Options{})
		_, with := framesOf(t, messages, pith.Options{Dictionary: dictionary})
		t.Logf("%s: %.0f bytes, %.2f of gzip; with a dictionary of %d, %.0f bytes, %.2f of zstd's", name,
			without, without/peers["gzip"], len(dictionary.Bytes()), with, with/peers["zstd3_dictionary"])
		if without >= peers["gzip"] || with > 0.75*peers["zstd3_dictionary"] {
			t.Fail()
		}
	}
}

func TestEverydayBinaryTarget(t *testing.T) {
	peers, files := peersOf(t, "everyday"), everyday(t)
	var logs, ours, theirs float64
	for _, file := range files {
		_, size := framesOf(t, [][]byte{file.Data}, pith.Options{Minify: true})
		brotli := peers[strings.TrimPrefix(file.Name, "everyday/")]["brotli11"]
		logs, ours, theirs = logs+math.Log(size/brotli), ours+size, theirs+brotli
	}
	mean := math.Exp(logs / float64(len(files)))
	if t.Logf("against brotli: %.3f as the mean of the files, %.3f summed", mean, ours/theirs); mean > 1.08 {
		t.Fail()
	}
}

// BenchmarkMessages sets frames with a dictionary against encoding/json.Unmarshal into any.
func BenchmarkMessages(b *testing.B) {
	for _, name := range []string{"airline", "retail", "webhooks"} {
		b.Run(name, func(b *testing.B) {
			messages, dictionary := messageSet(b, name)
			opts, reading := pith.Options{Encoding: schemas.Binary, Dictionary: dictionary}, pith.DecodeOptions{Dictionaries: []*pith.Dictionary{dictionary}}
			frames, _ := framesOf(b, messages, opts)
			each := func(inputs [][]byte, do func([]byte) error) func() {
				return func() {
					for _, input := range inputs {
						if err := do(input); err != nil {
							b.Fatal(err)
						}
					}
				}
			}
			times := medianTimes(b,
				each(messages, func(message []byte) error { return json.Unmarshal(message, new(any)) }),
				each(messages, func(message []byte) error { _, err := codec.Encode(message, opts); return err }),
				each(messages, func(message []byte) error { _, err := pith.Encode(message, opts); return err }),
				each(frames, func(frame []byte) error { _, _, err := pith.Decode(frame, reading); return err }))
			b.ReportMetric(times[0]/float64(len(messages))*1e6, "unmarshal-µs")
			for i, unit := range []string{"encode", "checked-encode", "replay"} {
				b.ReportMetric(times[i+1]/times[0], unit)
			}
		})
	}
}
