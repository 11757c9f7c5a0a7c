// Package replay turns a projection back into the exact bytes of its view.
//
// It shares no parser with package codec, so a projection that replays has
// been read by a second implementation of the format. Every refusal is a
// [*schemas.Error]. All functions are safe for concurrent use.
package replay

import (
	"bytes"
	"encoding/hex"

	"github.com/pith/pith/replay/internal/binary"
	"github.com/pith/pith/replay/internal/spx"
	"github.com/pith/pith/replay/internal/text"
	"github.com/pith/pith/schemas"
)

// Options holds the reader's limits and what it expects of a projection. The
// zero value takes the default limits and expects nothing.
type Options struct {
	Limits schemas.Limits
	// Profile, Root and Revision must equal the projection's unless they are nil.
	Profile, Root, Revision *string
	// Digest is empty, or the expected digest as 64 hex digits or the first 32
	// of them, in either case.
	Digest string
	// Base is the view that a delta was made against. Other projections ignore it.
	Base []byte
	// Key is the key file of a detached text. Other projections ignore it.
	Key []byte
	// Dictionaries are those that a small frame may name. Other projections ignore them.
	Dictionaries []*schemas.Dictionary
}

// Part is one section of a projection.
type Part struct {
	Name string
	Data []byte
}

// Recognize tells from its first bytes whether data is a projection, of any
// version, and in which encoding.
func Recognize(data []byte) (schemas.Encoding, bool) {
	if text.Recognize(data) {
		return schemas.Text, true
	}
	if binary.Recognize(data) || IsStream(data) {
		return schemas.Binary, true
	}
	encoding := spx.Recognize(data)
	return encoding, encoding != ""
}

// Decode replays a projection. It returns the view only if its size, its
// digest and every expectation in opts hold. The view shares no memory with
// the projection.
func Decode(projection []byte, opts Options) (view []byte, header schemas.Header, err error) {
	result, err := replay(projection, opts)
	return result.view, result.header, inWordsOf(projection, err)
}

// Inspect replays a projection as [Decode] does, and tells where its bytes go.
//
// A text always has the parts header, legend, shapes, entries, body and layout,
// some of which may be empty. Joined, they give the projection, converted to
// UTF-8 if it was UTF-16. They may share memory with it. A frame has its header
// and the streams that it holds. Semaprax's wires have header, entries and body.
func Inspect(projection []byte, opts Options) (schemas.Header, []Part, error) {
	result, err := replay(projection, opts)
	if err != nil {
		return schemas.Header{}, nil, inWordsOf(projection, err)
	}
	return result.header, result.parts(), nil
}

// replayed is what the decoder of any encoding yields.
type replayed struct {
	view   []byte
	header schemas.Header
	// shown is as much of the digest as the projection carries.
	shown []byte
	parts func() []Part
	// keyDigest is the digest that the key of a detached text names.
	keyDigest schemas.Digest
	// isSealed says that the digest has been computed and checked against a seal.
	isSealed bool
}

func replay(projection []byte, opts Options) (replayed, error) {
	expected, err := parseDigest(opts.Digest)
	if err != nil {
		return replayed{}, err
	}
	result, err := expand(projection, opts)
	if err != nil {
		return replayed{}, err
	}
	header := &result.header
	if len(result.view) != header.Size {
		return replayed{}, schemas.Errorf(schemas.CodeSizeMismatch, "the view has %d bytes, but the header declares %d", len(result.view), header.Size)
	}
	if !result.isSealed {
		header.Digest = schemas.Sum(header.Binding, result.view)
	}
	if !bytes.HasPrefix(header.Digest[:], result.shown) {
		changed := "the projection"
		if header.Detached > 0 {
			changed = "the text or its key"
		}
		return replayed{}, schemas.Errorf(schemas.CodeDigestMismatch, "the view and binding do not have the header's digest: %s was changed after it was written", changed)
	}
	if header.Detached > 0 && result.keyDigest != header.Digest {
		return replayed{}, schemas.Errorf(schemas.CodeWrongKey, "the key names the digest %s, but the view has %s", result.keyDigest, header.Digest)
	}
	if err := opts.checkExpectations(*header, expected); err != nil {
		return replayed{}, err
	}
	return result, nil
}

func parseDigest(digest string) ([]byte, error) {
	expected, err := hex.DecodeString(digest)
	if size := len(expected); err != nil || size != 0 && size != 16 && size != 32 {
		return nil, schemas.Errorf(schemas.CodeBadDigest, "the expected digest %.80q is not 32 or 64 hex digits", digest)
	}
	return expected, nil
}

func (o Options) checkExpectations(header schemas.Header, digest []byte) error {
	if err := o.checkBinding(header.Binding); err != nil {
		return err
	}
	if !bytes.HasPrefix(header.Digest[:], digest) {
		return schemas.Errorf(schemas.CodeWrongDigest, "the digest is %s, not the expected %x", header.Digest, digest)
	}
	return nil
}

func expand(projection []byte, opts Options) (replayed, error) {
	limits := opts.Limits.Effective()
	switch encoding, _ := Recognize(projection); encoding {
	case schemas.Text:
		return expandText(projection, opts.Key, limits)
	case schemas.Binary:
		if IsStream(projection) {
			return expandStream(projection, limits)
		}
		return expandFrame(projection, opts, limits)
	case schemas.SpxText, schemas.SpxBinary, schemas.SpxModelText:
		return expandSemaprax(projection, limits)
	default:
		return replayed{}, nearMiss(projection)
	}
}

func expandText(projection, key []byte, limits schemas.Limits) (replayed, error) {
	result, err := text.Expand(projection, key, limits)
	if err != nil {
		return replayed{}, err
	}
	parts := func() []Part {
		var parts []Part
		for name, data := range result.Parts(projection) {
			parts = append(parts, Part{name, data})
		}
		return parts
	}
	shown := result.Digest[:]
	if result.IsSealed {
		shown = nil
	}
	return replayed{result.View, result.Header, shown, parts, result.KeyDigest, result.IsSealed}, nil
}

func (o Options) checkBinding(binding schemas.Binding) error {
	for _, field := range [...]struct {
		name string
		code schemas.Code
		want *string
		got  string
	}{
		{"profile", schemas.CodeWrongProfile, o.Profile, binding.Profile},
		{"root", schemas.CodeWrongRoot, o.Root, binding.Root},
		{"revision", schemas.CodeWrongRevision, o.Revision, binding.Revision},
	} {
		if field.want != nil && *field.want != field.got {
			return schemas.Errorf(field.code, "the %s is %.200q, not the expected %.200q", field.name, field.got, *field.want)
		}
	}
	return nil
}
