package golang

import (
	"go/ast"
	"go/types"

	"github.com/pith/pith/graph"
)

type effects uint8

const (
	effectClock effects = 1 << iota
	effectFS
	effectNet
	effectProcess
	effectUnsafe
)

func (e effects) names() (names []string) {
	for bit, name := range [...]string{"clock", "fs", "net", "process", "unsafe"} {
		if e&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// passedOn is what a caller inherits. The standard library's use of unsafe is its own affair.
func (d *decl) passedOn() effects {
	if d.file != nil && d.file.unit.std {
		return d.effects &^ effectUnsafe
	}
	return d.effects
}

// runs reports whether mentioning d may run its code.
func (d *decl) runs() bool {
	if d.kind == graph.Variable && d.object() != nil {
		_, isFunc := d.object().Type().Underlying().(*types.Signature)
		return isFunc
	}
	return d.file != nil && (d.kind == graph.Function || d.kind == graph.Method || d.kind == graph.Test)
}

// deriveEffects finds all the code that wanted code may run, and spreads effects back from there.
func (p *program) deriveEffects(wanted []*decl) {
	heirs := map[*decl][]*decl{}
	seen := map[*decl]bool{}
	var reached []*decl
	reach := func(d *decl) {
		if !seen[d] {
			seen[d], reached = true, append(reached, d)
		}
	}
	for _, d := range wanted {
		if d.runs() || d.kind == graph.Variable {
			reach(d)
		} else {
			d.effects = 0
		}
	}
	for i := 0; i < len(reached); i++ {
		d := reached[i]
		known, complete := knownEffects(d)
		if !complete && !d.scanned {
			p.scanLate(d)
		}
		d.effects |= known
		for _, e := range d.edges {
			if !e.to.runs() {
				continue
			}
			switch reach(e.to); {
			case e.relation != graph.Implements:
				if !complete {
					heirs[e.to] = append(heirs[e.to], d)
				}
			case e.to.node != nil && !e.to.file.unit.std && !d.test():
				// An interface of the wanted code does what its implementations do. For io.Writer that would be everything.
				heirs[d] = append(heirs[d], e.to)
			}
		}
	}
	for todo := reached; len(todo) > 0; todo = todo[1:] {
		passed := todo[0].passedOn()
		for _, heir := range heirs[todo[0]] {
			if passed&^heir.effects != 0 {
				heir.effects |= passed
				todo = append(todo, heir)
			}
		}
	}
}

// scanLate type-checks one body that was skipped, as a function literal in the
// scope of its own parameters. It stops at the first error, and keeps what it found.
func (p *program) scanLate(d *decl) {
	result := d.file.unit.typed
	if known, ok := result.late[d.basis]; ok {
		p.apply(d, known)
		return
	}
	var code []ast.Expr
	pos := d.pos
	switch syntax := d.syntax.(type) {
	case *ast.FuncDecl:
		if syntax.Body != nil {
			pos = syntax.Body.Lbrace
			code = append(code, &ast.FuncLit{Type: &ast.FuncType{Func: pos, Params: &ast.FieldList{}, Results: syntax.Type.Results}, Body: syntax.Body})
		}
	case *ast.ValueSpec:
		_, code = d.valueSyntax()
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	for _, expr := range code {
		_ = types.CheckExpr(p.memory.fset, result.types, pos, expr, info)
	}
	w := p.newWalker(info)
	w.scan(d)
	result.late[d.basis] = w.found
	p.apply(d, w.found)
}
