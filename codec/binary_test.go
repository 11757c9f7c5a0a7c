package codec_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

type streams map[string]string

// streamsOf returns a frame's streams decompressed, since zstd's output differs between its releases.
func streamsOf(t *testing.T, frame, base []byte) streams {
	t.Helper()
	_, parts, err := replay.Inspect(frame, replay.Options{Base: base})
	if err != nil {
		t.Fatal(err)
	}
	found := streams{}
	for _, part := range parts[1:] {
		_, width := binary.Uvarint(part.Data[3:])
		data := part.Data[3+width:]
		if part.Data[1] == 1 {
			_, width = binary.Uvarint(data)
			if data, err = zstd.DecodeTo(nil, data[width:]); err != nil {
				t.Fatal(err)
			}
		}
		found[part.Name] = string(data)
	}
	return found
}

func joined(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func TestKnownStreams(t *testing.T) {
	const noSegments = "\x00\x00\x00"
	const prose = `{"a":"The quick brown fox jumps over the lazy dog","n":1,"b":"Pack my box with five dozen liquor jugs"}`
	for name, c := range map[string]struct {
		view, base string
		want       streams
	}{
		"constants": {view: `[null,false,true,"",[],{}]`, want: streams{"ops": noSegments + "\x1a\x06\x00\x01\x02\x03\x04\x05"}},
		"numbers": {view: `[5,-0.50,0,-0,1e3]`, want: streams{
			"ops": noSegments + "\x1a\x05\x08\x0a\x08\x18\x18", "numbers": "\x0a\x63\x00", "text": "-0\x001e3\x00",
		}},
		"differences": {view: `[1000,1001,999]`, want: streams{"ops": noSegments + "\x1a\x03\x10\x10\x10", "numbers": "\xd0\x0f\x02\x03"}},
		"prefixes and recent values": {view: `["src/x.go","src/y.go","src/x.go",["src/y.go.txt"]]`, want: streams{
			"ops": noSegments + "\x1a\x04\x20\x21\x81\x1a\x01\x22", "numbers": "\x04\x00", "text": "src/x.go\x00y.go\x00.txt\x00",
		}},
		"hex": {view: `["00112233-4455-6677-8899-aabbccddeeff","sha:0123abcd"]`, want: streams{
			"ops": noSegments + "\x1a\x02\x19\x24\x04", "text": "sha:\x00",
			"hex": "\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff\x01\x23\xab\xcd",
		}},
		"reference": {view: `["long enough",["long enough"]]`, want: streams{
			"ops": noSegments + "\x1a\x02\x60\x1a\x01\x06", "numbers": "\x00", "text": "long enough\x00",
		}},
		"map": {view: `{"x":null,"y":true}`, want: streams{"ops": noSegments + "\x1b\x02\x20\x00\x20\x02", "text": "x\x00y\x00"}},
		"records": {view: `[{"a":null,"b":true},{"a":true,"b":true},{"b":null,"a":{"a":false,"b":false}}]`, want: streams{
			"ops": noSegments + "\x1a\x03" + "\x1d\x02\x00\x00\x00\x02" + "\x28\x02\x02" + "\x1d\x02\x03\x02\x00" + "\x1c\x00\x01\x01", "text": "a\x00b\x00",
		}},
		"segments": {view: "[" + joined(100, func(i int) string { return fmt.Sprint(i + 1) }) + "]", want: streams{
			"ops": "\x01\x02\x64\x01\x02\x64\x00" + strings.Repeat("\x10", 100) + "\x1a\x64", "numbers": strings.Repeat("\x02", 100),
		}},
		"sequence":  {view: "null\ntrue\n", want: streams{"ops": noSegments + "\x00\x02"}},
		"exception": {view: "[null,null,null ,null]", want: streams{"ops": noSegments + "\x1a\x04\x00\x00\x00\x00", "layout": "15s"}},
		"same view": {view: prose, base: prose, want: streams{"edits": "\x00\x67\x00"}},
		"one change": {view: strings.Replace(prose, "1", "234", 1), base: prose, want: streams{
			"edits": "\x00\x37\x00\x03\x2f\x02", "inserts": "234",
		}},
		"new end": {view: prose + "\n", base: prose, want: streams{"edits": "\x00\x67\x00\x01\x00", "inserts": "\n"}},
	} {
		opts := codec.Options{Encoding: schemas.Binary, MaxVersion: 1}
		if c.base != "" {
			opts.Base = []byte(c.base)
		}
		if got := streamsOf(t, roundTripFrame(t, []byte(c.view), opts), opts.Base); !maps.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestKnownFrame(t *testing.T) {
	view, binding := []byte("null true"), schemas.Binding{Profile: "p", Root: "r", Revision: "v"}
	want := "8950544801" + "0041" + "a7" + "0109" + "025820" + schemas.Sum(binding, view).String() + "036170" + "046172" + "056176" + "0602" +
		"076e" + hex.EncodeToString([]byte("between:s,end:")) + "09" + "01000005" + "0000000002"
	if got := hex.EncodeToString(roundTrip(t, view, codec.Options{Encoding: schemas.Binary, Binding: binding, MaxVersion: 1})); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

// fieldOverhead is the most that version 2 takes to say that a base's hash follows, and to count it.
const fieldOverhead = 7

// roundTripFrame is roundTrip with all that must hold of a base.
func roundTripFrame(t failer, view []byte, opts codec.Options) []byte {
	t.Helper()
	base := opts.Base
	opts.Encoding, opts.Base = schemas.Binary, nil
	// A small view is packed, so columns need a turn of their own.
	first := codec.Options{Encoding: schemas.Binary, MaxVersion: 1}
	columns := roundTrip(t, view, first)
	plain := roundTrip(t, view, opts)
	if opts.Base = base; base == nil {
		return plain
	}
	first.Base = base
	if delta, err := codec.Encode(view, first); err != nil || len(delta) > len(columns)+sha256.Size {
		t.Fatalf("in version 1 the delta has %d bytes and the plain frame %d: %v", len(delta), len(columns), err)
	}
	frame, err := codec.Encode(view, opts)
	if err != nil || len(frame) > len(plain)+sha256.Size+fieldOverhead {
		t.Fatalf("the delta has %d bytes and the plain frame %d: %v", len(frame), len(plain), err)
	}
	if got, header, err := replay.Decode(frame, replay.Options{Base: base}); err != nil || !bytes.Equal(got, view) || header.Binding != opts.Binding {
		t.Fatalf("view %.2000q\nagainst %.2000q\nreplays as %.2000q, %v", view, base, got, err)
	}
	name := fmt.Sprintf("%x", sha256.Sum256(base))
	for code, other := range map[schemas.Code][]byte{schemas.CodeMissingBase: nil, schemas.CodeWrongBase: append(slices.Clip(base), ' ')} {
		if got, _, err := replay.Decode(frame, replay.Options{Base: other}); got != nil || schemas.CodeOf(err) != code || !strings.Contains(err.Error(), name) {
			t.Fatalf("error = %v, want code %s and the name %s", err, code, name)
		}
	}
	return frame
}

// edited cuts, moves, repeats and overwrites some stretches. A base need not be JSON.
func edited(r *rand.Rand, text []byte) []byte {
	for range r.IntN(6) {
		start, other := r.IntN(len(text)+1), r.IntN(len(text)+1)
		end := min(start+r.IntN(40), len(text))
		fill := [][]byte{nil, text[other:min(other+r.IntN(300), len(text))], fmt.Append(nil, r.Uint32())}[r.IntN(3)]
		text = slices.Concat(text[:start], fill, text[end:])
	}
	return append([]byte{}, text...)
}

func TestGeneratedDeltasReplayExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGenerator(t)
		for range 3 {
			canonical := g.canonical()
			view := g.layOut(canonical)
			for _, base := range [][]byte{view, edited(g.Rand, view), g.layOut(canonical), g.layOut(g.canonical()), {}} {
				roundTripFrame(t, view, codec.Options{Base: base, Binding: schemas.Binding{Revision: g.pick(awkwardStrings)}})
			}
		}
	})
}

// The larger size is past the point where only some positions are indexed.
func TestSmallChangesGiveSmallDeltas(t *testing.T) {
	for _, rows := range []int{2000, 20_000} {
		r := rand.New(rand.NewPCG(1, 2))
		view := []byte("[" + joined(rows, func(i int) string { return fmt.Sprintf(`{"id":%d,"name":"é%d"}`, i, r.Uint64()) }) + "]")
		wide := []byte("\xff\xfe")
		for _, c := range string(view) {
			wide = binary.LittleEndian.AppendUint16(wide, uint16(c))
		}
		for _, view := range [][]byte{view, wide} {
			half := len(view) / 2
			if frame := roundTripFrame(t, view, codec.Options{Base: edited(r, slices.Concat(view[half:], view[:half]))}); len(frame) > 500 {
				t.Errorf("the delta of %d bytes has %d", len(view), len(frame))
			}
		}
	}
}

func TestViewsWithMoreColumnsThanExist(t *testing.T) {
	for seed := range uint64(12) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		// Keys, elements and keys of maps all take columns, so each kind comes to be the first too many.
		keys := 4088 + int(seed)
		wide := joined(3, func(row int) string {
			return "{" + joined(keys, func(i int) string { return fmt.Sprintf(`"k%d":%d`, i, i*row) }) + "}"
		})
		rest := joined(20, func(int) string { return g.value(3) })
		roundTripFrame(t, []byte("["+wide+","+rest+"]"), codec.Options{})
		roundTripFrame(t, []byte(strings.Repeat("[", keys)+rest+strings.Repeat("]", keys)), codec.Options{})
	}
}

func TestEveryLengthOfNumberAndHex(t *testing.T) {
	const digits, letters = "9876543210987654321012", "0123456789abcdef0fa5c3"
	for n := 1; n <= len(digits); n++ {
		power := "1" + strings.Repeat("0", n-1)
		roundTripFrame(t, fmt.Appendf(nil, `[%s,-%[1]s,0.%[1]s,%s,%s,"x%s"]`, digits[:n], power, strings.Repeat("9", n), letters[:n]), codec.Options{})
	}
}

func TestABindingTooLongForAFrame(t *testing.T) {
	opts := codec.Options{Encoding: schemas.Binary, Limits: schemas.Limits{FieldBytes: 1 << 20}, Binding: schemas.Binding{Root: strings.Repeat("r", 1<<16)}}
	if frame, err := codec.Encode([]byte("1"), opts); frame != nil || schemas.CodeOf(err) != schemas.CodeFieldTooLong {
		t.Errorf("got %d bytes, %v", len(frame), err)
	}
}

func FuzzDelta(f *testing.F) {
	for _, c := range knownTexts {
		f.Add([]byte(c.view), []byte(c.view[len(c.view)/3:]))
	}
	f.Fuzz(func(t *testing.T, view, base []byte) {
		if _, err := codec.Minify(view, schemas.Limits{}); err == nil {
			roundTripFrame(t, view, codec.Options{Base: base})
		}
	})
}
