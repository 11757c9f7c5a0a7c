package outline

import (
	"cmp"
	"slices"
	"strings"
)

// Expressions are captured one link at a time, and joined by their spans. For a.b().c the query gives
//
//	@reference a    @member a.b with @object a    @call a.b() with @callee a.b    @member a.b().c with @object a.b()

// mention is an expression whose operand is still a span.
type mention struct {
	op             Op
	isType         bool
	node, name, of Span
	pattern        int32
	// index is the Of of an Object or a Literal.
	index int32
}

func (r *reader) recordMention(f *found) bool {
	m := mention{node: f.node, name: f.node, of: f.of, pattern: int32(f.pattern)}
	switch f.head {
	case "reference", "reference.type":
		m.op, m.isType = Name, f.head == "reference.type"
	case "member", "member.type":
		m.op, m.isType, m.name = Member, f.head == "member.type", f.name
		r.flags[f.name.Start] |= named
	case "call":
		m.op = Call
	case "self":
		m.op = Self
	case "super":
		m.op = Super
	case "path":
		m.op = Path
	case "same":
		if known, ok := r.sameAs[f.node]; f.of != f.node && (!ok || m.pattern < known.pattern) {
			r.sameAs[f.node] = m
		}
	case "namespace":
		r.typeSpans = append(r.typeSpans, f.node)
	case "arguments":
		r.arguments[f.node] = append(r.arguments[f.node], f.of)
	case "token":
		r.macroTokens = append(r.macroTokens, f.node)
	case "tokens":
		r.groupEnds[f.node.Start] = f.node.End
	case "macro":
		r.flags[f.node.Start] |= macro
	default:
		typ, ok := strings.CutPrefix(f.head, "literal.")
		if !ok {
			return false
		}
		if !slices.Contains(r.LiteralTypes, typ) {
			r.LiteralTypes = append(r.LiteralTypes, typ)
		}
		m.op, m.index = Literal, int32(slices.Index(r.LiteralTypes, typ))
	}
	if m.op != None {
		r.mentions = append(r.mentions, m)
	}
	return true
}

// readMacroTokens finds paths, members and calls among identifiers that the grammar leaves unparsed,
// as in assert!(a::b(1).c()). It goes by the punctuation beside each.
func (r *reader) readMacroTokens() {
	slices.SortFunc(r.macroTokens, outerFirst)
	ending := map[int32]Span{}
	for _, name := range r.macroTokens {
		before := strings.TrimRight(r.text[:name.Start], " \t\n")
		after := strings.TrimLeft(r.text[name.End:], " \t\n")
		operand, isMember := strings.CutSuffix(before, "::")
		if !isMember && !strings.HasSuffix(before, "..") {
			operand, isMember = strings.CutSuffix(before, ".")
		}
		if isMember {
			of := ending[int32(len(strings.TrimRight(operand, " \t\n?")))]
			r.mentions = append(r.mentions, mention{op: Member, node: name, name: name, of: of})
		}
		if strings.HasPrefix(after, "::") {
			r.typeSpans = append(r.typeSpans, name)
		} else if isMember || strings.HasPrefix(after, ":") {
			r.flags[name.Start] |= named
		}
		if strings.HasPrefix(after, "!(") || strings.HasPrefix(after, "![") {
			r.flags[name.Start] |= macro
			after = after[1:]
		}
		if ending[name.End] = name; strings.HasPrefix(after, "(") {
			call := Span{Start: name.Start, End: r.groupEnds[int32(len(r.text)-len(after))]}
			r.mentions = append(r.mentions, mention{op: Call, node: call, of: name})
			ending[call.End] = call
		}
	}
}

func (r *reader) buildExpressions() {
	r.readMacroTokens()
	r.Expressions = make([]Expression, 1, len(r.mentions)+1)
	r.expressionAt = make(map[Span]int32, len(r.mentions))
	kept := make([]*mention, 1, len(r.mentions)+1)
	for i := range r.mentions {
		m := &r.mentions[i]
		flags := r.flags[m.node.Start]
		if m.node.IsEmpty() || flags&ignored != 0 || m.op == Name && flags&named != 0 {
			continue
		}
		if m.op == Name && slices.Contains(r.dialect.SelfNames, m.name.Of(r.text)) {
			m.op = Self
		}
		if r.flags[m.name.Start]&macro != 0 && m.op != Call && strings.HasPrefix(r.text[m.name.End:], "!") {
			m.name.End++
		}
		e := Expression{Op: m.op, IsType: m.isType, Name: m.name, Of: m.index, Scope: r.scopeAt(m.name.Start)}
		index, ok := r.expressionAt[m.node]
		if !ok {
			r.expressionAt[m.node] = int32(len(kept))
			r.Expressions, kept = append(r.Expressions, e), append(kept, m)
		} else if m.pattern < kept[index].pattern {
			r.Expressions[index], kept[index] = e, m
		}
	}
	for i := 1; i < len(kept); i++ {
		e := &r.Expressions[i]
		if e.Op == Member || e.Op == Call {
			e.Of = r.expression(kept[i].of)
		}
		if e.Op == Call && e.Of != 0 {
			callee, arguments := &r.Expressions[e.Of], r.arguments[kept[i].node]
			callee.IsCalled = true
			slices.SortFunc(arguments, outerFirst)
			for _, argument := range arguments {
				callee.Arguments = append(callee.Arguments, r.expression(argument))
			}
		}
	}
	for _, span := range r.typeSpans {
		r.typeAt(span)
	}
}

// expression returns the expression at a span, or 0.
func (r *reader) expression(span Span) int32 {
	if span.IsEmpty() {
		return 0
	}
	for same, ok := r.sameAs[span]; ok; same, ok = r.sameAs[span] {
		span = same.of
	}
	return r.expressionAt[span]
}

// typeAt returns the expression at a span, and notes that it names a type.
func (r *reader) typeAt(span Span) int32 {
	index := r.expression(span)
	r.Expressions[index].IsType = index != 0
	return index
}

// bindNames lists what each definition, import and local binds.
func (r *reader) bindNames() {
	for i, def := range r.Definitions {
		if i == 0 || def.Owner != 0 || def.Kind == Anonymous || def.Kind == Test || def.Kind == Suite {
			continue
		}
		b := Binding{Name: def.Name, Form: Defined, Scope: r.Scopes[def.Scope].Parent, Target: int32(i)}
		if def.Kind == Constructor {
			b.Name = ConstructorName
		} else if def.Kind == Macro {
			b.Name += "!"
		}
		r.Bindings = append(r.Bindings, b)
		r.flags[r.drafts[i].name.Start] |= taken
	}
	for i := range r.imports {
		r.bindImport(&r.imports[i])
	}
	// Of several matches for one name, that of the first pattern counts.
	slices.SortStableFunc(r.locals, func(a, b found) int {
		return cmp.Or(cmp.Compare(a.name.Start, b.name.Start), cmp.Compare(a.pattern, b.pattern))
	})
	for i := range r.locals {
		r.bindLocal(&r.locals[i])
	}
}

func (r *reader) bindImport(f *found) {
	imported := Import{Source: r.unquoted(f.source), Name: r.unquoted(f.name), Scope: r.scopeAt(f.node.Start)}
	imported.All = strings.HasSuffix(f.head, ".all")
	for at := f.node.Start; !imported.IsTestOnly; {
		attribute, ok := r.attributeEnding[int32(len(strings.TrimRight(r.text[:at], " \t\n")))]
		if !ok {
			break
		}
		at, imported.IsTestOnly = attribute.Start, r.marksIn(attribute.Start, attribute.End)&TestOnly != 0
	}
	if f.head == "import.default" {
		imported.Name = "default"
	}
	b := Binding{Name: r.unquoted(f.alias), Form: Imported, Scope: imported.Scope, Target: int32(len(r.Imports))}
	if strings.HasPrefix(f.head, "reexport") {
		b.Form = Reexported
	}
	r.Imports = append(r.Imports, imported)
	r.Bindings = append(r.Bindings, b)
}

func (r *reader) bindLocal(f *found) {
	b := Binding{Name: r.unquoted(f.name), Form: Local, Scope: r.scopeAt(f.name.Start), From: f.node.End}
	b.Type, b.Value = r.typeAt(f.typ), r.expression(f.value)
	switch f.head {
	case "export":
		b.Form, b.Scope = Exported, 0
		if f.value.IsEmpty() {
			b.Value = r.exportedName(f)
		}
	case "property":
		holder := r.Scopes[b.Scope].Definition
		for holder != 0 && !r.Definitions[holder].Kind.HasMembers() {
			holder = r.Definitions[holder].Parent
		}
		if holder == 0 {
			return
		}
		b.Form, b.Scope = Property, r.Definitions[holder].Scope
	default:
		if f.name.IsEmpty() || r.flags[f.name.Start]&(taken|ignored) != 0 {
			return
		}
		if r.flags[f.name.Start] |= taken; f.head == "local.type" {
			b.Form = TypeParameter
		}
	}
	r.Bindings = append(r.Bindings, b)
}

// exportedName makes the expression for an export that has a name or an @inner name, but no value.
func (r *reader) exportedName(f *found) int32 {
	r.Expressions = append(r.Expressions, Expression{Op: Name, Name: cmp.Or(f.of, f.name)})
	return int32(len(r.Expressions) - 1)
}
