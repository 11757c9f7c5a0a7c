package golang

import (
	"go/token"
	"go/types"

	"github.com/pith/pith/graph"
)

// markExported marks exported names, and the exported members of each type of
// which an importer can hold a value, even if it cannot name the type.
func (p *program) markExported(u *unit) {
	r := reach{program: p, within: u.typed.types, seen: map[types.Type]bool{}, decls: map[*decl]bool{u.self: true}}
	for _, d := range u.decls[1:] {
		if d.parent == u.self && token.IsExported(d.name) && !d.test() {
			if r.decls[d] = true; d.object() != nil {
				r.visit(d.object().Type())
			}
		}
	}
	for _, d := range u.decls {
		if d.node != nil && !d.test() {
			d.node.Exported = d.kind == graph.Package || token.IsExported(d.name) && (r.decls[d] || r.decls[d.parent])
		}
	}
}

type reach struct {
	program *program
	within  *types.Package
	seen    map[types.Type]bool
	decls   map[*decl]bool
}

func (r *reach) visit(typ types.Type) {
	if r.seen[typ] {
		return
	}
	r.seen[typ] = true
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		for arg := range typ.TypeArgs().Types() {
			r.visit(arg)
		}
		if typ = typ.Origin(); typ.Obj().Pkg() == r.within {
			r.visit(typ.Underlying())
			for method := range typ.Methods() {
				r.member(method)
			}
		}
	case *types.Struct:
		for field := range typ.Fields() {
			if r.member(field); field.Embedded() {
				r.visit(field.Type())
			}
		}
	case *types.Interface:
		for method := range typ.Methods() {
			r.member(method)
		}
	case *types.Signature:
		for result := range typ.Results().Variables() {
			r.visit(result.Type())
		}
		for param := range typ.Params().Variables() {
			if callback, ok := param.Type().Underlying().(*types.Signature); ok {
				for given := range callback.Params().Variables() {
					r.visit(given.Type())
				}
			}
		}
	case *types.Map:
		r.visit(typ.Key())
		r.visit(typ.Elem())
	case interface{ Elem() types.Type }:
		r.visit(typ.Elem())
	}
}

func (r *reach) member(object types.Object) {
	if d := r.program.declOf(object); object.Exported() && (d == nil || !d.test()) {
		r.decls[d] = true
		r.visit(object.Type())
	}
}
