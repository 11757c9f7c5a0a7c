package pith

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// Options says how to encode. The zero value gives a text with a legend and an empty binding.
type Options = codec.Options

// Result is a projection that has been replayed.
type Result struct {
	Projection []byte
	// Key is nil unless the result is from [Detach].
	Key []byte
	// View is what Projection replays to: the input, or its minified form.
	View   []byte
	Header schemas.Header
}

// Encode returns the projection of a view, after replaying it. One that does not
// give back the view and the binding is refused with [schemas.CodeSelfCheck].
// Encode is safe for concurrent use.
func Encode(view []byte, opts Options) (Result, error) {
	projection, err := codec.Encode(view, opts)
	if err != nil {
		return Result{}, err
	}
	return replayed(projection, nil, view, opts)
}

// Detach is [Encode] for a text that shows handles such as $A in place of hashes,
// UUIDs and other opaque IDs. The text replays only together with [Result.Key].
func Detach(view []byte, opts Options) (Result, error) {
	text, key, err := codec.Detach(view, opts)
	if err != nil {
		return Result{}, err
	}
	return replayed(text, key, view, opts)
}

func replayed(projection, key, view []byte, opts Options) (_ Result, err error) {
	if opts.Minify {
		if view, err = codec.Minify(view, opts.Limits); err != nil {
			return Result{}, err
		}
	}
	header, err := check(projection, key, view, opts)
	if err != nil {
		return Result{}, err
	}
	return Result{Projection: projection, Key: key, View: view, Header: header}, nil
}

func check(projection, key, view []byte, opts Options) (schemas.Header, error) {
	replayed, header, err := replay.Decode(projection, replay.Options{
		Limits: opts.Limits, Base: opts.Base, Key: key, Dictionaries: []*schemas.Dictionary{opts.Dictionary},
	})
	var fault string
	switch {
	case err != nil:
		fault = fmt.Sprintf("is refused (%v)", err)
	case !bytes.Equal(replayed, view):
		fault = "replays to other bytes"
	case header.Binding != opts.Binding:
		fault = "replays to another binding"
	case header.Encoding != cmp.Or(opts.Encoding, schemas.Text):
		fault = "has another encoding"
	default:
		return header, nil
	}
	return schemas.Header{}, schemas.Errorf(schemas.CodeSelfCheck,
		"the projection of this input %s; this is a bug in Pith, please report it", fault)
}
