package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/pith/pith/codec/internal/stream"
	"github.com/pith/pith/schemas"
)

// StreamOptions says how a stream is written.
type StreamOptions struct {
	Binding schemas.Binding
	// Limits bounds the binding and the nesting. A stream has no bound on its size.
	Limits schemas.Limits
	// Check, if set, is given each piece as a stream of its own, with the bytes that it stands for.
	// It is called from several goroutines, and an error stops the writer.
	Check func(piece, plain []byte) error
}

// StreamWriter encodes JSON Lines, or any other sequence of values, in bounded memory and on all cores.
// What is not JSON is kept byte for byte. The stream depends on the bytes and on the calls of
// Flush, not on how they are divided among calls of Write. It is not safe for concurrent use.
type StreamWriter struct {
	to    io.Writer
	opts  StreamOptions
	head  stream.Piece
	chain stream.Chain
	// pending is what has been written and not yet cut off. The next cut is sought once it has wanted bytes.
	pending []byte
	wanted  int
	// spare is the memory of a piece that has been written.
	spare []byte
	// underWay holds the pieces that are being encoded, in order.
	underWay []job
	kept     atomic.Int64
	err      error
}

type job struct {
	size int
	done chan encodedPiece
}

type encodedPiece struct {
	stream.Piece
	plain []byte
	err   error
}

const (
	usualPieceBytes = 1 << 20
	// mostUnderWay bounds the memory on a machine of very many cores, where reading sets the pace anyway.
	mostUnderWay = 16
)

var errClosed = errors.New("the stream has been closed")

// NewStreamWriter returns a writer of a stream to w. Without [StreamWriter.Close] the stream has no end mark, and is refused.
func NewStreamWriter(w io.Writer, opts StreamOptions) (*StreamWriter, error) {
	frame, err := Encode([]byte("null"), Options{Encoding: schemas.Binary, Binding: opts.Binding, Limits: opts.Limits})
	if err != nil {
		return nil, err
	}
	opts.Limits.ViewBytes = schemas.MaxPieceBytes
	s := &StreamWriter{to: w, opts: opts, head: stream.Piece{Frame: frame}, wanted: usualPieceBytes}
	return s, nil
}

// Write takes any part of the sequence.
func (s *StreamWriter) Write(data []byte) (n int, err error) {
	for n < len(data) && s.err == nil {
		taken := min(len(data)-n, s.wanted-len(s.pending))
		s.pending = append(slices.Grow(s.pending, s.wanted-len(s.pending)), data[n:n+taken]...)
		if n += taken; len(s.pending) == s.wanted {
			s.cut()
		}
	}
	return n, s.err
}

// cut starts on the whole values that are pending. If there is none it waits for more, up to the most that a piece may hold.
func (s *StreamWriter) cut() {
	at := stream.Boundary(s.pending)
	if at == 0 && s.wanted < schemas.MaxPieceBytes {
		s.wanted = min(2*s.wanted, schemas.MaxPieceBytes)
		return
	}
	if at == 0 {
		at = len(s.pending)
	}
	s.start(at)
}

func (s *StreamWriter) start(size int) {
	plain, rest := s.pending[:size], s.pending[size:]
	s.wanted = min(len(rest)/usualPieceBytes*usualPieceBytes+usualPieceBytes, schemas.MaxPieceBytes)
	s.drain((min(runtime.GOMAXPROCS(0), mostUnderWay)+1)*usualPieceBytes - size)
	s.pending, s.spare = append(slices.Grow(s.spare[:0], s.wanted), rest...), nil
	done := make(chan encodedPiece, 1)
	s.underWay = append(s.underWay, job{size, done})
	go func() { done <- s.encode(plain) }()
}

func (s *StreamWriter) encode(plain []byte) (p encodedPiece) {
	var kept int
	p.plain = plain
	p.Piece, kept, p.err = stream.Encode(plain, func(view []byte) ([]byte, error) {
		return Encode(view, Options{Encoding: schemas.Binary, Limits: s.opts.Limits, Quick: true})
	})
	if s.kept.Add(int64(kept)); p.err == nil && s.opts.Check != nil {
		var alone stream.Chain
		p.err = s.opts.Check(bytes.Join([][]byte{alone.Next(s.head), alone.Next(p.Piece), alone.Next(stream.Piece{})}, nil), plain)
	}
	return p
}

// drain writes pieces until at most so many bytes are under way.
func (s *StreamWriter) drain(most int) {
	for _, j := range s.underWay {
		most -= j.size
	}
	for ; most < 0 && len(s.underWay) > 0; s.underWay = s.underWay[1:] {
		most += s.underWay[0].size
		if p := <-s.underWay[0].done; p.err != nil && s.err == nil {
			s.err = p.err
		} else {
			s.emit(p.Piece)
			s.spare = p.plain
		}
	}
}

func (s *StreamWriter) emit(p stream.Piece) {
	if s.err != nil {
		return
	}
	var out []byte
	if s.chain.IsEmpty() {
		out = s.chain.Next(s.head)
	}
	if _, err := s.to.Write(append(out, s.chain.Next(p)...)); err != nil {
		s.err = fmt.Errorf("%w: %w", schemas.Errorf(schemas.CodeIO, "the stream was not written whole"), err)
	}
}

// Flush writes out what has been taken, so that a reader can have it. A last line or value that is not yet whole waits for its end.
func (s *StreamWriter) Flush() error { return s.flush(stream.Whole(s.pending)) }

func (s *StreamWriter) flush(size int) error {
	if size > 0 && s.err == nil {
		s.start(size)
	}
	s.drain(0)
	return s.err
}

// Close flushes and writes the end mark. It does not close the underlying writer.
func (s *StreamWriter) Close() error {
	if errors.Is(s.flush(len(s.pending)), errClosed) {
		return nil
	}
	if s.emit(stream.Piece{}); s.err != nil {
		return s.err
	}
	s.err = errClosed
	return nil
}

// Kept counts the bytes so far that were not whole JSON values within the limits, and so were only compressed.
func (s *StreamWriter) Kept() int64 { return s.kept.Load() }
