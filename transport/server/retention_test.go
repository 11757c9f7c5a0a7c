package server

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
)

func specSource(t *testing.T) map[string][]string {
	path := filepath.Join(t.TempDir(), "shop.md")
	must(t, os.WriteFile(path, []byte("The shop MUST refund returns.\n"), 0o600))
	return map[string][]string{"shop": {path}}
}

func entriesIn(dir string) (count int) {
	_ = filepath.WalkDir(dir, func(_ string, item fs.DirEntry, _ error) error {
		if len(item.Name()) >= 64 {
			count++
		}
		return nil
	})
	return count
}

func TestSelectionsDisplaceNoStoredView(t *testing.T) {
	c, err := cache.Open(t.TempDir(), cache.Options{MaxBytes: 40 << 10, Keep: -time.Minute})
	must(t, err)
	defer c.Close()
	s := start(t, Options{Cache: c, Sources: specSource(t)})
	path := s.store(records(1, 1))
	for n := range 30 {
		selected := s.do(fmt.Sprint("GET /v1/sources/shop/view?goal=refund+", n), nil).ok(200)
		s.do("GET "+selected.header.Get("Content-Location"), nil).ok(200)
	}
	s.do("GET "+path, nil).is(records(1, 1))
	metrics := string(s.do("GET /metrics", nil).body)
	if !strings.Contains(metrics, `{kind="view"} 0`) || strings.Contains(metrics, `{kind="other"} 0`) {
		t.Errorf("evictions are miscounted:\n%s", metrics)
	}
}

func TestAStoreSaysUntilWhen(t *testing.T) {
	var got receipt
	must(t, json.Unmarshal(start(t, Options{}).do("POST /v1/views", records(1, 1)).ok(201).body, &got))
	if left := time.Until(got.KeptUntil); left < 59*time.Minute || left > 61*time.Minute {
		t.Errorf("kept for %v", left)
	}
}

func TestNoStoreKeepsContentOffTheDisk(t *testing.T) {
	dir := t.TempDir()
	s := start(t, Options{Cache: openCache(t, dir), Sources: specSource(t)})
	path := s.store(records(1, 1))
	noStore := []string{"Cache-Control", "max-age=0, No-Store", "Accept", asText}
	s.do("POST /v1/encode", records(2, 1), noStore...).ok(200)
	s.do("GET /v1/sources/shop/view?goal=refund", nil, noStore...).ok(200)
	if got := s.do("GET "+path, nil, noStore...).ok(200).header.Get("Cache-Control"); got != "no-store" {
		t.Errorf("the response says %q", got)
	}
	s.do("POST /v1/views", records(3, 1), noStore[:2]...).refused(400, schemas.CodeBadRequest)
	call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"project","arguments":{"goal":"refund"}}}`
	r, err := s.try("POST /mcp", strings.NewReader(call),
		"Cache-Control", "no-store", "Content-Type", asJSON, "Accept", asJSON+", text/event-stream")
	if err != nil || !strings.Contains(string(r.body), "text_id=") {
		t.Errorf("%v: %s", err, r.body)
	}
	if count := entriesIn(dir); count != 1 {
		t.Errorf("the cache has %d entries", count)
	}
}

func TestADeletedViewIsGoneInEveryForm(t *testing.T) {
	dir := t.TempDir()
	s := start(t, Options{Cache: openCache(t, dir)})
	path := s.store(records(1, 1))
	s.do("GET "+path, nil, "Accept", asBinary).ok(200)
	s.do("DELETE "+path[:len(path)-32], nil).ok(http.StatusNoContent)
	s.do("GET "+path, nil, "Accept", asBinary).refused(404, schemas.CodeUnknownView)
	s.do("DELETE "+path, nil).refused(404, schemas.CodeUnknownView)
	if count := entriesIn(dir); count != 0 {
		t.Errorf("the cache has %d entries", count)
	}
}

func TestATextIsDeletedByHalfItsDigest(t *testing.T) {
	s := start(t, Options{Cache: openCache(t, t.TempDir())})
	text := s.do("POST /v1/encode", records(40, 1), "Accept", asText).ok(200)
	path := "/v1/views/" + text.header.Get(media.HeaderDigest)
	s.do("DELETE "+path[:len(path)-32], nil).ok(http.StatusNoContent)
	s.do("DELETE "+path, nil).refused(404, schemas.CodeUnknownView)
}

func TestIfMatch(t *testing.T) {
	s := start(t, Options{})
	path := s.store(records(1, 1))
	tag := s.do("GET "+path, nil).header.Get("Etag")
	s.do("GET "+path, nil, "If-Match", `"x", `+tag).ok(200)
	s.do("GET "+path, nil, "If-Match", "*").ok(200)
	s.do("GET "+path, nil, "If-Match", "W/"+tag).refused(412, schemas.CodeWrongTag)
	s.do("GET "+path, nil, "If-Match", tag, "Accept", asText).refused(412, schemas.CodeWrongTag)
	s.do("DELETE "+path, nil, "If-Match", `"x"`).refused(412, schemas.CodeWrongTag)
	s.do("DELETE "+path, nil, "If-Match", tag).ok(http.StatusNoContent)
}
