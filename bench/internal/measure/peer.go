package measure

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
	"unicode"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/internal/table"
)

// Peer makes a form of an outside encoder, given as NAME=COMMAND. The command
// gets minified JSON on stdin and is never told a file's name.
func Peer(spec string, timeout time.Duration) (Form, error) {
	name, command, _ := strings.Cut(spec, "=")
	name = strings.TrimSpace(name)
	words, err := split(command)
	switch {
	case err != nil:
		return Form{}, err
	case name == "" || len(words) == 0:
		return Form{}, errors.New("write a peer as NAME=COMMAND")
	case table.Name(name) != name:
		return Form{}, errors.New("a peer's name must be printable, and not start with a quote")
	}
	p := &peer{words: words, timeout: timeout}
	return Form{result.Form{Name: name, Group: result.Text, Check: result.Unchecked, Command: words}, p.run}, nil
}

// split cuts at spaces outside quotes. It knows no escapes, so that a Windows path needs none.
func split(command string) (words []string, err error) {
	var word strings.Builder
	var quote rune
	inWord := false
	for _, c := range command + " " {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote != 0 || !unicode.IsSpace(c):
			word.WriteRune(c)
			inWord = true
		case inWord:
			words, inWord = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("a peer's command lacks a closing %c", quote)
	}
	return words, nil
}

type peer struct {
	words   []string
	timeout time.Duration
	// hasHung spares the run a wait for each of the files that remain.
	hasHung bool
}

func (p *peer) run(ctx context.Context, v view) (output, error) {
	if p.hasHung {
		return output{}, errors.New("not run, since it timed out on an earlier file")
	}
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	stdout := &capped{limit: 64*len(v.json) + 1<<20, onFull: cancel}
	stderr := &capped{limit: 300, onFull: func() {}}
	command := exec.CommandContext(ctx, p.words[0], p.words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(v.json), stdout, stderr
	// A child of the command may hold the pipes open.
	command.WaitDelay = time.Second

	start := time.Now()
	err := command.Run()
	seconds := time.Since(start).Seconds()
	switch said := strings.Join(strings.Fields(string(stderr.data)), " "); {
	case stdout.isFull:
		return output{}, errors.New("it wrote more than 1 MiB and 64 times its input")
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		p.hasHung = true
		return output{}, fmt.Errorf("it timed out after %v", p.timeout)
	case errors.Is(err, exec.ErrWaitDelay):
		return output{}, errors.New("it ended, but a process that it started kept its output open")
	case err != nil && said != "":
		return output{}, fmt.Errorf("%w: %s", err, said)
	case err != nil:
		return output{}, err
	case len(stdout.data) == 0:
		return output{}, errors.New("it wrote nothing")
	}
	return output{data: stdout.data, encode: seconds}, nil
}

// capped keeps the start of what is written to it.
type capped struct {
	data   []byte
	limit  int
	isFull bool
	onFull func()
}

func (c *capped) Write(data []byte) (int, error) {
	kept := min(len(data), c.limit-len(c.data))
	if c.data = append(c.data, data[:kept]...); kept < len(data) {
		c.isFull = true
		c.onFull()
	}
	return len(data), nil
}
