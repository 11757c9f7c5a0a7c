package load

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/git"
	"github.com/pith/pith/graph/internal/walk"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

const revisionPrefix = "git:"

// cutRevision takes git:REVISION or git:REVISION:PATH apart. The path is empty in the first form.
func cutRevision(source string) (name, path string, ok bool) {
	rest, ok := strings.CutPrefix(source, revisionPrefix)
	name, path, _ = strings.Cut(rest, ":")
	return name, path, ok
}

// IsRevision reports whether a source is git:REVISION, with no path.
func IsRevision(source string) bool {
	_, _, ok := cutRevision(source)
	return ok && strings.Count(source, ":") == 1
}

// Older returns the sources that against stands for in a diff of sources: a git:REVISION
// among them means those very sources, as they were then.
func Older(sources, against []string) (older []string) {
	for _, other := range against {
		if !IsRevision(other) {
			older = append(older, other)
			continue
		}
		for _, source := range sources {
			if _, path, isRevision := cutRevision(source); isRevision {
				source = cmp.Or(path, ".")
			}
			older = append(older, other+":"+source)
		}
	}
	return older
}

// revision is some sources as a commit has them. They are copied to a temporary
// folder to be read, so the working tree and the index are left alone.
type revision struct {
	name  string
	paths []string
	// graph was made from tree.
	tree  string
	graph *graph.Graph
}

func (l *Loader) addRevision(name, path string) {
	at := slices.IndexFunc(l.revisions, func(r *revision) bool { return r.name == name })
	if at < 0 {
		at, l.revisions = len(l.revisions), append(l.revisions, &revision{name: name})
	}
	l.revisions[at].paths = append(l.revisions[at].paths, cmp.Or(path, "."))
}

func (r *revision) current(ctx context.Context, opts Options) (*graph.Graph, error) {
	blame := func(err error) error {
		if schemas.CodeOf(err) == "" && ctx.Err() == nil {
			err = input.IOError(err)
		}
		return named(err, revisionPrefix+r.name)
	}
	repository := git.Around(resolved(opts.path(r.paths[0])))
	if repository == "" {
		return nil, blame(unknown("%q lies in no git repository", r.paths[0]))
	}
	tree, err := repository.Tree(ctx, r.name)
	if err != nil {
		return nil, blame(err)
	}
	if tree != r.tree {
		if r.graph, err = r.read(ctx, repository, tree, opts); err != nil {
			r.tree = ""
			return nil, blame(err)
		}
		r.tree = tree
	}
	return r.graph, nil
}

// resolved returns a path as an absolute one without links, as far as it exists.
func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if located, _, err := walk.Locate(path); err == nil || path == filepath.Dir(path) {
		return cmp.Or(located, path)
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

func (r *revision) read(ctx context.Context, repository git.Repository, tree string, opts Options) (*graph.Graph, error) {
	scratch, err := os.MkdirTemp("", "pith-revision-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	// The copy has the whole path, since go.mod may lead up from it, and code outside a module is named by its folder.
	top := string(repository)
	copied := filepath.Join(resolved(scratch), withinScratch(top))
	var names []string
	for _, source := range r.paths {
		located := resolved(opts.path(source))
		if !walk.Holds(top, located) {
			return nil, unknown("%q lies outside the repository", source)
		}
		names = append(names, walk.Relative(top, located))
	}
	readers := NewLoader(nil, Options{}).producers
	missing, err := repository.Export(ctx, tree, copied, func(name string) bool {
		return slices.Contains(names, name) || slices.Contains(moduleFiles, path.Base(name)) ||
			slices.ContainsFunc(readers, func(p *producer) bool { return p.Claims(name) })
	})
	if err == nil {
		err = lendGo(ctx, repository, resolved(scratch))
	}
	if err == nil {
		// This marks the project's root, as it does in the working tree.
		err = os.WriteFile(filepath.Join(copied, ".git"), nil, 0o600)
	}
	if err != nil {
		return nil, err
	}

	// A cache would be keyed by the temporary folder, and skips are told by the caller.
	inner := opts
	inner.Dir, inner.CacheDir, inner.OnSkip, inner.IsResident = copied, "", nil, false
	if dir := resolved(opts.path(".")); walk.Holds(top, dir) && isFolder(filepath.Join(copied, walk.Relative(top, dir))) {
		inner.Dir = filepath.Join(copied, walk.Relative(top, dir))
	}
	sources := r.sourcesIn(copied, names, opts)
	var skipped []graph.Skip
	for _, name := range missing {
		skipped = append(skipped, graph.Skip{Path: name, Reason: "the submodule is not checked out at that commit"})
	}
	return loadCopy(ctx, sources, skipped, inner)
}

// moduleFiles are read by the go command, and claimed by no producer.
var moduleFiles = []string{"go.sum", "go.work.sum", "modules.txt"}

// sourcesIn returns the sources within a copy of the repository, less those that did not exist yet.
func (r *revision) sourcesIn(copied string, names []string, opts Options) (sources []string) {
	for i, source := range r.paths {
		_, absent := os.Stat(filepath.Join(copied, strings.TrimSuffix(names[i], "...")))
		_, absentNow := os.Stat(opts.path(strings.TrimSuffix(source, "/...")))
		switch {
		case absent == nil:
			sources = append(sources, filepath.Join(copied, names[i]))
		case absentNow != nil:
			sources = append(sources, source) // an import path, or a mistake that the loader will name
		}
	}
	return sources
}

func loadCopy(ctx context.Context, sources []string, skipped []graph.Skip, opts Options) (*graph.Graph, error) {
	rest, err := graph.New(nil, nil)
	if skipped != nil {
		rest, err = skipGraph(skipped)
	}
	if err != nil || sources == nil {
		return rest, err
	}
	g, err := Load(ctx, sources, opts)
	if failure, ok := errors.AsType[*SourceError](err); ok {
		// Its names are those of the temporary folder.
		err = failure.Err
	}
	if err != nil || skipped == nil {
		return g, err
	}
	return graph.Merge(g, rest)
}
