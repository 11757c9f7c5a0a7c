package replay_test

import (
	"bytes"
	"crypto/sha256"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func readStream(stream []byte, opts replay.Options) (plain []byte, header schemas.Header, err error) {
	reader, err := replay.NewStreamReader(iotest.HalfReader(bytes.NewReader(stream)), opts)
	if err != nil {
		return nil, header, err
	}
	reader.WantDigest()
	plain, err = io.ReadAll(reader)
	return plain, reader.Header(), err
}

func TestStreamVectors(t *testing.T) {
	for _, v := range readVectors(t, "stream.json") {
		plain, header, err := readStream(v.projection(), v.options())
		if schemas.CodeOf(err) != v.Code || string(plain) != string(v.view())+v.Before {
			t.Errorf("%s gives %.100q, %v", v.Name, plain, err)
		}
		if err == nil && (header.Digest != v.Digest || header.Binding != v.Binding || header.Size != len(plain)) {
			t.Errorf("%s has the header %+v", v.Name, header)
		}
	}
}

func TestEveryChangeToAStreamIsRefusedAfterSoundPieces(t *testing.T) {
	for _, v := range readVectors(t, "stream.json") {
		if v.Code != "" {
			continue
		}
		stream := v.projection()
		for i, original := range stream {
			changes := [][]byte{stream[:i], slices.Concat(stream[:i], stream[i+1:]), slices.Concat(stream[:i+1], stream[i:])}
			for bit := range 8 {
				changes = append(changes, slices.Concat(stream[:i], []byte{original ^ 1<<bit}, stream[i+1:]))
			}
			for _, changed := range changes {
				if plain, _, err := readStream(changed, replay.Options{}); schemas.CodeOf(err) == "" || !bytes.HasPrefix(v.view(), plain) {
					t.Fatalf("%s: %x gives %q, %v", v.Name, changed, plain, err)
				}
			}
		}
	}
}

func TestAStreamMeetsExpectations(t *testing.T) {
	vectors := readVectors(t, "stream.json")
	bound := vectors[slices.IndexFunc(vectors, func(v vector) bool { return v.Name == "bound" })]
	for code, opts := range map[schemas.Code]replay.Options{
		"":                        {Revision: &bound.Revision, Digest: bound.Digest.String()},
		schemas.CodeWrongRevision: {Revision: new("v1")},
		schemas.CodeWrongDigest:   {Digest: strings.Repeat("0", 32)},
	} {
		_, _, streamErr := readStream(bound.projection(), opts)
		if _, _, err := replay.Decode(bound.projection(), opts); schemas.CodeOf(streamErr) != code || schemas.CodeOf(err) != code {
			t.Errorf("got %v and %v, want code %q", streamErr, err, code)
		}
	}
}

// FuzzPiece adds the checks, which a fuzzer cannot guess.
func FuzzPiece(f *testing.F) {
	head := encodeFrame(f, "null", codec.Options{})
	f.Add(encodeFrame(f, "1\n2\n", codec.Options{}), []byte("\x02\x03ab\n"))
	f.Fuzz(func(t *testing.T, frame, runs []byte) {
		stream, start, sum := []byte(schemas.StreamMagic+"\x01"), 0, [sha256.Size]byte{}
		for number, piece := range [][2][]byte{{head}, {frame, zstd.EncodeTo(nil, runs)}, {}} {
			stream = slices.Concat(stream, []byte(varint(number)+varint(len(piece[0]))+varint(len(piece[1]))), piece[0], piece[1])
			sum = sha256.Sum256(slices.Concat(sum[:], stream[start:]))
			stream = append(stream, sum[:schemas.PieceCheckBytes]...)
			start = len(stream)
		}
		plain, _, err := readStream(stream, replay.Options{})
		view, _, _ := replay.Decode(frame, replay.Options{})
		if err != nil && (schemas.CodeOf(err) == "" || len(plain) > 0) || err == nil && (len(plain) < len(view) || len(plain) > len(view)+len(runs)) {
			t.Fatalf("the view %q and the runs %q give %q, %v", view, runs, plain, err)
		}
	})
}

func FuzzStream(f *testing.F) {
	for _, v := range readVectors(f, "stream.json") {
		f.Add(v.projection())
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		plain, _, err := readStream(stream, replay.Options{})
		if err != nil && schemas.CodeOf(err) == "" {
			t.Fatalf("the refusal has no code: %v", err)
		}
		if view, _, wholeErr := replay.Decode(stream, replay.Options{}); replay.IsStream(stream) && wholeErr == nil && (err != nil || !bytes.Equal(view, plain)) {
			t.Fatalf("Decode gives %q, and the reader %q, %v", view, plain, err)
		}
	})
}
