// Package binary writes the frames of docs/binary-format.md.
package binary

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/fxamacker/cbor/v2"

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
	walker walker
	// packed holds each stream compressed, or nothing where it is stored as it is.
	streams, packed [kinds][]byte
}

// Encode returns the frame of a view. If base is not nil the frame names it, and
// is a delta where that is smaller.
func (e *Encoder) Encode(src source.Source, binding schemas.Binding, base []byte) ([]byte, error) {
	for kind := range e.streams {
		e.streams[kind], e.packed[kind] = e.streams[kind][:0], e.packed[kind][:0]
	}
	// Each job writes to memory of its own, so the bytes are the same on any number of cores.
	var jobs sync.WaitGroup
	start := func(job func()) { job() }
	if src.IsLarge() {
		start = jobs.Go
	}
	var digests [2]schemas.Digest
	start(func() { digests[0] = schemas.Sum(binding, src.View) })
	if base != nil {
		start(func() {
			digests[1] = sha256.Sum256(base)
			e.streams[editsKind], e.streams[insertsKind] = diff(base, src.View)
		})
	}
	e.walker.fill(src.Tree, &e.streams)
	e.streams[layoutKind] = append(e.streams[layoutKind], src.Layout.Exceptions...)
	jobs.Wait()
	var failures [kinds]error
	start(func() { failures[textKind] = e.pack(textKind, len(src.View)) })
	for kind := range kinds {
		if kind != textKind {
			failures[kind] = e.pack(kind, len(src.View))
		}
	}
	jobs.Wait()
	if err := errors.Join(failures[:]...); err != nil {
		return nil, err
	}

	head := header{Size: len(src.View), Digests: digests[0][:], Profile: binding.Profile, Root: binding.Root, Revision: binding.Revision}
	var delta []byte
	if base != nil {
		head.Digests = append(head.Digests, digests[1][:]...)
		var err error
		if delta, err = e.frame(head, editsKind, insertsKind); err != nil {
			return nil, err
		}
	}
	if head.Layout = src.Layout.Rules; src.Tree.Values > 1 {
		head.Values = src.Tree.Values
	}
	columns, err := e.frame(head, opsKind, layoutKind)
	if delta != nil && len(delta) < len(columns) {
		return delta, nil
	}
	return columns, err
}

// frame returns a frame of the streams of some kinds.
func (e *Encoder) frame(head header, first, last int) ([]byte, error) {
	fields, err := cbor.Marshal(head)
	if err != nil {
		return nil, fmt.Errorf("encoding the header: %w", err)
	}
	if len(fields) > math.MaxUint16 {
		return nil, &schemas.Error{Code: schemas.CodeFieldTooLong, Cause: "the binding does not fit in the 64 KiB of a binary header", Offset: schemas.NoOffset}
	}
	pieces, length := [][]byte{binary.BigEndian.AppendUint16(append([]byte(magic), schemas.Version), uint16(len(fields))), fields, nil}, 0
	for kind := first; kind <= last; kind++ {
		data, packed := e.streams[kind], e.packed[kind]
		if len(data) == 0 {
			continue
		}
		sizes := binary.AppendUvarint(append(make([]byte, 0, 16), byte(kind), stored, 0), uint64(len(data)))
		if len(packed) > 0 && len(packed)+varintLen(uint64(len(packed))) < len(data) {
			sizes[1], data = compressed, packed
			sizes = binary.AppendUvarint(sizes, uint64(len(packed)))
		}
		pieces, length = append(pieces, sizes, data), length+len(sizes)+len(data)
	}
	pieces[2] = binary.AppendUvarint(nil, uint64(length))
	return slices.Concat(pieces...), nil
}

const shortestCompressed = 32

// pack compresses a stream, unless that is plainly of no use.
func (e *Encoder) pack(kind, viewSize int) error {
	raw := e.streams[kind]
	if len(raw) < shortestCompressed || kind == hexKind && !looksRegular(raw) {
		return nil
	}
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
	e.packed[kind] = compressor.EncodeAll(raw, e.packed[kind])
	pool.put(compressor)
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
