package logic

import (
	"strings"
	"testing"

	"github.com/pith/pith/internal/corpus"
)

func readShared(t testing.TB, name string) string {
	t.Helper()
	return string(corpus.Read(t, "logic/"+name))
}

func mustParse(t testing.TB, text string) Formula {
	t.Helper()
	f, err := Parse(text)
	if err != nil {
		t.Fatalf("%.80s: %v", text, err)
	}
	return f
}

func mustCanonicalize(t testing.TB, f Formula) Canonical {
	t.Helper()
	c, err := Canonicalize(f, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestKeysOfCORE(t *testing.T) {
	count := 0
	for line := range strings.Lines(readShared(t, "keys.tsv")) {
		text, want, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		if got := mustCanonicalize(t, mustParse(t, text)).Key; got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
		count++
	}
	if count != 200 {
		t.Errorf("checked %d keys, want 200", count)
	}
}

func TestQueens(t *testing.T) {
	f := mustParse(t, readShared(t, "queens8.txt"))
	want := mustCanonicalize(t, f)
	if want.Nodes != 2451 {
		t.Errorf("got %d nodes, want 2451", want.Nodes)
	}
	// This budget holds only if garbage is collected.
	if got, err := Canonicalize(f, Options{MaxNodes: 25_000}); got.Key != want.Key {
		t.Errorf("got %d nodes, %v", got.Nodes, err)
	}
}
