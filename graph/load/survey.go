package load

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/walk"
	"github.com/pith/pith/internal/input"
)

// findings are the sources, sorted by who reads them.
type findings struct {
	documents []*graph.Graph
	// inputs has one for each producer.
	inputs []graph.Input
}

// survey reads the documents among the sources, and hands out the files of the others.
func (l *Loader) survey(ctx context.Context) (findings, error) {
	var found findings
	var trees []walk.Tree
	l.code.sources = nil
	for _, source := range l.sources {
		if err := ctx.Err(); err != nil {
			return found, err
		}
		tree, g, err := l.open(ctx, source)
		switch {
		case errors.Is(err, errGo):
			l.code.sources = append(l.code.sources, source)
		case err != nil:
			return found, named(err, nameOf(source))
		case g != nil:
			found.documents = append(found.documents, g)
		default:
			trees = append(trees, tree)
		}
	}
	found.inputs = walk.Inputs(trees, len(l.producers))
	for i := range found.inputs {
		found.inputs[i].CacheDir, found.inputs[i].Limits = l.opts.CacheDir, l.opts.Limits
	}
	return found, nil
}

// open returns the files of a source, or else its graph, or else errGo.
func (l *Loader) open(ctx context.Context, source string) (tree walk.Tree, g *graph.Graph, err error) {
	if source == "" {
		return tree, nil, unknown("the name of a source is empty")
	}
	if source == input.Stdin {
		g, err = l.document(source)
		return tree, g, err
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
	claimants := make([]walk.Claimant, len(l.producers))
	for i, p := range l.producers {
		claimants[i] = p
	}
	tree, err = walk.Source(ctx, l.opts.path(source), claimants)
	switch {
	case err != nil:
	case info.IsDir() && !isSpecification(tree):
		err = errGo
	case !info.IsDir() && (len(tree.Files) == 0 || l.code.Claims(source)):
		g, err = l.document(source)
	}
	return tree, g, err
}

// isSpecification reports whether a folder is mostly Markdown, and no Go package or module itself.
func isSpecification(tree walk.Tree) bool {
	lead := 0
	for _, file := range tree.Files {
		switch {
		case isMarkdown(file.Within):
			lead++
		case !strings.Contains(file.Within, "/"):
			return false
		case path.Ext(file.Within) == ".go":
			lead--
		}
	}
	return lead > 0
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
	return !isMarkdown(source)
}
