//go:build cgo

package parse

/*
#include <stddef.h>

void ts_set_allocator(
	void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
*/
import "C"

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// Available says whether this build has the grammars.
const Available = true

// The bindings send each allocation from C through Go and back to C's allocator.
// Null pointers restore that allocator, before anything has been allocated.
func init() { C.ts_set_allocator(nil, nil, nil, nil) }

var grammars = map[Grammar]func() unsafe.Pointer{
	Java:       java.Language,
	Python:     python.Language,
	Rust:       rust.Language,
	TSX:        typescript.LanguageTSX,
	TypeScript: typescript.LanguageTypescript,
}

// Query is a query for one grammar. It is compiled on first use, and any number of goroutines may run it.
type Query struct {
	grammar  Grammar
	compiled func() (*sitter.Query, error)
}

// NewQuery returns the query with a source.
func NewQuery(grammar Grammar, source ...string) *Query {
	return &Query{grammar, sync.OnceValues(func() (*sitter.Query, error) {
		query, fault := sitter.NewQuery(sitter.NewLanguage(grammars[grammar]()), strings.Join(source, "\n"))
		if fault != nil {
			return nil, fmt.Errorf("the query for %s: %w", grammar, fault)
		}
		return query, nil
	})}
}

// Run parses a text and calls visit with each match and the number of its pattern.
// The captures last for that call. After [MaxTime] the error is [context.DeadlineExceeded].
func (q *Query) Run(ctx context.Context, text []byte, visit func(pattern int, captures []Capture)) ([]Fault, error) {
	query, err := q.compiled()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, MaxTime)
	defer cancel()
	tree, err := q.parse(ctx, text)
	if err == nil && q.grammar == TypeScript && tree.RootNode().HasError() {
		if mended := mendSignatures(text); mended != nil {
			tree.Close()
			tree, err = q.parse(ctx, mended)
		}
	}
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()
	cursor.SetMaxStartDepth(new(uint(MaxDepth)))

	var captures []Capture
	names, matches := query.CaptureNames(), cursor.Matches(query, tree.RootNode(), text)
	for match := matches.Next(); match != nil; match = matches.Next() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		captures = captures[:0]
		for i := range match.Captures {
			capture := &match.Captures[i]
			span := Span{int32(capture.Node.StartByte()), int32(capture.Node.EndByte())}
			captures = append(captures, Capture{names[capture.Index], span})
		}
		visit(int(match.PatternIndex), captures)
	}
	walk := tree.Walk()
	defer walk.Close()
	return appendTooDeep(appendErrors(nil, walk, 0), walk, 0), nil
}

// Parse only parses a text, which is what building a graph is measured against.
func (q *Query) Parse(ctx context.Context, text []byte) error {
	tree, err := q.parse(ctx, text)
	if err == nil {
		tree.Close()
	}
	return err
}

func (q *Query) parse(ctx context.Context, text []byte) (*sitter.Tree, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(grammars[q.grammar]())); err != nil {
		return nil, err
	}
	// The bindings keep a copy of each piece until the end, so pieces are small.
	// A parse is stopped by ending its text early.
	const piece = 4096
	tree := parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		if offset >= len(text) || ctx.Err() != nil {
			return nil
		}
		return text[offset:min(offset+piece, len(text))]
	}, nil, nil)
	if tree == nil {
		return nil, fmt.Errorf("the parser of %s gave no tree", q.grammar)
	}
	if err := ctx.Err(); err != nil {
		tree.Close()
		return nil, err
	}
	return tree, nil
}

// appendErrors adds the innermost syntax errors at or below the cursor.
func appendErrors(faults []Fault, at *sitter.TreeCursor, depth int) []Fault {
	node := at.Node()
	if !node.HasError() || len(faults) >= MaxFaults {
		return faults
	}
	if node.IsMissing() {
		return append(faults, Fault{int32(node.StartByte()), fmt.Sprintf("expected %q", node.Kind())})
	}
	before := len(faults)
	if depth < MaxDepth && at.GotoFirstChild() {
		for more := true; more; more = at.GotoNextSibling() {
			faults = appendErrors(faults, at, depth+1)
		}
		at.GotoParent()
	}
	if len(faults) == before {
		faults = append(faults, Fault{int32(node.StartByte()), "syntax error"})
	}
	return faults
}

// appendTooDeep adds the first place below MaxDepth. It enters only trees with enough nodes to get there.
func appendTooDeep(faults []Fault, at *sitter.TreeCursor, depth int) []Fault {
	node := at.Node()
	if depth > MaxDepth {
		message := fmt.Sprintf("syntax nested more than %d deep is not read", MaxDepth)
		return append(faults, Fault{int32(node.StartByte()), message})
	}
	if depth+int(node.DescendantCount()) <= MaxDepth || !at.GotoFirstChild() {
		return faults
	}
	before := len(faults)
	for more := true; more && len(faults) == before; more = at.GotoNextSibling() {
		faults = appendTooDeep(faults, at, depth+1)
	}
	at.GotoParent()
	return faults
}
