package server

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
)

func eventually(tb testing.TB, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("the condition never came to hold")
		}
	}
}

// raw sends the start of a request on a connection of its own.
func (s *site) raw(format string, args ...any) net.Conn {
	s.tb.Helper()
	conn, err := net.Dial("tcp", s.Listener.Addr().String())
	must(s.tb, err)
	s.tb.Cleanup(func() { _ = conn.Close() })
	must(s.tb, conn.SetDeadline(time.Now().Add(20*time.Second)))
	_, err = fmt.Fprintf(conn, format, args...)
	must(s.tb, err)
	return conn
}

func readReply(tb testing.TB, conn net.Conn) (reply, error) {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return reply{tb, response.StatusCode, response.Header, body}, err
}

const postHead = "POST /v1/encode HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"

func everyRoute(do func(line string)) {
	for _, route := range routes() {
		for method := range route.methods {
			do(method + " " + strings.NewReplacer("{", "", "}", "").Replace(route.path))
		}
	}
	do("POST /mcp")
	do("GET /elsewhere")
}

func TestWebPagesAreKeptOut(t *testing.T) {
	s := start(t, Options{})
	everyRoute(func(line string) {
		for _, header := range [][]string{
			{"Host", "pith.example"}, {"Host", "localhost.pith.example:80"}, {"Host", "127.0.0.1.pith.example"},
			{"Origin", "https://pith.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
			{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
		} {
			s.do(line, nil, header...).refused(403, schemas.CodeForeignOrigin)
		}
	})
	for _, header := range [][]string{{"Host", "LOCALHOST:1"}, {"Host", "[::1]:1"}, {"Origin", s.URL}, {"Sec-Fetch-Site", "none"}} {
		s.do("GET /v1/capabilities", nil, header...).ok(200)
	}
}

func TestTokenGuardsAllButHealth(t *testing.T) {
	s := start(t, Options{Token: "secret"})
	everyRoute(func(line string) {
		for _, wrong := range []string{"", "Bearer", "Bearer secre", "Bearer secrets", "Basic secret"} {
			if r := s.do(line, nil, "Authorization", wrong); line == "GET /healthz" {
				r.ok(200)
			} else {
				r.refused(401, schemas.CodeUnauthorized)
			}
		}
	})
	s.do("GET /metrics", nil, "Authorization", "bearer secret", "Host", "pith.example").ok(200)
	s.do("GET /metrics", nil, "Authorization", "Bearer secret", "Origin", "https://pith.example").refused(403, schemas.CodeForeignOrigin)
}

func TestViewLimit(t *testing.T) {
	c := openCache(t, t.TempDir())
	s, roomy := start(t, Options{Cache: c, Limits: schemas.Limits{ViewBytes: 1000}}), start(t, Options{Cache: c})
	for size, status := range map[int]int{999: 201, 1000: 201, 1001: 413, 100_000: 413} {
		view := fmt.Appendf(nil, "%q", strings.Repeat("a", size-2))
		s.do("POST /v1/views", view, "Content-Type", asJSON).ok(status)
		s.do("POST /v1/views", view).ok(status)
		s.do("POST /v1/views", encoded(t, view, codec.Options{Encoding: schemas.Binary})).ok(status)
		chunked, err := s.try("POST /v1/views", io.MultiReader(bytes.NewReader(view)), "Content-Type", asJSON)
		must(t, err)
		chunked.ok(status)
		if status == 413 {
			s.do("GET "+roomy.store(view), nil).refused(413, schemas.CodeViewTooLarge)
		}
	}
}

func TestBusyWorkersAreA503(t *testing.T) {
	s, view := start(t, Options{Workers: 1}, func(s *service) { s.workers.wait = 100 * time.Millisecond }), records(1, 1)
	path := s.store(view)
	must(t, s.service.workers.take(t.Context()))
	s.do("POST /v1/encode", view).refused(503, schemas.CodeBusy)
	s.do("GET "+path, nil).is(view)
	s.service.workers.giveBack()
	s.do("POST /v1/encode", view).ok(200)
}

func TestStalledSendersGiveWay(t *testing.T) {
	s := start(t, Options{Workers: 1}, func(s *service) { s.memory.limit = 1 << 20 })
	stalled := s.raw(postHead, 4<<20, strings.Repeat(" ", 600<<10))
	eventually(t, func() bool { return s.service.memory.held.Load() == 1<<20 })
	s.do("POST /v1/encode", records(1, 1)).ok(200)
	s.do("POST /v1/encode", records(1, 1000)).ok(200)
	r, err := readReply(t, stalled)
	must(t, err)
	r.refused(408, schemas.CodeSlowRequest)
	eventually(t, func() bool { return s.service.memory.held.Load() == 0 })

	s.service.memory.held.Store(1 << 20)
	s.do("POST /v1/encode", records(1, 1000)).refused(503, schemas.CodeBusy)
}

func TestWorkIsAdmittedByTheSizeThatAProjectionDeclares(t *testing.T) {
	s := start(t, Options{}, func(s *service) { s.workers.wait = 50 * time.Millisecond })
	must(t, s.service.workers.memory.Acquire(t.Context(), s.service.workers.memoryLimit-1<<20))
	large := fmt.Appendf(nil, "[%s0]", strings.Repeat("0,", 200_000))
	for _, encoding := range []schemas.Encoding{schemas.Text, schemas.Binary} {
		s.do("POST /v1/verify", encoded(t, records(1, 1), codec.Options{Encoding: encoding})).ok(200)
		s.do("POST /v1/verify", encoded(t, large, codec.Options{Encoding: encoding})).refused(503, schemas.CodeBusy)
	}
}

func TestSlowClientsAreCutOff(t *testing.T) {
	c := openCache(t, t.TempDir())
	path := start(t, Options{Cache: c}).store(fmt.Appendf(nil, "%q", strings.Repeat("a", 15<<20)))
	s := start(t, Options{Cache: c, Timeout: 200 * time.Millisecond})
	r, err := readReply(t, s.raw(postHead, 10, "["))
	must(t, err)
	r.refused(408, schemas.CodeSlowRequest)

	deaf := s.raw("GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", path)
	eventually(t, func() bool {
		return strings.Contains(string(s.do("GET /metrics", nil).body), `{digest}",status="200"} 1`)
	})
	if _, err := readReply(t, deaf); err == nil {
		t.Error("a client that did not read got its whole response")
	}
}

func TestAPanicIsLoggedAndCostsNoWorker(t *testing.T) {
	var log bytes.Buffer
	s := start(t, Options{Workers: 1, Logger: slog.New(slog.NewTextHandler(&log, nil))}, func(s *service) {
		s.handle("/bug", func(x *exchange) error { return x.work(0, func() error { panic("private") }) })
	})
	p := s.do("GET /bug", nil).refused(500, schemas.CodeInternal)
	s.do("POST /v1/encode", []byte("1")).ok(200)
	if s.Close(); strings.Contains(p.Detail, "private") || !strings.Contains(log.String(), "private") {
		t.Errorf("told %q, logged %q", p.Detail, &log)
	}
}

func TestMetricsCount(t *testing.T) {
	s := start(t, Options{})
	path := s.store(records(1, 1))
	s.do("GET "+path, nil)
	s.do("GET "+path, nil)
	s.do("GET /v1/views/"+digestOf(nil), nil)
	page := string(s.do("GET /metrics", nil).ok(200).body)
	for _, line := range []string{
		`pith_http_requests_total{route="/v1/views/{digest}",status="200"} 2`,
		`pith_http_requests_total{route="/v1/views/{digest}",status="404"} 1`,
		`pith_http_request_duration_seconds_bucket{route="/v1/views",le="+Inf"} 1`,
		"# TYPE pith_cache_hits_total counter\npith_cache_hits_total 2", "pith_cache_misses_total 1", "pith_workers_busy 0",
	} {
		if !strings.Contains(page, "\n"+line+"\n") {
			t.Errorf("no %s in\n%s", line, page)
		}
	}
}
