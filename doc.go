// Package pith encodes JSON as a projection, a compact text for a model's prompt
// or a compact binary for a wire or cache, and gives the very same bytes back.
//
// Start with [Encode] and [Decode], or for an agent's tool results with
// [EncodeMessages] or a [Conversation]. No projection leaves this package unless an
// independent decoder has given the view back from it.
//
// A view is the bytes of a JSON value, or of a sequence of them. Every refusal
// is a [*schemas.Error] with a stable code.
//
// This package links no vocabulary, server or parser of sources. To count
// tokens, use codec/tokens; to project code or specifications, profiles/workspace.
package pith
