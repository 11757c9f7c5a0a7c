package languages

import (
	"slices"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/languages/internal/outline"
)

// maxPossible is how many things an expression may mean and still use them all.
const maxPossible = 8

// link adds all edges, and returns the IDs of the dependencies that they lead to.
func (p *project) link() (dependencies map[string]bool) {
	dependencies = map[string]bool{}
	for _, f := range p.files {
		p.linkImports(f, dependencies)
		for i := range f.Expressions {
			p.linkMention(f, int32(i))
		}
		for i := range f.symbols {
			p.linkInheritance(&f.symbols[i])
		}
	}
	for _, f := range p.files {
		for i := range f.symbols {
			if s := &f.symbols[i]; s.node != nil && s.node.Kind == graph.Test {
				s.linkTested()
			}
		}
	}
	return dependencies
}

func (p *project) linkImports(f *file, dependencies map[string]bool) {
	for _, b := range f.imports {
		source := f.language.locate(p, f, b.Scope, b.imported.Source)
		// In "from . import x" and "import a.b.C", the file is that of the name.
		if named := p.bound(f, b).symbols; len(named) > 0 && (named[0].parent == nil || source.space != "") {
			source = nearest(named, f)[0]
		}
		if source == nil {
			if id := f.language.outside(b.imported.Source); id != "" {
				dependencies[id] = true
				f.module().node.Link(graph.Imports, id)
			}
		} else if source.space == "" && source.file != f {
			f.module().node.Link(graph.Imports, source.file.name)
		}
	}
}

// linkMention gives an expression a calls edge only if it can mean one thing. Otherwise it uses all that it may mean.
func (p *project) linkMention(f *file, index int32) {
	e := &f.Expressions[index]
	if e.Op != outline.Name && e.Op != outline.Member && !e.IsCalled {
		return
	}
	found := p.evaluate(f, index)
	if found.isIndirect || len(found.symbols) > maxPossible || e.Op == outline.Self && e.Name.Of(f.text) == "self" {
		return
	}
	from := f.holder(e.Scope)
	if from.node == nil {
		from = from.container()
	}
	callee := p.callee(found)
	if !e.IsCalled || callee == nil {
		from.mention(graph.Uses, found.symbols...)
		return
	}
	if callee.Kind == outline.Type {
		p.linkConstruction(from, callee, found.isSuper, e)
	} else if callee.Kind.IsCallable() || callee.Kind.IsValue() && !callee.parent.Kind.HasMembers() {
		from.mention(graph.Calls, callee)
	} else {
		from.mention(graph.Uses, callee)
	}
}

// linkConstruction leads a call of a type to its constructor, or to the type if it has none.
func (p *project) linkConstruction(from, typ *symbol, isSuper bool, e *outline.Expression) {
	start := typ.alone
	if isSuper {
		start = typ.bases
	}
	call := *e
	call.IsType = false
	constructors := p.memberOf(start, typ.file.language.constructor, from.file, &call)
	switch {
	case len(constructors.symbols) == 0 && !isSuper:
		from.mention(graph.Calls, typ)
		return
	case len(constructors.symbols) == 1 && !constructors.isIndirect:
		from.mention(graph.Calls, constructors.symbols...)
	case len(constructors.symbols) <= maxPossible:
		from.mention(graph.Uses, constructors.symbols...)
	}
	if e.Op != outline.Super && e.Op != outline.Self {
		from.mention(graph.Uses, typ)
	}
}

func (s *symbol) mention(relation graph.Relation, targets ...*symbol) {
	for _, target := range targets {
		if target.node != nil && target.Kind != outline.Module && (target != s || relation == graph.Calls) {
			s.node.Link(relation, target.id)
			s.mentions = append(s.mentions, target)
		}
	}
}

// linkInheritance leads a type to its bases, and a method to those that it overrides.
func (p *project) linkInheritance(s *symbol) {
	if s.node == nil {
		return
	}
	for _, base := range s.bases {
		if base.node != nil {
			s.node.Link(graph.Implements, base.id)
		}
	}
	if s.Kind != outline.Function || s.Name == s.file.language.constructor {
		return
	}
	for _, base := range s.parent.bases {
		use := outline.Expression{IsCalled: true, Arguments: make([]int32, len(s.Parameters))}
		inherited := p.memberOf(base.alone, s.Name, s.file, &use)
		overridden := preferring(inherited.symbols, s.hasParametersOf)
		if len(overridden) == 1 && !inherited.isIndirect && overridden[0] != s && overridden[0].node != nil {
			s.node.Link(graph.Implements, overridden[0].id)
		}
	}
}

// linkTested leads a test to the code that it mentions, itself or through other test code.
func (s *symbol) linkTested() {
	s.seenBy = s
	for todo := []*symbol{s}; len(todo) > 0; todo = todo[1:] {
		reach := func(target *symbol) {
			if target.seenBy == s {
				return
			}
			if target.seenBy = s; target.node.TestOnly {
				todo = append(todo, target)
			} else {
				s.node.Link(graph.Tests, target.id)
			}
		}
		for _, target := range todo[0].mentions {
			reach(target)
		}
		// What a test function defines inside itself is part of it.
		for _, inner := range todo[0].inner {
			reach(inner)
		}
	}
}

func (s *symbol) hasParametersOf(other *symbol) bool {
	return slices.Equal(s.Parameters, other.Parameters)
}
