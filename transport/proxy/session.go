package proxy

import (
	"bytes"
	"strconv"
	"sync"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/internal/toolresult"
	"github.com/pith/pith/transport/internal/paging"
)

const (
	methodCall   = "tools/call"
	methodList   = "tools/list"
	methodCancel = "notifications/cancelled"
)

// session rewrites the lines of one connection. It is safe for concurrent use.
type session struct {
	opts  Options
	guard guard
	pages paging.Store

	mu sync.Mutex
	// pending has each request whose answer may be rewritten, by the key of its ID.
	pending map[string]request
	// widgets has the tools whose results go to a user interface.
	widgets map[string]bool
	// serverPages says that the server has a tool pith_more of its own.
	serverPages bool
	savings     Savings
}

// request is what the answer to a request needs to know of it.
type request struct {
	method string
	// tool and verdict are for a call, and isFirstPage for a list.
	tool        string
	verdict     toolresult.Verdict
	isFirstPage bool
}

func newSession(opts Options) *session {
	return &session{opts: opts.withDefaults(), pending: map[string]request{}, widgets: map[string]bool{}}
}

func (s *session) count(more Savings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.savings.add(more)
}

func (s *session) saved() Savings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.savings
}

// idKey is equal for two spellings of one ID, and keeps long integers apart.
func idKey(id []byte) string {
	if text := splice.Unquote(id); text != nil {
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
	batch := splice.Array(line)
	if len(batch.Items) == 0 {
		if answer := s.request(line); answer != nil {
			return nil, append(answer, '\n')
		}
		return line, nil
	}
	var answers [][]byte
	for i, message := range batch.Items {
		if answer := s.request(message.Value); answer != nil {
			answers, batch.Items[i].Value = append(answers, answer), nil
		}
	}
	if len(answers) == 0 {
		return line, nil
	}
	if len(answers) < len(batch.Items) {
		forward = batch.Join()
	}
	return forward, append(splice.ArrayOf(answers...), '\n')
}

// request takes note of a message, and returns the response if the proxy gives that itself.
func (s *session) request(data []byte) (answer []byte) {
	message := splice.Object(data)
	id, params := message.Get("id"), message.Object("params")
	noted := request{method: message.Text("method")}
	switch {
	case noted.method == methodCancel:
		s.take(params.Get("requestId"))
		return nil
	case id == nil || noted.method == "":
		return nil
	case noted.method == methodList:
		noted.isFirstPage = !params.Has("cursor")
	case noted.method == methodCall:
		noted.tool = params.Text("name")
		arguments := params.Get("arguments")
		if noted.tool == paging.ToolName {
			return s.more(id, arguments)
		}
		if err := s.guard.check(noted.tool, arguments); err != nil {
			s.count(Savings{Refused: 1})
			return toolError(id, err)
		}
		noted.verdict = s.opts.rule().Judge(noted.tool, arguments)
	default:
		s.take(id)
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending[idKey(id)] = noted
	return nil
}

// take returns and forgets the request with an ID.
func (s *session) take(id []byte) request {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := idKey(id)
	noted := s.pending[key]
	delete(s.pending, key)
	return noted
}

// fromServer returns the line that the client gets.
func (s *session) fromServer(line []byte) []byte {
	batch := splice.Array(line)
	if len(batch.Items) == 0 {
		return s.response(line)
	}
	for i := range batch.Items {
		batch.Items[i].Value = s.response(batch.Items[i].Value)
	}
	return batch.Join()
}

func (s *session) response(data []byte) []byte {
	message := splice.Object(data)
	// The server numbers its own requests, so their IDs may equal the client's.
	if message.Get("id") == nil || message.Get("method") != nil {
		return data
	}
	noted := s.take(message.Get("id"))
	if noted.method == "" {
		return data
	}
	result := message.Object("result")
	switch {
	case !result.Valid():
		return data
	case noted.method == methodList:
		s.rewriteList(noted, result)
	default:
		s.rewriteResult(noted, result)
	}
	message.Set("result", result.Join())
	return message.Join()
}
