package middleware

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"net/textproto"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith/replay"
	"github.com/pith/pith/transport/internal/media"
)

const (
	jsonType = "application/json; charset=utf-8"
	binary   = string(media.Binary)
	newest   = "application/vnd.pith; version=2"
	either   = binary + ", */*"
)

// document counts, which a frame does better than gzip by more than its headers take.
var document = func() (text string) {
	for i := range 220 {
		text += strconv.Itoa(7919*i) + ","
	}
	return "[\n  " + text + `{"id": 12345678901234567890, "name": "caf\u00e9"},` + "\n  1.50\n]\n"
}()

// answer writes a body as JSON, with more headers as names and values.
func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", jsonType)
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func content(tag string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", jsonType)
		w.Header().Set("Etag", tag)
		http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader(document))
	}
}

func serve(t *testing.T, h http.Handler) string {
	server := httptest.NewUnstartedServer(h)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

// seen is all that a caller can see of a response.
type seen struct {
	Early           []int
	Status          int
	Header, Trailer http.Header
	Length          int64
	Body, Failure   string
}

func call(t *testing.T, via http.RoundTripper, method, url string, header ...string) (s seen) {
	t.Helper()
	trace := &httptrace.ClientTrace{Got1xxResponse: func(status int, _ textproto.MIMEHeader) error {
		s.Early = append(s.Early, status)
		return nil
	}}
	req, _ := http.NewRequestWithContext(httptrace.WithClientTrace(context.Background(), trace), method, url, nil)
	for pair := range slices.Chunk(header, 2) {
		req.Header.Add(pair[0], pair[1])
	}
	before := req.Header.Clone()
	resp, err := cmp.Or(via, http.DefaultTransport).RoundTrip(req)
	if err != nil {
		s.Failure = err.Error()
		return s
	}
	defer resp.Body.Close()
	if resp.Request != req || !reflect.DeepEqual(req.Header, before) {
		t.Errorf("the caller's request was changed or replaced: %v", req.Header)
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		s.Failure = err.Error()
	}
	resp.Header.Del("Date")
	return seen{s.Early, resp.StatusCode, resp.Header, resp.Trailer, resp.ContentLength, string(body), s.Failure}
}

// wantSameButVary compares a response with that of the bare handler.
func wantSameButVary(t *testing.T, got, bare seen) {
	t.Helper()
	if bare.Header != nil {
		bare.Header.Add("Vary", "Accept")
	}
	if !reflect.DeepEqual(got, bare) {
		t.Errorf("got  %+v\nwant %+v", got, bare)
	}
}

type scene struct {
	handler http.HandlerFunc
	method  string
	header  []string
}

func then(first http.HandlerFunc, next func(http.ResponseWriter)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { first(w, r); next(w) }
}

var whole = answer(200, document)

var untouched = map[string]scene{
	"nothing written": {handler: func(http.ResponseWriter, *http.Request) {}},
	"sniffed":         {handler: func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, document) }},
	"not JSON":        {handler: answer(200, document, "Content-Type", "text/html")},
	"invalid":         {handler: answer(200, document+"}")},
	"empty":           {handler: answer(200, "")},
	"small":           {handler: answer(200, `{"ok":true}`)},
	"error":           {handler: answer(500, document)},
	"204":             {handler: answer(204, "")},
	"206":             {handler: answer(206, document)},
	"304":             {handler: content(`"a"`), header: []string{"If-None-Match", `"a"`}},
	"HEAD":            {handler: content(`"a"`), method: http.MethodHead},
	"range":           {handler: content(`"a"`), header: []string{"Range", "bytes=0-"}},
	"no-transform":    {handler: answer(200, document, "Cache-Control", "max-age=1, No-Transform")},
	"asked not to":    {handler: whole, header: []string{"Cache-Control", "no-transform"}},
	"digest":          {handler: answer(200, document, "Content-Digest", "sha-256=:AA==:")},
	"unquoted tag":    {handler: answer(200, document, "Etag", "abc")},
	"encoded":         {handler: answer(200, document, "Content-Encoding", "br")},
	"oversized":       {handler: then(whole, func(w http.ResponseWriter) { _, _ = io.WriteString(w, " ") })},
	"short of length": {handler: answer(200, document[:len(document)-1], "Content-Length", strconv.Itoa(len(document)))},
	"over length":     {handler: answer(200, document, "Content-Length", "10")},
	"flush":           {handler: then(whole, func(w http.ResponseWriter) { w.(http.Flusher).Flush() })},
	"abort":           {handler: then(whole, func(http.ResponseWriter) { panic(http.ErrAbortHandler) })},
	"trailer":         {handler: then(answer(200, document, "Trailer", "Sum"), func(w http.ResponseWriter) { w.Header().Set("Sum", "1") })},
	"late trailer":    {handler: then(whole, func(w http.ResponseWriter) { w.Header().Set(http.TrailerPrefix+"Sum", "1") })},
	"late header":     {handler: then(answer(200, "{"), func(w http.ResponseWriter) { w.Header().Set("Late", "1"); w.WriteHeader(http.StatusGone) })},
	"trailer, then flush": {handler: then(whole, func(w http.ResponseWriter) {
		w.Header().Set(http.TrailerPrefix+"Sum", "1")
		w.(http.Flusher).Flush()
	})},
	"raw tag": {handler: func(w http.ResponseWriter, r *http.Request) {
		w.Header()["ETag"] = []string{`"a"`}
		whole(w, r)
	}},
	"gzip": {handler: func(w http.ResponseWriter, r *http.Request) {
		answer(200, "", "Content-Encoding", "gzip")(w, r)
		packer := gzip.NewWriter(w)
		_, _ = io.WriteString(packer, document)
		_ = packer.Close()
	}},
}

var projected = map[string]scene{
	"at the limit": {handler: whole},
	"created":      {handler: answer(201, document, "Location", "/a", "Vary", "Origin"), method: http.MethodPost},
	"suffix":       {handler: answer(200, document, "Content-Type", "application/vnd.api+json")},
	"strong tag":   {handler: content(`"a,b"`)},
	"weak tag":     {handler: content(`W/"a"`)},
	"late header":  {handler: then(whole, func(w http.ResponseWriter) { w.Header().Set("Late", "1"); w.WriteHeader(http.StatusGone) })},
	"early hints": {handler: func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusEarlyHints)
		whole(w, r)
	}},
	"in pieces": {handler: func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", jsonType)
		for piece := range strings.Lines(document) {
			_, _ = io.WriteString(w, piece)
		}
	}},
}

var tight = Options{MaxBytes: len(document)}

func TestWhatPassesThroughIsUntouched(t *testing.T) {
	for name, s := range untouched {
		t.Run(name, func(t *testing.T) {
			bare, wrapped := serve(t, s.handler), serve(t, tight.Handler(s.handler))
			for _, accept := range []string{either, "application/json"} {
				header := append([]string{"Accept", accept}, s.header...)
				wantSameButVary(t, call(t, nil, s.method, wrapped, header...), call(t, nil, s.method, bare, header...))
			}
			wantSameButVary(t, call(t, Transport(nil), s.method, wrapped, s.header...), call(t, nil, s.method, bare, s.header...))
		})
	}
}

func TestOnlyThoseWhoAskSeeAProjection(t *testing.T) {
	for name, s := range projected {
		t.Run(name, func(t *testing.T) {
			bare, wrapped := serve(t, s.handler), serve(t, tight.Handler(s.handler))
			for _, accept := range []string{binary, either} {
				got := call(t, nil, s.method, wrapped, "Accept", accept)
				view, _, err := replay.Decode([]byte(got.Body), replay.Options{Digest: got.Header.Get(media.HeaderDigest)})
				if string(view) != document || got.Header.Get("Content-Type") != binary || got.Header["Accept-Ranges"] != nil {
					t.Errorf("%s: %v, %v", accept, got.Header, err)
				}
			}
			for _, accept := range []string{"", "*/*", "application/*", binary + ";q=0, */*", binary + ";q=0.5, */*", "application/vnd.pith;version=9"} {
				wantSameButVary(t, call(t, nil, s.method, wrapped, "Accept", accept), call(t, nil, s.method, bare, "Accept", accept))
			}
			wantSameButVary(t, call(t, Transport(nil), s.method, wrapped), call(t, nil, s.method, bare))
		})
	}
}

func TestConditionalRequests(t *testing.T) {
	url := serve(t, Handler(content(`"a"`)))
	const marked, since = `W/"a-pith1"`, "Sat, 01 Jan 2022 00:00:00 GMT"
	for _, c := range []struct {
		method string
		header []string
		status int
		tag    string
	}{
		{"GET", []string{"Accept", binary}, 200, marked},
		{"GET", []string{"Accept", binary, "If-None-Match", `"x", ` + marked}, 304, marked},
		{"GET", []string{"Accept", either, "If-None-Match", marked}, 304, marked},
		{"GET", []string{"Accept", binary, "If-None-Match", `W/"old-pith1"`}, 200, marked},
		{"GET", []string{"Accept", binary, "If-None-Match", `"a"`, "If-Modified-Since", since}, 200, marked},
		{"GET", []string{"Accept", either, "If-None-Match", `"a"`}, 304, `"a"`},
		{"GET", []string{"Accept", "application/json", "If-None-Match", marked}, 200, `"a"`},
		{"GET", []string{"Accept", binary, "Range", "bytes=9-", "If-Range", marked}, 200, `"a"`},
		{"PUT", []string{"If-Match", marked}, 200, `"a"`},
		{"PUT", []string{"If-Match", `W/"old-pith1"`}, 412, `"a"`},
		{"PUT", []string{"If-Match", `W/"a-pith1w"`}, 412, `"a"`},
		{"PUT", []string{"Accept", binary, "If-None-Match", `"a"`}, 412, `"a"`},
	} {
		if got := call(t, nil, c.method, url, c.header...); got.Status != c.status || got.Header.Get("Etag") != c.tag {
			t.Errorf("%s %q: %d with %s", c.method, c.header, got.Status, got.Header.Get("Etag"))
		}
	}
}

func TestHandlerSeesAJSONClient(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/{id}", func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.Header["Accept"]) })
	for accept, want := range map[string]string{binary: "[application/json]", "application/json, " + binary: "[application/json]", "a/b,c/d": "[a/b,c/d]"} {
		req, w := httptest.NewRequest(http.MethodGet, "/1", nil), httptest.NewRecorder()
		req.Header.Set("Accept", accept)
		Handler(mux).ServeHTTP(w, req)
		if w.Body.String() != want || req.Header.Get("Accept") != accept || req.Pattern != "/{id}" {
			t.Errorf("%s: the handler saw %s, and left %v, %q", accept, w.Body, req.Header, req.Pattern)
		}
	}
}

func TestAStreamArrivesWhileTheHandlerRuns(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		server := httptest.NewUnstartedServer(Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			whole(w, r)
			control := http.NewResponseController(w)
			if err := control.SetWriteDeadline(time.Now().Add(time.Minute)); err != nil {
				t.Error(err)
			}
			if _, can := w.(http.Hijacker); can == http2 {
				t.Errorf("Hijacker is %v under %s", can, r.Proto)
			}
			gone := w.(interface{ CloseNotify() <-chan bool }).CloseNotify()
			_ = control.Flush() // The client may hang up before this returns.
			<-gone
		})))
		server.EnableHTTP2 = http2
		server.StartTLS()
		client := http.Client{Transport: Transport(server.Client().Transport), Timeout: 20 * time.Second}
		resp, err := client.Get(server.URL)
		if err != nil {
			t.Fatal(err)
		}
		if line, err := bufio.NewReader(resp.Body).ReadString('\n'); line != "[\n" {
			t.Errorf("read %q, %v", line, err)
		}
		_ = resp.Body.Close()
		server.Close()
	}
}

func TestHijack(t *testing.T) {
	url := serve(t, Handler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := w.(http.Hijacker).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nraw")
	})))
	if got := call(t, nil, "", url, "Accept", binary); got.Body != "raw" {
		t.Errorf("got %+v", got)
	}
}
