package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
)

// A text that many names share, such as the doc of a long group, goes only to the first of them if it is long too.
const (
	manySharers = 16
	longShared  = 1024
)

// describe makes the nodes of a checked package's wanted files.
func (p *program) describe(u *unit, found *report) {
	contracts := map[*file][]graph.Contract{}
	tags := map[*file][]string{}
	for _, f := range u.files {
		f.faults = append(f.faults, found.faults[f.path]...)
		if f.wanted {
			contracts[f], tags[f] = f.contracts(p.query.tool.build.GOARCH), f.tags()
		}
	}
	if len(contracts) == 0 {
		return
	}
	texts := sharedTexts{}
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
		s := found.scans[d.basis]
		p.apply(d, s)
		n := d.node
		n.Fingerprint, n.Contracts, n.Ownership = s.fingerprint, contracts[d.file], d.ownership()
		n.Doc, n.Sources, n.Tags = d.docText(texts), []graph.Position{d.position()}, slices.Clone(tags[d.file])
		if d.kind == graph.Test && strings.HasPrefix(d.name, "Example") {
			n.Tags = append(n.Tags, graph.TagExample)
		}
		if body := texts.give(d.syntax, d.sharers(), d.body); body != n.Signature {
			n.Body = body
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

// sharedTexts holds what further names get of the text of some syntax.
type sharedTexts map[ast.Node]string

func (s sharedTexts) give(syntax ast.Node, sharers int, read func() string) string {
	if sharers <= manySharers {
		return read()
	}
	text, isKnown := s[syntax]
	if !isKnown {
		text = read()
		s[syntax] = text
		if len(text) > longShared {
			s[syntax] = ""
		}
	}
	return text
}

// sharers counts the names that d's syntax declares, as a, b int declares two.
func (d *decl) sharers() int {
	switch syntax := d.syntax.(type) {
	case *ast.ValueSpec:
		return len(syntax.Names)
	case *ast.Field:
		return len(syntax.Names)
	}
	return 1
}

func (f *file) tags() (tags []string) {
	if graph.InExamples(f.name) {
		tags = append(tags, graph.TagExample)
	}
	if ast.IsGenerated(f.syntax) {
		tags = append(tags, graph.TagGenerated)
	}
	return tags
}

// position spans the keyword too, unless d stands in parentheses with others.
func (d *decl) position() graph.Position {
	syntax, doc := d.syntax, d.doc
	if d.group != nil && !d.group.Lparen.IsValid() {
		syntax, doc = d.group.GenDecl, d.group.Doc
	}
	return d.file.position(d.pos, doc, syntax.Pos(), syntax.End())
}

func (f *file) position(name token.Pos, doc *ast.CommentGroup, from, to token.Pos) graph.Position {
	at := graph.Position{File: f.name, Line: f.line(name), Start: f.line(from)}
	at.Top, at.End = at.Start, at.Line
	if doc != nil {
		at.Top = f.line(doc.Pos())
	}
	if to > from {
		at.End = max(at.End, f.line(to-1))
	}
	return at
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
	clause := d.file.syntax
	d.node.Sources = []graph.Position{d.file.position(clause.Package, clause.Doc, clause.Package, clause.Name.End())}
}

func (d *decl) comments() (all []*ast.Comment) {
	if d.group != nil && d.group.Doc != nil {
		all = append(all, d.group.directives.List...)
	}
	if d.doc != nil {
		all = append(all, d.doc.List...)
	}
	return all
}

func commentText(comments *ast.CommentGroup) string { return strings.TrimSpace(comments.Text()) }

func (d *decl) docText(texts sharedTexts) string {
	read := func(comments *ast.CommentGroup, sharers int) string {
		return texts.give(comments, sharers, func() string { return commentText(comments) })
	}
	doc := read(d.doc, d.sharers())
	if doc == "" && d.group != nil && len(d.group.Specs) == 1 {
		doc = read(d.group.Doc, d.group.names)
	}
	doc = cmp.Or(doc, read(d.comment, d.sharers()))
	if doc == "" && d.group != nil {
		doc = read(d.group.Doc, d.group.names)
	}
	return doc
}

func (d *decl) body() string {
	text := d.file.between(d.syntax.Pos(), d.syntax.End())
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
			head := d.file.between(syntax.Pos(), syntax.Values[0].Pos())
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
	faulty := slices.ContainsFunc(u.files, (*file).isFaulty)
	var decls []*decl
	if faulty {
		decls = slices.SortedStableFunc(slices.Values(u.decls[1:]), func(a, b *decl) int {
			return cmp.Compare(a.syntax.Pos(), b.syntax.Pos())
		})
	}
	for _, f := range u.files {
		if !f.wanted {
			continue
		}
		for _, fault := range slices.Concat(f.syntaxFaults, f.faults) {
			if u.seesIgnored {
				fault.message = quotedValue.ReplaceAllString(fault.message, "constant")
			}
			holder := cmp.Or(declAround(decls, f, fault.pos), u.self).node
			diagnostic := graph.Diagnostic{Code: fault.code, Message: fault.message, File: f.name, Line: f.line(fault.pos)}
			holder.Diagnostics = append(holder.Diagnostics, diagnostic)
		}
	}
	// The go command mostly repeats the parser and the type checker.
	for _, e := range u.listed.Errors {
		if !faulty {
			u.self.node.Diagnostics = append(u.self.node.Diagnostics, graph.Diagnostic{Code: faultPackage, Message: p.withoutFolders(u, e.Msg)})
		}
	}
}

// declAround returns the last of the sorted declarations to start at or before pos, or its type, if that holds pos.
func declAround(decls []*decl, f *file, pos token.Pos) *decl {
	after := sort.Search(len(decls), func(i int) bool { return decls[i].syntax.Pos() > pos })
	if after == 0 {
		return nil
	}
	for _, d := range []*decl{decls[after-1], decls[after-1].parent} {
		if d.file == f && d.syntax != nil && d.syntax.Pos() <= pos && pos <= d.syntax.End() {
			return d
		}
	}
	return nil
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
