package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const drainTime = 10 * time.Second

// lines is the stdio transport. The SDK's own ends the session at a malformed
// line, and drops the requests that are under way when the input ends.
type lines struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	// readErr is set before messages is closed.
	readErr error
	closed  <-chan struct{}
	close   context.CancelFunc

	writing sync.Mutex
	out     io.Writer

	mu       sync.Mutex
	open     map[jsonrpc.ID]bool
	answered chan struct{}
}

func newLines(in io.Reader, out io.Writer) *lines {
	life, end := context.WithCancel(context.Background())
	return &lines{
		in: bufio.NewReaderSize(in, maxRequestBytes), out: out, messages: make(chan jsonrpc.Message),
		closed: life.Done(), close: end, open: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1),
	}
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	go func() {
		defer close(l.messages)
		for l.readErr == nil {
			l.readErr = l.readLine()
		}
		l.drain()
	}()
	return l, nil
}

func (l *lines) SessionID() string { return "" }

func (l *lines) Close() error {
	l.close()
	return nil
}

func (l *lines) readLine() error {
	data, err := l.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = l.in.ReadSlice('\n')
		}
		l.reject(jsonrpc.CodeInvalidRequest, "the line is longer than 1 MiB")
		return err
	}
	// A copy, since a message may keep parts of it.
	line := []byte(strings.TrimSpace(string(data)))
	if len(line) == 0 {
		return err
	}
	if !json.Valid(line) {
		l.reject(jsonrpc.CodeParseError, "the line is not JSON")
		return err
	}
	message, invalid := jsonrpc.DecodeMessage(line)
	if invalid != nil {
		l.reject(jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
		return err
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		l.mu.Lock()
		l.open[request.ID] = true
		l.mu.Unlock()
	}
	select {
	case l.messages <- message:
		return err
	case <-l.closed:
		return io.EOF
	}
}

func (l *lines) reject(code int, cause string) {
	// If the client has gone, the next response finds that out.
	_ = l.writeLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, cause))
}

// drain waits until every request has its answer.
func (l *lines) drain() {
	for limit := time.After(drainTime); ; {
		l.mu.Lock()
		waiting := len(l.open)
		l.mu.Unlock()
		if waiting == 0 {
			return
		}
		select {
		case <-l.answered:
		case <-limit:
			return
		case <-l.closed:
			return
		}
	}
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-l.messages:
		if !ok {
			return nil, l.readErr
		}
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		err = l.writeLine(line)
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		l.mu.Lock()
		delete(l.open, response.ID)
		l.mu.Unlock()
		select {
		case l.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (l *lines) writeLine(line []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	_, err := l.out.Write(append(line, '\n'))
	return err
}
