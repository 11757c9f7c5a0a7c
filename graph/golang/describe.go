package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
)

// describe makes the nodes of a checked package's wanted files.
func (p *program) describe(u *unit, info *types.Info) {
	contracts := map[*file][]graph.Contract{}
	for _, f := range u.files {
		if f.wanted {
			contracts[f] = f.contracts(p.query.tool.build.GOARCH)
		}
	}
	if len(contracts) == 0 {
		return
	}
	w := p.newWalker(info)
	for _, d := range u.decls {
		if !d.file.wanted && d != u.self {
			continue
		}
		d.node = p.outline(d)
		d.node.TestOnly = d.test()
		for _, claim := range d.claims {
			d.node.Link(graph.Fulfills, claim)
		}
		if d == u.self {
			p.describePackage(u)
			continue
		}
		w.scan(d)
		if c, ok := d.object().(*types.Const); ok {
			// With iota, the same words give other values.
			w.word('v', c.Val().ExactString())
		}
		for _, comment := range d.comments() {
			if strings.HasPrefix(comment.Text, "//go:embed ") {
				w.word('e', strings.Join(strings.Fields(comment.Text), " "))
			}
		}
		n := d.node
		n.Fingerprint, n.Doc, n.Contracts, n.Ownership = w.fingerprint(), d.docText(), contracts[d.file], d.ownership()
		n.Sources = []graph.Position{{File: d.file.name, Line: d.file.line(d.pos)}}
		if n.Body = d.body(); n.Body == n.Signature {
			n.Body = ""
		}
		if d.anonymous() && d.pin == "" {
			if d.name == "_" {
				d.id += "#" + digest16([]byte(string(d.kind) + n.Fingerprint))[:8]
			}
			if d.test() {
				d.id += "#test"
			}
			n.ID = d.id
		}
	}
	p.markExported(u)
	p.attachFaults(u)
}

// outline is what all nodes have, external ones too.
func (p *program) outline(d *decl) *graph.Node {
	n := &graph.Node{ID: d.id, Kind: d.kind, Name: d.name, Signature: p.signature(d)}
	if d.parent != nil {
		n.Parent = d.parent.id
	}
	return n
}

func (p *program) describePackage(u *unit) {
	d := u.self
	var docs []string
	for _, f := range u.files {
		if f.test != d.test() || !f.wanted {
			continue
		}
		if text := commentText(f.syntax.Doc); text != "" && !slices.Contains(docs, text) {
			docs = append(docs, text)
		}
		for _, spec := range f.syntax.Imports {
			if imported := p.imported(u, spec); imported != nil {
				d.edges = append(d.edges, edge{graph.Imports, imported.self})
			} else if path := importPath(spec); path != "C" && path != "" {
				missing := &decl{id: path, name: path[strings.LastIndex(path, "/")+1:], kind: graph.Package}
				d.edges = append(d.edges, edge{graph.Imports, missing})
			}
		}
	}
	d.node.Doc = strings.Join(docs, "\n\n")
	d.node.Sources = []graph.Position{{File: d.file.name, Line: d.file.line(d.file.syntax.Package)}}
}

func (d *decl) comments() (all []*ast.Comment) {
	if d.group != nil && d.group.Doc != nil {
		all = append(all, d.group.Doc.List...)
	}
	if d.doc != nil {
		all = append(all, d.doc.List...)
	}
	return all
}

func commentText(comments *ast.CommentGroup) string { return strings.TrimSpace(comments.Text()) }

func (d *decl) docText() string {
	doc, beside, ofGroup := commentText(d.doc), commentText(d.comment), ""
	if d.group != nil {
		if ofGroup = commentText(d.group.Doc); len(d.group.Specs) == 1 {
			doc = cmp.Or(doc, ofGroup)
		}
	}
	return cmp.Or(doc, beside, ofGroup)
}

func (d *decl) body() string {
	text := d.file.source(d.syntax.Pos(), d.syntax.End())
	switch syntax := d.syntax.(type) {
	case *ast.Field:
		// The signature has all of a member, except for the tags and comments in a nested type.
		if !strings.Contains(text, "\n") || d.kind == graph.Method {
			return ""
		}
		return dedent(text)
	case *ast.FuncDecl:
		return text
	case *ast.ValueSpec:
		if len(syntax.Values) == 0 && !strings.Contains(text, "\n") {
			return ""
		}
		if len(syntax.Values) > 0 && len(syntax.Names) == 1 {
			// In a group, gofmt pads names to the longest.
			head := d.file.source(syntax.Pos(), syntax.Values[0].Pos())
			if !strings.ContainsAny(head, "\n/\"`") && len(head) <= len(text) {
				text = strings.Join(strings.Fields(head), " ") + " " + text[len(head):]
			}
		}
	}
	if d.group.Lparen.IsValid() {
		text = dedent(text)
	}
	return d.group.Tok.String() + " " + text
}

// dedent takes one tab from each line but the first, unless that could change a raw string.
func dedent(text string) string {
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts); i += 2 {
		if strings.Contains(parts[i], "\n") {
			return text
		}
	}
	return strings.ReplaceAll(text, "\n\t", "\n")
}

func (d *decl) ownership() (held []graph.Ownership) {
	var fn *ast.FuncType
	switch syntax := d.syntax.(type) {
	case *ast.FuncDecl:
		if fn = syntax.Type; syntax.Recv.NumFields() > 0 {
			receiver := graph.Ownership{Name: "receiver", Mode: "value"}
			if names := fieldNames(syntax.Recv.List...); len(names) > 0 && names[0] != "_" {
				receiver.Name = names[0]
			}
			if is[*ast.StarExpr](ast.Unparen(syntax.Recv.List[0].Type)) {
				receiver.Mode = "pointer"
			}
			held = append(held, receiver)
		}
	case *ast.Field:
		fn, _ = syntax.Type.(*ast.FuncType)
	}
	if fn == nil || fn.Params == nil || d.kind == graph.Field {
		return held
	}
	place := 0
	for _, param := range fn.Params.List {
		names := fieldNames(param)
		if len(names) == 0 {
			names = []string{"_"}
		}
		for _, name := range names {
			if place++; name == "_" {
				name = "#" + strconv.Itoa(place)
			}
			if is[*ast.StarExpr](ast.Unparen(param.Type)) {
				held = append(held, graph.Ownership{Name: name, Mode: "pointer"})
			}
		}
	}
	return held
}

// attachFaults gives each fault to the innermost declaration around it, or else to the package.
func (p *program) attachFaults(u *unit) {
	faulty := false
	for _, f := range u.files {
		if faulty = faulty || len(f.faults) > 0; !f.wanted || len(f.faults) == 0 {
			continue
		}
		decls := slices.DeleteFunc(slices.Clone(u.decls[1:]), func(d *decl) bool { return d.file != f })
		for _, fault := range f.faults {
			holder := u.self
			for _, d := range decls {
				if fault.pos != token.NoPos && d.syntax.Pos() <= fault.pos && fault.pos <= d.syntax.End() {
					holder = d
				}
			}
			holder.node.Diagnostics = append(holder.node.Diagnostics, graph.Diagnostic{Code: fault.code, Message: fault.message, File: f.name, Line: f.line(fault.pos)})
		}
	}
	// The go command mostly repeats the parser and the type checker.
	for _, e := range u.listed.Errors {
		if !faulty {
			u.self.node.Diagnostics = append(u.self.node.Diagnostics, graph.Diagnostic{Code: faultPackage, Message: p.withoutFolders(u, e.Msg)})
		}
	}
}

func (p *program) withoutFolders(u *unit, message string) string {
	tool := p.query.tool
	roots := []string{p.query.dir, tool.stdDir(), tool.settings["GOMODCACHE"]}
	if u.listed.Module != nil {
		roots = append(roots, u.listed.Module.Dir)
	}
	slices.SortFunc(roots, func(a, b string) int { return len(b) - len(a) })
	for _, root := range roots {
		if len(root) > 1 {
			message = strings.ReplaceAll(message, root, ".")
		}
	}
	return strings.Join(strings.Fields(message), " ")
}
