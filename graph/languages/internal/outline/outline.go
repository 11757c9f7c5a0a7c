// Package outline reduces one file to what it defines, binds and mentions. It knows no language: a
// query names the pieces of syntax, as docs/languages.md lists them. An outline depends on the file's
// content alone, so that it can be cached by content.
package outline

import (
	"context"
	"slices"
	"strings"

	"github.com/pith/pith/graph/languages/internal/parse"
)

// Span is a range of a file's bytes.
type Span = parse.Span

// Dialect is what reading a language takes beside its query.
type Dialect struct {
	// SelfNames are the identifiers that stand for the enclosing type.
	SelfNames []string
	// Loose is set where quotes and semicolons are a matter of style.
	Loose bool
}

// Outline is a file's tables. They point at each other by index, and index 0 of each stands for
// the file itself or for none.
type Outline struct {
	// Definitions are in the order of the text, so each comes after those that hold it.
	Definitions  []Definition
	Scopes       []Scope
	Bindings     []Binding
	Imports      []Import
	Expressions  []Expression
	LiteralTypes []string
	// Package is the name that the file declares for its package.
	Package string
	Faults  []Fault
}

// Kind is the last part of a capture such as @definition.function.
type Kind string

// The kinds of definition.
const (
	Module      Kind = "module"
	Type        Kind = "type"
	Alias       Kind = "alias"
	Function    Kind = "function"
	Constructor Kind = "constructor"
	Macro       Kind = "macro"
	Constant    Kind = "constant"
	Variable    Kind = "variable"
	Test        Kind = "test"
	Suite       Kind = "suite"
	// Anonymous holds members and has no name, as an object literal or a Rust impl does.
	Anonymous Kind = "anonymous"
)

// IsCallable reports whether the kind is that of a function.
func (k Kind) IsCallable() bool { return k == Function || k == Constructor || k == Macro }

// IsValue reports whether the kind is that of a constant or a variable.
func (k Kind) IsValue() bool { return k == Constant || k == Variable }

// HasMembers reports whether what the kind holds is reached through a value, and not by scope.
func (k Kind) HasMembers() bool { return k == Type || k == Alias || k == Anonymous }

// Marks are what a query says of a definition by capturing a part of its head.
type Marks uint8

// The marks.
const (
	Public Marks = 1 << iota
	Private
	// Open makes members public unless they are private.
	Open
	// Stub only declares what another definition implements.
	Stub
	// Runs is a test, and RunsInTests one if it stands in test code.
	Runs
	RunsInTests
	TestOnly
	// Item is a value that is no local, even inside a function.
	Item
)

// ConstructorName is the name under which a definition of the kind [Constructor] is bound.
const ConstructorName = "<constructor>"

// Definition is a named piece of code, or an [Anonymous] holder of such.
type Definition struct {
	Kind  Kind
	Name  string
	Marks Marks
	// Span includes decorators and keywords such as export. BodyStart is where the head ends.
	Span      Span
	BodyStart int32
	// Top, Start, Line and End are the lines of the doc comment, the first byte, the name and the last byte.
	Top, Start, Line, End int32
	// Parent is the definition that holds it, and Scope is the scope that it opens.
	Parent, Scope int32

	// Type is the expression of a value's type, a function's result or what an alias stands for.
	Type, Value int32
	// Owner is the expression of what it adds to, as in impl Owner or Owner.prototype.name = function.
	Owner int32
	Bases []int32
	// Parameters are their types, in languages that overload by type. One that repeats ends in "...".
	Parameters []string
	// Qualifier tells it from its namesakes, as "set" does a setter.
	Qualifier string

	Signature, Doc string
	// Fingerprint covers all its tokens, and HeadPrint those of the head, attributes included.
	Fingerprint, HeadPrint string
	// Directives are the lines of its comments that start with "pith:".
	Directives []string
}

// Scope is a stretch of code in which names can be bound.
type Scope struct {
	Span   Span
	Parent int32
	// Definition is the innermost one that opens or holds it.
	Definition int32
}

// Form says how a name is bound.
type Form uint8

// The forms of binding.
const (
	Defined Form = iota
	Local
	TypeParameter
	// Property is a member that is only assigned, as by self.x = y.
	Property
	Imported
	// Exported and Reexported names are seen only from other files.
	Exported
	Reexported
)

// Binding gives a name a meaning in a scope.
type Binding struct {
	Name  string
	Form  Form
	Scope int32
	// From is the offset at which a local's declaration is complete.
	From int32
	// Target is a definition or an import, by the form. Type and Value are expressions.
	Target, Type, Value int32
}

// Import brings in the module Source, its member Name, or all its members.
type Import struct {
	Source, Name string
	All          bool
	// IsTestOnly says that an attribute keeps it to tests.
	IsTestOnly bool
	Scope      int32
}

// Op says what an expression is.
type Op uint8

// The kinds of expression. All others have no known meaning.
const (
	None Op = iota
	// Name is an identifier, Member a name after Of, and Call a call of Of.
	Name
	Member
	Call
	Self
	Super
	// Path names a module as an import's source would.
	Path
	// Object is the anonymous definition Of.
	Object
	// Literal is a value of the type LiteralTypes[Of].
	Literal
)

// Expression is a mention of something.
type Expression struct {
	Op               Op
	IsType, IsCalled bool
	// Name is the identifier of a Name, Member, Self or Path.
	Name      Span
	Of, Scope int32
	// Arguments are those of the call, in languages that overload by type.
	Arguments []int32
}

// Fault is a line that could not be read.
type Fault struct {
	Line    int32
	Message string
}

// Read returns the outline of a text whose lines end in LF.
func Read(ctx context.Context, query *parse.Query, dialect Dialect, text string) (*Outline, error) {
	r := newReader(dialect, text)
	faults, err := query.Run(ctx, []byte(text), r.record)
	if err != nil {
		return nil, err
	}
	r.lineStarts = lineStarts(text)
	for _, fault := range faults {
		r.Faults = append(r.Faults, Fault{r.line(fault.Offset), fault.Message})
	}
	r.tokenize()
	r.placeDefinitions()
	r.buildExpressions()
	r.describeDefinitions()
	r.bindNames()
	return r.Outline, nil
}

func lineStarts(text string) []int32 {
	starts, offset := make([]int32, 0, len(text)/32), 0
	for line := range strings.Lines(text) {
		starts = append(starts, int32(offset))
		offset += len(line)
	}
	return starts
}

func (r *reader) line(offset int32) int32 {
	after, _ := slices.BinarySearch(r.lineStarts, offset+1)
	return int32(max(after, 1))
}
