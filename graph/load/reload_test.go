package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pith/pith/graph/load"
)

// Each file takes one of its versions at a time. "" is no file.
var versions = map[string][]string{
	"a/a.go": {
		"package a\n\ntype T struct{}\n\nfunc (T) Run() int { return 1 }\n\nconst N = 1\n",
		"package a\n\ntype T struct{}\n\nfunc (T) Run() int {\n\n\treturn help()\n}\n\nconst N = 1\n",
		"package a\n\ntype T struct{}\n\nfunc (T) Run() int { return \"\" }\n\nconst N = 1\n",
		"package a\n\ntype T struct{}\n\nfunc (T) Run() string { return \"\" }\n\nconst N = 2\n",
		"package a\n\ntype T struct{}\n\nfunc (T) Run() int { return 1\n\nconst N = 1\n",
	},
	"a/help.go": {
		"", "package a\n\nimport \"unsafe\"\n\nvar _ unsafe.Pointer\n\nfunc help() int { return 0 }\n",
		"package a\n\nimport \"unsafe\"\n\nvar _ unsafe.Pointer\n\nfunc help() int { return int(unsafe.Sizeof(N)) }\n",
		"//go:build off\n\npackage a\n\nfunc help() int { return 0 }\n",
	},
	"b.go": {
		"package m\n\nimport \"m/a\"\n\ntype R interface{ Run() int }\n\nconst M = a.N\n\nfunc F() int { return a.T{}.Run() }\n",
		"package m\n\nimport \"m/a\"\n\ntype R interface{ Run() int }\n\nconst M = a.N\n\nfunc F() int { return R(a.T{}).Run() }\n",
	},
	"a/a_test.go": {"", "package a\n\nfunc check() { T{}.Run() }\n", "package a\n\nfunc check() { help() }\n"},
	".gitignore":  {"", "help.go\n"},
	"c.py":        {"", "def f():\n    g()\n\ndef g(): pass\n", "def f(): pass\n"},
	"rules.md":    {"", "R-1: Hubs MUST run.\n", "R-1: Hubs MUST stop.\n"},
}

func TestAReloadEqualsAColdLoad(t *testing.T) {
	names := []string{"a/a.go", "a/a.go", "a/help.go", "b.go", "a/a_test.go", ".gitignore", "c.py", "rules.md"}
	opts := folder(t, map[string]string{"go.mod": "module m\n\ngo 1.24\n", "a/a.go": versions["a/a.go"][0], "b.go": versions["b.go"][0]})
	opts.CacheDir, opts.IsResident = "", true
	resident := load.NewLoader([]string{"."}, opts)
	// The edits add up, so that each case starts from another state.
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom(names).Draw(r, "file")
		text, path := rapid.SampledFrom(versions[name]).Draw(r, "version"), filepath.Join(opts.Dir, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil || text == "" && os.Remove(path) != nil {
			r.Fatal(err)
		}
		warm, err := resident.Load(t.Context())
		if err != nil {
			r.Fatal(err)
		}
		if cold := mustLoad(t, load.Options{Dir: opts.Dir}, "."); cold.Revision != warm.Revision {
			r.Fatalf("the graphs differ:\n%+v\n%+v", warm.Nodes, cold.Nodes)
		}
	})
}

// BenchmarkReload sets the load after an edit of one line against a cold one, on a copy of this project.
func BenchmarkReload(b *testing.B) {
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../..")); err != nil {
		b.Skipf("the project cannot be copied: %v", err)
	}
	// Files count as settled after three seconds.
	time.Sleep(4 * time.Second)
	path := filepath.Join(dir, "schemas/error.go")
	text, _ := os.ReadFile(path)
	var cold, warm time.Duration
	timed := func(l *load.Loader, total *time.Duration) {
		start := time.Now()
		if _, err := l.Load(b.Context()); err != nil {
			b.Fatal(err)
		}
		*total += time.Since(start)
	}
	for round := 0; b.Loop(); round++ {
		loader := load.NewLoader([]string{"."}, load.Options{Dir: dir, IsResident: true})
		timed(loader, &cold)
		edited := strings.Replace(string(text), "\n\treturn ", fmt.Sprintf("\n\t_ = %d\n\treturn ", round), 1)
		if err := os.WriteFile(path, []byte(edited), 0o600); err != nil {
			b.Fatal(err)
		}
		timed(loader, &warm)
	}
	b.ReportMetric(cold.Seconds()/float64(b.N), "cold-s")
	b.ReportMetric(warm.Seconds()/cold.Seconds(), "reload/cold")
}
