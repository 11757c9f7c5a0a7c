package codec_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

var exactEncodings = []schemas.Encoding{schemas.Text, schemas.Binary}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// roundTrip checks that a view comes back exactly, and returns its projection.
func roundTrip(t failer, view []byte, opts codec.Options) []byte {
	t.Helper()
	projection, err := codec.Encode(view, opts)
	if err != nil {
		t.Fatalf("encoding %.2000q: %v", view, err)
	}
	replayed, header, err := replay.Decode(projection, replay.Options{Limits: opts.Limits, Dictionaries: []*schemas.Dictionary{opts.Dictionary}})
	if err != nil || !bytes.Equal(replayed, view) || header.Binding != opts.Binding {
		t.Fatalf("view %.2000q\nreplays as %.2000q, %+v, %v\nfrom %.4000s", view, replayed, header.Binding, err, projection)
	}
	return projection
}

func TestGeneratedViewsReplayExactly(t *testing.T) {
	for _, encoding := range exactEncodings {
		t.Run(string(encoding), rapid.MakeCheck(func(t *rapid.T) {
			g := newGenerator(t)
			field := rapid.OneOf(rapid.Just(""), rapid.SampledFrom(awkwardStrings), rapid.String())
			opts := codec.Options{
				Encoding: encoding, NoLegend: g.IntN(2) == 0, MaxVersion: g.IntN(3), Quick: g.IntN(2) == 0,
				Binding: schemas.Binding{Profile: field.Draw(t, "profile"), Root: field.Draw(t, "root"), Revision: field.Draw(t, "revision")},
			}
			for range 10 {
				canonical := []byte(g.canonical())
				plain := roundTrip(t, canonical, opts)
				view := g.layOut(string(canonical))
				if first, again := roundTrip(t, view, opts), roundTrip(t, view, opts); !bytes.Equal(first, again) {
					t.Fatalf("two projections of one view:\n%s\n%s", first, again)
				}
				if minified, err := codec.Minify(view, schemas.Limits{}); err != nil || !bytes.Equal(minified, canonical) {
					t.Fatalf("%q minifies to %q, %v; want %q", view, minified, err, canonical)
				}
				minify := opts
				minify.Minify = true
				if got, err := codec.Encode(view, minify); err != nil || !bytes.Equal(got, plain) {
					t.Fatalf("layout changed the minified projection (%v):\n%s\n%s", err, got, plain)
				}
			}
		}))
	}
}

func TestConcurrentCallsDoNotShareMemory(t *testing.T) {
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for i := range 40 {
				view := fmt.Appendf(nil, `[%s{"worker":%d}]`, strings.Repeat(fmt.Sprintf(`{"id":"example.com/%d/%d","n":%d},`, worker, i, i), i), worker)
				projection, err := codec.Encode(view, codec.Options{Encoding: exactEncodings[i%len(exactEncodings)]})
				if replayed, _, replayErr := replay.Decode(projection, replay.Options{}); err != nil || !bytes.Equal(replayed, view) {
					t.Errorf("%s came back as %s: %v, %v", view, replayed, err, replayErr)
				}
			}
		})
	}
	group.Wait()
}

// FuzzEncode checks the JSON reader against encoding/json, and that whatever it accepts replays.
func FuzzEncode(f *testing.F) {
	for _, c := range knownTexts {
		f.Add([]byte(c.view))
	}
	f.Add([]byte(`{"5f2b7c90e1d34a68":["a/c16e571b-9f71-e740-fda5-018a37c10f17/b","sha256:5f2b7c90e1d34a68"]}`))
	for _, c := range refusals {
		f.Add([]byte(c.before + c.rest))
	}
	for _, c := range knownLayouts {
		f.Add([]byte(c.view))
	}
	f.Fuzz(func(t *testing.T, view []byte) {
		minified, err := codec.Minify(view, schemas.Limits{})
		if _, encodeErr := codec.Encode(view, codec.Options{}); schemas.CodeOf(encodeErr) != schemas.CodeOf(err) {
			t.Fatalf("Encode says %v and Minify %v", encodeErr, err)
		}
		if err != nil {
			if schemas.CodeOf(err) == "" || json.Valid(view) && utf8.Valid(view) {
				t.Fatalf("refused with %v", err)
			}
			return
		}
		for line := range bytes.Lines(minified) {
			if !json.Valid(line) {
				t.Fatalf("accepted, and minified to %q", minified)
			}
		}
		for _, encoding := range exactEncodings {
			roundTrip(t, view, codec.Options{Encoding: encoding})
			roundTrip(t, minified, codec.Options{Encoding: encoding, NoLegend: true})
		}
		detachedTrip(t, view, codec.Options{})
	})
}

// Whether a string may be cut depends on what follows, so a sorted run that
// shares a prefix can be interrupted by a string that may not be cut there.
func TestStringsThatSharePrefixesReplay(t *testing.T) {
	endings := []string{"", "1", "8", ".", ".Dec", ".Encode", ".1", "/", "/x", "-1", "a", " ", "(", ")", `\n`, "é", "/a-longer-folder-name"}
	rapid.Check(t, func(t *rapid.T) {
		g := newGenerator(t)
		paths := make([]string, 20+g.IntN(400))
		for i := range paths {
			paths[i] = "example.com/shop/stock/unicode/utf16"
			for range g.IntN(4) {
				paths[i] += g.pick(endings)
			}
		}
		roundTrip(t, []byte(list(`"@"`, paths...)), codec.Options{})
	})
}
