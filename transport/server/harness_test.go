package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
)

const (
	asJSON   = "application/json"
	asText   = "text/vnd.pith"
	asBinary = "application/vnd.pith"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// site is a service on a loopback port.
type site struct {
	*httptest.Server
	tb      testing.TB
	service *service
}

func openCache(tb testing.TB, location string) *cache.Cache {
	tb.Helper()
	c, err := cache.Open(location, cache.Options{})
	must(tb, err)
	tb.Cleanup(func() { _ = c.Close() })
	return c
}

func start(tb testing.TB, opts Options, adjust ...func(*service)) *site {
	tb.Helper()
	if opts.Cache == nil {
		opts.Cache = openCache(tb, tb.TempDir())
	}
	handler, err := New(opts)
	must(tb, err)
	s := &site{tb: tb, service: handler.(*service)}
	for _, change := range adjust {
		change(s.service)
	}
	s.Server = httptest.NewServer(handler)
	s.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = 128
	tb.Cleanup(s.Close)
	return s
}

type reply struct {
	tb     testing.TB
	status int
	header http.Header
	body   []byte
}

// try sends a request such as "GET /healthz". Headers come as name and value in turn.
func (s *site) try(line string, body io.Reader, headers ...string) (reply, error) {
	method, target, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.URL+target, body)
	if err != nil {
		return reply{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := s.Client().Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return reply{s.tb, response.StatusCode, response.Header, data}, err
}

// do is try for a request that must be answered, and as the OpenAPI document says.
func (s *site) do(line string, body []byte, headers ...string) reply {
	s.tb.Helper()
	r, err := s.try(line, bytes.NewReader(body), headers...)
	must(s.tb, err)
	checkDocumented(s, line, r)
	return r
}

func (r reply) ok(status int) reply {
	r.tb.Helper()
	if r.status != status {
		r.tb.Fatalf("got %d %.300q, want %d", r.status, r.body, status)
	}
	return r
}

func (r reply) is(want []byte) reply {
	r.tb.Helper()
	if !bytes.Equal(r.ok(http.StatusOK).body, want) {
		r.tb.Fatalf("got %.300q, want %.300q", r.body, want)
	}
	return r
}

func (r reply) problem() (p problem) {
	if r.header.Get("Content-Type") == media.Problem {
		_ = json.Unmarshal(r.body, &p)
	}
	return p
}

func (r reply) refused(status int, code schemas.Code) problem {
	r.tb.Helper()
	p := r.problem()
	if r.status != status || p.Status != status || p.Code != code {
		r.tb.Errorf("got %d %.300q, want %d %s", r.status, r.body, status, code)
	}
	return p
}

// store returns the view's path.
func (s *site) store(view []byte) string {
	s.tb.Helper()
	return s.do("POST /v1/views", view, "Content-Type", asJSON).ok(http.StatusCreated).header.Get("Location")
}

// records differ from one seed to the next in their first member alone.
func records(seed, count int) []byte {
	view := fmt.Appendf(nil, `{"seed": %d, "rows": [`, seed)
	for i := range count {
		view = fmt.Appendf(view, `{"id":%d,"url":"https://example.com/shop/stock/items","n":%d},`, i, uint32(i)*2654435761)
	}
	return append(view, "null]}\n"...)
}

func encoded(tb testing.TB, view []byte, opts codec.Options) []byte {
	tb.Helper()
	// The tests' requests name no version, unless they say so.
	opts.MaxVersion = cmp.Or(opts.MaxVersion, schemas.FirstVersion)
	projection, err := codec.Encode(view, opts)
	must(tb, err)
	return projection
}

func digestOf(view []byte) string { return schemas.Sum(schemas.Binding{}, view).String() }
