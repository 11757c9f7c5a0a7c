package schemas

import "strings"

// Legend returns the text that teaches a model to read text projections. Its
// first line is the opening and each further line is one clause. A projection
// carries the opening and the clauses that it needs, joined by spaces.
func Legend() string { return strings.Join(legendLines[:], "\n") }

// ConversationLegend returns the clauses that only the texts of a conversation
// need, one a line. They follow those of [Legend].
func ConversationLegend() string { return strings.Join(conversationLines[:], "\n") }

// The wording is part of the format: any change needs a new edition number.
var legendLines = [...]string{
	`Legend 1: JSON, bare strings, no commas, = for colon.`,
	`Given f(a b), f(1 2) is {a=1 b=2}.`,
	`Declared k=v is a default: uses skip it or say k=x.`,
	`Declared k{c d} nests; uses give c d inline.`,
	`${k} is that record's k.`,
	`- is absent.`,
	`f[...] is an array of f, one per line.`,
	`f{key=...} maps keys to f, one per line.`,
	`"""text""" is raw.`,
	`$x is its entry joined to adjacent text; spell values out in full.`,
	`$X in capitals is an opaque ID kept elsewhere; pass it on as it is.`,
	// Version 2 adds these.
	`k.c=v sets c inside k.`,
	`$$text$$ and $1$text$1$ are raw.`,
	`Declarations and entries go on after the data.`,
}

var conversationLines = [...]string{
	`f(...) gives values for the keys of f:{...}, in order.`,
	`{...f k=v} is all of the earlier f, with k changed.`,
	`k=- drops k.`,
	`#1 is the result marked pith2.`,
}
