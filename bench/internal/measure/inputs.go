package measure

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/bench/internal/samples"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/schemas"
)

const stdin = input.Stdin

// The names of folders' sets end in a slash, so they differ from these.
const (
	sampleSet = "built-in samples"
	sourceSet = "graphs of sources"
)

// item is one view to measure.
type item struct {
	set, name, path string
	// named is false for what was found in a folder.
	named bool
}

func (i item) read(ctx context.Context, opts Options) (data []byte, binding schemas.Binding, err error) {
	switch i.set {
	case sampleSet:
		data, err = fs.ReadFile(samples.Files(), i.name)
	case sourceSet:
		opts.Sources.Limits, opts.Sources.Dir = opts.Limits, ""
		g, err := load.Load(ctx, []string{i.path}, opts.Sources)
		if err != nil {
			return nil, binding, err
		}
		full, err := profiles.Project(g, profiles.Query{Profile: profiles.FullGraph}, profiles.Options{})
		return full.JSON, full.Binding, err
	default:
		data, err = input.View(i.path, opts.Limits)
	}
	return data, binding, err
}

// explain names the item, unless the loader of sources has.
func (i item) explain(err error) error {
	if i.set == sourceSet && strings.HasPrefix(err.Error(), i.path+": ") {
		return err
	}
	return about(i.path, err)
}

func about(path string, err error) error { return fmt.Errorf("%s: %w", table.Name(path), err) }

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

func isJSON(name string) bool     { return hasExtension(name, ".json", ".jsonl", ".ndjson") }
func isMarkdown(name string) bool { return hasExtension(name, ".md", ".markdown", ".mdx") }
func isGo(name string) bool       { return filepath.Ext(name) == ".go" }

// finder lists each input once, so that none weighs double in a mean.
type finder struct {
	items []item
	seen  map[string]int
}

func find(paths []string) ([]item, error) {
	f := finder{seen: map[string]int{}}
	if len(paths) == 0 {
		names, err := fs.Glob(samples.Files(), "*")
		for _, name := range names {
			f.add(item{sampleSet, name, name, true})
		}
		return f.items, err
	}
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case path == stdin:
			f.addFile(path, true)
		case err == nil && info.IsDir():
			if err := f.addFolder(path); err != nil {
				return nil, err
			}
		// What is not there may be a Go pattern.
		case isGo(path), isMarkdown(path), err != nil && !isJSON(path):
			f.add(item{sourceSet, path, path, true})
		default:
			f.addFile(path, true)
		}
	}
	if len(f.items) == 0 {
		cause := "found no .json, .jsonl or .ndjson file, no Go package and no Markdown"
		return nil, &schemas.Error{Code: schemas.CodeEmptyInput, Cause: cause, Offset: schemas.NoOffset}
	}
	return f.items, nil
}

func (f *finder) add(it item) {
	key, err := filepath.Abs(it.path)
	if err != nil || it.path == stdin {
		key = it.path
	}
	if at, ok := f.seen[key]; ok {
		f.items[at].named = f.items[at].named || it.named
		return
	}
	f.seen[key] = len(f.items)
	f.items = append(f.items, it)
}

func (f *finder) addFile(path string, named bool) {
	f.add(item{strings.TrimSuffix(filepath.ToSlash(filepath.Dir(path)), "/") + "/", filepath.Base(path), path, named})
}

// addFolder takes the JSON files in and below a folder. The folder is also a
// source if it has Go code of its own, or Markdown and no JSON.
func (f *finder) addFolder(folder string) error {
	var hasJSON, hasGo, hasMarkdown bool
	err := search(folder, func(path string) {
		switch name := filepath.Base(path); {
		case isJSON(name):
			hasJSON = true
			f.addFile(path, false)
		case isMarkdown(name):
			hasMarkdown = true
		case isGo(name), name == "go.mod", name == "go.work":
			hasGo = hasGo || filepath.Dir(path) == filepath.Clean(folder)
		}
	})
	if hasGo || hasMarkdown && !hasJSON {
		f.add(item{sourceSet, folder, folder, !hasJSON})
	}
	return err
}

// search passes over what is hidden, node_modules, and links to folders, which
// could form a loop.
func search(folder string, found func(path string)) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return about(folder, input.IOError(err))
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."), entry.Name() == "node_modules":
		case entry.IsDir():
			if err := search(path, found); err != nil {
				return err
			}
		default:
			// Opening a named pipe would wait for ever.
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				found(path)
			}
		}
	}
	return nil
}
