package languages

import (
	"cmp"
	_ "embed"
	"path"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/pith/pith/graph/languages/internal/outline"
)

//go:embed queries/rust.scm
var rustPatterns string

// modPrefix starts the source of the import that stands for "mod name;".
const modPrefix = "mod "

var rust = &language{
	dialect:  outline.Dialect{SelfNames: []string{"Self"}},
	isStatic: true,
	locate:   locateRust,
	split:    splitUse,
	outside: func(source string) string {
		switch top, _, _ := strings.Cut(source, "::"); {
		case top == "" || top == "crate" || top == "self" || top == "super":
		case top == strings.ToLower(top) && !strings.HasPrefix(top, modPrefix):
			return "crate:" + top
		}
		return ""
	},
	isTest: func(name string) bool {
		return path.Base(name) == "tests.rs" || path.Base(name) == "test.rs" || inFolder(name, "tests", "benches")
	},
	index: func(p *project, f *file) {
		for _, b := range f.imports {
			if strings.HasPrefix(b.imported.Source, modPrefix) {
				if module := locateRust(p, f, b.Scope, b.imported.Source); module != nil {
					module.file.declaredBy, module.file.isDeclaredForTests = f.holder(b.Scope), b.imported.IsTestOnly
				}
			}
		}
		for i := range f.symbols {
			if s := &f.symbols[i]; s.Kind == outline.Macro && s.parent.Kind == outline.Module {
				key := sharedKey{"macro", s.Name + "!"}
				p.shared[key] = append(p.shared[key], s)
			}
		}
	},
	ambient: func(p *project, from *file, name string) []*symbol {
		if folder, ok := p.packages[sharedKey{"crate", name}]; ok {
			if root := p.moduleIn(path.Join(folder, "src/lib.rs")); root != nil {
				return root.alone
			}
		}
		var macros []*symbol
		for _, macro := range p.shared[sharedKey{"macro", name}] {
			if macro.isPublic() || crateRoot(macro.file) == crateRoot(from) {
				macros = append(macros, macro)
			}
		}
		return macros
	},
	alias: func(_ *symbol, within string) string { return strings.ReplaceAll(within, ".", "::") },
}

func readCargo(p *project, f *file) error {
	var manifest struct{ Package, Lib struct{ Name string } }
	err := toml.Unmarshal([]byte(f.text), &manifest)
	name := strings.ReplaceAll(cmp.Or(manifest.Lib.Name, manifest.Package.Name), "-", "_")
	p.addPackage(sharedKey{"crate", name}, path.Dir(f.name))
	return err
}

func crateRoot(f *file) *symbol {
	// The bound is for files that declare each other.
	for depth := 0; f.declaredBy != nil && depth < outline.MaxNesting; depth++ {
		f = f.declaredBy.file
	}
	return f.module()
}

// isUnderTestModule reports whether a file, or one that declares it, is declared for tests alone.
func (f *file) isUnderTestModule() bool {
	for depth := 0; !f.isDeclaredForTests && f.declaredBy != nil && depth < outline.MaxNesting; depth++ {
		f = f.declaredBy.file
	}
	return f.isDeclaredForTests
}

// enclosingModule returns s if it is a module, and otherwise the one that holds it.
func enclosingModule(s *symbol) *symbol {
	for s.Kind != outline.Module {
		s = s.parent
	}
	return s
}

func locateRust(p *project, from *file, scope int32, source string) *symbol {
	at := enclosingModule(from.holder(scope))
	if name, ok := strings.CutPrefix(source, modPrefix); ok {
		for ; at.parent != nil; at = enclosingModule(at.parent) {
			name = path.Join(at.Name, name)
		}
		own, beside := path.Join(strings.TrimSuffix(from.name, ".rs"), name), path.Join(from.name, "..", name)
		return p.moduleIn(own+".rs", own+"/mod.rs", beside+".rs", beside+"/mod.rs")
	}
	for i, segment := range strings.Split(source, "::") {
		asPath := &outline.Expression{IsType: true, Scope: scope}
		switch {
		case segment == "crate":
			at = crateRoot(from)
		case segment == "self":
		case segment == "super" && at.parent == nil:
			at = at.file.declaredBy
		case segment == "super":
			at = enclosingModule(at.parent)
		case i == 0:
			at = p.lookUp(from, segment, asPath).single()
		default:
			at = p.memberOf(at.alone, segment, from, asPath).single()
		}
		if at == nil {
			break
		}
	}
	return at
}

var useToken = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|[\pL\pN_#]+|[{},*]`)

// splitUse turns a::{self, b as c, d::*} into the imports of a, of b from a, and of all from a::d.
func splitUse(whole imported) (parts []imported) {
	if whole.Source == "" {
		return []imported{{outline.Import{Source: modPrefix + whole.Name, IsTestOnly: whole.IsTestOnly}, whole.alias}}
	}
	var segments []string
	// opened has the number of segments before each open brace.
	opened, alias, isRenamed := []int{0}, "", false
	for _, token := range append(useToken.FindAllString(whole.Source, -1), ",") {
		switch {
		case token[0] == '/':
		case token == "{":
			opened = append(opened, len(segments))
		case token == "," || token == "}":
			if len(segments) > opened[len(opened)-1] {
				parts = append(parts, usedPath(segments, alias))
			}
			if token == "}" && len(opened) > 1 {
				opened = opened[:len(opened)-1]
			}
			segments, alias, isRenamed = segments[:opened[len(opened)-1]], "", false
		case token == "as":
			isRenamed = true
		case isRenamed:
			alias = token
		default:
			segments = append(segments, token)
		}
	}
	return parts
}

func usedPath(segments []string, alias string) imported {
	last := len(segments) - 1
	source, name := strings.Join(segments[:last], "::"), segments[last]
	switch {
	case last == 0:
		return imported{outline.Import{Source: name}, cmp.Or(alias, name)}
	case name == "*":
		return imported{Import: outline.Import{Source: source, All: true}}
	case name == "self":
		return imported{outline.Import{Source: source}, cmp.Or(alias, segments[last-1])}
	}
	return imported{outline.Import{Source: source, Name: name}, cmp.Or(alias, name)}
}
