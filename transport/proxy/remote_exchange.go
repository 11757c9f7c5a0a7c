package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
)

// exchange is one POST to a remote server, with all that comes back for it.
type exchange struct {
	*connection
	method string
	// body is the line to post. If that is over the limit, rest has the rest.
	body   []byte
	rest   *longBody
	header http.Header
	// awaited has the IDs of the requests that have had no response yet, by their keys.
	awaited map[string][]byte
	deliver lineHandler
	stream  events
	stop    context.CancelFunc
}

// run makes sure that each request gets a response, unless it is cancelled.
func (x *exchange) run(ctx context.Context) {
	err := x.post(ctx)
	if ctx.Err() != nil {
		return
	}
	if err != nil && x.rest != nil {
		if id := x.rest.requestID(x.body); id != nil {
			x.awaited[idKey(id)] = id
		}
	}
	if err != nil && len(x.awaited) == 0 && x.Log != nil {
		x.Log(err.Error())
	}
	err = cmp.Or(err, schemas.Errorf(schemas.CodeBadResponse, "the server ended its answer without a response"))
	const internalError = -32603
	x.fail(fmt.Appendf(nil, `{"code":%d,"message":%s}`, internalError, splice.Quote([]byte("pith proxy: "+err.Error()))))
}

// fail answers each awaited request with a JSON-RPC error object.
func (x *exchange) fail(errorObject []byte) {
	for _, id := range x.awaited {
		_ = x.deliver(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":%s}`+"\n", id, errorObject), nil)
	}
	clear(x.awaited)
}

func (x *exchange) post(ctx context.Context) error {
	var body io.Reader = bytes.NewReader(x.body)
	if x.rest != nil {
		body = io.MultiReader(body, x.rest)
	}
	response, sessionID, err := x.request(ctx, http.MethodPost, body, x.header)
	mayRenew := sessionID != "" && len(x.awaited) > 0 && x.method != methodInitialize
	if err == nil && response.StatusCode == http.StatusNotFound && mayRenew {
		response.Body.Close()
		x.renew(ctx, sessionID)
		response, _, err = x.request(ctx, http.MethodPost, bytes.NewReader(x.body), x.header)
	}
	if err != nil {
		return schemas.Errorf(schemas.CodeUnreachable, "the server cannot be reached: %v", err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return x.refused(response)
	}
	if x.method == methodInitialize {
		x.mu.Lock()
		x.sessionID = response.Header.Get(headerSession)
		x.mu.Unlock()
	}
	if !isStream(response) {
		_ = x.readMessage(response.Body)
		return nil
	}
	wasAwaited := len(x.awaited) > 0
	x.readStream(response.Body, func() bool { return !wasAwaited || len(x.awaited) > 0 })
	x.resume(ctx, func() bool { return len(x.awaited) > 0 && x.stream.lastID != "" })
	return nil
}

// refused passes on the server's own error if the body is one.
func (x *exchange) refused(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(&oneLine{message: response.Body}, 1<<20))
	if answer := splice.Object(body); answer.Has("jsonrpc") && answer.Object("error").Valid() && len(x.awaited) > 0 {
		x.fail(answer.Get("error"))
		return nil
	}
	status := fmt.Sprintf("%d %s", response.StatusCode, http.StatusText(response.StatusCode))
	switch {
	case response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden:
		return schemas.Errorf(schemas.CodeUnauthorized, "the server answered %s: check the headers that the proxy was given", status)
	case response.StatusCode/100 == 3:
		return schemas.Errorf(schemas.CodeBadResponse, "the server answered %s: give the proxy the URL that it has moved to", status)
	}
	return schemas.Errorf(schemas.CodeBadResponse, "the server answered %s", status)
}

func isStream(response *http.Response) bool {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return kind == "text/event-stream"
}

// readStream passes on a stream's messages while more are wanted.
func (x *exchange) readStream(body io.Reader, wanted func() bool) {
	x.stream = events{lines: bufio.NewReaderSize(body, 64<<10), id: x.stream.lastID, lastID: x.stream.lastID, retry: x.stream.retry}
	for wanted() && x.readMessage(&x.stream) == nil {
		x.stream.name = ""
	}
}

// resume opens the server's stream with GET, from the last event, while more is wanted.
func (x *exchange) resume(ctx context.Context, wanted func() bool) {
	const mostFailures = 5
	for failures := 0; wanted() && failures < mostFailures; {
		if x.stream.lines != nil || failures > 0 {
			select {
			case <-ctx.Done():
				return
			case <-time.After(cmp.Or(x.stream.retry, time.Second) << failures):
			}
		}
		header := http.Header{}
		if x.stream.lastID != "" {
			header.Set("Last-Event-ID", x.stream.lastID)
		}
		response, _, err := x.request(ctx, http.MethodGet, nil, header)
		if err != nil {
			failures++
			continue
		}
		if response.StatusCode == http.StatusOK && isStream(response) {
			failures = 0
			x.readStream(response.Body, wanted)
		} else {
			failures++
		}
		response.Body.Close()
		if response.StatusCode == http.StatusMethodNotAllowed {
			return
		}
	}
}

// readMessage passes on one body or event as a line. What is not a JSON-RPC message is dropped.
func (x *exchange) readMessage(message io.Reader) error {
	source := &oneLine{message: message}
	var failed error
	eachLine(source, x.relay.lineLimit, func(line []byte, rest io.Reader) error {
		if x.stream.name != "" && x.stream.name != "message" {
			return nil
		}
		if rest != nil {
			// A response's ID may be at its end, and a second response would confuse the client.
			if _, isResponse := headOf(line); isResponse {
				clear(x.awaited)
			}
			failed = x.deliver(line, rest)
		} else if messages := messagesOf(line); len(messages) > 0 {
			x.learnFrom(messages)
			failed = x.deliver(append(bytes.TrimSpace(line), '\n'), nil)
		}
		return failed
	})
	if errors.Is(source.err, io.EOF) {
		return failed
	}
	return cmp.Or(failed, source.err)
}

// learnFrom takes from responses what later requests need.
func (x *exchange) learnFrom(messages []*splice.Container) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, message := range messages {
		if message.Has("method") {
			continue
		}
		delete(x.awaited, idKey(message.Get("id")))
		switch x.method {
		case methodInitialize:
			x.version = headerText(message.Object("result").Text("protocolVersion"))
		case methodList:
			for _, item := range message.Object("result").Array("tools").Items {
				tool := splice.Object(item.Value)
				x.mirrors[tool.Text("name")] = mirrorsOf(tool.Object("inputSchema"), nil)
			}
		}
	}
}
