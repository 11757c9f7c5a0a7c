package pith

import (
	"bytes"
	"errors"
	"io"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// StreamOptions says how a stream is written. The zero value gives an empty binding.
type StreamOptions struct {
	Binding schemas.Binding
	// Limits bounds the binding and the nesting. A stream has no bound on its size.
	Limits schemas.Limits
}

// StreamWriter encodes JSON Lines, or any other sequence, of any length. Close it to write the end mark.
type StreamWriter = codec.StreamWriter

// NewStreamWriter returns a writer of a binary stream to w. It replays each piece before it writes that.
func NewStreamWriter(w io.Writer, opts StreamOptions) (*StreamWriter, error) {
	check := func(piece, plain []byte) error {
		reader, err := replay.NewStreamReader(bytes.NewReader(piece), replay.Options{Limits: opts.Limits})
		left := remainder(plain)
		if err == nil {
			_, err = reader.WriteTo(&left)
		}
		if err != nil || len(left) > 0 {
			return schemas.Errorf(schemas.CodeSelfCheck, "a piece of this stream does not replay (%v); this is a bug in Pith, please report it", err)
		}
		return nil
	}
	return codec.NewStreamWriter(w, codec.StreamOptions{Binding: opts.Binding, Limits: opts.Limits, Check: check})
}

// remainder takes only the bytes that it starts with.
type remainder []byte

func (r *remainder) Write(data []byte) (int, error) {
	if !bytes.HasPrefix(*r, data) {
		return 0, errors.New("it gives other bytes")
	}
	*r = (*r)[len(data):]
	return len(data), nil
}

// StreamReader gives the bytes of a stream back. It refuses a piece that is changed, missing, repeated or out of order, and a missing end.
type StreamReader = replay.StreamReader

// NewStreamReader returns a reader of the stream in r. It expects the binding and the digest of opts.
func NewStreamReader(r io.Reader, opts DecodeOptions) (*StreamReader, error) {
	return replay.NewStreamReader(r, opts)
}
