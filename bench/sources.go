package bench

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/internal/input"
)

type source struct {
	path string
	// named is false for a file that was found in a folder.
	named bool
}

// findSources lists each file once, so that none weighs double in a mean.
func findSources(paths []string) ([]source, error) {
	var sources []source
	seen := make(map[string]int)
	add := func(path string, named bool) {
		key, err := filepath.Abs(path)
		if err != nil || path == input.Stdin {
			key = path
		}
		if at, ok := seen[key]; ok {
			sources[at].named = sources[at].named || named
			return
		}
		seen[key] = len(sources)
		sources = append(sources, source{path, named})
	}
	for _, path := range paths {
		if info, err := os.Stat(path); path == input.Stdin || err != nil || !info.IsDir() {
			add(path, true)
		} else if err := search(path, func(found string) { add(found, false) }); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// search passes over what is hidden, node_modules, and links to folders, which
// could form a loop.
func search(folder string, found func(path string)) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return about(folder, input.IOError(err))
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(folder, name)
		switch {
		case strings.HasPrefix(name, "."), name == "node_modules":
		case entry.IsDir():
			if err := search(path, found); err != nil {
				return err
			}
		case slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(name))):
			// Opening a named pipe would wait for ever.
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				found(path)
			}
		}
	}
	return nil
}
