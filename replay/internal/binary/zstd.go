package binary

import (
	"github.com/klauspost/compress/zstd"

	"github.com/pith/pith/schemas"
)

// Facts of RFC 8878, section 3.1.1.2.
const (
	rawBlock     = 0
	repeatBlock  = 1
	largestBlock = 128 << 10
)

// checkZstdFrame refuses all but exactly one frame whose blocks could yield size
// bytes. The library would go on to further frames, and needs the memory first.
func checkZstdFrame(s cursor, size uint64) {
	var head zstd.Header
	if err := head.Decode(s.data); err != nil || head.Skippable {
		s.fail(schemas.CodeBadStream, "a compressed stream is not a Zstandard frame")
	}
	s.at = head.HeaderSize
	var most uint64
	for isLast := false; !isLast; {
		b := s.take(3)
		fields := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16
		isLast = fields&1 != 0
		storedSize, yield := fields>>3, min(fields>>3, largestBlock)
		if blockType := fields >> 1 & 3; blockType == repeatBlock {
			storedSize = 1
		} else if blockType != rawBlock {
			yield = largestBlock
		}
		s.take(storedSize)
		most += yield
	}
	if head.HasCheckSum {
		s.take(4)
	}
	if s.finish(); size > most || head.HasFCS && head.FrameContentSize != size {
		s.fail(schemas.CodeBadStream, "a stream cannot decompress to its declared %d bytes", size)
	}
}

func (d *decoder) decompress(s *cursor, into []byte, size int) []byte {
	if d.zstd == nil {
		var err error
		if d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderLowmem(false)); err != nil {
			panic(err) // The options are constant.
		}
	}
	data, err := d.zstd.DecodeAll(s.data, into)
	if err != nil {
		s.fail(schemas.CodeBadStream, "a stream does not decompress to its %d bytes: %v", size, err)
	}
	if len(data) != size {
		s.fail(schemas.CodeBadStream, "a stream decompresses to %d bytes, not the declared %d", len(data), size)
	}
	return data
}
