package client

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/media"
	"github.com/pith/pith/transport/server"
)

func service(t *testing.T, opts server.Options) http.Handler {
	var err error
	if opts.Cache, err = cache.Open(t.TempDir(), cache.Options{}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = opts.Cache.Close() })
	h, err := server.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// metered notes the size of the last response's body.
func metered(h http.Handler, size *atomic.Int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h.ServeHTTP(meter{w, size}, r)
	}
}

type meter struct {
	http.ResponseWriter
	size *atomic.Int64
}

func (m meter) Write(p []byte) (int, error) {
	m.size.Store(int64(len(p)))
	return m.ResponseWriter.Write(p)
}

func push(t *testing.T, c *Client, view View) {
	t.Helper()
	if digest, err := c.Push(t.Context(), view); digest != view.Digest() || err != nil {
		t.Fatalf("pushed %s, %v", digest, err)
	}
}

func TestADeltaTravelsOnlyIfTheServerHasTheBase(t *testing.T) {
	var size atomic.Int64
	c := connect(t, metered(service(t, server.Options{Token: "t"}), &size), Options{Token: "t"})
	push(t, c, older)
	push(t, c, newer)
	for base, isDelta := range map[*View]bool{nil: false, &older: true, &other: false, {}: false} {
		view, err := c.Pull(t.Context(), newer.Digest(), base)
		if wantView(t, view, err, newer); size.Load() < 300 != isDelta {
			t.Errorf("%d bytes travelled; want a delta: %v", size.Load(), isDelta)
		}
	}
}

func TestTheServersRefusalsKeepTheirCodes(t *testing.T) {
	h := service(t, server.Options{Token: "t", Limits: schemas.Limits{ViewBytes: 100}})
	c := connect(t, h, Options{Token: "t"})
	_, unknown := c.Pull(t.Context(), newer.Digest(), &older)
	_, large := c.Push(t.Context(), newer)
	_, source := c.Project(t.Context(), "../views?#", Query{}, nil)
	_, stranger := connect(t, h, Options{}).Capabilities(t.Context())
	for want, err := range map[schemas.Code]error{
		schemas.CodeUnknownView: unknown, schemas.CodeViewTooLarge: large, schemas.CodeUnknownSource: source, schemas.CodeUnauthorized: stranger,
	} {
		if schemas.CodeOf(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestJSONServesWhereNoVersionIsShared(t *testing.T) {
	h := service(t, server.Options{})
	later := httptest.NewServer(http.StripPrefix("/pith", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, name := range []string{"Accept", "Content-Type"} {
			r.Header.Set(name, strings.ReplaceAll(r.Header.Get(name), "version=", "version=9"))
		}
		h.ServeHTTP(w, r)
	})))
	defer later.Close()
	c, _ := New(later.URL+"/pith/", Options{})
	push(t, c, newer)
	view, err := c.Pull(t.Context(), newer.Digest(), &older)
	wantView(t, view, err, newer)
}

func TestProjectFollowsASourceByDeltas(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "spec.md"), "# Shop\n"
	for i := range 40 {
		text += fmt.Sprintf("\n## Rule %s\n\nIt holds.\n", sample(i).Digest())
	}
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(text)
	var size atomic.Int64
	c := connect(t, metered(service(t, server.Options{Sources: map[string][]string{"shop": {path}}}), &size), Options{})
	can, err := c.Capabilities(t.Context())
	if !slices.Equal(can.Sources, []string{"shop"}) || !slices.Contains(can.Profiles, "full-graph") || can.Limits.ViewBytes != 16<<20 {
		t.Fatalf("got %+v, %v", can, err)
	}
	first, err := c.Project(t.Context(), "shop", Query{Profile: "full-graph"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	whole := size.Load()
	write(text + "\n## Refunds\n")
	second, err := c.Project(t.Context(), "shop", Query{}, &first)
	if !strings.Contains(string(second.JSON), "Refunds") || second.Binding.Revision == first.Binding.Revision || size.Load() > whole/2 {
		t.Errorf("%d bytes after %d, %q, %v", size.Load(), whole, second.Binding, err)
	}
	for recorded, q := range map[string]Query{
		`"goal":"refunds","budget":900,"tokenizer":"cl100k_base"`: {Goal: "refunds", Budget: 900, Tokenizer: "cl100k_base"},
		`"direction":"in","depth":1,"max_nodes":7`:                {Profile: "agent-context", Roots: []string{"Refunds"}, Direction: "in", Depth: 1, MaxNodes: 7},
		`"full_docs":true`: {Profile: "api-surface", FullDocs: true},
		`"candidate-diff"`: {Against: "shop"},
	} {
		if view, err := c.Project(t.Context(), "shop", q, nil); !strings.Contains(string(view.JSON), recorded) {
			t.Errorf("%+v: got %.300s, %v", q, view.JSON, err)
		}
	}
}

func TestProjectRefusesAnotherProfile(t *testing.T) {
	for form, body := range map[media.Type]string{media.JSON: string(newer.JSON), media.Binary: frameOf(newer, nil)} {
		_, err := connect(t, reply(200, form, body, newer), Options{}).Project(t.Context(), "shop", Query{Profile: "full-graph"}, nil)
		if schemas.CodeOf(err) != schemas.CodeWrongProfile {
			t.Errorf("%s: %v", form, err)
		}
	}
}

func TestADictionaryServesOnlyIfBothEndsHaveIt(t *testing.T) {
	dictionary, err := codec.Train(slices.Collect(bytes.Lines(sample(1).JSON)))
	if err != nil {
		t.Fatal(err)
	}
	both, view := []*schemas.Dictionary{dictionary}, sample(1)
	for _, c := range []struct{ ours, theirs []*schemas.Dictionary }{{both, both}, {both, nil}, {nil, both}} {
		var size atomic.Int64
		client := connect(t, metered(service(t, server.Options{Dictionaries: c.theirs}), &size), Options{Dictionaries: c.ours})
		push(t, client, view)
		size.Store(0)
		got, err := client.Pull(t.Context(), view.Digest(), nil)
		if wantView(t, got, err, view); (size.Load() < 1000) != (len(c.ours) == len(c.theirs)) {
			t.Errorf("%d bytes travelled from %d dictionaries to %d", size.Load(), len(c.theirs), len(c.ours))
		}
	}
}

func TestPushToAServerOfVersion1(t *testing.T) {
	var types []string
	next := service(t, server.Options{})
	client := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if types = append(types, r.Header.Get("Content-Type")); strings.HasSuffix(r.Header.Get("Content-Type"), "version=2") {
			reply(http.StatusUnsupportedMediaType, "application/problem+json", `{"code":"unknown-version"}`)(w, r)
			return
		}
		next.ServeHTTP(w, r)
	}), Options{})
	if push(t, client, View{JSON: []byte(`{"a":1}`)}); len(types) != 2 || types[1] != string(media.Binary) {
		t.Errorf("sent %q", types)
	}
}
