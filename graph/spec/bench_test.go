package spec_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/pith/pith/graph/spec"
)

// generated returns one document of about so many different statements, whose words follow Zipf's law.
func generated(statements int) []spec.File {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 8, 20000)
	forms := []string{
		"The @ @ MUST send the @ @ to each @ that holds a @.\n", "A @ @ is a @ of @ with one @.\n", "If the @ is @, the @ **SHOULD NOT** store its @ @.\n\n",
		"- The `@` @ must keep each @ for # days.\n", "- The number of @ @ in a @ never falls below #.\n\n", "Most @ are @ because the @ of a @ might be @.\n",
	}
	var out strings.Builder
	for i := range statements {
		if i%12 == 0 {
			fmt.Fprintf(&out, "\n## Part %d\n\nREQ-%d: ", i, i)
		}
		for _, c := range forms[i%len(forms)] {
			switch c {
			case '@':
				for n := zipf.Uint64() + 20; n > 0; n /= 20 {
					out.WriteString("babedikolumanepirosutavewixoyuzagehijufo"[n%20*2:][:2])
				}
			case '#':
				fmt.Fprint(&out, random.IntN(1000))
			default:
				out.WriteRune(c)
			}
		}
	}
	return []spec.File{{Name: "large.md", Data: []byte(out.String())}}
}

func timed(work func()) time.Duration {
	runtime.GC()
	start := time.Now()
	work()
	return time.Since(start)
}

// BenchmarkAgainstGoldmark reports the time of a build over that of parsing alone, taken in turns.
func BenchmarkAgainstGoldmark(b *testing.B) {
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	for name, load := range map[string]func(*testing.B) []spec.File{
		"real":      func(b *testing.B) []spec.File { return shared(b, slices.Concat(openFeature, others)...) },
		"generated": func(*testing.B) []spec.File { return generated(10_000) },
	} {
		b.Run(name, func(b *testing.B) {
			files := load(b)
			var ours, theirs time.Duration
			for b.Loop() {
				ours += timed(func() { buildFiles(b, files...) })
				theirs += timed(func() {
					for _, f := range files {
						parser.Parse(text.NewReader(f.Data))
					}
				})
			}
			b.ReportMetric(float64(ours)/float64(theirs), "x-goldmark")
		})
	}
}

// BenchmarkTenTimesTheText reports the ratio of the times, and all the memory that the process took from the system.
func BenchmarkTenTimesTheText(b *testing.B) {
	for _, size := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(size*10), func(b *testing.B) {
			small, large := generated(size), generated(size*10)
			var short, long time.Duration
			nodes := 0
			for b.Loop() {
				for range 5 {
					short += timed(func() { buildFiles(b, small...) }) / 5
				}
				long += timed(func() { nodes = len(buildFiles(b, large...).Nodes) })
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(long)/float64(short), "x-time")
			b.ReportMetric(float64(nodes), "nodes")
			b.ReportMetric(float64(memory.Sys)/1e6, "MB")
		})
	}
}
