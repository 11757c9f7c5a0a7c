// Package input reads users' files within limits.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// headBytes is how much is read before the rest is known to be worth reading.
const headBytes = 1 << 20

// View reads a file that may be as large as a view.
func View(path string, limits schemas.Limits) ([]byte, error) {
	return readFile(path, func([]byte) bounds { return viewBounds(limits) })
}

// Projection reads a file that should hold a projection. A large one is
// refused from its first bytes where they show that it would be refused anyway.
func Projection(path string, limits schemas.Limits) ([]byte, error) {
	return readFile(path, func([]byte) bounds { return projectionBounds(limits) })
}

// Either reads a file as [Projection] does if it starts like one, and else as [View] does.
func Either(path string, limits schemas.Limits) ([]byte, error) {
	return readFile(path, func(start []byte) bounds {
		if _, ok := replay.Recognize(start); ok {
			return projectionBounds(limits)
		}
		return viewBounds(limits)
	})
}

// Key reads a file that should hold the key of a detached text. The result is never nil.
func Key(path string, limits schemas.Limits) ([]byte, error) {
	key, err := readFile(path, func([]byte) bounds {
		return bounds{limit: projectionBounds(limits).limit, tooLarge: "the file is too large to be the key of a view within the limit"}
	})
	if key == nil && err == nil {
		key = []byte{}
	}
	return key, err
}

func viewBounds(limits schemas.Limits) bounds {
	limit := int64(limits.Effective().ViewBytes)
	return bounds{limit: limit, tooLarge: fmt.Sprintf("the input is larger than the limit of %d bytes", limit)}
}

func projectionBounds(limits schemas.Limits) bounds {
	limits = limits.Effective()
	// A projection can outgrow its view: a byte may become a six-byte escape.
	const growth = 6
	fields := 3 * min(int64(limits.FieldBytes), 1<<30)
	return bounds{
		limit:    growth*(int64(limits.ViewBytes)+fields) + headBytes,
		tooLarge: fmt.Sprintf("the input is too large to be a projection of a view of at most %d bytes", limits.ViewBytes),
		screen: func(head []byte) error {
			_, _, err := replay.Decode(head, replay.Options{Limits: limits})
			switch schemas.CodeOf(err) {
			case schemas.CodeNotProjection, schemas.CodeCompressed, schemas.CodeUnknownVersion, schemas.CodeViewTooLarge:
				return err
			default:
				return nil
			}
		},
	}
}

type bounds struct {
	limit    int64
	tooLarge string
	// screen, if set, sees the first headBytes of an input that has more.
	screen func(head []byte) error
}

func (b bounds) exceeded() error {
	return &schemas.Error{Code: schemas.CodeViewTooLarge, Cause: b.tooLarge, Offset: schemas.NoOffset}
}

// startBytes is enough to recognise any projection.
const startBytes = 64

// Source is an input of which only the start has been read.
type Source struct {
	io.Reader
	// Start is enough to recognise any projection. The reader gives it too.
	Start []byte
	file  *os.File
	// size is 0 if it is unknown.
	size int64
}

// Open opens a file, or standard input.
func Open(path string) (s *Source, err error) {
	s = &Source{file: os.Stdin}
	if path != Stdin {
		if s.file, err = os.Open(path); err != nil {
			return nil, IOError(err)
		}
	}
	if err := s.begin(path); err != nil {
		s.Close()
		return nil, IOError(err)
	}
	return s, nil
}

func (s *Source) begin(path string) error {
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errors.New("this is a folder, not a file")
	}
	NoteFile(path, info)
	if info.Mode().IsRegular() {
		// Standard input may have been read in part already.
		if at, err := s.file.Seek(0, io.SeekCurrent); err == nil {
			s.size = max(0, info.Size()-at)
		}
	}
	// A line is enough too, and the next may be long in coming.
	start := make([]byte, startBytes)
	for err == nil && len(s.Start) < startBytes && !bytes.Contains(s.Start, []byte("\n")) {
		var n int
		n, err = s.file.Read(start[len(s.Start):])
		s.Start = start[:len(s.Start)+n]
	}
	// Once it has ended, a terminal would wait for more if it were read again.
	if s.Reader = bytes.NewReader(s.Start); errors.Is(err, io.EOF) {
		return nil
	}
	s.Reader = io.MultiReader(s.Reader, s.file)
	return err
}

// IsFile reports whether all of the input is there already.
func (s *Source) IsFile() bool { return s.size > 0 }

// Close leaves standard input open.
func (s *Source) Close() {
	if s.file != os.Stdin {
		_ = s.file.Close()
	}
}

// Projection reads the rest as the function [Projection] does.
func (s *Source) Projection(limits schemas.Limits) ([]byte, error) {
	return read(s, s.size, projectionBounds(limits))
}

func readFile(path string, choose func(start []byte) bounds) ([]byte, error) {
	s, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return read(s, s.size, choose(s.Start))
}

// read allocates once when size is right. A size of 0 means unknown.
func read(source io.Reader, size int64, b bounds) ([]byte, error) {
	if size > b.limit {
		return nil, b.exceeded()
	}
	source = io.LimitReader(source, b.limit+1)
	if b.screen != nil && (size == 0 || size > headBytes) {
		head, err := io.ReadAll(io.LimitReader(source, headBytes))
		if err != nil {
			return nil, IOError(err)
		}
		if len(head) < headBytes {
			// A terminal would wait for more if it were read again.
			return head, nil
		}
		if err := b.screen(head); err != nil {
			return nil, err
		}
		source = io.MultiReader(bytes.NewReader(head), source)
	}

	// The byte to spare shows whether the input ends where it was said to.
	data := make([]byte, size+1)
	n, err := io.ReadFull(source, data)
	switch {
	case err == nil:
		data, err = io.ReadAll(io.MultiReader(bytes.NewReader(data), source))
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		data, err = data[:n], nil
	}
	if err != nil {
		return nil, IOError(err)
	}
	if int64(len(data)) > b.limit {
		return nil, b.exceeded()
	}
	return data, nil
}

// IOError gives a failure of the operating system its code. It drops the path,
// which the caller knows by a better name.
func IOError(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	} else if failed, ok := errors.AsType[*os.LinkError](err); ok {
		err = failed.Err
	}
	return &schemas.Error{Code: schemas.CodeIO, Cause: err.Error(), Offset: schemas.NoOffset}
}
