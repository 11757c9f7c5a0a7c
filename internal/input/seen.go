package input

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
)

// seen holds the files that this process has read, by path. It belongs to the
// process, as its umask does, so that no reader can be left out by a caller
// that forgets to pass it on. It is nil in a program that never calls [Track].
var seen struct {
	sync.Mutex
	files map[string]fs.FileInfo
}

// Track starts a new record of the files that are read, for [Seen].
func Track() {
	seen.Lock()
	defer seen.Unlock()
	seen.files = map[string]fs.FileInfo{}
}

// Seen returns the files and source folders that were read since [Track].
func Seen() []fs.FileInfo {
	seen.Lock()
	defer seen.Unlock()
	return slices.Collect(maps.Values(seen.files))
}

// Note records an input that is read without this package.
func Note(path string) {
	if info := Stat(path); info != nil {
		NoteFile(path, info)
	}
}

// NoteFile is [Note] for a caller that has the file's description.
func NoteFile(path string, info fs.FileInfo) {
	seen.Lock()
	defer seen.Unlock()
	// A pipe or a terminal cannot be replaced, and its mode says nothing of what passes through.
	if seen.files != nil && (info.Mode().IsRegular() || info.IsDir()) {
		seen.files[path] = info
	}
}

// Stat describes the file at path, which may be [Stdin]. It returns nil if there is none.
func Stat(path string) fs.FileInfo {
	stat := os.Stdin.Stat
	if path != Stdin {
		stat = func() (fs.FileInfo, error) { return os.Stat(path) }
	}
	info, err := stat()
	if err != nil {
		return nil
	}
	return info
}
