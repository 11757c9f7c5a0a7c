package binary

import (
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/pith/pith/codec/internal/packed"
	"github.com/pith/pith/codec/internal/source"
	"github.com/pith/pith/schemas"
)

// The flags of a frame of version 2.
const (
	isPacked = 1 << iota
	namesDictionary
	hasFields
	endsInLineFeed
)

const (
	version2 = 2
	// lineFeedRules is the layout of what most programs write, which has a flag of its own.
	lineFeedRules = "end:n"
	// Beyond this size, the built-in dictionary's fixed codes lose to those that zstd learns.
	mostBuiltinBytes = 24 << 10
)

// secondEnvelope returns a frame of version 2.
func secondEnvelope(head header, dictionary *schemas.Dictionary, flags byte, body ...[]byte) ([]byte, error) {
	digests := head.Digests
	start := binary.AppendUvarint(make([]byte, 1, 64), uint64(head.Size))
	if flags&isPacked != 0 {
		start = append(start, digests[:len(schemas.Digest{})/2]...)
	} else {
		start = append(start, digests[:len(schemas.Digest{})]...)
	}
	if dictionary != nil {
		start, _ = hex.AppendDecode(start, []byte(dictionary.ID()))
		flags |= namesDictionary
	}
	if head.Layout == lineFeedRules {
		head.Layout, flags = "", flags|endsInLineFeed
	}
	head.Size, head.Digests, head.Base = 0, nil, digests[len(schemas.Digest{}):]
	if head.hasFields() {
		fields, err := head.encode()
		if err != nil {
			return nil, err
		}
		start, flags = append(binary.AppendUvarint(start, uint64(len(fields))), fields...), flags|hasFields
	}
	start[0] = flags
	length := len(start)
	for _, piece := range body {
		length += len(piece)
	}
	frame := append(slices.Grow([]byte(nil), len(magic)+6+length), magic...)
	frame = append(binary.AppendUvarint(append(frame, version2), uint64(length)), start...)
	for _, piece := range body {
		frame = append(frame, piece...)
	}
	return frame, nil
}

func (h header) hasFields() bool {
	return h.Profile != "" || h.Root != "" || h.Revision != "" || h.Values != 0 || h.Layout != "" || len(h.Base) > 0 || h.Exceptions != ""
}

func mayPack(src source.Source, opts Options) bool {
	most := mostBuiltinBytes
	if opts.Dictionary != nil {
		most = packed.MostViewBytes
	}
	// The exceptions go into the header as they are.
	const mostExceptions = 1 << 10
	return !opts.IsVersion1 && len(src.Tree.Text) <= most && len(src.Layout.Exceptions) <= mostExceptions
}

// packedFrame also reports whether the frame is so small that columns need not be tried.
func (e *Encoder) packedFrame(src source.Source, head header, dictionary *schemas.Dictionary) (frame []byte, isBest bool, err error) {
	known := dictionary
	if known == nil || known.ID() == "" {
		known, dictionary = schemas.BuiltinDictionary(), nil
	}
	e.bits = e.packer.Encode(e.bits[:0], src.Tree, known)
	head.Exceptions = string(src.Layout.Exceptions)
	frame, err = secondEnvelope(head, dictionary, isPacked, e.bits)
	// Columns take about 64 bytes before their first value, and a dictionary that fits gains more than they can.
	const leastColumns, ordinary, gainOfAFit = 64, 768, 8
	size := len(src.Tree.Text)
	fits := dictionary != nil && gainOfAFit*(len(e.bits)+len(dictionary.ID())/2) <= size
	isBest = (len(e.bits) <= leastColumns || fits && len(e.bits) <= ordinary) && head.Exceptions == ""
	if err == nil && dictionary != nil && !fits && size <= mostBuiltinBytes {
		if other, isOtherBest, err := e.packedFrame(src, head, nil); err != nil || len(other) <= len(frame) {
			return other, isOtherBest, err
		}
		isBest = isBest || len(frame) <= ordinary && 3*len(frame) <= size && head.Exceptions == ""
	}
	return frame, isBest, err
}
