package golang

import (
	"crypto/sha256"
	"fmt"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/pith/pith/graph/internal/sums"
)

// inputs are the places whose content decides a listing and its graph. Reading
// them is several times quicker than asking the go command again.
type inputs struct {
	// Trees are searched for packages, beyond the folders of the files that were claimed.
	Trees []string
	// Folders hold packages. The value says whether their tests count.
	Folders map[string]bool
	// Files choose modules, by their content or by their absence, or were named on their own.
	Files map[string]bool
	// Partial is set if only the go command can tell whether the listing still holds.
	Partial bool
}

func (q *query) inputsOf(l *listing) inputs {
	in := inputs{Folders: map[string]bool{}, Files: map[string]bool{}}
	for _, pattern := range q.named {
		if pattern == "std" {
			in.Trees = append(in.Trees, q.tool.stdDir())
		} else if strings.Contains(pattern, "...") || slices.Contains([]string{"all", "cmd", "tool", "work"}, pattern) {
			in.Partial = true
		}
	}
	in.Partial = in.Partial || strings.Contains(q.tool.settings["GOFLAGS"], "modfile")
	for _, file := range q.files {
		in.Files[file], in.Folders[filepath.Dir(file)] = true, true
	}
	modules := in.addModules(q)
	for _, p := range l.all {
		// A package that is missing or refused may turn up anywhere.
		if in.Partial = in.Partial || len(p.Errors) > 0; len(p.GoFiles) == 0 {
			continue
		}
		dir := filepath.Dir(p.GoFiles[0])
		if !in.Folders[dir] {
			in.Folders[dir] = false
		}
		if p.Module == nil {
			continue
		}
		// A new go.mod would take the package from its module, and a new folder could rival it.
		for ; dir == p.Module.Dir || p.Module.Dir != "" && isBelow(dir, p.Module.Dir); dir = filepath.Dir(dir) {
			if in.Files[filepath.Join(dir, "go.mod")] = true; dir == p.Module.Dir {
				break
			}
		}
		for home, path := range modules {
			if below, ok := strings.CutPrefix(p.PkgPath, path+"/"); ok && path != p.Module.Path {
				in.Folders[filepath.Join(home, below)] = true
			}
		}
	}
	for _, root := range l.roots {
		in.Folders[filepath.Dir(root.GoFiles[0])] = true
	}
	return in
}

// addModules adds the files that choose modules, and returns the main modules' paths by folder.
func (in *inputs) addModules(q *query) map[string]string {
	addReplacements := func(home string, replacements []*modfile.Replace) {
		for _, r := range replacements {
			if r.New.Version == "" {
				in.Files[filepath.Join(resolve(home, r.New.Path), "go.mod")] = true
			}
		}
	}
	if work := readWorkspace(q.workspace); work != nil {
		in.Files[q.workspace], in.Files[q.workspace+".sum"] = true, true
		addReplacements(q.dir, work.Replace)
	}
	paths := map[string]string{}
	for _, home := range append(workspaceModules(q.workspace), q.dir) {
		for _, name := range []string{"go.mod", "go.sum", "vendor/modules.txt"} {
			in.Files[filepath.Join(home, name)] = true
		}
		data, _ := os.ReadFile(filepath.Join(home, "go.mod"))
		if module, err := modfile.Parse("go.mod", data, nil); err != nil {
			in.Partial = true
		} else if module.Module != nil {
			paths[home] = module.Module.Mod.Path
			addReplacements(home, module.Replace)
		}
	}
	return paths
}

// state is a file's content, and its standing in the query.
type state struct {
	sum      sum
	standing struct{ isClaimed, isIgnored bool }
}

// digest reads the inputs and the claimed files, and returns the digest of all and the state of each.
func (in *inputs) digest(q *query, memory *sums.Memory) (sum, map[string]state) {
	tool := q.tool
	folders := map[string]bool{}
	maps.Copy(folders, in.Folders)
	for _, tree := range in.Trees {
		addFoldersOf(tree, folders)
	}
	var mu sync.Mutex
	files := map[string]state{}
	add := func(path string) {
		s := state{sum: memory.Of(path)}
		s.standing.isClaimed, s.standing.isIgnored = q.claimed[path] != "", q.ignores(path)
		mu.Lock()
		defer mu.Unlock()
		files[path] = s
	}
	inParallel(slices.Collect(maps.Keys(in.Files)), add)
	inParallel(slices.Collect(maps.Keys(q.claimed)), add)
	// A file for another platform stays out, whatever it holds.
	platform := build.Context{
		GOOS: tool.build.GOOS, GOARCH: tool.build.GOARCH, BuildTags: strings.Split(tool.build.Tags, ","), OpenFile: openBlank,
	}
	inParallel(slices.Collect(maps.Keys(folders)), func(folder string) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() || q.claimed[filepath.Join(folder, name)] != "" || !folders[folder] && strings.HasSuffix(name, "_test.go") {
				continue
			}
			// C and assembly match too. All they can do is make the go command complain, which it does not of its own.
			if match, _ := platform.MatchFile("", name); match && (isGoFile(name) || !isBelow(folder, tool.stdDir())) {
				add(filepath.Join(folder, name))
			}
		}
	})
	hash := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		s := files[path]
		fmt.Fprintf(hash, "%s\x00%s%t%t", path, s.sum[:], s.standing.isClaimed, s.standing.isIgnored)
	}
	return sum(hash.Sum(nil)), files
}

// addFoldersOf adds the folders in which a wildcard looks for packages.
func addFoldersOf(tree string, folders map[string]bool) {
	_ = filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil //nolint:nilerr // The go command skips what it cannot read, too.
		case path != tree && (isSkipped(entry.Name()) || isFile(filepath.Join(path, "go.mod"))):
			return fs.SkipDir
		}
		if folders[path] = true; path != tree && entry.Name() == "vendor" {
			return fs.SkipDir
		}
		return nil
	})
}
