package replay_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	frames "github.com/pith/pith/replay/internal/binary"
	"github.com/pith/pith/schemas"
)

var fuzzLimits = schemas.Limits{ViewBytes: 1 << 16, Depth: 200}

// FuzzFrame checks that no frame causes a panic, and that both readers agree.
func FuzzFrame(f *testing.F) {
	for _, v := range binaryVectors(f) {
		f.Add(v.projection(), v.options().Base)
	}
	f.Add(encodeFrame(f, revisionOf(0, 0), codec.Options{}), []byte{})
	f.Fuzz(func(t *testing.T, frame, base []byte) {
		opts := replay.Options{Limits: fuzzLimits, Base: base}
		view, header, err := replay.Decode(frame, opts)
		if err != nil {
			checkRefusal(t, frame, view, err)
		}
		r := bytes.NewReader(frame)
		read, _, readErr := replay.ReadFrame(r, opts)
		if r.Len() == 0 && header.Encoding != schemas.Text && (!bytes.Equal(read, view) || (err == nil) != (readErr == nil)) {
			t.Fatalf("Decode gives %q, %v and ReadFrame %q, %v", view, err, read, readErr)
		}
	})
}

// storedStreams returns a vector's streams by kind, leaving out compressed ones.
func storedStreams(v vector) (streams [insertsKind + 1][]byte) {
	frame := v.projection()
	if len(frame) < 7 {
		return streams
	}
	rest := frame[min(7+int(binary.BigEndian.Uint16(frame[5:])), len(frame)):]
	_, width := binary.Uvarint(rest)
	for rest = rest[max(width, 0):]; len(rest) > 4 && rest[0] <= insertsKind && rest[1] == 0; {
		size, width := binary.Uvarint(rest[3:])
		end := min(3+width+int(size), len(rest))
		streams[rest[0]], rest = rest[3+width:end], rest[end:]
	}
	return streams
}

// replaySealed gives streams the size and digest of their own expansion, which
// a fuzzer cannot guess. It reports whether they expand at all.
func replaySealed(t *testing.T, header frameHeader, streams ...[]byte) (view []byte, expands bool, err error) {
	header.Size = fuzzLimits.ViewBytes
	frame := header.frame(streams...)
	expanded, err := frames.Expand(frame, header.Base, nil, fuzzLimits.Effective())
	if err != nil {
		checkRefusal(t, frame, nil, err)
		return nil, false, err
	}
	header.Size, header.Digest = len(expanded.View), schemas.Sum(schemas.Binding{}, expanded.View)
	view, _, err = replay.Decode(header.frame(streams...), replay.Options{Limits: fuzzLimits, Base: header.Base})
	if err == nil && !bytes.Equal(view, expanded.View) {
		t.Fatalf("%q expands to %q and to %q", frame, view, expanded.View)
	}
	// Streams may be too wasteful for their view's true size.
	return expanded.View, schemas.CodeOf(err) != schemas.CodeExpansion, err
}

// FuzzColumns checks that columns spell only views, and without a layout only canonical ones.
func FuzzColumns(f *testing.F) {
	for _, v := range binaryVectors(f) {
		if s := storedStreams(v); s[opsKind] != nil {
			f.Add(s[opsKind], s[numbersKind], s[textKind], s[hexKind], s[layoutKind], "", uint8(0))
		}
	}
	f.Add([]byte(noSegments+"\x1a\x01\x00\x00"), []byte{}, []byte{}, []byte{}, []byte("1s"), "utf16le,indent:s2", uint8(2))
	f.Fuzz(func(t *testing.T, ops, numbers, text, hex, exceptions []byte, rules string, values uint8) {
		var streams [][]byte
		for i, data := range [][]byte{ops, numbers, text, hex, exceptions} {
			streams = append(streams, storedStream(opsKind+byte(i), string(data)))
		}
		view, expands, err := replaySealed(t, frameHeader{Values: int(values), Layout: rules[:min(len(rules), 1000)]}, streams...)
		if !expands {
			return
		}
		canonical, minifyErr := codec.Minify(view, fuzzLimits)
		if err != nil || minifyErr != nil || rules == "" && len(exceptions) == 0 && !bytes.Equal(canonical, view) {
			t.Fatalf("the view %q (%v) minifies to %q (%v)", view, err, canonical, minifyErr)
		}
	})
}

// FuzzEdits checks that a delta replays exactly if the encoder takes its output for a view.
func FuzzEdits(f *testing.F) {
	for _, v := range binaryVectors(f) {
		if s := storedStreams(v); s[editsKind] != nil {
			f.Add(s[editsKind], s[insertsKind], v.options().Base)
		}
	}
	f.Fuzz(func(t *testing.T, edits, inserts, base []byte) {
		header := frameHeader{Base: append([]byte{}, base...)}
		// The second delta has the fuzzer's bytes as they are, whatever their length.
		for _, edits := range []string{string(edits), varint(len(inserts)) + "\x00"} {
			view, expands, err := replaySealed(t, header, storedStream(editsKind, edits), storedStream(insertsKind, string(inserts)))
			if !expands {
				continue
			}
			if _, minifyErr := codec.Minify(view, fuzzLimits); (err == nil) != (minifyErr == nil) {
				t.Fatalf("of %q, replay says %v and the encoder %v", view, err, minifyErr)
			}
		}
	})
}
