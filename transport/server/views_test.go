package server

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
	"github.com/pith/pith/transport/internal/redistest"
)

func TestEncodeDecodeVerify(t *testing.T) {
	s, view := start(t, Options{}), records(1, 20)
	binding := schemas.Binding{Profile: "p", Root: "<b>é\r\nX: y", Revision: "v 1"}
	query := "?" + url.Values{"profile": {binding.Profile}, "root": {binding.Root}, "revision": {binding.Revision}}.Encode()
	for as, encoding := range map[string]schemas.Encoding{asText: schemas.Text, asBinary: schemas.Binary} {
		projection := encoded(t, view, codec.Options{Encoding: encoding, Binding: binding})
		s.do("POST /v1/encode"+query, view, "Content-Type", asJSON, "Accept", as).is(projection)
		s.do("POST /v1/encode", projection).is(encoded(t, view, codec.Options{Binding: binding}))
		r := s.do("POST /v1/decode"+query, projection, "Content-Type", as).is(view)
		if digest, got, err := media.Identity(r.header); got != binding || digest != schemas.Sum(binding, view) {
			t.Errorf("the headers say %s %q, %v", digest, got, err)
		}
		if r := s.do("POST /v1/verify", projection).ok(200); !bytes.Contains(r.body, []byte(schemas.Sum(binding, view).String())) {
			t.Errorf("verify says %s", r.body)
		}
		s.do("POST /v1/verify?revision=", projection).refused(409, schemas.CodeWrongRevision)
		s.do("POST /v1/views?digest="+digestOf(view), projection).refused(409, schemas.CodeWrongDigest)
	}
	s.do("POST /v1/encode?minify=true&legend=false", view).is(encoded(t, view, codec.Options{Minify: true, NoLegend: true}))
	s.do("POST /v1/views?digest="+digestOf(view)[:32], view).ok(201)
}

func TestRefusals(t *testing.T) {
	s := start(t, Options{})
	text, absent := string(encoded(t, []byte("[1]"), codec.Options{})), "/v1/views/"+digestOf(nil)
	for _, c := range []struct {
		line, body, header, value string
		status                    int
		code                      schemas.Code
	}{
		{"POST /v1/views", "", "", "", 400, schemas.CodeEmptyInput},
		{"POST /v1/views", "[1,]", "", "", 400, schemas.CodeJSONComma},
		{"POST /v1/views?root=%ff", "1", "", "", 400, schemas.CodeBadBinding},
		{"POST /v1/views?root=" + strings.Repeat("r", 4097), "1", "", "", 400, schemas.CodeFieldTooLong},
		{"POST /v1/views?root=a&root=b", "1", "", "", 400, schemas.CodeBadRequest},
		{"POST /v1/views?digest=", "1", "", "", 400, schemas.CodeBadDigest},
		{"POST /v1/views?digest=" + digestOf(nil), "1", "", "", 409, schemas.CodeWrongDigest},
		{"POST /v1/views", text, "Content-Type", asJSON, 400, schemas.CodeIsProjection},
		{"POST /v1/views", "1", "Content-Type", asText, 400, schemas.CodeNotProjection},
		{"POST /v1/views", text, "Content-Type", asBinary, 415, schemas.CodeUnknownMediaType},
		{"POST /v1/views", "1", "Content-Type", "text/plain", 415, schemas.CodeUnknownMediaType},
		{"POST /v1/views", "1", "Content-Encoding", "gzip", 415, schemas.CodeUnknownMediaType},
		{"POST /v1/decode", text, "Content-Type", asText + ";version=9", 415, schemas.CodeUnknownVersion},
		{"POST /v1/decode", "1", "Content-Type", asJSON, 415, schemas.CodeUnknownMediaType},
		{"POST /v1/decode", strings.Replace(text, "[1]", "[2]", 1), "", "", 400, schemas.CodeDigestMismatch},
		{"POST /v1/verify?digest=", text, "", "", 400, schemas.CodeBadDigest},
		{"POST /v1/verify?revison=1", text, "", "", 400, schemas.CodeBadRequest},
		{"POST /v1/encode?minify=perhaps", "1", "", "", 400, schemas.CodeBadRequest},
		{"POST /v1/encode?%zz", "1", "", "", 400, schemas.CodeBadRequest},
		{"POST /v1/encode", "1", "Accept", asText + ";version=9", 406, schemas.CodeUnknownVersion},
		{"GET " + absent, "", "", "", 404, schemas.CodeUnknownView},
		{"GET " + absent, "", "Accept", asText, 404, schemas.CodeUnknownView},
		{"GET /v1/views/..%2Fpith-usage", "", "", "", 400, schemas.CodeBadDigest},
		{"GET /v1/encode", "", "", "", 405, schemas.CodeWrongMethod},
		{"GET /v2/<script>", "", "", "", 404, schemas.CodeUnknownRoute},
	} {
		t.Run(fmt.Sprintf("%.40s %s", c.line, c.code), func(t *testing.T) {
			var headers []string
			if c.header != "" {
				headers = []string{c.header, c.value}
			}
			(&site{s.Server, t, s.service}).do(c.line, []byte(c.body), headers...).refused(c.status, c.code)
		})
	}
	if p := s.do("POST /v1/encode", []byte("[\n NaN]")).problem(); p.Line != 2 || p.Column != 2 || *p.Offset != 3 {
		t.Errorf("the position is lost: %+v", p)
	}
	if p := s.do("GET "+absent, nil, "Accept", "text/html").refused(406, schemas.CodeNoCommonOffer); len(p.Offers) != 1+schemas.Text.NewestWritten()+schemas.Binary.NewestWritten() {
		t.Errorf("the offers are %q", p.Offers)
	}
}

func TestEachRepresentationHasItsOwnTag(t *testing.T) {
	s, old, view := start(t, Options{}), records(1, 200), records(2, 200)
	s.store(old)
	path, seen := s.store(view), map[string]bool{}
	for _, c := range []struct {
		query, accept, base string
		want                []byte
	}{
		{"", "*/*", digestOf(old), view},
		{"", asJSON + ";q=0.5, " + asText, digestOf(old), encoded(t, view, codec.Options{})},
		{"?legend=false", "text/*", digestOf(old), encoded(t, view, codec.Options{NoLegend: true})},
		{"", asBinary, digestOf(nil), encoded(t, view, codec.Options{Encoding: schemas.Binary})},
		{"", asBinary, digestOf(old), encoded(t, view, codec.Options{Encoding: schemas.Binary, Base: old})},
	} {
		headers := []string{"Accept", c.accept, "Pith-Base", c.base}
		for tag := range seen {
			headers = append(headers, "If-None-Match", tag)
		}
		want := fmt.Sprintf(`"%x"`, sha256.Sum256(c.want))
		if len(seen) == 0 {
			want = `"` + digestOf(view) + `"`
		}
		for _, path := range []string{path, path, path[:len(path)-32]} { // encoded, cached, and by half a digest
			r := s.do("GET "+path+c.query, nil, headers...).is(c.want)
			if r.header.Get("Etag") != want || r.header.Get("Vary") != "Accept, Pith-Base" {
				t.Errorf("%s: got %v, want the tag %s", c.accept, r.header, want)
			}
		}
		s.do("HEAD "+path+c.query, nil, headers...).is(nil)
		s.do("GET "+path+c.query, nil, append(headers, "If-None-Match", `"x", W/`+want)...).ok(304)
		seen[want] = true
	}
	s.do("GET /v1/views/"+digestOf(nil), nil, "If-None-Match", "*").refused(404, schemas.CodeUnknownView)
	s.do("GET "+path, nil, "Accept", asBinary, "Pith-Base", "x").refused(400, schemas.CodeBadDigest)
}

func TestADeltaCanBeStored(t *testing.T) {
	s, old, view := start(t, Options{}), records(1, 200), records(2, 200)
	delta := encoded(t, view, codec.Options{Encoding: schemas.Binary, Base: old})
	s.do("POST /v1/views", delta, "Pith-Base", digestOf(old)).refused(409, schemas.CodeMissingBase)
	s.store(old)
	s.do("POST /v1/views", delta, "Pith-Base", digestOf(old)).ok(201)
	s.do("GET /v1/views/"+digestOf(view), nil).is(view)
}

func TestDamageIsNeverAnAnswer(t *testing.T) {
	dir := t.TempDir()
	s, view := start(t, Options{Cache: openCache(t, dir)}), records(1, 20)
	damage := func(part string) {
		paths, _ := filepath.Glob(filepath.Join(dir, part, "*", "*"))
		data, err := os.ReadFile(paths[0])
		must(t, err)
		must(t, os.WriteFile(paths[0], bytes.Replace(data, []byte("stock"), []byte("stack"), 1), 0o600))
	}
	path, text := s.store(view), encoded(t, view, codec.Options{})
	for range 2 {
		s.do("GET "+path, nil, "Accept", asText).is(text)
		s.do("GET "+path, nil, "Accept", asText).is(text)
		damage("projections")
	}
	damage("views")
	s.do("GET "+path, nil).refused(404, schemas.CodeUnknownView)
	s.do("GET "+path, nil, "Accept", asText).refused(404, schemas.CodeUnknownView)
	s.do("GET "+s.store(view), nil).is(view)
}

func TestAHandleResolvesOnlyInItsText(t *testing.T) {
	s := start(t, Options{})
	view := []byte("[" + strings.Repeat(`"https://example.com/shop/stock/items",`, 20) + "1]")
	query, value := "/v1/resolve?handle=$a&revision=&digest="+digestOf(view), []byte(`"https://example.com/shop/stock/items"`+"\n")
	text := encoded(t, view, codec.Options{})
	named := fmt.Sprintf("GET %s&text=%x", query, sha256.Sum256(text))

	path := s.store(view)
	bare := s.do("GET "+path+"?legend=false", nil, "Accept", asText).header.Get(headerText)
	s.do("GET "+query+"&text="+bare, nil).is(value)
	s.do(named, nil).refused(404, schemas.CodeUnknownText)
	s.do("POST "+query, text).is(value)
	s.do("POST /v1/encode", view).is(text)
	s.do(named, nil).is(value)

	s.do(strings.Replace(named, "revision=", "revision=2", 1), nil).refused(409, schemas.CodeWrongRevision)
	s.do(strings.Replace(named, "revision=", "", 1), nil).refused(400, schemas.CodeBadBinding)
	s.do(strings.Replace(named, "$a", "$z", 1), nil).refused(400, schemas.CodeUnknownHandle)
	s.do("GET "+query, nil).refused(400, schemas.CodeBadRequest)
	s.do("POST /v1/resolve?handle=$a&revision=", text).refused(400, schemas.CodeBadDigest)
	s.do("POST "+query, encoded(t, view, codec.Options{Encoding: schemas.Binary})).refused(400, schemas.CodeNoHandles)
}

func TestServersShareRedisAndOutliveIt(t *testing.T) {
	redis := redistest.New(t)
	sources := map[string][]string{"spec": {writeSpec(t, t.TempDir(), "The shop MUST ship orders.")}}
	a, b := start(t, Options{Cache: openCache(t, redis.URL), Sources: sources}), start(t, Options{Cache: openCache(t, redis.URL)})
	view, later := records(1, 20), records(2, 20)
	path := a.store(view)
	b.do("GET "+path, nil).is(view)

	redis.Stop()
	for range 30 { // more than the pool has connections
		a.do("POST /v1/views", later).refused(503, schemas.CodeCacheDown)
	}
	a.do("POST /v1/encode", view).is(encoded(t, view, codec.Options{}))
	r := a.do("GET /v1/sources/spec/view", nil, "Accept", asBinary, "Pith-Base", digestOf(view)).ok(200)
	if _, _, err := replay.Decode(r.body, replay.Options{}); err != nil || r.header.Get("Content-Location") != "" {
		t.Errorf("projecting without Redis: %v, %v", r.header, err)
	}
	b.do("GET "+path, nil).refused(503, schemas.CodeCacheDown)
	a.do("GET /healthz", nil).is([]byte(`{"status":"degraded","cache":"unavailable"}` + "\n"))

	redis.Start()
	for _, s := range []*site{a, b} {
		eventually(t, func() bool { return bytes.Contains(s.do("GET /healthz", nil).body, []byte(`"status":"ok"`)) })
	}
	b.do("GET "+path, nil).is(view)
	b.do("GET "+a.store(later), nil).is(later)
}
