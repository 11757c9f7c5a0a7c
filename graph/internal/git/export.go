package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/schemas"
)

// Modes of the entries of a tree.
const (
	modeLink      = "120000"
	modeSubmodule = "160000"
)

type entry struct {
	mode, object, name string
	size               int64
}

// Export copies a tree's files into a folder. Where wants says no, the copy is empty.
// Submodules come along if they are checked out; it returns the names of the others.
func (r Repository) Export(ctx context.Context, tree, folder string, wants func(name string) bool) (missing []string, err error) {
	entries, err := r.entries(ctx, tree)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	// Writing through a root keeps a link in the tree from leading a file out of the folder.
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var blobs []entry
	for _, e := range entries {
		if err := root.MkdirAll(path.Dir(e.name), 0o700); err != nil {
			return nil, err
		}
		switch {
		case e.mode == modeSubmodule:
			missing = append(missing, r.exportSubmodule(ctx, e, folder, wants)...)
		case e.mode == modeLink || wants(e.name):
			blobs = append(blobs, e)
		default:
			if err := root.WriteFile(e.name, nil, 0o600); err != nil {
				return nil, err
			}
		}
	}
	return missing, r.copyBlobs(ctx, blobs, root)
}

func (r Repository) entries(ctx context.Context, tree string) ([]entry, error) {
	records, err := r.list(ctx, "ls-tree", "-r", "-z", "--long", "--full-tree", tree)
	var entries []entry
	for _, record := range records {
		facts, name, _ := strings.Cut(record, "\t")
		if !filepath.IsLocal(name) || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
			return nil, schemas.Errorf(schemas.CodeBadSource, "the revision holds %.200q, which git would not check out", name)
		}
		e := entry{name: name}
		var kind string
		_, _ = fmt.Sscan(facts, &e.mode, &kind, &e.object, &e.size) // A submodule has no size.
		entries = append(entries, e)
	}
	return entries, err
}

func (r Repository) exportSubmodule(ctx context.Context, e entry, folder string, wants func(string) bool) (missing []string) {
	home := filepath.Join(string(r), e.name)
	if Around(home) != Repository(home) {
		return []string{e.name}
	}
	missing, err := Repository(home).Export(ctx, e.object, filepath.Join(folder, e.name), func(name string) bool {
		return wants(path.Join(e.name, name))
	})
	if err != nil {
		return []string{e.name}
	}
	for i := range missing {
		missing[i] = path.Join(e.name, missing[i])
	}
	return missing
}

// copyBlobs reads all contents from one process, which answers each name with a line, the bytes and a line end.
func (r Repository) copyBlobs(ctx context.Context, blobs []entry, root *os.Root) error {
	var names strings.Builder
	for _, blob := range blobs {
		names.WriteString(blob.object + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := r.command(ctx, "cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin = strings.NewReader(names.String())
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	out := bufio.NewReaderSize(pipe, 64<<10)
	for _, blob := range blobs {
		if err := copyBlob(out, blob, root); err != nil {
			stop()
			_ = cmd.Wait()
			return err
		}
	}
	return cmd.Wait()
}

func copyBlob(out *bufio.Reader, blob entry, root *os.Root) error {
	if line, _ := out.ReadString('\n'); line != fmt.Sprintln(blob.size) {
		return schemas.Errorf(schemas.CodeBadSource, "the repository lacks the content of %.200q", blob.name)
	}
	content := io.LimitReader(out, blob.size)
	if blob.mode == modeLink {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		// Where the system has no links, git too checks out none.
		_ = root.Symlink(string(target), blob.name)
	} else if err := copyFile(content, blob.name, root); err != nil {
		return err
	}
	_, err := out.Discard(len("\n"))
	return err
}

func copyFile(content io.Reader, name string, root *os.Root) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
