//go:build !cgo

package parse

import (
	"context"
	"errors"
)

// Available says whether this build has the grammars.
const Available = false

// Query is a query that this build cannot run.
type Query struct{}

// NewQuery returns a query whose methods fail.
func NewQuery(Grammar, ...string) *Query { return &Query{} }

// Run fails.
func (*Query) Run(context.Context, []byte, func(int, []Capture)) ([]Fault, error) {
	return nil, errors.ErrUnsupported
}

// Parse fails.
func (*Query) Parse(context.Context, []byte) error { return errors.ErrUnsupported }
