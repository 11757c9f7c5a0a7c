package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pith": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		// Reading Go code runs the go command, which wants a cache.
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", filepath.Join(env.WorkDir, ".gocache"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"answers":  answers,
			"capture":  capture,
			"exits":    exits,
			"unescape": unescape,
		},
	})
}

// answers STATUS COMMAND [ARG]... runs a command that must end with that status, which is not 0.
func answers(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// exits is answers for a command that fails, and so must write nothing to stdout.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if answers(ts, false, args); ts.ReadFile("stdout") != "" {
		ts.Fatalf("a failed command wrote to stdout")
	}
}

// capture NAME FILE PATTERN sets a variable to the first group of the pattern's first match.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(args[2]).FindStringSubmatch(ts.ReadFile(args[1]))
	if found == nil {
		ts.Fatalf("%s has no %s", args[1], args[2])
	}
	ts.Setenv(args[0], found[1])
}

// unescape FILE TEXT writes a file of any bytes, given with Go's escapes.
func unescape(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}

func TestEncodeLoadsNoVocabulary(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	if err := os.WriteFile(path, []byte(`[{"id":1},{"id":2}]`), 0o600); err != nil {
		t.Fatal(err)
	}
	root := newRoot(&console{})
	root.SetArgs([]string{"encode", path, "-o", path + ".pith"})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	// The default vocabulary takes over 7 MB to load.
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2<<20 {
		t.Errorf("encoding a tiny file allocated %d bytes", allocated)
	}
}

func TestManualCoversEveryCommandAndFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		if !strings.Contains(string(manual), command.CommandPath()) {
			t.Errorf("docs/commands.md lacks %q", command.CommandPath())
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(string(manual), "--"+flag.Name) {
				t.Errorf("docs/commands.md lacks --%s of %q", flag.Name, command.CommandPath())
			}
		})
		for _, sub := range command.Commands() {
			if command.Name() != "completion" {
				check(sub)
			}
		}
	}
	check(newRoot(&console{}))
}
