package replay

import (
	"bytes"
	"errors"
	"io"

	"github.com/pith/pith/replay/internal/binary"
	"github.com/pith/pith/replay/internal/spx"
	"github.com/pith/pith/replay/internal/text"
	"github.com/pith/pith/schemas"
)

// ReadFrame reads the next binary frame of a sequence and replays it as
// [Decode] does. It reads no byte past the frame, and returns [io.EOF] if r
// ends before the frame starts. Memory grows with the bytes that arrive, not
// with the lengths that they claim. Offsets in errors count from the frame's start.
func ReadFrame(r io.Reader, opts Options) (view []byte, header schemas.Header, err error) {
	var frame bytes.Buffer
	for {
		length, err := binary.Extent(frame.Bytes(), opts.Limits.Effective())
		if err != nil {
			return nil, schemas.Header{}, err
		}
		if length == frame.Len() {
			return Decode(frame.Bytes(), opts)
		}
		_, err = io.CopyN(&frame, r, int64(length-frame.Len()))
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return nil, schemas.Header{}, &readError{schemas.Error{Code: schemas.CodeIO, Cause: err.Error(), Offset: frame.Len()}, err}
		case frame.Len() == 0:
			return nil, schemas.Header{}, io.EOF
		default:
			if _, err := binary.Extent(frame.Bytes(), opts.Limits.Effective()); err != nil {
				return nil, schemas.Header{}, err
			}
			return nil, schemas.Header{}, &schemas.Error{Code: schemas.CodeTruncated, Cause: "the stream ends inside a frame", Offset: frame.Len()}
		}
	}
}

// readError has a code, and still lets callers recognise the reader's own error, such as a time-out.
type readError struct {
	refusal schemas.Error
	cause   error
}

func (e *readError) Error() string   { return e.refusal.Error() }
func (e *readError) Unwrap() []error { return []error{&e.refusal, e.cause} }

func expandFrame(frame []byte, opts Options, limits schemas.Limits) (replayed, error) {
	result, err := binary.Expand(frame, opts.Base, opts.Dictionaries, limits)
	if err != nil {
		return replayed{}, err
	}
	// Columns can only spell JSON, but a delta can spell anything.
	if result.IsDelta && len(result.View) == result.Header.Size {
		if err := checkView(result.View, limits); err != nil {
			return replayed{}, err
		}
	}
	parts := func() (parts []Part) {
		for _, part := range result.Parts {
			if len(part.Data) > 0 {
				parts = append(parts, Part(part))
			}
		}
		return parts
	}
	return replayed{view: result.View, header: result.Header, shown: result.Header.Digest[:result.Shown], parts: parts}, nil
}

func checkView(view []byte, limits schemas.Limits) error {
	plain, err := text.ToUTF8(view)
	if err != nil {
		return schemas.Errorf(schemas.CodeNotUnicode, "the view is not valid UTF-16")
	}
	if refusal := spx.CheckJSON(plain, limits.Depth); refusal != nil {
		return refusal
	}
	return nil
}
