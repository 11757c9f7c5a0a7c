package load

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/pith/pith/graph/internal/git"
	"github.com/pith/pith/graph/internal/walk"
)

// withinScratch returns where the copy of an absolute path lies in the temporary folder.
func withinScratch(path string) string {
	return filepath.Join(".", strings.TrimPrefix(path, filepath.VolumeName(path)))
}

// lendGo gives the copy of a commit the Go code that no commit has, and that the working tree needs to check types:
// modules outside the repository, and ignored files. Without it, code that has not changed would seem to have.
func lendGo(ctx context.Context, repository git.Repository, scratch string) error {
	top, hasGo := string(repository), false
	copied := filepath.Join(scratch, withinScratch(top))
	var named []string
	err := filepath.WalkDir(copied, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && (entry.Name() == "go.mod" || entry.Name() == "go.work") {
			hasGo = true
			for _, folder := range foldersNamedBy(file) {
				named = append(named, filepath.Join(top, walk.Relative(copied, filepath.Dir(file)), folder))
			}
		}
		return err
	})
	if err != nil || !hasGo {
		return err
	}
	// Writing through a root keeps a link from leading a file out of the temporary folder.
	root, err := os.OpenRoot(scratch)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, folder := range named {
		// Where this fails, as it does for a folder around the repository, the go command says what it lacks.
		if !walk.Holds(top, folder) && root.MkdirAll(filepath.Dir(withinScratch(folder)), 0o700) == nil {
			_ = root.Symlink(folder, withinScratch(folder))
		}
	}
	return lendIgnored(ctx, repository, root)
}

var patternEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// lendIgnored copies the ignored Go files, and lists them as ignored in the copy too.
func lendIgnored(ctx context.Context, repository git.Repository, root *os.Root) error {
	names, err := repository.IgnoredGo(ctx)
	if err != nil {
		return err
	}
	var patterns strings.Builder
	for _, name := range names {
		original := filepath.Join(string(repository), name)
		info, err := os.Lstat(original)
		if _, absent := root.Lstat(withinScratch(original)); absent == nil || err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, err := os.ReadFile(original)
		if err == nil && root.MkdirAll(filepath.Dir(withinScratch(original)), 0o700) == nil && root.WriteFile(withinScratch(original), data, 0o600) == nil {
			patterns.WriteString("/" + patternEscapes.Replace(name) + "\n")
		}
	}
	// The commit's own list was copied empty, or as a link.
	list := withinScratch(filepath.Join(string(repository), ".gitignore"))
	_ = root.Remove(list)
	return root.WriteFile(list, []byte(patterns.String()), 0o600)
}

// foldersNamedBy returns the relative folders of a go.mod or go.work. The go command reports a malformed one.
func foldersNamedBy(file string) (folders []string) {
	data, _ := os.ReadFile(file)
	var replaced []*modfile.Replace
	if module, err := modfile.Parse(file, data, nil); err == nil {
		replaced = module.Replace
	} else if work, err := modfile.ParseWork(file, data, nil); err == nil {
		replaced = work.Replace
		for _, use := range work.Use {
			folders = append(folders, use.Path)
		}
	}
	for _, r := range replaced {
		folders = append(folders, r.New.Path)
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !strings.HasPrefix(folder, ".") })
}
