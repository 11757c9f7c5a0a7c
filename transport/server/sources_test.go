package server

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

func writeSpec(tb testing.TB, dir, text string) string {
	tb.Helper()
	path := filepath.Join(dir, "spec.md")
	must(tb, os.WriteFile(path, []byte("# Shop\n\n"+text+"\n"), 0o600))
	return path
}

func TestSourcesFollowEdits(t *testing.T) {
	const before, after = "The shop MUST ship orders.", "The shop MUST refund returns."
	dir := t.TempDir()
	path := writeSpec(t, dir, before)
	s := start(t, Options{Workers: 1, Sources: map[string][]string{"new": {path}, "old": {writeSpec(t, t.TempDir(), before)}}})
	has := func(r reply, text string) reply {
		t.Helper()
		if !bytes.Contains(r.ok(200).body, []byte(text)) {
			t.Errorf("%s lacks %q", r.body, text)
		}
		return r
	}
	first := has(s.do("GET /v1/sources/new/view?profile=&root=&goal=", nil, "Accept", asJSON), before)
	s.do("GET "+first.header.Get("Content-Location"), nil).is(first.body)
	unchanged := []string{"Accept", asJSON, "If-None-Match", first.header.Get("Etag")}
	s.do("GET /v1/sources/new/view", nil, unchanged...).ok(304)
	s.do("GET /v1/sources/new/search?q=refund", nil).refused(400, schemas.CodeNoMatch)

	writeSpec(t, dir, after)
	second := has(s.do("GET /v1/sources/new/view", nil, unchanged...), after)
	has(s.do("GET /v1/sources/new/search?q=refund&limit=1", nil), after)
	has(s.do("GET /v1/sources/new/view?against=old", nil), "profile=candidate-diff")
	has(s.do("GET /v1/capabilities", nil), `"sources":["new","old"]`)
	delta := s.do("GET /v1/sources/new/view", nil, "Accept", asBinary, "Pith-Base", first.header.Get("Pith-Digest")).ok(200)
	if view, header, err := replay.Decode(delta.body, replay.Options{Base: first.body}); header.Base == nil || !bytes.Equal(view, second.body) {
		t.Errorf("the delta gives %+v, %v", header, err)
	}

	s.do("GET /v1/sources/"+url.PathEscape(path)+"/view", nil).refused(404, schemas.CodeUnknownSource)
	s.do("GET /v1/sources/new/view?against="+url.QueryEscape(path), nil).refused(404, schemas.CodeUnknownSource)
	s.do("GET /v1/sources/new/view?root=$a", nil).refused(400, schemas.CodeHandleAsID)
	s.do("GET /v1/sources/new/view?profile=x", nil).refused(400, schemas.CodeUnknownProfile)
	s.do("GET /v1/sources/new/view?budget=-1", nil).refused(400, schemas.CodeBadRequest)
	s.do("GET /v1/sources/new/view?goal=refund&budget=5", nil).refused(400, schemas.CodeBudgetTooSmall)
	must(t, os.Remove(path))
	gone := s.do("GET /v1/sources/new/view", nil).refused(500, schemas.CodeUnknownSource)
	if !strings.Contains(gone.Detail, path) || strings.Contains(gone.Detail, "[") {
		t.Errorf("the refusal says %q", gone.Detail)
	}
	writeSpec(t, dir, before)
	s.do("GET /v1/sources/new/view", nil, unchanged...).ok(304)
}

func TestBudgetBoundsTheResponse(t *testing.T) {
	var spec string
	for i := range 60 {
		spec += "The shop MUST ship order number " + strconv.Itoa(i) + " by train.\n\n"
	}
	s := start(t, Options{Sources: map[string][]string{"spec": {writeSpec(t, t.TempDir(), spec)}}})
	counter, err := tokens.Load(tokens.Default)
	must(t, err)
	for _, as := range []string{asText, asJSON} {
		r := s.do("GET /v1/sources/spec/view?goal=ship&budget=600", nil, "Accept", as).ok(200)
		if count := counter.Count(r.body); count > 600 || count < 450 {
			t.Errorf("%s has %d tokens", as, count)
		}
	}
}

func TestBadSourcesAreRefusedAtTheStart(t *testing.T) {
	c, good := openCache(t, t.TempDir()), writeSpec(t, t.TempDir(), "It MUST work.")
	for name, path := range map[string]string{"a/b": good, "..": good, "": good, "stdin": "-", "gone": good + ".md"} {
		if _, err := New(Options{Cache: c, Sources: map[string][]string{name: {path}}}); schemas.CodeOf(err) == "" {
			t.Errorf("%q=%q gives %v", name, path, err)
		}
	}
}
