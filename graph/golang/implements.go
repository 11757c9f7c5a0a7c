package golang

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/pith/pith/graph"
)

// candidate is an interface that wanted types are tried against.
type candidate struct {
	decl    *decl
	methods []*types.Func
	// testsOf lists the folders whose tests bring the interface in, and is nil if other code does.
	testsOf map[string]bool
}

// linkImplementations tries each interface against only the types that have its rarest method.
func (p *program) linkImplementations(wanted []*decl) {
	methodsOf := map[*decl]map[string]*types.Func{}
	typesWith := map[string][]*decl{}
	for _, d := range wanted {
		name, ok := d.object().(*types.TypeName)
		if !ok || name.IsAlias() || types.IsInterface(name.Type()) {
			continue
		}
		methods := map[string]*types.Func{}
		for selection := range types.NewMethodSet(types.NewPointer(name.Type())).Methods() {
			method := selection.Obj().(*types.Func)
			methods[method.Id()], typesWith[method.Id()] = method, append(typesWith[method.Id()], d)
		}
		methodsOf[d] = methods
	}
	for _, c := range p.candidates(wanted) {
		rarest := slices.MinFunc(c.methods, func(a, b *types.Func) int { return len(typesWith[a.Id()]) - len(typesWith[b.Id()]) })
		for _, d := range typesWith[rarest.Id()] {
			if c.testsOf != nil && (!d.test() || !c.testsOf[d.file.unit.listed.Dir]) {
				continue
			}
			m := matcher{}
			if slices.ContainsFunc(c.methods, func(want *types.Func) bool {
				have := methodsOf[d][want.Id()]
				return have == nil || !m.same(want.Type(), have.Type())
			}) {
				continue
			}
			d.edges = append(d.edges, edge{graph.Implements, c.decl})
			for _, want := range c.methods {
				from, to := p.declOf(methodsOf[d][want.Id()]), p.declOf(want)
				// What a test adds must not change the nodes of other code, nor an embedded interface its own methods.
				if from != nil && to != nil && !to.ignored() && from.node != nil && from.test() == d.test() && methodsOf[from.parent] != nil {
					from.edges = append(from.edges, edge{graph.Implements, to})
				}
			}
		}
	}
}

// candidates are error and the interfaces that wanted code declares, mentions or could name through an import.
func (p *program) candidates(wanted []*decl) map[*decl]*candidate {
	found := map[*decl]*candidate{}
	add := func(d *decl, object types.Object, by *file) {
		if d.ignored() {
			return
		}
		if found[d] == nil {
			name, ok := object.(*types.TypeName)
			if !ok || name.IsAlias() {
				return
			}
			iface, ok := name.Type().Underlying().(*types.Interface)
			if !ok || iface.NumMethods() == 0 || !iface.IsMethodSet() {
				return
			}
			found[d] = &candidate{d, slices.Collect(iface.Methods()), map[string]bool{}}
		}
		if c := found[d]; by == nil || !by.test {
			c.testsOf = nil
		} else if c.testsOf != nil {
			c.testsOf[by.unit.listed.Dir] = true
		}
	}
	add(p.errorType, types.Universe.Lookup("error"), nil)
	exported := map[*unit][]*decl{}
	for _, u := range p.units {
		for _, d := range u.decls {
			if d.kind == graph.Type && token.IsExported(d.name) && !d.test() && d.object() != nil && types.IsInterface(d.object().Type()) {
				exported[u] = append(exported[u], d)
			}
		}
	}
	for _, f := range p.files {
		for _, spec := range f.syntax.Imports {
			if f.wanted {
				for _, d := range exported[p.imported(f.unit, spec)] {
					add(d, d.object(), f)
				}
			}
		}
	}
	for _, d := range wanted {
		if d.kind == graph.Type && !d.anonymous() {
			add(d, d.object(), d.file)
		}
		for _, e := range d.edges {
			if e.to.kind == graph.Type && e.to.node == nil {
				add(e.to, e.to.object(), d.file)
			}
		}
	}
	return found
}

// matcher compares types across the variants of a package, which go/types holds
// to be different, and binds the type parameters of a generic interface as it meets them.
type matcher map[*types.TypeParam]types.Type

// same compares without binding if m is nil.
func (m matcher) same(want, have types.Type) bool {
	want, have = types.Unalias(want), types.Unalias(have)
	switch w := want.(type) {
	case *types.TypeParam:
		if m == nil {
			h, ok := have.(*types.TypeParam)
			return ok && w.Index() == h.Index()
		}
		if bound := m[w]; bound != nil {
			return matcher(nil).same(bound, have)
		}
		m[w] = have
		return true
	case *types.Named:
		h, ok := have.(*types.Named)
		return ok && w.Obj().Pos() == h.Obj().Pos() && w.Obj().Name() == h.Obj().Name() &&
			slices.EqualFunc(slices.Collect(w.TypeArgs().Types()), slices.Collect(h.TypeArgs().Types()), m.same)
	case *types.Pointer:
		h, ok := have.(*types.Pointer)
		return ok && m.same(w.Elem(), h.Elem())
	case *types.Slice:
		h, ok := have.(*types.Slice)
		return ok && m.same(w.Elem(), h.Elem())
	case *types.Array:
		h, ok := have.(*types.Array)
		return ok && w.Len() == h.Len() && m.same(w.Elem(), h.Elem())
	case *types.Chan:
		h, ok := have.(*types.Chan)
		return ok && w.Dir() == h.Dir() && m.same(w.Elem(), h.Elem())
	case *types.Map:
		h, ok := have.(*types.Map)
		return ok && m.same(w.Key(), h.Key()) && m.same(w.Elem(), h.Elem())
	case *types.Signature:
		h, ok := have.(*types.Signature)
		return ok && w.Variadic() == h.Variadic() && m.sameTuple(w.Params(), h.Params()) && m.sameTuple(w.Results(), h.Results())
	case *types.Basic:
		return w.Kind() != types.Invalid && types.Identical(want, have)
	}
	return types.Identical(want, have) || types.TypeString(want, nil) == types.TypeString(have, nil)
}

func (m matcher) sameTuple(want, have *types.Tuple) bool {
	if want.Len() != have.Len() {
		return false
	}
	for i := range want.Len() {
		if !m.same(want.At(i).Type(), have.At(i).Type()) {
			return false
		}
	}
	return true
}
