package proxy

import (
	"bytes"
	"fmt"
	"strconv"
	"sync"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

const (
	methodCall   = "tools/call"
	methodList   = "tools/list"
	methodCancel = "notifications/cancelled"
)

// session rewrites the lines of one connection. Each direction has one goroutine.
type session struct {
	opts Options

	mu sync.Mutex
	// pending maps the ID of each request whose answer may be rewritten to its method.
	pending map[string]string
	// shown holds the handles of all projections so far.
	shown   replay.Handles
	savings Savings
}

func newSession(opts Options) *session {
	return &session{opts: opts, pending: map[string]string{}}
}

// idKey is equal for two spellings of one ID, and keeps long integers apart.
func idKey(id []byte) string {
	if text := unquote(id); text != nil {
		return `"` + string(text)
	}
	if bytes.ContainsAny(id, ".eE") {
		if number, err := strconv.ParseFloat(string(id), 64); err == nil {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return string(id)
}

// fromClient returns what goes on to the server, and the proxy's own answer. Either may be nil.
func (s *session) fromClient(line []byte) (forward, answer []byte) {
	batch := cut(line, '[')
	if len(batch.items) == 0 {
		if refusal := s.request(line); refusal != nil {
			return nil, append(refusal, '\n')
		}
		return line, nil
	}
	refusals := container{open: []byte("["), close: []byte("]\n")}
	for i, message := range batch.items {
		if refusal := s.request(message.value); refusal != nil {
			refusals.items, batch.items[i].value = append(refusals.items, item{value: refusal}), nil
		}
	}
	switch len(refusals.items) {
	case 0:
		return line, nil
	case len(batch.items):
		return nil, refusals.join()
	}
	return batch.join(), refusals.join()
}

// request takes note of a message, and returns the response if it must not be forwarded.
func (s *session) request(data []byte) (refusal []byte) {
	message := cut(data, '{')
	method, id, params := string(unquote(message.get("method"))), message.get("id"), cut(message.get("params"), '{')

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case method == methodCancel:
		delete(s.pending, idKey(params.get("requestId")))
	case id == nil:
	case method == methodCall:
		if handle, pointer := findShown(params.get("arguments"), s.shown); handle != "" {
			s.savings.Refused++
			return refuseHandle(id, handle, pointer)
		}
		s.pending[idKey(id)] = method
	case method == methodList && !s.opts.KeepStructured:
		s.pending[idKey(id)] = method
	}
	return nil
}

func refuseHandle(id []byte, handle, pointer string) []byte {
	err := schemas.Error{Code: schemas.CodeHandleAsID, Offset: schemas.NoOffset, Cause: fmt.Sprintf(
		"The tool was not called: the argument at %.200q is %.200q, a handle that means something only inside the result that showed it. "+
			"Call again with the value in full: the handle's entry in that result, joined to any text after the handle.", pointer, handle)}
	// Protocols from 2026-07-28 on want resultType, and earlier ones allow it.
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":{"content":[%s],"isError":true,"resultType":"complete"}}`,
		id, textBlock([]byte(err.Error())))
}

// fromServer returns the line that the client gets.
func (s *session) fromServer(line []byte) []byte {
	batch := cut(line, '[')
	if len(batch.items) == 0 {
		return s.response(line)
	}
	for i := range batch.items {
		batch.items[i].value = s.response(batch.items[i].value)
	}
	return batch.join()
}

func (s *session) response(data []byte) []byte {
	message := cut(data, '{')
	// The server numbers its own requests, so their IDs may equal the client's.
	if message.get("id") == nil || message.get("method") != nil {
		return data
	}
	key := idKey(message.get("id"))
	s.mu.Lock()
	method := s.pending[key]
	delete(s.pending, key)
	s.mu.Unlock()
	if method == "" {
		return data
	}

	result := cut(message.get("result"), '{')
	if changed := method == methodList && removeSchemas(&result) || method == methodCall && s.project(&result); !changed {
		return data
	}
	message.set("result", result.join())
	return message.join()
}

// removeSchemas takes outputSchema from each tool, because a client that has seen
// one refuses a result without structuredContent.
func removeSchemas(result *container) (changed bool) {
	tools := cut(result.get("tools"), '[')
	for i := range tools.items {
		if tool := cut(tools.items[i].value, '{'); tool.get("outputSchema") != nil {
			tool.remove("outputSchema")
			tools.items[i].value, changed = tool.join(), true
		}
	}
	if changed {
		result.set("tools", tools.join())
	}
	return changed
}
