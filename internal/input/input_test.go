package input

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pith/pith/schemas"
)

func TestLimitHoldsWhateverSizeWasAnnounced(t *testing.T) {
	const limit = 10
	for _, length := range []int{0, limit - 1, limit, limit + 1} {
		for _, announced := range []int{0, 3, limit, length} {
			content := strings.Repeat("x", length)
			data, err := read(strings.NewReader(content), int64(announced), bounds{limit: limit})
			if length > limit && schemas.CodeOf(err) != schemas.CodeViewTooLarge ||
				length <= limit && (err != nil || string(data) != content) {
				t.Errorf("%d bytes announced as %d: %q, %v", length, announced, data, err)
			}
		}
	}
}

func TestRefusalsReadLittle(t *testing.T) {
	refuse := func([]byte) error { return &schemas.Error{Code: schemas.CodeNotProjection} }
	for name, c := range map[string]struct {
		size     int64
		bounds   bounds
		wantRead int
		want     schemas.Code
	}{
		"known size":   {3 * headBytes, bounds{limit: 100}, 0, schemas.CodeViewTooLarge},
		"unknown size": {0, bounds{limit: 100}, 101, schemas.CodeViewTooLarge},
		"screened":     {0, bounds{limit: 1 << 30, screen: refuse}, headBytes, schemas.CodeNotProjection},
	} {
		source := bytes.NewReader(make([]byte, 3*headBytes))
		_, err := read(source, c.size, c.bounds)
		if got := 3*headBytes - source.Len(); schemas.CodeOf(err) != c.want || got != c.wantRead {
			t.Errorf("%s: read %d bytes, want %d; %v", name, got, c.wantRead, err)
		}
	}
}

func TestScreenedInputIsWhole(t *testing.T) {
	for _, length := range []int{headBytes - 1, headBytes, headBytes + 1} {
		content := bytes.Repeat([]byte("abcdefg"), length)[:length]
		for _, announced := range []int{0, length} {
			data, err := read(bytes.NewReader(content), int64(announced), bounds{limit: 1 << 30, screen: func([]byte) error { return nil }})
			if err != nil || !bytes.Equal(data, content) {
				t.Errorf("%d bytes announced as %d: got %d, %v", length, announced, len(data), err)
			}
		}
	}
}

func TestReadError(t *testing.T) {
	source := io.MultiReader(strings.NewReader("[1]"), iotest.ErrReader(errors.New("broken")))
	if _, err := read(source, 0, bounds{limit: 100}); schemas.CodeOf(err) != schemas.CodeIO {
		t.Errorf("got %v", err)
	}
}

func TestAFileIsAllocatedOnce(t *testing.T) {
	const size = 8 << 20
	path := filepath.Join(t.TempDir(), "large")
	if err := os.WriteFile(path, make([]byte, size), 0o600); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	data, err := View(path, schemas.Limits{})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || len(data) != size || allocated > size*11/10 {
		t.Errorf("read %d bytes and allocated %d: %v", len(data), allocated, err)
	}
}

func TestText(t *testing.T) {
	for _, data := range []string{"a😀", "\ufeffa😀", "\xff\xfea\x00\x3d\xd8\x00\xde", "\xfe\xff\x00a\xd8\x3d\xde\x00"} {
		if text, err := Text([]byte(data)); err != nil || string(text) != "a😀" {
			t.Errorf("Text(%q) = %q, %v", data, text, err)
		}
	}
	for data, offset := range map[string]int{"\ufffd\xe9": 3, "\xff\xfea": 2, "\xff\xfea\x00\x3d\xd8": 4, "\xff\xfe\x3d\xd8a\x00": 2} {
		_, err := Text([]byte(data))
		if refusal, ok := errors.AsType[*schemas.Error](err); !ok || refusal.Code != schemas.CodeNotUnicode || refusal.Offset != offset {
			t.Errorf("Text(%q): %v, want a refusal at byte %d", data, err, offset)
		}
	}
}
