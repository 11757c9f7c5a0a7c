// Package compat tests the promises of docs/compatibility.md.
package compat

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/bench/quiz"
	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/profiles"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/server"
)

// release is a folder of samples, with the SHA-256 of its manifest. Neither ever changes.
type release struct{ dir, manifestSum string }

var (
	format1 = release{"../../testdata/format1", "89aa99463f036f1e1e3ffc6e06ac72d164a137e8aec8506ac7f53a98dbc5a41a"}
	format2 = release{"../../testdata/format2", "a433b0944d686ae97ef994af950fbfd4bbab3777c691fda100cf2af18a09e083"}
)

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	for _, r := range []release{format1, format2} {
		t.Run(filepath.Base(r.dir), func(t *testing.T) { test(t, r) })
	}
}

type manifest struct {
	Projections []sample
	Sequences   []struct {
		File   string
		Frames []string
	}
	Conversations []struct{ File, View string }
	Graphs        []struct {
		File, Revision string
		Nodes          int
	}
	Profiles []struct{ File, Profile, Digest, Source, Against string }
	// Stored names the projections whose views are in serve-cache.
	Stored []string
	// Handle is one that a text in serve-cache shows.
	Handle struct{ Digest, Revision, Text, Handle, Value string }
	// Files gives the SHA-256 of every file but the manifest.
	Files map[string]string
}

type sample struct {
	File, View, Base, Key, Dictionary string
	Encoding                          schemas.Encoding
	Digest                            schemas.Digest
	schemas.Binding
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// frozen returns a file's bytes, or nil for no name.
func (r release) frozen(t *testing.T, name string) []byte {
	t.Helper()
	if name == "" {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	must(t, err)
	return data
}

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (r release) readManifest(t *testing.T) (m manifest) {
	t.Helper()
	data := r.frozen(t, "manifest.json")
	if sum(data) != r.manifestSum {
		t.Fatal("manifest.json has changed; restore it")
	}
	must(t, json.Unmarshal(data, &m))
	return m
}

func (m manifest) sample(file string) sample {
	return m.Projections[slices.IndexFunc(m.Projections, func(s sample) bool { return s.File == file })]
}

func (s sample) check(t *testing.T, r release, view []byte, header schemas.Header) {
	t.Helper()
	if !bytes.Equal(view, r.frozen(t, s.View)) {
		t.Errorf("%s does not give %s", s.File, s.View)
	}
	if header.Encoding != s.Encoding || header.Digest != s.Digest || header.Binding != s.Binding || header.Size != len(view) {
		t.Errorf("got the header %+v, want that of %+v", header, s)
	}
}

func TestFrozenFilesAreUntouched(t *testing.T) { eachRelease(t, checkFilesAreUntouched) }

func checkFilesAreUntouched(t *testing.T, r release) {
	left := r.readManifest(t).Files
	must(t, fs.WalkDir(os.DirFS(r.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "manifest.json" {
			return err
		}
		if want, listed := left[name]; !listed {
			t.Errorf("%s is not in the manifest", name)
		} else if sum(r.frozen(t, name)) != want {
			t.Errorf("%s has changed; restore it", name)
		}
		delete(left, name)
		return nil
	}))
	for _, name := range slices.Sorted(maps.Keys(left)) {
		t.Errorf("%s is gone; restore it", name)
	}
}

func TestFrozenProjections(t *testing.T) { eachRelease(t, checkProjections) }

func checkProjections(t *testing.T, r release) {
	for _, s := range r.readManifest(t).Projections {
		t.Run(s.File, func(t *testing.T) {
			opts := replay.Options{Base: r.frozen(t, s.Base), Key: r.frozen(t, s.Key)}
			if s.Dictionary != "" {
				dictionary, err := schemas.ParseDictionary(r.frozen(t, s.Dictionary))
				must(t, err)
				opts.Dictionaries = []*schemas.Dictionary{dictionary}
			}
			view, header, err := replay.Decode(r.frozen(t, s.File), opts)
			must(t, err)
			s.check(t, r, view, header)
		})
	}
}

func TestFrozenConversations(t *testing.T) {
	for _, c := range format2.readManifest(t).Conversations {
		decoded, err := pith.DecodeMessages(format2.frozen(t, c.File), pith.MessagesOptions{})
		if must(t, err); !bytes.Equal(decoded.Request, format2.frozen(t, c.View)) {
			t.Errorf("%s does not give %s", c.File, c.View)
		}
	}
}

// Samples reach only a part of the built-in dictionary, and stored frames may need any of it.
func TestFrozenBuiltinDictionary(t *testing.T) {
	built := release{dir: "../../schemas/builtin"}
	if sum(slices.Concat(built.frozen(t, "text.jsonl"), built.frozen(t, "codes.txt"))) != "4bd7b421eed93e3a00e62fa7fe51004ed1854c7b5e4031c2a7a7afcb46ca8a5b" {
		t.Error("schemas/builtin has changed; restore it")
	}
}

func TestFrozenSequences(t *testing.T) { eachRelease(t, checkSequences) }

func checkSequences(t *testing.T, r release) {
	m := r.readManifest(t)
	for _, sequence := range m.Sequences {
		frames := bytes.NewReader(r.frozen(t, sequence.File))
		for _, file := range sequence.Frames {
			view, header, err := replay.ReadFrame(frames, replay.Options{})
			must(t, err)
			m.sample(file).check(t, r, view, header)
		}
		if _, _, err := replay.ReadFrame(frames, replay.Options{}); !errors.Is(err, io.EOF) {
			t.Errorf("%s ends with %v", sequence.File, err)
		}
	}
}

func (r release) source(t *testing.T, name string) *graph.Graph {
	t.Helper()
	if name == "" {
		return nil
	}
	g, err := load.Load(t.Context(), []string{name}, load.Options{Dir: r.dir})
	must(t, err)
	return g
}

// sameContent compares without the types of today, which would hide a member that they drop.
func sameContent[T any](t *testing.T, r release, read T, name string) {
	t.Helper()
	again, err := json.Marshal(read)
	must(t, err)
	var got, want any
	must(t, json.Unmarshal(again, &got))
	must(t, json.Unmarshal(r.frozen(t, name), &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s reads as %s", name, again)
	}
}

func TestFrozenGraphs(t *testing.T) { eachRelease(t, checkGraphs) }

func checkGraphs(t *testing.T, r release) {
	for _, saved := range r.readManifest(t).Graphs {
		g := r.source(t, saved.File)
		if g.Revision != saved.Revision || len(g.Nodes) != saved.Nodes {
			t.Errorf("%s has the revision %s and %d nodes", saved.File, g.Revision, len(g.Nodes))
		}
		sameContent(t, r, g, saved.File)
	}
}

// profileVersion is the version of its profile that a view starts with.
var profileVersion = regexp.MustCompile(`"version":\d+`)

func TestFrozenViewsVerify(t *testing.T) { eachRelease(t, checkViewsVerify) }

func checkViewsVerify(t *testing.T, r release) {
	for _, saved := range r.readManifest(t).Profiles {
		t.Run(saved.Profile, func(t *testing.T) {
			view, header, err := replay.Decode(r.frozen(t, saved.File), replay.Options{Profile: &saved.Profile, Digest: saved.Digest})
			must(t, err)
			g, against := r.source(t, saved.Source), r.source(t, saved.Against)
			if header.Profile == string(profiles.FullGraph) && r.source(t, saved.File).Revision != g.Revision {
				t.Error("as a source, the view is another graph")
			}
			err = profiles.Verify(profiles.View{JSON: view, Binding: header.Binding}, g, against)
			if schemas.CodeOf(err) != schemas.CodeCannotRemake {
				must(t, err)
				return
			}
			// Only a new version of the profile excuses that refusal.
			var recorded struct{ Query profiles.Query }
			must(t, json.Unmarshal(view, &recorded))
			recorded.Query.Profile = profiles.Profile(saved.Profile)
			today, projectErr := profiles.Project(g, recorded.Query, profiles.Options{Against: against})
			must(t, projectErr)
			if bytes.Equal(profileVersion.Find(today.JSON), profileVersion.Find(view)) {
				t.Errorf("the profile has the same version, and yet: %v", err)
			}
		})
	}
}

func TestFrozenAgentManifest(t *testing.T) {
	r := format1
	saved, g := r.source(t, "graphs/shop.json"), r.source(t, "sources/agent.json")
	for _, id := range []string{"clerk", "clerk.count", "clerk.clear"} {
		got, want := g.Node(id), saved.Node(id)
		if got == nil || got.Kind != want.Kind || got.Doc != want.Doc || got.Body != want.Body || !bytes.Equal(got.Extra, want.Extra) ||
			!slices.Equal(got.Effects, want.Effects) || !slices.Equal(got.Edges[graph.Uses], want.Edges[graph.Uses]) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestFrozenQuizKey(t *testing.T) {
	r := format1
	key, err := quiz.ReadKey(r.frozen(t, "quiz/key.json"))
	must(t, err)
	sameContent(t, r, key, "quiz/key.json")
	var reply strings.Builder
	for _, q := range key.Questions[1:] {
		fmt.Fprintf(&reply, "%d: %s\n", q.Number, q.Answer)
	}
	result, err := key.Score(reply.String())
	must(t, err)
	if report := result.Report(); !regexp.MustCompile(`(?m)^all +17 +18 `).MatchString(report) {
		t.Errorf("all answers but one are right, and the report is:\n%s", report)
	}
}

func TestFrozenServerCache(t *testing.T) { eachRelease(t, checkServerCache) }

func checkServerCache(t *testing.T, r release) {
	m, dir := r.readManifest(t), t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(r.dir, "serve-cache"))))
	views, err := cache.Open(dir, cache.Options{})
	must(t, err)
	defer views.Close()
	service, err := server.New(server.Options{Cache: views})
	must(t, err)
	get := func(target, accept string) []byte {
		request, response := httptest.NewRequest(http.MethodGet, "http://localhost"+target, nil), httptest.NewRecorder()
		request.Header.Set("Accept", accept)
		if service.ServeHTTP(response, request); response.Code != http.StatusOK {
			t.Fatalf("%s gives %d: %s", target, response.Code, response.Body)
		}
		return response.Body.Bytes()
	}

	// This comes first, while only the frozen text can answer it.
	h := m.Handle
	query := url.Values{"digest": {h.Digest}, "revision": {h.Revision}, "text": {h.Text}, "handle": {h.Handle}}
	if got := get("/v1/resolve?"+query.Encode(), "application/json"); string(bytes.TrimSpace(got)) != h.Value {
		t.Errorf("%s is %s, want %s", h.Handle, got, h.Value)
	}
	for _, file := range m.Stored {
		s := m.sample(file)
		path := "/v1/views/" + s.Digest.String()
		if !bytes.Equal(get(path, "application/json"), r.frozen(t, s.View)) {
			t.Errorf("the cache does not give %s", s.View)
		}
		view, header, err := replay.Decode(get(path, "application/vnd.pith"), replay.Options{})
		must(t, err)
		s.Encoding = schemas.Binary
		s.check(t, r, view, header)
	}
}
