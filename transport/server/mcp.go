package server

import (
	"context"
	"runtime/debug"

	"github.com/pith/pith/graph"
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
	s.delegate(mcpPath, mcp.New(opts).Handler(), mcpBodyBytes)
}
