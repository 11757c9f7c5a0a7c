package golang

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/walk"
)

// Codes of diagnostics.
const (
	faultSyntax    = "go-syntax"
	faultType      = "go-type"
	faultPackage   = "go-package"
	faultDirective = "go-directive"
	faultDuplicate = "duplicate-id"
)

// program is the parsed code of a listing.
type program struct {
	query   *query
	listing *listing
	memory  *memory
	// used is the part of the memory that this program needs.
	used *work
	// units are in order of their paths.
	units  []*unit
	unitAt map[string]*unit
	files  map[string]*file
	// declAt finds a declaration by the position of its name, now or in the basis. All variants share those.
	declAt map[token.Pos]*decl
	// oddIDs is a digest of the IDs that do not follow from names, as pinned ones do not.
	oddIDs sum
	// errorType and errorMethod stand for the one predeclared interface.
	errorType, errorMethod *decl
}

// unit is a package, with its own tests if it was asked for.
type unit struct {
	// listed is the variant with the most files, and typed is its result.
	listed *packages.Package
	typed  *typed
	root   bool
	std    bool
	// seesIgnored is set if the package, or one that it imports at any remove, has an ignored file.
	seesIgnored bool
	files       []*file
	decls       []*decl
	self        *decl
}

type file struct {
	sourceKey
	*source
	unit *unit
	// An ignored file serves the type checker, and nothing of it enters the graph.
	test, ignored bool
	// faults are those beyond the syntax.
	faults []fault
}

type fault struct {
	pos           token.Pos
	code, message string
}

func (f *file) report(pos token.Pos, code, message string) {
	f.faults = append(f.faults, fault{pos, code, message})
}

func (f *file) isFaulty() bool { return len(f.faults)+len(f.syntaxFaults) > 0 }

// parse reads every file of a listing once.
func (q *query) parse(ctx context.Context, l *listing, m *memory) *program {
	p := &program{query: q, listing: l, memory: m, used: newWork(), unitAt: map[string]*unit{}, files: map[string]*file{}}
	for i, listed := range slices.Concat(l.roots, l.all) {
		u := p.unitAt[listed.PkgPath]
		switch {
		case len(listed.GoFiles) == 0:
		case u == nil:
			u = &unit{listed: listed, root: i < len(l.roots), std: isBelow(listed.GoFiles[0], q.tool.stdDir())}
			p.unitAt[listed.PkgPath], p.units = u, append(p.units, u)
		case len(listed.GoFiles) > len(u.listed.GoFiles):
			u.listed = listed
		}
	}
	slices.SortFunc(p.units, func(a, b *unit) int { return strings.Compare(a.listed.PkgPath, b.listed.PkgPath) })
	var files []*file
	for _, u := range p.units {
		for _, path := range slices.Sorted(slices.Values(u.listed.GoFiles)) {
			f := &file{unit: u, test: strings.HasSuffix(path, "_test.go")}
			f.sourceKey = sourceKey{path, p.nameOf(u, path), u.root && q.wants(u.listed, path)}
			f.ignored = !f.wanted && q.ignores(path)
			u.seesIgnored = u.seesIgnored || f.ignored
			p.files[path], u.files, files = f, append(u.files, f), append(files, f)
		}
	}
	p.spreadIgnored()
	inParallel(files, func(f *file) {
		if ctx.Err() == nil {
			f.source = m.parse(f.sourceKey, p.used)
		}
	})
	return p
}

func (p *program) spreadIgnored() {
	for _, listed := range p.listing.all {
		for _, imported := range listed.Imports {
			if from, to := p.unitAt[imported.PkgPath], p.unitAt[listed.PkgPath]; from != nil && to != nil {
				to.seesIgnored = to.seesIgnored || from.seesIgnored
			}
		}
	}
}

// nameOf names a file from the project's root. One outside the project goes by its package's import path.
func (p *program) nameOf(u *unit, file string) string {
	if root := p.query.input.Root; !u.std && walk.Holds(root, file) {
		return walk.Relative(root, file)
	}
	return path.Join(strings.TrimSuffix(u.listed.PkgPath, "_test"), filepath.Base(file))
}

func (u *unit) usesC() bool {
	return slices.ContainsFunc(u.files, func(f *file) bool {
		return slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
	})
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

// imported returns the unit that an import names, or nil.
func (p *program) imported(u *unit, spec *ast.ImportSpec) *unit {
	if listed := u.listed.Imports[importPath(spec)]; listed != nil {
		return p.unitAt[cmp.Or(listed.PkgPath, listed.ID)]
	}
	return nil
}

// graph builds the graph of the wanted files.
func (p *program) graph(ctx context.Context) (*graph.Graph, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	p.declare()
	p.check(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err := p.refuseNewerGo(); err != nil {
		return nil, err
	}
	var wanted []*decl
	for _, u := range p.units {
		for _, d := range u.decls {
			if d.node != nil {
				wanted = append(wanted, d)
			}
		}
	}
	p.linkImplementations(wanted)
	linkTests(wanted)
	p.deriveEffects(wanted)
	origin := graph.Origin{Producer: producer, Build: p.query.tool.build}
	origin.Files, origin.Skipped = p.texts()
	return graph.New([]graph.Origin{origin}, p.collect(wanted))
}

// texts returns the wanted files, and those beside them that give no nodes: go.mod, C, and Go for other platforms.
func (p *program) texts() (texts []graph.Text, skipped []graph.Skip) {
	unbuilt := maps.Clone(p.query.claimed)
	for _, u := range p.units {
		if !u.root || p.query.claimed[u.files[0].path] == "" {
			continue
		}
		for _, path := range u.listed.OtherFiles {
			if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && isCode(path) && !p.query.ignores(path) {
				unbuilt[path] = p.nameOf(u, path)
			}
		}
	}
	for path, f := range p.files {
		if f.wanted {
			delete(unbuilt, path)
			texts = append(texts, graph.Text{Name: f.name, Text: f.text})
		}
	}
	for path, name := range unbuilt {
		if data, err := p.query.input.Read(graph.File{Path: path}); err != nil {
			skipped = append(skipped, graph.Skip{Path: name, Reason: causeOf(err)})
		} else {
			texts = append(texts, graph.Text{Name: name, Text: string(withLF(data)), Unbuilt: true})
		}
	}
	return texts, skipped
}

// isCode tells C and assembly from the object files that a package may also hold.
func isCode(file string) bool { return filepath.Ext(file) != ".syso" }
