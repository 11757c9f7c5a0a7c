// Package binary writes the frames of docs/binary-format.md.
package binary

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/pith/pith/codec/internal/packed"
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

// Options says what a frame is bound to, and what its reader has.
type Options struct {
	Binding schemas.Binding
	// Base, if not nil, is named by the frame, which is a delta where that is smaller.
	Base       []byte
	Dictionary *schemas.Dictionary
	IsVersion1 bool
	// IsQuick gives up some bytes for speed, and stays on one core.
	IsQuick bool
}

// Encoder writes frames, and reuses its memory from one to the next.
type Encoder struct {
	walker walker
	// compressed holds each stream compressed, or nothing where it is stored as it is.
	streams, compressed [kinds][]byte
	packer              packed.Encoder
	bits                []byte
}

// Encode returns the smallest of the frames that it tries for a view.
func (e *Encoder) Encode(src source.Source, opts Options) ([]byte, error) {
	for kind := range e.streams {
		e.streams[kind], e.compressed[kind] = e.streams[kind][:0], e.compressed[kind][:0]
	}
	// Each job writes to memory of its own, so the bytes are the same on any number of cores.
	var jobs sync.WaitGroup
	start := func(job func()) { job() }
	if src.IsLarge() && !opts.IsQuick {
		start = jobs.Go
	}
	head := newHeader(src, opts)
	start(func() { *(*schemas.Digest)(head.Digests) = schemas.Sum(opts.Binding, src.View) })
	if opts.Base != nil {
		start(func() {
			*(*schemas.Digest)(head.Digests[sha256.Size:]) = sha256.Sum256(opts.Base)
			e.streams[editsKind], e.streams[insertsKind] = diff(opts.Base, src.View)
		})
	}
	var frames [][]byte
	if mayPack(src, opts) {
		jobs.Wait()
		frame, isBest, err := e.packedFrame(src, head, opts.Dictionary)
		if err != nil || isBest && opts.Base == nil {
			return frame, err
		}
		frames = append(frames, frame)
	}
	e.walker.fill(src.Tree, &e.streams, opts)
	e.streams[layoutKind] = append(e.streams[layoutKind], src.Layout.Exceptions...)
	jobs.Wait()
	var failures [kinds]error
	start(func() { failures[textKind] = e.compress(textKind, len(src.View), opts.IsQuick) })
	for kind := range kinds {
		if kind != textKind {
			failures[kind] = e.compress(kind, len(src.View), opts.IsQuick)
		}
	}
	jobs.Wait()
	if err := errors.Join(failures[:]...); err != nil {
		return nil, err
	}
	return e.smallest(frames, head)
}

func newHeader(src source.Source, opts Options) header {
	head := header{
		Size: len(src.View), Digests: make([]byte, sha256.Size, 2*sha256.Size), Layout: src.Layout.Rules,
		Profile: opts.Binding.Profile, Root: opts.Binding.Root, Revision: opts.Binding.Revision,
	}
	if src.Tree.Values > 1 {
		head.Values = src.Tree.Values
	}
	if opts.Base != nil {
		head.Digests = head.Digests[:2*sha256.Size]
	}
	return head
}

// smallest adds the frame of the columns, and that of the delta, to some others.
func (e *Encoder) smallest(frames [][]byte, head header) (columns []byte, err error) {
	if pieces := e.pieces(opsKind, layoutKind); e.walker.needsVersion2 {
		columns, err = secondEnvelope(head, nil, 0, pieces...)
	} else {
		columns, err = firstEnvelope(head, pieces)
	}
	if frames = append(frames, columns); err == nil && len(head.Digests) > sha256.Size {
		var delta []byte
		head.Values, head.Layout = 0, ""
		delta, err = firstEnvelope(head, e.pieces(editsKind, insertsKind))
		frames = append(frames, delta)
	}
	if err != nil {
		return nil, err
	}
	return slices.MinFunc(frames, func(a, b []byte) int { return len(a) - len(b) }), nil
}

func firstEnvelope(head header, streams [][]byte) ([]byte, error) {
	fields, err := head.encode()
	if err != nil {
		return nil, err
	}
	length := 0
	for _, piece := range streams {
		length += len(piece)
	}
	start := binary.BigEndian.AppendUint16(append([]byte(magic), schemas.FirstVersion), uint16(len(fields)))
	return slices.Concat(append([][]byte{start, fields, binary.AppendUvarint(nil, uint64(length))}, streams...)...), nil
}

// pieces returns the heads and the bytes of the streams of some kinds.
func (e *Encoder) pieces(first, last int) (pieces [][]byte) {
	for kind := first; kind <= last; kind++ {
		data, small := e.streams[kind], e.compressed[kind]
		if len(data) == 0 {
			continue
		}
		sizes := binary.AppendUvarint(append(make([]byte, 0, 16), byte(kind), stored, 0), uint64(len(data)))
		if len(small) > 0 && len(small)+varintLen(uint64(len(small))) < len(data) {
			sizes[1], data = compressed, small
			sizes = binary.AppendUvarint(sizes, uint64(len(small)))
		}
		pieces = append(pieces, sizes, data)
	}
	return pieces
}

const shortestCompressed = 32

// compress leaves a stream alone where that is plainly of no use.
func (e *Encoder) compress(kind, viewSize int, isQuick bool) error {
	raw := e.streams[kind]
	if len(raw) < shortestCompressed || kind == hexKind && !e.walker.hasBase64 && !looksRegular(raw) {
		return nil
	}
	pool := &usualCompressors
	switch {
	case isQuick:
		pool = &quickCompressors
	case kind == textKind && len(raw) >= max(leastThorough, viewSize/10) && len(raw) <= mostThorough:
		pool = &thoroughCompressors
	}
	compressor, err := pool.get()
	if err != nil {
		return err
	}
	e.compressed[kind] = compressor.EncodeAll(raw, e.compressed[kind])
	pool.put(compressor)
	return nil
}

// Where prose dominates, columns gain little, and the search for matches decides the size.
// The thorough search takes 50 MB and several times as long, so it is only for short texts.
const leastThorough, mostThorough = 16 << 10, 256 << 10

// looksRegular reports whether some byte is far more common than in hashes, as with counters and padded IDs.
func looksRegular(raw []byte) bool {
	var counts [256]int
	for _, b := range raw {
		counts[b]++
	}
	return slices.Max(counts[:]) > 8+len(raw)/96
}
