package golang

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/internal/directive"
)

const directivePrefix = "//pith:"

// decl is a package, a declaration at its top level, or a member of a type.
type decl struct {
	id, name string
	kind     graph.Kind
	file     *file
	// parent is the type or package that holds it.
	parent *decl
	// pos is that of its name, and basis that of the name in its file's basis.
	pos, basis token.Pos
	// syntax is a FuncDecl, TypeSpec, ValueSpec or Field; nil for packages and what is predeclared.
	syntax ast.Node
	// group holds a TypeSpec or ValueSpec.
	group *group
	// valued is the ValueSpec that gives its type and values, which a constant may take from one above it.
	valued *ast.ValueSpec
	// doc and comment stand above and beside it.
	doc, comment *ast.CommentGroup
	pin          string
	claims       []string

	// node is set for wanted declarations only.
	node  *graph.Node
	edges []edge
	// scanned is set once edges has all that the syntax mentions.
	scanned bool
	effects effects
}

// group is a var, const or type declaration, with or without parentheses.
type group struct {
	*ast.GenDecl
	names int
	// directives are the comments of its doc that speak to Pith or to the compiler.
	directives *ast.CommentGroup
}

func newGroup(syntax *ast.GenDecl) *group {
	g := &group{GenDecl: syntax}
	if syntax.Doc != nil {
		g.directives = &ast.CommentGroup{}
		for _, comment := range syntax.Doc.List {
			if strings.HasPrefix(comment.Text, directivePrefix) || strings.HasPrefix(comment.Text, "//go:") {
				g.directives.List = append(g.directives.List, comment)
			}
		}
	}
	return g
}

type edge struct {
	relation graph.Relation
	to       *decl
}

func (d *decl) test() bool { return d.file != nil && d.file.test }

func (d *decl) ignored() bool { return d.file != nil && d.file.ignored }

// anonymous declarations cannot be referred to, and a package may have many of one name.
func (d *decl) anonymous() bool { return d.name == "_" || d.name == "init" && d.kind == graph.Function }

// object returns what go/types made of a named declaration at the top level, or nil.
func (d *decl) object() types.Object {
	if d.syntax == nil || d.file.unit.typed == nil {
		return nil
	}
	if object := d.file.unit.typed.types.Scope().Lookup(d.name); object != nil && object.Pos() == d.basis {
		return object
	}
	return nil
}

// declOf returns the declaration of an object, or nil if it is local.
func (p *program) declOf(object types.Object) *decl {
	if _, isFunc := object.(*types.Func); isFunc && object.Pkg() == nil {
		return p.errorMethod
	}
	return p.declAt[object.Pos()]
}

// declare finds all declarations and gives them their IDs.
func (p *program) declare() {
	inParallel(p.units, (*unit).declare)
	builtin := &decl{id: "builtin", name: "builtin", kind: graph.Package}
	p.errorType = &decl{id: "builtin.error", name: "error", kind: graph.Type, parent: builtin}
	p.errorMethod = &decl{id: "builtin.error.Error", name: "Error", kind: graph.Method, parent: p.errorType}

	var all []*decl
	for _, u := range p.units {
		all = append(all, u.decls...)
	}
	p.declAt = make(map[token.Pos]*decl, len(all))
	for _, d := range all {
		if d.syntax != nil {
			p.declAt[d.pos] = d
		}
		if d.basis != d.pos {
			p.declAt[d.basis] = d
		}
	}
	for !assignIDs(all) {
	}
	hash := sha256.New()
	for _, d := range all {
		if d.pin != "" || strings.Contains(d.id, "#") {
			fmt.Fprintf(hash, "%d %q", d.basis, d.id)
		}
	}
	p.oddIDs = sum(hash.Sum(nil))
}

// assignIDs gives each declaration its pinned or natural ID. If pins clash it
// drops them, reports them and returns false. Parents come before their members.
func assignIDs(all []*decl) bool {
	holders := make(map[string]*decl, len(all))
	var losers, repeated []*decl
	for _, d := range all {
		switch {
		case d.kind == graph.Package:
		case d.pin != "":
			d.id = d.pin
		case d.parent.kind == graph.Package && d.kind == graph.Method:
			d.id = d.parent.id + "." + receiverName(d.syntax.(*ast.FuncDecl)) + "." + d.name
		default:
			d.id = d.parent.id + "." + d.name
		}
		if d.anonymous() && d.pin == "" {
			continue
		}
		switch holder := holders[d.id]; {
		case holder == nil:
			holders[d.id] = d
		case d.pin != "" || holder.pin != "":
			losers = append(losers, d, holder)
		case d.kind == graph.Package:
			// The package a/b.c meets the declaration c of a/b.
			holders[d.id], repeated = d, append(repeated, holder)
		default:
			repeated = append(repeated, d)
		}
	}
	for _, d := range losers {
		if d.pin != "" {
			d.file.report(d.pos, faultDuplicate, fmt.Sprintf("//pith:id is ignored: another declaration has the ID %q", d.pin))
			d.pin = ""
		}
	}
	if len(losers) > 0 {
		return false
	}
	for _, d := range repeated {
		id := d.id
		for n := 2; holders[d.id] != nil; n++ {
			d.id = fmt.Sprintf("%s#%d", id, n)
		}
		holders[d.id] = d
	}
	return true
}

func (u *unit) declare() {
	u.self = &decl{id: u.listed.PkgPath, name: u.listed.Name, kind: graph.Package, file: u.mainFile()}
	u.decls = append(u.decls, u.self)
	typeNamed := map[string]*decl{}
	for _, f := range u.files {
		u.self.readDirectives(f, f.syntax.Doc, false)
		for _, syntax := range f.syntax.Decls {
			if group, ok := syntax.(*ast.GenDecl); ok {
				u.declareGroup(f, newGroup(group), typeNamed)
			}
		}
	}
	for _, f := range u.files {
		for _, syntax := range f.syntax.Decls {
			fn, ok := syntax.(*ast.FuncDecl)
			if !ok {
				continue
			}
			d := &decl{kind: graph.Function, file: f, parent: u.self, syntax: fn, doc: fn.Doc}
			if fn.Recv != nil {
				d.kind, d.parent = graph.Method, cmp.Or(definedType(typeNamed, receiverName(fn)), u.self)
			} else if f.test && isTest(fn) {
				d.kind = graph.Test
			}
			u.add(d, fn.Name, true)
		}
	}
}

// mainFile is the file that documents the package, or else its first.
func (u *unit) mainFile() *file {
	rank := func(f *file) (rank int) {
		for _, worse := range []bool{f.ignored, f.test, !f.wanted, f.syntax.Doc == nil} {
			if rank *= 2; worse {
				rank++
			}
		}
		return rank
	}
	return slices.MinFunc(u.files, func(a, b *file) int { return rank(a) - rank(b) })
}

func (u *unit) add(d *decl, name *ast.Ident, alone bool) {
	d.name, d.pos = name.Name, name.Pos()
	d.basis = d.file.basisOf(d.pos)
	if d.group != nil {
		d.group.names++
		// A pin on a whole group would clash with itself.
		d.readDirectives(d.file, d.group.directives, alone && len(d.group.Specs) == 1)
	}
	d.readDirectives(d.file, d.doc, alone)
	d.readDirectives(d.file, d.comment, alone)
	u.decls = append(u.decls, d)
}

func (u *unit) declareGroup(f *file, group *group, typeNamed map[string]*decl) {
	var valued *ast.ValueSpec
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			kind := graph.Variable
			if group.Tok == token.CONST {
				kind = graph.Constant
			}
			if valued == nil || kind == graph.Variable || len(spec.Values) > 0 {
				valued = spec
			}
			for _, name := range spec.Names {
				d := &decl{kind: kind, file: f, parent: u.self, syntax: spec, group: group, valued: valued}
				d.doc, d.comment = spec.Doc, spec.Comment
				u.add(d, name, len(spec.Names) == 1)
			}
		case *ast.TypeSpec:
			d := &decl{kind: graph.Type, file: f, parent: u.self, syntax: spec, group: group, doc: spec.Doc, comment: spec.Comment}
			if u.add(d, spec.Name, true); d.name != "_" && typeNamed[d.name] == nil {
				typeNamed[d.name] = d
				u.declareMembers(d, spec.Type)
			}
		}
	}
}

func (u *unit) declareMembers(owner *decl, typ ast.Expr) {
	var fields []*ast.Field
	named := graph.Field
	switch typ := ast.Unparen(typ).(type) {
	case *ast.StructType:
		fields = typ.Fields.List
	case *ast.InterfaceType:
		fields, named = typ.Methods.List, graph.Method
	}
	for _, field := range fields {
		names, kind := field.Names, named
		if len(names) == 0 {
			if named == graph.Method && !isEmbeddedInterface(field) {
				continue
			}
			names, kind = []*ast.Ident{baseName(field.Type)}, graph.Field
		}
		for _, name := range names {
			if name != nil && name.Name != "_" {
				u.add(&decl{kind: kind, file: owner.file, parent: owner, syntax: field, doc: field.Doc, comment: field.Comment}, name, len(names) == 1)
			}
		}
	}
}

// isEmbeddedInterface tells io.Reader from the terms of a constraint, such as int or ~string.
func isEmbeddedInterface(field *ast.Field) bool {
	name := baseName(field.Type)
	_, pointer := field.Type.(*ast.StarExpr)
	return name != nil && !pointer && (name.Name == "error" || types.Universe.Lookup(name.Name) == nil)
}

func (d *decl) readDirectives(f *file, comments *ast.CommentGroup, mayPin bool) {
	if comments == nil {
		return
	}
	for _, comment := range comments.List {
		text, ok := strings.CutPrefix(comment.Text, directivePrefix)
		if !ok {
			continue
		}
		text, _, _ = strings.Cut(text, " //")
		switch words := strings.Fields(text); {
		case len(words) > 1 && words[0] == "implements":
			d.claims = append(d.claims, directive.ClaimedIDs(strings.Join(words[1:], " "))...)
		case len(words) != 2 || words[0] != "id":
			f.report(d.pos, faultDirective, fmt.Sprintf("%q is neither //pith:id NAME nor //pith:implements ID", comment.Text))
		case !mayPin || d.pin != "" || strings.Contains(words[1], "#") || !utf8.ValidString(words[1]):
			f.report(d.pos, faultDirective, "//pith:id is ignored: it gives one declaration one name, without a #")
		default:
			d.pin = words[1]
		}
	}
}

// baseName returns the T of *T, p.T and T[X], or nil.
func baseName(typ ast.Expr) *ast.Ident {
	switch typ := ast.Unparen(typ).(type) {
	case *ast.Ident:
		return typ
	case *ast.SelectorExpr:
		return typ.Sel
	case *ast.StarExpr:
		return baseName(typ.X)
	case *ast.IndexExpr:
		return baseName(typ.X)
	case *ast.IndexListExpr:
		return baseName(typ.X)
	}
	return nil
}

func receiverName(fn *ast.FuncDecl) string {
	if len(fn.Recv.List) > 0 {
		if name := baseName(fn.Recv.List[0].Type); name != nil {
			return name.Name
		}
	}
	return "_"
}

// definedType follows aliases from a receiver's type name.
func definedType(typeNamed map[string]*decl, name string) *decl {
	d := typeNamed[name]
	for range len(typeNamed) {
		if d == nil {
			break
		}
		spec := d.syntax.(*ast.TypeSpec)
		target := baseName(spec.Type)
		if !spec.Assign.IsValid() || target == nil {
			break
		}
		d = typeNamed[target.Name]
	}
	return d
}

func isTest(fn *ast.FuncDecl) bool {
	for prefix, params := range map[string]int{"Test": 1, "Benchmark": 1, "Fuzz": 1, "Example": 0} {
		if rest, ok := strings.CutPrefix(fn.Name.Name, prefix); ok {
			next, _ := utf8.DecodeRuneInString(rest)
			return !unicode.IsLower(next) && fn.Type.Params.NumFields() == params && fn.Type.Results.NumFields() == 0
		}
	}
	return false
}
