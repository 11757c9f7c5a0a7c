package mcp

import (
	"bufio"
	"bytes"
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

	mu sync.Mutex
	// open holds the calls that have no answer yet.
	open map[jsonrpc.ID]*openCall
	// unwritten counts the answers that are on their way out.
	unwritten int
	answered  chan struct{}
}

type openCall struct {
	isCancelled bool
	// batch is nil for a call that came alone.
	batch *batch
}

// batch gathers the answers to the calls of one line, which version 2025-03-26 of the protocol allows.
type batch struct {
	answers [][]byte
	// missing counts the answers to come, and the line itself while it is being read.
	missing int
}

func newLines(in io.Reader, out io.Writer) *lines {
	life, end := context.WithCancel(context.Background())
	return &lines{
		in: bufio.NewReaderSize(in, maxRequestBytes), out: out, messages: make(chan jsonrpc.Message),
		closed: life.Done(), close: end, open: map[jsonrpc.ID]*openCall{}, answered: make(chan struct{}, 1),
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
	messages, group := []json.RawMessage{line}, (*batch)(nil)
	if line[0] == '[' {
		var members []json.RawMessage
		if json.Unmarshal(line, &members) == nil && len(members) > 0 {
			messages, group = members, &batch{missing: 1}
			defer func() { _ = l.answer(group, nil) }()
		}
	}
	for _, message := range messages {
		if !l.deliver(message, group) {
			return io.EOF
		}
	}
	return err
}

// deliver hands a message to the server, unless the connection has closed.
func (l *lines) deliver(data []byte, group *batch) bool {
	message, invalid := jsonrpc.DecodeMessage(data)
	request, _ := message.(*jsonrpc.Request)
	isCall := request != nil && request.IsCall()
	l.mu.Lock()
	if isCall && l.open[request.ID] != nil {
		invalid = errors.New("the ID is in use")
	}
	if group != nil && (isCall || invalid != nil) {
		group.missing++
	}
	if isCall && invalid == nil {
		l.open[request.ID] = &openCall{batch: group}
	}
	if call := l.open[cancelledBy(request)]; call != nil {
		call.isCancelled = true
	}
	l.mu.Unlock()
	if invalid != nil {
		_ = l.answer(group, rejection(jsonrpc.CodeInvalidRequest, "this is no JSON-RPC 2.0 message, or its id is in use"))
		return true
	}
	select {
	case l.messages <- message:
		return true
	case <-l.closed:
		return false
	}
}

// cancelledBy returns the ID that a notification cancels, or one that no call has.
func cancelledBy(request *jsonrpc.Request) (id jsonrpc.ID) {
	var params sdk.CancelledParams
	if request != nil && request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &params) == nil {
		id, _ = jsonrpc.MakeID(params.RequestID)
	}
	return id
}

// rejection has no id, since the protocol forbids a null one.
func rejection(code int, cause string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","error":{"code":%d,"message":%q}}`, code, cause)
}

func (l *lines) reject(code int, cause string) {
	// If the client has gone, the next response finds that out.
	_ = l.writeLine(rejection(code, cause))
}

// answer writes a line, or adds it to a batch and writes that once it is whole. A nil line is no answer.
func (l *lines) answer(group *batch, line []byte) error {
	if group != nil {
		l.mu.Lock()
		if line != nil {
			group.answers = append(group.answers, line)
		}
		line = nil
		group.missing--
		if group.missing == 0 && len(group.answers) > 0 {
			line = fmt.Appendf(nil, "[%s]", bytes.Join(group.answers, []byte(",")))
		}
		l.mu.Unlock()
	}
	if line == nil {
		return nil
	}
	return l.writeLine(line)
}

// drain waits until every request has its answer.
func (l *lines) drain() {
	for limit := time.After(drainTime); ; {
		l.mu.Lock()
		waiting := len(l.open) + l.unwritten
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
	if err != nil {
		return err
	}
	response, ok := message.(*jsonrpc.Response)
	if !ok {
		return l.writeLine(line)
	}
	var call openCall
	l.mu.Lock()
	if open := l.open[response.ID]; open != nil {
		call = *open
	}
	delete(l.open, response.ID)
	l.unwritten++
	l.mu.Unlock()
	if call.isCancelled {
		line = nil
	}
	err = l.answer(call.batch, line)
	l.mu.Lock()
	l.unwritten--
	l.mu.Unlock()
	select {
	case l.answered <- struct{}{}:
	default:
	}
	return err
}

func (l *lines) writeLine(line []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	_, err := l.out.Write(append(line, '\n'))
	return err
}
