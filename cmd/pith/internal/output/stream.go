package output

import (
	"errors"
	"io"
	"os"
	"os/signal"

	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/input"
)

// Stream is an output that is written bit by bit, under the rules of [Write]. A
// file gets its name only with [Stream.Commit]; a pipe or a device gets each write at once.
type Stream struct {
	io.Writer
	to destination
	// draft is set for a file, and device for anything else but standard output and standard error.
	draft  *atomicfile.Draft
	device *os.File
	// signals is where a signal arrives while there is a draft to remove.
	signals chan os.Signal
}

// Open starts a stream. Open its inputs first, and call [Stream.Discard] in any case.
func Open(path string) (*Stream, error) {
	to, err := locate(File{Path: path})
	if err == nil {
		err = to.check()
	}
	if err != nil {
		return nil, err
	}
	switch {
	case to.stream != nil:
		return &Stream{Writer: to.stream, to: to}, nil
	case to.target == "":
		device, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return nil, err
		}
		return &Stream{Writer: device, to: to, device: device}, nil
	}
	signals := catchSignals()
	draft, err := atomicfile.Beside(to.target, to.old, newFileMode, input.Seen())
	if err != nil {
		signal.Stop(signals)
		return nil, err
	}
	// A stream may wait long for its input, so a signal cannot be held back until it ends.
	go func() {
		if caught, open := <-signals; open {
			draft.Discard()
			signal.Stop(signals)
			raise(caught)
			os.Exit(1)
		}
	}()
	return &Stream{Writer: draft, to: to, draft: draft, signals: signals}, nil
}

// Commit ends a stream whose content is complete.
func (s *Stream) Commit() error {
	switch {
	case s.device != nil:
		return s.device.Close()
	case s.draft == nil:
		return nil
	}
	// More inputs may have been read since the stream began.
	if err := s.to.check(); err != nil {
		return err
	}
	if err := errors.Join(s.draft.Restrict(input.Seen()), s.draft.Flush()); err != nil {
		return err
	}
	return s.draft.Commit(s.to.target)
}

// Discard leaves the old file as it was, unless the stream has been committed.
func (s *Stream) Discard() {
	if s.device != nil {
		_ = s.device.Close()
	}
	if s.draft != nil {
		s.draft.Discard()
		signal.Stop(s.signals)
		close(s.signals)
	}
}
