package golang

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/pith/pith/schemas"
)

// check finds the types of every variant, and describes each package that was asked for.
func (p *program) check(ctx context.Context) {
	results := make(map[*packages.Package]func() *typed, len(p.listing.all))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, listed := range p.listing.all {
		results[listed] = sync.OnceValue(func() *typed {
			imports := importer{}
			for path, imported := range listed.Imports {
				imports[path] = results[imported]()
			}
			slots <- struct{}{}
			defer func() { <-slots }()
			if ctx.Err() != nil || len(listed.GoFiles) == 0 {
				return nil
			}
			return p.newVariant(listed, imports).check()
		})
	}
	var group sync.WaitGroup
	for _, result := range results {
		group.Go(func() { result() })
	}
	group.Wait()
}

type importer map[string]*typed

func (i importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if imported := i[path]; imported != nil {
		return imported.types, nil
	}
	// The go command's own words name folders and hosts, which a revision must not depend on.
	return nil, errors.New("it is missing, or part of an import cycle")
}

// variant is one listing of a package, ready for go/types.
type variant struct {
	program *program
	unit    *unit
	listed  *packages.Package
	imports importer
	files   []*file
}

func (p *program) newVariant(listed *packages.Package, imports importer) *variant {
	v := &variant{program: p, unit: p.unitAt[listed.PkgPath], listed: listed, imports: imports}
	for _, f := range v.unit.files {
		if f.syntax.Package.IsValid() && (v.unit.listed == listed || slices.Contains(listed.GoFiles, f.path)) {
			v.files = append(v.files, f)
		}
	}
	return v
}

func (v *variant) check() *typed {
	p, u, m := v.program, v.unit, v.program.memory
	isDescribed := u.root && u.listed == v.listed
	typesKey, reportKey := v.keys()
	result, found := recall(m, m.typed, typesKey), recall(m, m.reports, reportKey)
	if result == nil {
		result = &typed{key: typesKey, late: map[token.Pos]scan{}}
		if isDescribed && !slices.ContainsFunc(v.files, func(f *file) bool { return f.basis != f.source }) {
			result.types, found = v.checkBodies()
		} else {
			result.types, result.isFaulty = v.checkBases()
		}
	}
	note(m, m.typed, p.used.typed, typesKey, result)
	if u.listed == v.listed {
		u.typed = result
	}
	if isDescribed {
		if found == nil {
			_, found = v.checkBodies()
		}
		note(m, m.reports, p.used.reports, reportKey, found)
		p.describe(u, found)
	}
	return result
}

// keys tell contents apart by their places in the file set, which no other content ever takes.
func (v *variant) keys() (ofTypes, ofReport sum) {
	key := fmt.Appendf(nil, "%q %q %q", v.listed.PkgPath, v.listed.Name, v.language())
	key = append(key, v.program.query.tool.build.GOARCH...)
	for _, f := range v.files {
		key = fmt.Appendf(key, " %d", f.basis.syntax.FileStart)
	}
	for _, path := range slices.Sorted(maps.Keys(v.imports)) {
		if imported := v.imports[path]; imported != nil {
			key = append(append(key, path...), imported.key[:]...)
		}
	}
	ofTypes = sha256.Sum256(key)
	for _, f := range v.unit.files {
		key = fmt.Appendf(key, " %d", f.syntax.FileStart)
	}
	return ofTypes, sha256.Sum256(append(key, v.program.oddIDs[:]...))
}

func (v *variant) language() string {
	if v.listed.Module == nil || v.listed.Module.GoVersion == "" {
		return ""
	}
	return "go" + v.listed.Module.GoVersion
}

// run checks bodies only if info is given.
func (v *variant) run(syntax []*ast.File, info *types.Info, onError func(error)) *types.Package {
	config := types.Config{
		Importer: v.imports, IgnoreFuncBodies: info == nil, FakeImportC: true, GoVersion: v.language(),
		Sizes: types.SizesFor("gc", v.program.query.tool.build.GOARCH), Error: onError,
	}
	result := types.NewPackage(v.listed.PkgPath, v.listed.Name)
	_ = types.NewChecker(&config, v.program.memory.fset, result, info).Files(syntax)
	return result
}

func (v *variant) checkBases() (result *types.Package, isFaulty bool) {
	syntax := make([]*ast.File, len(v.files))
	for i, f := range v.files {
		syntax[i] = f.basis.syntax
	}
	result = v.run(syntax, nil, func(error) { isFaulty = true })
	return result, isFaulty && !v.unit.usesC()
}

func (v *variant) checkBodies() (*types.Package, *report) {
	syntax := make([]*ast.File, len(v.files))
	for i, f := range v.files {
		syntax[i] = f.syntax
	}
	found := &report{scans: map[token.Pos]scan{}, faults: map[string][]fault{}}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	result := v.run(syntax, info, func(err error) { v.reportTypeError(found, err) })
	w := v.program.newWalker(info)
	for _, d := range v.unit.decls[1:] {
		if d.file.wanted {
			found.scans[d.basis] = w.scanWhole(d, result)
		}
	}
	return result, found
}

func (v *variant) reportTypeError(found *report, err error) {
	e, ok := errors.AsType[types.Error](err)
	// A message that starts with a tab only adds a place to the one before it.
	if !ok || strings.HasPrefix(e.Msg, "\t") {
		return
	}
	// Nothing is known of C's declarations, so what involves them cannot be judged.
	if strings.Contains(e.Msg, "invalid type") && v.unit.usesC() {
		return
	}
	for _, f := range v.unit.files {
		if f.syntax.FileStart <= e.Pos && e.Pos <= f.syntax.FileEnd {
			message := strings.Join(strings.Fields(e.Msg), " ")
			found.faults[f.path] = append(found.faults[f.path], fault{e.Pos, faultType, message})
		}
	}
}

// quotedValue is how go/types tells the value of a constant.
var quotedValue = regexp.MustCompile(`constant ("(\\.|[^"\\])*"?|[-\d][^ )]*)`)

// refuseNewerGo stops a load that go/types, which is part of this program, would get wrong.
func (p *program) refuseNewerGo() error {
	tool := p.query.tool
	if version.Compare(language(tool.build.Go), tool.ownLanguage) <= 0 {
		return nil
	}
	for _, u := range p.units {
		isMisread := u.std && (u.typed.isFaulty || slices.ContainsFunc(u.files, (*file).isFaulty))
		module := u.listed.Module
		if isMisread || module != nil && version.Compare(language("go"+module.GoVersion), tool.ownLanguage) > 0 {
			return schemas.Errorf(schemas.CodeBadSource,
				"Pith was built with %s and cannot read package %s of %s; rebuild Pith with that version of Go",
				tool.ownLanguage, u.listed.PkgPath, tool.build.Go)
		}
	}
	return nil
}
