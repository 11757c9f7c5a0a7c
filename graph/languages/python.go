package languages

import (
	_ "embed"
	"path"
	"strings"

	"github.com/pith/pith/graph/languages/internal/outline"
)

//go:embed queries/python.scm
var pythonPatterns string

var python = &language{
	dialect:     outline.Dialect{SelfNames: []string{"self", "cls"}, Loose: true},
	constructor: "__init__",
	locate:      locatePython,
	outside: func(source string) string {
		if top, _, _ := strings.Cut(source, "."); top != "" {
			return "python:" + top
		}
		return ""
	},
	isTest: func(name string) bool {
		base := path.Base(name)
		return strings.HasPrefix(base, "test_") || strings.HasSuffix(base, "_test.py") ||
			base == "conftest.py" || base == "tests.py" || inFolder(name, "tests") || strings.HasPrefix(name, "test/")
	},
	index: func(p *project, f *file) {
		if folder := path.Dir(f.name); isPythonPackage(f.name) && !p.hasInit(path.Dir(folder)) {
			key := sharedKey{"python", path.Base(folder)}
			p.shared[key] = append(p.shared[key], f.module())
		}
	},
	implicit: func(p *project, module *symbol, name string) []*symbol {
		folder := module.space
		if folder == "" && module.parent == nil && isPythonPackage(module.file.name) {
			folder = path.Dir(module.file.name)
		}
		if inner := p.pythonModule(module.file, path.Join(folder, name)); folder != "" && inner != nil {
			return inner.alone
		}
		return nil
	},
	isPublic: func(s *symbol) bool {
		if s.parent.parent == nil && s.file.hasExports {
			return false
		}
		return !strings.HasPrefix(s.Name, "_") || strings.HasSuffix(s.Name, "__") && s.Name != "__all__"
	},
	alias: func(s *symbol, within string) string {
		module := strings.TrimSuffix(strings.TrimSuffix(s.file.name, path.Ext(s.file.name)), "/__init__")
		if i := strings.LastIndex("/"+module, "/src/"); i >= 0 {
			module = module[i+len("src/"):]
		}
		return strings.ReplaceAll(module, "/", ".") + "." + within
	},
}

func isPythonPackage(name string) bool { return strings.HasPrefix(path.Base(name), "__init__.py") }

func (p *project) hasInit(folder string) bool {
	return p.byName[path.Join(folder, "__init__.py")] != nil
}

// pythonModule returns the package or module at a path without an extension.
func (p *project) pythonModule(from *file, stem string) *symbol {
	module := p.moduleIn(path.Join(stem, "__init__.py"), stem+".py", path.Join(stem, "__init__.pyi"), stem+".pyi")
	if module == nil && p.folders[stem] {
		return newSpace(from, stem)
	}
	return module
}

// locatePython guesses the search path: each folder above the file that is no package, and its src.
// After those comes a top-level package anywhere in the project, if only one has that name.
func locatePython(p *project, from *file, _ int32, source string) *symbol {
	dotted := strings.TrimLeft(source, ".")
	stem, folder := strings.ReplaceAll(dotted, ".", "/"), path.Dir(from.name)
	if dots := len(source) - len(dotted); dots > 0 {
		return p.pythonModule(from, path.Join(folder, strings.Repeat("../", dots-1), stem))
	}
	var plainFolder *symbol
	for above := range foldersAbove(from.name) {
		if p.hasInit(above) && above != "." {
			continue
		}
		for _, root := range []string{above, path.Join(above, "src")} {
			if module := p.pythonModule(from, path.Join(root, stem)); module == nil || module == from.module() {
				continue
			} else if module.space == "" {
				return module
			} else if plainFolder == nil {
				plainFolder = module
			}
		}
	}
	top, _, _ := strings.Cut(dotted, ".")
	if packages := p.shared[sharedKey{"python", top}]; len(packages) == 1 {
		return p.pythonModule(from, path.Join(packages[0].file.name, "../..", stem))
	}
	return plainFolder
}
