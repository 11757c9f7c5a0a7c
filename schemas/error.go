package schemas

import (
	"errors"
	"fmt"
)

// NoOffset is the Offset of an [Error] that concerns no place in the input.
const NoOffset = -1

// Error is the reason for every refusal in Pith.
type Error struct {
	// Code is stable across releases; programs should branch on it.
	Code Code
	// Cause explains the refusal to a person. Its wording may change.
	Cause string
	// Line and Column count from 1, columns in characters. They are 0 where
	// the input is not text.
	Line, Column int
	// Offset counts bytes from 0, or is [NoOffset].
	Offset int
	// LeastBudget is the least budget that works, for [CodeBudgetTooSmall].
	LeastBudget int
}

// Error formats the position, the cause and the code on one line.
func (e *Error) Error() string {
	switch {
	case e.Line > 0:
		return fmt.Sprintf("line %d, column %d: %s [%s]", e.Line, e.Column, e.Cause, e.Code)
	case e.Offset >= 0:
		return fmt.Sprintf("byte %d: %s [%s]", e.Offset, e.Cause, e.Code)
	default:
		return fmt.Sprintf("%s [%s]", e.Cause, e.Code)
	}
}

// CodeOf returns the code of the first [Error] in err's chain, or "".
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}

// Errorf returns an [Error] that concerns no place in the input, with a cause formatted as by [fmt.Sprintf].
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Cause: fmt.Sprintf(format, args...), Offset: NoOffset}
}
