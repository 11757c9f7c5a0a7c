package languages

import (
	"iter"
	"path"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/languages/internal/outline"
)

// project is all the files of one load.
type project struct {
	files  []*file
	byName map[string]*file
	// folders are those that hold code at any depth.
	folders map[string]bool
	// shared has the symbols that are known everywhere, under keys that each language chooses.
	shared map[sharedKey][]*symbol
	// packages has the folders of npm packages and of crates, by their names.
	packages map[sharedKey]string
	configs  map[string]*tsConfig
	skipped  []graph.Skip
	// globbed remembers searches through imports of all members, which may go round in circles.
	globbed map[globKey][]*symbol
}

type sharedKey struct{ space, name string }

// file is a file of code, or a manifest, which has no syntax.
type file struct {
	name, text string
	// skipped says why it was not read.
	skipped  string
	key      contentKey
	syntax   *syntax
	language *language
	*outline.Outline

	// symbols has one for each definition, and meanings one for each expression.
	symbols  []symbol
	meanings []meaning
	bindings map[bindingKey][]*binding
	imports  []*binding
	// globs are the imports of all members, by scope.
	globs      map[int32][]*binding
	hasExports bool
	// declaredBy is the module that declares this one, in Rust.
	declaredBy         *symbol
	isDeclaredForTests bool
}

type bindingKey struct {
	scope int32
	name  string
}

// imported is an import with the name that it binds.
type imported struct {
	outline.Import
	alias string
}

type binding struct {
	*outline.Binding
	imported *imported
	meaning  meaning
}

// symbol is a definition, or else a package that is no file.
type symbol struct {
	*outline.Definition
	file   *file
	parent *symbol
	// alone is a list of just this symbol.
	alone []*symbol
	// space is the folder or the name of a package that is no file.
	space string

	// owner is what the definition adds to, and added is what others add to it, by name.
	owner *symbol
	added map[string][]*symbol
	bases []*symbol
	// isListed is set if a list of exports names it.
	isListed bool

	// id is "" for a symbol that has no node. within is its dotted path inside its file.
	id, within string
	pin        string
	node       *graph.Node
	// mentions are the symbols that its code calls or uses.
	mentions []*symbol
	// inner are the definitions that it holds, if it is in a function of test code.
	inner []*symbol
	// seenBy is the last test whose search came by.
	seenBy *symbol
	faults []graph.Diagnostic
}

func newProject(files []*file) *project {
	p := &project{
		byName: map[string]*file{}, folders: map[string]bool{}, shared: map[sharedKey][]*symbol{},
		packages: map[sharedKey]string{}, configs: map[string]*tsConfig{}, globbed: map[globKey][]*symbol{},
	}
	for _, f := range files {
		switch {
		case f.skipped != "":
		case f.syntax != nil:
			p.add(f)
		case manifestReader(f.name)(p, f) != nil:
			p.skipped = addSkip(p.skipped, f.name, "it is malformed, so imports that depend on it are not followed")
		}
	}
	for _, f := range p.files {
		if f.language.index != nil {
			f.language.index(p, f)
		}
	}
	// Members may be inherited or added from any file, so all are in place before one is looked up.
	for _, step := range []func(*symbol){p.attachToOwner, p.findBases} {
		for _, f := range p.files {
			for i := range f.symbols {
				step(&f.symbols[i])
			}
		}
	}
	return p
}

func (p *project) add(f *file) {
	p.files, p.byName[f.name] = append(p.files, f), f
	for folder := path.Dir(f.name); !p.folders[folder]; folder = path.Dir(folder) {
		p.folders[folder] = true
	}
	f.symbols, f.meanings = make([]symbol, len(f.Definitions)), make([]meaning, len(f.Expressions))
	pointers := make([]*symbol, len(f.symbols))
	for i := range f.symbols {
		pointers[i] = &f.symbols[i]
		f.symbols[i] = symbol{Definition: &f.Definitions[i], file: f, alone: pointers[i : i+1 : i+1]}
		if i > 0 {
			f.symbols[i].parent = &f.symbols[f.Definitions[i].Parent]
		}
	}
	f.bindings, f.globs = make(map[bindingKey][]*binding, len(f.Bindings)), map[int32][]*binding{}
	for i := range f.Bindings {
		b := &f.Bindings[i]
		if b.Form != outline.Imported && b.Form != outline.Reexported {
			f.hasExports = f.hasExports || b.Form == outline.Exported
			f.bind(b.Name, &binding{Binding: b})
			continue
		}
		parts := []imported{{f.Imports[b.Target], b.Name}}
		if f.language.split != nil {
			parts = f.language.split(parts[0])
		}
		for i := range parts {
			part := &binding{Binding: b, imported: &parts[i]}
			if f.imports = append(f.imports, part); part.imported.All {
				f.globs[b.Scope] = append(f.globs[b.Scope], part)
			} else {
				f.bind(part.imported.alias, part)
			}
		}
	}
}

func (f *file) bind(name string, b *binding) {
	key := bindingKey{b.Scope, name}
	f.bindings[key] = append(f.bindings[key], b)
}

func (f *file) module() *symbol { return &f.symbols[0] }

// holder returns the innermost definition around a scope.
func (f *file) holder(scope int32) *symbol { return &f.symbols[f.Scopes[scope].Definition] }

// moduleIn returns the first of some files that the project has.
func (p *project) moduleIn(names ...string) *symbol {
	for _, name := range names {
		if f := p.byName[name]; f != nil {
			return f.module()
		}
	}
	return nil
}

// newSpace returns a symbol for a package that is no file. Its members come from [language.implicit].
func newSpace(from *file, space string) *symbol {
	s := &symbol{Definition: &outline.Definition{Kind: outline.Module}, file: from, space: space}
	s.alone = []*symbol{s}
	return s
}

// extension returns the definition whose Owner makes s a member: s, the block around it, or nil.
func (s *symbol) extension() *symbol {
	switch {
	case s.Owner != 0:
		return s
	case s.parent != nil && s.parent.Kind == outline.Anonymous && s.parent.Owner != 0:
		return s.parent
	}
	return nil
}

func (p *project) attachToOwner(s *symbol) {
	extension := s.extension()
	if extension == nil {
		return
	}
	if found := p.evaluate(s.file, extension.Owner); !found.isIndirect {
		s.owner = found.single()
	}
	if s.owner != nil && s.Kind != outline.Anonymous {
		if s.owner.added == nil {
			s.owner.added = map[string][]*symbol{}
		}
		s.owner.added[s.Name] = append(s.owner.added[s.Name], s)
	}
}

func (p *project) findBases(s *symbol) {
	for _, expression := range s.Bases {
		base := p.evaluate(s.file, expression).single()
		if base == nil || base == s || !base.Kind.HasMembers() {
			continue
		}
		if s.bases = append(s.bases, base); s.owner != nil {
			s.owner.bases = append(s.owner.bases, base)
		}
	}
}

// foldersAbove yields the folders that hold a file, from the innermost to ".".
func foldersAbove(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := path.Dir(name); yield(folder) && folder != path.Dir(folder); {
			folder = path.Dir(folder)
		}
	}
}

// addPackage notes the folder of a package. Of several with one name, the outermost counts.
func (p *project) addPackage(key sharedKey, folder string) {
	if known, ok := p.packages[key]; key.name != "" && (!ok || len(folder) < len(known)) {
		p.packages[key] = folder
	}
}
