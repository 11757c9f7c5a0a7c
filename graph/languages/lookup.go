package languages

import (
	"slices"

	"github.com/pith/pith/graph/languages/internal/outline"
)

// maxAncestors bounds the search for an inherited member.
const maxAncestors = 64

// lookUp follows a name outwards from its scope. In each scope, what is bound there comes
// before what an import of all members brings.
func (p *project) lookUp(f *file, name string, e *outline.Expression) meaning {
	for scope := e.Scope; ; scope = f.Scopes[scope].Parent {
		holder, bindings := f.holder(scope), f.bindings[bindingKey{scope, name}]
		if local, ok := p.local(f, bindings, e); ok {
			return local
		}
		var found []*symbol
		switch {
		case holder.Scope != scope || !holder.Kind.HasMembers():
			var isBound bool
			if found, isBound = p.declared(f, bindings); isBound && len(found) == 0 {
				return meaning{}
			}
		case f.language.membersInScope && e.Name.Start >= holder.BodyStart:
			found = p.memberOf(holder.alone, name, f, e).symbols
		}
		if len(found) == 0 && len(f.globs[scope]) > 0 {
			found = p.searchGlobs(f, scope, name, false)
		}
		if len(found) == 0 && scope == 0 && f.language.ambient != nil {
			found = f.language.ambient(p, f, name)
		}
		if found = p.fitting(found, f, e); len(found) > 0 || scope == 0 {
			return meaning{symbols: found}
		}
	}
}

// local returns the meaning of a local, if one of the bindings is one that e can see.
func (p *project) local(f *file, bindings []*binding, e *outline.Expression) (result meaning, ok bool) {
	for _, b := range slices.Backward(bindings) {
		switch {
		case b.Form == outline.TypeParameter && (e.IsType || f.language.isStatic):
			return p.bound(f, b), true
		case b.Form != outline.Local || e.IsType && b.Scope != 0 && !e.IsCalled:
		case !f.language.isStatic:
			return p.assigned(f, bindings, outline.Local), true
		case b.From <= e.Name.Start && (!e.IsCalled || !f.language.membersInScope):
			return p.bound(f, b), true
		}
	}
	return meaning{}, false
}

// assigned returns what a variable holds: its declared type, or else the one type of all values that have any.
func (p *project) assigned(f *file, bindings []*binding, form outline.Form) meaning {
	// A name that is assigned very often is not worth a quadratic search.
	const maxAssignments = 16
	result := meaning{isIndirect: true}
	if len(bindings) > maxAssignments {
		return result
	}
	if i := slices.IndexFunc(bindings, func(b *binding) bool { return b.Form == form && b.Type != 0 }); i >= 0 {
		return p.bound(f, bindings[i])
	}
	for _, b := range bindings {
		if b.Form != form {
			continue
		}
		if value := p.bound(f, b); result.symbols == nil {
			result = value
		} else if value.symbols != nil && !slices.Equal(value.symbols, result.symbols) {
			return meaning{isIndirect: true}
		}
	}
	return result
}

// declared returns what the definitions and imports among some bindings mean. An import
// that leads out of the project means nothing, and still hides the scopes around it.
func (p *project) declared(f *file, bindings []*binding) (found []*symbol, isBound bool) {
	for _, b := range bindings {
		switch b.Form {
		case outline.Defined:
			found, isBound = union(found, f.symbols[b.Target].alone), true
		case outline.Imported:
			found, isBound = union(found, p.bound(f, b).symbols), isBound || b.meaning.state == evaluated
		}
	}
	return found, isBound
}

// union does not write to its arguments.
func union(a, b []*symbol) []*symbol {
	if len(a) == 0 {
		return b
	}
	for _, s := range b {
		if len(a) <= maxCandidates && !slices.Contains(a, s) {
			a = append(slices.Clip(a), s)
		}
	}
	return a
}

// bound returns the meaning of an import, an export, a local or a property.
func (p *project) bound(f *file, b *binding) meaning {
	if b.meaning.state != unevaluated {
		return b.meaning
	}
	b.meaning.state = evaluating
	var result meaning
	switch {
	case b.imported != nil:
		if source := f.language.locate(p, f, b.Scope, b.imported.Source); source != nil && b.imported.Name == "" {
			result.symbols = source.alone
		} else if source != nil {
			result.symbols = p.ownMembers(source, b.imported.Name)
		}
	case b.Type != 0:
		result = p.evaluate(f, b.Type)
		result.isIndirect = true
	default:
		result = p.evaluate(f, b.Value)
		// The property in { helper } is another name for the function, but a variable may get another value.
		isAlias := b.Form == outline.Exported || b.Form == outline.Property && f.holder(b.Scope).Kind == outline.Anonymous
		result.isIndirect = result.isIndirect || !isAlias
	}
	b.meaning = result
	b.meaning.state = evaluated
	return result
}

// ownMembers returns the members with a name, but not those that are inherited or only assigned.
func (p *project) ownMembers(s *symbol, name string) []*symbol {
	f := s.file
	var found []*symbol
	if s.space == "" {
		bindings := f.bindings[bindingKey{s.Scope, name}]
		for _, b := range bindings {
			if b.Form == outline.Exported || b.Form == outline.Reexported {
				if value := p.bound(f, b); !value.isIndirect {
					found = union(found, value.symbols)
				}
			}
		}
		if len(found) == 0 {
			found, _ = p.declared(f, bindings)
		}
		found = union(found, s.added[name])
		if len(found) == 0 && len(f.globs[s.Scope]) > 0 {
			found = p.searchGlobs(f, s.Scope, name, true)
		}
	}
	if len(found) == 0 && s.Kind == outline.Module && f.language.implicit != nil {
		return f.language.implicit(p, s, name)
	}
	return found
}

type globKey struct {
	file *file
	bindingKey
	fromOutside bool
}

// searchGlobs looks for a name among the imports of all members in a scope. A public member is preferred.
func (p *project) searchGlobs(f *file, scope int32, name string, fromOutside bool) []*symbol {
	key := globKey{f, bindingKey{scope, name}, fromOutside}
	found, ok := p.globbed[key]
	if ok {
		return found
	}
	p.globbed[key] = nil
	isComplete := true
	for _, glob := range f.globs[scope] {
		if glob.Form == outline.Reexported && !fromOutside {
			continue
		}
		source := p.bound(f, glob).single()
		if isComplete = isComplete && glob.meaning.state == evaluated; source == nil {
			continue
		}
		members := p.ownMembers(source, name)
		if len(found) == 0 || len(members) > 0 && members[0].isPublic() && !found[0].isPublic() {
			found = members
		}
	}
	if p.globbed[key] = found; !isComplete {
		delete(p.globbed, key)
	}
	return found
}

// memberOf returns the members that fit e, from the first to have any of some symbols and their bases, depth first.
func (p *project) memberOf(start []*symbol, name string, from *file, e *outline.Expression) meaning {
	todo := start
	for steps := 0; len(todo) > 0 && steps < maxAncestors; steps++ {
		s := todo[0]
		if found := p.fitting(p.ownMembers(s, name), from, e); len(found) > 0 {
			return meaning{symbols: found}
		}
		if !s.file.language.isStatic && s.Kind.HasMembers() {
			if bindings := s.file.bindings[bindingKey{s.Scope, name}]; len(bindings) > 0 {
				return p.assigned(s.file, bindings, outline.Property)
			}
		}
		if todo = todo[1:]; len(s.bases) > 0 {
			todo = slices.Concat(s.bases, todo)
		}
	}
	return meaning{}
}
