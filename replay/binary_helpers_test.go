package replay_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

const frameMagic = "\x89PTH"

const (
	opsKind = 1 + iota
	numbersKind
	textKind
	hexKind
	layoutKind
	editsKind
	insertsKind
)

const noSegments = "\x00\x00\x00"

// frameHeader builds frames that no encoder would write.
type frameHeader struct {
	Size   int            `cbor:"1,keyasint"`
	Hashes []byte         `cbor:"2,keyasint"`
	Values int            `cbor:"6,keyasint,omitempty"`
	Layout string         `cbor:"7,keyasint,omitempty"`
	Digest schemas.Digest `cbor:"-"`
	Base   []byte         `cbor:"-"`
}

// start returns all that precedes streams of the given length.
func (h frameHeader) start(length int) []byte {
	if h.Hashes = h.Digest[:]; h.Base != nil {
		hash := sha256.Sum256(h.Base)
		h.Hashes = append(h.Hashes, hash[:]...)
	}
	fields, err := cbor.Marshal(h)
	if err != nil {
		panic(err)
	}
	preamble := binary.BigEndian.AppendUint16([]byte(frameMagic+"\x01"), uint16(len(fields)))
	return slices.Concat(preamble, fields, []byte(varint(length)))
}

func (h frameHeader) frame(streams ...[]byte) []byte {
	body := bytes.Join(streams, nil)
	return append(h.start(len(body)), body...)
}

func varint(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }

func storedStream(kind byte, data string) []byte {
	if data == "" {
		return nil
	}
	return append([]byte{kind, 0, 0}, varint(len(data))+data...)
}

func zstdStream(kind byte, size uint64, stored string) []byte {
	return append(binary.AppendUvarint([]byte{kind, 1, 0}, size), varint(len(stored))+stored...)
}

func encodeFrame(t testing.TB, view string, opts codec.Options) []byte {
	t.Helper()
	var frame bytes.Buffer
	if err := codec.WriteFrame(&frame, []byte(view), opts); err != nil {
		t.Fatal(err)
	}
	return frame.Bytes()
}
