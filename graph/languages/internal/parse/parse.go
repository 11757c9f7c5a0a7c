// Package parse runs a tree-sitter query over a text. It is the only package that needs cgo.
package parse

import "time"

// Grammar names one of the grammars that a build with cgo holds.
type Grammar string

// The grammars. TSX also reads JavaScript.
const (
	Java       Grammar = "java"
	Python     Grammar = "python"
	Rust       Grammar = "rust"
	TSX        Grammar = "tsx"
	TypeScript Grammar = "typescript"
)

const (
	// MaxDepth is the level of a syntax tree below which nothing is matched.
	MaxDepth = 500
	// MaxFaults is how many syntax errors of a text are reported.
	MaxFaults = 10
	// MaxTime is how long a text may take. Recovering from errors can take tree-sitter quadratic time.
	MaxTime = 20 * time.Second
)

// Span is a range of bytes, from Start to just before End. The zero Span stands for none.
type Span struct{ Start, End int32 }

// IsEmpty reports whether the span has no bytes.
func (s Span) IsEmpty() bool { return s.End <= s.Start }

// Of returns the span's part of a text.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Capture is a piece of syntax under the name that the query gives it, without the @.
type Capture struct {
	Name string
	Span
}

// Fault is a place that could not be read.
type Fault struct {
	Offset  int32
	Message string
}
