package bench

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"math"
	"path"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/bench/internal/measure"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// sample is a minified file with its text and its binary frame.
type sample struct {
	pith.Result
	frame []byte
}

// jobs[0] is the baseline.
var jobs = []struct {
	name string
	run  func(sample) error
}{
	{"unmarshal", func(file sample) error {
		for line := range bytes.Lines(file.View) {
			var value any
			if err := json.Unmarshal(line, &value); err != nil {
				return err
			}
		}
		return nil
	}},
	{"encode", func(file sample) error {
		_, err := codec.Encode(file.View, codec.Options{})
		return err
	}},
	{"replay", func(file sample) error {
		_, _, err := replay.Decode(file.Projection, replay.Options{})
		return err
	}},
	{"binary-encode", func(file sample) error {
		_, err := codec.Encode(file.View, codec.Options{Encoding: schemas.Binary})
		return err
	}},
	{"binary-replay", func(file sample) error {
		_, _, err := replay.Decode(file.frame, replay.Options{})
		return err
	}},
	{"sha256", func(file sample) error {
		runtime.KeepAlive(sha256.Sum256(file.View))
		return nil
	}},
}

// BenchmarkSpeed reports each job's processor time on one core over the minified corpus,
// relative to encoding/json.Unmarshal into any. "total" divides summed times,
// and "geomean" is the geometric mean of the files' ratios. Jobs take turns on
// each file, and a file's time is the median over the rounds:
//
//	go test ./bench -run '^$' -bench Speed -benchtime 9x
func BenchmarkSpeed(b *testing.B) {
	for _, name := range corpus.Sets() {
		b.Run(name, func(b *testing.B) { compareSpeeds(b, corpus.Files(b, "corpus/"+name)) })
	}
	b.Run("everyday", func(b *testing.B) { compareSpeeds(b, everyday(b)) })
	b.Run("all", func(b *testing.B) { compareSpeeds(b, corpus.Measured(b)) })
}

func everyday(tb testing.TB) []corpus.File {
	return slices.DeleteFunc(corpus.Files(tb, "everyday"), func(file corpus.File) bool { return path.Ext(file.Name) != ".json" })
}

func compareSpeeds(b *testing.B, sources []corpus.File) {
	files := make([]sample, len(sources))
	// seconds[file][job] has one time for each round.
	seconds := make([][][]float64, len(sources))
	size := 0
	for i, source := range sources {
		var err error
		if files[i].Result, err = pith.Encode(source.Data, codec.Options{Minify: true}); err != nil {
			b.Fatalf("%s: %v", source.Name, err)
		}
		files[i].frame = checkedFrame(b, files[i].View, nil)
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

func timeJob(b *testing.B, run func(sample) error, file sample) float64 {
	seconds, err := measure.TimePerRun(5*time.Millisecond, func() error { return run(file) })
	if err != nil {
		b.Fatal(err)
	}
	return seconds
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
