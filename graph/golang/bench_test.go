package golang

import (
	"runtime"
	"testing"
	"time"

	"golang.org/x/tools/go/packages"
)

func seconds(do func()) float64 {
	runtime.GC()
	start := time.Now()
	do()
	return time.Since(start).Seconds()
}

func timeLoad(b *testing.B, opts Options, pattern string) float64 {
	return seconds(func() {
		_, err := Load(b.Context(), []string{pattern}, opts)
		must(b, err)
	})
}

// BenchmarkStdGraph sets building the graph against loading and type-checking the same packages with their tests.
func BenchmarkStdGraph(b *testing.B) {
	var built, checked float64
	for b.Loop() {
		built += timeLoad(b, Options{}, "std")
		checked += seconds(func() {
			_, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Tests: true}, "std")
			must(b, err)
		})
	}
	b.ReportMetric(built/float64(b.N), "graph-s")
	b.ReportMetric(built/checked, "graph/check")
}

func BenchmarkCache(b *testing.B) {
	for _, c := range []struct{ name, dir, pattern string }{
		{"std", "", "std"}, {"http", "", "net/http"}, {"small", write(b, b.TempDir(), shop(b)), "."},
	} {
		b.Run(c.name, func(b *testing.B) {
			var cold, warm float64
			for b.Loop() {
				opts := Options{Dir: c.dir, CacheDir: b.TempDir()}
				cold += timeLoad(b, opts, c.pattern)
				warm += timeLoad(b, opts, c.pattern)
			}
			b.ReportMetric(1000*warm/float64(b.N), "warm-ms")
			b.ReportMetric(cold/warm, "cold/warm")
		})
	}
}
