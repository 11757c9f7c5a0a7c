// Package languages builds the graph of TypeScript, JavaScript, Python, Rust and Java code, with
// tree-sitter and without building the code. docs/languages.md says what the graph holds.
//
// Each file is reduced to an outline, in parallel, by its language's query. The outlines are then
// joined in a project, where a name is followed through scopes and imports, and a member through
// the declared or constructed type of its value. What differs between languages is in [language].
package languages

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/sums"
	"github.com/pith/pith/graph/languages/internal/parse"
)

const producer = "languages/1"

// Producer is the [graph.Producer] of these languages. It keeps the outlines of its last load, so
// that the next parses only what changed. The zero value is ready for use.
type Producer struct {
	outlines outlines
	unread   sums.Memory
}

// Claims reports whether a file is code in any language but Go, or a manifest that says where imports lead.
func (*Producer) Claims(name string) bool {
	return syntaxOf(name) != nil || isManifest(name) || unreadLanguage(name) != ""
}

// Enters reports whether a folder is neither hidden nor a home of installed packages.
func (*Producer) Enters(folder string) bool {
	return graph.IsOrdinaryFolder(folder) && !slices.Contains(installed, path.Base(folder))
}

var installed = []string{"__pycache__", "__pypackages__", "bower_components", "dist-packages", "site-packages"}

// outputs lists the folders that a build fills, by the file beside them. Elsewhere, such a name may be a package's.
var outputs = map[string][]string{
	"package.json":     {"build", "coverage", "dist", "out", "storybook-static"},
	"pyproject.toml":   {"build", "dist", "htmlcov"},
	"setup.py":         {"build", "dist", "htmlcov"},
	"pyvenv.cfg":       {"bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"},
	"Cargo.toml":       {"target"},
	"pom.xml":          {"target"},
	"build.gradle":     {"build", "out"},
	"build.gradle.kts": {"build", "out"},
}

// Prunes reports whether a folder is a build's output or a virtual environment's, by the names beside it.
func (*Producer) Prunes(folder string, siblings []string) bool {
	return slices.ContainsFunc(siblings, func(sibling string) bool {
		return slices.Contains(outputs[sibling], path.Base(folder))
	})
}

// Load returns the graph of the files, or nil if none is code. A file with syntax errors gives what
// can be read. One that cannot be read at all is among the origin's Skipped, as all are without cgo.
func (p *Producer) Load(ctx context.Context, in graph.Input) (*graph.Graph, error) {
	origin := graph.Origin{Producer: producer}
	var unread []graph.File
	in.Files, unread, origin.Skipped = sortOut(in.Files, parse.Available)
	for _, f := range unread {
		// A diff can then say that it changed.
		origin.Files = append(origin.Files, graph.Text{Name: f.Name, Digest: fmt.Sprintf("%x", p.unread.Of(f.Path)), Unbuilt: true})
	}
	if !slices.ContainsFunc(in.Files, func(f graph.File) bool { return syntaxOf(f.Name) != nil }) {
		if origin.Skipped == nil {
			return nil, nil //nolint:nilnil // Manifests alone give no graph.
		}
		return graph.New([]graph.Origin{origin}, nil)
	}
	files, err := p.outlines.read(ctx, in)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.skipped != "" {
			origin.Skipped = addSkip(origin.Skipped, f.name, f.skipped)
		} else {
			origin.Files = append(origin.Files, graph.Text{Name: f.name, Text: f.text, Unbuilt: f.language == nil})
		}
	}
	project := newProject(files)
	origin.Skipped = append(origin.Skipped, project.skipped...)
	return graph.New([]graph.Origin{origin}, project.nodes())
}

func inFolder(name string, folders ...string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(folders, folder) {
			return true
		}
	}
	return false
}
