// Package corpus gives tests the outside files in the folder "shared" beside
// the checkout. Where that folder is absent, the test is skipped. Where it is
// there and the file is not, the test fails in CI and is skipped elsewhere.
package corpus

import (
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Sets lists the folders under "corpus" on which sizes and speeds are measured.
func Sets() []string { return []string{"json", "semaprax", "phoenix"} }

// File is one outside file.
type File struct {
	// Name is the file's folder and base name, such as "json/k8s-nodes.json".
	Name string
	Path string
	Data []byte
}

// Path returns the path of a file or folder, named with slashes from "shared".
func Path(tb testing.TB, name string) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for !exists(filepath.Join(dir, "go.mod")) {
		if dir == filepath.Dir(dir) {
			tb.Skip("not run from a checkout, so there is no ../shared")
		}
		dir = filepath.Dir(dir)
	}
	shared := filepath.Join(filepath.Dir(dir), "shared")
	file := filepath.Join(shared, filepath.FromSlash(name))
	switch {
	case exists(file):
	case exists(shared) && os.Getenv("CI") != "":
		tb.Fatalf("../shared has no %s", name)
	default:
		tb.Skipf("needs ../shared/%s: outside files that the repository does not hold", name)
	}
	return file
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// Read returns the content of a file, named as for [Path].
func Read(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(Path(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Files returns the files of folders such as "traps" or "corpus/json". An
// empty folder fails the test, which would otherwise check nothing.
func Files(tb testing.TB, folders ...string) []File {
	tb.Helper()
	var files []File
	for _, folder := range folders {
		dir := Path(tb, folder)
		entries, err := os.ReadDir(dir)
		if err != nil {
			tb.Fatal(err)
		}
		before := len(files)
		for _, entry := range entries {
			if !entry.IsDir() {
				files = append(files, File{
					Name: path.Join(path.Base(folder), entry.Name()),
					Path: filepath.Join(dir, entry.Name()),
					Data: Read(tb, path.Join(folder, entry.Name())),
				})
			}
		}
		if len(files) == before {
			tb.Fatalf("%s holds no files", dir)
		}
	}
	return files
}

// Measured returns the files of all [Sets].
func Measured(tb testing.TB) []File {
	tb.Helper()
	return Files(tb, "corpus/json", "corpus/semaprax", "corpus/phoenix")
}

// Valid returns every file that must replay exactly.
func Valid(tb testing.TB) []File {
	tb.Helper()
	return append(Measured(tb), Files(tb, "traps", "jsontestsuite/accept")...)
}

// Peers returns the figures of corpus/peers.tsv by [File.Name] and column.
func Peers(tb testing.TB) map[string]map[string]int {
	tb.Helper()
	lines := strings.Split(strings.TrimSpace(string(Read(tb, "corpus/peers.tsv"))), "\n")
	columns := strings.Fields(lines[0])
	peers := make(map[string]map[string]int)
	for _, line := range lines[1:] {
		cells := strings.Fields(line)
		if len(cells) != len(columns) {
			tb.Fatalf("peers.tsv: %q does not have %d cells", line, len(columns))
		}
		row := make(map[string]int)
		for i := 1; i < len(cells); i++ {
			figure, err := strconv.Atoi(cells[i])
			if err != nil {
				tb.Fatalf("peers.tsv: %v", err)
			}
			row[columns[i]] = figure
		}
		peers[cells[0]] = row
	}
	return peers
}
