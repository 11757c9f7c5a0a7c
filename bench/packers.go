package bench

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

type transform func([]byte) ([]byte, error)

func (first transform) then(second transform) transform {
	return func(data []byte) ([]byte, error) {
		between, err := first(data)
		if err != nil {
			return nil, err
		}
		return second(between)
	}
}

// packer is one way to store a file as binary.
type packer struct {
	name string
	// An exact packer gives back the file. Any other takes minified JSON and
	// gives back JSON with equal values.
	exact        bool
	pack, unpack transform
}

// packing is what a packer made of one file, and the seconds that each way took.
type packing struct {
	bytes        int
	pack, unpack float64
}

func packers(limits schemas.Limits) ([]packer, error) {
	quick, quickErr := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	best, bestErr := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	decoder, decoderErr := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	toCBOR, fromCBOR, cborErr := cborTransforms()
	if err := errors.Join(quickErr, bestErr, decoderErr, cborErr); err != nil {
		return nil, err
	}
	toZstd := func(encoder *zstd.Encoder) transform {
		return func(data []byte) ([]byte, error) { return encoder.EncodeAll(data, nil), nil }
	}
	fromZstd := transform(func(data []byte) ([]byte, error) { return decoder.DecodeAll(data, nil) })
	toPith := func(view []byte) ([]byte, error) {
		return codec.Encode(view, codec.Options{Encoding: schemas.Binary, Limits: limits})
	}
	fromPith := func(frame []byte) ([]byte, error) {
		view, _, err := replay.Decode(frame, replay.Options{Limits: limits})
		return view, err
	}
	return []packer{
		{"Pith", true, toPith, fromPith},
		{"gzip 6", true, compressWith(gzip.NewWriter(nil)), decompressWith(new(gzip.Reader))},
		{"zstd", true, toZstd(quick), fromZstd},
		{"zstd best", true, toZstd(best), fromZstd},
		{"brotli 11", true, compressWith(brotli.NewWriterLevel(nil, brotli.BestCompression)), decompressWith(brotli.NewReader(nil))},
		{"CBOR", false, toCBOR, fromCBOR},
		{"CBOR+zstd", false, toCBOR.then(toZstd(quick)), fromZstd.then(fromCBOR)},
	}, nil
}

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

type decompressor interface {
	io.Reader
	Reset(io.Reader) error
}

func compressWith(writer compressor) transform {
	return func(data []byte) ([]byte, error) {
		var out bytes.Buffer
		writer.Reset(&out)
		_, err := writer.Write(data)
		err = errors.Join(err, writer.Close())
		return out.Bytes(), err
	}
}

func decompressWith(reader decompressor) transform {
	return func(data []byte) ([]byte, error) {
		if err := reader.Reset(bytes.NewReader(data)); err != nil {
			return nil, err
		}
		return io.ReadAll(reader)
	}
}

// measure returns zeros if a packer that is not exact cannot hold the file.
func (p packer) measure(data, minified []byte) (packing, error) {
	same := bytes.Equal
	if !p.exact {
		data, same = minified, sameValues
	}
	packed, packTime, packErr := timed(p.pack, data)
	unpacked, unpackTime, unpackErr := timed(p.unpack, packed)
	err := errors.Join(packErr, unpackErr)
	switch {
	case err == nil && same(unpacked, data):
		return packing{len(packed), packTime, unpackTime}, nil
	case !p.exact:
		return packing{}, nil
	}
	cause := fmt.Sprintf("%s does not give this file back (error: %v)", p.name, err)
	return packing{}, &schemas.Error{Code: schemas.CodeSelfCheck, Cause: cause, Offset: schemas.NoOffset}
}

// timed does not count a first run, which may set up tables, unless it is so
// long that setting up cannot matter.
func timed(run transform, data []byte) (result []byte, seconds float64, err error) {
	start := time.Now()
	result, err = run(data)
	if first := time.Since(start); err != nil || first > 250*time.Millisecond {
		return result, first.Seconds(), err
	}
	seconds, err = timePerRun(func() error {
		_, err := run(data)
		return err
	})
	return result, seconds, err
}

// window is how long a job is repeated on one file, so that it pays for its
// own garbage and small files rise above the clock's noise.
const window = 5 * time.Millisecond

func timePerRun(run func() error) (seconds float64, err error) {
	start := time.Now()
	for runs := 1; ; runs++ {
		if err := run(); err != nil {
			return 0, err
		}
		if elapsed := time.Since(start); elapsed >= window {
			return elapsed.Seconds() / float64(runs), nil
		}
	}
}
