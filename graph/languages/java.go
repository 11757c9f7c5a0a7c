package languages

import (
	_ "embed"
	"strings"

	"github.com/pith/pith/graph/languages/internal/outline"
)

//go:embed queries/java.scm
var javaPatterns string

var java = &language{
	constructor:    outline.ConstructorName,
	isStatic:       true,
	membersInScope: true,
	overloads:      true,
	locate:         locateJava,
	outside: func(source string) string {
		// By custom, a package's name ends before the first capital.
		for i := range len(source) - 1 {
			if source[i] == '.' && source[i+1] >= 'A' && source[i+1] <= 'Z' {
				return "java:" + source[:i]
			}
		}
		return "java:" + source
	},
	isTest: func(name string) bool {
		name = "/" + name
		return !strings.Contains(name, "/src/main/") && (inFolder(name, "test", "tests", "testFixtures", "androidTest") ||
			strings.HasSuffix(name, "Test.java") || strings.HasSuffix(name, "Tests.java"))
	},
	index: func(p *project, f *file) {
		p.packages[sharedKey{"java", f.Package}] = ""
		for i := range f.symbols {
			if s := &f.symbols[i]; s.parent == f.module() && s.Kind == outline.Type {
				key := javaKey(f.Package, s.Name)
				p.shared[key] = append(p.shared[key], s)
			}
		}
	},
	ambient:  func(p *project, from *file, name string) []*symbol { return p.shared[javaKey(from.Package, name)] },
	implicit: func(p *project, module *symbol, name string) []*symbol { return p.shared[javaKey(module.space, name)] },
	alias:    func(s *symbol, within string) string { return strings.TrimPrefix(s.file.Package+"."+within, ".") },
}

// javaKey is that of a top-level type. No other language's space starts with a dot.
func javaKey(pkg, name string) sharedKey { return sharedKey{"." + pkg, name} }

// locateJava returns a package, or a type within a package or a type.
func locateJava(p *project, from *file, scope int32, source string) *symbol {
	if _, ok := p.packages[sharedKey{"java", source}]; ok && source != "" {
		return newSpace(from, source)
	}
	dot := strings.LastIndexByte(source, '.')
	if dot < 0 {
		return nil
	}
	outer := locateJava(p, from, scope, source[:dot])
	if outer == nil {
		return nil
	}
	return p.memberOf(outer.alone, source[dot+1:], from, &outline.Expression{IsType: true}).single()
}
