package measure

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/schemas"
)

const brotliBest = "brotli 11"

// IsSlow reports whether a form takes seconds for each megabyte.
func (f Form) IsSlow() bool { return f.Name == brotliBest }

// Binary is Pith's binary and its peers.
func Binary() ([]Form, error) {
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
	fromBrotli := decompressWith(brotli.NewReader(nil))
	return []Form{
		projection(result.PithBinary, result.Binary, schemas.Binary, asFile),
		packer("gzip 6", result.Exact, compressWith(gzip.NewWriter(nil)), decompressWith(new(gzip.Reader))),
		packer("zstd", result.Exact, toZstd(quick), fromZstd),
		packer("zstd best", result.Exact, toZstd(best), fromZstd),
		packer("brotli 6", result.Exact, compressWith(brotli.NewWriterLevel(nil, 6)), fromBrotli),
		packer(brotliBest, result.Exact, compressWith(brotli.NewWriterLevel(nil, 11)), fromBrotli),
		packer("CBOR", result.Values, toCBOR, fromCBOR),
		packer("CBOR+zstd", result.Values, toCBOR.then(toZstd(quick)), fromZstd.then(fromCBOR)),
		projection(string(schemas.SpxBinary), result.Binary, schemas.SpxBinary, asFile),
	}, nil
}

// packer takes the file if it is exact, and else its minified JSON.
func packer(name string, check result.Check, pack, unpack transform) Form {
	form, input := result.Form{Name: name, Group: result.Binary, Check: check}, asJSON
	if check == result.Exact {
		input = asFile
	}
	return Form{form, func(_ context.Context, v view) (output, error) { return v.roundTrip(form, input(v), pack, unpack) }}
}

func (first transform) then(second transform) transform {
	return func(data []byte) ([]byte, error) {
		between, err := first(data)
		if err != nil {
			return nil, err
		}
		return second(between)
	}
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
