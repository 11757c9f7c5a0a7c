package golang

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/internal/input"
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
	fset    *token.FileSet
	// units are in order of their paths.
	units  []*unit
	unitAt map[string]*unit
	files  map[string]*file
	// declAt finds a declaration by the position of its name, which all variants of a package share.
	declAt map[token.Pos]*decl
	// errorType and errorMethod stand for the one predeclared interface.
	errorType, errorMethod *decl
}

// unit is a package, with its own tests if it was asked for.
type unit struct {
	// listed is the variant with the most files, and types is its result.
	listed *packages.Package
	types  *types.Package
	root   bool
	std    bool
	files  []*file
	decls  []*decl
	self   *decl
}

type file struct {
	unit *unit
	path string
	// name is relative to the module's root.
	name string
	// wanted files give nodes in full, the others only external ones.
	wanted, test bool
	sum          sum
	// text has LF line ends, and is kept only if the file is wanted.
	text   string
	syntax *ast.File
	lines  *token.File
	faults []fault
}

type fault struct {
	pos           token.Pos
	code, message string
}

func (f *file) line(pos token.Pos) int {
	if f.lines == nil || !pos.IsValid() {
		return 0
	}
	return f.lines.PositionFor(pos, false).Line
}

func (f *file) source(from, to token.Pos) string {
	start := f.lines.Offset(from)
	return f.text[start:max(start, f.lines.Offset(to))]
}

func (f *file) report(pos token.Pos, code, message string) {
	f.faults = append(f.faults, fault{pos, code, message})
}

// parse reads every file of a listing once.
func (q *query) parse(ctx context.Context, l *listing) *program {
	p := &program{query: q, listing: l, fset: token.NewFileSet(), unitAt: map[string]*unit{}, files: map[string]*file{}}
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
			f := &file{unit: u, path: path, name: p.nameOf(u, path), wanted: u.root && q.wants(path), test: strings.HasSuffix(path, "_test.go")}
			p.files[path], u.files, files = f, append(u.files, f), append(files, f)
		}
	}
	inParallel(files, func(f *file) {
		if ctx.Err() == nil {
			f.parse(p.fset)
		}
	})
	return p
}

func (p *program) nameOf(u *unit, file string) string {
	root := p.query.dir
	if module := u.listed.Module; u.std {
		root = p.query.tool.stdDir()
	} else if module != nil && module.Dir != "" {
		root = module.Dir
	} else if module != nil {
		// A vendored module has no folder of its own.
		return path.Join(".", strings.TrimPrefix(u.listed.PkgPath, module.Path), filepath.Base(file))
	}
	if relative, err := filepath.Rel(root, file); err == nil {
		return filepath.ToSlash(relative)
	}
	return filepath.Base(file)
}

func (f *file) parse(fset *token.FileSet) {
	input.Note(f.path)
	data, err := os.ReadFile(f.path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		f.report(token.NoPos, faultPackage, "cannot read the file: "+failure.Err.Error())
	}
	f.sum = sha256.Sum256(data)
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	mode := parser.SkipObjectResolution
	if f.wanted {
		f.text = string(data)
		mode |= parser.AllErrors
	}
	if f.wanted || bytes.Contains(data, []byte(directivePrefix)) {
		mode |= parser.ParseComments
	}
	f.syntax, err = parser.ParseFile(fset, f.name, data, mode)
	f.lines = fset.File(f.syntax.FileStart)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		// A comment that the file's end cuts short would make its Text method panic.
		if groups := f.syntax.Comments; len(groups) > 0 {
			comments := groups[len(groups)-1].List
			if last := comments[len(comments)-1]; strings.HasPrefix(last.Text, "/*") && len(last.Text) < len("/**/") {
				last.Text = "/**/"
			}
		}
		list.RemoveMultiples()
		for _, e := range list[:min(len(list), maxSyntaxErrors)] {
			f.report(f.lines.Pos(e.Pos.Offset), faultSyntax, e.Msg)
		}
	}
}

// maxSyntaxErrors bounds a file's syntax errors: most follow from the first.
const maxSyntaxErrors = 10

// check runs go/types on every variant, and calls visit for each package that was asked for.
func (p *program) check(ctx context.Context, visit func(*unit, *types.Info)) {
	results := make(map[*packages.Package]func() *types.Package, len(p.listing.all))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, listed := range p.listing.all {
		results[listed] = sync.OnceValue(func() *types.Package {
			imports := importer{"unsafe": types.Unsafe}
			for path, imported := range listed.Imports {
				if result := results[imported](); path != "unsafe" {
					imports[path] = result
				}
			}
			slots <- struct{}{}
			defer func() { <-slots }()
			if ctx.Err() != nil || len(listed.GoFiles) == 0 {
				return nil
			}
			return p.checkVariant(listed, imports, visit)
		})
	}
	var group sync.WaitGroup
	for _, result := range results {
		group.Go(func() { result() })
	}
	group.Wait()
}

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) {
	if imported := i[path]; imported != nil {
		return imported, nil
	}
	// The go command's own words name folders and hosts, which a revision must not depend on.
	return nil, errors.New("it is missing, or part of an import cycle")
}

func (p *program) checkVariant(listed *packages.Package, imports importer, visit func(*unit, *types.Info)) *types.Package {
	u := p.unitAt[listed.PkgPath]
	full := u.root && u.listed == listed
	var syntax []*ast.File
	for _, f := range u.files {
		if f.syntax.Package.IsValid() && (u.listed == listed || slices.Contains(listed.GoFiles, f.path)) {
			syntax = append(syntax, f.syntax)
		}
	}
	config := types.Config{
		Importer: imports, IgnoreFuncBodies: !full, FakeImportC: true,
		Sizes: types.SizesFor("gc", p.query.tool.build.GOARCH), Error: func(error) {},
	}
	if listed.Module != nil && listed.Module.GoVersion != "" {
		config.GoVersion = "go" + listed.Module.GoVersion
	}
	var info *types.Info
	if full {
		info = &types.Info{Uses: map[*ast.Ident]types.Object{}}
		config.Error = u.reportTypeError
	}
	result := types.NewPackage(listed.PkgPath, listed.Name)
	_ = types.NewChecker(&config, p.fset, result, info).Files(syntax)
	if u.listed == listed {
		u.types = result
	}
	if full {
		visit(u, info)
	}
	return result
}

func (u *unit) reportTypeError(err error) {
	e, ok := errors.AsType[types.Error](err)
	// A message that starts with a tab only adds a place to the one before it.
	if !ok || strings.HasPrefix(e.Msg, "\t") {
		return
	}
	for _, f := range u.files {
		// Nothing is known of C's declarations, so what involves them cannot be judged.
		if f.syntax.FileStart <= e.Pos && e.Pos <= f.syntax.FileEnd && (!strings.Contains(e.Msg, "invalid type") || !u.usesC()) {
			f.report(e.Pos, faultType, strings.Join(strings.Fields(e.Msg), " "))
		}
	}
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
	p.check(ctx, p.describe)
	if ctx.Err() != nil {
		return nil, ctx.Err()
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
	return graph.New([]graph.Origin{{Producer: producer, Build: p.query.tool.build}}, p.collect(wanted))
}
