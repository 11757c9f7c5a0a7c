// Package schemas holds what the writer and the reader of a projection agree
// on: the header, the digest, the limits, the legend and the error codes.
//
// A view is the bytes of a JSON document. A projection is a view encoded as
// compact text or binary and tied to a [Binding]. Package codec writes
// projections and package replay reads them; they share only this package.
package schemas

// Version is [FirstVersion].
const Version = FirstVersion

// Encoding names a form of projection.
type Encoding string

// Pith's own encodings.
const (
	// Text is the notation for a model's prompt.
	Text Encoding = "text"
	// Binary is the frame for a cache or a wire.
	Binary Encoding = "binary"
)

// Binding says where a view came from. Every field may be empty.
type Binding struct {
	// Profile names the rule that selected the view.
	Profile string `json:"profile"`
	// Root is the stable ID that the selection started from.
	Root string `json:"root"`
	// Revision identifies the state of the source.
	Revision string `json:"revision"`
}

// Header describes a projection.
type Header struct {
	Encoding Encoding `json:"encoding"`
	Version  int      `json:"version"`
	// Digest holds all 256 bits, even where the projection shows only half.
	Digest Digest `json:"digest"`
	// Size is the length of the view in bytes.
	Size int `json:"size"`
	Binding
	// Base is the plain SHA-256 of the view that a delta needs, and otherwise nil.
	Base *Digest `json:"base,omitempty"`
	// Dictionary is the ID of the one that a small frame needs, or empty.
	Dictionary string `json:"dictionary,omitempty"`
	// Detached counts the opaque IDs that a text leaves to its key. A text with any is not lossless on its own.
	Detached int `json:"detached,omitempty"`
}
