package proxy

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Run starts a stdio server and relays its stdin and stdout, and this process's
// signals, until it ends. What the server started ends with it. The status is the
// server's, or 128 plus the signal that ended it. A read of in may still be waiting
// when Run returns.
func Run(server *exec.Cmd, in io.Reader, out io.Writer, opts Options) (status int, savings Savings, err error) {
	r, err := newRelay(out, opts)
	if err != nil {
		return 0, savings, err
	}
	toServer, err := server.StdinPipe()
	if err != nil {
		return 0, savings, err
	}
	// Wait would close the pipe of StdoutPipe before its last lines were read.
	pipe, serverEnd, err := os.Pipe()
	if err != nil {
		return 0, savings, err
	}
	server.Stdout = serverEnd

	signals := listen()
	defer signal.Stop(signals)
	family, err := startGroup(server)
	serverEnd.Close()
	if err != nil {
		pipe.Close()
		return 0, savings, err
	}
	defer family.end()

	go func() {
		defer toServer.Close()
		r.relayClient(in, func(line []byte, rest io.Reader) error { return writeLine(toServer, line, rest) })
	}()
	fromServer, done := &output{pipe: pipe}, make(chan error, 1)
	go func() {
		var relaying sync.WaitGroup
		relaying.Go(func() {
			// If the client has gone, the server finds its own stdout closed.
			defer pipe.Close()
			eachLine(fromServer, r.lineLimit, r.toClient)
		})
		err := server.Wait()
		fromServer.serverEnded()
		relaying.Wait()
		done <- err
	}()

	for waiting := true; waiting; {
		select {
		case received := <-signals:
			if received != syscall.SIGPIPE {
				// With no server to pass it to, a signal ends the wait for a client that does not read.
				waiting = !fromServer.ended.Load()
				family.signal(received)
			}
		case err = <-done:
			waiting = false
		}
	}
	if server.ProcessState == nil {
		return 0, savings, err
	}
	return exitStatus(server.ProcessState), r.session.saved(), nil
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
