package languages

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/pith/pith/graph"
)

// BenchmarkGraph sets building the graph of the folder $PITH_BENCH_CODE against only parsing its files, both on one core.
func BenchmarkGraph(b *testing.B) {
	root := os.Getenv("PITH_BENCH_CODE")
	var in graph.Input
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if name, _ := filepath.Rel(root, path); err == nil && !entry.IsDir() && syntaxOf(name) != nil {
			in.Files = append(in.Files, graph.File{Path: path, Name: filepath.ToSlash(name)})
		}
		return nil
	})
	if len(in.Files) == 0 {
		b.Skip("set PITH_BENCH_CODE to a folder of code")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var built, parsed time.Duration
	for b.Loop() {
		start := time.Now()
		if _, err := new(Producer).Load(b.Context(), in); err != nil {
			b.Fatal(err)
		}
		built, start = built+time.Since(start), time.Now()
		for _, f := range in.Files {
			text, _ := readText(in, f)
			if err := syntaxOf(f.Name).query.Parse(b.Context(), []byte(text)); err != nil {
				b.Fatal(err)
			}
		}
		parsed += time.Since(start)
	}
	b.ReportMetric(built.Seconds()/parsed.Seconds(), "graph/parse")
}
