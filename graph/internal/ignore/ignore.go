// Package ignore says which files a project's .gitignore files list.
//
// It reads them itself, since a copy of a project has them but no repository to ask.
// Where there is one, a file that git tracks is never ignored, as in git.
package ignore

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pith/pith/graph/internal/git"
)

// List answers for one state of the files. It is safe for concurrent use.
type List struct {
	ctx   context.Context
	named []string

	mu      sync.Mutex
	folders map[string]*folder
	// tracked holds, by top, the files that git tracks and their folders.
	tracked map[string]map[string]bool
}

type folder struct {
	// top is the repository that holds the folder, or "".
	path, top string
	// rules are those in force here, the weakest first.
	rules []rules
	// isListed is set if a rule lists the folder or one above it.
	isListed bool
}

// rules are the patterns of one file, which apply below a folder.
type rules struct {
	base     string
	patterns []pattern
}

// New returns a list that spares the named paths. A named folder that would be
// ignored, or all of whose files would, is spared every rule from above it.
func New(ctx context.Context, named []string) *List {
	return &List{
		ctx: ctx, named: named,
		folders: map[string]*folder{}, tracked: map[string]map[string]bool{},
	}
}

// Has reports whether an absolute path is ignored.
func (l *List) Has(path string, isFolder bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	above := l.folder(filepath.Dir(path))
	if !above.lists(path, isFolder) || l.trackedIn(above.top)[path] {
		return false
	}
	return !slices.Contains(l.named, path)
}

func (l *List) folder(path string) *folder {
	if known := l.folders[path]; known != nil {
		return known
	}
	f := &folder{path: path}
	if mark, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
		// An empty file marks the copy of a commit, all of which is tracked.
		if f.top = path; mark.IsDir() || mark.Size() > 0 {
			users, _ := git.Repository(path).UsersIgnoreFile(l.ctx) // Without git there is no such setting.
			if users, err = filepath.EvalSymlinks(users); err == nil {
				f.read(users)
			}
		}
		f.read(filepath.Join(path, ".git", "info", "exclude"))
	} else if path != filepath.Dir(path) {
		above := l.folder(filepath.Dir(path))
		f.top, f.rules, f.isListed = above.top, slices.Clip(above.rules), above.lists(path, true)
		// No pattern spells out a name with a zero byte, so only one for all names lists it.
		if slices.Contains(l.named, path) && f.lists(filepath.Join(path, "\x00"), false) {
			f.rules, f.isListed = nil, false
		}
	}
	f.read(filepath.Join(path, ".gitignore"))
	l.folders[path] = f
	return f
}

func (f *folder) read(file string) {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return
	}
	if text, err := os.ReadFile(file); err == nil {
		f.rules = append(f.rules, rules{f.path, parse(string(text))})
	}
}

// lists judges an entry of the folder. The last pattern that matches decides.
func (f *folder) lists(entry string, isFolder bool) bool {
	if f.isListed {
		return true
	}
	for _, r := range slices.Backward(f.rules) {
		relative, _ := filepath.Rel(r.base, entry)
		relative = filepath.ToSlash(relative)
		for _, p := range slices.Backward(r.patterns) {
			subject := relative
			if p.isLoose {
				subject = path.Base(relative)
			}
			if (isFolder || !p.isFolder) && p.expression.MatchString(subject) {
				return !p.isNegated
			}
		}
	}
	return false
}

func (l *List) trackedIn(top string) map[string]bool {
	if l.tracked[top] != nil {
		return l.tracked[top]
	}
	tracked := map[string]bool{}
	l.tracked[top] = tracked
	if top != "" {
		// Without git, the patterns alone decide.
		names, _ := git.Repository(top).Tracked(l.ctx)
		for _, name := range names {
			for ; name != "." && !tracked[filepath.Join(top, name)]; name = path.Dir(name) {
				tracked[filepath.Join(top, name)] = true
			}
		}
	}
	return tracked
}
