package bench

import (
	"bytes"
	"encoding/binary"
	"errors"
	"testing"
	"unicode/utf16"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func toUTF16(text []byte, order binary.AppendByteOrder) []byte {
	out := order.AppendUint16(nil, 0xfeff)
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		out = order.AppendUint16(out, unit)
	}
	return out
}

func TestSharedFilesReplayExactly(t *testing.T) {
	for _, file := range corpus.Valid(t) {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			text, err := input.Text(file.Data)
			if err != nil {
				t.Fatal(err)
			}
			minified, err := codec.Encode(file.Data, codec.Options{Minify: true})
			if err != nil {
				t.Fatal(err)
			}
			crlf := bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
			for form, view := range map[string][]byte{
				"as it is":       file.Data,
				"CRLF":           crlf,
				"BOM":            append([]byte("\ufeff"), text...),
				"UTF-16LE, CRLF": toUTF16(crlf, binary.LittleEndian),
				"UTF-16BE":       toUTF16(text, binary.BigEndian),
			} {
				projection, err := codec.Encode(view, codec.Options{})
				if err != nil {
					t.Errorf("%s: encode: %v", form, err)
					continue
				}
				if replayed, _, err := replay.Decode(projection, replay.Options{}); err != nil || !bytes.Equal(replayed, view) {
					t.Errorf("%s: not replayed: %v", form, err)
				}
				frame, err := codec.Encode(view, codec.Options{Encoding: schemas.Binary})
				replayed, header, replayErr := replay.Decode(frame, replay.Options{})
				if !bytes.Equal(replayed, view) || header.Digest != schemas.Sum(schemas.Binding{}, view) {
					t.Errorf("%s: binary is not replayed: %v, %v", form, err, replayErr)
				}
				if again, err := codec.Encode(view, codec.Options{Minify: true}); err != nil || !bytes.Equal(again, minified) {
					t.Errorf("%s: layout changes the minified projection: %v", form, err)
				}
			}
		})
	}
}

func TestSharedBadFilesAreRefused(t *testing.T) {
	for _, file := range corpus.Files(t, "jsontestsuite/refuse") {
		for _, opts := range []codec.Options{{}, {Minify: true}, {Encoding: schemas.Binary}, {Encoding: schemas.SpxText}} {
			projection, err := codec.Encode(file.Data, opts)
			refusal, ok := errors.AsType[*schemas.Error](err)
			if !ok || projection != nil {
				t.Errorf("%s: not refused: %v", file.Name, err)
			} else if refusal.Code == "" || refusal.Cause == "" || refusal.Offset < 0 || refusal.Offset > len(file.Data) {
				t.Errorf("%s: no code, cause or position in %#v", file.Name, refusal)
			}
		}
	}
}
