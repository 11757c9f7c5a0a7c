package proxy

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
)

// remoteClient is the stdio side of a proxy to a handler.
type remoteClient struct {
	in     *io.PipeWriter
	out    *io.PipeReader
	lines  *bufio.Reader
	ended  chan struct{}
	logged []string
}

func connect(t *testing.T, handler http.Handler, opts Options) *remoteClient {
	server := httptest.NewServer(handler)
	in, toProxy := io.Pipe()
	fromProxy, out := io.Pipe()
	c := &remoteClient{in: toProxy, out: fromProxy, lines: bufio.NewReader(fromProxy), ended: make(chan struct{})}
	remote := Remote{URL: server.URL + "/?key=secret", Header: http.Header{"X-Key": {"secret"}}, Log: func(message string) { c.logged = append(c.logged, message) }}
	go func() {
		defer close(c.ended)
		if _, err := RunRemote(t.Context(), remote, in, out, opts); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() {
		<-c.ended
		server.Close()
	})
	return c
}

func (c *remoteClient) send(line string) { _, _ = io.WriteString(c.in, line+"\n") }

func (c *remoteClient) ask(line string) string {
	c.send(line)
	return c.next()
}

func (c *remoteClient) next() string {
	line, _ := c.lines.ReadString('\n')
	return strings.TrimSpace(line)
}

func TestTheOfficialSDKOnBothSides(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "s"}, nil)
	schema := []byte(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"},"n":{"type":"integer","x-mcp-header":"N"}}}`)
	server.AddTool(&mcp.Tool{Name: "rows", InputSchema: jsonText(schema)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: records(40)}}}, nil
	})
	for _, opts := range []mcp.StreamableHTTPOptions{{}, {Stateless: true}, {JSONResponse: true}} {
		c := connect(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &opts), Options{})
		session, err := mcp.NewClient(&mcp.Implementation{Name: "c"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: c.out, Writer: c.in}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if tools, err := session.ListTools(t.Context(), nil); err != nil || len(tools.Tools) != 2 {
			t.Fatalf("%+v: %v, %v", opts, tools, err)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "rows", Arguments: map[string]any{"region": "süd\r\nX: 1", "n": 7}})
		if err != nil || result.Content[0].(*mcp.TextContent).Text != projected(records(40)) {
			t.Errorf("%+v: %v, %v", opts, result, err)
		}
		session.Close()
	}
}

type jsonText []byte

func (j jsonText) MarshalJSON() ([]byte, error) { return j, nil }

func TestRemoteMessagesKeepTheirBytes(t *testing.T) {
	const request = `{"id":18446744073709551617, "x":1e400,"method":"ping"}`
	c := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		if r.Header.Get("Last-Event-ID") == "7" {
			fmt.Fprint(w, "data:{\"id\":18446744073709551617,\ndata:\"result\":{\"n\":1.50},\"y\":0}\n\n")
			return
		}
		if body, _ := io.ReadAll(r.Body); string(body) != request+"\n" || r.Header.Get("X-Key") != "secret" {
			t.Errorf("the server got %s with %v", body, r.Header)
		}
		fmt.Fprint(w, ": hello\r\n\r\nevent: ping\r\ndata: {}\r\n\r\nid: 7\nretry: 1\ndata: {\"method\":\"note\"}\n\nid: 8\ndata: {\"cut")
	}), Options{})
	if got := c.ask(request) + c.next(); got != `{"method":"note"}{"id":18446744073709551617, "result":{"n":1.50},"y":0}` {
		t.Errorf("got %s", got)
	}
}

func TestALongRemoteMessageIsStreamed(t *testing.T) {
	long := reply("1", content("", said(indented(records(2000)))))
	c := connect(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\n\n", long)
	}), Options{Limits: schemas.Limits{ViewBytes: 1000}})
	if got := c.ask(call("1", "{}")); got != long {
		t.Errorf("got %d bytes for %d", len(got), len(long))
	}
}

func TestFailuresAreAnsweredAndTellNoSecret(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the headers left their origin") }))
	defer elsewhere.Close()
	c := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch splice.Object(body).Text("method") {
		case "denied":
			http.Error(w, "bad key: secret", http.StatusUnauthorized)
		case "moved":
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case "own":
			http.Error(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32022,"message":"old"}}`, http.StatusBadRequest)
		case "page":
			fmt.Fprint(w, "<html>")
		default:
			panic(http.ErrAbortHandler)
		}
	}), Options{})
	for method, want := range map[string]string{
		"denied": "[unauthorized]", "moved": "307", "own": `"code":-32022`, "page": "[bad-response]", "drop": "[unreachable]",
	} {
		got := c.ask(`{"id":"a","method":"` + method + `"}`)
		if !strings.Contains(got, `"id":"a","error"`) || !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%s got %s", method, got)
		}
	}
	c.send(`{"method":"drop"}`)
	c.in.Close()
	if <-c.ended; len(c.logged) != 1 || strings.Contains(c.logged[0], "secret") {
		t.Errorf("logged %q", c.logged)
	}
}

func TestAnExpiredSessionIsRenewedAndTheLastOneEnded(t *testing.T) {
	var mu sync.Mutex
	var seen []string
	sessions := 0
	c := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		message, session := splice.Object(body), r.Header.Get(headerSession)
		seen = append(seen, strings.Join(strings.Fields(r.Method+" "+message.Text("method")+" "+session), " "))
		switch {
		case message.Text("method") == methodInitialize:
			sessions++
			w.Header().Set(headerSession, fmt.Sprint("s", sessions))
			fmt.Fprint(w, reply("0", `{"protocolVersion":"2025-06-18"}`))
		case session == "s1" || r.Header.Get(headerVersion) != "2025-06-18":
			w.WriteHeader(http.StatusNotFound)
		case message.Has("id"):
			fmt.Fprint(w, reply("1", "{}"))
		}
	}), Options{})
	c.ask(`{"id":0,"method":"initialize"}`)
	got := c.ask(`{"id":1,"method":"ping"}`)
	c.in.Close()
	<-c.ended
	mu.Lock()
	defer mu.Unlock()
	want := []string{"POST initialize", "POST ping s1", "POST initialize", "POST notifications/initialized s2", "POST ping s2", "DELETE s2"}
	if got != reply("1", "{}") || !slices.Equal(seen, want) {
		t.Errorf("got %s after %q", got, seen)
	}
}

func TestAMalformedHeaderIsNotQuoted(t *testing.T) {
	if header, err := ParseHeaders([]string{"", "x-key:  a:b \r"}); err != nil || header.Get("X-Key") != "a:b" {
		t.Errorf("got %v, %v", header, err)
	}
	for _, line := range []string{"secret", "Bearer secret:x", "A: secret\nB: c"} {
		if _, err := ParseHeaders([]string{line}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", line, err)
		}
	}
}

func FuzzEvents(f *testing.F) {
	f.Add("id: 1\r\ndata: {\"a\":\r\ndata: 1}\r\n\r\n:\n\nretry: 5\nd\ndata")
	f.Fuzz(func(t *testing.T, stream string) {
		x := &exchange{connection: &connection{relay: &relay{lineLimit: 1 << 20}}, deliver: func(line []byte, _ io.Reader) error {
			if len(messagesOf(line)) == 0 || strings.Index(string(line), "\n") != len(line)-1 {
				t.Fatalf("delivered %q", line)
			}
			return nil
		}}
		x.readStream(strings.NewReader(stream), func() bool { return true })
	})
}

func TestLongMessagesLeaveNoCallUnanswered(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	c := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); len(body) > len(long) {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"method\":\"note\",\"params\":%q}\n\ndata: %s\n\n", long, reply("1", "{}"))
	}), Options{Limits: schemas.Limits{ViewBytes: 4096}})
	if note := c.ask(`{"id":1,"method":"ping"}`); !strings.Contains(note, long) || c.next() != reply("1", "{}") {
		t.Errorf("no response after a long notification")
	}
	for _, request := range []string{`{"id":7,"method":"ping","params":%q}`, `{"method":"ping","params":%q,"jsonrpc":"2.0","id":7}`} {
		go c.send(fmt.Sprintf(request, long))
		if got := c.next(); !strings.Contains(got, `"id":7,"error"`) || !strings.Contains(got, "413") {
			t.Errorf("%s: got %s", request, got)
		}
	}
}
