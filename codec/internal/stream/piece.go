// Package stream makes the pieces of docs/streams.md.
package stream

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/pith/pith/schemas"
)

// Piece is a frame of whole values, and the other bytes that stood among them. One with neither is the end mark.
type Piece struct{ Frame, Rest []byte }

// Chain numbers pieces, and ties each to all before it. The zero value is before the first.
type Chain struct {
	count uint64
	sum   [sha256.Size]byte
}

// IsEmpty reports whether the next piece is the first.
func (c *Chain) IsEmpty() bool { return c.count == 0 }

// Next returns the bytes of the next piece. The first has the start of the stream before it.
func (c *Chain) Next(p Piece) (out []byte) {
	if c.IsEmpty() {
		out = append([]byte(schemas.StreamMagic), schemas.FirstVersion)
	}
	for _, number := range [...]uint64{c.count, uint64(len(p.Frame)), uint64(len(p.Rest))} {
		out = binary.AppendUvarint(out, number)
	}
	out = append(append(out, p.Frame...), p.Rest...)
	hash := sha256.New()
	hash.Write(c.sum[:])
	hash.Write(out)
	hash.Sum(c.sum[:0])
	c.count++
	return append(out, c.sum[:schemas.PieceCheckBytes]...)
}

var compressor = sync.OnceValues(func() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithLowerEncoderMem(true), zstd.WithWindowSize(2<<20))
})

// Encode returns the piece for some bytes, and how many of them, whitespace aside, are not in its frame.
func Encode(plain []byte, frame func(view []byte) ([]byte, error)) (p Piece, kept int, err error) {
	if p.Frame, err = frame(plain); err == nil {
		return p, 0, nil
	}
	view, rest := separate(plain)
	if p.Frame, err = frame(view); err != nil {
		view, rest = nil, appendRun(nil, 0, plain)
	}
	encoder, err := compressor()
	if err != nil {
		return Piece{}, 0, err
	}
	p.Rest = encoder.EncodeAll(rest, nil)
	if len(bytes.TrimSpace(plain)) > 0 {
		kept = len(plain) - len(view)
	}
	return p, kept, nil
}

// appendRun records other bytes, after so many more of the view.
func appendRun(rest []byte, after int, run []byte) []byte {
	return append(binary.AppendUvarint(binary.AppendUvarint(rest, uint64(after)), uint64(len(run))), run...)
}
