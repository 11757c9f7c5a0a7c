package replay

import (
	"bytes"
	"errors"
	"fmt"
	"hash"
	"io"

	"github.com/pith/pith/replay/internal/stream"
	"github.com/pith/pith/schemas"
)

// IsStream reports whether data starts like a stream of any version.
func IsStream(data []byte) bool { return bytes.HasPrefix(data, []byte(schemas.StreamMagic)) }

// StreamReader gives back the bytes of a stream, in bounded memory. It hands out nothing of a piece before it has checked that
// piece and its place. Only [io.EOF] says that the stream was whole, and that it has the digest that was expected, if any.
type StreamReader struct {
	pieces *stream.Reader
	opts   Options
	header schemas.Header
	// hash is nil unless the digest is wanted.
	hash     hash.Hash
	expected []byte
	unread   []byte
	err      error
}

// NewStreamReader reads the head of a stream, and checks the binding that opts expects. The limit on a view's size does not apply.
func NewStreamReader(r io.Reader, opts Options) (*StreamReader, error) {
	return startStream(stream.NewReader(r), opts)
}

// EachStream is [NewStreamReader] for streams that follow one another, as in a log that was appended to. It checks
// each to its end, whatever visit has read of it. Nothing shows that a whole stream is missing.
func EachStream(r io.Reader, opts Options, visit func(*StreamReader) error) error {
	pieces := stream.NewReader(r)
	for pieces.AllowsMore = true; pieces != nil; pieces = pieces.Following() {
		reader, err := startStream(pieces, opts)
		if err == nil {
			err = visit(reader)
		}
		if err == nil {
			_, err = reader.WriteTo(io.Discard)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func startStream(pieces *stream.Reader, opts Options) (*StreamReader, error) {
	s := &StreamReader{pieces: pieces, opts: Options{Limits: opts.Limits}}
	s.opts.Limits.ViewBytes = schemas.MaxPieceBytes
	var err error
	if s.expected, err = parseDigest(opts.Digest); err != nil {
		return nil, err
	}
	head, err := s.pieces.Head()
	if err != nil {
		return nil, err
	}
	view, header, err := s.frame(head)
	if err != nil {
		return nil, err
	}
	if string(view) != "null" {
		return nil, schemas.Errorf(schemas.CodeBadHeader, "the first piece of a stream must hold null")
	}
	s.header = schemas.Header{Encoding: schemas.Binary, Version: schemas.Binary.NewestRead(), Binding: header.Binding}
	if len(s.expected) > 0 {
		s.WantDigest()
	}
	return s, opts.checkBinding(header.Binding)
}

func (s *StreamReader) frame(data []byte) ([]byte, schemas.Header, error) {
	if encoding, _ := Recognize(data); encoding != schemas.Binary || IsStream(data) {
		return nil, schemas.Header{}, schemas.Errorf(schemas.CodeBadStream, "a piece holds no binary frame")
	}
	return Decode(data, s.opts)
}

// WantDigest makes the reader compute the digest of all that it gives back. Call it before the first read.
func (s *StreamReader) WantDigest() { s.hash = schemas.NewHash(s.header.Binding) }

// Header returns the stream's binding. After [io.EOF] it also has the size and, if that was wanted, the digest.
func (s *StreamReader) Header() schemas.Header { return s.header }

func (s *StreamReader) Read(p []byte) (int, error) {
	for len(s.unread) == 0 && s.err == nil {
		s.unread, s.err = s.next()
	}
	if len(s.unread) == 0 {
		return 0, s.err
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// WriteTo writes each piece in one call.
func (s *StreamReader) WriteTo(w io.Writer) (total int64, err error) {
	for ; s.err == nil; s.unread, s.err = s.next() {
		if len(s.unread) == 0 {
			continue
		}
		n, err := w.Write(s.unread)
		if total, s.unread = total+int64(n), s.unread[n:]; err != nil {
			return total, err
		}
	}
	if errors.Is(s.err, io.EOF) {
		return total, nil
	}
	return total, s.err
}

func (s *StreamReader) next() (plain []byte, err error) {
	piece, err := s.pieces.Next()
	if errors.Is(err, io.EOF) {
		return nil, s.end()
	}
	if err != nil {
		return nil, err
	}
	if len(piece.Frame) > 0 {
		plain, _, err = s.frame(piece.Frame)
	}
	if err == nil && len(piece.Rest) > 0 {
		plain, err = stream.Merge(plain, piece.Rest)
	}
	if err != nil {
		return nil, fmt.Errorf("piece %d: %w", piece.Number, err)
	}
	if s.header.Size += len(plain); s.hash != nil {
		s.hash.Write(plain)
	}
	return plain, nil
}

func (s *StreamReader) end() error {
	if s.hash != nil {
		s.hash.Sum(s.header.Digest[:0])
	}
	if err := (Options{}).checkExpectations(s.header, s.expected); err != nil {
		return err
	}
	return io.EOF
}

// expandStream holds all of a stream in memory, so the limit on a view applies.
func expandStream(data []byte, limits schemas.Limits) (replayed, error) {
	reader, err := NewStreamReader(bytes.NewReader(data), Options{Limits: limits})
	if err != nil {
		return replayed{}, err
	}
	view, err := io.ReadAll(io.LimitReader(reader, int64(limits.ViewBytes)+1))
	if err != nil {
		return replayed{}, err
	}
	if len(view) > limits.ViewBytes {
		return replayed{}, schemas.Errorf(schemas.CodeViewTooLarge, "the stream holds more than the limit of %d bytes for one view; decode it as a stream", limits.ViewBytes)
	}
	// A view is JSON, though a stream need not be.
	if refusal := checkView(view, limits); refusal != nil {
		return replayed{}, refusal
	}
	return replayed{view: view, header: reader.Header(), parts: func() []Part { return []Part{{"pieces", data}} }}, nil
}
