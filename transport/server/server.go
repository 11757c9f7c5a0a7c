// Package server is Pith's HTTP service. docs/http.md is its manual, and
// schemas/openapi.json describes its routes.
package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
)

// Options configures the service. Only Cache is required.
type Options struct {
	// Cache holds the stored views. The caller closes it.
	Cache *cache.Cache
	// Sources gives each name that requests may use the sources that it stands for, which are read under Load.
	Sources map[string][]string
	Load    load.Options
	// Token, if set, is the bearer token of every route but /healthz. Without
	// one, only requests whose Host is localhost or a loopback address are served.
	Token string
	// Limits bounds each view. ViewBytes is 16 MiB if zero.
	Limits schemas.Limits
	// Dictionaries shrink the frames of small views. A response uses the first that its client also has.
	Dictionaries []*schemas.Dictionary
	// Workers is how many requests are worked on at once: GOMAXPROCS if zero.
	Workers int
	// Timeout bounds the reading of a body, and again the writing of a response: a minute if zero.
	Timeout time.Duration
	// Logger gets failures of the server, and at the debug level every request. Nothing is logged if it is nil.
	Logger *slog.Logger
}

const defaultViewBytes = 16 << 20

type service struct {
	cache        *cache.Cache
	sources      map[string]*workspace.Workspace
	texts        *workspace.Texts
	tokenHash    *[sha256.Size]byte
	limits       schemas.Limits
	dictionaries []*schemas.Dictionary
	timeout      time.Duration
	log          *slog.Logger

	workers *workers
	memory  memory
	metrics metrics
	mux     *http.ServeMux
}

// New returns the service. It reads every source once, and refuses if one cannot be read.
// The caller's [http.Server] should bound the time and size of headers.
func New(opts Options) (http.Handler, error) {
	if opts.Cache == nil {
		return nil, schemas.Errorf(schemas.CodeCacheDown, "the server was given no cache")
	}
	if opts.Limits.ViewBytes <= 0 {
		opts.Limits.ViewBytes = defaultViewBytes
	}
	s := &service{
		cache:        opts.Cache,
		texts:        workspace.NewTexts(opts.Cache),
		limits:       opts.Limits.Effective(),
		dictionaries: opts.Dictionaries,
		timeout:      cmp.Or(max(opts.Timeout, 0), time.Minute),
		log:          cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		mux:          http.NewServeMux(),
	}
	s.memory.limit = max(64<<20, 16*int64(s.limits.ViewBytes))
	s.memory.strides = map[*exchange]time.Time{}
	s.workers = newWorkers(cmp.Or(max(opts.Workers, 0), runtime.GOMAXPROCS(0)), s.memory.limit)
	if opts.Token != "" {
		s.tokenHash = new(sha256.Sum256([]byte(opts.Token)))
	}
	if err := s.openSources(context.Background(), opts.Sources, opts.Load); err != nil {
		return nil, err
	}
	for _, route := range routes() {
		s.mount(route)
	}
	s.mountMCP()
	s.mount(route{path: "/"})
	return s, nil
}

type route struct {
	path    string
	methods map[string]operation
}

type operation struct {
	serve func(*exchange) error
	// parameters are all that the query may have.
	parameters string
}

const (
	bindingParameters = "profile root revision "
	healthPath        = "/healthz"
)

func routes() []route {
	const get, post = http.MethodGet, http.MethodPost
	type methods = map[string]operation
	return []route{
		{"/v1/encode", methods{post: {(*exchange).encode, bindingParameters + "digest minify legend"}}},
		{"/v1/decode", methods{post: {(*exchange).decode, bindingParameters + "digest"}}},
		{"/v1/verify", methods{post: {(*exchange).verify, bindingParameters + "digest"}}},
		{"/v1/views", methods{post: {(*exchange).store, bindingParameters + "digest"}}},
		{"/v1/views/{digest}", methods{get: {(*exchange).fetch, "legend"}, http.MethodDelete: {(*exchange).remove, ""}}},
		{"/v1/sources/{name}/view", methods{get: {
			(*exchange).project, "profile root goal budget tokenizer against direction depth max_nodes full_docs legend",
		}}},
		{"/v1/sources/{name}/search", methods{get: {(*exchange).search, "q limit"}}},
		{"/v1/resolve", methods{
			get:  {(*exchange).resolveNamed, "handle digest revision text"},
			post: {(*exchange).resolvePosted, "handle digest revision"},
		}},
		{"/v1/capabilities", methods{get: {(*exchange).capabilities, ""}}},
		{healthPath, methods{get: {(*exchange).health, ""}}},
		{"/metrics", methods{get: {(*exchange).report, ""}}},
		{"/openapi.json", methods{get: {(*exchange).openAPI, ""}}},
	}
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

func (s *service) mount(route route) {
	s.handle(route.path, func(x *exchange) error {
		if route.methods == nil {
			return schemas.Errorf(schemas.CodeUnknownRoute, "there is no route %.200q; /openapi.json lists them", x.request.URL.Path)
		}
		method := x.request.Method
		if method == http.MethodHead {
			method = http.MethodGet
		}
		op, ok := route.methods[method]
		if !ok {
			allowed := strings.Replace(strings.Join(slices.Sorted(maps.Keys(route.methods)), ", "), "GET", "GET, HEAD", 1)
			x.Header().Set("Allow", allowed)
			return schemas.Errorf(schemas.CodeWrongMethod, "%s takes %s", route.path, allowed)
		}
		if err := x.parseQuery(op.parameters); err != nil {
			return err
		}
		return op.serve(x)
	})
}

// handle puts serve behind the guards, and accounts for its requests.
func (s *service) handle(path string, serve func(*exchange) error) {
	counts := s.metrics.route(path)
	s.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		if forbidsStoring(r) {
			r = r.WithContext(cache.WithoutStoring(r.Context()))
		}
		x, start := &exchange{service: s, ResponseWriter: w, request: r}, time.Now()
		defer x.release()
		if r.ContentLength != 0 {
			// This also bounds net/http's draining of a body that is refused unread.
			_ = http.NewResponseController(w).SetReadDeadline(start.Add(s.timeout))
		}
		// Bodies echo users' text, which a browser must never take for a page.
		w.Header()["X-Content-Type-Options"] = []string{"nosniff"}
		err := x.guarded(path, serve)
		if err != nil {
			x.refuse(err)
		}
		took, level := time.Since(start), slog.LevelDebug
		counts.observe(x.status, took)
		if x.status >= http.StatusInternalServerError && schemas.CodeOf(err) != schemas.CodeBusy {
			level = slog.LevelError
		}
		if s.log.Enabled(r.Context(), level) {
			s.log.Log(r.Context(), level, "request", "method", r.Method, "path", r.URL.Path, "status", x.status, "took", took, "error", err)
		}
	})
}

func (x *exchange) guarded(path string, serve func(*exchange) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := x.checkOrigin(); err != nil {
		return err
	}
	if path != healthPath {
		if err := x.checkToken(); err != nil {
			return err
		}
	}
	return serve(x)
}
