// Package stream reads the pieces of docs/streams.md, and checks their order.
package stream

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/pith/pith/schemas"
)

// Piece is a frame and the rest, either of which may be empty. It is valid until the next is read.
type Piece struct {
	Number      uint64
	Frame, Rest []byte
}

// Reader reads pieces in turn.
type Reader struct {
	from *bufio.Reader
	// read is the current piece so far, which starts at offset.
	read   bytes.Buffer
	offset int
	count  uint64
	sum    [sha256.Size]byte
	// AllowsMore lets another stream follow the end mark.
	AllowsMore bool
}

// NewReader reads nothing yet.
func NewReader(r io.Reader) *Reader { return &Reader{from: bufio.NewReader(r)} }

func (r *Reader) refuse(code schemas.Code, format string, args ...any) error {
	return &schemas.Error{Code: code, Cause: fmt.Sprintf(format, args...), Offset: r.offset}
}

func (r *Reader) ended(err error) error {
	switch {
	case !errors.Is(err, io.EOF):
		return fmt.Errorf("%w: %w", r.refuse(schemas.CodeIO, "the stream cannot be read"), err)
	case r.read.Len() == 0 && r.count > 0:
		return r.refuse(schemas.CodeMissingEnd, "the stream has no end mark after piece %d, so it was cut off or never closed", r.count-1)
	}
	return r.refuse(schemas.CodeTruncated, "the stream ends inside piece %d", r.count)
}

// take lets memory grow with the bytes that arrive, not with the length that they claim.
func (r *Reader) take(n uint64) error {
	if _, err := io.CopyN(&r.read, r.from, int64(n)); err != nil {
		return r.ended(err)
	}
	return nil
}

func (r *Reader) varint() (uint64, error) {
	for start := r.read.Len(); ; {
		if err := r.take(1); err != nil {
			return 0, err
		}
		digits := r.read.Bytes()[start:]
		if value, size := binary.Uvarint(digits); size < 0 || size > 1 && digits[size-1] == 0 {
			return 0, r.refuse(schemas.CodeSyntax, "a varint is too large or not in its shortest form")
		} else if size > 0 {
			return value, nil
		}
	}
}

// Head reads the start of the stream, and returns the frame of piece 0.
func (r *Reader) Head() ([]byte, error) {
	err := r.take(uint64(len(schemas.StreamMagic)) + 1)
	start := r.read.Bytes()
	switch {
	case !bytes.HasPrefix([]byte(schemas.StreamMagic), start[:min(len(start), len(schemas.StreamMagic))]):
		return nil, r.refuse(schemas.CodeNotProjection, "the bytes %x do not start a stream", start)
	case err != nil:
		return nil, err
	case start[len(start)-1] != schemas.FirstVersion:
		return nil, r.refuse(schemas.CodeUnknownVersion, "the stream has version %d, and this release reads version 1", start[len(start)-1])
	}
	piece, err := r.piece()
	if err == nil && (len(piece.Frame) == 0 || len(piece.Rest) > 0) {
		err = r.refuse(schemas.CodeBadHeader, "the first piece of a stream must be a frame alone")
	}
	return piece.Frame, err
}

// Next returns [io.EOF] at the end mark, if nothing follows that.
func (r *Reader) Next() (Piece, error) {
	r.offset += r.read.Len()
	r.read.Reset()
	piece, err := r.piece()
	if err != nil || len(piece.Frame)+len(piece.Rest) > 0 {
		return piece, err
	}
	r.offset += r.read.Len()
	switch next, err := r.from.Peek(len(schemas.StreamMagic)); {
	case r.AllowsMore && string(next) == schemas.StreamMagic:
	case len(next) > 0:
		return Piece{}, r.refuse(schemas.CodeTrailingBytes, "bytes follow the end mark")
	case !errors.Is(err, io.EOF):
		return Piece{}, r.ended(err)
	}
	return Piece{}, io.EOF
}

// Following returns a reader of what follows the end mark, or nil if nothing does.
func (r *Reader) Following() *Reader {
	if r.from.Buffered() == 0 {
		return nil
	}
	return &Reader{from: r.from, offset: r.offset, AllowsMore: true}
}

// mostStored bounds a frame or a rest, as stored or decompressed.
const mostStored = 6 * schemas.MaxPieceBytes

func (r *Reader) piece() (Piece, error) {
	var numbers [3]uint64
	for i := range numbers {
		var err error
		if numbers[i], err = r.varint(); err != nil {
			return Piece{}, err
		}
	}
	number, frameSize, restSize, start := numbers[0], numbers[1], numbers[2], r.read.Len()
	switch {
	case number > r.count:
		return Piece{}, r.refuse(schemas.CodeWrongPiece, "piece %d is missing or out of order: piece %d stands in its place", r.count, number)
	case number < r.count:
		return Piece{}, r.refuse(schemas.CodeWrongPiece, "piece %d is repeated in the place of piece %d", number, r.count)
	case frameSize > mostStored || restSize > mostStored-frameSize:
		return Piece{}, r.refuse(schemas.CodeExpansion, "piece %d is too long", number)
	}
	if err := r.take(frameSize + restSize + schemas.PieceCheckBytes); err != nil {
		return Piece{}, err
	}
	data := r.read.Bytes()
	data, check := data[:len(data)-schemas.PieceCheckBytes], data[len(data)-schemas.PieceCheckBytes:]
	hash := sha256.New()
	hash.Write(r.sum[:])
	hash.Write(data)
	if hash.Sum(r.sum[:0]); !bytes.HasPrefix(r.sum[:], check) {
		return Piece{}, r.refuse(schemas.CodeDigestMismatch, "piece %d was changed after it was written, or is of another stream", number)
	}
	r.count++
	return Piece{number, data[start:][:frameSize], data[start:][frameSize:]}, nil
}

var decompressor = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(3*schemas.MaxPieceBytes))
})

// Merge puts the runs of a piece's rest back among the bytes of its view.
func Merge(view, stored []byte) (plain []byte, err error) {
	decoder, err := decompressor()
	if err != nil {
		return nil, err
	}
	rest, err := decoder.DecodeAll(stored, nil)
	if err != nil {
		return nil, schemas.Errorf(schemas.CodeBadStream, "the rest of a piece does not decompress: %v", err)
	}
	plain = make([]byte, 0, len(view)+len(rest))
	for len(rest) > 0 {
		after, first := binary.Uvarint(rest)
		length, second := binary.Uvarint(rest[max(first, 0):])
		if first <= 0 || second <= 0 || after > uint64(len(view)) || length == 0 || length > uint64(len(rest)-first-second) {
			return nil, schemas.Errorf(schemas.CodeBadStream, "a run in the rest of a piece is empty or out of range")
		}
		rest = rest[first+second:]
		plain = append(append(plain, view[:after]...), rest[:length]...)
		view, rest = view[after:], rest[length:]
	}
	if plain = append(plain, view...); len(plain) > schemas.MaxPieceBytes {
		return nil, schemas.Errorf(schemas.CodeExpansion, "a piece gives more than 8 MiB")
	}
	return plain, nil
}
