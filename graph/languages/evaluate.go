package languages

import (
	"slices"
	"strings"

	"github.com/pith/pith/graph/languages/internal/outline"
)

// An expression means a symbol, or a value whose members are a symbol's. With
//
//	def connect() -> Client: ...
//	client = connect()
//	client.send()
//
// connect means the function, connect() and client mean Client indirectly, and client.send means
// the method. Where no declaration says what a value is, it means nothing and gives no edge.

const (
	// maxCandidates is how many symbols of one name are told apart.
	maxCandidates = 64
	// maxAliases bounds a chain of variables and aliases that stand for each other.
	maxAliases = 8
)

type state uint8

const (
	unevaluated state = iota
	evaluating
	evaluated
)

type meaning struct {
	// symbols has several if the expression could mean any of them.
	symbols []*symbol
	// typeName is that of a type outside the project, which may still choose an overload.
	typeName string
	// isIndirect is set if the expression does not name the symbol, but has it as its type or value.
	isIndirect bool
	// isSuper starts the search for members at the symbol's bases.
	isSuper bool
	state   state
}

func (m meaning) single() *symbol {
	if len(m.symbols) != 1 {
		return nil
	}
	return m.symbols[0]
}

// evaluate returns an expression's meaning. One that depends on itself has none.
func (p *project) evaluate(f *file, index int32) meaning {
	if index == 0 || f.meanings[index].state != unevaluated {
		return f.meanings[index]
	}
	f.meanings[index].state = evaluating
	var result meaning
	switch e := &f.Expressions[index]; e.Op {
	case outline.Name:
		if result = p.lookUp(f, e.Name.Of(f.text), e); result.symbols == nil && e.IsType && !result.isIndirect {
			result.typeName = e.Name.Of(f.text)
		}
	case outline.Member:
		result = p.member(f, e)
	case outline.Call:
		result = p.result(p.evaluate(f, e.Of))
	case outline.Self, outline.Super:
		result = meaning{symbols: p.self(f.holder(e.Scope)), isSuper: e.Op == outline.Super}
	case outline.Path:
		if module := f.language.locate(p, f, e.Scope, e.Name.Of(f.text)); module != nil {
			result.symbols = module.alone
		}
	case outline.Object:
		result.symbols = f.symbols[e.Of].alone
	case outline.Literal:
		result = meaning{typeName: f.LiteralTypes[e.Of], isIndirect: true}
	}
	result.state = evaluated
	f.meanings[index] = result
	return result
}

func (p *project) self(s *symbol) []*symbol {
	for ; s != nil; s = s.parent {
		if s.owner != nil {
			return s.owner.alone
		}
		// An object literal is no receiver for the expressions among its own properties.
		if s.Kind == outline.Type || s.Kind == outline.Anonymous && (s.Owner != 0 || s.file.language.isStatic) {
			return s.alone
		}
		if s.Kind.IsCallable() && s.parent.Kind == outline.Anonymous && s.parent.Owner == 0 {
			return s.parent.alone
		}
	}
	return nil
}

func (p *project) member(f *file, e *outline.Expression) meaning {
	of := p.evaluate(f, e.Of)
	for range maxAliases {
		s := of.single()
		if s == nil {
			break
		}
		start := s.alone
		if of.isSuper {
			start = s.bases
		}
		if found := p.memberOf(start, e.Name.Of(f.text), f, e); len(found.symbols) > 0 {
			return found
		}
		of = p.content(s)
	}
	return meaning{}
}

// content returns what a symbol stands for: a variable's type or value, what an
// alias names, or what a function returns, since reading a property calls one.
func (p *project) content(s *symbol) meaning {
	var content meaning
	switch {
	case s.Type != 0:
		content = p.evaluate(s.file, s.Type)
	case s.Value != 0:
		content = p.evaluate(s.file, s.Value)
	case s.Kind == outline.Module && s.file.language.wholeExport != "":
		return meaning{symbols: p.ownMembers(s, s.file.language.wholeExport)}
	case s.Kind == outline.Constant && s.parent.Kind == outline.Type && s.file.language.isStatic:
		// It is a member of an enum.
		content.symbols = s.parent.alone
	}
	content.isIndirect = true
	return content
}

// callee returns the one symbol that calling something calls, or nil.
func (p *project) callee(called meaning) *symbol {
	s := called.single()
	if s != nil && s.Kind == outline.Module {
		return p.content(s).single()
	}
	return s
}

// result returns what a call gives.
func (p *project) result(called meaning) meaning {
	switch s := p.callee(called); {
	case s == nil || called.isIndirect:
	case s.Kind.IsCallable() && s.Type != 0:
		return p.content(s)
	case s.Kind == outline.Type || s.Kind.IsCallable() && len(s.added) > 0:
		return meaning{symbols: s.alone, isIndirect: true}
	}
	return meaning{typeName: called.typeName, isIndirect: true}
}

// fitting narrows down the symbols of one name by how an expression uses it.
func (p *project) fitting(found []*symbol, from *file, e *outline.Expression) []*symbol {
	if len(found) == 0 {
		return nil
	}
	fits := func(s *symbol) bool {
		switch {
		case e.IsType && s.Kind != outline.Constructor:
			return !s.Kind.IsCallable() && !s.Kind.IsValue()
		case e.IsCalled && from.language.overloads:
			return s.Kind.IsCallable() && s.takes(len(e.Arguments))
		case e.IsCalled:
			return s.Kind.IsCallable() || s.Kind == outline.Constant || s.Kind == outline.Type && from.language.isStatic
		}
		return !s.Kind.HasMembers() && !s.Kind.IsCallable()
	}
	if from.language.isStatic && (e.IsType || e.IsCalled) && !slices.ContainsFunc(found, fits) {
		return nil
	}
	if len(found) == 1 {
		return found
	}
	found = preferring(found, fits)
	found = preferring(found, func(s *symbol) bool { return s.Marks&outline.Stub == 0 })
	found = preferring(found, func(s *symbol) bool { return s.qualifier() == "" })
	if from.language.overloads && e.IsCalled {
		found = p.byArguments(found, from, e.Arguments)
	}
	return nearest(found, from)
}

// preferring returns the symbols that are good, or all if none is.
func preferring(symbols []*symbol, isGood func(*symbol) bool) []*symbol {
	var good []*symbol
	for _, s := range symbols {
		if isGood(s) {
			good = append(good, s)
		}
	}
	if good == nil {
		return symbols
	}
	return good
}

// qualifier is the definition's own, or that of the block which adds it to a type.
func (s *symbol) qualifier() string {
	if extension := s.extension(); extension != nil {
		return extension.Qualifier
	}
	return s.Qualifier
}

func (s *symbol) takes(count int) bool {
	if last := len(s.Parameters) - 1; last >= 0 && strings.HasSuffix(s.Parameters[last], "...") {
		return count >= last
	}
	return count == len(s.Parameters)
}

// byArguments prefers the overloads whose parameters have exactly the types that are known of the arguments.
func (p *project) byArguments(found []*symbol, from *file, arguments []int32) []*symbol {
	for place, argument := range arguments {
		value := p.evaluate(from, argument)
		if s := value.single(); s != nil && s.Kind.IsValue() {
			value = p.content(s)
		}
		if s := value.single(); s != nil {
			value.typeName = s.Name
		}
		found = preferring(found, func(s *symbol) bool {
			return place < len(s.Parameters) && s.Parameters[place] == value.typeName
		})
	}
	return found
}

// nearest prefers, of types that several files define under one name, those closest to a file.
func nearest(found []*symbol, from *file) []*symbol {
	shared := func(s *symbol) (length int) {
		for length < min(len(from.name), len(s.file.name)) && from.name[length] == s.file.name[length] {
			length++
		}
		return strings.Count(from.name[:length], "/")
	}
	longest := 0
	for _, s := range found {
		if s.Kind != outline.Type && s.Kind != outline.Macro {
			return found
		}
		longest = max(longest, shared(s))
	}
	return preferring(found, func(s *symbol) bool { return shared(s) == longest })
}
