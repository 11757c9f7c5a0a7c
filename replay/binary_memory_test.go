package replay_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// checkMemory replays a frame, and fails if that allocates more than the format's page allows.
func checkMemory(t *testing.T, frame, base []byte, size int) ([]byte, error) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	view, _, err := replay.Decode(frame, replay.Options{Base: base})
	runtime.ReadMemStats(&after)
	used := after.TotalAlloc - before.TotalAlloc
	t.Logf("%.2f times the size", float64(used)/float64(size))
	if used > uint64(4*size+24<<20) {
		t.Errorf("a view of %d bytes took %d", size, used)
	}
	return view, err
}

func TestDenseViewsReplayWithinFourTimesTheirSize(t *testing.T) {
	const size = 10 << 20
	random := rand.New(rand.NewPCG(1, 2))
	letter := func() byte { return byte('a' + random.IntN(26)) }
	for name, piece := range map[string]func(i int) string{
		"key lists": func(int) string {
			return fmt.Sprintf(`{"%c":0,"%c":0,"%c":0,"%c":0,"%c":0},`, letter(), letter(), letter(), letter(), letter())
		},
		"new keys":    func(i int) string { return fmt.Sprintf(`{"%s":0,"":0,"":0},`, strconv.FormatInt(int64(i), 36)) },
		"kept values": func(i int) string { return fmt.Sprintf(`"%08d",`, i%(size/22)) },
		"gaps":        func(int) string { return []string{"0 ,", "0,\t", "0, ", " 0,", "[ ],"}[random.IntN(5)] },
		"UTF-16": func(int) string {
			return `"` + string(bytes.Repeat([]byte("漢"), 40)) + string(rune(0x4e00+random.IntN(999))) + `",`
		},
	} {
		t.Run(name, func(t *testing.T) {
			view := []byte("[")
			for i := 0; len(view) < size; i++ {
				view = append(view, piece(i)...)
			}
			view = append(view, "0]\n"...)
			if name == "UTF-16" {
				view, _ = binary.Append([]byte{0xff, 0xfe}, binary.LittleEndian, utf16.Encode(bytes.Runes(bytes.Repeat(view, 2))))
			}
			frame, err := codec.Encode(view, codec.Options{Encoding: schemas.Binary, MaxVersion: 1})
			if err != nil {
				t.Fatal(err)
			}
			if got, err := checkMemory(t, frame, nil, len(view)); !bytes.Equal(got, view) {
				t.Errorf("it does not replay: %v", err)
			}
		})
	}
}

func TestSmallFramesCannotClaimMuchMemory(t *testing.T) {
	const size = 16 << 20
	compressor, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	stream := func(kind byte, start []byte, filler byte, count int) []byte {
		packed := compressor.EncodeAll(append(start, bytes.Repeat([]byte{filler}, count)...), nil)
		head := binary.AppendUvarint([]byte{kind, 1, 0}, uint64(len(start)+count))
		return append(binary.AppendUvarint(head, uint64(len(packed))), packed...)
	}
	opening := func(op byte, count int) []byte { return binary.AppendUvarint([]byte{0, 0, 0, op}, uint64(count)) }
	for name, streams := range map[string][]byte{
		"unused bytes": append(stream(1, []byte{0, 0, 0}, 0, 1), stream(4, nil, 0, 5*size-100)...),
		"kept values":  append(stream(1, opening(26, size/3), 96, size/3), stream(3, nil, 0, size+size/2)...),
		"keys":         append(stream(1, opening(29, size/5), 0, size/2), stream(3, nil, 0, size)...),
		"exceptions":   append(stream(1, []byte{0, 0, 0}, 0, 1), stream(5, nil, 's', 4*size)...),
	} {
		t.Run(name, func(t *testing.T) {
			header := binary.BigEndian.AppendUint32([]byte{0xa3, 1, 0x1a}, size)
			header = append(append(append(header, 2, 0x58, 32), make([]byte, 32)...), "\x07\x65end:n"...)
			frame := append(append([]byte("\x89PTH\x01\x00"), byte(len(header))), header...)
			frame = append(binary.AppendUvarint(frame, uint64(len(streams))), streams...)
			if _, err := checkMemory(t, frame, nil, size); err == nil {
				t.Error("it was accepted")
			}
		})
	}
}
