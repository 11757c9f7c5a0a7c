package walk

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/ignore"
)

// manifests are the files that mark the top of a project.
var manifests = []string{
	".git", "go.mod", "go.work", "package.json", "pyproject.toml", "setup.py", "Cargo.toml",
	"pom.xml", "build.gradle", "build.gradle.kts",
}

// ProjectOf returns the nearest folder with a manifest, at or above dir, or else dir.
// A testdata folder belongs to no project above it, nor does anything to the home or the temporary folder.
func ProjectOf(dir string) string {
	home, _ := os.UserHomeDir()
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if at == home || at == filepath.Clean(os.TempDir()) || filepath.Base(at) == "testdata" {
			break
		}
		for _, name := range manifests {
			if _, err := os.Lstat(filepath.Join(at, name)); err == nil {
				return at
			}
		}
	}
	return dir
}

// Holds reports whether a path is a folder or lies below it.
func Holds(folder, path string) bool {
	const separator = string(filepath.Separator)
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, separator)+separator)
}

// Relative returns a path from a folder, with forward slashes.
func Relative(folder, path string) string {
	relative, err := filepath.Rel(folder, path)
	if err != nil {
		relative = path
	}
	return filepath.ToSlash(relative)
}

// Root returns the nearest folder that holds the projects of all trees, or else that of dir.
func Root(dir string, trees []Tree) (root string) {
	if len(trees) == 0 {
		located, _, _ := Locate(cmp.Or(dir, "."))
		return ProjectOf(located)
	}
	for _, tree := range trees {
		project := ProjectOf(tree.Dir)
		if root == "" {
			root = project
		}
		for !Holds(root, project) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	return root
}

// Inputs returns the files of each of count claimants. A file that
// two trees hold is given once, with its name within the wider one.
func Inputs(root string, trees []Tree, count int, ignored *ignore.List) []graph.Input {
	claimed := make([]map[string]graph.File, count)
	for i := range claimed {
		claimed[i] = map[string]graph.File{}
	}
	for _, tree := range trees {
		for _, found := range tree.Files {
			path := filepath.Join(tree.Dir, found.Within)
			file := claimed[found.Owner][path]
			file.Path, file.Name = path, Relative(root, path)
			file.IsNamed = file.IsNamed || tree.IsFile
			if len(found.Within) > len(file.Within) {
				file.Within = found.Within
			}
			claimed[found.Owner][path] = file
		}
	}
	inputs := make([]graph.Input, count)
	for i, files := range claimed {
		inputs[i].Root, inputs[i].IsIgnored = root, ignored.Has
		for _, path := range slices.Sorted(maps.Keys(files)) {
			inputs[i].Files = append(inputs[i].Files, files[path])
		}
	}
	return inputs
}
