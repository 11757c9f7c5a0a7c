package golang

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"github.com/pith/pith/graph"
)

// walker finds what a declaration mentions and, in the same pass, spells out its
// syntax tree for the fingerprint. The tree knows nothing of layout or punctuation.
type walker struct {
	program *program
	info    *types.Info
	decl    *decl
	seen    map[edge]bool
	called  map[*ast.Ident]bool
	tree    []byte
}

func (p *program) newWalker(info *types.Info) *walker {
	return &walker{program: p, info: info}
}

// scan fills in the edges of d and its direct use of unsafe.
func (w *walker) scan(d *decl) {
	w.decl, w.tree, d.scanned = d, w.tree[:0], true
	w.seen, w.called = map[edge]bool{}, map[*ast.Ident]bool{}
	switch syntax := d.syntax.(type) {
	case *ast.ValueSpec:
		typ, values := d.valueSyntax()
		w.shape(count(typ != nil))
		w.walk(typ)
		for _, value := range values {
			w.walk(value)
		}
	case *ast.Field:
		w.shape(count(len(syntax.Names) == 0))
		if w.walk(syntax.Type); syntax.Tag != nil {
			w.walk(syntax.Tag)
		}
	default:
		w.walk(syntax)
	}
}

// valueSyntax returns the type and values of a constant or variable, which a constant may take from those above it.
func (d *decl) valueSyntax() (typ ast.Expr, values []ast.Expr) {
	own := d.syntax.(*ast.ValueSpec)
	spec := own
	if d.kind == graph.Constant && len(own.Values) == 0 {
		for i := indexAt(d.group.Specs, own.Pos()); i >= 0 && len(spec.Values) == 0; i-- {
			spec = d.group.Specs[i].(*ast.ValueSpec)
		}
	}
	if len(spec.Values) == len(own.Names) {
		i := indexAt(own.Names, d.pos)
		return spec.Type, spec.Values[i : i+1]
	}
	return spec.Type, spec.Values
}

// indexAt returns the index of the last node that starts at or before pos, or 0.
func indexAt[N ast.Node](nodes []N, pos token.Pos) int {
	low, high := 0, len(nodes)
	for high-low > 1 {
		if middle := (low + high) / 2; nodes[middle].Pos() <= pos {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func (w *walker) fingerprint() string { return digest16(w.tree) }

func digest16(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

func (w *walker) walk(node ast.Node) {
	if node != nil {
		ast.Walk(w, node)
	}
}

func (w *walker) word(tag byte, text string) {
	w.tree = append(binary.AppendUvarint(append(w.tree, tag), uint64(len(text))), text...)
}

// shape records which optional parts a node has, where its children would not tell.
func (w *walker) shape(numbers ...int) {
	for _, n := range numbers {
		w.tree = binary.AppendUvarint(append(w.tree, '#'), uint64(n))
	}
}

func count(present bool) int {
	if present {
		return 1
	}
	return 0
}

// Visit implements [ast.Visitor].
func (w *walker) Visit(node ast.Node) ast.Visitor {
	switch n := node.(type) {
	case nil:
		w.tree = append(w.tree, ')')
		return nil
	case *ast.CommentGroup, *ast.EmptyStmt:
		return nil
	case *ast.ParenExpr:
		w.walk(n.X)
		return nil
	case *ast.Ident:
		w.identifier(n)
		return nil
	case *ast.BasicLit:
		w.word('l', literal(n))
		return nil
	case *ast.FieldList:
		if len(n.List) == 0 {
			return nil
		}
	case *ast.SelectorExpr:
		if w.qualified(n) {
			return nil
		}
	}
	w.word('(', reflect.TypeOf(node).Elem().Name())
	w.details(node)
	return w
}

func (w *walker) details(node ast.Node) {
	switch n := node.(type) {
	case *ast.CallExpr:
		w.shape(count(n.Ellipsis.IsValid()))
		w.called[baseName(n.Fun)] = true
	case *ast.BinaryExpr:
		w.word('o', n.Op.String())
	case *ast.UnaryExpr:
		w.word('o', n.Op.String())
	case *ast.AssignStmt:
		w.word('o', n.Tok.String())
		w.shape(len(n.Lhs))
	case *ast.IncDecStmt:
		w.word('o', n.Tok.String())
	case *ast.BranchStmt:
		w.word('o', n.Tok.String())
	case *ast.GenDecl:
		w.word('o', n.Tok.String())
	case *ast.RangeStmt:
		w.word('o', n.Tok.String())
	case *ast.SliceExpr:
		w.shape(count(n.Low != nil), count(n.High != nil))
	case *ast.ForStmt:
		w.shape(count(n.Init != nil))
	case *ast.CompositeLit:
		w.shape(len(n.Elts))
	case *ast.ChanType:
		w.shape(int(n.Dir))
	case *ast.CommClause:
		w.shape(count(n.Comm != nil))
	case *ast.FuncType:
		w.shape(n.TypeParams.NumFields(), n.Params.NumFields())
	case *ast.Field:
		w.shape(len(n.Names))
	case *ast.ValueSpec:
		w.shape(len(n.Names), len(n.Values))
	case *ast.TypeSpec:
		w.shape(count(n.Assign.IsValid()))
	}
}

// literal undoes what gofmt may change in a number.
func literal(n *ast.BasicLit) string {
	if n.Kind == token.STRING || n.Kind == token.CHAR {
		return n.Value
	}
	return strings.ToLower(n.Value)
}

// qualified handles package.Name, so that the name under which the package was imported does not count.
func (w *walker) qualified(n *ast.SelectorExpr) bool {
	qualifier, _ := n.X.(*ast.Ident)
	name, ok := w.info.Uses[qualifier].(*types.PkgName)
	if !ok {
		return false
	}
	path := name.Imported().Path()
	if path == "unsafe" && !strings.HasSuffix(n.Sel.Name, "of") || path == "C" {
		w.decl.effects |= effectUnsafe
	}
	if object := w.info.Uses[n.Sel]; object == nil || w.program.declOf(object) == nil {
		w.word('p', path)
	}
	w.identifier(n.Sel)
	return true
}

func (w *walker) identifier(name *ast.Ident) {
	var target *decl
	object := w.info.Uses[name]
	if object != nil {
		target = w.program.declOf(object)
	} else if name.Pos() == w.decl.pos {
		target = w.decl
	} else if w.decl.kind == graph.Type {
		// A member counts by its ID within the type, so that a pinned one may be renamed.
		if member := w.program.declAt[name.Pos()]; member != nil {
			w.word('m', strings.TrimPrefix(member.id, w.decl.id))
			return
		}
	}
	switch {
	case target == nil:
		w.word('n', name.Name)
		return
	case target == w.decl:
		w.word('s', "")
	case target == w.decl.parent || target.parent == w.decl.parent && target.parent.kind == graph.Type:
		w.word('m', strings.TrimPrefix(target.id, w.decl.parent.id))
	default:
		w.word('d', target.id)
	}
	e := edge{graph.Uses, target}
	if _, isFunc := object.(*types.Func); isFunc && w.called[name] {
		e.relation = graph.Calls
	}
	if !w.seen[e] && (target != w.decl || e.relation == graph.Calls) {
		w.seen[e], w.decl.edges = true, append(w.decl.edges, e)
	}
}
