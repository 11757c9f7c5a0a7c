package golang

import (
	"cmp"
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
	found   scan
	seen    map[mention]bool
	called  map[*ast.Ident]bool
	tree    []byte
}

func (p *program) newWalker(info *types.Info) *walker {
	return &walker{program: p, info: info}
}

// scan is what a declaration's syntax says. It refers to no declaration directly, so it outlives a program.
type scan struct {
	mentions []mention
	// effects holds only the direct use of unsafe.
	effects     effects
	fingerprint string
}

// mention is an edge to the declaration with a basis. The method of error has none.
type mention struct {
	relation graph.Relation
	basis    token.Pos
}

// apply gives d the edges of its scan.
func (p *program) apply(d *decl, s scan) {
	d.scanned, d.effects = true, s.effects
	d.edges = make([]edge, 0, len(s.mentions))
	for _, m := range s.mentions {
		if target := cmp.Or(p.declAt[m.basis], p.errorMethod); !target.ignored() {
			d.edges = append(d.edges, edge{m.relation, target})
		}
	}
}

// scanWhole scans a declaration of a package whose bodies were checked, and takes its fingerprint.
func (w *walker) scanWhole(d *decl, checked *types.Package) scan {
	w.scan(d)
	if c, ok := checked.Scope().Lookup(d.name).(*types.Const); ok && c.Pos() == d.pos {
		// With iota, the same words give other values.
		w.word('v', c.Val().ExactString())
	}
	for _, comment := range d.comments() {
		if strings.HasPrefix(comment.Text, "//go:embed ") {
			w.word('e', strings.Join(strings.Fields(comment.Text), " "))
		}
	}
	w.found.fingerprint = digest16(w.tree)
	return w.found
}

// scan finds what d mentions.
func (w *walker) scan(d *decl) {
	w.decl, w.tree, w.found = d, w.tree[:0], scan{}
	w.seen, w.called = map[mention]bool{}, map[*ast.Ident]bool{}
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

// valueSyntax returns the type and values of a constant or variable.
func (d *decl) valueSyntax() (typ ast.Expr, values []ast.Expr) {
	own, spec := d.syntax.(*ast.ValueSpec), d.valued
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
		w.found.effects |= effectUnsafe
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
	e := mention{graph.Uses, target.basis}
	if _, isFunc := object.(*types.Func); isFunc && w.called[name] {
		e.relation = graph.Calls
	}
	if !w.seen[e] && (target != w.decl || e.relation == graph.Calls) {
		w.seen[e], w.found.mentions = true, append(w.found.mentions, e)
	}
}
