package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// A block of commands may be followed by a block of text that they must print.
var commandsAndOutput = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:```text\n(.*?)\n```)?")

func TestGettingStarted(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the page's commands need a shell")
	}
	page, err := os.ReadFile("../../docs/getting-started.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, folder := range []string{"data", "shop"} {
		if err := os.CopyFS(dir+"/"+folder, os.DirFS("../../examples/"+folder)); err != nil {
			t.Fatal(err)
		}
	}
	blocks := commandsAndOutput.FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no commands")
	}
	for _, block := range blocks {
		// TestMain has put this program on the PATH as pith.
		shell := exec.CommandContext(t.Context(), "sh", "-ec", block[1])
		shell.Dir, shell.Env = dir, append(os.Environ(), "PITH_CACHE="+t.TempDir())
		if printed, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(printed), block[2]) {
			t.Fatalf("%s(%v) printed:\n%s\nand not:\n%s", block[1], err, printed, block[2])
		}
	}
}
