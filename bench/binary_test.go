package bench

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/schemas"
)

// checkedFrame returns a frame that has been replayed, and a delta if base is not nil.
func checkedFrame(tb testing.TB, view, base []byte) []byte {
	tb.Helper()
	result, err := pith.Encode(view, codec.Options{Encoding: schemas.Binary, Base: base})
	if err != nil {
		tb.Fatal(err)
	}
	return result.Projection
}

func TestBinarySizeTargets(t *testing.T) {
	peers := corpus.Peers(t)
	for name, target := range map[string]float64{"json": 1, "semaprax": 1, "phoenix": 0.80} {
		t.Run(name, func(t *testing.T) {
			var logs, count float64
			for _, file := range corpus.Files(t, "corpus/"+name) {
				size, row := float64(len(checkedFrame(t, file.Data, nil))), peers[file.Name]
				if ratio := size / float64(row["zstd19"]); len(file.Data) >= 10_000 && ratio > 1.10 {
					t.Errorf("%s: %.0f bytes, %.3f of zstd -19", file.Name, size, ratio)
				}
				if name != "semaprax" || len(file.Data) >= 50_000 {
					logs, count = logs+math.Log(size/float64(row["brotli11"])), count+1
				}
			}
			mean := math.Exp(logs / count)
			t.Logf("%.4f of brotli -q 11 over %.0f files", mean, count)
			if !(mean < target) {
				t.Errorf("the mean is %.4f of brotli -q 11, and the target is under %.2f", mean, target)
			}
		})
	}
}

// withTenChanges replaces the first string or number value after the middle of
// each tenth of a view.
func withTenChanges(t *testing.T, view []byte) []byte {
	t.Helper()
	token := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*`)
	var changed []byte
	done, changes := 0, 0
	for _, at := range token.FindAllIndex(view, -1) {
		isKey := bytes.HasPrefix(bytes.TrimLeft(view[at[1]:], " \t\r\n"), []byte(":"))
		if changes == 10 || isKey || at[0] < len(view)*(2*changes+1)/20 {
			continue
		}
		changes++
		format := "%d"
		if view[at[0]] == '"' {
			format = `"changed to %x"`
		}
		changed, done = fmt.Appendf(append(changed, view[done:at[0]]...), format, uint32(changes)*2654435761), at[1]
	}
	if changes != 10 {
		t.Fatalf("made %d changes", changes)
	}
	return append(changed, view[done:]...)
}

func TestDeltaOfTenChanges(t *testing.T) {
	for _, file := range corpus.Measured(t) {
		if len(file.Data) >= 100_000 {
			t.Run(file.Name, func(t *testing.T) {
				t.Parallel()
				size := len(checkedFrame(t, withTenChanges(t, file.Data), file.Data))
				t.Logf("%d bytes", size)
				if size > 1000 {
					t.Error("the delta is over 1,000 bytes")
				}
			})
		}
	}
}

func TestDeltaOfARevision(t *testing.T) {
	old, view := corpus.Read(t, "revisions/stock-v1.json"), corpus.Read(t, "revisions/stock-v2.json")
	delta, plain := len(checkedFrame(t, view, old)), len(checkedFrame(t, view, nil))
	t.Logf("delta %d bytes, plain frame %d", delta, plain)
	if 4*delta > plain {
		t.Error("the delta is over 25% of the plain frame")
	}
}

func TestDeltaOfFiftyMegabytes(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	var old, view []byte
	for i := uint64(0); len(old) < 50e6; i++ {
		line := fmt.Appendf(nil, `{"id":%d,"key":"%016x","note":"a row like the others, with a key that is not"}`+"\n", i, i*i*0x9e3779b97f4a7c15)
		if old = append(old, line...); i%60_000 == 1 {
			line = bytes.Replace(line, []byte("like"), []byte("unlike"), 1)
		}
		view = append(view, line...)
	}
	if size := len(checkedFrame(t, view, old)); size > 1000 {
		t.Errorf("the delta has %d bytes", size)
	}
}
