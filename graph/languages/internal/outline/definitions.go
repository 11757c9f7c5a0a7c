package outline

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// MaxNesting is how deep definitions may stand in each other. Each repeats the text of those inside it.
const MaxNesting = 32

// draft is a definition while its matches are joined.
type draft struct {
	found
	kind              Kind
	bases, parameters []Span
	// span is the node with its wrappers and attributes. If a wrapper has several definitions, as
	// "const a = 1, b = 2" does, span is the node alone and prefix is the "const" that they share.
	span, prefix Span
	// above are the comments right before it.
	above []Span
}

// lead is where the definition's head begins.
func (d *draft) lead() int32 {
	if d.prefix.IsEmpty() {
		return d.span.Start
	}
	return d.prefix.Start
}

// placeDefinitions nests definitions and scopes by their spans. Afterwards r.drafts[i] belongs to r.Definitions[i].
func (r *reader) placeDefinitions() {
	r.drafts = slices.DeleteFunc(r.drafts, func(d *draft) bool {
		return d.kind != Anonymous && (d.name.IsEmpty() || r.flags[d.name.Start]&ignored != 0)
	})
	for _, detail := range r.details {
		for _, d := range r.draftsAt[detail.node] {
			d.fill(&detail.parts)
			d.bases = appendSpan(d.bases, detail.base)
			d.parameters = appendSpan(d.parameters, detail.parameter)
		}
	}
	r.extendDrafts()
	slices.SortFunc(r.marks, func(a, b mark) int { return cmp.Compare(a.offset, b.offset) })

	type opening struct {
		span  Span
		draft *draft
	}
	openings := make([]opening, 0, len(r.drafts)+len(r.scopes))
	bodies := make(map[Span]bool, len(r.drafts))
	for _, d := range r.drafts {
		openings = append(openings, opening{d.span, d})
		bodies[d.body] = true
	}
	for _, span := range r.scopes {
		if !bodies[span] && r.draftsAt[span] == nil {
			openings = append(openings, opening{span, nil})
		}
	}
	slices.SortStableFunc(openings, func(a, b opening) int { return outerFirst(a.span, b.span) })

	whole := Span{End: int32(len(r.text))}
	r.Scopes = []Scope{{Span: whole}}
	r.Definitions = append(make([]Definition, 0, len(r.drafts)+1), Definition{Kind: Module, Span: whole})
	r.drafts = []*draft{{kind: Module, span: whole}}
	for _, o := range openings {
		parent := r.scopeAt(o.span.Start)
		for parent != 0 && r.Scopes[parent].Span == o.span {
			parent = r.Scopes[parent].Parent
		}
		if o.draft == nil {
			r.Scopes = append(r.Scopes, Scope{o.span, parent, r.Scopes[parent].Definition})
		} else {
			r.place(o.draft, parent)
		}
	}
}

func appendSpan(spans []Span, s Span) []Span {
	if s.IsEmpty() {
		return spans
	}
	return append(spans, s)
}

// place adds a definition to a scope. A value that is neither a module's nor a member is only a local.
func (r *reader) place(d *draft, scope int32) {
	parent := r.Scopes[scope].Definition
	holder := &r.Definitions[parent]
	if d.kind != Anonymous {
		r.flags[d.name.Start] |= named
	}
	isTooDeep := r.nesting(parent) >= MaxNesting
	if isTooDeep && d.kind != Anonymous && !d.kind.IsValue() && len(r.Faults) == 0 {
		message := fmt.Sprintf("definitions nested more than %d deep have no nodes", MaxNesting)
		r.Faults = append(r.Faults, Fault{r.line(d.span.Start), message})
	}
	isInBlock := holder.Scope != scope || holder.Kind != Module && !holder.Kind.HasMembers()
	if isTooDeep || d.kind.IsValue() && isInBlock && r.marksIn(d.node.Start, d.node.Start)&Item == 0 {
		d.head = "local"
		r.locals = append(r.locals, d.found)
		return
	}
	index := int32(len(r.Definitions))
	r.drafts = append(r.drafts, d)
	r.Definitions = append(r.Definitions, Definition{
		Kind: d.kind, Name: r.unquoted(d.name), Span: d.span, Parent: parent, Scope: int32(len(r.Scopes)),
	})
	r.Scopes = append(r.Scopes, Scope{d.span, scope, index})
	if d.kind == Anonymous {
		r.mentions = append(r.mentions, mention{op: Object, node: d.node, index: index})
	}
}

func (r *reader) nesting(definition int32) (depth int) {
	for ; definition != 0; definition = r.Definitions[definition].Parent {
		depth++
	}
	return depth
}

// scopeAt returns the innermost scope around an offset.
func (r *reader) scopeAt(offset int32) int32 {
	scope := int32(sort.Search(len(r.Scopes), func(i int) bool { return r.Scopes[i].Span.Start > offset }) - 1)
	for scope != 0 && r.Scopes[scope].Span.End <= offset {
		scope = r.Scopes[scope].Parent
	}
	return scope
}

// extendDrafts gives each definition its wrappers, and the attributes and comments before it.
func (r *reader) extendDrafts() {
	slices.SortStableFunc(r.drafts, func(a, b *draft) int { return outerFirst(a.node, b.node) })
	wrapped := make(map[Span][]*draft, len(r.drafts))
	for _, d := range r.drafts {
		d.span = d.node
		for outer, ok := r.wrappers[d.span]; ok && outer != d.span; outer, ok = r.wrappers[d.span] {
			d.span = outer
		}
		wrapped[d.span] = append(wrapped[d.span], d)
	}
	r.attributeEnding = r.byEnd(r.attributes)
	commentEnding := r.byEnd(r.comments)
	for _, d := range r.drafts {
		sharing := wrapped[d.span]
		for at := d.span.Start; ; {
			before := int32(len(strings.TrimRight(r.text[:at], " \t\n")))
			if attribute, ok := r.attributeEnding[before]; ok {
				at, d.span.Start, d.above = attribute.Start, attribute.Start, nil
				continue
			}
			comment, ok := commentEnding[before]
			if !ok || strings.Count(r.text[before:at], "\n") > 1 || !r.startsLine(comment.Start) {
				break
			}
			at, d.above = comment.Start, append(d.above, comment)
		}
		slices.Reverse(d.above)
		if len(sharing) > 1 {
			d.prefix, d.span = Span{Start: d.span.Start, End: sharing[0].node.Start}, d.node
		}
		// A grammar may count the comments after an indented block as part of it.
		if tokens := r.tokensIn(d.span); len(tokens) > 0 {
			d.span.End = tokens[len(tokens)-1].End
		}
	}
}

// byEnd disregards whitespace at the end, which a line comment takes in.
func (r *reader) byEnd(spans []Span) map[int32]Span {
	ending := make(map[int32]Span, len(spans))
	for _, s := range spans {
		if !s.IsEmpty() {
			ending[int32(len(strings.TrimRight(r.text[:s.End], " \t\n")))] = s
		}
	}
	return ending
}

func (r *reader) startsLine(offset int32) bool {
	before := strings.TrimRight(r.text[:offset], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// describeDefinitions fills in all that a definition has beside its place.
func (r *reader) describeDefinitions() {
	apart := make([][]Span, len(r.Definitions))
	for i := 1; i < len(r.Definitions); i++ {
		if holder, ok := r.printedApartFrom(&r.Definitions[i]); ok {
			apart[holder] = append(apart[holder], r.Definitions[i].Span)
		}
	}
	for i, d := range r.drafts {
		def := &r.Definitions[i]
		def.BodyStart = cmp.Or(d.body.Start, d.span.End)
		def.Start, def.End = r.line(d.span.Start), r.line(d.span.End-1)
		def.Top, def.Line = def.Start, r.line(max(d.name.Start, d.span.Start))
		if len(d.above) > 0 && d.prefix.IsEmpty() {
			def.Top = r.line(d.above[0].Start)
		}
		def.Type, def.Value, def.Owner = r.typeAt(d.typ), r.expression(d.value), r.typeAt(d.owner)
		for _, base := range appendSpan(d.bases, d.base) {
			def.Bases = append(def.Bases, r.typeAt(base))
		}
		slices.SortFunc(d.parameters, outerFirst)
		for _, parameter := range d.parameters {
			def.Parameters = append(def.Parameters, r.parameterType(parameter))
		}
		def.Qualifier = strings.ReplaceAll(r.spell(maxValue, d.qualifier), " ", "")
		if i > 0 {
			def.Marks = r.marksIn(d.lead(), max(d.name.Start, d.node.Start))
		}
		if d.kind != Anonymous {
			def.Signature = r.signature(d)
			def.Doc, def.Directives = r.documentation(d)
			def.Fingerprint = r.fingerprint(d, d.span, apart[i])
			if i > 0 {
				def.HeadPrint = r.fingerprint(d, Span{Start: d.span.Start, End: def.BodyStart}, nil)
			}
		}
	}
}

// printedApartFrom returns the holder whose fingerprint leaves a definition out, so that
// a change to a method is not also one to its class and its module.
func (r *reader) printedApartFrom(def *Definition) (holder int32, ok bool) {
	holder = def.Parent
	for r.Definitions[holder].Kind == Anonymous {
		holder = r.Definitions[holder].Parent
	}
	switch r.Definitions[holder].Kind {
	case Module, Suite:
		return holder, def.Kind != Anonymous
	case Type:
		return holder, def.Kind != Anonymous && !def.Kind.IsValue()
	}
	return holder, false
}

func (r *reader) marksIn(first, last int32) (marks Marks) {
	i := sort.Search(len(r.marks), func(i int) bool { return r.marks[i].offset >= first })
	for ; i < len(r.marks) && r.marks[i].offset <= last; i++ {
		marks |= r.marks[i].marks
	}
	return marks
}

// parameterType spells java.util.List<T>[] as List[], and keeps the dots after a repeated parameter's type.
func (r *reader) parameterType(typ Span) string {
	name, depth := "", 0
	for _, t := range r.tokensIn(typ) {
		switch word := t.Of(r.text); {
		case word == "<":
			depth++
		case word == ">":
			depth--
		case depth > 0 || t.class == attribute:
		case word == ".":
			name = ""
		default:
			name += word
		}
	}
	if strings.HasPrefix(strings.TrimSpace(r.text[typ.End:]), "...") {
		name += "..."
	}
	return name
}
