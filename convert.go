package pith

import "github.com/pith/pith/schemas"

// ConvertOptions says how [Convert] reads its input and writes its result.
type ConvertOptions struct {
	// From applies if the input is a projection.
	From DecodeOptions
	// To has the binding for an input that is JSON. A projection keeps its own.
	To Options
	// Detach leaves opaque IDs to a key, as [Detach] does.
	Detach bool
}

// Conversion is the result of [Convert].
type Conversion struct {
	Result
	// Input is the view that was read, before any minifying.
	Input []byte
	// From is the header of the input, or nil if that was JSON.
	From *schemas.Header
}

// Convert is [Encode] for an input that may be a projection already. Its view and
// binding then pass to the new encoding, so the digest stays unless the view is minified.
func Convert(input []byte, opts ConvertOptions) (Conversion, error) {
	view, from, err := Open(input, opts.From)
	if err != nil {
		return Conversion{}, err
	}
	if from != nil {
		opts.To.Binding = from.Binding
	}
	encode := Encode
	if opts.Detach {
		encode = Detach
	}
	result, err := encode(view, opts.To)
	if err != nil {
		return Conversion{}, err
	}
	return Conversion{Result: result, Input: view, From: from}, nil
}
