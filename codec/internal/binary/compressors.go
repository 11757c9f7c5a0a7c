package binary

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/zstd"
)

// A compressor takes longer to make than most views take to encode, and a pool
// forgets it within two garbage collections. So one is held on to for this long.
const keptIdle = 10 * time.Second

type compressors struct {
	level zstd.EncoderLevel
	spare sync.Pool
	kept  atomic.Pointer[zstd.Encoder]
	// expiring says that a timer will let go of kept.
	expiring atomic.Bool
}

var (
	quickCompressors    = compressors{level: zstd.SpeedDefault}
	usualCompressors    = compressors{level: zstd.SpeedBetterCompression}
	thoroughCompressors = compressors{level: zstd.SpeedBestCompression}
)

func (c *compressors) put(compressor *zstd.Encoder) {
	if !c.kept.CompareAndSwap(nil, compressor) {
		c.spare.Put(compressor)
	} else if c.expiring.CompareAndSwap(false, true) {
		time.AfterFunc(keptIdle, func() {
			c.expiring.Store(false)
			if idle := c.kept.Swap(nil); idle != nil {
				c.spare.Put(idle)
			}
		})
	}
}

func (c *compressors) get() (*zstd.Encoder, error) {
	if compressor := c.kept.Swap(nil); compressor != nil {
		return compressor, nil
	}
	if compressor, ok := c.spare.Get().(*zstd.Encoder); ok {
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
