package main

import (
	"fmt"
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
// that follows. Waiting for standard input is not progress: the program before
// this one in a pipe may be using the terminal.
func (c *console) read(reader func(string, schemas.Limits) ([]byte, error), path string, limits schemas.Limits, step string) ([]byte, error) {
	switch {
	case path != input.Stdin:
		c.progress.Step("reading " + inputName(path))
	case term.IsTerminal(int(os.Stdin.Fd())):
		c.tell("pith: reading from the terminal; end with Ctrl-D (Ctrl-Z on Windows), or name a file\n")
	default:
		c.progress.Clear()
	}
	data, err := reader(path, limits)
	if len(data) > 4<<20 {
		// The heap is then a few large buffers without pointers, so collecting often costs little.
		debug.SetGCPercent(15)
	}
	c.progress.Step(step + " " + inputName(path))
	return data, about(path, err)
}

// write delivers a command's result.
func (c *console) write(to outputPath, result []byte) error {
	return c.writeAll(output.File{Path: string(to), Data: result})
}

// writeAll delivers results that are of use only together.
func (c *console) writeAll(files ...output.File) error {
	c.progress.Clear()
	to, err := output.Write(files...)
	if err == nil {
		return nil
	}
	name := table.Name(to)
	if to == output.Stdout {
		name = "stdout"
	}
	return fmt.Errorf("cannot write %s: %w", name, input.IOError(err))
}

// tell shows the user something that is not the result.
func (c *console) tell(text string) {
	c.progress.Clear()
	fmt.Fprint(os.Stderr, text)
}
