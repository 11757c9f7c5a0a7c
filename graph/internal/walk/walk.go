// Package walk finds the files of sources, and sorts them by the producer that claims them.
package walk

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/git"
	"github.com/pith/pith/graph/internal/ignore"
	"github.com/pith/pith/internal/input"
)

// Claimant is the part of a [graph.Producer] that chooses files.
type Claimant interface {
	Claims(name string) bool
	Enters(folder string) bool
}

// Tree is what one source holds. All names in it are relative to Dir, with forward slashes.
type Tree struct {
	// Dir is the real, absolute path of the source, or of its folder if it is a file.
	Dir    string
	IsFile bool
	Files  []File
	// Skipped are the links and folders that could not be followed or read.
	Skipped []graph.Skip
	// Ignored are the files that would have been claimed, and the folders that hold such, but for a .gitignore.
	Ignored []string
	// Pruned are the folders with such files that were taken for a build's output.
	Pruned []string
}

// File is a claimed file.
type File struct {
	Within string
	// Owner is the index of the claimant.
	Owner int
}

// Locate returns the absolute path of a source. Links are resolved, except that a file keeps its own name.
func Locate(source string) (located string, isFolder bool, err error) {
	info, err := os.Stat(source)
	if err != nil {
		return "", false, err
	}
	folder, name := source, ""
	if !info.IsDir() {
		folder, name = filepath.Split(source)
	}
	if folder, err = filepath.Abs(folder); err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	return filepath.Join(folder, name), info.IsDir(), err
}

// Ignores returns the list of ignored files that spares the given sources.
func Ignores(ctx context.Context, sources []string) *ignore.List {
	var named []string
	for _, source := range sources {
		if located, _, err := Locate(source); err == nil {
			named = append(named, located)
		}
	}
	return ignore.New(ctx, named)
}

// Source walks a folder, or offers a single file. A claimant may be nil.
func Source(ctx context.Context, source string, claimants []Claimant, ignored *ignore.List) (Tree, error) {
	located, isFolder, err := Locate(source)
	if err != nil {
		return Tree{}, input.IOError(err)
	}
	input.Note(located)
	if !isFolder {
		tree := Tree{Dir: filepath.Dir(located), IsFile: true}
		if owner := ownerOf(filepath.Base(located), claimants); owner >= 0 {
			tree.Files = []File{{filepath.Base(located), owner}}
		}
		return tree, nil
	}
	w := walker{ctx: ctx, tree: Tree{Dir: located}, ignored: ignored, seen: map[string]bool{}}
	w.border = cmp.Or(string(git.Around(located)), ProjectOf(located))
	if err := w.enter(place{".", located, claimants}); err != nil {
		return Tree{}, input.IOError(err)
	}
	// Links come last, so that a folder which the source holds anyway is read under its own name.
	for i := 0; i < len(w.links); i++ {
		w.descend(w.links[i])
	}
	return w.tree, ctx.Err()
}

type walker struct {
	ctx     context.Context
	tree    Tree
	ignored *ignore.List
	// border is the folder that no link may leave.
	border string
	// seen holds the real paths of the folders entered, and links those still to enter through a link.
	seen  map[string]bool
	links []place
}

// place is a folder, with the claimants that look into it.
type place struct {
	name, real string
	claimants  []Claimant
}

func (w *walker) skip(name, reason string) {
	w.tree.Skipped = append(w.tree.Skipped, graph.Skip{Path: name, Reason: reason})
}

func (w *walker) descend(p place) {
	if !w.seen[p.real] && w.enter(p) != nil {
		w.skip(p.name, "the folder cannot be read")
	}
}

func (w *walker) enter(p place) error {
	w.seen[p.real] = true
	entries, err := os.ReadDir(p.real)
	siblings := namesOf(entries)
	for _, entry := range entries {
		if w.ctx.Err() == nil {
			w.visit(p, entry, siblings)
		}
	}
	return err
}

func namesOf(entries []fs.DirEntry) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func (w *walker) visit(above place, entry fs.DirEntry, siblings []string) {
	name, location := path.Join(above.name, entry.Name()), filepath.Join(above.real, entry.Name())
	mode, isLink := entry.Type(), entry.Type()&fs.ModeSymlink != 0
	if isLink {
		if info, err := os.Stat(location); err == nil {
			mode = info.Mode()
		}
	}
	owner, inside := -1, []Claimant(nil)
	if mode.IsDir() {
		inside = entering(name, siblings, above.claimants)
		if unpruned := entering(name, nil, above.claimants); countOf(inside) < countOf(unpruned) && !w.ignored.Has(location, true) &&
			holdsClaims(place{name, location, unpruned}) {
			w.tree.Pruned = append(w.tree.Pruned, name)
		}
	} else if !strings.HasPrefix(entry.Name(), ".") {
		owner = ownerOf(name, above.claimants)
	}
	if owner < 0 && inside == nil {
		return
	}
	if w.ignored.Has(location, entry.IsDir()) {
		if owner >= 0 || !isLink && holdsClaims(place{name, location, inside}) {
			w.tree.Ignored = append(w.tree.Ignored, name)
		}
		return
	}
	if isLink {
		if location = w.follow(name, location, mode.IsDir()); location == "" {
			return
		}
	}
	switch {
	case mode.IsDir() && isLink:
		w.links = append(w.links, place{name, location, inside})
	case mode.IsDir():
		w.descend(place{name, location, inside})
	case mode.IsRegular():
		w.tree.Files = append(w.tree.Files, File{name, owner})
	default:
		w.skip(name, "it is not a regular file")
	}
}

// follow returns where a link leads, or names it and returns "".
func (w *walker) follow(name, link string, isFolder bool) string {
	target, err := filepath.EvalSymlinks(link)
	switch {
	case err != nil:
		w.skip(name, "the link leads nowhere")
	case !Holds(w.border, target):
		w.skip(name, "the link leads out of the repository")
	case w.ignored.Has(target, isFolder):
		w.tree.Ignored = append(w.tree.Ignored, name)
	default:
		return target
	}
	return ""
}

// holdsClaims reports whether a folder has a file that someone would claim.
// Build output can be huge, so after a while it assumes that there is one.
func holdsClaims(top place) bool {
	const mostFolders = 50
	places := []place{top}
	for i := 0; i < len(places); i++ {
		if i == mostFolders {
			return true
		}
		entries, _ := os.ReadDir(places[i].real)
		siblings := namesOf(entries)
		for _, entry := range entries {
			name := path.Join(places[i].name, entry.Name())
			if !entry.IsDir() && ownerOf(name, places[i].claimants) >= 0 {
				return true
			}
			if !entry.IsDir() {
				continue
			}
			if inside := entering(name, siblings, places[i].claimants); inside != nil {
				places = append(places, place{name, filepath.Join(places[i].real, entry.Name()), inside})
			}
		}
	}
	return false
}

// entering returns the claimants that enter a folder, each at its index, or nil if none does.
func entering(folder string, siblings []string, claimants []Claimant) (inside []Claimant) {
	for i, claimant := range claimants {
		if claimant == nil || !claimant.Enters(folder) {
			continue
		}
		if pruner, ok := claimant.(graph.Pruner); ok && pruner.Prunes(folder, siblings) {
			break
		}
		if inside == nil {
			inside = make([]Claimant, len(claimants))
		}
		inside[i] = claimant
	}
	return inside
}

func countOf(claimants []Claimant) (count int) {
	for _, claimant := range claimants {
		if claimant != nil {
			count++
		}
	}
	return count
}

func ownerOf(name string, claimants []Claimant) int {
	return slices.IndexFunc(claimants, func(c Claimant) bool { return c != nil && c.Claims(name) })
}
