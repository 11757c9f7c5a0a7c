// Package proxy stands between an MCP client and a stdio server, and turns the
// JSON in tool results into projections.
//
// It relays lines, not decoded messages, so whatever it does not rewrite keeps
// its bytes. docs/mcp.md states the rules.
package proxy

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/schemas"
)

// Options says what the proxy may change.
type Options struct {
	Tokenizer string
	// KeepStructured leaves structuredContent and outputSchema in place.
	KeepStructured bool
	// Limits bounds the JSON that is encoded. Any other passes through.
	Limits schemas.Limits
}

// Savings counts the results of tools, and their tokens before and after.
type Savings struct {
	Results, Projected int
	Before, After      int
	// Refused counts the calls that had a handle for an argument.
	Refused int
}

func (s Savings) String() string {
	text := fmt.Sprintf("projected %d of %d tool results: %d tokens became %d, saving %d (%d%%)",
		s.Projected, s.Results, s.Before, s.After, s.Before-s.After, 100*(s.Before-s.After)/max(s.Before, 1))
	if s.Refused > 0 {
		text += fmt.Sprintf("; calls refused for a handle: %d", s.Refused)
	}
	return text
}

// Run starts server and relays its stdin and stdout, and this process's signals,
// until it ends. The status is the server's, or 128 plus the signal that ended it.
// A read of in may still be waiting when Run returns.
func Run(server *exec.Cmd, in io.Reader, out io.Writer, opts Options) (status int, savings Savings, err error) {
	toServer, err := server.StdinPipe()
	if err != nil {
		return 0, savings, err
	}
	// Wait would close the pipe of StdoutPipe before its last lines were read.
	pipe, serverEnd, err := os.Pipe()
	if err != nil {
		return 0, savings, err
	}
	server.Stdout, server.SysProcAttr = serverEnd, endWithParent()
	// The kernel takes the thread that started the server for its parent.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	signals := listen()
	defer signal.Stop(signals)
	err = server.Start()
	serverEnd.Close()
	if err != nil {
		pipe.Close()
		return 0, savings, err
	}
	go func() { _, _ = tokens.Load(opts.Tokenizer) }()

	s, client, fromServer := newSession(opts), &lineWriter{w: out}, &output{pipe: pipe}
	go func() {
		defer toServer.Close()
		eachLine(in, func(line []byte) bool {
			forward, answer := s.fromClient(line)
			if len(forward) > 0 {
				if _, err := toServer.Write(forward); err != nil {
					return false
				}
			}
			return client.write(answer)
		})
	}()
	done := make(chan error, 1)
	go func() {
		var relay sync.WaitGroup
		relay.Go(func() {
			// If the client has gone, the server finds its own stdout closed.
			defer pipe.Close()
			eachLine(fromServer, func(line []byte) bool { return client.write(s.fromServer(line)) })
		})
		err := server.Wait()
		fromServer.serverEnded()
		relay.Wait()
		done <- err
	}()

	for waiting := true; waiting; {
		select {
		case received := <-signals:
			if received != syscall.SIGPIPE {
				// With no server to pass it to, a signal ends the wait for a client that does not read.
				_ = server.Process.Signal(received)
				waiting = !fromServer.ended.Load()
			}
		case err = <-done:
			waiting = false
		}
	}
	if server.ProcessState == nil {
		return 0, savings, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return exitStatus(server.ProcessState), s.savings, nil
}

// listen catches the signals to pass on, and SIGPIPE so that a failed write is only an error.
func listen() chan os.Signal {
	signals := make(chan os.Signal, 16)
	for _, wanted := range append(passedSignals(), syscall.SIGPIPE) {
		// The server inherits a signal that is ignored, as under nohup.
		if !signal.Ignored(wanted) {
			signal.Notify(signals, wanted)
		}
	}
	return signals
}

func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// eachLine yields lines of any length with their ends, and a last one that has none.
func eachLine(r io.Reader, yield func(line []byte) bool) {
	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 && !yield(line) || err != nil {
			return
		}
	}
}

// lineWriter keeps the proxy's own answers out of the middle of the server's.
type lineWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lineWriter) write(line []byte) (ok bool) {
	if len(line) == 0 {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	_, err := l.w.Write(line)
	return err == nil
}

// output is the server's stdout. A child of the server may hold it open for
// good, so once the server has ended, a silence ends it too.
type output struct {
	pipe  *os.File
	ended atomic.Bool
}

const silence = time.Second

func (o *output) serverEnded() {
	o.ended.Store(true)
	_ = o.pipe.SetReadDeadline(time.Now().Add(silence))
}

func (o *output) Read(p []byte) (int, error) {
	if o.ended.Load() {
		_ = o.pipe.SetReadDeadline(time.Now().Add(silence))
	}
	return o.pipe.Read(p)
}
