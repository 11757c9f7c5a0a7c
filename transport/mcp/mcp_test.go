package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
)

// shop has as many functions as size says when it is loaded.
func shop(size *atomic.Int32) workspace.Loader {
	return func(context.Context) (*graph.Graph, error) {
		var nodes []graph.Node
		for i := range size.Load() {
			nodes = append(nodes, graph.Node{
				ID: fmt.Sprintf("example.com/shop/stock.Take%d", i), Kind: "function", Name: fmt.Sprintf("Take%d", i), Exported: true,
				Signature: fmt.Sprintf("func Take%d(n [%d]int)", i, i*7919), Doc: fmt.Sprintf("Removes %d items of lot %d.", i*31, i*104729),
			})
		}
		return graph.New([]graph.Origin{{Producer: "test/1"}}, nodes)
	}
}

func sized(n int32) *atomic.Int32 {
	size := &atomic.Int32{}
	size.Store(n)
	return size
}

func only(load workspace.Loader) Options {
	return Options{Sources: map[string]*workspace.Workspace{"main": workspace.New(load)}}
}

type client struct {
	*sdk.ClientSession
	t *testing.T
}

func connect(t *testing.T, transport sdk.Transport) client {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return client{session, t}
}

func overPipes(t *testing.T, opts Options) client {
	server := New(opts)
	in, requests := io.Pipe()
	results, out := io.Pipe()
	go func() { out.CloseWithError(server.Serve(context.Background(), in, out)) }()
	return connect(t, &sdk.IOTransport{Reader: results, Writer: requests})
}

func overHTTP(t *testing.T, opts Options) client {
	server := httptest.NewServer(New(opts).Handler())
	t.Cleanup(server.Close)
	return connect(t, &sdk.StreamableClientTransport{Endpoint: server.URL})
}

func (c client) call(tool, format string, args ...any) (blocks []string, isError bool) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))})
	if err != nil {
		c.t.Fatal(err)
	}
	for _, block := range result.Content {
		blocks = append(blocks, block.(*sdk.TextContent).Text)
	}
	return blocks, result.IsError
}

func (c client) ok(tool, format string, args ...any) []string {
	c.t.Helper()
	blocks, isError := c.call(tool, format, args...)
	if isError {
		c.t.Fatalf("%s %s: %s", tool, format, blocks)
	}
	return blocks
}

// refused returns the groups of pattern, which the refusal must match.
func (c client) refused(pattern, tool, format string, args ...any) []string {
	c.t.Helper()
	blocks, isError := c.call(tool, format, args...)
	found := regexp.MustCompile(pattern).FindStringSubmatch(blocks[0])
	if !isError || found == nil {
		c.t.Fatalf("%s %s gave %.400s, want %s", tool, format, blocks, pattern)
	}
	return found
}

type shown struct {
	view, revision, id string
	tokens             int
}

func (c client) project(format string, args ...any) shown {
	c.t.Helper()
	blocks := c.ok("project", format, args...)
	view, header, err := replay.Decode([]byte(blocks[0]), replay.Options{})
	if err != nil {
		c.t.Fatal(err)
	}
	counter, _ := tokens.Load(tokens.Default)
	return shown{string(view), header.Revision, strings.TrimPrefix(blocks[1], "text_id="), counter.Count([]byte(strings.Join(blocks, "\n")))}
}

func TestToolsOnBothTransports(t *testing.T) {
	for _, open := range []func(*testing.T, Options) client{overPipes, overHTTP} {
		c := open(t, only(shop(sized(20))))
		if !strings.HasSuffix(c.InitializeResult().Instructions, schemas.Legend()) {
			t.Error("the instructions lack the legend")
		}
		result := c.project(`{"profile":"api-surface"}`)
		want := "revision=" + result.revision + " shown=1 matches=20\nexample.com/shop/stock.Take0\tfunction\t\tfunc Take0(n [0]int)"
		if got := c.ok("search", `{"query":"Take0","limit":1}`)[0]; got != want {
			t.Errorf("search gave %q", got)
		}
		got := c.ok("resolve", `{"handle":"$a/x","text_id":%q,"revision":%q}`, result.id, result.revision)[0]
		if !strings.HasPrefix(got, "example.com/shop/stock") || !strings.HasSuffix(got, "/x") {
			t.Errorf("resolve gave %q", got)
		}
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	c := overPipes(t, only(shop(sized(20))))
	id := c.project(`{"profile":"api-surface"}`).id
	for _, r := range [][3]string{
		{`resolve.*text_id.*\[handle-as-id\]`, "project", `{"roots":["$a.Take1"]}`},
		{`resolve.*\[handle-as-id\]`, "search", `{"query":"$a"}`},
		{`give the text_id.*\[unknown-text\]`, "resolve", `{"handle":"$a"}`},
		{`project again.*\[unknown-text\]`, "resolve", `{"handle":"$a","text_id":"00"}`},
		{`\[unknown-handle\]`, "resolve", `{"handle":"$zz","text_id":"` + id + `"}`},
		{`\[bad-handle\]`, "resolve", `{"handle":"a","text_id":"` + id + `"}`},
		{`\[view-too-large\]`, "resolve", `{"handle":"` + strings.Repeat("$a", 9000) + `","text_id":"` + id + `"}`},
		{`"path"; this tool takes limit, query, revision \[bad-query\]`, "search", `{"query":"x","path":"."}`},
		{`roots must be of type array of strings`, "project", `{"roots":"Take1"}`},
		{`needs a query`, "search", `{}`},
		{`negative`, "project", `{"budget":-1}`},
		{`leave source out \[unknown-source\]`, "project", `{"source":"../other"}`},
		{`set against to a commit.*or to one of.*\[bad-query\]`, "project", `{"profile":"candidate-diff"}`},
		{`\[unknown-revision\]`, "project", `{"against":"../other"}`},
	} {
		c.refused(r[0], r[1], "%s", r[2])
	}
}

func TestBudgets(t *testing.T) {
	c := overPipes(t, only(shop(sized(1200))))
	for arguments, most := range map[string]int{
		`{"profile":"api-surface"}`: defaultBudget, `{"profile":"api-surface","budget":999999}`: maxBudget, `{"goal":"items","budget":600}`: 600,
	} {
		if got := c.project("%s", arguments).tokens; got > most || got < most*8/10 {
			t.Errorf("%s took %d tokens", arguments, got)
		}
	}
}

func TestWhatNoBudgetHoldsComesInPages(t *testing.T) {
	c := overPipes(t, only(shop(sized(300))))
	counter, _ := tokens.Load(tokens.Default)
	ids, pages := map[string]bool{}, 0
	var resolved []string
	for blocks := c.ok("project", `{"budget":2000}`); ; pages++ {
		view, _, err := replay.Decode([]byte(blocks[0]), replay.Options{})
		if cost := counter.Count([]byte(strings.Join(blocks, "\n"))); err != nil || cost > 2000 {
			t.Fatalf("a page of %d tokens: %v", cost, err)
		}
		for _, id := range regexp.MustCompile(`stock\.Take\d+`).FindAllString(string(view), -1) {
			ids[id] = true
		}
		if entry := regexp.MustCompile(`(?m)^\$a (\S+)$`).FindStringSubmatch(blocks[0]); entry != nil {
			resolved = append(resolved, entry[1], c.ok("resolve", `{"handle":"$a","text_id":%q}`, strings.TrimPrefix(blocks[1], "text_id="))[0])
		}
		_, cursor, hasMore := strings.Cut(blocks[len(blocks)-1], "cursor=")
		if !hasMore {
			break
		}
		blocks = c.ok("pith_more", `{"cursor":%q}`, cursor)
	}
	if len(ids) != 300 || pages < 2 || len(resolved) == 0 || resolved[0] != resolved[1] {
		t.Errorf("%d nodes on %d pages; resolved %q", len(ids), pages+1, resolved)
	}
	c.refused(`repeat the call.*unknown-cursor`, "pith_more", `{"cursor":"1-2"}`)
}

func TestEditsAreFollowed(t *testing.T) {
	size := sized(20)
	c := overPipes(t, only(shop(size)))
	first := c.project(`{"profile":"api-surface"}`)
	size.Add(1)
	now := c.project(`{"roots":["Take20"]}`)
	for tool, arguments := range map[string]string{"project": `"goal":"items"`, "search": `"query":"items"`, "resolve": `"handle":"$a","text_id":"` + first.id + `"`} {
		c.refused(now.revision+`.*project again.*\[stale-revision\]`, tool, `{%s,"revision":%q}`, arguments, first.revision)
	}
	c.refused(`\[stale-revision\]`, "resolve", `{"handle":"$a","text_id":%q,"revision":%q}`, first.id, now.revision)
	c.ok("resolve", `{"handle":"$a","text_id":%q}`, first.id)

	diff := c.project(`{"against":%q}`, first.revision)
	if diff.revision != first.revision+".."+now.revision || !strings.Contains(diff.view, `"added":[{"id":"example.com/shop/stock.Take20"`) {
		t.Errorf("the diff is %s", diff.view)
	}
	for range 8 {
		size.Add(1)
		c.ok("search", `{"query":"items"}`)
	}
	c.project(`{"against":%q}`, first.revision)
	c.refused(`\[unknown-revision\]`, "project", `{"against":%q}`, now.revision)
}

func TestNamedSourcesAndBaseline(t *testing.T) {
	of := func(size int32) *workspace.Workspace { return workspace.New(shop(sized(size))) }
	c := overHTTP(t, Options{Sources: map[string]*workspace.Workspace{"old": of(2), "new": of(3)}, Against: of(4)})
	c.refused(`one of \["new" "old"\]`, "search", `{"query":"items"}`)
	if view := c.project(`{"source":"new","against":"old"}`).view; !strings.Contains(view, `"added":[{"id":"example.com/shop/stock.Take2"`) {
		t.Error(view)
	}
	if view := c.project(`{"source":"new","profile":"candidate-diff"}`).view; !strings.Contains(view, `"removed":[{"id":"example.com/shop/stock.Take3"`) {
		t.Error(view)
	}
}

func TestSlowOrBrokenLoadDoesNotStopTheServer(t *testing.T) {
	release, broken := make(chan struct{}), atomic.Bool{}
	broken.Store(true)
	c := overPipes(t, only(func(ctx context.Context) (*graph.Graph, error) {
		if <-release; broken.Load() {
			panic("half written")
		}
		return shop(sized(2))(ctx)
	}))
	if tools, err := c.ListTools(t.Context(), nil); err != nil || len(tools.Tools) != 4 {
		t.Fatal(tools, err)
	}
	close(release)
	c.refused("half written", "search", `{"query":"items"}`)
	broken.Store(false)
	c.ok("search", `{"query":"items"}`)
}

func TestPipedRequestsAreAnsweredDespiteBadLines(t *testing.T) {
	requests := "not JSON\n\r\n[]\n" + strings.Repeat("x", 3*maxRequestBytes) + "\n" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":{"query":"Take1"}}}
`
	var out strings.Builder
	if err := New(only(shop(sized(2000)))).Serve(t.Context(), strings.NewReader(requests), &out); err != nil || !strings.Contains(out.String(), "stock.Take1") {
		t.Errorf("%v: %s", err, &out)
	}
	if got := fmt.Sprint(regexp.MustCompile(`-32\d+`).FindAllString(out.String(), -1)); got != "[-32700 -32600 -32600]" {
		t.Errorf("the bad lines gave %s", got)
	}
}

func TestServersThatShareACacheResolveEachOthersHandles(t *testing.T) {
	shared, err := cache.Open(t.TempDir(), cache.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer shared.Close()
	opts := only(shop(sized(20)))
	apart := overHTTP(t, opts)
	opts.Texts = workspace.NewTexts(shared)
	one := overHTTP(t, opts)
	opts.Texts = workspace.NewTexts(shared)
	other := overHTTP(t, opts)
	arguments := fmt.Sprintf(`{"handle":"$a","text_id":%q}`, one.project(`{"profile":"api-surface"}`).id)
	if got, want := other.ok("resolve", "%s", arguments)[0], one.ok("resolve", "%s", arguments)[0]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	apart.refused(`\[unknown-text\]`, "resolve", "%s", arguments)
	other.refused(`\[unknown-text\]`, "resolve", `{"handle":"$a","text_id":"../x"}`)
}

const oldHandshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func TestABatchIsAnsweredAsOne(t *testing.T) {
	requests := oldHandshake + `[{"jsonrpc":"2.0","id":1,"method":"ping"},7,` +
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":{"query":"Removes","limit":2.0}}}]`
	var out strings.Builder
	if err := New(only(shop(sized(5)))).Serve(t.Context(), strings.NewReader(requests), &out); err != nil {
		t.Fatal(err)
	}
	var answers []json.RawMessage
	err := json.Unmarshal([]byte(regexp.MustCompile(`(?m)^\[.*`).FindString(out.String())), &answers)
	if err != nil || len(answers) != 3 || !strings.Contains(out.String(), "shown=2 ") || strings.Contains(out.String(), "null") {
		t.Errorf("%v: %s", err, &out)
	}
}

func TestACancelledCallGetsNoAnswer(t *testing.T) {
	requests := oldHandshake + `{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"search","arguments":{"query":"x"}}}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"a"}}
{"jsonrpc":"2.0","id":"b","method":"ping"}`
	stuck := func(context.Context) (*graph.Graph, error) {
		<-t.Context().Done()
		return nil, t.Context().Err()
	}
	var out strings.Builder
	err := New(only(stuck)).Serve(t.Context(), strings.NewReader(requests), &out)
	if err != nil || strings.Contains(out.String(), `"id":"a"`) || !strings.Contains(out.String(), `"id":"b"`) {
		t.Errorf("%v: %s", err, &out)
	}
}
