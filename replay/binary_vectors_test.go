package replay_test

import (
	"bytes"
	"crypto/sha256"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func binaryVectors(t testing.TB) []vector {
	return append(readVectors(t, "binary.json"), readVectors(t, "binary2.json")...)
}

// The cases run in parallel, which also tries the decoder's shared memory.
func TestBinaryVectors(t *testing.T) {
	for _, v := range binaryVectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			t.Parallel()
			if _, err := v.dictionaries(); err != nil {
				if schemas.CodeOf(err) != v.Code {
					t.Errorf("error = %v, want code %q", err, v.Code)
				}
				return
			}
			frame, opts := v.projection(), v.options()
			view, header, err := replay.Decode(frame, opts)
			if schemas.CodeOf(err) != v.Code {
				t.Fatalf("error = %v, want code %q", err, v.Code)
			}
			want := schemas.Header{}
			if v.Code != "" {
				checkRefusal(t, frame, view, err)
			} else {
				want = schemas.Header{Encoding: schemas.Binary, Version: int(frame[len(frameMagic)]), Digest: v.Digest, Size: len(v.view()), Binding: v.Binding}
				if hash := schemas.Digest(sha256.Sum256(opts.Base)); bytes.Contains(frame, hash[:]) {
					want.Base = &hash
				}
				for _, dictionary := range opts.Dictionaries {
					if name := dictionary.Name(); bytes.Contains(frame, name[:4]) {
						want.Dictionary = dictionary.ID()
					}
				}
			}
			if !bytes.Equal(view, v.view()) || !reflect.DeepEqual(header, want) {
				t.Errorf("got %q, %+v\nwant %q, %+v", view, header, v.view(), want)
			}
			if v.Code == schemas.CodeTrailingBytes {
				return
			}
			view, _, err = replay.ReadFrame(iotest.OneByteReader(bytes.NewReader(frame)), opts)
			if schemas.CodeOf(err) != v.Code || !bytes.Equal(view, v.view()) {
				t.Errorf("ReadFrame gives %q, %v", view, err)
			}
		})
	}
}

func TestBinaryVectorsCoverTheCodesOfTheSpecification(t *testing.T) {
	declared := matches(t, "../schemas/codes.go", `Code = "(.*)"`)
	for page, files := range map[string][]string{
		"binary-format": {"binary", "binary2"}, "small-frames": {"binary2"}, "streams": {"stream"},
	} {
		var covered []string
		for _, file := range files {
			covered = append(covered, matches(t, "../schemas/vectors/"+file+".json", `"code": "([^"]*)"`)...)
		}
		for _, word := range matches(t, "../docs/"+page+".md", "`([a-z-]+)`") {
			if slices.Contains(declared, word) && !slices.Contains(covered, word) {
				t.Errorf("no vector for %s is refused with %s", page, word)
			}
		}
	}
}

func TestEveryChangeToAFrameIsRefusedOrHarmless(t *testing.T) {
	// Every vector has each bit flipped; these meet all 256 bytes.
	exhaustive := map[string]bool{
		"header/every field": true, "op/every kind kept": true, "segments/all three streams": true,
		"zstd/two streams": true, "delta/one change": true, "delta/into its own result": true,
		"envelope/every field": true, "trained/one order": true, "built in/one order": true, "columns/base64": true,
	}
	for _, v := range binaryVectors(t) {
		frame, opts := v.projection(), replay.Options{Base: v.options().Base, Dictionaries: v.options().Dictionaries}
		if v.Code != "" || len(frame) > 400 {
			continue
		}
		check := func(pieces ...[]byte) schemas.Code {
			changed := bytes.Join(pieces, nil)
			got, header, err := replay.Decode(changed, opts)
			if err != nil {
				checkRefusal(t, changed, got, err)
			} else if !bytes.Equal(got, v.view()) || header.Binding != v.Binding {
				t.Fatalf("%s: %x replays to %q with %+v", v.Name, changed, got, header.Binding)
			}
			return schemas.CodeOf(err)
		}
		for i, original := range frame {
			before, after := frame[:i], frame[i+1:]
			if code := check(before); code == "" || i >= len(frameMagic) && code != schemas.CodeTruncated {
				t.Errorf("%s cut to %d bytes: code %q", v.Name, i, code)
			}
			check(before, after)
			for b := range 256 {
				if b&(b-1) == 0 || exhaustive[v.Name] {
					check(before, []byte{original ^ byte(b)}, after)
					check(before, []byte{byte(b)}, frame[i:])
				}
			}
		}
		for b := range 256 {
			if code := check(frame, []byte{byte(b)}); code != schemas.CodeTrailingBytes {
				t.Errorf("%s followed by byte %d: code %q", v.Name, b, code)
			}
		}
		delete(exhaustive, v.Name)
	}
	if len(exhaustive) > 0 {
		t.Errorf("samples not found: %v", exhaustive)
	}
}
