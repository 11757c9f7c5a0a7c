package proxy

import (
	"bufio"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
)

// events reads a stream of server-sent events. Each event's data is read as a
// stream of its own, since a message over the limit must not be held.
type events struct {
	lines *bufio.Reader
	// data is the data line that is being read, or nil between lines.
	data *restOfLine
	// name and id are those of the current event, as far as it has been read.
	name, id string
	// lastID is the ID of the last whole event, from which a broken stream resumes.
	lastID string
	retry  time.Duration
}

// Read gives the data of the current event, and io.EOF at its end. The next call
// begins the next event. The end of the stream is io.ErrUnexpectedEOF.
func (e *events) Read(p []byte) (int, error) {
	for e.data == nil || e.data.ended {
		first, err := e.lines.Peek(1)
		if err != nil {
			return 0, io.ErrUnexpectedEOF
		}
		// To look further into a shorter line would wait for the event after it.
		if first[0] == 'd' {
			if field, _ := e.lines.Peek(len("data:")); string(field) == "data:" {
				_, _ = e.lines.Discard(len(field))
				e.data = &restOfLine{lines: e.lines}
				break
			}
		}
		if err := e.readField(); err != nil {
			return 0, err
		}
	}
	n, err := e.data.Read(p)
	if err != nil {
		return n, io.ErrUnexpectedEOF
	}
	return n, nil
}

// readField reads a line that is not data. An empty one ends the event.
func (e *events) readField() error {
	line, err := e.lines.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		_, err = io.Copy(io.Discard, &restOfLine{lines: e.lines})
		return err
	}
	if err != nil {
		return io.ErrUnexpectedEOF
	}
	text := strings.TrimRight(string(line), "\r\n")
	if text == "" {
		e.lastID = e.id
		return io.EOF
	}
	field, value, _ := strings.Cut(text, ":")
	value = strings.TrimPrefix(value, " ")
	switch field {
	case "event":
		e.name = value
	case "id":
		e.id = value
	case "retry":
		if milliseconds, err := strconv.ParseUint(value, 10, 31); err == nil {
			e.retry = time.Duration(milliseconds) * time.Millisecond
		}
	}
	return nil
}

// oneLine turns a message's line breaks into spaces, which JSON takes alike, and ends it with a line feed.
type oneLine struct {
	message io.Reader
	// err is set once the message has ended, whole or not.
	err    error
	isDone bool
}

func (o *oneLine) Read(p []byte) (n int, err error) {
	switch {
	case o.isDone:
		return 0, io.EOF
	case o.err != nil:
		n = copy(p, "\n")
		o.isDone = n > 0
		return n, nil //nolint:nilerr // A message that broke off must end its line too, or it would spoil the next.
	}
	n, o.err = o.message.Read(p)
	for i, c := range p[:n] {
		if c == '\n' || c == '\r' {
			p[i] = ' '
		}
	}
	return n, nil
}
