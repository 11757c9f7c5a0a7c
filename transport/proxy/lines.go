package proxy

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// lineHandler takes a line with its end. Of a line over the limit it gets only
// the start, and a reader of the rest; otherwise rest is nil.
type lineHandler func(line []byte, rest io.Reader) error

// eachLine hands on the lines of r, and a last one that has no end, until handle fails.
func eachLine(r io.Reader, limit int, handle lineHandler) {
	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		var line []byte
		err := bufio.ErrBufferFull
		for errors.Is(err, bufio.ErrBufferFull) && len(line) <= limit {
			var piece []byte
			piece, err = lines.ReadSlice('\n')
			line = append(line, piece...)
		}
		if len(line) == 0 {
			return
		}
		var rest io.Reader
		if len(line) > limit {
			rest = &restOfLine{lines: lines, ended: !errors.Is(err, bufio.ErrBufferFull)}
		}
		if handle(line, rest) != nil {
			return
		}
		if rest != nil {
			_, _ = io.Copy(io.Discard, rest)
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// restOfLine reads up to and including the next line feed.
type restOfLine struct {
	lines *bufio.Reader
	ended bool
}

func (r *restOfLine) Read(p []byte) (int, error) {
	if r.ended {
		return 0, io.EOF
	}
	if _, err := r.lines.Peek(1); err != nil {
		return 0, err
	}
	ready, _ := r.lines.Peek(min(len(p), r.lines.Buffered()))
	if end := bytes.IndexByte(ready, '\n'); end >= 0 {
		ready, r.ended = ready[:end+1], true
	}
	return r.lines.Discard(copy(p, ready))
}

func writeLine(w io.Writer, line []byte, rest io.Reader) error {
	_, err := w.Write(line)
	if err == nil && rest != nil {
		_, err = io.Copy(w, rest)
	}
	return err
}
