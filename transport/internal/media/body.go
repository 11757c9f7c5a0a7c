package media

import (
	"errors"
	"io"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// ReadFrame replays a body that must be one binary frame. A frame that declares
// too large a view is refused unread. A failure of body is returned as it is.
func ReadFrame(body io.Reader, opts replay.Options) ([]byte, schemas.Header, error) {
	source := &watched{Reader: body}
	view, header, err := replay.ReadFrame(source, opts)
	if errors.Is(err, io.EOF) {
		err = schemas.Errorf(schemas.CodeTruncated, "the body is empty")
	}
	if err == nil {
		if n, _ := io.ReadFull(source, make([]byte, 1)); n > 0 {
			err = schemas.Errorf(schemas.CodeTrailingBytes, "the body goes on after its frame")
		}
	}
	if source.failure != nil {
		err = source.failure
	}
	if err != nil {
		return nil, schemas.Header{}, err
	}
	return view, header, nil
}

// watched tells a broken connection from a broken frame.
type watched struct {
	io.Reader
	failure error
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.failure = err
	}
	return n, err
}
