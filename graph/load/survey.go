package load

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/ignore"
	"github.com/pith/pith/graph/internal/walk"
	"github.com/pith/pith/graph/languages"
	"github.com/pith/pith/internal/input"
)

// findings are the sources, sorted by who reads them.
type findings struct {
	documents []*graph.Graph
	// inputs has one for each producer.
	inputs []graph.Input
	// skipped could not be walked. ignored is only told of: a graph must not change with a build's output.
	skipped, ignored []graph.Skip
}

// survey reads the documents among the sources, and hands out the files of the others.
func (l *Loader) survey(ctx context.Context) (findings, error) {
	var found findings
	var trees []walk.Tree
	sourcesOf := make([][]string, len(l.producers))
	ignored := l.ignores(ctx)
	l.code.isNamed = false
	for _, source := range l.sources {
		if err := ctx.Err(); err != nil {
			return found, err
		}
		tree, g, err := l.open(ctx, source, ignored)
		switch {
		case errors.Is(err, errGo):
			sourcesOf[goProducer], l.code.isNamed = append(sourcesOf[goProducer], source), true
		case err != nil:
			return found, named(err, nameOf(source))
		case g != nil:
			found.documents = append(found.documents, g)
		default:
			for _, file := range tree.Files {
				if !slices.Contains(sourcesOf[file.Owner], source) {
					sourcesOf[file.Owner] = append(sourcesOf[file.Owner], source)
				}
			}
		}
		if tree.Dir != "" {
			trees = append(trees, tree)
		}
	}
	root := walk.Root(l.opts.Dir, trees)
	found.inputs = walk.Inputs(root, trees, len(l.producers), ignored)
	for i := range found.inputs {
		in := &found.inputs[i]
		in.Sources, in.CacheDir, in.Limits = sourcesOf[i], l.opts.CacheDir, l.opts.Limits
	}
	l.specs.isBesideCode = len(found.inputs[goProducer].Files)+len(found.inputs[languagesProducer].Files) > 0
	found.noteSkipped(root, trees)
	return found, nil
}

func (l *Loader) ignores(ctx context.Context) *ignore.List {
	var paths []string
	for _, source := range l.sources {
		paths = append(paths, l.opts.path(strings.TrimSuffix(source, "/...")))
	}
	return walk.Ignores(ctx, paths)
}

func (f *findings) noteSkipped(root string, trees []walk.Tree) {
	var ignored, pruned []string
	for _, tree := range trees {
		fromRoot := func(name string) string { return walk.Relative(root, filepath.Join(tree.Dir, name)) }
		for _, skip := range tree.Skipped {
			f.skipped = append(f.skipped, graph.Skip{Path: fromRoot(skip.Path), Reason: skip.Reason})
		}
		for _, name := range tree.Ignored {
			ignored = append(ignored, fromRoot(name))
		}
		for _, name := range tree.Pruned {
			pruned = append(pruned, fromRoot(name))
		}
	}
	note := func(names []string, reason string) {
		if len(names) > 0 {
			f.ignored = append(f.ignored, graph.Skip{Path: names[0], Reason: reason, Count: len(names)})
		}
	}
	note(ignored, "listed in .gitignore")
	note(pruned, "taken for a build's output; name it as a source to have it read")
}

// open returns the files of a source, or else its graph. With errGo, the source is for Go alone.
func (l *Loader) open(ctx context.Context, source string, ignored *ignore.List) (tree walk.Tree, g *graph.Graph, err error) {
	if source == "" {
		return tree, nil, unknown("the name of a source is empty")
	}
	if source == input.Stdin {
		g, err = l.document(source)
		return tree, g, err
	}
	claimants := make([]walk.Claimant, len(l.producers))
	for i, p := range l.producers {
		claimants[i] = p.Producer
	}
	if folder, isWildcard := strings.CutSuffix(source, "/..."); isWildcard && isFolder(l.opts.path(folder)) {
		tree, err = walk.Source(ctx, l.opts.path(folder), claimants[:goProducer+1], ignored)
		return tree, nil, cmp.Or(err, errGo)
	}
	info, err := os.Stat(l.opts.path(source))
	switch {
	case err != nil && mayBePattern(source):
		return tree, nil, errGo
	case errors.Is(err, fs.ErrNotExist):
		return tree, nil, unknown("there is no such file or folder")
	case err != nil:
		return tree, nil, input.IOError(err)
	}
	tree, err = walk.Source(ctx, l.opts.path(source), claimants, ignored)
	switch {
	case err != nil:
	case info.IsDir() && len(tree.Files) == 0 && mayBePattern(source):
		err = errGo
	case info.IsDir() && len(tree.Files) == 0:
		err = nothingToRead(tree)
	case !info.IsDir() && (len(tree.Files) == 0 || l.code.Claims(source) || path.Ext(source) == ".json"):
		if g, err = l.document(source); !errors.Is(err, errGo) {
			tree = walk.Tree{}
		}
	}
	return tree, g, err
}

func nothingToRead(tree walk.Tree) error {
	switch {
	case len(tree.Skipped) > 0:
		return unknown("the folder holds nothing that can be read; skipped %s", tree.Skipped[0])
	case len(tree.Ignored) > 0:
		return unknown("the folder holds only what .gitignore lists, such as %q; name that as a source", tree.Ignored[0])
	}
	return unknown("the folder holds no code and no Markdown")
}

func nameOf(source string) string {
	switch source {
	case input.Stdin:
		return "standard input"
	case "":
		return `""`
	}
	return source
}

// mayBePattern tells an import path or a wildcard from the name of a file that is missing.
func mayBePattern(source string) bool {
	first, _, nested := strings.Cut(filepath.ToSlash(source), "/")
	extension := strings.ToLower(path.Ext(source))
	switch {
	case strings.HasPrefix(source, "-"):
		return false
	case strings.Contains(source, "..."):
		return true
	case first == "", first[0] == '.', filepath.IsAbs(source), strings.ContainsAny(source, ` \*?:`):
		return false
	case slices.Contains([]string{".json", ".jsonl", ".spx", ".pith", ".txt", ".bin", ".yaml", ".yml"}, extension):
		return false
	case extension == ".go":
		// As in github.com/nats-io/nats.go.
		return nested && strings.Contains(first, ".")
	}
	return !isMarkdown(source) && !(strings.Count(source, ".") == 1 && new(languages.Producer).Claims(source))
}
