package golang

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/pith/pith/graph/internal/walk"
	"github.com/pith/pith/internal/input"
)

func moduleRoot(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		// The go command ignores a go.mod that lies in the temporary folder itself.
		if isFile(filepath.Join(dir, "go.mod")) && dir != filepath.Clean(os.TempDir()) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func readWorkspace(path string) *modfile.WorkFile {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	work, _ := modfile.ParseWork(path, data, nil)
	return work
}

func workspaceModules(path string) (dirs []string) {
	if work := readWorkspace(path); work != nil {
		for _, use := range work.Use {
			dirs = append(dirs, resolve(filepath.Dir(path), use.Path))
		}
	}
	return dirs
}

func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}

// readModule returns an empty file for one that is missing or malformed, of which the go command will speak.
func readModule(dir string) *modfile.File {
	input.Note(filepath.Join(dir, "go.mod"))
	data, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	module, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		return &modfile.File{}
	}
	return module
}

// ignoreDirectives returns a function that gives the folder, at or above a
// dir of the module, which its go.mod ignores, or "" if there is none.
func ignoreDirectives(module string) func(dir string) string {
	directives := readModule(module).Ignore
	return func(dir string) string {
		for _, directive := range directives {
			// With ./ a path starts at the module's root, and without it at any depth.
			ignored, isRooted := strings.CutPrefix(filepath.ToSlash(directive.Path), "./")
			ignored = "/" + strings.Trim(ignored, "/") + "/"
			before, _, found := strings.Cut("/"+walk.Relative(module, dir)+"/", ignored)
			if found && (before == "" || !isRooted) {
				return filepath.Join(module, before, ignored)
			}
		}
		return ""
	}
}
