package walk

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
)

// manifests are the files that mark the top of a project.
var manifests = []string{
	".git", "go.mod", "go.work", "package.json", "pyproject.toml", "setup.py", "Cargo.toml",
	"pom.xml", "build.gradle", "build.gradle.kts",
}

// projectOf returns the nearest folder with a manifest, at or above dir, or else dir.
// A testdata folder belongs to no project above it, nor does anything to the home or the temporary folder.
func projectOf(dir string) string {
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

// Root returns the nearest folder that holds the projects of all trees.
func Root(trees []Tree) (root string) {
	for _, tree := range trees {
		project := projectOf(tree.Dir)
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
func Inputs(trees []Tree, count int) []graph.Input {
	root := Root(trees)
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
		inputs[i].Root = root
		for _, path := range slices.Sorted(maps.Keys(files)) {
			inputs[i].Files = append(inputs[i].Files, files[path])
		}
	}
	return inputs
}
