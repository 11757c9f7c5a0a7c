//go:build linux && (amd64 || arm64)

package bench_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// shape is a kind of large view: its start, its i-th piece, and its end.
type shape struct {
	name, start string
	piece       func(i int, r *rand.Rand) string
	end         string
}

var shapes = []shape{
	{"records", "[", func(i int, r *rand.Rand) string {
		return fmt.Sprintf(`{"id":"example.com/p%d.F%d","kind":"%s","at":{"file":"p%d/f.go","line":%d},"hash":"%016x","calls":["example.com/p%d.F%d"],"exported":%t},`,
			i/50, i, []string{"func", "method", "type"}[r.IntN(3)], i/50, r.IntN(900), r.Uint64(), i/100, i/2, r.IntN(2) == 0)
	}, "0]"},
	{"indented", "[\n", func(i int, r *rand.Rand) string {
		return fmt.Sprintf("  {\n    \"id\": %d,\n    \"name\": \"user %x\",\n    \"score\": %d.%d\n  },\n", i, r.Uint32(), r.IntN(100), r.IntN(10))
	}, "  0\n]\n"},
	{"integers", "[", func(_ int, r *rand.Rand) string { return fmt.Sprintf("%d,", r.IntN(1e9)) }, "0]"},
	{"distinct-keys", "{", func(i int, _ *rand.Rand) string { return fmt.Sprintf(`"key%d":%d,`, i, i%100) }, `"":0}`},
	{"distinct-key-lists", "[", func(i int, _ *rand.Rand) string { return fmt.Sprintf(`{"id":%d,"k%d":true},`, i%1000, i) }, "0]"},
	{"one-string", `"`, func(_ int, r *rand.Rand) string { return fmt.Sprintf(`word%d (and) more/text\n`, r.IntN(1e4)) }, `"`},
	{"nesting", "[", func(i int, _ *rand.Rand) string {
		return strings.Repeat(`{"a":[`, 4999) + fmt.Sprintf("[%d]", i) + strings.Repeat("]}", 4999) + ","
	}, "0]"},
	{"shared-prefixes", "[", func(i int, _ *rand.Rand) string {
		return fmt.Sprintf(`"%sleaf%d",`, strings.Repeat("shared/", 20+i%200), i)
	}, "0]"},
}

func (s shape) write(b *testing.B, path string, size int) {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	out, r := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	written, _ := out.WriteString(s.start)
	for i := 0; written < size; i++ {
		n, _ := out.WriteString(s.piece(i, r))
		written += max(n, 1)
	}
	_, _ = out.WriteString(s.end) // Flush reports any error.
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	if err := file.Close(); err != nil {
		b.Fatal(err)
	}
}

// cost returns the least processor time of five runs, and the most memory.
func cost(b *testing.B, program string, args ...string) (spent time.Duration, peak int64) {
	for round := range 5 {
		command := exec.CommandContext(b.Context(), program, args...)
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%v: %v\n%s", args, err, output)
		}
		state := command.ProcessState
		if took := state.UserTime() + state.SystemTime(); round == 0 || took < spent {
			spent = took
		}
		peak = max(peak, state.SysUsage().(*syscall.Rusage).Maxrss<<10)
	}
	return spent, peak
}

// BenchmarkScale runs the pith command on 10 MB and 100 MB of each shape. It
// reports how much the time grows, and the peak memory over the view's size.
// Encoding includes the command's own replay of its output.
func BenchmarkScale(b *testing.B) {
	dir := b.TempDir()
	pith, view, projection := filepath.Join(dir, "pith"), filepath.Join(dir, "view"), filepath.Join(dir, "projection")
	if output, err := exec.CommandContext(b.Context(), "go", "build", "-o", pith, "../cmd/pith").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	for _, s := range shapes {
		for _, encoding := range []string{"text", "binary"} {
			b.Run(s.name+"/"+encoding, func(b *testing.B) {
				var times [2][2]time.Duration
				for i, size := range []int{10e6, 100e6} {
					s.write(b, view, size)
					for j, args := range [][]string{{"encode", view, "-e", encoding, "-o", projection}, {"verify", projection}} {
						spent, peak := cost(b, pith, args...)
						times[j][i] = spent
						b.ReportMetric(float64(peak)/float64(size), fmt.Sprintf("%s-memory@%dMB", [...]string{"encode", "replay"}[j], size/1e6))
					}
				}
				b.ReportMetric(times[0][1].Seconds(), "encode-s@100MB")
				b.ReportMetric(float64(times[0][1])/float64(times[0][0]), "encode-growth")
				b.ReportMetric(float64(times[1][1])/float64(times[1][0]), "replay-growth")
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}
