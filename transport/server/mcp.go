package server

import (
	"runtime/debug"

	"github.com/pith/pith/transport/mcp"
)

const (
	mcpPath      = "/mcp"
	mcpBodyBytes = 1 << 20
)

// mountMCP serves the tools for agents under the same guards and bounds as every other route.
func (s *service) mountMCP() {
	opts := mcp.Options{Sources: s.sources, Texts: s.texts, Limits: s.limits}
	if info, ok := debug.ReadBuildInfo(); ok {
		opts.Version = info.Main.Version
	}
	s.delegate(mcpPath, mcp.New(opts).Handler(), mcpBodyBytes)
}
