package load

import (
	"bytes"
	"context"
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
}

func (*markdown) Claims(name string) bool { return isMarkdown(name) }

func (*markdown) Enters(folder string) bool { return graph.IsOrdinaryFolder(folder) }

// Load reads all the files as one specification, so that links and merges span its sources.
func (m *markdown) Load(ctx context.Context, in graph.Input) (*graph.Graph, error) {
	names := distinctNames(in.Files)
	files := make([]spec.File, len(in.Files))
	isEmpty := true
	for i, file := range in.Files {
		data, err := in.Read(file)
		if err != nil {
			return nil, named(err, names[i])
		}
		files[i] = spec.File{Name: names[i], Data: data}
		isEmpty = isEmpty && len(bytes.TrimLeft(data, " \t\r\n\ufeff")) == 0
	}
	if isEmpty {
		return nil, named(schemas.Errorf(schemas.CodeEmptyInput, "the source is empty"), names[0])
	}
	g, coverage, err := spec.Build(ctx, files, m.opts.Spec)
	if err == nil && m.opts.Coverage != nil {
		*m.opts.Coverage = coverage
	}
	return g, err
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
