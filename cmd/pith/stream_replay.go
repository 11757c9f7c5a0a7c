package main

import (
	"io"
	"os"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// streams is an input of one stream, or of several in a row, that has not been read yet.
type streams struct {
	term   *console
	path   string
	source io.Reader
	opts   replay.Options
}

// check reads all, and returns the header of each stream, with its digest.
func (s streams) check() (headers []schemas.Header, err error) {
	progress := &tally{term: s.term, step: "checking " + inputName(s.path)}
	err = replay.EachStream(s.source, s.opts, func(reader *replay.StreamReader) error {
		reader.WantDigest()
		_, err := reader.WriteTo(progress)
		headers = append(headers, reader.Header())
		return err
	})
	return headers, about(s.path, err)
}

// copyTo writes each piece once it has been checked. With an expected digest, it first checks them all.
func (s streams) copyTo(to io.Writer) error {
	if s.opts.Digest == "" {
		return about(s.path, replay.EachStream(s.source, s.opts, func(reader *replay.StreamReader) error {
			_, err := reader.WriteTo(to)
			return err
		}))
	}
	// The second pass reads a private copy, since a pipe cannot be read twice and a file may change.
	spool, err := os.CreateTemp("", "pith-")
	if err != nil {
		return input.IOError(err)
	}
	// Unix removes it at once, and Windows only once it is closed.
	_ = os.Remove(spool.Name())
	defer os.Remove(spool.Name())
	defer spool.Close()
	s.source = io.TeeReader(s.source, spool)
	if _, err := s.check(); err != nil {
		return err
	}
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return input.IOError(err)
	}
	s.source, s.opts.Digest = spool, ""
	return s.copyTo(to)
}

// bounded takes only so many bytes in all.
type bounded struct{ limit, taken int }

func (b *bounded) Write(data []byte) (int, error) {
	if b.taken += len(data); b.taken > b.limit {
		return 0, schemas.Errorf(schemas.CodeViewTooLarge, "the stream holds more than the limit of %d bytes", b.limit)
	}
	return len(data), nil
}
