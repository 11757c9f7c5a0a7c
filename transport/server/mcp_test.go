package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith/transport/cache"
)

// mcpService has one worker, so a tool that needed a second would hang.
func mcpService(t *testing.T, dir, token string) http.Handler {
	var tools []string
	for i := range 12 {
		tools = append(tools, fmt.Sprintf(`{"name":"warehouse_inventory_tool_%d","description":"Counts the crates of one warehouse.","inputSchema":{}}`, i))
	}
	source := filepath.Join(dir, "tools.json")
	if err := os.WriteFile(source, []byte(`{"tools":[`+strings.Join(tools, ",")+`]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	shared, err := cache.Open(filepath.Join(dir, "cache"), cache.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { shared.Close() })
	handler, err := New(Options{Cache: shared, Sources: map[string][]string{"shop": {source}}, Token: token, Workers: 1, Timeout: 20 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func TestMCPIsBehindTheGuards(t *testing.T) {
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	open, closed := mcpService(t, t.TempDir(), ""), mcpService(t, t.TempDir(), "secret")
	for name, c := range map[string]struct {
		handler                           http.Handler
		method, host, origin, token, body string
		status                            int
	}{
		"loopback":     {handler: open, status: http.StatusOK},
		"token":        {handler: closed, token: "secret", host: "pith.example", status: http.StatusOK},
		"no token":     {handler: closed, status: http.StatusUnauthorized},
		"wrong token":  {handler: closed, token: "guess", status: http.StatusUnauthorized},
		"foreign host": {handler: open, host: "pith.example", status: http.StatusForbidden},
		"web page":     {handler: open, origin: "https://page.example", status: http.StatusForbidden},
		"stream":       {handler: open, method: http.MethodGet, status: http.StatusMethodNotAllowed},
		"batch":        {handler: open, body: " [" + list + "]", status: http.StatusOK},
		"malformed":    {handler: open, body: "{", status: http.StatusBadRequest},
		"oversized":    {handler: open, body: list + strings.Repeat(" ", mcpBodyBytes), status: http.StatusRequestEntityTooLarge},
	} {
		request := httptest.NewRequest(cmp.Or(c.method, http.MethodPost), mcpPath, strings.NewReader(cmp.Or(c.body, list)))
		request.Host = cmp.Or(c.host, "localhost")
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Authorization": {"Bearer " + c.token},
		}
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response := httptest.NewRecorder()
		c.handler.ServeHTTP(response, request)
		if response.Code != c.status || strings.Contains(response.Body.String(), `"name":"project"`) != (c.status == http.StatusOK) {
			t.Errorf("%s: %d %.200s", name, response.Code, response.Body)
		}
	}
}

func TestMCPResolvesAcrossServers(t *testing.T) {
	dir := t.TempDir()
	call := func(tool string, arguments map[string]string) *sdk.CallToolResult {
		server := httptest.NewServer(mcpService(t, dir, ""))
		defer server.Close()
		// With this handler the client asks to listen for changes, which must not take the worker.
		client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {}})
		session, err := client.Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: server.URL + mcpPath}, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer session.Close()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		if result.IsError {
			t.Fatal(result.Content[0])
		}
		return result
	}
	blocks := call("project", map[string]string{"profile": "agent-definition"}).Content
	entry := regexp.MustCompile(`(?m)^(\$[a-z]+) "?([\w:/. ]+)"?$`).FindStringSubmatch(blocks[0].(*sdk.TextContent).Text)
	if entry == nil {
		t.Fatalf("no plain entry in %v", blocks[0])
	}
	id := strings.TrimPrefix(blocks[1].(*sdk.TextContent).Text, "text_id=")
	if got := call("resolve", map[string]string{"handle": entry[1], "text_id": id}).Content[0].(*sdk.TextContent).Text; got != entry[2] {
		t.Errorf("%s resolved to %q", entry[0], got)
	}
}
