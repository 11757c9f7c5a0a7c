// Package walk finds the files of sources, and sorts them by the producer that claims them.
package walk

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pith/pith/internal/input"
)

// Claimant is the part of a producer that chooses files.
type Claimant interface {
	Claims(name string) bool
	Enters(folder string) bool
}

// Tree is what one source holds.
type Tree struct {
	// Dir is the absolute path of the source, or of its folder if it is a file.
	Dir    string
	IsFile bool
	Files  []File
}

// File is a claimed file.
type File struct {
	// Within is relative to the tree's folder, with forward slashes.
	Within string
	// Owner is the index of the claimant.
	Owner int
}

// Source walks a folder, or offers a single file.
func Source(ctx context.Context, source string, claimants []Claimant) (Tree, error) {
	dir, err := filepath.Abs(source)
	if err != nil {
		return Tree{}, input.IOError(err)
	}
	info, err := os.Stat(dir)
	if err != nil {
		return Tree{}, input.IOError(err)
	}
	input.NoteFile(dir, info)
	w := walker{ctx: ctx, tree: Tree{Dir: dir}}
	if !info.IsDir() {
		w.tree = Tree{Dir: filepath.Dir(dir), IsFile: true}
		w.offer(filepath.Base(dir), claimants)
		return w.tree, nil
	}
	w.enter(".", claimants)
	return w.tree, ctx.Err()
}

type walker struct {
	ctx  context.Context
	tree Tree
}

// enter walks a folder. A claimant that stays out of it is nil.
func (w *walker) enter(folder string, claimants []Claimant) {
	entries, _ := os.ReadDir(filepath.Join(w.tree.Dir, folder))
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case w.ctx.Err() != nil:
		case entry.IsDir():
			if inside := entering(name, claimants); inside != nil {
				w.enter(name, inside)
			}
		case !strings.HasPrefix(entry.Name(), ".") && w.isRegular(name, entry):
			w.offer(name, claimants)
		}
	}
}

func (w *walker) isRegular(name string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type().IsRegular()
	}
	info, err := os.Stat(filepath.Join(w.tree.Dir, name))
	return err == nil && info.Mode().IsRegular()
}

// entering returns the claimants that enter a folder, each at its index, or nil if none does.
func entering(folder string, claimants []Claimant) (inside []Claimant) {
	for i, claimant := range claimants {
		if claimant != nil && claimant.Enters(folder) {
			if inside == nil {
				inside = make([]Claimant, len(claimants))
			}
			inside[i] = claimant
		}
	}
	return inside
}

func (w *walker) offer(name string, claimants []Claimant) {
	for i, claimant := range claimants {
		if claimant != nil && claimant.Claims(name) {
			w.tree.Files = append(w.tree.Files, File{Within: name, Owner: i})
			return
		}
	}
}
