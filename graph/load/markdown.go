package load

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/document"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(name)))
}

// specifications maps the absolute path of each Markdown file to its name within its source.
type specifications map[string]string

// add takes a Markdown file, or a folder that holds some and no Go code of its own. It reports whether the source is either.
func (s specifications) add(source string) (bool, error) {
	info, err := os.Stat(source)
	if err != nil {
		return false, nil //nolint:nilerr // The reader of other sources explains what is missing.
	}
	root, err := filepath.Abs(source)
	if err != nil {
		return false, input.IOError(err)
	}
	var names []string
	if info.IsDir() {
		if names, err = markdownIn(root); err != nil {
			return false, input.IOError(err)
		}
	} else if isMarkdown(root) {
		root, names = filepath.Dir(root), []string{filepath.Base(root)}
	}
	for _, name := range names {
		// A file that two sources hold takes its name from the wider one.
		if file := filepath.Join(root, filepath.FromSlash(name)); len(name) > len(s[file]) {
			s[file] = name
		}
	}
	return len(names) > 0, nil
}

// markdownIn leaves out hidden files and installed packages, and follows no link to a folder.
func markdownIn(folder string) (names []string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return path.Ext(e.Name()) == ".go" || e.Name() == "go.mod" || e.Name() == "go.work"
	}) {
		return nil, err
	}
	goFiles := 0
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "vendor"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case path.Ext(name) == ".go":
			goFiles++
		case isMarkdown(name):
			info, err := os.Stat(filepath.Join(folder, name))
			if err == nil && info.Mode().IsRegular() {
				names = append(names, name)
			}
			return err
		}
		return nil
	})
	// A folder of packages, such as cmd, may hold a README; a specification may hold an example.
	if goFiles >= len(names) {
		return nil, err
	}
	return names, err
}

// distinguish puts folders before the names that several sources share, until they differ.
func (s specifications) distinguish() {
	for isChanged := true; isChanged; {
		isChanged = false
		holders := map[string]int{}
		for _, name := range s {
			holders[name]++
		}
		for file, name := range s {
			above := path.Base(strings.TrimSuffix(filepath.ToSlash(file), name))
			if holders[name] > 1 && above != "/" && above != "." {
				s[file], isChanged = above+"/"+name, true
			}
		}
	}
}

// build reads all the files as one specification, so that links and merges span its sources.
func (s specifications) build(ctx context.Context, opts Options) (*graph.Graph, spec.Coverage, error) {
	s.distinguish()
	var files []spec.File
	isEmpty := true
	for _, file := range slices.Sorted(maps.Keys(s)) {
		data, err := input.View(file, opts.Limits)
		if err != nil {
			return nil, spec.Coverage{}, named(err, s[file])
		}
		files, isEmpty = append(files, spec.File{Name: s[file], Data: data}), isEmpty && strings.Trim(string(data[:min(len(data), 4096)]), " \t\r\n\ufeff") == "" && len(data) <= 4096
	}
	if isEmpty {
		return nil, spec.Coverage{}, named(document.Refuse(schemas.CodeEmptyInput, "the source is empty"), files[0].Name)
	}
	return spec.Build(ctx, files, opts.Spec)
}
