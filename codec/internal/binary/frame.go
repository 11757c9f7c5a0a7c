// Package binary writes the frames of docs/binary-format.md.
package binary

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/pith/pith/codec/internal/source"
	"github.com/pith/pith/schemas"
)

const magic = "\x89PTH"

const (
	opsKind = 1 + iota
	numbersKind
	textKind
	hexKind
	layoutKind
	editsKind
	insertsKind
	kinds
)

const (
	stored     = 0
	compressed = 1
)

// The fields are in the order of their keys, which makes the encoding deterministic.
type header struct {
	Size     int    `cbor:"1,keyasint"`
	Digests  []byte `cbor:"2,keyasint"`
	Profile  string `cbor:"3,keyasint,omitempty"`
	Root     string `cbor:"4,keyasint,omitempty"`
	Revision string `cbor:"5,keyasint,omitempty"`
	Values   int    `cbor:"6,keyasint,omitempty"`
	Layout   string `cbor:"7,keyasint,omitempty"`
}

// Encoder writes frames, and reuses its memory from one to the next.
type Encoder struct {
	walker        walker
	streams       [kinds][]byte
	body, scratch []byte
}

// Encode returns the frame of a view. If base is not nil the frame names it, and
// is a delta where that is smaller.
func (e *Encoder) Encode(src source.Source, binding schemas.Binding, base []byte) ([]byte, error) {
	digest := schemas.Sum(binding, src.View)
	head := header{Size: len(src.View), Digests: digest[:], Profile: binding.Profile, Root: binding.Root, Revision: binding.Revision}
	var delta []byte
	if base != nil {
		hash := sha256.Sum256(base)
		head.Digests = append(head.Digests, hash[:]...)
		e.clearStreams()
		e.streams[editsKind], e.streams[insertsKind] = diff(base, src.View)
		var err error
		if delta, err = e.frame(head); err != nil {
			return nil, err
		}
	}

	e.clearStreams()
	e.walker.fill(src.Tree, &e.streams)
	e.streams[layoutKind] = append(e.streams[layoutKind], src.Layout.Exceptions...)
	if head.Layout = src.Layout.Rules; src.Tree.Values > 1 {
		head.Values = src.Tree.Values
	}
	columns, err := e.frame(head)
	if delta != nil && len(delta) < len(columns) {
		return delta, nil
	}
	return columns, err
}

func (e *Encoder) clearStreams() {
	for kind := range e.streams {
		e.streams[kind] = e.streams[kind][:0]
	}
}

func (e *Encoder) frame(head header) ([]byte, error) {
	fields, err := cbor.Marshal(head)
	if err != nil {
		return nil, fmt.Errorf("encoding the header: %w", err)
	}
	if len(fields) > math.MaxUint16 {
		return nil, &schemas.Error{Code: schemas.CodeFieldTooLong, Cause: "the binding does not fit in the 64 KiB of a binary header", Offset: schemas.NoOffset}
	}
	e.body = e.body[:0]
	for kind, raw := range e.streams {
		if len(raw) > 0 {
			if err := e.appendStream(kind, raw, head.Size); err != nil {
				return nil, err
			}
		}
	}
	start := binary.BigEndian.AppendUint16(append([]byte(magic), schemas.Version), uint16(len(fields)))
	return slices.Concat(start, fields, binary.AppendUvarint(nil, uint64(len(e.body))), e.body), nil
}

const shortestCompressed = 32

func (e *Encoder) appendStream(kind int, raw []byte, viewSize int) error {
	if len(raw) >= shortestCompressed && (kind != hexKind || looksRegular(raw)) {
		pool := &usualCompressors
		// Where prose dominates, columns gain little, and the search for matches decides the size.
		// The thorough search takes 50 MB and is too slow for large views.
		if kind == textKind && len(raw) >= max(16<<10, viewSize/10) && viewSize <= 4<<20 {
			pool = &thoroughCompressors
		}
		compressor, err := pool.get()
		if err != nil {
			return err
		}
		e.scratch = compressor.EncodeAll(raw, e.scratch[:0])
		pool.Put(compressor)
		if size := uint64(len(e.scratch)); len(e.scratch)+varintLen(size) < len(raw) {
			e.body = binary.AppendUvarint(append(e.body, byte(kind), compressed, 0), uint64(len(raw)))
			e.body = append(binary.AppendUvarint(e.body, size), e.scratch...)
			return nil
		}
	}
	e.body = append(binary.AppendUvarint(append(e.body, byte(kind), stored, 0), uint64(len(raw))), raw...)
	return nil
}

// looksRegular reports whether some byte is far more common than in hashes, as with counters and padded IDs.
func looksRegular(raw []byte) bool {
	var counts [256]int
	for _, b := range raw {
		counts[b]++
	}
	return slices.Max(counts[:]) > 8+len(raw)/96
}

type compressors struct {
	sync.Pool
	level zstd.EncoderLevel
}

var (
	usualCompressors    = compressors{level: zstd.SpeedBetterCompression}
	thoroughCompressors = compressors{level: zstd.SpeedBestCompression}
)

func (c *compressors) get() (*zstd.Encoder, error) {
	if compressor, ok := c.Get().(*zstd.Encoder); ok {
		return compressor, nil
	}
	// The digest makes a checksum needless.
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(c.level), zstd.WithEncoderConcurrency(1),
		zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true), zstd.WithWindowSize(4<<20), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return nil, fmt.Errorf("starting zstd: %w", err)
	}
	return compressor, nil
}
