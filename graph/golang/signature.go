package golang

import (
	"go/ast"
	"go/constant"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
)

// Longer values and types are elided in signatures.
const (
	maxValueLength = 60
	maxTypeLength  = 200
)

// signature is made from the syntax, so that it is right even where the types are not.
func (p *program) signature(d *decl) string {
	text := func(e ast.Expr) string { return p.respell(d.file, types.ExprString(e)) }
	switch syntax := d.syntax.(type) {
	case *ast.FuncDecl:
		receiver := ""
		if syntax.Recv != nil {
			receiver = "(" + fieldList(syntax.Recv, text) + ") "
		}
		return "func " + receiver + d.name + typeParams(syntax.Type.TypeParams, text) + strings.TrimPrefix(text(syntax.Type), "func")
	case *ast.TypeSpec:
		head := "type " + d.name + typeParams(syntax.TypeParams, text) + " "
		if syntax.Assign.IsValid() {
			head += "= "
		}
		return head + typeOutline(syntax.Type, text)
	case *ast.Field:
		if d.kind == graph.Method {
			owner := d.parent.syntax.(*ast.TypeSpec)
			return "func (" + owner.Name.Name + typeArgs(owner.TypeParams) + ") " + d.name + strings.TrimPrefix(text(syntax.Type), "func")
		}
		signature := text(syntax.Type)
		if len(syntax.Names) > 0 {
			signature = d.name + " " + signature
		}
		if syntax.Tag != nil {
			signature += " " + strings.ReplaceAll(syntax.Tag.Value, "\n", " ")
		}
		return signature
	case *ast.ValueSpec:
		return valueSignature(d, text)
	}
	switch d {
	case p.errorType:
		return "type error interface"
	case p.errorMethod:
		return "func (error) Error() string"
	}
	return strings.TrimSpace("package " + d.name)
}

// typeOutline leaves out the members, which are nodes of their own.
func typeOutline(typ ast.Expr, text func(ast.Expr) string) string {
	switch typ := ast.Unparen(typ).(type) {
	case *ast.StructType:
		return "struct"
	case *ast.InterfaceType:
		var terms []string
		for _, field := range typ.Methods.List {
			if len(field.Names) == 0 && !isEmbeddedInterface(field) {
				terms = append(terms, text(field.Type))
			}
		}
		if len(terms) == 0 {
			return "interface"
		}
		if len(terms) < len(typ.Methods.List) {
			terms = append(terms, "...")
		}
		return "interface{ " + strings.Join(terms, "; ") + " }"
	}
	return text(typ)
}

func valueSignature(d *decl, text func(ast.Expr) string) string {
	signature := d.group.Tok.String() + " " + d.name
	typ, values := d.valueSyntax()
	object := d.object()
	known := object != nil && object.Type() != types.Typ[types.Invalid]
	if typ != nil {
		signature += " " + elide(text(typ), maxTypeLength)
	} else if known {
		if basic, ok := object.Type().(*types.Basic); !ok || basic.Info()&types.IsUntyped == 0 {
			signature += " " + elide(types.TypeString(object.Type(), func(other *types.Package) string {
				if other.Path() == object.Pkg().Path() {
					return ""
				}
				return other.Name()
			}), maxTypeLength)
		}
	}
	if d.kind == graph.Constant && d.file.unit.seesIgnored && slices.ContainsFunc(values, namesAnother) {
		// The value may come from an ignored file.
		return signature + " = " + elide(text(values[0]), maxValueLength)
	}
	if c, ok := object.(*types.Const); ok && c.Val().Kind() != constant.Unknown {
		return signature + " = " + elide(constantText(c.Val(), values, text), maxValueLength)
	}
	if len(values) == 1 && (!known || is[*ast.BasicLit](values[0])) {
		return signature + " = " + elide(text(values[0]), maxValueLength)
	}
	return signature
}

// namesAnother reports whether a constant's expression mentions any name but iota.
func namesAnother(value ast.Expr) bool {
	for node := range ast.Preorder(value) {
		if name, ok := node.(*ast.Ident); ok && name.Name != "iota" {
			return true
		}
	}
	return false
}

func constantText(value constant.Value, written []ast.Expr, text func(ast.Expr) string) string {
	switch {
	case value.Kind() == constant.String:
		return strconv.Quote(constant.StringVal(value))
	case len(written) == 1 && is[*ast.BasicLit](written[0]):
		return text(written[0])
	case value.Kind() == constant.Float:
		if f, _ := constant.Float64Val(value); f != 0 && f-f == 0 {
			return strconv.FormatFloat(f, 'g', -1, 64)
		}
	}
	return value.String()
}

func is[N ast.Node](node ast.Node) bool {
	_, ok := node.(N)
	return ok
}

func elide(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("...")], "") + "..."
}

func fieldList(list *ast.FieldList, text func(ast.Expr) string) string {
	var parts []string
	for _, field := range list.List {
		parts = append(parts, strings.TrimSpace(strings.Join(fieldNames(field), ", ")+" "+text(field.Type)))
	}
	return strings.Join(parts, ", ")
}

func fieldNames(fields ...*ast.Field) (names []string) {
	for _, field := range fields {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

func typeParams(list *ast.FieldList, text func(ast.Expr) string) string {
	if list.NumFields() == 0 {
		return ""
	}
	return "[" + fieldList(list, text) + "]"
}

func typeArgs(list *ast.FieldList) string {
	if list.NumFields() == 0 {
		return ""
	}
	return "[" + strings.Join(fieldNames(list.List...), ", ") + "]"
}

// respell puts an expression on one line, with packages under their own names and numbers as gofmt writes them.
func (p *program) respell(f *file, text string) string {
	var aliases []*ast.ImportSpec
	for _, spec := range f.syntax.Imports {
		if spec.Name != nil && strings.Contains(text, spec.Name.Name+".") && p.imported(f.unit, spec) != nil {
			aliases = append(aliases, spec)
		}
	}
	if len(aliases) == 0 && !strings.ContainsAny(text, "\n0123456789") {
		return text
	}
	var out strings.Builder
	var tokens scanner.Scanner
	lines := token.NewFileSet().AddFile("", -1, len(text))
	tokens.Init(lines, []byte(text), nil, 0)
	done := 0
	for pos, kind, word := tokens.Scan(); kind != token.EOF; pos, kind, word = tokens.Scan() {
		start, spelled := lines.Offset(pos), word
		switch kind {
		case token.IDENT:
			i := slices.IndexFunc(aliases, func(spec *ast.ImportSpec) bool { return spec.Name.Name == word })
			if i >= 0 && strings.HasPrefix(text[start+len(word):], ".") {
				spelled = p.imported(f.unit, aliases[i]).listed.Name
			}
		case token.INT, token.FLOAT, token.IMAG:
			if spelled = strings.ToLower(word); strings.HasPrefix(spelled, "0x") {
				spelled = "0x" + strings.ReplaceAll(word[2:], "P", "p")
			}
		case token.STRING:
			if strings.Contains(word, "\n") {
				spelled = strconv.Quote(strings.Trim(word, "`"))
			}
		}
		if spelled != word {
			out.WriteString(text[done:start] + spelled)
			done = start + len(word)
		}
	}
	return out.String() + text[done:]
}
