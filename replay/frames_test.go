package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func revisionOf(writer, number int) string {
	return "[" + each(60, func(i int) string { return fmt.Sprintf(`{"id": "item/%d/%d", "n": %d}, `, writer, i*i, i) }) + fmt.Sprint(number) + "]\n"
}

// Each frame is a delta against the one before, over many pipes at once.
func TestSequencesOfFrames(t *testing.T) {
	const frames = 20
	var group sync.WaitGroup
	for worker := range 8 {
		reader, writer := io.Pipe()
		group.Go(func() {
			var opts codec.Options
			for i := range frames {
				view := []byte(revisionOf(worker, i))
				if err := codec.WriteFrame(writer, view, opts); err != nil {
					t.Error(err)
				}
				opts.Base = view
			}
			writer.CloseWithError(nil)
		})
		group.Go(func() {
			defer reader.CloseWithError(nil)
			var opts replay.Options
			r := []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}[worker%3](reader)
			for i := range frames {
				view, header, err := replay.ReadFrame(r, opts)
				if err != nil || string(view) != revisionOf(worker, i) || (header.Base != nil) != (i > 0) {
					t.Errorf("frame %d is %q, %+v, %v", i, view, header, err)
					return
				}
				opts.Base = view
			}
			if _, _, err := replay.ReadFrame(r, opts); !errors.Is(err, io.EOF) {
				t.Errorf("after the last frame: %v", err)
			}
		})
	}
	group.Wait()
}

func TestReadFrameLeavesWhatFollows(t *testing.T) {
	for code, opts := range map[schemas.Code]replay.Options{"": {}, schemas.CodeWrongRoot: {Root: new("other")}} {
		r := bytes.NewBuffer(append(encodeFrame(t, revisionOf(0, 0), codec.Options{}), "rest"...))
		if _, _, err := replay.ReadFrame(r, opts); schemas.CodeOf(err) != code || r.String() != "rest" {
			t.Errorf("left %q: %v", r, err)
		}
	}
}

func TestReadFrameFromAPeerThatStops(t *testing.T) {
	frame := encodeFrame(t, revisionOf(0, 0), codec.Options{})
	for cut := 1; cut < len(frame); cut++ {
		view, _, err := replay.ReadFrame(bytes.NewReader(frame[:cut]), replay.Options{})
		if view != nil || schemas.CodeOf(err) != schemas.CodeTruncated || errors.Is(err, io.EOF) {
			t.Errorf("closed after %d bytes: %q, %v", cut, view, err)
		}
		view, _, err = replay.ReadFrame(io.MultiReader(bytes.NewReader(frame[:cut]), iotest.ErrReader(os.ErrDeadlineExceeded)), replay.Options{})
		if view != nil || schemas.CodeOf(err) != schemas.CodeIO || !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("timed out after %d bytes: %q, %v", cut, view, err)
		}
	}
}

func TestReadFrameFromAPeerThatLies(t *testing.T) {
	null := storedStream(opsKind, noSegments+"\x00")
	more := string(null) + strings.Repeat("\x00", 1000)
	for name, c := range map[string]struct {
		start []byte
		code  schemas.Code
		// read is how much may be taken of what follows the start.
		read int
	}{
		"long header":         {[]byte(frameMagic + "\x01\xff\xff"), schemas.CodeTruncated, len(more)},
		"long streams":        {frameHeader{Size: 256 << 20}.start(1 << 30), schemas.CodeTruncated, len(more)},
		"impossible streams":  {frameHeader{Size: 4}.start(1 << 30), schemas.CodeExpansion, 0},
		"view over the limit": {frameHeader{Size: 1 << 30}.start(100), schemas.CodeViewTooLarge, 0},
		"a byte too few":      {frameHeader{Size: 4}.start(len(null) - 1), schemas.CodeBadStream, len(null) - 1},
		"a byte too many":     {frameHeader{Size: 4}.start(len(null) + 1), schemas.CodeBadStream, len(null) + 1},
		"endless length":      {append(bytes.TrimSuffix(frameHeader{Size: 4}.start(0), []byte{0}), strings.Repeat("\x80", 20)...), schemas.CodeSyntax, 0},
	} {
		var err error
		rest := strings.NewReader(more)
		allocated := allocatedBy(func() { _, _, err = replay.ReadFrame(io.MultiReader(bytes.NewReader(c.start), rest), replay.Options{}) })
		if read := len(more) - rest.Len(); schemas.CodeOf(err) != c.code || read > c.read || allocated > 1<<20 {
			t.Errorf("%s: read %d bytes and allocated %d; error = %v, want code %s", name, read, allocated, err, c.code)
		}
	}
}

// fullWriter takes ten bytes.
type fullWriter struct{ err error }

func (w fullWriter) Write([]byte) (int, error) { return 10, w.err }

func TestWriteFrameFails(t *testing.T) {
	var written bytes.Buffer
	if err := codec.WriteFrame(&written, []byte("[1,]"), codec.Options{}); schemas.CodeOf(err) != schemas.CodeJSONComma || written.Len() > 0 {
		t.Errorf("wrote %q: %v", &written, err)
	}
	for want, w := range map[error]fullWriter{io.ErrClosedPipe: {io.ErrClosedPipe}, io.ErrShortWrite: {}} {
		if err := codec.WriteFrame(w, []byte("1"), codec.Options{}); schemas.CodeOf(err) != schemas.CodeIO || !errors.Is(err, want) {
			t.Errorf("error = %v, want %v", err, want)
		}
	}
}
