package replay_test

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func TestLimitsOfFrames(t *testing.T) {
	const limit = 40
	opts := replay.Options{Limits: schemas.Limits{ViewBytes: 1000, Depth: limit, FieldBytes: limit}}
	for _, isDelta := range []bool{false, true} {
		decode := func(view string, binding schemas.Binding) error {
			if isDelta {
				opts.Base = []byte(view)
			}
			_, _, err := replay.Decode(encodeFrame(t, view, codec.Options{Binding: binding, Base: opts.Base}), opts)
			return err
		}
		aroundLimit(t, 1000, schemas.CodeViewTooLarge, func(n int) error { return decode("1"+strings.Repeat(" ", n-1), schemas.Binding{}) })
		for _, bind := range []func(string) schemas.Binding{
			func(s string) schemas.Binding { return schemas.Binding{Profile: s} },
			func(s string) schemas.Binding { return schemas.Binding{Root: s} },
			func(s string) schemas.Binding { return schemas.Binding{Revision: s} },
		} {
			aroundLimit(t, limit, schemas.CodeFieldTooLong, func(n int) error { return decode("1", bind(strings.Repeat("x", n))) })
		}
		shared := nested(20, `"[[\"[["`)
		for _, view := range []func(n int) string{
			func(n int) string { return nested(n, "1") },
			func(n int) string { return nested(n-1, "{}") },
			func(n int) string { return nested(n-1, `{"map":1}`) },
			func(n int) string { return strings.Repeat(`{"a":`, n) + "1" + strings.Repeat("}", n) },
			func(n int) string { return "[" + shared + "," + nested(n-21, shared) + "]" },
		} {
			aroundLimit(t, limit, schemas.CodeTooDeep, func(n int) error { return decode(view(n), schemas.Binding{}) })
		}
	}
}

func TestLimitsOfStreams(t *testing.T) {
	const size = 128
	// Within either limit, the next fault is met.
	besides := func(code schemas.Code, frame []byte) error {
		if err := refusalOf(frame, schemas.Limits{}); schemas.CodeOf(err) != code {
			return err
		}
		return nil
	}
	aroundLimit(t, 5*size+256, schemas.CodeExpansion, func(n int) error {
		return besides(schemas.CodeBadStream, frameHeader{Size: size}.frame(storedStream(opsKind, strings.Repeat("\x00", n))))
	})
	aroundLimit(t, 5*size+size/64+1280, schemas.CodeExpansion, func(n int) error {
		return besides(schemas.CodeTruncated, frameHeader{Size: size}.start(n))
	})
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// zstdOfZeros yields 128 KiB for every four bytes, and does not declare its size.
func zstdOfZeros(blocks int) string {
	return "\x28\xb5\x2f\xfd\x00\x88" + strings.Repeat("\x02\x00\x10\x00", blocks-1) + "\x03\x00\x10\x00"
}

func TestHostileFramesStayInBoundedMemory(t *testing.T) {
	const size, hugeSize = 1 << 20, 256 << 20
	base := []byte(strings.Repeat("1 ", 5000))
	small, huge, delta := frameHeader{Size: size}, frameHeader{Size: hugeSize}, frameHeader{Size: size, Base: base}
	ops := func(ops string) []byte { return storedStream(opsKind, noSegments+ops) }
	many, long := string(binary.AppendUvarint(nil, 1<<62)), storedStream(textKind, strings.Repeat("x", 50_000)+"\x00"+strings.Repeat("\x00", 999))
	for name, c := range map[string]struct {
		frame []byte
		code  schemas.Code
	}{
		"huge size":               {huge.frame(ops("\x00")), schemas.CodeSizeMismatch},
		"huge size with a layout": {frameHeader{Size: hugeSize, Layout: "utf16le,indent:s"}.frame(ops("\x00")), schemas.CodeSizeMismatch},
		"huge size of a delta":    {frameHeader{Size: hugeSize, Base: base}.frame(storedStream(editsKind, "\x00\x01\x00")), schemas.CodeSizeMismatch},
		"huge sequence":           {frameHeader{Size: hugeSize, Values: hugeSize}.frame(ops("\x00")), schemas.CodeBadStream},
		"huge array":              {huge.frame(ops("\x1a" + many)), schemas.CodeBadStream},
		"huge map":                {huge.frame(ops("\x1b" + many)), schemas.CodeBadStream},
		"huge key list":           {huge.frame(ops("\x1d" + many)), schemas.CodeBadStream},
		"huge hex":                {huge.frame(ops("\x24"+many), long), schemas.CodeBadStream},
		"huge segment table":      {huge.frame(storedStream(opsKind, many+strings.Repeat("\x01", 20_000))), schemas.CodeBadStream},
		"huge stored stream":      {huge.frame([]byte("\x01\x00\x00" + varint(hugeSize))), schemas.CodeBadStream},
		"doubling arrays":         {small.frame(ops(strings.Repeat("\x1a\x02", 60) + "\x1a\x01\x00" + strings.Repeat("\x80", 60))), schemas.CodeExpansion},
		"long prefix":             {small.frame(ops("\x1a"+many+"\x20"+strings.Repeat("\x22", 999)), storedStream(numbersKind, strings.Repeat("\x00", 999)), long), schemas.CodeExpansion},
		"long key":                {small.frame(ops("\x1a"+many+"\x1d\x01\x00\x00"+strings.Repeat("\x28\x00", 999)), long), schemas.CodeExpansion},
		"open brackets":           {small.frame(ops(strings.Repeat("\x1a\x01", 20_000))), schemas.CodeTooDeep},
		"growing indent":          {frameHeader{Size: size, Layout: "indent:s256"}.frame(ops(strings.Repeat("\x1a\x01", 9999) + "\x00")), schemas.CodeExpansion},
		"huge gap":                {small.frame(ops("\x00"), storedStream(layoutKind, "0s2000000000")), schemas.CodeExpansion},
		"huge copy":               {delta.frame(storedStream(editsKind, "\x00\x01\x00\x00"+many+varint(2*9999))), schemas.CodeExpansion},
		"many copies":             {delta.frame(storedStream(editsKind, "\x00\x90\x4e\x00"+strings.Repeat("\x00\x90\x4e"+varint(19_999), 9999))), schemas.CodeExpansion},
		"zstd bomb":               {small.frame(zstdStream(opsKind, size, zstdOfZeros(100_000))), schemas.CodeBadStream},
		"declared zstd bomb":      {small.frame(zstdStream(opsKind, 100_000<<17, zstdOfZeros(100_000))), schemas.CodeExpansion},
		"bomb of zstd frames":     {small.frame(zstdStream(opsKind, size, strings.Repeat(zstdOfZeros(8), 10_000))), schemas.CodeBadStream},
		"zstd that yields little": {huge.frame(zstdStream(opsKind, hugeSize, zstdOfZeros(1))), schemas.CodeBadStream},
		"junk for zstd":           {huge.frame(zstdStream(opsKind, hugeSize, strings.Repeat("junk", 10_000))), schemas.CodeBadStream},
		"huge zstd window":        {huge.frame(zstdStream(opsKind, 128<<10, "\x28\xb5\x2f\xfd\x00\x98\x03\x00\x10\x00")), schemas.CodeBadStream},
	} {
		var err error
		allocated := allocatedBy(func() { _, _, err = replay.Decode(c.frame, replay.Options{Base: base}) })
		if schemas.CodeOf(err) != c.code || allocated > 10*size {
			t.Errorf("%s: allocated %d bytes; error = %v, want code %s", name, allocated, err, c.code)
		}
	}
}

func TestAFrameKeepsNoOtherBytes(t *testing.T) {
	frame := encodeFrame(t, `"abc"`, codec.Options{})
	view, _, err := replay.Decode(append(frame, strings.Repeat("secret", 20)...)[:len(frame)], replay.Options{})
	clear(frame)
	if spare := view[:cap(view)]; err != nil || !bytes.Equal(spare, []byte(`"abc"`)) {
		t.Errorf("got %q, %v", spare, err)
	}
}
