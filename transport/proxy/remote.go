package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
)

// Remote is a server that speaks streamable HTTP.
type Remote struct {
	URL string
	// Header goes with every request to that URL's origin, and nowhere else.
	Header http.Header
	// Log, if not nil, is told of failures that no request is waiting to hear of.
	// No message holds a header or the URL's path or query.
	Log func(message string)
}

const (
	// lastCalls is how long calls under way may take once the client's input has ended.
	lastCalls = time.Minute
	// farewell is how long the server gets to end its session.
	farewell = 2 * time.Second
)

// RunRemote relays between a stdio client and a remote server until in or ctx ends.
// A request that fails on its way is answered with an error, and the proxy goes on.
// A read of in may still be waiting when RunRemote returns.
//
// The official SDK's transport is not used: it encodes each message anew, and sets
// the protocol's headers only for the SDK's own client.
func RunRemote(ctx context.Context, server Remote, in io.Reader, out io.Writer, opts Options) (Savings, error) {
	address, err := url.Parse(server.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return Savings{}, schemas.Errorf(schemas.CodeBadURL, "the server's URL must be like https://example.com/mcp")
	}
	r, err := newRelay(out, opts)
	if err != nil {
		return Savings{}, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	c := &connection{
		Remote: server, relay: r, http: &http.Client{CheckRedirect: stayWithOrigin},
		mirrors: map[string][]mirror{}, underWay: map[string]*exchange{},
	}
	go func() {
		r.relayClient(in, func(line []byte, rest io.Reader) error {
			c.send(ctx, line, rest)
			return ctx.Err()
		})
		timer := time.AfterFunc(lastCalls, stop)
		defer timer.Stop()
		c.calls.Wait()
		stop()
	}()
	<-ctx.Done()
	c.endSession(context.WithoutCancel(ctx))
	return r.session.saved(), nil
}

func stayWithOrigin(next *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) >= 10 || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method {
		return http.ErrUseLastResponse
	}
	return nil
}

// connection is the server's side of a proxy to a [Remote].
type connection struct {
	Remote
	relay *relay
	http  *http.Client
	calls sync.WaitGroup
	// renewing lets one call at a time replace a session that has expired.
	renewing sync.Mutex

	mu sync.Mutex
	// sessionID, version and greeting, the client's initialize, exist in protocols before 2026-07-28.
	sessionID, version string
	greeting           []byte
	// mirrors is by tool, and underWay by the ID of a request.
	mirrors  map[string][]mirror
	underWay map[string]*exchange
}

const (
	methodInitialize  = "initialize"
	methodInitialized = "notifications/initialized"
)

// send posts a line. It waits for the answer only where later lines depend on it.
func (c *connection) send(ctx context.Context, line []byte, rest io.Reader) {
	if len(bytes.TrimSpace(line)) == 0 {
		return
	}
	message := splice.Object(line)
	method, params := message.Text("method"), message.Object("params")
	x := &exchange{connection: c, method: method, body: line, awaited: awaitedIDs(line), deliver: c.relay.toClient}
	if rest != nil {
		x.rest = &longBody{rest: rest}
	}
	if statedVersion(params) != "" {
		x.header = routingHeaders(method, params, c.mirrorsFor(method, params))
	}
	switch {
	case method == methodInitialize:
		c.mu.Lock()
		c.sessionID, c.version, c.greeting = "", "", line
		c.mu.Unlock()
		x.run(ctx)
	case method == methodCancel:
		// Where there is no session, closing the request's stream is all that cancelling takes.
		if c.cancel(idKey(params.Get("requestId"))) {
			x.run(ctx)
		}
	case len(x.awaited) == 0:
		x.run(ctx)
		if method == methodInitialized {
			go c.listen(ctx)
		}
	default:
		c.start(ctx, x, idKey(message.Get("id")))
	}
}

// awaitedIDs returns the IDs of the requests in a message or a batch, by their keys.
func awaitedIDs(line []byte) map[string][]byte {
	ids := map[string][]byte{}
	for _, message := range messagesOf(line) {
		if message.Has("method") && message.Has("id") {
			ids[idKey(message.Get("id"))] = message.Get("id")
		}
	}
	return ids
}

func messagesOf(line []byte) (messages []*splice.Container) {
	for _, item := range splice.Array(line).Items {
		messages = append(messages, splice.Object(item.Value))
	}
	if single := splice.Object(line); single.Valid() {
		messages = append(messages, single)
	}
	return messages
}

func (c *connection) mirrorsFor(method string, params *splice.Container) []mirror {
	if method != methodCall {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.mirrors[params.Text("name")]
}

// start runs an exchange beside the others, until it ends or the client cancels it.
func (c *connection) start(ctx context.Context, x *exchange, key string) {
	ctx, cancel := context.WithCancel(ctx)
	c.mu.Lock()
	x.stop, c.underWay[key] = cancel, x
	c.mu.Unlock()
	run := func() {
		x.run(ctx)
		cancel()
		c.mu.Lock()
		defer c.mu.Unlock()
		// The client may have used the ID again by now.
		if c.underWay[key] == x {
			delete(c.underWay, key)
		}
	}
	if x.method == "subscriptions/listen" {
		go run() // It never ends, so nothing waits for it.
		return
	}
	c.calls.Go(run)
}

// cancel ends a request's exchange, and reports whether the protocol in use has sessions.
func (c *connection) cancel(key string) (hasSessions bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if x := c.underWay[key]; x != nil {
		x.stop()
	}
	return c.greeting != nil
}

// listen passes on what the server says outside any request, if it has a stream for that.
func (c *connection) listen(ctx context.Context) {
	x := &exchange{connection: c, deliver: c.relay.toClient}
	x.resume(ctx, func() bool { return true })
}

// request sends one HTTP request, and returns the session that it was sent in.
func (c *connection) request(ctx context.Context, method string, body io.Reader, header http.Header) (*http.Response, string, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL, body)
	if err != nil {
		return nil, "", errors.New("the URL is malformed")
	}
	maps.Copy(request.Header, c.Header)
	request.Header.Set("Accept", "application/json, text/event-stream")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	c.mu.Lock()
	sessionID, version := c.sessionID, c.version
	c.mu.Unlock()
	if sessionID != "" {
		request.Header.Set(headerSession, sessionID)
	}
	if version != "" {
		request.Header.Set(headerVersion, version)
	}
	maps.Copy(request.Header, header)
	response, err := c.http.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // The rest is the URL, whose path or query may be a secret.
	}
	return response, sessionID, err
}

// renew greets the server again after it has forgotten a session, which a stdio client would never do.
func (c *connection) renew(ctx context.Context, expired string) {
	c.renewing.Lock()
	defer c.renewing.Unlock()
	c.mu.Lock()
	isCurrent, greeting := c.sessionID == expired, c.greeting
	c.mu.Unlock()
	if !isCurrent {
		return
	}
	drop := func([]byte, io.Reader) error { return nil }
	// An empty list takes the session's header out.
	fresh := http.Header{headerSession: nil}
	hello := &exchange{connection: c, method: methodInitialize, body: greeting, header: fresh, awaited: awaitedIDs(greeting), deliver: drop}
	hello.run(ctx)
	ready := fmt.Appendf(nil, `{"jsonrpc":"2.0","method":%q}`, methodInitialized)
	(&exchange{connection: c, method: methodInitialized, body: ready, deliver: drop}).run(ctx)
}

func (c *connection) endSession(ctx context.Context) {
	c.mu.Lock()
	hasSession := c.sessionID != ""
	c.mu.Unlock()
	if !hasSession {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, farewell)
	defer cancel()
	if response, _, err := c.request(ctx, http.MethodDelete, nil, nil); err == nil {
		response.Body.Close()
	}
}
