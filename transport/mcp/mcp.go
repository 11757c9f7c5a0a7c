// Package mcp gives agents the tools search, project and resolve over the Model
// Context Protocol, on stdio or streamable HTTP.
//
// docs/mcp.md describes the tools.
package mcp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/paging"
)

// Options says what a [Server] serves.
type Options struct {
	// Sources are all that the tools can read, by name. If there are several, a call names one.
	// The caller closes them.
	Sources map[string]*workspace.Workspace
	// Against, if not nil, is the older side of a candidate-diff whose call names none.
	Against *workspace.Workspace
	// Texts keeps the results, for resolve. If it is nil, they are kept in memory.
	Texts *workspace.Texts
	// Tokenizer counts budgets: o200k_base if empty.
	Tokenizer string
	Limits    schemas.Limits
	// Version is the release that the server tells clients.
	Version string
}

// Server holds the tools. It is safe for concurrent use.
type Server struct {
	opts     Options
	protocol *sdk.Server
	pages    paging.Store
}

// New returns a server, which reads no source until it is served or called.
func New(opts Options) *Server {
	if opts.Texts == nil {
		opts.Texts = workspace.NewTexts(nil)
	}
	s := &Server{opts: opts}
	s.protocol = sdk.NewServer(&sdk.Implementation{Name: "pith", Version: opts.Version}, &sdk.ServerOptions{
		Instructions: instructions + schemas.Legend(),
		// The tools never change, so a client need not hold a stream open for that news.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	s.addTools()
	return s
}

// Serve answers one client in lines of JSON until in ends or ctx does. It reads
// the sources in the background, so a slow one does not hold up the handshake.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	for _, source := range s.opts.Sources {
		source.Prefetch()
	}
	err := s.protocol.Run(ctx, newLines(in, out))
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

const maxRequestBytes = 1 << 20

// Handler returns a stateless handler of streamable HTTP. It checks no token,
// Host or Origin: put it behind a handler that does, as `pith serve` does.
func (s *Server) Handler() http.Handler {
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.protocol }, &sdk.StreamableHTTPOptions{
		Stateless:                    true,
		JSONResponse:                 true,
		MaxRequestBodyBytes:          maxRequestBytes,
		PropagateRequestCancellation: true,
		// The SDK's rule would refuse every request that comes through a reverse proxy on this host.
		DisableLocalhostProtection: true,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), turnKey{}, new(sync.Mutex))))
	})
}

// turnKey finds the lock under which the calls of one HTTP request take turns, so that a batch is one piece of work.
type turnKey struct{}

// unpanicked keeps a bug from ending the process: tools run on goroutines that net/http does not guard.
func unpanicked[T any](do func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = schemas.Errorf(schemas.CodeInternal, "the server failed: %.200v", cause)
		}
	}()
	return do()
}
