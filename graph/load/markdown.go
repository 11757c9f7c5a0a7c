package load

import (
	"bytes"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/spec"
	"github.com/pith/pith/schemas"
)

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(name)))
}

// markdown is the producer of specifications.
type markdown struct {
	opts Options
	// isBesideCode says that the sources also hold code, which a stray file of Markdown must not keep from being read.
	isBesideCode bool
}

func (*markdown) Claims(name string) bool { return isMarkdown(name) }

// specFolders are the hidden folders in which tools keep specifications.
var specFolders = []string{".kiro", ".specify", ".openspec", ".specs", ".spec", ".spec-workflow", ".adr", ".taskmaster", ".agent-os"}

func (*markdown) Enters(folder string) bool {
	// Spec Kit's templates are forms to fill in, whose labels would rival the real ones.
	isForm := strings.HasSuffix("/"+folder, "/.specify/templates")
	return graph.IsOrdinaryFolder(folder) && !isForm || slices.Contains(specFolders, path.Base(folder))
}

// Load reads all the files as one specification, so that links and merges span its sources.
func (m *markdown) Load(ctx context.Context, in graph.Input) (*graph.Graph, error) {
	names := distinctNames(in.Files)
	var files []spec.File
	var skipped []graph.Skip
	skips := func(name string, err error) bool {
		file := in.Files[slices.Index(names, name)]
		skipped = append(skipped, graph.Skip{Path: file.Name, Reason: err.Error()})
		return m.isBesideCode && !file.IsNamed
	}
	for i, file := range in.Files {
		if data, err := in.Read(file); err == nil {
			files = append(files, spec.File{Name: names[i], Data: data})
		} else if !skips(names[i], err) {
			return nil, named(err, names[i])
		}
	}
	hasText := func(file spec.File) bool { return len(bytes.TrimLeft(file.Data, " \t\r\n\ufeff")) > 0 }
	if !slices.ContainsFunc(files, hasText) && (!m.isBesideCode || in.Files[0].IsNamed) {
		return nil, named(schemas.Errorf(schemas.CodeEmptyInput, "the source is empty"), names[0])
	}
	for {
		g, err := m.build(ctx, files, skipped)
		bad, isOfFile := errors.AsType[*spec.FileError](err)
		if !isOfFile || !skips(bad.Name, bad.Err) {
			return g, err
		}
		files = slices.DeleteFunc(files, func(file spec.File) bool { return file.Name == bad.Name })
	}
}

func (m *markdown) build(ctx context.Context, files []spec.File, skipped []graph.Skip) (*graph.Graph, error) {
	g, coverage, err := spec.Build(ctx, files, m.opts.Spec)
	if err == nil && m.opts.Coverage != nil {
		*m.opts.Coverage = coverage
	}
	if err != nil || skipped == nil {
		return g, err
	}
	rest, err := skipGraph(skipped)
	if err != nil {
		return nil, err
	}
	return graph.Merge(g, rest)
}

// distinctNames names each file within its source. It puts folders before
// the names that several sources share, until they differ.
func distinctNames(files []graph.File) []string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Within
	}
	for isChanged := true; isChanged; {
		isChanged = false
		holders := map[string]int{}
		for _, name := range names {
			holders[name]++
		}
		for i, name := range names {
			above := path.Base(strings.TrimSuffix(filepath.ToSlash(files[i].Path), name))
			if holders[name] > 1 && above != "/" && above != "." {
				names[i], isChanged = above+"/"+name, true
			}
		}
	}
	return names
}
