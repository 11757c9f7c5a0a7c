package codec

import (
	"fmt"
	"io"

	"github.com/pith/pith/schemas"
)

// WriteFrame writes a view to w as one binary frame, whatever opts.Encoding
// says, in a single call of Write. Frames can follow one another; replay.ReadFrame
// reads them back. Nothing is written if the view is refused.
func WriteFrame(w io.Writer, view []byte, opts Options) error {
	opts.Encoding = schemas.Binary
	frame, err := Encode(view, opts)
	if err != nil {
		return err
	}
	n, err := w.Write(frame)
	if err == nil && n < len(frame) {
		err = io.ErrShortWrite
	}
	if err != nil {
		return fmt.Errorf("%w: %w", &schemas.Error{Code: schemas.CodeIO, Cause: "the frame was not written whole", Offset: n}, err)
	}
	return nil
}
