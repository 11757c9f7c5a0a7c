package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"

	"golang.org/x/term"

	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/cmd/pith/internal/progress"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/schemas"
)

// console is how commands read and write, so that nothing lands on top of the
// progress line.
type console struct {
	progress *progress.Line
	// givenBack is the input that the result may replace, if there is one.
	givenBack fs.FileInfo
}

// inputPath returns the optional FILE argument.
func inputPath(args []string) string {
	if len(args) == 0 {
		return input.Stdin
	}
	return args[0]
}

func inputName(path string) string {
	if path == input.Stdin {
		return "stdin"
	}
	return table.Name(path)
}

// about puts the name of an input before an error, which may be nil.
func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", inputName(path), err)
}

// read reads path with input.View or input.Projection, and then shows the step
// that follows.
func (c *console) read(reader func(string, schemas.Limits) ([]byte, error), path string, limits schemas.Limits, step string) ([]byte, error) {
	c.announce(path)
	data, err := reader(path, limits)
	c.hasRead(path, data, step)
	return data, about(path, err)
}

func (c *console) hasRead(path string, data []byte, step string) {
	if len(data) > 4<<20 {
		// The heap is then a few large buffers without pointers, so collecting often costs little.
		debug.SetGCPercent(15)
	}
	c.progress.Step(step + " " + inputName(path))
}

// open is for an input that may be read as a stream.
func (c *console) open(path string) (*input.Source, error) {
	c.announce(path)
	source, err := input.Open(path)
	return source, about(path, err)
}

// announce shows that path is about to be read. Waiting for standard input is
// not progress: the program before this one in a pipe may be using the terminal.
func (c *console) announce(path string) {
	switch {
	case path != input.Stdin:
		c.progress.Step("reading " + inputName(path))
	case term.IsTerminal(int(os.Stdin.Fd())):
		c.tell("pith: reading from the terminal; end with Ctrl-D (Ctrl-Z on Windows), or name a file\n")
	default:
		c.progress.Clear()
	}
}

// givesBack lets the result replace the input at path, since that can be made
// again from it: unless the file is also one of those that are still needed.
func (c *console) givesBack(path string, needed ...string) {
	file := input.Stat(path)
	for _, other := range needed {
		if os.SameFile(file, input.Stat(other)) {
			return
		}
	}
	c.givenBack = file
}

// write delivers a command's result.
func (c *console) write(to outputPath, result []byte) error {
	return c.writeAll(output.File{Path: string(to), Data: result, GivesBack: c.givenBack})
}

// writeAll delivers results that are of use only together.
func (c *console) writeAll(files ...output.File) error {
	c.progress.Clear()
	return cannotWrite(output.Write(files...))
}

// stream delivers a result while produce writes it. A file is replaced only if produce succeeds.
func (c *console) stream(to outputPath, produce func(io.Writer) error) error {
	c.progress.Clear()
	stream, err := output.Open(string(to))
	if err != nil {
		return cannotWrite(string(to), err)
	}
	defer stream.Discard()
	writer := &watchedWriter{to: stream}
	err = produce(writer)
	switch {
	case writer.failure != nil:
		// This is the cause, whichever input produce may blame.
		return cannotWrite(string(to), writer.failure)
	case err != nil:
		return err
	}
	return cannotWrite(string(to), stream.Commit())
}

// watchedWriter remembers that a write failed.
type watchedWriter struct {
	to      io.Writer
	failure error
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	n, err := w.to.Write(data)
	if err != nil {
		w.failure = err
	}
	return n, err
}

// cannotWrite puts the name of an output before an error, which may be nil.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if _, hasCode := errors.AsType[*schemas.Error](err); !hasCode {
		err = input.IOError(err)
	}
	name := table.Name(path)
	if path == output.Stdout {
		name = "stdout"
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

// tell shows the user something that is not the result.
func (c *console) tell(text string) {
	c.progress.Clear()
	fmt.Fprint(os.Stderr, text)
}
