package server

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"runtime/debug"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/mcp"
)

const (
	mcpPath      = "/mcp"
	mcpBodyBytes = 1 << 20
)

// mountMCP serves the tools for agents under the same guards and bounds as every other route.
func (s *service) mountMCP() {
	opts := mcp.Options{Sources: map[string]mcp.Loader{}, Cache: s.cache, Limits: s.limits}
	if info, ok := debug.ReadBuildInfo(); ok {
		opts.Version = info.Main.Version
	}
	for name, source := range s.sources {
		// Not source.current, which would wait for a worker while its request holds one.
		opts.Sources[name] = func(ctx context.Context) (*graph.Graph, error) {
			ctx, cancel := context.WithTimeout(ctx, maxLoadTime)
			defer cancel()
			return source.read(ctx)
		}
	}
	tools := mcp.New(opts).Handler()
	s.handle(mcpPath, func(x *exchange) error { return x.callTools(tools) })
}

func (x *exchange) callTools(tools http.Handler) error {
	if x.request.Method != http.MethodPost {
		x.Header().Set("Allow", http.MethodPost)
		return refusal(schemas.CodeWrongMethod, "%s takes POST", mcpPath)
	}
	body, err := x.readBody(mcpBodyBytes)
	if err != nil {
		return err
	}
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		// Its calls would all run at once on one worker.
		return refusal(schemas.CodeBadRequest, "%s takes one message a request, not a batch", mcpPath)
	}
	ctx, cancel := context.WithTimeout(x.request.Context(), x.timeout)
	defer cancel()
	request, response := x.request.WithContext(ctx), &heldResponse{header: http.Header{}}
	request.Body = io.NopCloser(bytes.NewReader(body))
	err = x.work(func() error {
		tools.ServeHTTP(response, request)
		if ctx.Err() != nil {
			return refusal(schemas.CodeBusy, "the source is still being read; try again")
		}
		return x.claim(response.Cap())
	})
	if err != nil {
		return err
	}
	maps.Copy(x.Header(), response.header)
	x.begin(cmp.Or(response.status, http.StatusOK))
	_, _ = x.Write(response.Bytes()) // a client that has gone can be told nothing
	return nil
}

// heldResponse is sent once the worker is free, so that a slow reader holds none.
type heldResponse struct {
	bytes.Buffer
	header http.Header
	status int
}

func (h *heldResponse) Header() http.Header    { return h.header }
func (h *heldResponse) WriteHeader(status int) { h.status = cmp.Or(h.status, status) }
