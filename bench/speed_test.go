package bench

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/checked"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/replay"
)

// window is how long a job is repeated on one file, so that it pays for its
// own garbage and small files rise above the clock's noise.
const window = 5 * time.Millisecond

// jobs[0] is the baseline.
var jobs = []struct {
	name string
	run  func(checked.Result) error
}{
	{"unmarshal", func(file checked.Result) error {
		for line := range bytes.Lines(file.View) {
			var value any
			if err := json.Unmarshal(line, &value); err != nil {
				return err
			}
		}
		return nil
	}},
	{"encode", func(file checked.Result) error {
		_, err := codec.Encode(file.View, codec.Options{})
		return err
	}},
	{"replay", func(file checked.Result) error {
		_, _, err := replay.Decode(file.Projection, replay.Options{})
		return err
	}},
	{"sha256", func(file checked.Result) error {
		runtime.KeepAlive(sha256.Sum256(file.View))
		return nil
	}},
}

// BenchmarkSpeed reports each job's time on one core over the minified corpus,
// relative to encoding/json.Unmarshal into any. "total" divides summed times,
// and "geomean" is the geometric mean of the files' ratios. Jobs take turns on
// each file, and a file's time is the median over the rounds:
//
//	go test ./bench -run '^$' -bench Speed -benchtime 9x
func BenchmarkSpeed(b *testing.B) {
	for _, name := range corpus.Sets() {
		b.Run(name, func(b *testing.B) { compareSpeeds(b, corpus.Files(b, "corpus/"+name)) })
	}
	b.Run("all", func(b *testing.B) { compareSpeeds(b, corpus.Measured(b)) })
}

func compareSpeeds(b *testing.B, sources []corpus.File) {
	files := make([]checked.Result, len(sources))
	// seconds[file][job] has one time for each round.
	seconds := make([][][]float64, len(sources))
	size := 0
	for i, source := range sources {
		var err error
		if files[i], err = checked.Encode(source.Data, codec.Options{Minify: true}); err != nil {
			b.Fatalf("%s: %v", source.Name, err)
		}
		seconds[i] = make([][]float64, len(jobs))
		size += len(files[i].View)
	}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for round := 0; b.Loop(); round++ {
		for i, file := range files {
			for turn := range jobs {
				job := (turn + round) % len(jobs)
				seconds[i][job] = append(seconds[i][job], timeJob(b, jobs[job].run, file))
			}
		}
	}

	b.ReportMetric(0, "ns/op")
	for job := range jobs {
		var total, baseline, logs float64
		for _, times := range seconds {
			ours, theirs := median(times[job]), median(times[0])
			total, baseline, logs = total+ours, baseline+theirs, logs+math.Log(ours/theirs)
		}
		if job == 0 {
			b.ReportMetric(float64(size)/1e6/total, "unmarshal-MB/s")
			continue
		}
		b.ReportMetric(total/baseline, jobs[job].name+"-total")
		b.ReportMetric(math.Exp(logs/float64(len(files))), jobs[job].name+"-geomean")
	}
}

func timeJob(b *testing.B, run func(checked.Result) error, file checked.Result) float64 {
	start := time.Now()
	for runs := 1; ; runs++ {
		if err := run(file); err != nil {
			b.Fatal(err)
		}
		if elapsed := time.Since(start); elapsed >= window {
			return elapsed.Seconds() / float64(runs)
		}
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
